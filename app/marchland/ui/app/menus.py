"""The main window's menus and toolbar."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QAction, QActionGroup, QKeySequence
from PySide6.QtWidgets import QDockWidget, QMenu, QSizePolicy, QToolButton, QWidget

from marchland.ui.app import appearance
from marchland.ui.app.about import show_about, show_shortcuts
from marchland.ui.app.file_actions import FileActions
from marchland.ui.app.mode import Mode
from marchland.ui.app.mode_window import MODES, ModeWindow
from marchland.ui.app.preferences import forget_files, recent_files
from marchland.ui.canvas import MapView
from marchland.ui.canvas.gestures import ZOOM_STEP
from marchland.ui.widgets.actions import Keys, action, fill, literal, menu
from marchland.ui.widgets.icons import icon

_Key = QKeySequence.StandardKey


class _FileMenu(QMenu):
    def __init__(self, window: ModeWindow, files: FileActions) -> None:
        super().__init__("&File", window)
        self._files = files
        self._recent = QMenu("Open &Recent", window)
        self._recent.aboutToShow.connect(self._list_recent)

        def make(text: str, keys: Keys, run: Callable[[], object], hint: str, icon: str = "") -> QAction:
            return action(window, text, run, icon_name=icon, keys=keys, hint=hint)

        hint = "Start from open sea, or over a picture"
        new = make("&New Map…", _Key.New, files.new_map, hint, "map-plus")
        hint = "Choose a region of the real world, and cut it into provinces"
        world = make("New from the &World…", "Ctrl+G", files.new_from_world, hint, "earth")
        hint = "Generate a random continent, with provinces and powers"
        invent = make("In&vent a Map…", "Ctrl+Shift+G", files.invent, hint, "dice-multiple-outline")
        hint = "Start a game on this map, choosing its rules"
        game = make("New &Game…", "Ctrl+Shift+N", files.new_game, hint, "flag-plus-outline")
        hint = "Open a map, a game or someone else's SVG"
        open = make("&Open…", _Key.Open, files.choose_and_open, hint, "folder-open-outline")
        hint = "Make a map of a drawing, a picture or another tool's variant"
        bring_in = make("&Import…", "Ctrl+I", files.choose_and_import, hint, "import")
        hint = "Bring a game from the order history that you have copied from its site"
        paste = make("Paste a Game's &History", (), files.paste_game, hint)
        fill(self, [new, world, invent, game, open, self._recent, bring_in, paste, None])

        hint = "Save the map in Edit mode, or the game in Play mode"
        save = make("&Save", _Key.Save, files.save, hint, "content-save-outline")
        hint = "Save under another name"
        save_as = make("Save &As…", ("Ctrl+Shift+S", _Key.SaveAs), partial(files.save, elsewhere=True), hint)
        hint = "Make a picture or a poster of the map or the game"
        export = make("&Export a Picture…", "Ctrl+E", files.export, hint, "image-move")
        hint = "Save the map for webDiplomacy, Diplicity or jDip, or as a .map file, JSON or CSV"
        exchange = make("Export &for Another Program…", "Ctrl+Shift+E", files.export_board, hint)
        hint = "Make one PDF with the map, its rules and an index, to hand to the players"
        sheet = make("Export the Pla&yers’ Sheet…", (), files.export_sheet, hint)
        fill(self, [save, save_as, export, sheet, exchange, None])

        hint = "Continue the game on the edited map"
        repair = make("Re&pair Game…", "Ctrl+Shift+R", files.repair_game, hint)
        hint = "Close this, and go to the start screen"
        close = make("&Close", ("Ctrl+W", _Key.Close), files.close, hint, "home-outline")
        leave = make("&Quit", ("Ctrl+Q", _Key.Quit), window.close, "Quit Marchland")
        leave.setMenuRole(QAction.MenuRole.QuitRole)
        fill(self, [repair, None, close, leave])

        self.on_toolbar = [close, open, save, export]
        self.need_workspace = [game, repair, save, save_as, export, sheet, exchange, close]

    def _list_recent(self) -> None:
        self._recent.clear()
        for number, path in enumerate(paths := recent_files(), 1):
            text = f"&{number} {literal(path.name)}"
            action(self._recent, text, partial(self._files.open, path), hint=str(path))
        self._recent.addSeparator()
        forget = action(
            self._recent, "&Clear the List", forget_files, hint="Empty this list; no file is deleted"
        )
        forget.setEnabled(bool(paths))


class Menus:
    def __init__(self, window: ModeWindow, files: FileActions) -> None:
        self._window = window
        self._mode_entries: list[QAction] = []
        self._file_menu = _FileMenu(window, files)
        self._need_workspace = [*self._file_menu.need_workspace]
        self._need_mode: list[QAction] = []
        self._make_history_actions()
        self._make_view_actions()
        self._make_menus()
        self._make_toolbar()
        window.page_changed.connect(self._show_mode)
        window.history_changed.connect(self._show_history)

    def _show_mode(self) -> None:
        """Swap in the entries of the mode in front. The start screen has none, and no toolbar."""
        window, name, mode = self._window, self._window.mode_name, self._window.mode
        for entry in self._mode_entries:
            window.menuBar().removeAction(entry)
            self._toolbar.removeAction(entry)
        menus = [each.menuAction() for each in mode.menus()] if mode else []
        tools = [entry or _separator(mode) for entry in mode.toolbar_entries()] if mode else []
        window.menuBar().insertActions(self._help_menu.menuAction(), menus)
        self._toolbar.insertActions(self._gap, tools)
        self._mode_entries = [*menus, *tools]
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
        self._show_history()

    def _show_history(self) -> None:
        mode = self._window.mode
        labels = (mode.undo_label(), mode.redo_label()) if mode else (None, None)
        for entry, verb, what in zip((self.undo, self.redo), ("&Undo", "&Redo"), labels, strict=True):
            entry.setEnabled(what is not None)
            entry.setText(f"{verb} {literal(what[:1].lower() + what[1:])}" if what else verb)

    def _make_history_actions(self) -> None:
        window = self._window
        self.undo = action(
            window,
            "&Undo",
            lambda: window.step(back=True),
            icon_name="undo",
            keys=_Key.Undo,
            hint="Undo the last change",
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
            self._switches[name] = make(
                kind.title, partial(window.show_mode, name), keys=f"Ctrl+{n}", hint=kind.hint, group=group
            )
        self._toggle = make(
            "&Switch Edit and Play",
            window.toggle_mode,
            icon_name="swap-horizontal",
            keys="F5",
            hint="Try the map, or go back to drawing it; nothing is lost",
        )
        self._reset = make(
            "&Reset Panels", window.reset_layout, hint="Restore the default layout of the panels"
        )
        self._full = make(
            "&Full Screen",
            window.toggle_full_screen,
            icon_name="fullscreen",
            keys=("F11", _Key.FullScreen),
            hint="Use the whole screen",
        )
        self._schemes, schemes = QMenu("&Appearance", window), QActionGroup(window)
        for name in appearance.SCHEMES:
            choose = partial(appearance.choose_scheme, name)
            entry = action(schemes, f"&{name}", choose, hint="Light or dark", group=schemes)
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
            hint="List this mode's keyboard shortcuts",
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
        fill(bar, [*self._file_menu.on_toolbar, None])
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
        """Give each dock's entry a mnemonic. This runs at each opening, as a dock's title may change."""
        taken = {"r"}  # Reset Panels has it.
        for entry in self._panels.actions():
            if isinstance(dock := entry.parent(), QDockWidget):
                entry.setText(_with_mnemonic(dock.windowTitle(), taken))


def _with_mnemonic(title: str, taken: set[str]) -> str:
    """Put `&` before the first letter that is not in `taken`, and add that letter to it."""
    for at, letter in enumerate(title.lower()):
        if letter.isalpha() and letter not in taken:
            taken.add(letter)
            return f"{literal(title[:at])}&{literal(title[at:])}"
    return literal(title)


def _separator(parent: QWidget) -> QAction:
    made = QAction(parent)
    made.setSeparator(True)
    return made
