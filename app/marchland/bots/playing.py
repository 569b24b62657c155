"""Whole games among bots, straight on the rule set: no record is kept, and no report is written."""

import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from functools import partial
from typing import NamedTuple

from marchland.board import Board
from marchland.bots.registry import find_bot
from marchland.bots.sight import Phase
from marchland.errors import MarchlandError
from marchland.game import Chance, Options, Report, Session, View, find_rules
from marchland.game.rules import AnyRules, settle_options

_NUMBER = re.compile(r"-?[0-9]+")
_last: tuple[Board, AnyRules, Board] | None = None


class Round(NamedTuple):
    """One played phase."""

    year: int
    """The number in the phase's name, such as its year or day; without one, its place in the game."""
    before: View
    """The public view of the position."""
    orders: Mapping[str, tuple[str, ...]]
    after: View
    reports: Callable[[], tuple[Report, ...]]
    """How each order fared. It costs several times as much as playing the phase."""


def play(
    board: Board,
    seed: int,
    bots: str | Mapping[str, str] = "quick",
    years: int = 20,
    rules: str | None = None,
    options: Options | None = None,
) -> Iterator[Round]:
    """A game's phases, until it is over or the years are up. `bots` names one for all, or one for each power.

    A power that has no bot gives no orders. Pass the same board each time, as tables are made for it.
    """
    name = (rules or board.setup.rules).lower()
    rule_set = find_rules(name)
    board, settled = _prepared(board, rule_set), settle_options(rule_set.options, options or {})
    seated = dict.fromkeys(board.powers, bots) if isinstance(bots, str) else bots
    if strangers := sorted(seated.keys() - board.powers.keys()):
        raise MarchlandError(f"the map has no power {', '.join(strangers)}")
    found = {bot: find_bot(bot, name) for bot in sorted(set(seated.values()))}
    players = {seat: found[bot] for seat, bot in seated.items()}
    state = rule_set.start(board, settled, Chance(seed))
    phase, count = Phase(rule_set, board, settled, state), 1
    first = year = _year(phase.public, count)
    # The builds that open a map without units belong to the year before its first.
    end = first + years + (first == board.setup.first_year - 1)
    while year < end and not phase.public.over:
        before, lines, orders = phase.public, {}, {}
        for seat in before.seats:
            if seat in players:
                lines[seat], orders[seat] = phase.ask(players[seat], seat, seed)
        state, events = rule_set.resolve(state, orders, Chance(seed, before.phase))
        phase, count = Phase(rule_set, board, settled, state), count + 1
        yield Round(year, before, lines, phase.public, partial(rule_set.reports, events))
        year = _year(phase.public, count)


def replay(session: Session, rounds: Iterable[Round]) -> Session:
    """Play the rounds into a new session of the same map, rules, options and seed, for their whole record."""
    for played in rounds:
        for seat, lines in played.orders.items():
            session.give(seat, "\n".join(lines))
        session.resolve()
    return session


def _prepared(board: Board, rules: AnyRules) -> Board:
    """The same object for game after game, since tables are kept by a board's identity."""
    global _last
    last = _last
    if last is None or last[0] is not board or last[1] is not rules:
        last = _last = board, rules, rules.prepare(board)
    return last[2]


def _year(view: View, count: int) -> int:
    number = _NUMBER.search(view.phase)
    return int(number[0]) if number else count
