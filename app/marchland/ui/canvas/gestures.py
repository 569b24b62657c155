"""Sends each mouse or key event either to the tool, or to the camera to pan and zoom."""

from enum import Enum, auto

from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QInputDevice, QKeyEvent, QMouseEvent, QNativeGestureEvent, QWheelEvent
from PySide6.QtWidgets import QApplication

from marchland.ui.canvas.tool import Pointer, Tool
from marchland.ui.canvas.viewport import Camera
from marchland.ui.widgets.actions import ARROWS

ZOOM_STEP = 1.3
_NOTCH = 120
_KEY_PAN = 80


class _Left(Enum):
    """What the left button is doing."""

    UP = auto()
    TOOL = auto()
    UNDECIDED = auto()
    PAN = auto()


class Gestures:
    def __init__(self, camera: Camera) -> None:
        self._camera = camera
        self.tool = Tool()
        self._left = _Left.UP
        self._middle = self._space = self._dragged = False
        self._start = self._last = QPointF()
        self._start_copy = 0

    @property
    def cursor(self) -> Qt.CursorShape | None:
        """The hand cursor while panning, or None to use the tool's."""
        if self._middle or self._left is _Left.PAN:
            return Qt.CursorShape.ClosedHandCursor
        return Qt.CursorShape.OpenHandCursor if self._space else None

    def cancel(self) -> None:
        self._left = _Left.UP
        self.tool.cancel()

    def lose_focus(self) -> None:
        self._space = False

    def press(self, event: QMouseEvent, double: bool = False) -> None:
        self._camera.stop()
        self._last = event.position()
        if event.button() is Qt.MouseButton.MiddleButton:
            self._middle = True
        elif event.button() is Qt.MouseButton.RightButton:
            if self._left is _Left.UP:
                self.tool.context(self._pointer(event))
            else:
                self.cancel()
        elif event.button() is Qt.MouseButton.LeftButton:
            self._press_left(event, double)

    def _press_left(self, event: QMouseEvent, double: bool) -> None:
        viewport, tool = self._camera.viewport, self.tool
        self._left, self._start, self._dragged = _Left.UP, event.position(), False
        self._start_copy = round(viewport.to_page(self._start).x()) // viewport.page[0]
        if self._space:
            self._left = _Left.PAN
        elif not (double and tool.double_click(self._pointer(event))):
            self._left = _Left.TOOL if tool.press(self._pointer(event)) else _Left.UNDECIDED

    def move(self, event: QMouseEvent) -> None:
        position = event.position()
        self._dragged |= (position - self._start).manhattanLength() >= QApplication.startDragDistance() / 2
        if self._left is _Left.UNDECIDED:
            if (position - self._start).manhattanLength() < QApplication.startDragDistance():
                return
            self._left = _Left.PAN
        if self._middle or self._left is _Left.PAN:
            self._camera.pan_by(position - self._last)
        else:
            self.tool.move(self._pointer(event))
        self._last = position

    def release(self, event: QMouseEvent) -> None:
        if event.button() is Qt.MouseButton.MiddleButton:
            self._middle = False
        elif event.button() is Qt.MouseButton.LeftButton:
            pointer, was, self._left = self._pointer(event), self._left, _Left.UP
            if was is _Left.TOOL:
                self.tool.release(pointer)
            elif was is _Left.UNDECIDED:
                self.tool.click(pointer)

    def wheel(self, event: QWheelEvent) -> None:
        """A wheel zooms and two fingers pan. Control makes either zoom, and Shift makes a wheel pan."""
        turn, modifiers = event.angleDelta(), event.modifiers()
        # Wayland calls every device a touchpad, but only a real one scrolls by pixels.
        fingers = event.deviceType() is QInputDevice.DeviceType.TouchPad and not event.pixelDelta().isNull()
        fingers |= event.phase() is not Qt.ScrollPhase.NoScrollPhase
        shift = bool(modifiers & Qt.KeyboardModifier.ShiftModifier)
        if modifiers & Qt.KeyboardModifier.ControlModifier or not (fingers or shift or turn.x()):
            self._camera.zoom_by(ZOOM_STEP ** (turn.y() / _NOTCH), event.position(), glide=not fingers)
        elif fingers and not event.pixelDelta().isNull():
            self._camera.pan_by(QPointF(event.pixelDelta()))
        else:
            by = QPointF(turn) * (_KEY_PAN / _NOTCH)
            self._camera.pan_by(QPointF(by.x() + by.y(), 0) if shift else by)

    def native(self, event: QNativeGestureEvent) -> None:
        if event.gestureType() is Qt.NativeGestureType.ZoomNativeGesture:
            self._camera.zoom_by(1 + event.value(), event.position(), glide=False)
        elif event.gestureType() is Qt.NativeGestureType.SmartZoomNativeGesture:
            self._camera.fit()

    def key_press(self, event: QKeyEvent) -> bool:
        if event.key() == Qt.Key.Key_Escape:
            self.cancel()
        elif self.tool.key(event):
            pass
        elif event.key() == Qt.Key.Key_Space:
            self._space = True
        elif event.key() in ARROWS:
            self._camera.pan_by(QPointF(*ARROWS[event.key()]) * -_KEY_PAN, glide=True)
        else:
            return False
        return True

    def key_release(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Space and not event.isAutoRepeat():
            self._space = False

    def _pointer(self, event: QMouseEvent) -> Pointer:
        viewport, pressed = self._camera.viewport, self._left is _Left.TOOL
        place = viewport.to_page(event.position())
        at = unwrapped = (round(place.x()), round(place.y()))
        if viewport.wraps:
            width = viewport.page[0]
            at = (at[0] % width, at[1])
            unwrapped = (unwrapped[0] - self._start_copy * width, at[1]) if pressed else at
        screen = event.globalPosition().toPoint()
        return Pointer(at, unwrapped, screen, event.modifiers(), pressed, pressed and self._dragged)
