"""WW2-1931, by Nick Higgins: a preset that puts planes, carriers and chaos builds on any map."""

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
        """A map that has its own kind under either letter keeps it, so that an author's edits count."""
        board = super().prepare(board)
        added = tuple(kind for kind in (PLANE, CARRIER) if kind.letter not in board.kinds)
        setup = replace(board.setup, kinds=board.setup.kinds + added, builds=BuildSites.OWNED)
        return replace(board, setup=setup)


RULES = WW2()
