"""The tool for a resolved phase: its units glide to their places, and a click asks "why?"."""

from PySide6.QtCore import QEasingCurve, Qt, QVariantAnimation
from PySide6.QtGui import QKeyEvent, QPainter

from marchland.atlas.shapes import Place
from marchland.board import province_of
from marchland.game import Stage, Status
from marchland.game.view import MarkKind
from marchland.ui.canvas import MapView, Pointer, Tool
from marchland.ui.table import lights
from marchland.ui.table.aiming import piece_spots, province_meant
from marchland.ui.table.ordering import ENTER
from marchland.ui.table.sitting import Sitting

_GLIDE_MS = 800


class ReviewTool(Tool):
    def __init__(self, sitting: Sitting, view: MapView) -> None:
        self.view, self._sitting = view, sitting
        self.spots: dict[str, Place] = {}
        """Where the unit that began the phase at each location is drawn."""
        self._over_unit = False
        self.glide = QVariantAnimation(view, startValue=0.0, endValue=1.0, duration=_GLIDE_MS)
        self.glide.setEasingCurve(QEasingCurve.Type.InOutCubic)
        self.glide.valueChanged.connect(view.update)
        self.glide.finished.connect(self._arrive)
        sitting.focused.connect(view.update)

    def activate(self) -> None:
        self.glide.stop()
        drawing = self.view.drawing
        self.spots = piece_spots(drawing)
        for mark in drawing.scene.marks:
            moving = mark.kind in (MarkKind.MOVE, MarkKind.RETREAT) and mark.status is Status.DONE
            if moving and drawing.has(mark.path[-1]):
                self.spots[mark.path[0]] = drawing.unit_spot(mark.path[-1])
        self._arrive()

    def put_away(self) -> None:
        self.glide.stop()
        self.view.set_overlay("arrived", None)
        self.view.show_pieces(True)

    def play(self) -> None:
        self.view.set_overlay("arrived", None)
        self.glide.start()

    def _arrive(self) -> None:
        drawing = self.view.drawing
        self.view.show_pieces(False)
        self.view.set_overlay("arrived", lambda painter, area: drawing.paint_live(painter, area, 1))

    @property
    def cursor(self) -> Qt.CursorShape:
        return Qt.CursorShape.PointingHandCursor if self._over_unit else Qt.CursorShape.ArrowCursor

    @property
    def hint(self) -> str:
        if self._sitting.stage is Stage.ORDERS:
            return "The orders as they were given. Enter goes on."
        if not self._sitting.shown.results:
            return "Enter goes on."
        return f"Click {'a unit or ' * bool(self.spots)}an order to ask why. Enter goes on."

    def move(self, pointer: Pointer) -> None:
        self._over_unit = bool(self._unit_at(pointer))

    def click(self, pointer: Pointer) -> None:
        self._sitting.focus(unit=self._unit_at(pointer))

    def cancel(self) -> None:
        if self._sitting.unit:
            self._sitting.focus()

    def key(self, event: QKeyEvent) -> bool:
        if event.key() in ENTER:
            self._sitting.go_on()
        return event.key() in ENTER

    def cycle(self, by: int) -> bool:
        results, asked = self._sitting.shown.results, self._sitting.explained
        index = results.index(asked) + by if asked else 0 if by > 0 else len(results) - 1
        result = results[index] if 0 <= index < len(results) else None
        self._sitting.focus(unit=result.at if result else "", result=result)
        return result is not None

    def _unit_at(self, pointer: Pointer) -> str:
        """Where the unit stood that a click asks about: on it, or on the province that it aimed at."""
        drawing = self.view.drawing
        ordered = {province_of(result.at): result.at for result in self._sitting.shown.results if result.at}
        if province := province_meant(drawing, self.spots, pointer.at, ordered):
            return ordered[province]
        aimed = {province_of(m.path[-1]): m.path[0] for m in drawing.scene.marks if m.kind is MarkKind.MOVE}
        return aimed.get(province_meant(drawing, {}, pointer.at, aimed) or "", "")

    def paint(self, painter: QPainter) -> None:
        drawing = self.view.drawing
        if self.glide.state() is QVariantAnimation.State.Running:
            seen = painter.transform().inverted()[0].mapRect(self.view.rect().toRectF())
            drawing.paint_live(painter, seen, self.glide.currentValue())
        elif result := self._sitting.explained:
            lights.spotlight(painter, drawing, result, self.spots)
