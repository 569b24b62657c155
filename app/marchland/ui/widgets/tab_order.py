"""Tab goes through controls in reading order. Left to Qt, it goes in the order that they were made."""

from collections.abc import Iterator

from PySide6.QtCore import QRect, Qt
from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QDialog, QWidget

from marchland.ui.overrides import qt_override


class Dialog(QDialog):
    """Unless told otherwise, it opens with the focus on its first control."""

    @qt_override
    def setVisible(self, visible: bool) -> None:
        chosen = self.focusWidget()
        super().setVisible(visible)
        if visible and not chosen and (first := next(_controls(self, Qt.FocusPolicy.TabFocus), None)):
            first.setFocus(Qt.FocusReason.TabFocusReason)

    @qt_override
    def focusNextPrevChild(self, next: bool) -> bool:
        return move_focus(self, next) or super().focusNextPrevChild(next)


def move_focus(window: QWidget, forwards: bool) -> bool:
    """False if no control has the focus. The order is found afresh: controls come and go, and docks move."""
    # Unless it is set otherwise, macOS stops only at what a click would give the focus to.
    everywhere = QGuiApplication.styleHints().tabFocusBehavior() is Qt.TabFocusBehavior.TabFocusAllControls
    controls = list(_controls(window, Qt.FocusPolicy.TabFocus if everywhere else Qt.FocusPolicy.StrongFocus))
    if (focus := window.focusWidget()) not in controls:
        return False
    following = controls[(controls.index(focus) + (1 if forwards else -1)) % len(controls)]
    following.setFocus(Qt.FocusReason.TabFocusReason if forwards else Qt.FocusReason.BacktabFocusReason)
    return True


def _controls(widget: QWidget, policy: Qt.FocusPolicy) -> Iterator[QWidget]:
    if widget.focusPolicy() & policy == policy and not widget.focusProxy():
        yield widget
    children = widget.findChildren(QWidget, options=Qt.FindChildOption.FindDirectChildrenOnly)
    held = {child: list(_controls(child, policy)) for child in children if _is_reachable(child)}
    for child in _in_reading_order([child for child in held if held[child]]):
        yield from held[child]


def _is_reachable(widget: QWidget) -> bool:
    parked = widget.geometry().right() < 0  # Qt puts docks and their tabs away there, without hiding them.
    return widget.isVisible() and widget.isEnabled() and not (widget.isWindow() or parked)


def _in_reading_order(siblings: list[QWidget]) -> list[QWidget]:
    """Sort widgets into reading order, by splitting them into rows if possible, or else columns."""
    for start, end in ((QRect.top, QRect.bottom), (QRect.left, QRect.right)):
        siblings = sorted(siblings, key=lambda each: start(each.geometry()))
        for cut in range(1, len(siblings)):
            if max(end(each.geometry()) for each in siblings[:cut]) < start(siblings[cut].geometry()):
                return _in_reading_order(siblings[:cut]) + _in_reading_order(siblings[cut:])
    return siblings
