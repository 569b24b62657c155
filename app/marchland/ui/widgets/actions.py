"""Actions with an icon, a shortcut and a hint, made the same way everywhere."""

from collections.abc import Callable, Iterable
from html import escape

from PySide6.QtCore import QObject, Qt
from PySide6.QtGui import QAction, QActionGroup, QKeySequence
from PySide6.QtWidgets import QMenu, QToolBar, QWidget

from marchland.ui.widgets.icons import icon

Keys = str | QKeySequence.StandardKey | tuple[str | QKeySequence.StandardKey, ...]
ENTER = (Qt.Key.Key_Return, Qt.Key.Key_Enter)
ARROWS: dict[int, tuple[int, int]] = {
    Qt.Key.Key_Left: (-1, 0),
    Qt.Key.Key_Right: (1, 0),
    Qt.Key.Key_Up: (0, -1),
    Qt.Key.Key_Down: (0, 1),
}
"""Which way each arrow key points on the screen."""
Entries = Iterable[QAction | QMenu | None]
"""None stands for a separator."""


def action(
    parent: QObject,
    text: str,
    run: Callable[..., object] | None = None,
    *,
    icon_name: str = "",
    keys: Keys = (),
    hint: str = "",
    checked: bool | None = None,
    group: QActionGroup | None = None,
) -> QAction:
    """Given `checked`, the action is a toggle and `run` gets its new state; otherwise `run` gets nothing.

    In a `group`, it is one of several choices, of which one is ticked.
    With a widget for `parent`, the shortcut works while that widget is visible.
    """
    made = QAction(text, parent)
    # Or macOS would move an entry such as "Setup" to the application's menu, going by its words.
    made.setMenuRole(QAction.MenuRole.NoRole)
    if icon_name:
        made.setIcon(icon(icon_name))
    made.setShortcuts(_sequences(keys))
    made.setStatusTip(hint)
    shortcut = made.shortcut().toString(QKeySequence.SequenceFormat.NativeText)
    tip = f"{made.iconText()} ({shortcut})" if shortcut else made.iconText()
    # Qt takes a tip for markup as soon as it looks like it.
    made.setToolTip(f"<nobr>{escape(tip)}</nobr>" if "<" in tip else tip)
    if checked is not None:
        made.setCheckable(True)
        made.setChecked(checked)
        made.setIconVisibleInMenu(False)
    if group:
        made.setCheckable(True)
        group.addAction(made)
    if run and checked is not None:
        made.toggled.connect(lambda on: run(on))
    elif run:
        made.triggered.connect(lambda: run())
    if isinstance(parent, QWidget):
        parent.addAction(made)
    return made


def _sequences(keys: Keys) -> list[QKeySequence]:
    found: list[QKeySequence] = []
    for key in keys if isinstance(keys, tuple) else (keys,):
        for sequence in [QKeySequence(key)] if isinstance(key, str) else QKeySequence.keyBindings(key):
            # Qt calls a key ambiguous, and ignores it, even when one action lists it twice.
            if sequence not in found:
                found.append(sequence)
    return found


def fill(container: QMenu | QToolBar, entries: Entries) -> None:
    for entry in entries:
        if entry is None:
            container.addSeparator()
        else:
            container.addAction(entry.menuAction() if isinstance(entry, QMenu) else entry)


def menu(parent: QWidget, title: str, entries: Entries = ()) -> QMenu:
    made = QMenu(title, parent)
    fill(made, entries)
    return made


def literal(text: str) -> str:
    """Escape a user's text for an action or a button, where `&` would mark a mnemonic."""
    return text.replace("&", "&&")
