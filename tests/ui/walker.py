"""Going through the main window's pages and dialogs, and noting what is wrong with each."""

import re

from PySide6.QtCore import QEvent, QEventLoop, QPoint, QTimer
from PySide6.QtGui import QHelpEvent
from PySide6.QtWidgets import QApplication, QDialog, QDockWidget, QFileDialog, QMenu, QTabWidget, QWidget
from shiboken6 import isValid

from marchland.ui.dialogs.import_wizard import ImportWizard
from tests.ui.accessibility import accessibility_faults, controls_of
from tests.ui.visible_text import everything_shown

NAME = '<b>&"x"</b>'
_TRACE = re.compile(r'x(?:"|&quot;)')
_WHOLE_OR_ELIDED = re.compile(rf'{NAME}|<b>&"x"[</b]*…')


class Walker:
    """Notes every text on show and every hindrance, and turns every dialog down once it has read it."""

    def __init__(self, window):
        self.window, self.texts, self.accessibility_faults, self.dialogs = window, set(), set(), set()
        self._tried = set()
        self.timer = QTimer(interval=5)
        self.timer.timeout.connect(self.dismiss)
        self.timer.start()

    def read(self):
        QApplication.processEvents()
        self.texts |= everything_shown()

    def try_keys(self):
        QApplication.processEvents()
        if (controls := frozenset(controls_of(self.window))) not in self._tried:
            self._tried.add(controls)
            self.accessibility_faults |= accessibility_faults(self.window)

    def look(self):
        self.read()
        self.try_keys()

    def dismiss(self):
        self.timer.stop()
        for dialog in QApplication.topLevelWidgets():
            if isValid(dialog) and isinstance(dialog, QDialog) and dialog.isVisible():
                if isinstance(dialog, ImportWizard):  # Its controls come with its map.
                    self.wait(lambda wizard=dialog: not wizard.busy)
                self.read()
                self.dialogs.add(type(dialog))
                if not isinstance(dialog, QFileDialog):  # It is the platform's.
                    self.accessibility_faults |= accessibility_faults(dialog)
                dialog.reject()
        self.timer.start()

    def wait(self, done):
        while not done():
            QTimer.singleShot(10, (loop := QEventLoop()).quit)
            loop.exec()

    def point_at_everything(self, window):
        for widget in window.findChildren(QWidget):
            for part in (0.2, 0.5) if isValid(widget) and widget.isVisible() else ():
                spot = QPoint(round(widget.width() * part), min(12, widget.height() // 2))
                QApplication.sendEvent(
                    widget, QHelpEvent(QEvent.Type.ToolTip, spot, widget.mapToGlobal(spot))
                )
                self.texts |= everything_shown(tips_only=True)

    def turn_every_page(self):
        for dock in self.window.mode.findChildren(QDockWidget):
            dock.show()
            dock.raise_()
            self.try_keys()
        for tabs in self.window.mode.findChildren(QTabWidget):
            for page in filter(tabs.isTabVisible, range(tabs.count())):
                tabs.setCurrentIndex(page)
                self.try_keys()
                self.point_at_everything(tabs)
        self.point_at_everything(self.window)
        self.read()

    def open_every_dialog(self, *titles):
        """From the menus with these titles. Each entry that opens one ends in an ellipsis, but for Help's."""
        for entry in self.window.menuBar().actions():
            for action in _entries(entry.menu()) if entry.iconText() in titles else ():
                if action.isEnabled() and (action.text().endswith("…") or entry.iconText() == "Help"):
                    action.trigger()
                    self.dismiss()

    def check(self, *wanted):
        """`wanted` are kinds of widget in which the name must have been seen."""
        named = {(where, text) for where, text in self.texts if _TRACE.search(text)}
        spoilt = {(where, text) for where, text in named if _TRACE.search(_WHOLE_OR_ELIDED.sub("", text))}
        assert not spoilt, "\n".join(map(str, sorted(spoilt)))
        assert {kind for kind in wanted if not any(kind in where for where, _ in named)} == set()
        assert not self.accessibility_faults, "\n".join(sorted(self.accessibility_faults))


def _entries(menu):
    menu.aboutToShow.emit()
    for action in menu.actions():
        yield from _entries(action.menu()) if isinstance(action.menu(), QMenu) else [action]
