"""Each skill of the quick and the strong bot, in a position that calls for it."""

from collections import Counter
from dataclasses import replace
from fractions import Fraction

import pytest

from marchland.board import ARMY, FLEET, BuildSites, Movement, Power, UnitKind
from marchland.game.registry import find_rules
from tests.bots.asking import LEVELS, asked, ordered, played_on, small
from tests.standard.playing import Turn, position

pytestmark = pytest.mark.parametrize("bot", LEVELS)


def test_it_takes_a_centre_and_stays_on_one_in_fall(bot):
    board = small("A-B-C-D-E", centres="A D")
    assert ordered(bot, "RED: A B, A D", board=board, phase="F1901M") == {"A B - A", "A D H"}


def test_it_marches_toward_a_far_centre(bot):
    board = small("-".join(f"P{n}" for n in range(40)), centres="P39")
    assert ordered(bot, "RED: A P1, A P2", board=board) == {"A P2 - P3", "A P1 - P2"}


def test_it_supports_an_attack_on_a_held_centre(bot):
    board = small("A-C-B", homes={"BLUE": "C"})
    orders = ordered(bot, "RED: A A, A B; BLUE: A C", board=board, phase="F1901M")
    assert orders in ({"A A - C", "A B S A A - C"}, {"A B - C", "A A S A B - C"})


def test_it_supports_a_centre_that_two_threaten(bot):
    board = small("X-C-Y C-A", centres="Z", homes={"RED": "C"})
    assert ordered(bot, "RED: A C, A A; BLUE: A X, A Y", board=board, phase="F1901M") == {
        "A C H",
        "A A S A C",
    }


def test_it_covers_an_empty_centre_of_its_own(bot):
    board = small("X-C-A-B-D-E-F", centres="F", homes={"RED": "C"})
    assert ordered(bot, "RED: A A; BLUE: A X", board=board, phase="F1901M") == {"A A - C"}


def test_it_convoys_along_a_chain(bot):
    board = small("B-C", "A-S-T-B", "S T", centres="C")
    assert ordered(bot, "RED: A A, F S, F T", board=board) == {
        "A A - B VIA",
        "F S C A A - B",
        "F T C A A - B",
    }


def test_it_builds_and_lines_up_a_ferry_to_an_inland_centre(bot):
    homes = {"RED": "A B C D"}
    board = small("A-B-C-D E-F-G", "A-S-T-U-E B-S C-S D-S S-V-W", "S T U V W", "G", homes, victory=5)
    state = played_on(bot, position("RED: A A", board=board), "RED", 8)
    assert state.winners == ("RED",)


def test_it_hops_over_an_island_that_has_no_centre(bot):
    board = small("B-C D-E", "A-S-B C-T-D", "S T", "E", {"RED": "A", "BLUE": ""}, victory=2)
    state = replace(position("RED: A A, F S, F T", board=board), owners={"A": "RED"})
    for _ in range(6):
        state = Turn({"RED": sorted(asked(bot, state, "RED"))}, state).state
        state = replace(state, phase=state.phase._replace(season="S", kind="M"))
    assert "E" in state.units


def test_a_plane_supports_from_two_away(bot):
    rules = find_rules("ww2-1931")
    board = small("P-A-C", homes={"BLUE": "C"})
    orders = ordered(bot, "RED: P P, A A; BLUE: A C", board=board, phase="F1901M", rules=rules)
    assert orders == {"A A - C", "P P S A A - C"}


def test_it_knows_a_strong_kind_from_another_with_the_same_symbol(bot):
    tank = UnitKind("T", "tank", Movement.ARMY, Fraction(2))
    board = small("C-A-D", homes={"BLUE": "C D"}, kinds=(ARMY, FLEET, tank))
    assert ordered(bot, "RED: T A; BLUE: T C, A D", board=board, phase="F1901M") == {"T A - D"}


def test_it_goes_round_a_one_way_arrow(bot):
    board = small("A-B-D-C A-X-C", centres="C")
    board = replace(board, army_links={**board.army_links, "X": frozenset({"A"})})
    assert ordered(bot, "RED: A A", board=board) == {"A A - B"}


def test_it_retreats_to_centres_and_never_twice_to_one_place(bot):
    board = small("X-A-C-B-Z Y-A W-B A-D", centres="C")
    attack = "BLUE: A X - A, A Y S A X - A, A Z - B, A W S A Z - B; RED: A A H, A B H"
    state = Turn(attack, board=board, phase="F1901M").state
    assert asked(bot, state, "RED", kept=["A A R D"]) == {"A B R C"}
    assert asked(bot, state, "RED") == {"A B R C", "A A R D"}


