"""The main window's menus and toolbar."""

from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QAction, QActionGroup, QKeySequence
from PySide6.QtWidgets import QDockWidget, QMenu, QSizePolicy, QToolButton, QWidget

from marchland.ui.canvas import MapView
from marchland.ui.canvas.gestures import ZOOM_STEP
from marchland.ui.shell import appearance
from marchland.ui.shell.about import show_about, show_shortcuts
from marchland.ui.shell.actions import action, fill, icon, literal, menu
from marchland.ui.shell.mode import Mode
from marchland.ui.shell.modes import MODES
from marchland.ui.shell.preferences import forget_files, recent_files

if TYPE_CHECKING:
    from marchland.ui.shell.window import MainWindow

_Key = QKeySequence.StandardKey


class Bars:
    def __init__(self, window: "MainWindow") -> None:
        self._window = window
        self._lent: list[QAction] = []
        self._need_workspace: list[QAction] = []
        self._need_mode: list[QAction] = []
        self._make_file_actions()
        self._make_history_actions()
        self._make_view_actions()
        self._make_menus()
        self._make_toolbar()

    def show(self, name: str, mode: Mode | None) -> None:
        """Swap in the entries of the mode in front. With no name, the start screen is."""
        window = self._window
        for entry in self._lent:
            window.menuBar().removeAction(entry)
            self._toolbar.removeAction(entry)
        menus = [each.menuAction() for each in mode.menus()] if mode else []
        tools = [entry or _separator(mode) for entry in mode.toolbar_entries()] if mode else []
        window.menuBar().insertActions(self._help_menu.menuAction(), menus)
        self._toolbar.insertActions(self._gap, tools)
        self._lent = [*menus, *tools]
        self._toolbar.setVisible(bool(name))
        self._fill_menus(mode)
        for entry in self._need_workspace:
            entry.setEnabled(bool(name))
        for entry in self._need_mode:
            entry.setEnabled(mode is not None)
        for key, switch in self._switches.items():
            switch.setChecked(key == name)
            self._buttons[key].setChecked(key == name)
            self._buttons[key].setIcon(icon(MODES[key].icon_name, "white" if key == name else None))
        self.show_history()

    def show_history(self) -> None:
        mode = self._window.mode
        labels = (mode.undo_label(), mode.redo_label()) if mode else (None, None)
        for entry, verb, what in zip((self.undo, self.redo), ("&Undo", "&Redo"), labels, strict=True):
            entry.setEnabled(what is not None)
            entry.setText(f"{verb} {literal(what[:1].lower() + what[1:])}" if what else verb)

    def _make_file_actions(self) -> None:
        window, files = self._window, self._window.files
        make = partial(action, window)
        new = make(
            "&New Map…",
            files.new_map,
            icon_name="map-plus",
            keys=_Key.New,
            hint="Start from open sea, or over a picture",
        )
        world = make(
            "New from the &World…",
            files.new_from_world,
            icon_name="earth",
            keys="Ctrl+G",
            hint="Frame a region of the real world, and have it cut into provinces",
        )
        invent = make(
            "In&vent a Map…",
            files.invent,
            icon_name="dice-multiple-outline",
            keys="Ctrl+Shift+G",
            hint="Have a continent made up, with its provinces and powers",
        )
        self._open = make(
            "&Open…",
            files.choose_and_open,
            icon_name="folder-open-outline",
            keys=_Key.Open,
            hint="Open a map, a game or someone else's SVG",
        )
        bring_in = make(
            "&Import…",
            files.choose_and_import,
            icon_name="import",
            keys="Ctrl+I",
            hint="Make a map of a drawing, a picture or another tool's variant",
        )
        game = make(
            "New &Game…",
            files.new_game,
            icon_name="flag-plus-outline",
            keys="Ctrl+Shift+N",
            hint="Start a game on this map, choosing its rules",
        )
        repair = make(
            "Re&pair Game…",
            files.repair_game,
            keys="Ctrl+Shift+R",
            hint="Go on with the game on the map as it is in Edit",
        )
        self._save = make(
            "&Save",
            files.save,
            icon_name="content-save-outline",
            keys=_Key.Save,
            hint="Save the map in Edit mode, or the game in Play mode",
        )
        save_as = make(
            "Save &As…",
            partial(files.save, elsewhere=True),
            keys=("Ctrl+Shift+S", _Key.SaveAs),
            hint="Save under another name",
        )
        self._export = make(
            "&Export…",
            files.export,
            icon_name="image-move",
            keys="Ctrl+E",
            hint="Make a picture of the map or the game",
        )
        exchange = make(
            "Export &for Another Program…",
            files.export_board,
            keys="Ctrl+Shift+E",
            hint="Save the map as a jDip variant, a .map file, JSON or CSV",
        )
        self._close = make(
            "&Close",
            files.close,
            icon_name="home-outline",
            keys=("Ctrl+W", _Key.Close),
            hint="Close this, and go to the start screen",
        )
        leave = make("&Quit", window.close, keys=("Ctrl+Q", _Key.Quit), hint="Leave Marchland")
        leave.setMenuRole(QAction.MenuRole.QuitRole)
        self._recent = QMenu("Open &Recent", window)
        self._recent.aboutToShow.connect(self._list_recent)
        entries = [
            new,
            world,
            invent,
            game,
            self._open,
            self._recent,
            bring_in,
            None,
            self._save,
            save_as,
            self._export,
            exchange,
            None,
            repair,
            None,
            self._close,
            leave,
        ]
        self._file_menu = menu(window, "&File", entries)
        self._need_workspace += [game, repair, self._save, save_as, self._export, exchange, self._close]

    def _make_history_actions(self) -> None:
        window = self._window
        self.undo = action(
            window,
            "&Undo",
            lambda: window.step(back=True),
            icon_name="undo",
            keys=_Key.Undo,
            hint="Take back the last change",
        )
        self.redo = action(
            window,
            "&Redo",
            lambda: window.step(back=False),
            icon_name="redo",
            keys=("Ctrl+Shift+Z", "Ctrl+Y", _Key.Redo),
            hint="Make the change again",
        )
        for entry in (self.undo, self.redo):
            entry.setObjectName(entry.iconText())

    def _make_view_actions(self) -> None:
        window = self._window
        make = partial(action, window)

        def on_view(run: Callable[[MapView], None]) -> Callable[[], None]:
            return lambda: run(window.mode.view) if window.mode else None

        self._zooms = [
            make(
                "Zoom &Out",
                on_view(lambda view: view.zoom_by(ZOOM_STEP**-2)),
                icon_name="magnify-minus-outline",
                keys=(_Key.ZoomOut, "-"),
                hint="See more of the map",
            ),
            make(
                "Zoom &In",
                on_view(lambda view: view.zoom_by(ZOOM_STEP**2)),
                icon_name="magnify-plus-outline",
                keys=(_Key.ZoomIn, "Ctrl+=", "+", "="),
                hint="Look closer",
            ),
            make(
                "&Whole Map",
                on_view(MapView.fit),
                icon_name="fit-to-screen-outline",
                keys=("Ctrl+0", "Home"),
                hint="Fit the map to the window",
            ),
        ]
        self._switches, group = {}, QActionGroup(window)
        for n, (name, kind) in enumerate(MODES.items(), 1):
            self._switches[name] = switch = make(
                kind.title, partial(window.show_mode, name), keys=f"Ctrl+{n}", hint=kind.hint
            )
            switch.setCheckable(True)
            group.addAction(switch)
        self._toggle = make(
            "&Switch Edit and Play",
            window.toggle_mode,
            icon_name="swap-horizontal",
            keys="F5",
            hint="Try the map, or go back to drawing it; nothing is lost",
        )
        self._reset = make("&Reset Panels", window.reset_layout, hint="Put the panels back where they began")
        self._full = make(
            "&Full Screen",
            window.toggle_full_screen,
            icon_name="fullscreen",
            keys=("F11", _Key.FullScreen),
            hint="Use the whole screen",
        )
        self._schemes, schemes = QMenu("&Appearance", window), QActionGroup(window)
        for name in appearance.SCHEMES:
            entry = action(schemes, f"&{name}", partial(appearance.choose_scheme, name), hint="Light or dark")
            entry.setCheckable(True)
            entry.setChecked(name == appearance.chosen_scheme())
            self._schemes.addAction(entry)
        self._need_workspace += [*self._switches.values(), self._toggle]
        self._need_mode += [*self._zooms, self._reset]

    def _make_menus(self) -> None:
        window, bar = self._window, self._window.menuBar()
        keys = action(
            window,
            "&Keyboard Shortcuts",
            lambda: show_shortcuts(window, bar),
            icon_name="keyboard-outline",
            keys="F1",
            hint="List the keys of this mode",
        )
        about = action(window, "&About Marchland", lambda: show_about(window), hint="Version and credits")
        about.setMenuRole(QAction.MenuRole.AboutRole)
        self._edit_menu, self._view_menu = QMenu("&Edit", window), QMenu("&View", window)
        self._panels = QMenu("&Panels", window)
        self._panels.aboutToShow.connect(self._letter_panels)
        self._help_menu = menu(window, "&Help", [keys, about])
        for each in (self._file_menu, self._edit_menu, self._view_menu, self._help_menu):
            bar.addMenu(each)

    def _make_toolbar(self) -> None:
        self._toolbar = bar = self._window.addToolBar("Main toolbar")
        bar.setObjectName("main")
        bar.setMovable(False)
        bar.setIconSize(QSize(20, 20))
        bar.toggleViewAction().setVisible(False)
        fill(bar, [self._close, self._open, self._save, self._export, None])
        self._buttons: dict[str, QToolButton] = {}
        for name, switch in self._switches.items():
            self._buttons[name] = button = QToolButton()
            button.setObjectName("mode")
            button.setText(switch.iconText())
            button.setCheckable(True)
            button.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
            button.setToolTip(switch.toolTip())
            button.setStatusTip(switch.statusTip())
            button.clicked.connect(switch.trigger)
            bar.addWidget(button)
        fill(bar, [None, self.undo, self.redo, None])
        gap = QWidget()
        gap.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Preferred)
        self._gap = bar.addWidget(gap)
        fill(bar, self._zooms)

    def _fill_menus(self, mode: Mode | None) -> None:
        for each in (self._edit_menu, self._view_menu, self._panels):
            each.clear()
        docks = mode.findChildren(QDockWidget) if mode else []
        fill(self._panels, [*(dock.toggleViewAction() for dock in docks), None, self._reset])
        fill(self._edit_menu, [self.undo, self.redo, None, *(mode.edit_entries() if mode else ())])
        fill(self._view_menu, [*self._switches.values(), self._toggle, None, *self._zooms, None])
        fill(
            self._view_menu,
            [*(mode.view_entries() if mode else ()), None, self._panels, self._schemes, self._full],
        )

    def _letter_panels(self) -> None:
        """A dock's entry takes its title, which may change at any time."""
        taken = {"r"}  # Reset Panels has it.
        for entry in self._panels.actions():
            if isinstance(dock := entry.parent(), QDockWidget):
                entry.setText(_with_mnemonic(dock.windowTitle(), taken))

    def _list_recent(self) -> None:
        self._recent.clear()
        for number, path in enumerate(paths := recent_files(), 1):
            text = f"&{number} {literal(path.name)}"
            action(self._recent, text, partial(self._window.files.open, path), hint=str(path))
        self._recent.addSeparator()
        action(
            self._recent, "&Clear the List", forget_files, hint="Forget these; no file is touched"
        ).setEnabled(bool(paths))


def _with_mnemonic(title: str, taken: set[str]) -> str:
    """Marks the first letter that is not taken, and takes it."""
    for at, letter in enumerate(title.lower()):
        if letter.isalpha() and letter not in taken:
            taken.add(letter)
            return f"{literal(title[:at])}&{literal(title[at:])}"
    return literal(title)


def _separator(parent: QWidget) -> QAction:
    made = QAction(parent)
    made.setSeparator(True)
    return made
