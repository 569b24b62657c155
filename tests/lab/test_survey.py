from dataclasses import replace

import pytest

from marchland import lab
from marchland.board import ARMY, FLEET, Movement, Unit
from marchland.errors import MarchlandError
from tests.standard.playing import bundled, graph_board
from tools.benchmarks.wheel import wheel


def board(army="", fleet="", centres="", red="", blue="", units="", **setup):
    """Pairs are written A-B, or A>B for one way. An id that starts with S is a sea."""

    def pairs(text):
        return [tuple(pair.replace(">", "-").split("-")) for pair in text.split()]

    seas = {id for pair in pairs(fleet) for id in pair if id.startswith("S")}
    homes = dict.fromkeys(red.split(), "RED") | dict.fromkeys(blue.split(), "BLUE")
    placed = tuple(Unit(*unit.split()) for unit in units.split(",") if unit)
    made = graph_board(pairs(army), pairs(fleet), seas, {*centres.split(), *homes}, units=placed, **setup)
    provinces = {id: replace(p, home=homes.get(id), owner=homes.get(id)) for id, p in made.provinces.items()}
    links = dict(made.army_links)
    for start, end in pairs(" ".join(pair for pair in army.split() if ">" in pair)):
        links[end] -= {start}
    return replace(made, provinces=provinces, army_links=links)


def prizes(survey, power):
    return {prize.centre: prize for prize in survey.powers[power].prizes}


@pytest.fixture(scope="module")
def standard():
    return lab.survey(bundled())


def test_the_standard_map_in_figures(standard):
    assert (standard.provinces, standard.centres, standard.neutrals) == (75, 34, 12)
    assert standard.centres_per_province == pytest.approx(34 / 75)


@pytest.mark.parametrize(
    ("power", "centres"),
    [
        ("AUSTRIA", "BUL GRE RUM SER"),
        ("ENGLAND", "BEL DEN HOL NWY"),
        ("FRANCE", "BEL POR SPA"),
        ("GERMANY", "BEL DEN HOL SWE"),
        ("ITALY", "GRE SER TUN"),
        ("RUSSIA", "BUL NWY RUM SWE"),
        ("TURKEY", "BUL GRE RUM SER"),
    ],
)
def test_the_neutrals_of_1901(standard, power, centres):
    assert sorted(prizes(standard, power)) == centres.split()


def test_iberia_and_tunis_alone_are_uncontested(standard):
    free = {prize.centre for own in standard.powers.values() for prize in own.prizes if not prize.rivals}
    assert free == {"POR", "SPA", "TUN"}
    assert prizes(standard, "FRANCE")["BEL"].rivals == ("ENGLAND", "GERMANY")
    assert prizes(standard, "TURKEY")["BUL"].moves == 1


def test_the_corners_have_three_neighbours_and_the_longest_roads(standard):
    assert set(standard.powers["ENGLAND"].neighbours) == {"FRANCE", "GERMANY", "RUSSIA"}
    assert set(standard.powers["TURKEY"].neighbours) == {"AUSTRIA", "ITALY", "RUSSIA"}
    assert [power for power, own in standard.powers.items() if 1 in own.neighbours.values()] == [
        "AUSTRIA",
        "ITALY",
    ]
    roads = sorted(standard.powers, key=lambda power: standard.powers[power].road.moves)
    assert (roads[0], set(roads[-2:])) == ("RUSSIA", {"ENGLAND", "TURKEY"})
    assert all(own.centres + len(own.road.centres) == 18 for own in standard.powers.values())


def test_the_standard_chokepoints_and_spheres(standard):
    points = {point.province: point for point in standard.chokepoints}
    assert list(points)[:2] == ["MAO", "ION"]
    assert (points["CON"].movement, points["CON"].detour) == (Movement.FLEET, None)
    assert points["MUN"].movement is Movement.ARMY
    assert standard.spheres["BUR"] == ("FRANCE", "GERMANY")
    assert standard.spheres["BLA"] == ("RUSSIA", "TURKEY")
    assert standard.spheres["POR"] == ("FRANCE",)


