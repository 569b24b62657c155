import pytest

from marchland.ui.lab.mode import LabMode
from marchland.ui.lab.runs import Runner
from marchland.ui.shell.documents import MapDocument
from tests.ui.lab.steps import marches, until
from tests.ui.shell.conftest import bundled, launch, user

__all__ = ["bundled", "launch", "user"]


@pytest.fixture(autouse=True)
def quickly(monkeypatch):
    """Games are played on a thread, which starts at once, and pictures are small."""
    monkeypatch.setattr("marchland.ui.lab.pictures._RATIO", 1)
    monkeypatch.setattr("marchland.ui.lab.pictures._MAP_SIDE", 500)
    monkeypatch.setattr(Runner, "workers", 0)


@pytest.fixture
def open_lab(show, user):
    modes = []

    def run(map=None):
        modes.append(mode := show(LabMode(MapDocument(map or marches())), (1100, 700)))
        until(lambda: mode.study.now)
        return mode

    yield run
    for mode in modes:
        mode.shut()


@pytest.fixture
def mode(open_lab):
    return open_lab()
