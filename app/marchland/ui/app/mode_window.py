"""A window that shows one workspace in Edit, Play or Lab mode."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

from PySide6.QtCore import QByteArray, Qt, Signal
from PySide6.QtWidgets import QMainWindow, QSizePolicy, QWidget

from marchland.errors import MarchlandError
from marchland.game.session import Session
from marchland.mapmodel.check import Fix
from marchland.ui.app.documents import Document, GameDocument
from marchland.ui.app.mode import Mode
from marchland.ui.app.preferences import settings
from marchland.ui.app.saving import may_close
from marchland.ui.app.start_game import Advice, AdvicePage, prepare
from marchland.ui.app.workspace import Workspace
from marchland.ui.overrides import qt_override
from marchland.ui.widgets.controls import Banners, label
from marchland.ui.widgets.layouts import column, widget_of
from marchland.ui.widgets.message_boxes import tell
from marchland.ui.widgets.tab_order import move_focus


class ModeKind(NamedTuple):
    title: str
    icon_name: str
    hint: str
    document: Callable[[Workspace], Document | None]
    """What the mode works on. When that is replaced, so is the mode."""
    make: Callable[[Workspace], Mode]


# Each mode is imported when it is first shown, which keeps the start quick.


def _edit(workspace: Workspace) -> Mode:
    from marchland.ui.editor.mode import EditMode

    return EditMode(workspace.map)


def _play(workspace: Workspace) -> Mode:
    from marchland.ui.play.mode import PlayMode

    assert workspace.game
    return PlayMode(workspace.game)


def _lab(workspace: Workspace) -> Mode:
    from marchland.ui.lab.mode import LabMode

    return LabMode(workspace.map)


MODES = {
    "edit": ModeKind(
        "&Edit", "pencil-outline", "Draw the map and set up the variant", lambda w: w.map, _edit
    ),
    "play": ModeKind("Pla&y", "chess-rook", "Play a game on the map", lambda w: w.game, _play),
    "lab": ModeKind("La&b", "flask-outline", "Find out whether the map is fair", lambda w: w.map, _lab),
}


@dataclass(frozen=True)
class _Built:
    mode: Mode
    document: Document | None
    first_layout: QByteArray


class ModeWindow(QMainWindow):
    page_changed = Signal()
    """Another page is in front, or a switch to one was cancelled."""
    history_changed = Signal()
    """What Undo or Redo would do may have changed."""
    save_asked = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.workspace: Workspace | None = None
        self.mode_name = ""
        self._built: dict[str, _Built] = {}
        self.page: QWidget | None = None
        """A mode, the start screen, or advice in place of the board."""
        self._stack = column()
        """Holds every page until it is deleted, all but one hidden. A QStackedWidget would be as large as
        its largest page, and PySide leaks a page that is deleted after `removeWidget`."""
        self._pages, self.banners = widget_of(self._stack), Banners()
        self._hint = label(wrap=False)
        self._hint.setIndent(6)
        self._hint.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        self.statusBar().addWidget(self._hint, 1)
        self.setCentralWidget(widget_of(column(self.banners, (self._pages, 1), spacing=0)))
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.NoContextMenu)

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
        else:
            self._show_page("", self._start_screen())
        for built in old.values():
            self._drop(built.mode)

    def show_mode(self, name: str) -> None:
        assert self.workspace
        ready = self.commit_typing() and (name != "play" or prepare(self, self.workspace))
        if isinstance(ready, Advice):
            page = AdvicePage(ready, lambda: self._edit_in(ready.panel), self.play, self._fix_and_play)
            self._show_page(name, page)
        elif ready:
            self._show_page(name, self._mode_for(name, self.workspace))
        else:
            self.page_changed.emit()

    def play(self, session: Session, *, dirty: bool = False) -> None:
        """Put a game on the board, after offering to save the one that is there."""
        assert self.workspace
        old = self.workspace.game
        if old is None or may_close(self, self.workspace, [old]):
            self.workspace.set_game(GameDocument(session, dirty=dirty))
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

    def commit_typing(self) -> bool:
        """Take any text that is typed but not entered. False if it was refused: the mode then shows why."""
        if not self.mode:
            return True
        refusals: list[str] = []
        refused, note = self.document.refused, lambda reason: refusals.append(reason)
        refused.connect(note)
        self.mode.commit_typing()
        refused.disconnect(note)
        return not refusals

    def refuse(self, reason: str) -> None:
        if self.mode:
            self.mode.view.refuse(reason)
        else:
            tell(self, "That cannot be done", reason)

    def shut_modes(self) -> None:
        """Stop their background work and store their layouts, because the window is closing."""
        for built in self._built.values():
            built.mode.shut()
        self._remember_layouts()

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
        mode.history_changed.connect(self.history_changed)
        mode.save_asked.connect(self.save_asked)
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
        self.mode_name, self.page = name, page
        if old and old is not page:
            old.hide()
        if self._stack.indexOf(page) < 0:
            self._stack.addWidget(page)
        page.show()
        self.page_changed.emit()
        self.statusBar().setVisible(bool(name))
        self._show_title()
        self._show_hint()
        if old and old is not page and all(built.mode is not old for built in self._built.values()):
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

    def _start_screen(self) -> QWidget:
        """The page to show while nothing is open."""
        raise NotImplementedError

    def _edit_in(self, panel: str) -> None:
        self.show_mode("edit")
        if self.mode:
            self.mode.show_dock(panel)

    def _fix_and_play(self, fix: Fix) -> None:
        assert self.workspace
        try:
            fixed = fix.apply(self.workspace.map.map)
        except MarchlandError as error:
            self.refuse(str(error))
        else:
            self.workspace.map.apply(fix.label, lambda _: fixed)
            self.show_mode("play")

    def _show_title(self) -> None:
        named = self.workspace and self.mode_name
        self.setWindowTitle(
            f"{self.document.name.replace('[*]', '')}[*] – Marchland" if named else "Marchland[*]"
        )
        self.setWindowModified(bool(self.workspace and self.workspace.unsaved))

    def _show_hint(self) -> None:
        self._hint.setText(self.mode.view.hint if self.mode else "")

    def _remember_layouts(self) -> None:
        for name, built in self._built.items():
            settings().setValue(f"layout/{name}", built.mode.saveState())

    @qt_override
    def focusNextPrevChild(self, next: bool) -> bool:
        return move_focus(self, next) or super().focusNextPrevChild(next)
