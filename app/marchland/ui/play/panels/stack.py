"""A scrolling column of panels."""

from collections import Counter
from collections.abc import Sequence
from typing import Any

from PySide6.QtCore import QEvent, QObject, QSize, Qt
from PySide6.QtWidgets import QScrollArea

from marchland.board import Board
from marchland.game.view import FormPanel, Panel, SeriesPanel, TablePanel, TextPanel
from marchland.ui.overrides import qt_override
from marchland.ui.play.panels.form import FormSection, Give
from marchland.ui.play.panels.section import Section, TextSection
from marchland.ui.play.panels.series import SeriesSection
from marchland.ui.play.panels.table import TableSection
from marchland.ui.widgets.layouts import column, discard, widget_of


class Panels(QScrollArea):
    def __init__(self, give: Give = lambda form, text: "") -> None:
        super().__init__(widgetResizable=True)
        self._give = give
        self._sections: dict[object, Section[Any]] = {}
        self._board: Board | None = None
        self._column = column(None, spacing=8)
        self._sheet = widget_of(self._column)
        self.setWidget(self._sheet)
        self.setFrameShape(self.Shape.NoFrame)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)

    @property
    def sections(self) -> list[Section[Any]]:
        return list(self._sections.values())

    def section(self, title: str) -> Section[Any]:
        return next(section for section in self.sections if section.panel.title == title)

    def show_panels(self, panels: Sequence[Panel], board: Board) -> None:
        """A panel like one that is already shown keeps its widget."""
        old, self._sections = self._sections, {}
        seen: Counter[object] = Counter()
        for place, panel in enumerate(panels):
            shape = _shape(panel)
            seen[shape] += 1
            kept = old.pop((shape, seen[shape]), None)
            section = self._sections[shape, seen[shape]] = kept or self._section(panel)
            if not kept or kept.panel != panel or board is not self._board or isinstance(panel, FormPanel):
                section.show_panel(panel, board)
            if self._column.indexOf(section) != place:
                self._column.removeWidget(section)
                self._column.insertWidget(place, section)
                section.show()
        for section in old.values():
            discard(section)
        self._board = board
        self.updateGeometry()

    @qt_override
    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        """A section that is unfolded asks for more room, which a scroll area would not pass on."""
        if event.type() is QEvent.Type.LayoutRequest:
            self.updateGeometry()
        return super().eventFilter(watched, event)

    @qt_override
    def sizeHint(self) -> QSize:
        width = self.viewport().width()
        return QSize(width, max(self._sheet.heightForWidth(width), self._sheet.minimumSizeHint().height()))

    def _section(self, panel: Panel) -> Section[Any]:
        match panel:
            case TextPanel():
                return TextSection(panel)
            case TablePanel():
                return TableSection(panel)
            case SeriesPanel():
                return SeriesSection(panel)
            case FormPanel():
                return FormSection(panel, self._give)


def _shape(panel: Panel) -> object:
    if isinstance(panel, FormPanel):
        fields = tuple((field.key, type(field.value), bool(field.options)) for field in panel.fields)
        return panel.title, panel.seat, panel.button, fields
    return panel.title, type(panel)