def test_a_road_adds_up_the_moves_and_names_the_losers():
    made = board("R-N N-M M-B B-C", centres="N", red="R", blue="B C", units="RED A R,BLUE A B,BLUE A C")
    survey = lab.survey(made)
    assert survey.powers["RED"].road == lab.PathToWin({"N": 1, "B": 3}, 4, 3, {"BLUE": 1})
    assert survey.powers["BLUE"].road == lab.PathToWin({"N": 2}, 2, 2, {})
    assert survey.powers["RED"].neighbours == {"BLUE": 3}
    assert prizes(survey, "RED") == {"N": lab.NeutralCentre("N", 1, ("BLUE",), False)}
    assert {(point.province, point.detour) for point in survey.chokepoints} == {(id, None) for id in "NMB"}
    assert {point.province: point.traffic for point in survey.chokepoints}["M"] == pytest.approx(4 / 6)


def test_two_ways_round_are_no_chokepoint():
    assert not lab.survey(board("R-X R-Y X-B Y-B", red="R", blue="B")).chokepoints


def test_an_arrow_is_followed_one_way():
    survey = lab.survey(board("R>N N-B", centres="N", red="R", blue="B", units="RED A R,BLUE A B", victory=3))
    assert survey.powers["RED"].road.moves == 3
    assert survey.powers["BLUE"].road is None
    assert "Blue can never reach the 3 centres" in survey.notes[0]


def test_a_convoy_lands_where_no_fleet_could():
    made = board("N-I", "R-S S-N", "I", "R", "", "RED A R,RED F S")
    assert prizes(lab.survey(made), "RED") == {"I": lab.NeutralCentre("I", 2, (), True)}


@pytest.mark.parametrize(("second", "reached"), [(",RED F S2", True), ("", False), (",BLUE F S2", False)])
def test_a_convoy_needs_an_own_fleet_in_each_sea(second, reached):
    made = board("N-I", "R-S1 S1-S2 S2-N", "I", "R", "", f"RED A R,RED F S1{second}")
    assert bool(prizes(lab.survey(made), "RED")) is reached


def test_kinds_that_cannot_be_convoyed_stay_ashore():
    made = board("N-I", "R-S P-S S-N", "I", "R P", "", "RED A R,RED F P")
    heavy = replace(made.setup, kinds=(replace(ARMY, convoyable=False), FLEET), victory=3)
    assert lab.survey(replace(made, setup=heavy)).powers["RED"].road is None
    assert lab.survey(replace(made, setup=replace(made.setup, victory=3))).powers["RED"].road.moves == 3


def test_a_game_that_opens_with_builds_may_build_anything():
    survey = lab.survey(bundled("dipconomy"))
    assert prizes(survey, "RUSSIA")["NWY"].moves == 1
    assert "opens with no units" in survey.notes[0]


def test_a_map_without_centres_says_so():
    survey = lab.survey(board("R-X X-B", units="RED A R,BLUE A B"))
    assert "no supply centres" in survey.notes[0]
    assert survey.spheres["X"] == ("RED", "BLUE")
    assert survey.powers["RED"].neighbours == {"BLUE": 2}
    assert "prizes" not in lab.survey_tables(survey)


@pytest.mark.parametrize("name", ["dodecodonia", "standard"])
def test_a_game_without_units_says_what_does_not_apply(name):
    survey = lab.survey(bundled(name), "dodecodonia")
    assert not survey.has_units
    assert "do not apply" in lab.survey_summary(survey)[-1]
    assert list(lab.survey_tables(survey)) == ["prospects"]
    assert any(own.neighbours for own in survey.powers.values())


def test_a_map_without_powers_is_refused():
    made = board("A-B")
    with pytest.raises(MarchlandError, match="no powers"):
        lab.survey(replace(made, setup=replace(made.setup, powers=())))


def test_like_powers_have_like_prospects():
    rows = lab.survey_tables(lab.survey(wheel(shuffle=3)))["prospects"].rows
    assert len({row[1:8] for row in rows}) == 1
