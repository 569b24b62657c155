"""The lab's map tool: it shows the figure of the province under the pointer, and selects by a click."""

from collections.abc import Callable, Mapping
from functools import partial

from PySide6.QtCore import QPoint, QRectF, Qt
from PySide6.QtGui import QPainter

from marchland.mapmodel.decorations import Face
from marchland.mapmodel.shapes import ground_at
from marchland.render.drawing import Drawing
from marchland.render.painting import paint, scale_of
from marchland.render.primitives import Shape, padded, rectangle
from marchland.render.text import Label
from marchland.ui.canvas import MapView, Pointer, Tool, highlight
from marchland.ui.lab.colourings import Colouring, MapVersion
from marchland.ui.line_picture import without_styling
from marchland.ui.widgets.controls import label
from marchland.ui.widgets.layouts import Card, column
from marchland.wording import capitalised

_INK, _PAPER = "#221d19", "#ffffff"
_BESIDE = QPoint(16, 18)
_CARD_WIDTH = 260
_LEGIBLE = 15
"""The pixels that a unit must be wide, for a tag in proportion to it to be read."""


def paint_tags(drawing: Drawing, tags: Mapping[str, str], painter: QPainter, area: QRectF) -> None:
    """From far off they stay large enough to read, until they would hide their provinces."""
    unit = min(
        max(drawing.unit, _LEGIBLE * painter.device().devicePixelRatioF() / scale_of(painter)),
        1.8 * drawing.unit,
    )
    for id, text in tags.items():
        if drawing.has(id) and padded(area, 2 * unit).contains(*(at := drawing.unit_position(id))):
            words = Label((text,), 0.68 * unit, Face.BOLD, at)
            width, height = max(words.extent[0] + 0.36 * unit, 0.9 * unit), 0.9 * unit
            pill = rectangle(QRectF(at[0] - width / 2, at[1] - height / 2, width, height), height / 2)
            paint(painter, [Shape(pill, _PAPER, _INK, 0.05 * unit), *words.shapes(_INK)])


class HoverCard(Card):
    """The province's name and figure, beside the pointer."""

    def __init__(self, view: MapView) -> None:
        super().__init__(view)
        self._view = view
        self.name, self.fact = label(bold=True, wrap=False), label()
        self.setLayout(column(self.name, self.fact, margin=7, spacing=1))
        self.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)
        self.setAccessibleName("Under the pointer")
        self.hide()

    def show_text(self, name: str, fact: str, near: QPoint) -> None:
        self.name.setText(name)
        self.fact.setText(capitalised(fact))
        self.fact.setVisible(bool(fact))
        wanted = max(self.name.sizeHint().width(), self.fontMetrics().horizontalAdvance(self.fact.text()) + 2)
        width = min(wanted + 14, _CARD_WIDTH)
        self.resize(width, self.heightForWidth(width) if fact else self.sizeHint().height())
        at, room = near + _BESIDE, self._view.size() - self.size()
        y = at.y() if at.y() <= room.height() else near.y() - self.height() - _BESIDE.y()
        self.move(max(min(at.x(), room.width()), 0), y)
        self.show()


class InspectTool(Tool):
    def __init__(self, view: MapView, pick: Callable[[str], object]) -> None:
        """`pick` gets the province that is clicked, or "" for none."""
        self.view, self._pick = view, pick
        self.colouring: Colouring | None = None
        self.picked = self._under = ""
        self._looks: object = None
        self._pointer: Pointer | None = None
        self.hover_card = HoverCard(view)
        view.set_tool(self)

    @property
    def hint(self) -> str:
        return self.colouring.hint if self.colouring else Colouring.hint

    def show(self, version: MapVersion, colouring: Colouring, picked: str) -> None:
        view, looks = self.view, (version.map, colouring.scene, colouring.shading, colouring.tags)
        if looks != self._looks:
            self._looks = looks
            view.show_map(without_styling(version.map), colouring.scene, shading=colouring.shading)
            tags = colouring.tags
            view.set_overlay("tags", partial(paint_tags, view.drawing, tags) if tags else None)
        self.colouring, self.picked = colouring, picked
        if self._pointer:
            self.move(self._pointer)
        view.refresh()

    def move(self, pointer: Pointer) -> None:
        self._pointer = pointer
        self._under = self._province_at(pointer)
        if self._under and self.colouring:
            name, fact = self.view.map.provinces[self._under].name, self.colouring.facts.get(self._under, "")
            self.hover_card.show_text(name or self._under, fact, self.view.mapFromGlobal(pointer.screen))
        else:
            self.hover_card.hide()

    def click(self, pointer: Pointer) -> None:
        self._pick(self._province_at(pointer))
        self.move(pointer)

    def leave(self) -> None:
        self._under, self._pointer = "", None
        self.hover_card.hide()

    def paint(self, painter: QPainter) -> None:
        for province, width in ((self._under, 1.5), (self.picked, 2.5)):
            if province:
                highlight(painter, self.view.drawing, [province], _PAPER, fill=0, width=width + 2.5)
                highlight(painter, self.view.drawing, [province], _INK, fill=0, width=width)

    def _province_at(self, pointer: Pointer) -> str:
        if not self.colouring:
            return ""
        province = ground_at(self.view.map, pointer.at).province
        return province if province in self.view.map.provinces else ""
