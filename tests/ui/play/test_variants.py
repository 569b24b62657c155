"""Special rules at the board."""

import pytest

from marchland.board.variant_json import lay_over
from marchland.formats import game
from marchland.game.record import Mode
from marchland.game.session import Session

RULES = {
    "transform": True,
    "immobile": ["PAR"],
    "neutral_rebuild": True,
    "crossings": [{"between": ["MAR", "PIE"], "closed_in": "spring"}],
    "calendar": {"first": -220, "step": 5, "seasons": ["Summer", "Winter"]},
}


@pytest.fixture
def session(opening):
    board = lay_over(opening.board, RULES)
    return Session.start(opening.history.map_text(), lambda text: board, "standard", seed=1)


def test_only_open_ways_are_lit_and_a_key_transforms(play, session):
    player = play(session, FRANCE="A MAR, A PAR, A SPA")
    player.click("MAR")
    assert player.lit == {"BUR", "GAS", "SPA"}
    player.keys("T")
    player.click("SPA")
    player.keys("T")
    player.click("SPA/NC")
    player.click("PAR")
    assert (player.lit, player.orders) == (set(), ["A MAR T", "A SPA T SPA/NC"])


def test_a_winter_for_the_neutral_alone_is_resolved_and_saved(play, session):
    player = play(session, phase="F1901M", centres={"FRANCE": "PAR", "NEUTRAL": "BEL"}, FRANCE="A PAR")
    player.play_phase()
    assert (player.session.phase, player.session.seats) == ("W1901A", ())
    player.play_phase()
    assert game.loads(game.dumps(player.session)).position().units["NEUTRAL"] == ("A BEL",)


def test_the_sandbox_places_neutral_units_and_takes_a_phase_by_the_calendar(play, session):
    player = play(session, way=Mode.SANDBOX)
    player.open_tab("Position")
    page = player.pane.sandbox
    player.tap_item(page.powers, 7)
    player.click("BEL")
    assert page.phase.currentText() == "Summer 220 BC, movement"
    page.phase.setFocus()
    page.phase.lineEdit().selectAll()
    player.type("winter 200 bc\n")
    assert (player.session.phase, player.session.position().units["NEUTRAL"]) == ("F1905M", ("A BEL",))