def test_it_builds_what_can_reach_the_centres(bot):
    homes = {"RED": "A B"}
    inland = small("A-X-C B-X", "A-S-B", "S", "C", homes)
    overseas = small("A-B", "A-S-B S-C", "S", "C", homes)
    assert ordered(bot, {}, board=inland, phase="W1901A") == {"A A B", "A B B"}
    assert any(order.startswith("F") for order in ordered(bot, {}, board=overseas, phase="W1901A"))


def test_with_chaos_builds_it_builds_at_the_front(bot):
    board = small("A-B-C-D-E", centres="D E", homes={"RED": "A"}, builds=BuildSites.OWNED)
    assert ordered(bot, "RED: A B", board=board, phase="W1901A", centres="RED: A, D") == {"A D B"}


def test_it_disbands_what_is_of_no_use(bot):
    board = small("A-B-C", "A-S", "S", "C", {"RED": "A"})
    assert ordered(bot, "RED: A B, F S", board=board, phase="W1901A") == {"F S D"}


@pytest.mark.parametrize(
    ("kept", "rest"),
    [
        ("A A - C", {"A B S A A - C", "F S H"}),
        ("A A S A B - C", {"A B - C", "F S H"}),
        ("A A - D VIA", {"F S C A A - D"}),
        ("F S C A A - D", {"A A - D VIA"}),
    ],
)
def test_it_fits_its_orders_to_those_that_are_kept(bot, kept, rest):
    board = small("A-C-B", "A-S-D", "S", homes={"BLUE": "C"})
    orders = ordered(bot, "RED: A A, A B, F S; BLUE: A C", board=board, phase="F1901M", kept=[kept])
    assert len(orders) == 2
    assert {order for order in rest if order != "F S H"} <= orders


def test_equal_ways_are_taken_equally_often(bot):
    board = small("A-M-Z", "M-S-C M-T-C", "S T", "A Z")
    moves = Counter(
        order for seed in range(200) for order in ordered(bot, "RED: A M", seed=seed, board=board)
    )
    assert 75 < moves["A M - A"] == 200 - moves["A M - Z"] < 125

    state = position("RED: A M, F S, F T", board=small("C-D", "M-S-C M-T-C", "S T", "D"))
    orders = Counter(order for seed in range(200) for order in asked(bot, state, "RED", seed))
    assert 75 < orders["F S C A M - C"] == 200 - orders["F T C A M - C"] < 125


def test_it_does_not_queue_behind_an_attack_that_is_likely_to_fail(bot):
    board = small("C-A-R-D-E X-C-Y", centres="E", homes={"BLUE": "C"})
    units = "RED: A A, A R; BLUE: A C, A X, A Y"
    assert all("A R - D" in ordered(bot, units, seed=seed, board=board) for seed in range(6))


def test_it_is_not_pinned_by_a_plane_that_has_nobody_to_support(bot):
    rules, board = find_rules("ww2-1931"), small("P-X-C-A-B", centres="B", homes={"RED": "C"})
    orders = ordered(bot, "RED: A C; BLUE: P P", board=board, phase="F1901M", rules=rules)
    assert orders == {"A C - A"}


@pytest.mark.parametrize(("victory", "order"), [(4, "A M - L"), (40, "A M - A")])
def test_it_turns_on_a_power_that_is_about_to_win(bot, victory, order):
    homes = {"BLUE": "L Y Z", "GREEN": "A B"}
    board = small("B-A-M-L Y-Z", homes=homes, victory=victory)
    board = replace(board, setup=replace(board.setup, powers=(*board.setup.powers, Power("GREEN", "Green"))))
    orders = [ordered(bot, "RED: A M", seed=seed, board=board, phase="F1901M") for seed in range(6)]
    assert orders == [{order}] * 6


def test_with_its_armies_queuing_it_builds_a_fleet(bot):
    """The same number of each kind, so only where they stand can tell."""
    isles = [f"I{n}" for n in range(10)]
    army, fleet = "H-C C-A C-B C-D C-E C-J Q-R-U-V-W " + "-".join(isles), "H-C C-S C-T C-X C-Y C-Z K-L-M-N-O"
    board = small(army, fleet, "S T X Y Z K L M N O", homes={"RED": " ".join(["H", *isles]), "BLUE": "C"})

    def fleets_built(armies, fleets):
        units = [f"A {at}" for at in armies.split()] + [f"F {at}" for at in fleets.split()]
        state = position(f"RED: {', '.join(units)}; BLUE: A C", "W1901A", board=board)
        return sum(asked(bot, state, "RED", seed) == {"F H B"} for seed in range(10))

    assert fleets_built("Q R U V W", "S T X Y Z") == 10
    assert fleets_built("A B D E J", "K L M N O") == 0


def test_units_in_the_rear_march_the_same_way_whatever_the_mood(bot):
    board = small("A-B-C-D-E", centres="E")
    assert all(ordered(bot, "RED: A B", seed=seed, board=board) == {"A B - C"} for seed in range(40))
