"""Telling a newcomer what to do first, and what to do next."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QLabel

from marchland.board import Terrain
from marchland.mapmodel.model import Map
from marchland.mapmodel.naming import is_placeholder
from marchland.ui.editor.state import EditorState
from marchland.ui.editor.tools.base import EditTool
from marchland.ui.editor.tools.drawing import Draw
from marchland.ui.editor.tools.knife import Knife
from marchland.ui.editor.tools.naming import Name
from marchland.ui.editor.tools.stamps import CentreStamp, HomeStamp, UnitStamp

_WELCOME = f"""
<h2 align="center">Drag a loop to draw your first land</h2>
<table align="center" cellspacing="5">
<tr><td><b>{Draw.shortcut}</b></td><td>Draw continents and islands, freehand or by clicks</td></tr>
<tr><td><b>{Knife.shortcut}</b></td><td>Cut land and sea into provinces</td></tr>
<tr><td><b>{Name.shortcut}</b></td><td>Name them, one after another</td></tr>
<tr><td><b>{HomeStamp.shortcut}</b></td><td>Add powers, and click their homes</td></tr>
<tr><td><b>{CentreStamp.shortcut}</b></td><td>Click the neutral centres</td></tr>
<tr><td><b>F5</b>&nbsp;&nbsp;</td><td>Play. The borders that you drew are the rules</td></tr>
</table>
"""
_STYLE = "background: #fbfdfd; color: #26323a; border-radius: 12px; padding: 20px 28px;"
_FEW = 4


def is_empty(map: Map) -> bool:
    return len(map.arcs) == 1


def next_step(map: Map) -> tuple[str, type[EditTool]] | None:
    """The next step towards a playable map, and the tool for it."""
    provinces = map.provinces.values()
    homes = {province.home for province in provinces}
    units = bool(map.setup.kinds)
    lacks: list[tuple[object, str, type[EditTool]]] = [
        (all(province.terrain is Terrain.SEA for province in provinces), "draw some land", Draw),
        (len(provinces) < _FEW, "cut it into provinces", Knife),
        (any(is_placeholder(province) for province in provinces), "name the provinces", Name),
        (
            units and not any(power.id in homes for power in map.setup.powers),
            "add powers and homes",
            HomeStamp,
        ),
        (units and not map.setup.units, "place the opening units", UnitStamp),
    ]
    return next(((step, tool) for lacking, step, tool in lacks if lacking), None)


class Welcome(QLabel):
    """The instructions on an empty page. They go when drawing begins."""

    def __init__(self, editor: EditorState) -> None:
        super().__init__(_WELCOME, editor.view)
        self._editor = editor
        self.setStyleSheet(_STYLE)
        self.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)
        for signal in (editor.view.moved, editor.view.hint_changed, editor.document.changed):
            signal.connect(self._place)
        self._place()

    def _place(self) -> None:
        view, map = self._editor.view, self._editor.map
        busy = isinstance(view.tool, EditTool) and view.tool.busy
        self.setVisible(is_empty(map) and not map.artwork and not busy)
        if not self.isHidden():
            self.adjustSize()
            self.move(view.rect().center() - self.rect().center())
