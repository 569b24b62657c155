"""How the bots make, keep and break deals."""

from random import Random

import pytest

from marchland.bots import QUICK, Sight
from marchland.bots.playing import play
from marchland.bots.registry import find_bot
from marchland.bots.sight import Phase
from marchland.bots.talks import hold_talks
from marchland.game import Deal, DealKind, DealStatus
from marchland.standard import RULES
from tests.bots.asking import LEVELS, small
from tests.standard.playing import bundled, position, with_setup

AGREED = DealStatus.AGREED


def alliance(one, other, against=""):
    return Deal(DealKind.ALLIANCE, one, other, against, until=1903, status=AGREED)


def phase_of(units, phase="S1901M", **owned):
    state = position(units, phase=phase)
    taken = {centre: power for power, centres in owned.items() for centre in centres.split()}
    state = state.changed(owners={**state.board.opening_owners, **taken})
    return Phase(RULES, state.board, {}, state)


def orders(bot, phase, seat, deals, seed=0, advising=False):
    return set(phase.ask(find_bot(bot, "standard"), seat, seed, deals=tuple(deals), advising=advising)[0])


@pytest.mark.parametrize("bot", LEVELS)
def test_it_keeps_out_of_an_allys_centres_and_a_zone(bot):
    phase = phase_of("ITALY: A VEN; AUSTRIA: A BUD; FRANCE: A MAR, F WES")
    zone = Deal(DealKind.DMZ, "AUSTRIA", "ITALY", provinces=("TYR",), until=1903, status=AGREED)
    assert orders(bot, phase, "ITALY", []) <= {"A VEN - TRI", "A VEN - TYR"}
    for seed in range(5):
        (order,) = orders(bot, phase, "ITALY", [alliance("AUSTRIA", "ITALY"), zone], seed)
        assert order[-3:] not in ("TRI", "TYR")


@pytest.mark.parametrize("bot", LEVELS)
@pytest.mark.parametrize(
    ("units", "given", "asked"),
    [
        ("AUSTRIA: A SER; RUSSIA: F BLA; TURKEY: A BUL", "A SER - BUL", "F BLA S A SER - BUL"),
        ("AUSTRIA: A APU; RUSSIA: F ION; TURKEY: A CON", "A APU - GRE VIA", "F ION C A APU - GRE"),
    ],
)
def test_allies_support_and_convoy_each_other(bot, units, given, asked):
    phase = phase_of(units, "F1901M", TURKEY="BUL", AUSTRIA="SER NAP ROM VEN TUN", RUSSIA="RUM CON ANK")
    known = (alliance("AUSTRIA", "RUSSIA", "TURKEY"),)
    (offer,) = QUICK.offers(Sight(phase, "AUSTRIA", Random(0), deals=known), DealKind.HELP)
    assert offer.order == asked
    deals = (*known, offer.answered(""))
    assert (orders(bot, phase, "AUSTRIA", deals), orders(bot, phase, "RUSSIA", deals)) == ({given}, {asked})


@pytest.mark.parametrize("bot", LEVELS)
def test_it_betrays_when_that_pays_but_never_advises_it(bot):
    phase = phase_of("ITALY: A TYR, A VEN, A GAL; AUSTRIA: A SYR; FRANCE: A BRE", "F1902M")
    deals = [alliance("AUSTRIA", "ITALY")]

    def attacks(**how):
        return sum(order[-3:] in ("VIE", "TRI", "BUD") for order in orders(bot, phase, "ITALY", deals, **how))

    assert attacks() > 0
    assert attacks(advising=True) == 0


def test_it_remembers_a_betrayal_and_forgives_in_time():
    broken = Deal(
        DealKind.ALLIANCE, "ITALY", "AUSTRIA", until=1901, status=DealStatus.BROKEN, broken_by=("ITALY",)
    )

    def answer(year):
        phase = phase_of("ITALY: A ROM; AUSTRIA: A BUD; TURKEY: A BUL, A RUM, A GRE", f"S{year}M")
        return QUICK.answer(Sight(phase, "AUSTRIA", Random(0), deals=(broken,)), alliance("ITALY", "AUSTRIA"))

    assert (answer(1902), answer(1915)) == ("You broke your word to me.", "")


