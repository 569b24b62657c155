import pytest
from hypothesis import given
from hypothesis import strategies as st

from marchland import MASTER, PUBLIC, MarchlandError, Stage
from marchland.formats import game
from marchland.game import Status
from marchland.game.report import write_report
from marchland.game.view import MarkKind
from tests.dodecodonia.games import NATIONS, among, play, standing, started, texts

nations = st.sampled_from(NATIONS)
peaceful = st.lists(nations, min_size=1, max_size=8).map(lambda ids: f"PACT {', '.join(ids)}")
conventional = st.one_of(peaceful, nations.map("WAR {}".format), st.just("NEUTRAL"))


def test_the_shared_cases_pass(marchland, shared):
    ran = marchland("replay", "--check", shared / "cases" / "rules-dodecodonia.jsonl")
    assert ran.status == 0
    assert ran.out.endswith(" 0 failed\n")


@given(st.integers(0, 10**6), st.lists(st.dictionaries(nations, conventional), min_size=1, max_size=3))
def test_at_most_one_nation_falls_on_a_day_without_bombs(seed, days):
    session = started("", seed=seed)
    for moves in days:
        alive = standing(session)
        aims = {id: set(move.replace(",", "").split()[1:]) & alive - {id} for id, move in moves.items()}
        wars = [id for id in alive & moves.keys() if moves[id].startswith("WAR") and aims[id]]
        offers = {id: aims[id] for id in alive & moves.keys() if moves[id].startswith("PACT")}
        pacts = [id for id in offers if any(id in offers.get(other, ()) for other in offers[id])]
        fell = play(session, **moves)
        assert len(fell) == bool(wars or pacts)
        assert fell <= ({*wars}.union(*(aims[id] for id in wars)) or {*pacts})


def test_of_equal_wars_and_attacks_the_one_with_the_stronger_defender_is_decided():
    session = among(ARDENT=40, BOREA=15, CALDER=25, DUNMORE=30, ELAND=21, FENWICK=9)
    moves = {"ARDENT": "WAR Eland", "ELAND": "PACT Fenwick", "FENWICK": "PACT Eland"}
    assert play(session, **moves, BOREA="WAR Dunmore", CALDER="WAR Dunmore") == {"DUNMORE"}


def test_partners_count_towards_the_size_of_a_war():
    session = among(ARDENT=10, BOREA=11, CALDER=70, DUNMORE=30, ELAND=20)
    fell = play(session, ARDENT="WAR Borea", BOREA="PACT Calder", CALDER="PACT Borea", DUNMORE="WAR Eland")
    assert fell == {"ARDENT"}


def test_a_pact_ignores_itself_and_the_fallen_and_a_refused_war_is_no_war():
    session = among(ARDENT=10, BOREA=20, CALDER=5)
    assert play(session, ARDENT="PACT Ardent, Lorne, Borea", BOREA="PACT Ardent", CALDER="WAR Lorne") == {
        "ARDENT"
    }


def test_a_chain_that_closes_late_is_one_pact():
    session = among(ARDENT=1, BOREA=2, CALDER=3, DUNMORE=10, ELAND=6, FENWICK=7)
    moves = {
        "ARDENT": "PACT Calder",
        "BOREA": "PACT Dunmore",
        "ELAND": "PACT Fenwick",
        "FENWICK": "PACT Eland",
    }
    assert play(session, **moves, CALDER="PACT Ardent, Dunmore", DUNMORE="PACT Borea, Calder") == {"ELAND"}


def test_two_bombs_on_one_nation_are_both_spent_and_spare_the_pacts():
    session = started()
    fell = play(session, ARDENT="NUKE Eland", DUNMORE="NUKE Eland", ISKAR="PACT Lorne", LORNE="PACT Iskar")
    assert fell == {"ELAND"}
    assert [id for id, nation in session.position().state["nations"].items() if nation["bomb"]] == ["KESTREL"]
    assert not session.view(PUBLIC).scene.marks


@pytest.mark.parametrize("move", ["NUKE Ardent", "NUKE Lorne"])
def test_a_refused_bomb_is_kept(move):
    session = started()
    session.give(MASTER, "eliminate Lorne: gone")
    assert play(session, ARDENT=move, LORNE="WAR Kestrel") == set()
    assert session.position().state["nations"]["ARDENT"]["bomb"]
    assert "was refused" in texts(session.view("ARDENT"))["Private briefing for Ardent"]


