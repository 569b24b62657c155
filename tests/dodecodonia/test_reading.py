import pytest
from hypothesis import given
from hypothesis import strategies as st

from marchland import MASTER, PUBLIC
from tests.dodecodonia.games import play, started


@pytest.fixture(scope="module")
def session():
    session = started(players="Ardent: Ann, Calder: Cai Li")
    session.give("GALLOW", "name The Land of Song and Story")
    session.give("GALLOW", "name Song and Story")
    session.give("HESPER", "NAME Elandia")
    return session


@pytest.mark.parametrize(
    ("text", "order"),
    [
        ("declare war on Borea", "WAR BOREA"),
        ("Ardent declares war on borea!", "WAR BOREA"),
        ("- **I attack Cai Li** # sorry", "WAR CALDER"),
        ("war fenwik", "WAR FENWICK"),
        ("WAR Kes", "WAR KESTREL"),
        ("pact with Calder and Eland", "PACT CALDER, ELAND"),
        ("Mutual defence pact: Iskar/Borea & Iskar", "PACT ISKAR, BOREA"),
        ("ally with Song and Story and Elandia", "PACT GALLOW, HESPER"),
        ("nuke Lorne", "NUKE LORNE"),
        ("drop the atomic bomb on Gallow", "NUKE GALLOW"),
        ("We stay neutral.", "NEUTRAL"),
        ("I do nothing", "NEUTRAL"),
        ("nuetral", "NEUTRAL"),
        ("war on Borea (sorry, friend)", "WAR BOREA"),
        ("defensive pact with Borea (and Calder)", "PACT BOREA, CALDER"),
        ("pact with Borea (not Calder)", None),
        ("ally with Borea against Calder", None),
        ("defend against Borea", None),
        ("attack with Borea", None),
        ("nuclear attack on Lorne", None),
        ("war on Borea?", None),
        ("shall I attack Borea", None),
        ("nuke Lorne (tomorrow)", None),
        ("don't nuke Lorne", None),
        ("no war on Borea", None),
        ("Borea declares war on Calder", None),
        ("war on Borea, pact with Calder", None),
        ("pact with Borea but not Calder", None),
        ("war", None),
        ("Borea", None),
    ],
)
def test_moves_are_read_as_they_are_sent(session, text, order):
    (reading,) = session.read("ARDENT", text)
    assert reading.order == order
    assert bool(reading.problem) == (order is None)


@pytest.mark.parametrize(
    ("text", "candidates"),
    [
        ("war on Ela", ("WAR ELAND", "WAR HESPER")),
        ("nuke Borea or Calder", ()),
        ("war Borea, Iskar", ("WAR BOREA", "WAR ISKAR")),
    ],
)
def test_nothing_is_guessed(session, text, candidates):
    (reading,) = session.read("ARDENT", text)
    assert (reading.order, reading.candidates) == (None, candidates)


@given(st.text(max_size=30), st.sampled_from(["", "war ", "pact ", "name ", "eliminate Borea: "]))
def test_what_is_read_reads_the_same_again(session, text, start):
    for seat in ("ARDENT", MASTER):
        for reading in session.read(seat, start + text):
            again = [each.order for each in session.read(seat, reading.order or "")]
            assert again == ([reading.order] if reading.order else [])


def test_a_corrected_move_replaces_the_earlier_and_a_name_is_no_move():
    session = started()
    session.paste("Eland:\nwar on Calder\nCorrection: war on Borea\nname Antelopia")
    assert session.drafts.visible(MASTER) == {"ELAND": ("WAR BOREA",)}


def test_a_nation_may_head_its_move_with_a_name_that_sounds_like_a_proviso():
    session = started()
    session.give("ELAND", "name Red Keep")
    session.paste("Red Keep:\nwar on Borea")
    assert session.drafts.visible(MASTER) == {"ELAND": ("WAR BOREA",)}


def test_new_names_and_rulers_are_shown_and_may_head_orders():
    session = started(players="Eland: Eve")
    play(session)
    session.give("ELAND", "rename my nation to Côte d'Or")
    session.give(MASTER, "ruler Borea: Bob")
    names = session.view(PUBLIC).scene.names
    assert (names["ELAND"], names["BOREA"], names["CALDER"]) == ("Côte d'Or\nEve", "Borea\nBob", "Calder")
    session.paste("Cote d'Or: war on Bob\nBob:\nneutral")
    assert session.drafts.visible(MASTER) == {"BOREA": ("NEUTRAL",), "ELAND": ("WAR BOREA",)}
    assert (session.board.powers["ELAND"].name, session.history.board(0).powers["ELAND"].name) == (
        "Côte d'Or",
        "Eland",
    )


@pytest.mark.parametrize(
    "name",
    [
        "Borea",
        "the borea",
        "Borea and Calder",
        "Borea Today",
        "Cai Li",
        "War Iskar",
        "GM",
        "Day 2",
        "The",
        "1984",
        "x" * 25,
        "",
    ],
)
def test_no_name_can_change_how_others_are_read(session, name):
    (reading,) = session.read("ARDENT", f"NAME {name}")
    assert reading.order is None
