"""The main window: the modes, with the menus, the start screen and the handling of files."""

from pathlib import Path

from PySide6.QtCore import QByteArray, QEvent, QMimeData, QSize, Qt, QTimer
from PySide6.QtGui import QCloseEvent, QDragEnterEvent, QDropEvent

from marchland.ui.app.file_actions import FileActions
from marchland.ui.app.menus import Menus
from marchland.ui.app.mode_window import ModeWindow
from marchland.ui.app.preferences import settings
from marchland.ui.app.start_screen import StartScreen
from marchland.ui.overrides import qt_override

_FIRST_SIZE = QSize(1500, 960)


class MainWindow(ModeWindow):
    def __init__(self) -> None:
        super().__init__()
        self.files = FileActions(self)
        self.menus = Menus(self, self.files)
        self.setAcceptDrops(True)
        self._restore_geometry()

    def _start_screen(self) -> StartScreen:
        screen = StartScreen()
        screen.chosen.connect(self.files.open)
        screen.new_asked.connect(self.files.new_map)
        screen.world_asked.connect(self.files.new_from_world)
        screen.invention_asked.connect(self.files.invent)
        screen.trace_asked.connect(self.files.trace)
        screen.open_asked.connect(self.files.choose_and_open)
        return screen

    def _restore_geometry(self) -> None:
        geometry = settings().value("geometry")
        if not (isinstance(geometry, QByteArray) and self.restoreGeometry(geometry)):
            room = self.screen().availableSize()
            self.resize(_FIRST_SIZE.boundedTo(room))
            if self.size() != _FIRST_SIZE:
                self.setWindowState(Qt.WindowState.WindowMaximized)

    @qt_override
    def closeEvent(self, event: QCloseEvent) -> None:
        event.setAccepted(self.files.may_close())
        if event.isAccepted():
            self.files.autosave.follow(None)
            self.shut_modes()
            settings().setValue("geometry", self.saveGeometry())

    @qt_override
    def changeEvent(self, event: QEvent) -> None:
        if event.type() is QEvent.Type.ActivationChange and self.isActiveWindow():
            self.files.notice_outside_changes()
        super().changeEvent(event)

    @qt_override
    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        if _dropped_file(event.mimeData()):
            event.acceptProposedAction()

    @qt_override
    def dropEvent(self, event: QDropEvent) -> None:
        if path := _dropped_file(event.mimeData()):
            event.acceptProposedAction()
            # The program that it came from waits for this event to end, so any question comes after.
            QTimer.singleShot(0, self, lambda: self.files.open(path))


def _dropped_file(data: QMimeData) -> Path | None:
    return next((Path(url.toLocalFile()) for url in data.urls() if url.isLocalFile()), None)
