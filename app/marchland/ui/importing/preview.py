"""An imported map on show, with the tools to mend it and the places that are in doubt."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QPainter
from PySide6.QtWidgets import QHBoxLayout, QSizePolicy, QSlider, QVBoxLayout, QWidget

from marchland.atlas.model import Map
from marchland.formats.importing import Imported
from marchland.ui.canvas import MapView
from marchland.ui.editor import marks
from marchland.ui.editor.tools.base import EditTool
from marchland.ui.editor.workbench import Workbench
from marchland.ui.importing.mending import MendingBar
from marchland.ui.shell.documents import MapDocument
from marchland.ui.shell.doubts import Doubt, doubts_in
from marchland.ui.shell.widgets import label

_BROKEN = "#d0453a"


class Preview(QWidget):
    """`document` holds the map as it has been mended."""

    def __init__(self, imported: Imported) -> None:
        super().__init__()
        self.document, self.view = MapDocument(imported.map), MapView()
        self.document.setParent(self)
        self.document.doubts = doubts_in(imported.map, imported.notes)
        self.document.refused.connect(self.view.refuse)
        self.document.changed.connect(self._show)
        self.document.selection_changed.connect(self.view.refresh)
        original = next((layer for layer in imported.map.artwork if layer.reference), None)
        self._original = QSlider(Qt.Orientation.Horizontal)
        self._original.setMaximum(10)
        self._original.setPageStep(5)
        self._original.setAccessibleName("Original")
        self._original.setValue(round(10 * original.opacity) if original and original.visible else 0)
        self._original.setFixedWidth(120)
        self._original.valueChanged.connect(self._show)
        self._show()
        hint = label(quiet=True, wrap=False)
        hint.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        self.view.hint_changed.connect(hint.setText)
        foot = QHBoxLayout()
        foot.addWidget(hint, 1)
        if original:
            foot.addWidget(label("Original:", wrap=False))
            foot.addWidget(self._original)
        column = QVBoxLayout(self)
        column.setContentsMargins(0, 0, 0, 0)
        column.setSpacing(4)
        column.addWidget(MendingBar(self, Workbench(self.document, self.view)))
        column.addWidget(self.view, 1)
        column.addLayout(foot)

    @property
    def mended(self) -> bool:
        return self.document.undo_label is not None

    def visit(self, doubt: Doubt) -> None:
        if problem := doubt.problem(self.document.map):
            self.document.select(problem.provinces)
            if problem.at:
                self.view.zoom_to(QRectF(*problem.at, 1, 1))
            else:
                self.view.zoom_to_provinces(problem.provinces)

    def _show(self) -> None:
        map = self.document.map
        if isinstance(self.view.tool, EditTool):
            self.view.tool.map_changed()
        self.view.show_map(self._with_original(map), references=True)
        broken = [doubt for doubt in self.document.doubts if doubt.note.line and doubt.problem(map)]
        self.view.set_overlay("broken", partial(_paint_broken, broken) if broken else None)

    def _with_original(self, map: Map) -> Map:
        opacity = self._original.value() / 10
        shown = (replace(a, opacity=opacity, visible=opacity > 0) if a.reference else a for a in map.artwork)
        return replace(map, artwork=tuple(shown))


def _paint_broken(doubts: Sequence[Doubt], painter: QPainter, area: QRectF) -> None:
    for doubt in doubts:
        marks.line(painter, doubt.note.line, _BROKEN, 3)
        if doubt.note.at:
            marks.ring(painter, doubt.note.at, 9 * marks.pixel(painter), _BROKEN)
