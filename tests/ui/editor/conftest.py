import pytest
from PySide6.QtWidgets import QDockWidget

from marchland.ui.app.documents import MapDocument
from marchland.ui.editor.mode import EditMode
from tests.maps_by_hand import sketch
from tools.author import Author


@pytest.fixture
def edit(show):
    """`edit(map)` opens a map, or a sketch of one, in Edit mode with the docks shut."""

    def run(map, **changes):
        mode = EditMode(MapDocument(sketch(map, **changes) if isinstance(map, str) else map))
        for dock in mode.findChildren(QDockWidget):
            dock.hide()
        return Author(show(mode, (1000, 720)))

    return run
