import pytest

from marchland.ui.app.documents import MapDocument
from marchland.ui.lab.mode import LabMode
from marchland.ui.lab.runs import Runner
from tests.ui.app.conftest import bundled, launch, user
from tests.ui.lab.steps import marches, until

__all__ = ["bundled", "launch", "user"]


@pytest.fixture(autouse=True)
def quickly(monkeypatch):
    """Games are played on a thread, which starts at once, and pictures are small."""
    monkeypatch.setattr("marchland.ui.lab.exporting._RATIO", 1)
    monkeypatch.setattr("marchland.ui.lab.exporting._MAP_SIDE", 500)
    monkeypatch.setattr(Runner, "workers", 0)


@pytest.fixture
def open_lab(show, user):
    modes = []

    def run(map=None):
        modes.append(mode := show(LabMode(MapDocument(map or marches())), (1100, 700)))
        until(lambda: mode.model.current)
        return mode

    yield run
    for mode in modes:
        mode.shut()


@pytest.fixture
def mode(open_lab):
    return open_lab()
