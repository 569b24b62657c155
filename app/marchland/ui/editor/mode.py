"""Edit mode: the map, its tools and its panels, put together."""

from PySide6.QtCore import QEvent, QObject, Qt
from PySide6.QtGui import QAction, QKeyEvent
from PySide6.QtWidgets import QMenu

from marchland.ui.app.documents import MapDocument
from marchland.ui.app.mode import Mode
from marchland.ui.editor.commands import Commands
from marchland.ui.editor.guide import Welcome, is_empty
from marchland.ui.editor.overlays import Overlays
from marchland.ui.editor.panels import add_panels
from marchland.ui.editor.state import EditorState
from marchland.ui.editor.toolbox import Toolbox
from marchland.ui.editor.tools.base import EditTool
from marchland.ui.editor.tools.drawing import Draw
from marchland.ui.editor.tools.naming import Name
from marchland.ui.editor.tools.select import Select
from marchland.ui.overrides import qt_override
from marchland.ui.widgets.actions import Entries, action, menu
from marchland.ui.widgets.icons import icon


class EditMode(Mode):
    def __init__(self, document: MapDocument) -> None:
        super().__init__(document)
        self.document = document
        # Connected first, so that the other slots find the view up to date.
        document.changed.connect(self._show)
        self.editor = EditorState(document, self.view)
        self._show()
        self.commands = Commands(self.editor, self)
        self.toolbox = Toolbox(self.editor, self.commands, self)
        self.welcome = Welcome(self.editor)
        self._view_entries = self._make_view_entries(Overlays(self.editor))
        self._panel_entries = add_panels(self, self.editor)
        self._menus = self._make_menus()
        self.toolbox.choose(Draw if is_empty(document.map) else Select)
        self.view.hint_changed.connect(self.history_changed)
        self.view.installEventFilter(self)

    def _make_view_entries(self, overlays: Overlays) -> Entries:
        toggles = (
            (
                "All &Links",
                "L",
                False,
                overlays.show_links,
                "Show every link: orange for armies, blue for fleets.",
            ),
            (
                "&Reach on Hover",
                "R",
                True,
                self._show_reach,
                "Highlight where units could move from the province under the pointer.",
            ),
            (
                "Split &Coasts",
                "Shift+C",
                True,
                overlays.show_coasts,
                "Colour the coasts of provinces with several.",
            ),
        )
        made = [
            action(self, text, run, keys=keys, hint=hint, checked=on) for text, keys, on, run, hint in toggles
        ]
        self._links = made[0]
        self._links.setIcon(icon("graph-outline"))
        return made

    def _make_menus(self) -> list[QMenu]:
        c = self.commands
        entries: Entries = [
            menu(self, "&Province", [c.rename, c.merge, None, *c.on_provinces, None, *c.on_names]),
            menu(self, "&Borders", c.on_borders),
            menu(self, "&Arrow or Barrier", [*c.flags.values(), c.reverse]),
            None,
            menu(self, "&Facts", self._panel_entries),
            c.place_powers,
            c.resize,
            c.wraps,
        ]
        tools: Entries = [*self.toolbox.entries, None, self.toolbox.options_menu]
        return [menu(self, "&Tools", tools), menu(self, "&Map", entries)]

    def name_provinces(self) -> None:
        """Step through those that have no name: type, Enter, next."""
        self.toolbox.choose(Name)

    def menus(self) -> list[QMenu]:
        return self._menus

    def edit_entries(self) -> Entries:
        return [self.commands.delete, None, *self.commands.selecting]

    def view_entries(self) -> Entries:
        return self._view_entries

    def toolbar_entries(self) -> list[QAction | None]:
        return [self._links]

    def undo_label(self) -> str | None:
        return self.toolbox.tool.title if self.toolbox.tool.busy else self.document.undo_label

    def redo_label(self) -> str | None:
        return self.document.redo_label

    def undo(self) -> None:
        if self.toolbox.tool.busy:
            self.toolbox.tool.undo_step()
            self.view.refresh()
        else:
            self.document.undo()

    def redo(self) -> None:
        self.view.cancel()
        self.document.redo()

    def commit_typing(self) -> None:
        self.editor.entry.finish()
        self.toolbox.powers.add_typed()
        super().commit_typing()

    @qt_override
    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        """With no gesture to cancel, Escape drops the selection, and after that the tool."""
        is_escape = isinstance(event, QKeyEvent) and event.key() == Qt.Key.Key_Escape
        if is_escape and event.type() is QEvent.Type.KeyPress and not self.toolbox.tool.busy:
            if self.editor.picked or self.document.selection:
                self.editor.select(())
            else:
                self.toolbox.choose(Select)
        return False

    def _show(self) -> None:
        if isinstance(self.view.tool, EditTool):
            self.view.tool.map_changed()
        self.view.show_map(self.document.map, references=True)

    def _show_reach(self, shown: bool) -> None:
        self.editor.shows_reach = shown
        self.view.cancel()
