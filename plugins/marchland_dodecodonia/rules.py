"""The Dodecodonia rule set."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from functools import reduce

from marchland.board import Board
from marchland.errors import MarchlandError
from marchland.game import Chance, Checked, Choices, Deal, DealKind, Notice, Options, Position, Report, View
from marchland.game.view import Field
from marchland_dodecodonia import dealing, deals, positions, reading, reports
from marchland_dodecodonia.day import Day
from marchland_dodecodonia.decrees import apply_decree
from marchland_dodecodonia.orders import Move, Orders
from marchland_dodecodonia.state import State, with_nations
from marchland_dodecodonia.view import choices, panels, scene_of


class Dodecodonia:
    title = "Dodecodonia"
    options = dealing.OPTIONS
    power_settings: tuple[Field, ...] = ()
    deal_years = 1

    def prepare(self, board: Board) -> Board:
        return with_nations(board)

    def summary(self, board: Board) -> dict[str, list[str]]:
        return {
            "Victory": ["The last nation standing wins, unless the survivors agree on a draw."],
            "Moves": [
                "Each nation has a secret strength, and no two are equal. Three have an atomic bomb, and "
                "one of those is announced.",
                "Each day, every ruler secretly makes one move. Borders do not matter.",
                "WAR attacks a nation, together with everyone else who does. PACT names the nations that "
                "you defend today, and that defend you if they name you too. NUKE destroys a nation, and "
                "uses up your bomb. NEUTRAL does nothing.",
            ],
            "Who falls": [
                "If there is a bomb, every nation that is bombed falls.",
                "Otherwise the war with the most strength in all is decided. The defender falls if the "
                "attackers are stronger than it and its partners, and if not, the weakest attacker does.",
                "With no war, the weakest member of the weakest pact falls. With neither, nobody does.",
            ],
        }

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
        return reduce(apply_decree, self.read(state, seat, [order]).orders.decrees, state)

    def warnings(self, state: State, seat: str, drafts: Mapping[str, Orders]) -> tuple[Notice, ...]:
        move = _moves(drafts).get(seat)
        if move is None:
            return (
                (Notice(seat, "No move yet. Without one, it stays neutral."),)
                if seat in state.standing
                else ()
            )
        if not move.refusal(state, seat) and (ignored := move.ignored(state, seat)):
            return (
                Notice(
                    seat, f"no pact can be made with {state.listed(ignored)}", state.capital(seat), str(move)
                ),
            )
        return ()

    def choices(self, state: State, seat: str, draft: Orders) -> Choices:
        return choices(state.known_to(seat), seat, draft.move)

    def resolve(
        self, state: State, orders: Mapping[str, Orders], chance: Chance
    ) -> tuple[State, tuple[Day, State]]:
        state = reduce(apply_decree, (decree for given in orders.values() for decree in given.decrees), state)
        if any(state.nations[id].army is None for id in state.standing):
            raise MarchlandError(
                "only the game master can resolve a day: this copy lacks the other nations' strengths"
            )
        day, after = Day(state, _moves(orders)), state
        for id in day.bombs:
            after = after.with_nation(id, bomb=False)
        for id in day.fallen:
            after = after.with_nation(id, standing=False)
        news = {id: text for id in state.nations if (text := reports.private_news(day, id))}
        after = replace(after, day=state.day + 1, news=news)
        return after, (day, after)

    def deal_kinds(self, state: State) -> Sequence[DealKind]:
        return () if state.over else (DealKind.ALLIANCE,)

    def possible_deals(self, state: State, sender: str, receiver: str, kind: DealKind) -> Sequence[Deal]:
        others = (id for id in state.standing if id not in (sender, receiver))
        return [Deal(kind, sender, receiver, against) for against in ("", *others)]

    def deal_terms(self, board: Board, deal: Deal) -> str:
        return deals.terms(board, deal)

    def deal_label(self, board: Board, deal: Deal) -> tuple[str, str]:
        return deals.label(board, deal)

    def breaches(
        self, before: State, after: State, orders: Mapping[str, Sequence[str]], agreed: Sequence[Deal]
    ) -> Iterable[tuple[Deal, str, str]]:
        return deals.breaches(orders, agreed)

    def reports(self, events: tuple[Day, State]) -> tuple[Report, ...]:
        return reports.reports(*events)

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
