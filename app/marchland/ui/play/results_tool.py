"""The tool for a resolved phase: its units glide to their places, and a click asks "why?"."""

from PySide6.QtCore import QEasingCurve, Qt, QVariantAnimation
from PySide6.QtGui import QKeyEvent, QPainter

from marchland.board import province_of
from marchland.game import Status
from marchland.game.view import MarkKind, Stage
from marchland.mapmodel.shapes import Place
from marchland.ui.canvas import MapView, Pointer, Tool
from marchland.ui.play import highlights
from marchland.ui.play.hit_test import piece_spots, province_meant
from marchland.ui.play.model import PlayModel
from marchland.ui.widgets.actions import ENTER

_GLIDE_MS = 800


class ResultsTool(Tool):
    def __init__(self, model: PlayModel, view: MapView) -> None:
        self.view, self._model = view, model
        self._over_unit = False
        self.glide = QVariantAnimation(view, startValue=0.0, endValue=1.0, duration=_GLIDE_MS)
        self.glide.setEasingCurve(QEasingCurve.Type.InOutCubic)
        self.glide.valueChanged.connect(view.update)
        self.glide.finished.connect(self._arrive)
        model.focused.connect(view.update)

    @property
    def spots(self) -> dict[str, Place]:
        """Where the unit that began the phase at each location is drawn."""
        drawing = self.view.drawing
        spots = piece_spots(drawing)
        for mark in drawing.scene.marks:
            moving = mark.kind in (MarkKind.MOVE, MarkKind.RETREAT) and mark.status is Status.DONE
            if moving and drawing.has(mark.path[-1]):
                spots[mark.path[0]] = drawing.unit_position(mark.path[-1])
        return spots

    def activate(self) -> None:
        self.glide.stop()
        self._arrive()

    def deactivate(self) -> None:
        self.glide.stop()
        self.view.set_overlay("arrived", None)
        self.view.show_pieces(True)

    def play(self) -> None:
        self.view.set_overlay("arrived", None)
        self.glide.start()

    def _arrive(self) -> None:
        self.view.show_pieces(False)
        self.view.set_overlay("arrived", lambda painter, area: self.view.paint_pieces(painter, area, 1))

    @property
    def cursor(self) -> Qt.CursorShape:
        return Qt.CursorShape.PointingHandCursor if self._over_unit else Qt.CursorShape.ArrowCursor

    @property
    def hint(self) -> str:
        if self._model.snapshot.showing.stage is Stage.ORDERS:
            return "The orders as they were given. Enter goes on."
        if not self._model.snapshot.view.results:
            return "Enter goes on."
        return f"Click {'a unit or ' * bool(self.spots)}an order to ask why. Enter goes on."

    def move(self, pointer: Pointer) -> None:
        self._over_unit = bool(self._unit_at(pointer))

    def click(self, pointer: Pointer) -> None:
        self._model.focus(unit=self._unit_at(pointer))

    def cancel(self) -> None:
        if self._model.unit:
            self._model.focus()

    def key(self, event: QKeyEvent) -> bool:
        if event.key() in ENTER:
            self._model.go_on()
        return event.key() in ENTER

    def cycle(self, by: int) -> bool:
        results, asked = self._model.snapshot.view.results, self._model.explained
        index = results.index(asked) + by if asked else 0 if by > 0 else len(results) - 1
        result = results[index] if 0 <= index < len(results) else None
        self._model.focus(unit=result.at if result else "", result=result)
        return result is not None

    def _unit_at(self, pointer: Pointer) -> str:
        """Where the unit stood that a click asks about: on it, or on the province that it aimed at."""
        drawing = self.view.drawing
        ordered = {
            province_of(result.at): result.at for result in self._model.snapshot.view.results if result.at
        }
        if province := province_meant(drawing, self.spots, pointer.at, ordered):
            return ordered[province]
        aimed = {province_of(m.path[-1]): m.path[0] for m in drawing.scene.marks if m.kind is MarkKind.MOVE}
        return aimed.get(province_meant(drawing, {}, pointer.at, aimed) or "", "")

    def paint(self, painter: QPainter) -> None:
        drawing = self.view.drawing
        if self.glide.state() is QVariantAnimation.State.Running:
            seen = painter.transform().inverted()[0].mapRect(self.view.rect().toRectF())
            drawing.paint_pieces(painter, seen, self.glide.currentValue())
        elif result := self._model.explained:
            highlights.spotlight(painter, drawing, result, self.spots)