def test_all_join_to_stop_a_leader():
    held = "LON EDI LVP BEL HOL DEN NWY SWE KIE BER MUN SPA POR TUN"
    phase = phase_of("FRANCE: A MUN, A PIE, A PRU; ITALY: A VEN; AUSTRIA: A TRI; RUSSIA: A WAR", FRANCE=held)
    bots = dict.fromkeys(("FRANCE", "ITALY", "AUSTRIA", "RUSSIA"), QUICK)
    made = [deal for deal in hold_talks(phase, bots, 1, ()) if deal.status is AGREED and not deal.provinces]
    assert not any("FRANCE" in (deal.sender, deal.receiver) for deal in made)
    assert any(deal.between("ITALY", "AUSTRIA") and deal.against == "FRANCE" for deal in made)
    refusal = QUICK.answer(Sight(phase, "ITALY", Random(0)), alliance("FRANCE", "ITALY"))
    assert refusal == "You are too close to winning."


def test_in_whole_games_every_kind_of_deal_is_made_and_help_is_given():
    rounds = list(play(bundled(), 2, years=8))
    assert {deal.kind for played in rounds for deal in played.talks} == set(DealKind)
    given = [
        deal.order in played.orders[deal.receiver] for played in rounds for deal in played.talks if deal.order
    ]
    assert sum(given) > 0.8 * len(given)


def test_strong_does_not_send_a_fleet_straight_back():
    board = small("C-D", "X-Y-Z", "X Y Z", homes={"BLUE": "C"})
    state = position("RED: F Y; BLUE: A C", board=board)
    for start, end in ("XZ", "ZX"):
        phase = Phase(RULES, board, {}, state, ({"RED": (f"F {start} - Y",)},))
        chosen = {order for seed in range(12) for order in orders("strong", phase, "RED", [], seed)}
        assert chosen - {"F Y H"} == {f"F Y - {end}"}


def test_strong_covers_its_capital():
    phase = phase_of("GERMANY: A RUH, A KIE, F DEN; FRANCE: A BUR; RUSSIA: A SIL", "F1901M")
    for seed in range(4):
        assert any(order.endswith("- BER") for order in orders("strong", phase, "GERMANY", [], seed))


def test_strong_covers_a_home_rather_than_take_a_second_neutral_centre():
    phase = phase_of("ENGLAND: F NTH, F NWG, A EDI; FRANCE: F ENG", "F1901M")
    assert all("F NTH - LON" in orders("strong", phase, "ENGLAND", [], seed) for seed in range(6))


def test_fleets_do_not_wait_for_an_army_that_has_a_better_shore_to_walk_to():
    phase = phase_of("ENGLAND: F LON, F EDI, A LVP")
    given = {order for seed in range(10) for order in orders("quick", phase, "ENGLAND", [], seed)}
    assert given.isdisjoint({"F LON - WAL", "F EDI - CLY"})


def test_an_island_power_with_fleets_enough_builds_an_army():
    units = "ENGLAND: F NTH, F ENG, F MAO, F HEL, F BEL; FRANCE: A PAR; GERMANY: A MUN"
    phase = phase_of(units, "W1905A", ENGLAND="BEL HOL BRE")
    assert all(order.startswith("A ") for order in orders("quick", phase, "ENGLAND", []))


@pytest.mark.parametrize("bot", LEVELS)
def test_allies_hold_a_line_that_keeps_the_leader_from_winning(bot):
    units = "TURKEY: A SEV, A UKR, A GAL, A BUD, A BOH; ITALY: A TYR, F PIE, F LYO, F WES, F NAF"
    west = "PAR BRE MAR SPA POR BEL HOL MUN BER KIE DEN NWY SWE LON EDI LVP STP MOS WAR"
    centres = "TURKEY: ANK CON SMY SEV RUM BUL GRE SER BUD; ITALY: ROM NAP VEN TUN TRI VIE; FRANCE: " + west
    owners = {id: part.split()[0][:-1] for part in centres.split("; ") for id in part.split()[1:]}
    state = position(
        f"{units}; FRANCE: A MOS, A WAR, A SIL, A MUN, A MAR, F MAO", board=with_setup(victory=20)
    )
    phase = Phase(RULES, state.board, {}, state.changed(owners=owners))
    deals = [alliance("ITALY", "TURKEY", "FRANCE")]
    given = orders(bot, phase, "ITALY", deals) | orders(bot, phase, "TURKEY", deals)
    assert given >= {"F NAF S F WES", "F PIE S F LYO", "A TYR S A BOH"}
    assert not any(" - " in order for order in given)