def test_the_summary_and_its_picture_tell_the_wars_the_defenders_and_the_fall():
    session = started()
    session.paste(
        "Eland: declare war on Calder\nJessop: war on Calder\nCalder: pact with Dunmore and Gallow\n"
        "Dunmore: pact with Calder, Fenwick\nFenwick: pact with Dunmore\nHesper: attack Iskar"
    )
    session.resolve()
    view = session.past(0, PUBLIC)
    assert write_report(view, session.board).splitlines()[2:] == [
        "Summary",
        "  Eland and Jessop declared war on Calder, which was defended by Dunmore. "
        "The defence held, and Jessop fell as the weakest attacker.",
        "  Hesper declared war on Iskar. That war was inconclusive, "
        "because only the day's largest war is decided.",
        "  11 nations remain.",
    ]
    assert {(mark.kind, *mark.path, mark.status) for mark in view.scene.marks} == {
        (MarkKind.BADGE, "ARDENT", Status.PLANNED),
        (MarkKind.MOVE, "ELAND", "CALDER", Status.BEATEN),
        (MarkKind.MOVE, "JESSOP", "CALDER", Status.BEATEN),
        (MarkKind.MOVE, "HESPER", "ISKAR", Status.VOID),
        (MarkKind.LINK, "DUNMORE", "CALDER", Status.DONE),
        (MarkKind.DISBAND, "JESSOP", Status.DONE),
    }
    assert view.scene.faded == {"JESSOP"}
    before = session.past(0, PUBLIC, Stage.ORDERS).scene
    assert not before.faded
    assert {mark.kind for mark in before.marks} == {MarkKind.BADGE, MarkKind.MOVE}
    assert "(5757) against Calder and Dunmore (7070)" in texts(session.past(0))["For the game master only"]
    briefing = texts(session.view("CALDER"))["Private briefing for Calder"]
    assert "The pact with Dunmore held. Gallow did not return" in briefing
    assert "Fenwick" not in briefing


def test_survivors_may_agree_on_a_draw_and_the_last_to_fall_ranks_next():
    session = among(ARDENT=1, BOREA=2, CALDER=3, DUNMORE=4)
    play(session, DUNMORE="WAR Ardent")
    play(session, DUNMORE="WAR Borea")
    session.draw()
    assert session.position().winners == ("CALDER", "DUNMORE")
    assert [row.power for row in session.standings() if row.eliminated_in] == ["BOREA", "ARDENT"]


def test_overrules_act_at_once_and_the_record_keeps_their_reasons():
    session = started()
    session.paste(
        "GM:\neliminate Borea: missed 3 days # really\ngive a bomb to Eland because of the quiz\n"
        "take the bomb from Ardent - a treaty\nrestore Borea: came back",
        "GM",
    )
    assert play(session, ELAND="NUKE Gallow", ARDENT="NUKE Iskar") == {"GALLOW"}
    session = game.loads(game.dumps(session))
    assert session.position().state["nations"]["BOREA"] == {"army": 1014, "navy": 1006, "bomb": False}
    told = {viewer: texts(session.view(viewer))["Overrules"] for viewer in (MASTER, "ELAND", PUBLIC)}
    assert told[MASTER] == told["ELAND"]
    assert "secretly gave Eland a bomb: “of the quiz”" in told[MASTER]
    assert told[PUBLIC].splitlines() == [
        "Before day 1 the game master eliminated Borea: “missed 3 days # really”",
        "Before day 1 the game master took the bomb from Ardent: “a treaty”",
        "Before day 1 the game master restored Borea: “came back”",
    ]
    assert texts(session.past(0, PUBLIC))["Summary"].startswith(told[PUBLIC])


@pytest.mark.parametrize(
    ("seat", "text", "problem"),
    [
        (MASTER, "eliminate Borea", "needs a reason"),
        (MASTER, "restore Borea: why not", "has not fallen"),
        (MASTER, "give bomb Ardent: another", "already has a bomb"),
        (MASTER, "eliminate Borea and Calder: both", "one nation"),
        (MASTER, "WAR Borea", "the game master may"),
        ("ARDENT", "eliminate Borea: I wish", "names no move"),
    ],
)
def test_an_overrule_that_makes_no_sense_changes_nothing(seat, text, problem):
    session = started()
    before = session.record
    (reading,) = session.give(seat, text)
    assert reading.order is None
    assert problem in reading.problem
    assert session.record == before


def test_the_game_master_may_undo_the_last_fall_but_nobody_else_plays_on():
    session = among(ARDENT=1, BOREA=2)
    play(session, BOREA="WAR Ardent")
    assert session.position().winners == ("BOREA",)
    with pytest.raises(MarchlandError, match="over"):
        session.paste("Borea: neutral")
    session.paste("GM: restore Ardent: its move was lost in the post", "GM")
    assert session.seats == ("ARDENT", "BOREA")


def test_an_overrule_needs_no_heading_and_may_end_the_game():
    session = among(ARDENT=1, BOREA=2)
    readings = session.paste("eliminate Ardent: resigned\nBorea: neutral", "GM")
    assert [reading.problem for reading in readings] == ["", "the game is over"]
    assert session.position().winners == ("BOREA",)


def test_an_overrule_in_a_day_already_played_starts_a_branch():
    session = started()
    play(session, ELAND="WAR Calder")
    session.go_to(0)
    session.give(MASTER, "eliminate Lorne: what if")
    assert len(session.branches) == 2
    session.switch_branch("Main")
    assert "LORNE" in session.past(0).scores
