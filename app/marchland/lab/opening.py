"""A game as it begins."""

from dataclasses import dataclass

from marchland.board import Board, Terrain
from marchland.game import PUBLIC, Chance, Options, Position, View, find_rules
from marchland.game.rules import AnyRules, settle_options


@dataclass(frozen=True)
class Opening:
    rules: AnyRules
    board: Board
    """As the rules use it."""
    position: Position
    view: View

    @property
    def has_units(self) -> bool:
        """Whether there are any, or centres to build them in."""
        return bool(self.position.units or self.position.centres)


def opening_of(board: Board, rules: str | None, options: Options | None = None) -> Opening:
    rule_set = find_rules(rules or board.setup.rules)
    board = rule_set.prepare(board)
    state = rule_set.start(board, settle_options(rule_set.options, options or {}), Chance(0))
    return Opening(rule_set, board, rule_set.position(state, PUBLIC), rule_set.view(state, PUBLIC, {}))


def passable(board: Board) -> list[str]:
    return sorted(id for id, facts in board.provinces.items() if facts.terrain is not Terrain.IMPASSABLE)
