"""Whole games among bots, played directly on the rule set. For speed, they keep no record."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from functools import partial
from typing import NamedTuple

from msgspec.structs import replace

from marchland.board import Board
from marchland.bots.registry import find_bot
from marchland.bots.sight import REMEMBERED, Phase
from marchland.bots.talks import hold_talks
from marchland.errors import MarchlandError
from marchland.game import Chance, Options, Report, View
from marchland.game.deals import Deals, carried_over, negotiable, year_of
from marchland.game.registry import find_rules
from marchland.game.resolving import play_phase
from marchland.game.rules import settle_options
from marchland.game.session import Session
from marchland.standard.state import MOVEMENT


class Round(NamedTuple):
    """One played phase."""

    year: int
    """The number in the phase's name, such as its year or day; without one, its place in the game."""
    before: View
    """The public view of the position."""
    orders: Mapping[str, tuple[str, ...]]
    after: View
    reports: Callable[[], tuple[Report, ...]]
    """Each order's result. It costs several times as much as playing the phase."""
    talks: Deals = ()
    """The deals that were made as it began."""


def play(
    board: Board,
    seed: int,
    bots: str | Mapping[str, str] = "quick",
    years: int = 20,
    rules: str | None = None,
    options: Options | None = None,
    deals: bool = True,
) -> Iterator[Round]:
    """A game's phases, until it is over or the years are up. `bots` names one for all, or one for each power.

    A power that has no bot gives no orders.
    """
    name = (rules or board.setup.rules).lower()
    rule_set = find_rules(name)
    board, settled = rule_set.prepare(board), settle_options(rule_set.options, options or {})
    seated = dict.fromkeys(board.powers, bots) if isinstance(bots, str) else bots
    if unknown := sorted(seated.keys() - board.powers.keys()):
        raise MarchlandError(f"the map has no power {', '.join(unknown)}")
    found = {bot: find_bot(bot, name) for bot in sorted(set(seated.values()))}
    players = {seat: found[bot] for seat, bot in seated.items()}
    state = rule_set.start(board, settled, Chance(seed))
    phase, count = Phase(rule_set, board, settled, state), 1
    first = year = _year(phase.public, count)
    # The builds that open a map without units belong to the year before its first.
    end = first + years + (first == board.setup.first_year - 1)
    dealing = negotiable(rule_set) if deals else None
    known: Deals = ()
    while year < end and not phase.public.over:
        before, lines, orders = phase.public, {}, {}
        talks = hold_talks(phase, players, seed, known) if dealing else ()
        known += talks
        for seat in before.seats:
            if seat in players:
                lines[seat], orders[seat] = phase.ask(players[seat], seat, seed, deals=known)
        old, (state, events) = state, rule_set.resolve(state, orders, Chance(seed, before.phase))
        history = (lines, *phase.history)[:REMEMBERED] if before.phase.endswith(MOVEMENT) else phase.history
        phase, count = Phase(rule_set, board, settled, state, history), count + 1
        if dealing and known:
            known = carried_over(dealing, old, state, lines, known, before, phase.public)
        yield Round(year, before, lines, phase.public, partial(rule_set.reports, events), talks)
        year = _year(phase.public, count)


def replay(session: Session, rounds: Iterable[Round]) -> Session:
    """Play the rounds into a new session of the same map, rules, options and seed, for their whole record."""
    for played in rounds:
        record = session.record.with_drafts(dict(played.orders), {})
        record = record.with_node(replace(record.node, talks=played.talks))
        session.record = play_phase(record, session.states, {})
    return session


def _year(view: View, count: int) -> int:
    year = year_of(view.phase)
    return count if year is None else year
