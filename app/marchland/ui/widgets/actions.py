"""Actions with an icon, a shortcut and a hint, made the same way everywhere."""

from collections.abc import Callable, Iterable
from html import escape

from PySide6.QtCore import QObject
from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QMenu, QToolBar, QWidget

from marchland.ui.widgets.icons import icon

__all__ = ["Entries", "Keys", "action", "fill", "icon", "literal", "menu"]

Keys = str | QKeySequence.StandardKey | tuple[str | QKeySequence.StandardKey, ...]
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
) -> QAction:
    """Given `checked`, the action is a toggle and `run` gets its new state; otherwise `run` gets nothing.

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
