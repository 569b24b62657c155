"""The main window: the start screen, or the modes of one workspace."""

import gc
from dataclasses import dataclass
from pathlib import Path

from PySide6.QtCore import QByteArray, QEvent, QMimeData, QSize, Qt, QTimer
from PySide6.QtGui import QCloseEvent, QDragEnterEvent, QDropEvent
from PySide6.QtWidgets import QMainWindow, QSizePolicy, QStackedWidget, QVBoxLayout, QWidget

from marchland.atlas.check import Fix
from marchland.errors import MarchlandError
from marchland.game import Session
from marchland.ui.shell.bars import Bars
from marchland.ui.shell.documents import Document, GameDocument
from marchland.ui.shell.filing import Filing
from marchland.ui.shell.mode import Mode
from marchland.ui.shell.modes import MODES
from marchland.ui.shell.playing import Advice, AdvicePage, prepare
from marchland.ui.shell.preferences import settings
from marchland.ui.shell.questions import tell
from marchland.ui.shell.saving import may_close
from marchland.ui.shell.start import StartScreen
from marchland.ui.shell.tabbing import tab_on
from marchland.ui.shell.widgets import Banners, label
from marchland.ui.shell.workspace import Workspace

_FIRST_SIZE = QSize(1500, 960)
_SETTLING_MS = 3000


@dataclass(frozen=True)
class _Built:
    mode: Mode
    document: Document | None
    first_layout: QByteArray


