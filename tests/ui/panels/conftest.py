import pytest

from marchland.ui.app.documents import MapDocument
from marchland.ui.editor.mode import EditMode
from tests.ui.duel import duel


@pytest.fixture
def document():
    return MapDocument(duel())


@pytest.fixture
def mode(show, document):
    return show(EditMode(document), (1366, 900))
