"""Can these powers hold a line from here?"""

from marchland.board import Variant
from marchland.game import Chance
from marchland.game.registry import find_rules
from marchland.stalemates import best_hold, find_hold
from marchland.standard import RULES
from tests.standard.playing import Turn, bundled, position, with_setup

ALLIES = ("ITALY", "TURKEY")
UNITS = "TURKEY: A SEV, A UKR, A GAL, A BUD, A BOH; ITALY: A TYR, F PIE, F LYO, F WES, F NAF; FRANCE: A PAR"
CENTRES = "TURKEY: ANK, CON, SMY, SEV, RUM, BUL, GRE, SER, BUD; ITALY: ROM, NAP, VEN, TUN, TRI, VIE"


def south(units=UNITS, centres=CENTRES, **more):
    return position(units, centres=f"{centres}; FRANCE: PAR", **more)


def test_allies_hold_von_metzkes_line_where_they_stand():
    hold = find_hold(RULES, south(), ALLIES)
    assert (hold.moves, len(hold.line.centres), hold.line.blocks_victory) == (0, 15, False)
    assert {*map(str, hold.orders("ITALY"))} >= {"F NAF S F WES", "F PIE S F LYO", "A TYR S A BOH"}
    assert find_hold(RULES, south(), ALLIES) == hold


def test_neither_ally_holds_it_alone_and_nobody_does_at_the_start():
    assert not find_hold(RULES, south(), ["TURKEY"])
    assert not best_hold(RULES, RULES.start(bundled(), {}, Chance(0)), ["ITALY"], 5)


def test_an_enemy_behind_the_line_or_a_centre_to_build_in_spoils_it():
    assert not find_hold(RULES, south(UNITS + ", F AEG"), ALLIES)
    assert not find_hold(RULES, south(centres=CENTRES.replace(", VIE", "; AUSTRIA: VIE")), ALLIES)


def test_each_ally_needs_a_centre_for_each_of_its_units():
    poor = CENTRES.replace("BUD; ITALY: ROM, NAP,", "BUD, ROM, NAP; ITALY:")
    assert not find_hold(RULES, south(centres=poor), ALLIES)


def test_a_line_that_is_a_move_away_is_reached_by_its_orders():
    state = south(UNITS.replace("A UKR", "A RUM").replace("F WES", "F TYS"))
    assert not find_hold(RULES, state, ALLIES)
    hold = find_hold(RULES, state, ALLIES, moves=1)
    assert hold.moves == 1
    after = Turn({power: [*map(str, hold.orders(power))] for power in ALLIES}, state).state
    assert find_hold(RULES, after, ALLIES).line.centres == hold.line.centres


def test_in_fog_what_is_unseen_may_hold_an_enemy():
    state = south(board=with_setup(variant=Variant(fog=True)))
    assert find_hold(RULES, state, ALLIES)
    assert not find_hold(RULES, RULES.seen(state, "ITALY"), ALLIES)


def test_in_dipconomy_light_armies_do_not_hold_what_heavy_ones_do():
    rules, board = find_rules("dipconomy"), bundled("dipconomy")
    for kind, holds in (("HA", True), ("LA", False)):
        state = south(UNITS.replace(" A ", f" {kind} "), board=board, rules=rules)
        assert bool(find_hold(rules, state, ALLIES)) is holds
