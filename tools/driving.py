"""Mouse and keys as real events, aimed at points of the map in grid steps."""

from itertools import pairwise

from PySide6.QtCore import QEvent, QPoint, QPointF, Qt
from PySide6.QtGui import QKeySequence, QMouseEvent, QWheelEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QAbstractButton, QApplication, QWidget

from marchland.mapmodel.shapes import pole

LEFT, MIDDLE, RIGHT = Qt.MouseButton.LeftButton, Qt.MouseButton.MiddleButton, Qt.MouseButton.RightButton
PLAIN = Qt.KeyboardModifier.NoModifier
SHIFT, CONTROL = Qt.KeyboardModifier.ShiftModifier, Qt.KeyboardModifier.ControlModifier


class Hand:
    """Works a MapView. A place is a point of the map, or a province's id for a point well inside it."""

    def __init__(self, view):
        self.view = view
        view.setFocus()

    def pixel(self, place):
        point = pole(self.view.map, place) if isinstance(place, str) else place
        return self.view.viewport.transform().map(QPointF(*point)).toPoint()

    def hover(self, place):
        self._send(QTest.mouseMove, self.pixel(place))

    def press(self, place, button=LEFT, modifiers=PLAIN):
        self._send(QTest.mousePress, self.pixel(place), button, modifiers)

    def release(self, place, button=LEFT, modifiers=PLAIN):
        self._send(QTest.mouseRelease, self.pixel(place), button, modifiers)

    def click(self, *places, button=LEFT, modifiers=PLAIN):
        for place in places:
            self.hover(place)
            self.press(place, button, modifiers)
            self.release(place, button, modifiers)

    def double_click(self, place, modifiers=PLAIN):
        """As a window system sends it: press, release, double click, release."""
        self.hover(place)
        self._send(QTest.mouseDClick, self.pixel(place), LEFT, modifiers)

    def drag(self, *places, button=LEFT, modifiers=PLAIN, steps=4):
        """Press at the first place, move through the others, and let go at the last."""
        pixels = [self.pixel(place) for place in places]
        self._send(QTest.mouseMove, pixels[0])
        self._send(QTest.mousePress, pixels[0], button, modifiers)
        for start, end in pairwise(pixels):
            for step in range(1, steps + 1):
                self._move_held(start + (end - start) * (step / steps), button, modifiers)
        self._send(QTest.mouseRelease, pixels[-1], button, modifiers)

    def wheel(self, place, notches, modifiers=PLAIN):
        at = QPointF(self.pixel(place))
        turn, phase = QPoint(0, 120 * notches), Qt.ScrollPhase.NoScrollPhase
        screen = self.view.mapToGlobal(at)
        event = QWheelEvent(at, screen, QPoint(), turn, Qt.MouseButton.NoButton, modifiers, phase, False)
        QApplication.sendEvent(self.view, event)

    def keys(self, *sequences):
        """Such as "Escape" or "Ctrl+Z". Shortcuts get them first, as they would from a keyboard."""
        for sequence in sequences:
            stroke = QKeySequence(sequence)[0]
            QTest.keyClick(self.view, stroke.key(), stroke.keyboardModifiers())

    def picture(self):
        """The view as a QImage, once it is still and sharp."""
        self.view.settle()
        return self.view.grab().toImage()

    def colour_at(self, place):
        return self.picture().pixelColor(self.pixel(place) * self.view.devicePixelRatio())

    def _move_held(self, pixel, button, modifiers):
        # QTest cannot move the mouse with a modifier held.
        at = QPointF(pixel)
        move, none = QEvent.Type.MouseMove, Qt.MouseButton.NoButton
        QApplication.sendEvent(
            self.view, QMouseEvent(move, at, self.view.mapToGlobal(at), none, button, modifiers)
        )

    def _send(self, event, pixel, *buttons):
        window = self.view.window()
        event(window.windowHandle(), *buttons, self.view.mapTo(window, pixel))


def named(parent, name, kind=QWidget):
    """The visible control with that accessible name, or the button with that text."""
    QApplication.processEvents()
    for widget in parent.findChildren(kind):
        text = widget.text().replace("&", "").strip() if isinstance(widget, QAbstractButton) else None
        if name in (widget.accessibleName(), text) and widget.isVisible():
            return widget
    raise LookupError(f"nothing on show is called {name!r}")


def push(parent, name):
    button = named(parent, name, QAbstractButton)
    QTest.mouseClick(button, LEFT, pos=QPoint(8, button.height() // 2))


def type_into(control, text, then=Qt.Key.Key_Return):
    control.setFocus()
    control.selectAll()
    QTest.keyClick(control, Qt.Key.Key_Backspace)
    QTest.keyClicks(control, text)
    if then:
        QTest.keyClick(control, then)


def choose(box, text):
    """Pick from a combo box's list."""
    box.showPopup()
    assert box.findText(text) >= 0, text
    box.view().setCurrentIndex(box.model().index(box.findText(text), 0))
    QTest.keyClick(box.view(), Qt.Key.Key_Return)
