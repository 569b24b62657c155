"""Lab mode: its menus, its map and its pane of results."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import TypeVar

from PySide6.QtCore import Qt
from PySide6.QtGui import QAction, QActionGroup
from PySide6.QtWidgets import QMenu, QWidget

from marchland import lab
from marchland.errors import MarchlandError
from marchland.formats import game
from marchland.game.session import Session
from marchland.lab.lines import set_up
from marchland.ui.app.documents import MapDocument
from marchland.ui.app.file_dialogs import choose_file
from marchland.ui.app.mode import Mode
from marchland.ui.app.opening import Foreign, load
from marchland.ui.lab.colourings import CHANGES, LAYERS, LINE, PROPOSALS, PROSPECTS, SPHERES, Layer
from marchland.ui.lab.exporting import Exporter
from marchland.ui.lab.map_area import MapArea
from marchland.ui.lab.model import LabModel, SurveyedMap, survey_map
from marchland.ui.lab.page import Page
from marchland.ui.lab.pane import Pane
from marchland.ui.tasks import ProgressDialog
from marchland.ui.widgets.actions import Entries, action, menu
from marchland.ui.widgets.message_boxes import tell

T = TypeVar("T")


class LabMode(Mode):
    def __init__(self, document: MapDocument) -> None:
        super().__init__(document)
        self.document, self.model = document, LabModel(document, self)
        self._exporter = Exporter(self, self.model, self.view.notify)
        self._working: ProgressDialog | None = None
        self._make_actions()
        self.takeCentralWidget()
        self.maps = MapArea(self.model, self.view, self._save_map)
        self.setCentralWidget(self.maps)
        self.pane = Pane(
            self.model,
            self._exporter,
            (self._run, self._stop, self._with_file, self._find, self._balance),
            self.panel_asked.emit,
        )
        self.dock = self.add_dock("Figures", self.pane)
        self.dock.setTitleBarWidget(QWidget())
        self._make_menus()
        self._connect()
        self.model.refresh()

    def _make_actions(self) -> None:
        make, model = partial(action, self), self.model
        self._run = make(
            "&Run Games", self._start, icon_name="play", keys="Ctrl+R", hint="Have bots play the map as it is"
        )
        self._stop = make(
            "&Stop",
            model.stop,
            icon_name="stop",
            keys="Ctrl+.",
            hint="Stop, and keep the games and lines so far",
        )
        self._with_file = make(
            "Compare with a &File…",
            self._choose_other,
            icon_name="folder-open-outline",
            keys="Ctrl+D",
            hint="Play another version of the map too, and compare the two",
        )
        self._find = make(
            "Find Stalemate L&ines",
            self._find_lines,
            icon_name="wall",
            hint="Search for regions that can be held against any attack",
        )
        self._balance = make(
            "Bal&ance It for Me",
            self.balance,
            icon_name="scale-balance",
            hint="Search for a few changes to the opening that make the map fairer",
        )
        self._open = make(
            "Open the Game on the &Board",
            lambda: self.pane.games.open_picked(),
            icon_name="chess-rook",
            keys="Ctrl+B",
            hint="Open the selected game in Play",
        )
        self._save_map: QAction = make(
            "Save the Coloured &Map…",
            lambda: self._exporter.save_map(self.maps.shown or SPHERES),
            icon_name="image-move",
            keys="Ctrl+Shift+M",
            hint="Save the map as a picture, as it is coloured here and with its legend",
        )
        self._save_all = make(
            "Export E&verything…",
            self._exporter.save_all,
            icon_name="folder-download-outline",
            keys="Ctrl+Shift+A",
            hint="Save every table as CSV, and every chart and map as a picture",
        )
        self._picks = [
            make("&Next Power", partial(model.step, 1), keys="]", hint="Select the next power"),
            make("Previo&us Power", partial(model.step, -1), keys="[", hint="Select the previous power"),
            make("C&lear the Selection", model.pick, keys="Escape", hint="Highlight no power"),
        ]

    def _make_menus(self) -> None:
        pages = [
            action(
                self, page.title, partial(self._show_page, page), keys=f"Alt+{number}", hint="Show this page"
            )
            for number, page in enumerate(self.pane.pages, 1)
        ]
        self._layers, group = dict[Layer, QAction](), QActionGroup(self)
        for number, layer in enumerate(LAYERS, 1):
            look = partial(self.maps.show_layer, layer)
            text = f"&{number} {layer.title}"
            self._layers[layer] = action(self, text, look, keys=str(number), hint=layer.hint, group=group)
        self._view_entries = [menu(self, "&Colour the Map By", self._layers.values())]
        games: Entries = [
            self._run,
            self._stop,
            self._with_file,
            self._find,
            self._balance,
            None,
            menu(self, "&Page", pages),
            *self._picks,
        ]
        self._menus = [menu(self, "&Lab", [*games, self._open, None, self._save_map, self._save_all])]

    def _connect(self) -> None:
        model, pane = self.model, self.pane
        self.document.changed.connect(self._follow_map)
        model.changed.connect(self._enable)
        model.picked.connect(self._follow_pick)
        model.failed.connect(partial(tell, self, "The games could not be played"))
        for search in (model.line_search, model.balance_search):
            search.failed.connect(partial(tell, self, "The search failed"))
        self.maps.changed.connect(self._enable)
        self.maps.lock_clicked.connect(pane.balance.toggle_lock)
        pane.lines.opened.connect(self._open_line)
        pane.tabs.currentChanged.connect(self._follow_page)
        pane.survey.layer_wanted.connect(self.maps.show_layer)
        pane.conflict.layer_wanted.connect(self.maps.show_layer)
        for figure in (
            pane.survey.prizes,
            pane.survey.chokepoints,
            pane.conflict.fought,
            pane.conflict.unused,
        ):
            figure.table.picked.connect(self._reveal)
            figure.table.opened.connect(lambda province: self.view.zoom_to_provinces([province]))
        pane.games.opened.connect(self._replay)
        pane.games.games.table.picked.connect(self._enable)

    def _enable(self) -> None:
        model, running = self.model, bool(self.model.runner.active)
        for entry in (self._run, self._with_file):
            entry.setEnabled(model.playable and not running)
        searching = bool(model.line_search.progress or model.balance_search.progress)
        for entry in (self._find, self._balance):  # Each has a time limit, and so needs every core.
            entry.setEnabled(
                model.playable and bool(model.survey and model.survey.has_units) and not searching
            )
        self._stop.setEnabled(running or searching)
        self._open.setEnabled(bool(model.results and self.pane.games.games.table.key))
        self._save_map.setEnabled(self.maps.shown is not None)
        self._save_all.setEnabled(bool(model.survey or model.results))
        for layer, entry in self._layers.items():
            entry.setEnabled(layer in self.maps.offered)
            entry.setChecked(layer is self.maps.shown)

    def _follow_map(self) -> None:
        """Edits made in Edit wait until the lab is in front again."""
        if self.isVisible():
            self.model.refresh()

    def _follow_page(self) -> None:
        page = self.pane.page
        self.maps.paired = page is self.pane.compare
        self.model.balancing = page is self.pane.balance
        if (
            page is self.pane.survey
            or not self.maps.wanted.needs_games
            or page.layer in (CHANGES, LINE, PROPOSALS)
        ):
            self.maps.wanted = PROSPECTS if page is self.pane.survey and self.model.power else page.layer
        self.maps.refresh()

    def _follow_pick(self) -> None:
        model, maps = self.model, self.maps
        if self.pane.page is self.pane.survey:
            if model.power and (maps.shown is SPHERES or not model.province):
                maps.show_layer(PROSPECTS)
            elif maps.shown is PROSPECTS and not (model.power or model.province):
                maps.show_layer(SPHERES)

    def _reveal(self, province: str) -> None:
        if self.view.drawing.has(province):
            self.view.reveal(self.view.drawing.unit_position(province))

    def _show_page(self, page: Page) -> None:
        self.dock.show()
        self.pane.tabs.setCurrentWidget(page)
        self.pane.tabs.tabBar().setFocus()

    def _start(self) -> None:
        model, pane = self.model, self.pane
        changed = bool(model.run and model.is_outdated(model.run))
        model.start(pane.controls.plan())
        self.dock.show()
        if changed or pane.page is pane.survey:
            pane.tabs.setCurrentWidget(pane.compare if changed else pane.outcomes)

    def _find_lines(self) -> None:
        self._show_page(self.pane.lines)
        self.model.find_lines(self.pane.lines.bar.limit())

    def balance(self) -> None:
        """Start the search for balance, as soon as the map has been surveyed."""
        self._show_page(self.pane.balance)
        if not self.model.current:
            self.model.changed.connect(self.balance, Qt.ConnectionType.SingleShotConnection)
        elif self._balance.isEnabled():
            self.model.find_balance(self.pane.controls.plan(), self.pane.balance.bar.limit())

    def _open_line(self) -> None:
        if line := self.model.line:
            map = self.document.map
            self._work("Setting up the line", lambda: set_up(game.new(map), line), self.game_offered.emit)

    def _choose_other(self) -> None:
        if path := choose_file(self, "Compare with", "Marchland maps and games (*.svg *.json)"):
            self._exporter.compared_files.add(path)
            self._work(
                f"Opening {path.name}", partial(_other_version, path), partial(self._compare, path.name)
            )

    def _compare(self, source: str, other: SurveyedMap) -> None:
        if self.model.playable:
            self.model.compare_with_map(other, source, self.pane.controls.plan())
            self._show_page(self.pane.compare)

    def _replay(self, number: int) -> None:
        if run := self.model.run:
            again = partial(lab.replay, run.plan, number, partial(game.new, run.map))
            self._work(f"Playing game {number} again", again, self.game_offered.emit)

    def _work(self, doing: str, work: Callable[[], T], done: Callable[[T], object]) -> None:
        if self._working:
            self._working.stop()
        self._working = ProgressDialog(self, doing)
        self._working.run(work, done, lambda error: tell(self, f"{doing} failed", str(error)))

    def menus(self) -> list[QMenu]:
        return self._menus

    def view_entries(self) -> Entries:
        return self._view_entries

    def undo_label(self) -> str | None:
        return self.document.undo_label

    def redo_label(self) -> str | None:
        return self.document.redo_label

    def undo(self) -> None:
        self.document.undo()

    def redo(self) -> None:
        self.document.redo()

    def enter(self) -> None:
        super().enter()
        self.model.refresh()

    def shut(self) -> None:
        super().shut()
        if self._working:
            self._working.stop()
        self.model.shut()


def _other_version(path: Path) -> SurveyedMap:
    opened = load(path)
    if isinstance(opened, Foreign):
        raise MarchlandError(f"{path.name} is not a Marchland map: import it and save it first")
    other = survey_map(game.map_of(opened.content) if isinstance(opened.content, Session) else opened.content)
    if other.advice and not other.playable:
        raise MarchlandError("\n".join((f"{path.name}: {other.advice.heading}.", *other.advice.lines)))
    return other
