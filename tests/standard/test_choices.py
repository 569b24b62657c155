from marchland.standard import RULES
from tests.standard.playing import Turn, leaves, ocean, position


def follow(state, seat, *steps, draft=()):
    """The choice that some clicks (locations) and keys lead to."""
    choices = RULES.choices(state, seat, RULES.read(state, seat, draft).orders)
    for step in steps:
        (choice,) = (option for option in choices.options if step in (option.at, option.key))
        choices = choice.then() if choice.then else choice
    return choices


def warnings(state, seat, **drafts):
    read = {power: RULES.read(state, power, lines).orders for power, lines in drafts.items()}
    return [notice.text for notice in RULES.warnings(state, seat, read)]


def test_a_fleet_is_offered_coasts_and_an_army_never():
    state = position("FRANCE: F POR, A GAS")
    assert {option.at or option.key for option in follow(state, "FRANCE", "POR").options} == {
        "MAO",
        "SPA/NC",
        "SPA/SC",
        "h",
        "s",
    }
    assert follow(state, "FRANCE", "GAS", "SPA").order == "A GAS - SPA"


def test_support_and_convoy_take_a_key_a_unit_and_a_target():
    state = position("ENGLAND: F NTH, A LON; FRANCE: A BEL")
    assert follow(state, "ENGLAND", "NTH", "s", "BEL", "BEL").order == "F NTH S A BEL"
    assert follow(state, "ENGLAND", "NTH", "s", "BEL", "HOL").order == "F NTH S A BEL - HOL"
    assert follow(state, "ENGLAND", "NTH", "c", "LON", "NWY").order == "F NTH C A LON - NWY"
    assert follow(state, "ENGLAND", "LON", "v", "YOR").order == "A LON - YOR VIA"


def test_a_voyage_offers_the_own_fleets_that_still_need_the_order():
    state = position("ENGLAND: A LON, F NTH, F NWG, F NAO, F MAO; FRANCE: F ENG")
    voyage = follow(state, "ENGLAND", "LON", "POR", draft=["F NTH C A LON - POR"])
    assert voyage.companions() == tuple(f"F {sea} C A LON - POR" for sea in ("NWG", "NAO", "MAO"))


def test_a_hundred_seas_light_up_every_shore():
    board = ocean(10)
    state = position({"RED": ["A L0_0", *(f"F {id}" for id in board.provinces if id[0] == "S")]}, board=board)
    assert len(follow(state, "RED", "L0_0", "L9_9").companions()) == 19
    assert len(follow(state, "RED", "S0_0", "c", "L0_0").options) == 99


def test_retreats_builds_and_disbands():
    routed = Turn("FRANCE: F BRE H; ENGLAND: F ENG - BRE, F MAO S F ENG - BRE").state
    assert [leaf.order for leaf in leaves(follow(routed, "FRANCE"))] == [
        "F BRE R GAS",
        "F BRE R PIC",
        "F BRE D",
    ]
    winter = position("FRANCE: A PAR", "W1901A", "RUSSIA: STP")
    assert [(leaf.key, leaf.order) for leaf in leaves(follow(winter, "RUSSIA"))] == [
        ("a", "A STP B"),
        ("n", "F STP/NC B"),
        ("s", "F STP/SC B"),
        ("w", "WAIVE"),
    ]
    assert follow(winter, "FRANCE", "PAR", "d").order == "A PAR D"
    assert follow(winter, "RUSSIA", draft=["WAIVE"]).options == ()
    assert warnings(winter, "FRANCE") == [
        "France must disband 1 more unit, or lose the farthest from its centres."
    ]


def test_warnings_doubt_a_foreign_unit_only_once_its_order_is_seen():
    state = position("FRANCE: A MAR, A PAR, A BRE, F ENG; GERMANY: A MUN")
    france = ["MAR S MUN - BUR", "BRE - LON", "ENG H"]
    own = [
        "The army in Paris has no order.",
        "A BRE - LON: no complete chain of fleets is ordered to convoy it.",
    ]
    assert warnings(state, "FRANCE", FRANCE=france) == own
    assert warnings(state, "FRANCE", FRANCE=france, GERMANY=["MUN H"]) == [
        own[0],
        "A MAR S A MUN - BUR: the army in Munich is not ordered to Burgundy.",
        own[1],
    ]
