from copy import copy
from importlib.metadata import EntryPoint

import pytest
from msgspec.structs import replace

from marchland.formats import game
from marchland.game import registry
from marchland.game.record import Mode, Table
from marchland.game.session import Session
from marchland.ui.app.documents import GameDocument
from marchland.ui.play.mode import PlayMode
from tests.ui.play.player import Player


@pytest.fixture(scope="session")
def opening():
    return game.new("standard", seed=1)


@pytest.fixture
def play(show, opening):
    """`play(ENGLAND="F LON, A LVP")` sits down at a game, on the standard map unless a session is given.

    The map is painted only if `painted` is set, since that is most of what a click costs.
    At an open table with secrets the game master sits down, unless `curtain` is set.
    """

    def start(
        session=None,
        *,
        phase=None,
        centres=None,
        way=Mode.OPEN,
        clock=None,
        painted=False,
        curtain=False,
        bots=None,
        **units,
    ):
        session = session or copy(opening)
        position = session.position().with_phase(phase or session.phase)
        if units:
            position = replace(
                position, units={power: tuple(text.split(", ")) for power, text in units.items()}
            )
        if centres:
            position = replace(
                position, centres={power: tuple(text.split()) for power, text in centres.items()}
            )
        if units or centres or phase:
            session.edit(position)
        session.record = replace(session.record, table=Table(way, clock, bots or {}))
        mode = PlayMode(GameDocument(session))
        mode.view.setUpdatesEnabled(painted)
        player = Player(show(mode, (1366, 690)))
        if way is not Mode.HOT_SEAT and mode.curtain.isVisible() and not curtain:
            player.push("I Am the Game Master")
        return player

    return start


@pytest.fixture
def auction(opening, monkeypatch):
    """A game by rules that the window has never heard of."""
    point = EntryPoint("auction", "tests.ui.play.toy_rules:RULES", registry.GROUP)
    monkeypatch.setitem(registry.RULE_SETS.points, "auction", point)
    return Session.start(opening.history.map_text(), lambda text: opening.board, "auction", seed=1)
