"""Bots in small positions, for tests."""

from dataclasses import replace
from itertools import pairwise
from random import Random

from marchland.board import Power, Unit
from marchland.bots import Sight
from marchland.bots.registry import find_bot
from marchland.bots.seating import InstalledBots
from marchland.bots.sight import Phase
from marchland.game import Chance
from marchland.standard import RULES
from tests.standard.playing import graph_board, position

LEVELS = ("quick", "strong")


def asked(bot, state, seat, seed=0, kept=(), rules=RULES, name="standard"):
    """The bot's own words, before anything illegal is taken out, which must be none of them."""
    phase = Phase(rules, state.board, {}, state)
    lines = list(find_bot(bot, name).orders(Sight(phase, seat, Random(seed), kept)))
    checked = rules.read(state, seat, [*kept, *lines])
    assert [(r.order, r.problem) for r in checked.readings][len(kept) :] == [(line, "") for line in lines]
    assert not checked.refusal
    return set(lines)


def ordered(bot, units, seat="RED", seed=0, kept=(), **setting):
    rules = setting.get("rules", RULES)
    return asked(bot, position(units, **setting), seat, seed, kept, rules)


def played_on(bot, state, seat, years):
    """The state after the seat has played alone for some years, or has won."""
    end = state.phase.year + years
    while state.phase.year < end and not state.winners:
        lines = asked(bot, state, seat) if seat in RULES.seats(state) else ()
        state, _ = RULES.resolve(state, {seat: RULES.read(state, seat, sorted(lines)).orders}, Chance(0))
    return state


def pairs(text):
    """ "A-B-C D-E" as the pairs along each path."""
    paths = [path.split("-") for path in text.split()]
    return [pair for path in paths for pair in pairwise(path)]


def small(army="", fleet="", seas="", centres="", homes=None, **setup):
    """A board for RED and BLUE. `homes` names each power's centres, which it owns."""
    homes = {id: power for power, ids in (homes or {}).items() for id in ids.split()}
    board = graph_board(pairs(army), pairs(fleet), seas.split(), [*centres.split(), *homes], **setup)
    provinces = {id: replace(p, home=homes.get(id), owner=homes.get(id)) for id, p in board.provinces.items()}
    return replace(board, provinces=provinces)


def wheel(spokes, names=None):
    """The same country for each power, around one inner sea. `names` may rename the provinces."""

    def id(letter, n):
        plain = f"{letter}{n % spokes}"
        return names[plain] if names else plain

    def around(text):
        def path(words, n):
            return "-".join(id(word[0], n + word.count("+")) for word in words.split("-"))

        return " ".join(path(words, n) for n in range(spokes) for words in text.split())

    powers = tuple(Power(f"P{n}", f"Power {n}") for n in range(spokes))
    board = small(
        around("H-K-B-H-L-N-H+ K-L B-C-K+ C-N"),
        around("S-S+ S-H-L-S-N-L N-S+ N-H+"),
        around("S"),
        around("N C"),
        {f"P{n}": f"{id('H', n)} {id('K', n)}" for n in range(spokes)},
    )
    units = [Unit(f"P{n}", kind, id(at, n)) for n in range(spokes) for kind, at in ("FH", "AK")]
    return replace(board, setup=replace(board.setup, powers=powers, units=tuple(units)))


def bot_orders(session, seat, bot="strong", keep=False):
    """What a bot would order for a seat; with `keep`, after the seat's own draft."""
    seat, kept = session.seat(seat), session.draft(seat) if keep else ()
    return InstalledBots().orders(bot, session.record, session.states, session.drafts.present, seat, kept)
