"""A tool turns gestures on the map into actions."""

from dataclasses import dataclass

from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QCursor, QKeyEvent, QPainter

from marchland.mapmodel.model import Point


@dataclass(frozen=True, slots=True)
class Pointer:
    """Where the pointer is, in grid steps."""

    at: Point
    """Always between the page's left and right edges on a wrapping map; otherwise it may be off the page."""
    unwrapped: Point
    """As `at`, but a drag over the edge of a wrapping map runs on past that edge."""
    screen: QPoint
    """In the desktop's coordinates, for placing a menu."""
    modifiers: Qt.KeyboardModifier
    pressed: bool = False
    """The tool took a press, and the button is still down."""
    dragged: bool = False
    """Since that press, the pointer has gone further than a click may."""

    @property
    def shift(self) -> bool:
        return bool(self.modifiers & Qt.KeyboardModifier.ShiftModifier)

    @property
    def control(self) -> bool:
        return bool(self.modifiers & Qt.KeyboardModifier.ControlModifier)


class Tool:
    """Override what you need, and give it to `MapView.set_tool`.

    After each call the view repaints, and reads `cursor` and `hint` again (either may be a property).
    If the tool changes at any other time, call `view.refresh()`.
    """

    @property
    def cursor(self) -> Qt.CursorShape | QCursor:
        return Qt.CursorShape.ArrowCursor

    @property
    def hint(self) -> str:
        """What to do next, for the status bar."""
        return ""

    def activate(self) -> None:
        """The tool has become the view's."""

    def press(self, pointer: Pointer) -> bool:
        """The left button went down. Return True to get `move` and `release` for this gesture.

        Otherwise a drag pans the map, and a press that goes nowhere comes back as `click`.
        """
        return False

    def move(self, pointer: Pointer) -> None:
        """The pointer hovers, or drags if `pointer.pressed`."""

    def release(self, pointer: Pointer) -> None:
        """The end of a gesture that `press` took."""

    def click(self, pointer: Pointer) -> None:
        """A press that the tool did not take, let go where it began."""

    def double_click(self, pointer: Pointer) -> bool:
        """The second press of a double click. Unless this returns True, it counts as a plain press."""
        return False

    def context(self, pointer: Pointer) -> None:
        """The right button was pressed."""

    def key(self, event: QKeyEvent) -> bool:
        """Return True to keep the key from the view, which pans with the arrows and with Space."""
        return False

    def cancel(self) -> None:
        """Drop the gesture under way. Called for Escape, and before another tool takes over."""

    def leave(self) -> None:
        """The pointer has left the view."""

    def paint(self, painter: QPainter) -> None:
        """Draw over everything, in grid steps; once for each visible copy of a wrapping map."""
