import pytest
from hypothesis import given
from hypothesis import strategies as st

from maps.sources.dodecodonia import draw
from marchland import PUBLIC, MarchlandError
from marchland.board import Terrain
from marchland.bundled import map_path
from marchland.formats import game, native
from marchland.mapmodel import edits
from marchland.mapmodel.check import check
from marchland.mapmodel.derive import derive
from tests.dodecodonia.games import NATIONS, TABLE, continent, play, started

LANDLOCKED = {"KESTREL", "LORNE"}


def assert_fair(session, landlocked):
    nations = session.position().state["nations"]
    assert nations.keys() == session.board.powers.keys()
    assert min(nation["army"] for nation in nations.values()) > 0
    assert len({nation["army"] for nation in nations.values()}) == len(nations)
    assert len({nation["army"] + nation["navy"] for nation in nations.values()}) == len(nations)
    assert set() < {id for id, nation in nations.items() if nation["navy"]} < nations.keys() - landlocked
    armed = {id for id, nation in nations.items() if nation["bomb"]}
    (known,) = (id for id, nation in session.position(PUBLIC).state["nations"].items() if nation)
    assert len(armed) == 3
    assert known in armed
    assert [mark.power for mark in session.view(PUBLIC).scene.marks] == [known]


@given(st.integers(-(2**63), 2**63 - 1), st.integers(0, 12))
def test_every_deal_meets_the_conditions(seed, count):
    players = [f"Player {letter}" for letter in "BCDEFGHJKLNO"[:count]]
    session = started("", "\n".join(players), seed)
    assert_fair(session, LANDLOCKED)
    assert sorted(session.position().players.values()) == players
    assert started("", "\n".join(players), seed).record == session.record


def test_anyone_may_be_dealt_any_nation_or_bomb():
    deals = [started("", "Ann", seed).position() for seed in range(80)]
    assert {id for deal in deals for id in deal.players} == set(NATIONS)
    assert {deal.memory["announced"] for deal in deals} == set(NATIONS)


def test_a_typed_table_is_kept_and_what_it_leaves_out_is_dealt():
    session = started(players="Ann; Lorne: Lee")
    assert_fair(session, LANDLOCKED)
    assert session.position().state["nations"]["DUNMORE"] == {"army": 2525, "navy": 1515, "bomb": True}
    assert (session.position().memory["announced"], session.position().players["LORNE"]) == ("ARDENT", "Lee")
    sheet = "Nation\tArmy\tNavy\n" + TABLE.replace(" announced", "").replace(" bomb", "").replace(" ", "\t")
    assert_fair(started(sheet), LANDLOCKED)


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("Lorne 606", "Lorne 606 100", "Lorne is landlocked"),
        ("Lorne 606", "Lorne 1014", "Borea and Lorne have equal armies"),
        ("Lorne 606", "Lorne 2020", "Borea and Lorne have equal totals"),
        ("Lorne 606", "Lorne 0", "none for Lorne"),
        ("Lorne 606", "", "none for Lorne"),
        ("Lorne 606", "Lorne -606", "line 12: write"),
        ("Lorne 606", "Lorne 606.5", "line 12: write"),
        ("Lorne 606", "Atlantis 606", "line 12: it does not start"),
        ("Lorne 606", "Iskar 606", "Iskar is listed twice"),
        ("Lorne 606", "Lorne 606 0 bomb", "exactly three"),
        ("505 0 bomb", "505 0 announced", "only one bomb"),
    ],
)
def test_a_faulty_table_is_refused_without_repeating_a_strength(old, new, message):
    with pytest.raises(MarchlandError, match=message) as refusal:
        started(TABLE.replace(old, new))
    assert not any(
        word in str(refusal.value) for word in (TABLE + " " + new).split() if word.isdigit() and word != "0"
    )


@pytest.mark.parametrize(
    ("players", "message"),
    [
        (",".join("BCDEFGHJKLNOP"), "13 players, but only 12"),
        ("Ann, Ann", "is taken"),
        ("Borea: Ann, Borea: Bob", "given twice"),
        ("Atlantis: Ann", "not a nation"),
    ],
)
def test_faulty_players_are_refused(players, message):
    with pytest.raises(MarchlandError, match=message):
        started(players=players)


def test_the_map_is_what_its_script_draws_and_has_no_problem():
    assert native.dumps(draw()) == map_path("dodecodonia").read_bytes()
    assert not check(continent())
    board = derive(continent())
    assert list(board.powers) == NATIONS
    assert {id for id in NATIONS if board.provinces[id].terrain is Terrain.LAND} == LANDLOCKED


def test_landlocked_follows_the_drawing():
    flooded = edits.set_terrain(edits.replace_power(continent(), "HESPER", None), ["HESPER"], Terrain.SEA)
    table = TABLE.replace("Hesper 808\n", "").replace("505 0", "505 1")
    assert game.new(flooded, options={"strengths": table}).position().state["nations"]["KESTREL"]["navy"] == 1


def test_the_rules_run_on_the_standard_map():
    session = game.new("standard", "dodecodonia", seed=1)
    assert_fair(session, set())
    (fallen,) = play(session, FRANCE="war on Russia")
    scene = session.view(PUBLIC).scene
    assert scene.faded == {id for id, owner in scene.owners.items() if owner == fallen}
    assert not scene.pieces


def test_a_map_with_no_powers_has_a_nation_for_each_land_and_two_are_too_few():
    bare = continent()
    for id in NATIONS[2:]:
        bare = edits.replace_power(bare, id, None)
    with pytest.raises(MarchlandError, match="three or more nations"):
        game.new(bare)
    for id in NATIONS[:2]:
        bare = edits.replace_power(bare, id, None)
    assert_fair(game.new(bare), LANDLOCKED)


def test_a_power_with_no_land_is_refused():
    with pytest.raises(MarchlandError, match="Atlantis has no land"):
        game.new(edits.add_power(continent(), "Atlantis"))
