"""Lines on an empty map, against an enemy that tries everything."""

from dataclasses import replace
from itertools import combinations, pairwise, product
from random import Random

import pytest

from marchland.board import ARMY, FLEET, Season, SpecialCrossing, Unit, Variant, Weak
from marchland.game import Chance
from marchland.stalemates import Line, find_breach
from marchland.stalemates.search import LineSearch, Question, holding
from marchland.standard import RULES, Order, Verb
from marchland_ww2 import PLANE
from tests.standard.playing import bundled, graph_board


def start(board, rules=RULES):
    return rules.start(rules.prepare(board), {}, Chance(0))


def line_of(power, behind, orders):
    """`orders` reads "A X, A Y S X"."""
    words = [order.split() for order in orders.split(", ")]
    units = tuple(Unit(power, each[0], each[1]) for each in words)
    provinces = (*behind.split(), *(unit.at for unit in units))
    return Line(provinces, (), units, tuple((each[1], each[3]) for each in words if each[2:]), False)


def breaks(state, line):
    """Whether any orders of any units outside the line get past it, in either season."""
    board, region, step = state.board, set(line.provinces), RULES.steps["M"]
    enemy = next(power for power in board.powers if power != line.units[0].power)
    outside = sorted(board.provinces.keys() - region)
    state = holding(state, line)
    state = state.changed(
        owners={id: state.owners[id] if id in region else enemy for id in board.centres},
        land={id: line.units[0].power if id in region else enemy for id in board.army_links},
    )
    anywhere = [
        [Unit(enemy, kind, id) for kind in board.kinds if id in state.chart.links[kind]] for id in outside
    ]
    for season, army in product("SF", product(*filter(None, anywhere))):
        now = state.changed(
            phase=state.phase._replace(season=season), units={**state.units, **{u.at: u for u in army}}
        )
        ours = [order.with_flaw(step.judge(now, order)) for order in line.orders]
        moves = [Order(Verb.MOVE, u, to, via=via) for u in army for to in region for via in (False, True)]
        moves = [move for move in moves if not step.judge(now, move)]
        for attack in moves:
            options = []
            for unit in army:
                help = [Order(Verb.SUPPORT, unit, attack.to, attack.unit)]
                help += [Order(Verb.CONVOY, unit, m.to, m.unit) for m in moves if m.via]
                own = [move for move in moves if move.unit == unit and move.to != attack.to]
                legal = [order for order in help if not step.judge(now, order)]
                options.append(
                    [attack] if unit == attack.unit else [*legal, *own] or [Order(Verb.HOLD, unit)]
                )
            for orders in product(*options):
                there = step.resolve(now, [*ours, *orders])[0].units.get(attack.to)
                if there and there.power == enemy:
                    return True
    return False


def random_board(seed):
    random, land, seas = Random(seed), [f"L{n}" for n in range(7)], ["S0", "S1"]
    army = [pair for pair in combinations(land, 2) if random.random() < 0.3]
    army += pairwise(land)
    fleet = [("S0", "S1"), *((id, sea) for sea in seas for id in random.sample(land, 3))]
    rules = [
        {"weak": Weak.HALF},
        {"weak": Weak.RIVER},
        {"closed_in": Season.FALL},
        {"gate": random.choice(land)},
    ]
    crossings = tuple(
        SpecialCrossing(pair, **random.choice(rules)) for pair in random.sample(sorted({*army, *fleet}), 5)
    )
    kinds = (ARMY, FLEET, PLANE)[: 2 + seed % 2]
    return graph_board(army, fleet, seas, land, kinds=kinds, variant=Variant(crossings=crossings))


@pytest.mark.parametrize("seed", range(10))
def test_no_orders_at_all_break_a_line_among_planes_and_special_crossings(seed, monkeypatch):
    """The adjudicator's check is switched off, so that this tests the program."""
    monkeypatch.setattr("marchland.stalemates.search.find_breach", lambda *_: None)
    state = start(random_board(seed))
    search = LineSearch(RULES, state)
    lines = {line for pole in ("L0", "L3", "L6") if (line := search.answer(Question(pole, 4)))}
    assert lines
    for line in lines:
        assert len(line.units) <= len(line.centres)
        assert not breaks(state, line)
        assert not find_breach(RULES, holding(state, line), line)
        for dropped in line.supports:
            weaker = replace(line, supports=tuple(each for each in line.supports if each != dropped))
            assert bool(find_breach(RULES, holding(state, weaker), weaker)) == breaks(state, weaker)


def test_the_search_finds_fifteen_centres_with_ten_units_in_the_south():
    line = LineSearch(RULES, start(bundled())).answer(Question("ANK", 15))
    assert (len(line.centres), len(line.units), line.blocks_victory) == (15, 10, False)
    assert {"SEV", "VIE", "TUN", "CON", "ION"} <= set(line.provinces)


@pytest.mark.parametrize(
    ("army", "orders", "setup", "falls"),
    [
        ("E1-X E2-X X-Y", "A X", {}, "X"),
        ("E1-X E2-X X-Y", "A X, A Y S X", {}, None),
        ("E1-X E2-X X-Y E3-Y", "A X, A Y S X", {}, "X"),  # E3 cuts the support.
        ("E1-X E2-X X-Y E2-Y", "A X, A Y S X", {}, None),  # E2 can cut it or attack, but not both.
        ("E1-X X-Y E1-Y", "A X", {}, "Y"),
        ("E1-X E1-E2 X-Y", "A X", {}, None),
        ("E1-X E1-E2 X-Y", "A X", {"kinds": (ARMY, PLANE)}, "X"),
        ("E1-X E1-E2 X-Y Y-Z", "A X, P Z S X", {"kinds": (ARMY, PLANE)}, None),
        ("E1-X E2-X X-Y", "A X", {"crossing": ("E2 X", {"weak": Weak.RIVER})}, None),
        ("E1-X E2-X X-Y", "A X", {"crossing": ("E2 X", {"weak": Weak.HALF})}, "X"),
        ("E1-X E2-X X-Y", "A X", {"crossing": ("E2 X", {"gate": "Y"})}, None),
        ("E1-X E2-X X-Y", "A X", {"crossing": ("E2 X", {"gate": "E1"})}, "X"),
        ("E1-X E2-X X-Y", "A X", {"crossing": ("E2 X", {"closed_in": Season.SPRING})}, "X"),
        ("E1-X E2-X X-Y", "A X, A Y S X", {"crossing": ("X Y", {"closed_in": Season.FALL})}, "X"),
    ],
)
def test_the_adjudicator_finds_where_a_line_falls(army, orders, setup, falls):
    if "crossing" in setup:
        between, rule = setup["crossing"]
        setup = {"variant": Variant(crossings=(SpecialCrossing(tuple(between.split()), **rule),))}
    state = start(graph_board([pair.split("-") for pair in army.split()], **setup))
    line = line_of(next(iter(state.board.powers)), "Y", orders)
    breach = find_breach(RULES, holding(state, line), line)
    assert (breach and breach.province) == falls
