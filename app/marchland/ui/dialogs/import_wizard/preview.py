"""The preview of an imported map, with the tools to correct it."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QPainter
from PySide6.QtWidgets import QSizePolicy, QSlider, QWidget

from marchland.importers.result import Imported
from marchland.mapmodel.check import Problem
from marchland.mapmodel.check.import_guesses import open_guesses
from marchland.mapmodel.model import ImportGuess, Map
from marchland.ui.app.documents import MapDocument
from marchland.ui.canvas import MapView
from marchland.ui.dialogs.import_wizard.tools import CorrectionBar
from marchland.ui.editor import marks
from marchland.ui.editor.state import EditorState
from marchland.ui.editor.tools.base import EditTool
from marchland.ui.widgets.controls import label, named
from marchland.ui.widgets.layouts import add_parts, column, row

_BROKEN = "#d0453a"


class Preview(QWidget):
    """`document` holds the map with the author's corrections."""

    def __init__(self, imported: Imported) -> None:
        super().__init__()
        self.document, self.view = MapDocument(imported.map), MapView()
        self.document.setParent(self)
        self.document.refused.connect(self.view.refuse)
        self.document.changed.connect(self._show)
        self.document.selection_changed.connect(self.view.refresh)
        original = next((layer for layer in imported.map.artwork if layer.reference), None)
        self._original = named(QSlider(Qt.Orientation.Horizontal), "Original")
        self._original.setMaximum(10)
        self._original.setPageStep(5)
        self._original.setValue(round(10 * original.opacity) if original and original.visible else 0)
        self._original.setFixedWidth(120)
        self._original.valueChanged.connect(self._show)
        self._show()
        hint = label(quiet=True, wrap=False)
        hint.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        self.view.hint_changed.connect(hint.setText)
        foot = row((hint, 1), spacing=4)
        if original:
            add_parts(foot, label("Original:", wrap=False), self._original)
        tools = CorrectionBar(self, EditorState(self.document, self.view))
        self.setLayout(column(tools, (self.view, 1), foot, spacing=4))

    @property
    def edited(self) -> bool:
        return self.document.undo_label is not None

    def visit(self, problem: Problem) -> None:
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
        broken = [guess for guess, _ in open_guesses(map) if guess.line]
        self.view.set_overlay("broken", partial(_paint_broken, broken) if broken else None)

    def _with_original(self, map: Map) -> Map:
        opacity = self._original.value() / 10
        shown = (replace(a, opacity=opacity, visible=opacity > 0) if a.reference else a for a in map.artwork)
        return replace(map, artwork=tuple(shown))


def _paint_broken(guesses: Sequence[ImportGuess], painter: QPainter, area: QRectF) -> None:
    for guess in guesses:
        marks.line(painter, guess.line, _BROKEN, 3)
        if guess.at:
            marks.ring(painter, guess.at, 9 * marks.pixel(painter), _BROKEN)
