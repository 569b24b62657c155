"""WW2-1931, by Nick Higgins: a rule set that adds planes, carriers and chaos builds to any map."""

from dataclasses import replace
from fractions import Fraction

from marchland.board import Board, BuildSites, Movement, UnitKind
from marchland.standard import Standard

PLANE = UnitKind(
    "P", "plane", Movement.ARMY, Fraction(1, 2), support_range=2, convoyable=True, symbol="plane"
)
CARRIER = UnitKind("Q", "carrier", Movement.FLEET, Fraction(1, 2), support_range=2, symbol="carrier")


class WW2(Standard):
    title = "WW2-1931"

    def prepare(self, board: Board) -> Board:
        """Add the two unit kinds, unless the map already defines its own under those letters."""
        board = super().prepare(board)
        added = tuple(kind for kind in (PLANE, CARRIER) if kind.letter not in board.kinds)
        narrower = board.setup.builds is BuildSites.OWNED_IF_HOME
        builds = board.setup.builds if narrower else BuildSites.OWNED
        setup = replace(board.setup, kinds=board.setup.kinds + added, builds=builds)
        return replace(board, setup=setup)

    def summary(self, board: Board) -> dict[str, list[str]]:
        return {
            "Planes and carriers": [
                "Their range is counted over any border or arrow, whatever lies between, except impassable "
                "ground. Both need a centre and capture centres, and a carrier can convoy. Any attack cuts "
                "any support, and any margin wins: 1½ dislodges 1."
            ]
        }


RULES = WW2()
