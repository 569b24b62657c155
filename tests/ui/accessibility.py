"""What would stop someone who has only a keyboard, a screen reader or a small screen."""

from itertools import pairwise

from PySide6.QtCore import QPoint, QRect, QSize, Qt
from PySide6.QtGui import QAccessible
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QAbstractButton, QApplication, QComboBox, QDockWidget, QScrollArea, QWidget

from marchland.ui.canvas import MapView

ROOM = QSize(1366 - 16, 768 - 80)
"""A small screen, less a window's frame and a task bar."""
_MOST_UNITS = 100


def controls_of(window):
    return [each for each in window.findChildren(QWidget) if _is_control(each, window)]


def accessibility_faults(window):
    """Sentences. Tab is really pressed, all the way round and back."""
    controls = controls_of(window)
    found = [f"{_called(each)} has no name" for each in controls if not _name(each)]
    found += _of_tabbing(window, controls)
    if (least := window.minimumSizeHint().expandedTo(window.minimumSize())).boundedTo(ROOM) != least:
        found.append(f"it needs {least.width()} x {least.height()}")
    for area in window.findChildren(QScrollArea):
        if area.isVisible() and area.widget().width() > area.viewport().width():
            found.append(f"{_called(area.widget())} is wider than its panel")
    return {f"{type(window).__name__}: {each}" for each in found}


def _is_control(widget, window):
    """A control that does not take the focus, such as a toolbar's button, repeats an entry of a menu."""
    takes_focus = widget.focusPolicy() & Qt.FocusPolicy.TabFocus and not widget.focusProxy()
    usable = takes_focus and widget.window() is window and widget.isVisible() and widget.isEnabled()
    return usable and _box(widget).right() >= 0


def _name(control):
    face = QAccessible.queryAccessibleInterface(control)
    if isinstance(control, QComboBox):  # On Linux its name is its value, and a reader asks for its label.
        labels = [label for label, _ in face.relations(QAccessible.RelationFlag.Label)]
        face = labels[0] if labels else None
    return face and face.text(QAccessible.Text.Name).strip()


def _called(widget):
    text = widget.text() if isinstance(widget, QAbstractButton) else ""
    return f"{type(widget.parent()).__name__}.{type(widget).__name__} {widget.accessibleName() or text!r}"


def _round(window, first, key):
    """The controls from `first` on, and whether Tab came back to it. A board has a stop for each unit."""
    first.setFocus(Qt.FocusReason.TabFocusReason)
    stops = [first]
    while True:
        for _ in range(_MOST_UNITS if isinstance(stops[-1], MapView) else 1):
            QTest.keyClick(stops[-1], key)
            if (focus := window.focusWidget()) is not stops[-1]:
                break
        if focus in stops:
            return stops, focus is first and len(stops) > 1
        stops.append(focus)


def _of_tabbing(window, controls):
    if len(controls) < 2:
        return []
    window.activateWindow()
    QApplication.processEvents()
    before, first = window.focusWidget(), min(controls, key=lambda c: (_box(c).top(), _box(c).left()))
    stops, closed = _round(window, first, Qt.Key.Key_Tab)
    back, _ = _round(window, first, Qt.Key.Key_Backtab)
    if before:
        before.setFocus()
    if not closed:
        return [f"{_called(stops[-1])} traps Tab"]
    found = [f"Tab does not reach {_called(each)}" for each in controls if each not in stops]
    if back[1:] != stops[:0:-1]:
        found.append("Shift+Tab does not retrace Tab")
    backward = [(a, b) for a, b in pairwise([*stops, first]) if _goes_back(a, b)]
    if len(backward) > 1:  # One is from the end to the beginning.
        found.append(
            "Tab goes back " + ", and ".join(f"from {_called(a)} to {_called(b)}" for a, b in backward)
        )
    return found


def _box(widget):
    return QRect(widget.mapTo(widget.window(), QPoint()), widget.size())


def _goes_back(a, b):
    """Reading goes along a row, down, or up to the top of a column further right."""
    if a.isAncestorOf(b) or b.isAncestorOf(a):
        return b.isAncestorOf(a)
    here, there = (_box(_part_apart_from(*pair)) for pair in ((a, b), (b, a)))
    return there.top() <= here.center().y() and there.left() < here.center().x()


def _part_apart_from(widget, other):
    """A dock or a panel that scrolls counts as one thing, to whatever is outside it."""
    part = widget
    while not (widget := widget.parentWidget()).isAncestorOf(other):
        part = widget if isinstance(widget, QDockWidget | QScrollArea) else part
    return part