class MainWindow(QMainWindow):
    def __init__(self) -> None:
        super().__init__()
        self.workspace: Workspace | None = None
        self.mode_name = ""
        self._built: dict[str, _Built] = {}
        self._pages = QStackedWidget()
        self.banners = Banners()
        self.files = Filing(self)
        self.bars = Bars(self)
        self._hint = label(wrap=False)
        self._hint.setIndent(6)
        self._hint.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        self.statusBar().addWidget(self._hint, 1)
        self.setCentralWidget(centre := QWidget())
        column = QVBoxLayout(centre)
        column.setContentsMargins(0, 0, 0, 0)
        column.setSpacing(0)
        column.addWidget(self.banners)
        column.addWidget(self._pages, 1)
        self.setAcceptDrops(True)
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.NoContextMenu)
        self._restore_geometry()

    @property
    def page(self) -> QWidget | None:
        """A mode, the start screen, or advice in place of the board."""
        return self._pages.currentWidget()

    @property
    def mode(self) -> Mode | None:
        return self.page if isinstance(self.page, Mode) else None

    @property
    def document(self) -> Document:
        """The one that Save and Export act on."""
        assert self.workspace
        return (self.mode and self._built[self.mode_name].document) or self.workspace.map

    def set_workspace(self, workspace: Workspace | None, mode: str) -> None:
        self._remember_layouts()
        old, self._built, self.workspace = self._built, {}, workspace
        if workspace:
            self._show_page("", QWidget())
            workspace.changed.connect(self._show_title)
            self.show_mode(mode)
            if not self.mode_name:
                self.show_mode("edit")
            QTimer.singleShot(_SETTLING_MS, self, _set_memory_aside)
        else:
            self._show_page("", self._start_screen())
        for built in old.values():
            self._drop(built.mode)

    def show_mode(self, name: str) -> None:
        assert self.workspace
        self.commit_typing()
        ready = prepare(self, self.workspace) if name == "play" else True
        if isinstance(ready, Advice):
            page = AdvicePage(ready, lambda: self._edit_in(ready.panel), self.play, self._play_mended)
            self._show_page(name, page)
        elif ready:
            self._show_page(name, self._mode_for(name, self.workspace))
        else:
            self.bars.show(self.mode_name, self.mode)

    def play(self, session: Session) -> None:
        """Put a game on the board, after offering to save the one that is there."""
        assert self.workspace
        old = self.workspace.game
        if old is None or may_close(self, self.workspace, [old]):
            self.workspace.set_game(GameDocument(session))
            self.banners.withdraw(GameDocument.kind)
            self.show_mode("play")

    def toggle_mode(self) -> None:
        self.show_mode("play" if self.mode_name == "edit" else "edit")

    def toggle_full_screen(self) -> None:
        self.setWindowState(self.windowState() ^ Qt.WindowState.WindowFullScreen)

    def step(self, back: bool) -> None:
        if mode := self.mode:
            (mode.undo if back else mode.redo)()

    def reset_layout(self) -> None:
        built = self._built[self.mode_name]
        built.mode.restoreState(built.first_layout)

    def commit_typing(self) -> None:
        """A field takes what has been typed into it when it loses the focus."""
        if self.mode:
            self.mode.view.setFocus()

    def refuse(self, reason: str) -> None:
        if self.mode:
            self.mode.view.refuse(reason)
        else:
            tell(self, "That cannot be done", reason)

    def _mode_for(self, name: str, workspace: Workspace) -> Mode:
        kind, old = MODES[name], self._built.get(name)
        if old and old.document is kind.document(workspace):
            return old.mode
        self._remember_layouts()
        mode = kind.make(workspace)
        self._built[name] = _Built(mode, kind.document(workspace), mode.saveState())
        if isinstance(layout := settings().value(f"layout/{name}"), QByteArray):
            mode.resize(self._pages.size())  # Or its docks would be squeezed to fit a new widget.
            mode.restoreState(layout)
        mode.view.hint_changed.connect(self._show_hint)
        mode.history_changed.connect(self.bars.show_history)
        mode.panel_asked.connect(self._edit_in)
        mode.game_offered.connect(self.play)
        if old and old.mode is not self.page:
            self._drop(old.mode)
        return mode

    def _show_page(self, name: str, page: QWidget) -> None:
        old = self.page
        if isinstance(old, Mode) and old is not page:
            old.leave()
            if isinstance(page, Mode):
                page.view.look_as(old.view)
        self.mode_name = name
        self._pages.setCurrentIndex(self._pages.addWidget(page) if old is not page else 0)
        self.bars.show(name, self.mode)
        self.statusBar().setVisible(bool(name))
        self._show_title()
        self._show_hint()
        if old and old is not page:
            self._pages.removeWidget(old)
            if all(built.mode is not old for built in self._built.values()):
                self._drop(old)
        if not isinstance(page, Mode):
            page.setFocus()
        elif old is not page:
            page.enter()

    def _drop(self, page: QWidget) -> None:
        if isinstance(page, Mode):
            page.shut()
        page.hide()
        page.deleteLater()

    def _start_screen(self) -> StartScreen:
        screen = StartScreen()
        screen.chosen.connect(self.files.open)
        screen.new_asked.connect(self.files.new_map)
        screen.world_asked.connect(self.files.new_from_world)
        screen.invention_asked.connect(self.files.invent)
        screen.trace_asked.connect(self.files.trace)
        screen.open_asked.connect(self.files.choose_and_open)
        return screen

    def _edit_in(self, panel: str) -> None:
        self.show_mode("edit")
        if self.mode:
            self.mode.show_dock(panel)

    def _play_mended(self, fix: Fix) -> None:
        assert self.workspace
        try:
            mended = fix.apply(self.workspace.map.map)
        except MarchlandError as error:
            self.refuse(str(error))
        else:
            self.workspace.map.apply(fix.label, lambda _: mended)
            self.show_mode("play")

    def _show_title(self) -> None:
        named = self.workspace and self.mode_name
        self.setWindowTitle(
            f"{self.document.name.replace('[*]', '')}[*] – Marchland" if named else "Marchland[*]"
        )
        self.setWindowModified(bool(self.workspace and self.workspace.unsaved))

    def _show_hint(self) -> None:
        self._hint.setText(self.mode.view.hint if self.mode else "")

    def _restore_geometry(self) -> None:
        geometry = settings().value("geometry")
        if not (isinstance(geometry, QByteArray) and self.restoreGeometry(geometry)):
            room = self.screen().availableSize()
            self.resize(_FIRST_SIZE.boundedTo(room))
            if self.size() != _FIRST_SIZE:
                self.setWindowState(Qt.WindowState.WindowMaximized)

    def _remember_layouts(self) -> None:
        for name, built in self._built.items():
            settings().setValue(f"layout/{name}", built.mode.saveState())

    def focusNextPrevChild(self, next: bool) -> bool:
        return tab_on(self, next) or super().focusNextPrevChild(next)

    def closeEvent(self, event: QCloseEvent) -> None:
        event.setAccepted(self.files.may_close())
        if event.isAccepted():
            self.files.autosave.follow(None)
            for built in self._built.values():
                built.mode.shut()
            self._remember_layouts()
            settings().setValue("geometry", self.saveGeometry())

    def changeEvent(self, event: QEvent) -> None:
        if event.type() is QEvent.Type.ActivationChange and self.isActiveWindow():
            self.files.notice_outside_changes()
        super().changeEvent(event)

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        if _dropped_file(event.mimeData()):
            event.acceptProposedAction()

    def dropEvent(self, event: QDropEvent) -> None:
        if path := _dropped_file(event.mimeData()):
            event.acceptProposedAction()
            # The program that it came from waits for this event to end, so any question comes after.
            QTimer.singleShot(0, self, lambda: self.files.open(path))


def _set_memory_aside() -> None:
    """Python's collector would otherwise walk all of a large map now and then, in the middle of a drag."""
    gc.unfreeze()
    gc.collect()
    gc.freeze()


def _dropped_file(data: QMimeData) -> Path | None:
    return next((Path(url.toLocalFile()) for url in data.urls() if url.isLocalFile()), None)
