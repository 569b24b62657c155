"""The rule set, as the application sees it."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import reduce

from marchland.board import Board
from marchland.errors import MarchlandError
from marchland.game import Chance, Checked, Choices, Notice, Options, Position, Report, View
from marchland.game.view import Field
from marchland_dodecodonia import clicks, continent, dealing, positions, reading, telling
from marchland_dodecodonia.day import Day
from marchland_dodecodonia.decrees import enacted
from marchland_dodecodonia.marks import scene_of
from marchland_dodecodonia.orders import Move, Orders
from marchland_dodecodonia.panels import panels
from marchland_dodecodonia.state import State


class Dodecodonia:
    title = "Dodecodonia"
    options = dealing.OPTIONS
    power_settings: tuple[Field, ...] = ()

    def prepare(self, board: Board) -> Board:
        return continent.prepared(board)

    def start(self, board: Board, options: Options, chance: Chance) -> State:
        return dealing.deal(board, options, chance)

    def position(self, state: State, viewer: str) -> Position:
        return positions.position_of(state.known_to(viewer))

    def load(self, board: Board, options: Options, position: Position) -> State:
        return positions.state_of(board, position)

    def phases(self, state: State) -> tuple[str, ...]:
        return (state.phase,)

    def read(self, state: State, seat: str, lines: Sequence[str]) -> Checked[Orders]:
        return reading.read(state.known_to(seat), seat, lines)

    def enact(self, state: State, seat: str, order: str) -> State:
        return reduce(enacted, self.read(state, seat, [order]).orders.decrees, state)

    def warnings(self, state: State, seat: str, drafts: Mapping[str, Orders]) -> tuple[Notice, ...]:
        move = _moves(drafts).get(seat)
        if move is None:
            return (Notice(seat, "No move, so neutral"),) if seat in state.standing else ()
        if not move.refusal(state, seat) and (ignored := move.ignored(state, seat)):
            return (
                Notice(seat, f"the pact ignores {state.listed(ignored)}", state.capital(seat), str(move)),
            )
        return ()

    def choices(self, state: State, seat: str, draft: Orders) -> Choices:
        return clicks.choices(state.known_to(seat), seat, draft.move)

    def resolve(
        self, state: State, orders: Mapping[str, Orders], chance: Chance
    ) -> tuple[State, tuple[Day, State]]:
        state = reduce(enacted, (decree for given in orders.values() for decree in given.decrees), state)
        if any(state.nations[id].army is None for id in state.standing):
            raise MarchlandError("only the game master knows every strength, and can tell how the day ends")
        day, after = Day(state, _moves(orders)), state
        for id in day.bombs:
            after = after.with_nation(id, bomb=False)
        for id in day.fallen:
            after = after.with_nation(id, standing=False)
        news = {id: text for id in state.nations if (text := telling.private_news(day, id))}
        after = replace(after, day=state.day + 1, news=news)
        return after, (day, after)

    def reports(self, events: tuple[Day, State]) -> tuple[Report, ...]:
        return telling.reports(*events)

    def view(self, state: State, viewer: str, drafts: Mapping[str, Orders]) -> View:
        known, moves = state.known_to(viewer), _moves(drafts)
        return View(
            known.phase,
            f"After day {known.day - 1}" if known.over and known.day > 1 else f"Day {known.day}",
            () if known.over else known.standing,
            scene_of(known, moves),
            tuple(panels(known, viewer, moves)),
            scores=dict.fromkeys(known.standing, 1),
            winners=known.winners,
            over=known.over,
        )


def _moves(orders: Mapping[str, Orders]) -> dict[str, Move]:
    return {seat: given.move for seat, given in orders.items() if given.move}
