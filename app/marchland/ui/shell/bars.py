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
from marchland.ui.shell.file_menu import FileMenu
from marchland.ui.shell.mode import Mode
from marchland.ui.shell.modes import MODES

if TYPE_CHECKING:
    from marchland.ui.shell.window import MainWindow

_Key = QKeySequence.StandardKey


class Bars:
    def __init__(self, window: "MainWindow") -> None:
        self._window = window
        self._lent: list[QAction] = []
        self._file_menu = FileMenu(window)
        self._need_workspace = [*self._file_menu.need_workspace]
        self._need_mode: list[QAction] = []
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
        """A dock's entry takes its title, which may change at any time."""
        taken = {"r"}  # Reset Panels has it.
        for entry in self._panels.actions():
            if isinstance(dock := entry.parent(), QDockWidget):
                entry.setText(_with_mnemonic(dock.windowTitle(), taken))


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
