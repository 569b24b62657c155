"""The File menu. What its entries do is in `filing`."""

from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QMenu

from marchland.ui.shell.actions import Keys, action, fill, literal
from marchland.ui.shell.preferences import forget_files, recent_files

if TYPE_CHECKING:
    from marchland.ui.shell.window import MainWindow

_Key = QKeySequence.StandardKey


class FileMenu(QMenu):
    def __init__(self, window: "MainWindow") -> None:
        super().__init__("&File", window)
        self._window, files = window, window.files
        self._recent = QMenu("Open &Recent", window)
        self._recent.aboutToShow.connect(self._list_recent)

        def make(text: str, keys: Keys, run: Callable[[], object], hint: str, icon: str = "") -> QAction:
            return action(window, text, run, icon_name=icon, keys=keys, hint=hint)

        hint = "Start from open sea, or over a picture"
        new = make("&New Map…", _Key.New, files.new_map, hint, "map-plus")
        hint = "Frame a region of the real world, and have it cut into provinces"
        world = make("New from the &World…", "Ctrl+G", files.new_from_world, hint, "earth")
        hint = "Have a continent made up, with its provinces and powers"
        invent = make("In&vent a Map…", "Ctrl+Shift+G", files.invent, hint, "dice-multiple-outline")
        hint = "Start a game on this map, choosing its rules"
        game = make("New &Game…", "Ctrl+Shift+N", files.new_game, hint, "flag-plus-outline")
        hint = "Open a map, a game or someone else's SVG"
        open = make("&Open…", _Key.Open, files.choose_and_open, hint, "folder-open-outline")
        hint = "Make a map of a drawing, a picture or another tool's variant"
        bring_in = make("&Import…", "Ctrl+I", files.choose_and_import, hint, "import")
        fill(self, [new, world, invent, game, open, self._recent, bring_in, None])

        hint = "Save the map in Edit mode, or the game in Play mode"
        save = make("&Save", _Key.Save, files.save, hint, "content-save-outline")
        hint = "Save under another name"
        save_as = make("Save &As…", ("Ctrl+Shift+S", _Key.SaveAs), partial(files.save, elsewhere=True), hint)
        hint = "Make a picture or a poster of the map or the game"
        export = make("&Export a Picture…", "Ctrl+E", files.export, hint, "image-move")
        hint = "Save the map as a jDip variant, a .map file, JSON or CSV"
        exchange = make("Export &for Another Program…", "Ctrl+Shift+E", files.export_board, hint)
        fill(self, [save, save_as, export, exchange, None])

        hint = "Go on with the game on the map as it is in Edit"
        repair = make("Re&pair Game…", "Ctrl+Shift+R", files.repair_game, hint)
        hint = "Close this, and go to the start screen"
        close = make("&Close", ("Ctrl+W", _Key.Close), files.close, hint, "home-outline")
        leave = make("&Quit", ("Ctrl+Q", _Key.Quit), window.close, "Leave Marchland")
        leave.setMenuRole(QAction.MenuRole.QuitRole)
        fill(self, [repair, None, close, leave])

        self.on_toolbar = [close, open, save, export]
        self.need_workspace = [game, repair, save, save_as, export, exchange, close]

    def _list_recent(self) -> None:
        self._recent.clear()
        for number, path in enumerate(paths := recent_files(), 1):
            text = f"&{number} {literal(path.name)}"
            action(self._recent, text, partial(self._window.files.open, path), hint=str(path))
        self._recent.addSeparator()
        forget = action(
            self._recent, "&Clear the List", forget_files, hint="Forget these; no file is touched"
        )
        forget.setEnabled(bool(paths))
