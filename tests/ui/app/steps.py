"""Things that a user does in the main window."""

from PySide6.QtGui import QKeySequence
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QLabel

from marchland.mapmodel import edits


def press(window, keys):
    QTest.qWait(1)
    window.activateWindow()
    assert QTest.qWaitForWindowActive(window)
    QTest.keySequence(window.focusWidget() or window, QKeySequence(keys))


def retitle(window, title):
    window.workspace.map.apply("Change title", lambda map: edits.set_setup(map, title=title))


def order(window, text="A RED - MID", resolve=False):
    window.workspace.game.apply(lambda session: session.give("RED", text))
    if resolve:
        window.workspace.game.apply(lambda session: session.resolve())


def words(widget):
    QTest.qWait(1)
    return "\n".join(label.text() for label in widget.findChildren(QLabel) if label.isVisible())
