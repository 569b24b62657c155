"""Bots give legal orders on whatever board they are put, and favour no seat."""

from collections import Counter
from dataclasses import replace
from fractions import Fraction
from itertools import combinations
from random import Random

import pytest

from marchland.board import ARMY, FLEET, BuildSites, Movement, Power, Unit, UnitKind
from marchland.bots.playing import play
from marchland.game import Chance
from marchland.game.registry import find_rules
from marchland.standard import RULES, MovementStep, Weights
from tests.bots.asking import LEVELS, asked, small, wheel
from tests.standard.playing import bundled, position


def odd_board(seed):
    """Random links, some one-way, with odd unit kinds; perhaps no seas, no centres or no units."""
    random = Random(seed)
    lands = [f"L{n}" for n in range(random.randint(3, 12))]
    seas = [f"S{n}" for n in range(random.randint(0, 5))]
    army = [f"{a}-{b}" for a, b in combinations(lands, 2) if random.random() < 0.22] or ["L0-L1"]
    fleet = [f"{a}-{b}" for a, b in combinations(seas + lands, 2) if a in seas and random.random() < 0.35]
    board = small(" ".join(army), " ".join(fleet), " ".join(seas))
    powers = [f"P{n}" for n in range(random.randint(1, 4))]

    def facts(province):
        centre = seed % 9 > 0 and random.random() < 0.6
        home = random.choice([None, *powers]) if centre else None
        return replace(province, supply_centre=centre, home=home, owner=home)

    def one_way(links):
        return {at: frozenset(e for e in sorted(links[at]) if random.random() < 0.9) for at in sorted(links)}

    strengths = [Fraction(0), Fraction(1, 7), Fraction(1, 2), Fraction(1), Fraction(3), Fraction(50)]
    odd = [
        UnitKind(
            k, k, random.choice(list(Movement)), random.choice(strengths), random.randint(1, 3), k == "X"
        )
        for k in "XY"
    ]
    kinds = random.sample([ARMY, FLEET, *odd], random.randint(1, 4))
    units = {
        at: Unit(random.choice(powers), kind.letter, at)
        for kind in kinds
        for at in sorted(board.links(kind.moves))
        if seed % 4 and random.random() < 0.4
    }
    setup = replace(
        board.setup,
        powers=tuple(Power(id, id) for id in powers),
        kinds=tuple(kinds),
        units=tuple(units.values()),
        builds=random.choice(list(BuildSites)),
        victory=99,
    )
    provinces = {id: facts(province) for id, province in sorted(board.provinces.items())}
    links = {"army_links": one_way(board.army_links), "fleet_links": one_way(board.fleet_links)}
    return replace(board, setup=setup, provinces=provinces, **links)


def play_checked(bot, board, phases, name="standard", seed=0):
    """`asked` fails on any illegal order. Returns how many orders were given."""
    rules, given = find_rules(name), 0
    state = rules.start(rules.prepare(board), {}, Chance(seed))
    for n in range(phases):
        orders = {}
        for seat in rules.view(state, "", {}).seats:
            lines = asked(bot, state, seat, seed + n, rules=rules, name=name)
            orders[seat], given = rules.read(state, seat, sorted(lines)).orders, given + len(lines)
        state, _ = rules.resolve(state, orders, Chance(seed, str(n)))
    return given


@pytest.mark.parametrize(("bot", "boards"), [("random", 15), ("quick", 60), ("strong", 8)])
def test_every_order_is_legal_on_odd_boards(bot, boards):
    assert sum(play_checked(bot, odd_board(seed), 7, seed=seed) for seed in range(boards)) > 10 * boards


@pytest.mark.parametrize("name", ["standard", "dipconomy", "ww2-1931", "dodecodonia"])
@pytest.mark.parametrize(("bot", "phases"), [("random", 4), ("quick", 20)])
def test_every_order_is_legal_in_the_bundled_games(bot, phases, name):
    assert play_checked(bot, bundled(name), phases, name) > 2 * phases


@pytest.mark.parametrize("bot", LEVELS)
def test_a_map_without_units_opens_with_builds_and_has_its_full_years(bot):
    board = small("A-B-C-D-E", homes={"RED": "A", "BLUE": "E"}, victory=9)
    rounds = list(play(board, 0, bot, years=1))
    assert rounds[0].orders == {"RED": ("A A B",), "BLUE": ("A E B",)}
    assert [played.before.phase for played in rounds] == ["W1900A", "S1901M", "F1901M"]


def test_no_seat_of_a_symmetric_map_is_favoured():
    board, centres = wheel(3), Counter()
    for seed in range(150):
        *_, last = play(board, seed, years=3)
        centres.update(last.after.scores)
    mean = centres.total() / 3
    assert all(abs(total - mean) < 0.08 * mean for total in centres.values())


def test_quick_beats_random_and_quick_games_see_powers_fall():
    board = bundled()
    for seed, seat in enumerate(board.powers):
        if seed % 3 == 0:
            *_, last = play(board, seed, dict.fromkeys(board.powers, "random") | {seat: "quick"})
            assert last.after.winners == (seat,)
    assert sum(len(list(play(board, seed))[-1].after.scores) for seed in range(4)) < 4 * 7 - 1


def test_strong_finds_what_only_the_rules_know():
    """In these rules a fleet beats an army, which the board does not say."""

    class Dreadnoughts(type(RULES)):
        steps = {**RULES.steps, "M": MovementStep(lambda state, contest: Weights({"A": 1, "F": 2}))}  # noqa: RUF012

    rules, board = Dreadnoughts(), small("A-Z B-Y", "A-S-B", "S", homes={"BLUE": "A B"})
    state = position("RED: F S; BLUE: A A, F B", "F1901M", board=board, rules=rules)
    assert all(asked("strong", state, "RED", seed, rules=rules) == {"F S - A"} for seed in range(8))


@pytest.mark.parametrize("bot", LEVELS)
def test_orders_fit_one_another(bot):
    units = "TURKEY: F CON, A SMY, A ARM, F AEG, A BUL; RUSSIA: F BLA, A SEV, A RUM; ITALY: F EAS, A GRE"
    state = position(units)
    for seed in range(8):
        lines = sorted(asked(bot, state, "TURKEY", seed))
        assert RULES.warnings(state, "TURKEY", {"TURKEY": RULES.read(state, "TURKEY", lines).orders}) == ()
        staying = {line.split()[1] for line in lines if line.split()[2] != "-"}
        assert not any(words[2] == "-" and words[3] in staying for words in map(str.split, lines))


def test_quick_now_and_then_tries_something_else_in_a_deadlock():
    board = small("A-C-B-A", homes={"BLUE": "C"})
    state = position("RED: A A; BLUE: A C", board=board)
    orders = Counter(order for seed in range(200) for order in asked("quick", state, "RED", seed))
    assert 150 < orders["A A - C"] < 197


def test_worths_computed_on_demand_give_the_same_game(monkeypatch):
    def game():
        return [played.orders for played in play(bundled(), 1, years=4)]

    at_once = game()
    monkeypatch.setattr("marchland.bots.tactics.viewpoint._SMALL_MAP", 0)
    assert game() == at_once
