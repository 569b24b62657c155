"""Lab mode: the coloured map and the pane of figures, put together."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import TypeVar

from PySide6.QtGui import QAction, QActionGroup
from PySide6.QtWidgets import QFileDialog, QMenu, QWidget

from marchland import lab
from marchland.errors import MarchlandError
from marchland.formats import game
from marchland.game import Session
from marchland.ui.lab.exporting import Exporter
from marchland.ui.lab.lenses import CHANGES, LENSES, PROSPECTS, SPHERES, Lens
from marchland.ui.lab.maps import Maps
from marchland.ui.lab.page import Page
from marchland.ui.lab.pane import Pane
from marchland.ui.lab.study import Study, Surveyed, surveyed
from marchland.ui.shell.actions import Entries, action, menu
from marchland.ui.shell.documents import MapDocument
from marchland.ui.shell.mode import Mode
from marchland.ui.shell.opening import Foreign, load
from marchland.ui.shell.preferences import working_folder
from marchland.ui.shell.progress import Working
from marchland.ui.shell.questions import tell

T = TypeVar("T")


class LabMode(Mode):
    def __init__(self, document: MapDocument) -> None:
        super().__init__(document)
        self.document, self.study = document, Study(document, self)
        self._exporter = Exporter(self, self.study, self.view.notify)
        self._working: Working | None = None
        self._make_actions()
        self.takeCentralWidget()
        self.maps = Maps(self.study, self.view, self._save_map)
        self.setCentralWidget(self.maps)
        self.pane = Pane(
            self.study, self._exporter, (self._run, self._stop, self._with_file), self.panel_asked.emit
        )
        self.dock = self.add_dock("Figures", self.pane)
        self.dock.setTitleBarWidget(QWidget())
        self._make_menus()
        self._connect()
        self.study.refresh()

    def _make_actions(self) -> None:
        make, study = partial(action, self), self.study
        self._run = make(
            "&Run Games", self._start, icon_name="play", keys="Ctrl+R", hint="Have bots play the map as it is"
        )
        self._stop = make(
            "&Stop",
            study.runner.stop,
            icon_name="stop",
            keys="Ctrl+.",
            hint="Stop, and keep the games so far",
        )
        self._with_file = make(
            "Compare with a &File…",
            self._choose_other,
            icon_name="folder-open-outline",
            keys="Ctrl+D",
            hint="Play another version of the map too, and set the two side by side",
        )
        self._open = make(
            "Open the Game on the &Board",
            lambda: self.pane.games.open_picked(),
            icon_name="chess-rook",
            keys="Ctrl+B",
            hint="Go through the picked game in Play",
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
            make("&Next Power", partial(study.step, 1), keys="]", hint="Pick out the next power"),
            make("Previo&us Power", partial(study.step, -1), keys="[", hint="Pick out the power before"),
            make("Drop the Pic&k", study.pick, keys="Escape", hint="Show all the powers alike"),
        ]

    def _make_menus(self) -> None:
        pages = [
            action(
                self, page.title, partial(self._turn_to, page), keys=f"Alt+{number}", hint="Turn to this page"
            )
            for number, page in enumerate(self.pane.pages, 1)
        ]
        self._lenses, group = dict[Lens, QAction](), QActionGroup(self)
        for number, lens in enumerate(LENSES, 1):
            look = partial(self.maps.look_through, lens)
            made = action(self, f"&{number} {lens.title}", look, keys=str(number), hint=lens.hint)
            made.setCheckable(True)
            self._lenses[lens] = group.addAction(made)
        self._view_entries = [menu(self, "&Colour the Map By", self._lenses.values())]
        games: Entries = [
            self._run,
            self._stop,
            self._with_file,
            None,
            menu(self, "&Page", pages),
            *self._picks,
        ]
        self._menus = [menu(self, "&Lab", [*games, self._open, None, self._save_map, self._save_all])]

    def _connect(self) -> None:
        study, pane = self.study, self.pane
        self.document.changed.connect(self._follow_map)
        study.changed.connect(self._enable)
        study.picked.connect(self._follow_pick)
        study.failed.connect(partial(tell, self, "The games could not be played"))
        self.maps.changed.connect(self._enable)
        pane.tabs.currentChanged.connect(self._follow_page)
        pane.survey.lens_wanted.connect(self.maps.look_through)
        pane.conflict.lens_wanted.connect(self.maps.look_through)
        for figure in (
            pane.survey.prizes,
            pane.survey.chokepoints,
            pane.conflict.fought,
            pane.conflict.unused,
        ):
            figure.listing.picked.connect(self._reveal)
            figure.listing.opened.connect(lambda province: self.view.zoom_to_provinces([province]))
        pane.games.opened.connect(self._replay)
        pane.games.games.listing.picked.connect(self._enable)

    def _enable(self) -> None:
        study, running = self.study, bool(self.study.runner.active)
        for entry in (self._run, self._with_file):
            entry.setEnabled(study.playable and not running)
        self._stop.setEnabled(running)
        self._open.setEnabled(bool(study.findings and self.pane.games.games.listing.key))
        self._save_map.setEnabled(self.maps.shown is not None)
        self._save_all.setEnabled(bool(study.survey or study.findings))
        for lens, entry in self._lenses.items():
            entry.setEnabled(lens in self.maps.offered)
            entry.setChecked(lens is self.maps.shown)

    def _follow_map(self) -> None:
        """Edits made in Edit wait until the lab is in front again."""
        if self.isVisible():
            self.study.refresh()

    def _follow_page(self) -> None:
        page = self.pane.page
        self.maps.paired = page is self.pane.compare
        if page is self.pane.survey or not self.maps.wanted.needs_games or page.lens is CHANGES:
            self.maps.wanted = PROSPECTS if page is self.pane.survey and self.study.power else page.lens
        self.maps.refresh()

    def _follow_pick(self) -> None:
        study, maps = self.study, self.maps
        if self.pane.page is self.pane.survey:
            if study.power and (maps.shown is SPHERES or not study.province):
                maps.look_through(PROSPECTS)
            elif maps.shown is PROSPECTS and not (study.power or study.province):
                maps.look_through(SPHERES)

    def _reveal(self, province: str) -> None:
        if self.view.drawing.has(province):
            self.view.reveal(self.view.drawing.unit_spot(province))

    def _turn_to(self, page: Page) -> None:
        self.dock.show()
        self.pane.tabs.setCurrentWidget(page)
        self.pane.tabs.tabBar().setFocus()

    def _start(self) -> None:
        study, pane = self.study, self.pane
        changed = bool(study.run and study.is_outdated(study.run))
        study.start(pane.controls.plan())
        self.dock.show()
        if changed or pane.page is pane.survey:
            pane.tabs.setCurrentWidget(pane.compare if changed else pane.outcomes)

    def _choose_other(self) -> None:
        kinds = "Marchland maps and games (*.svg *.json)"
        name, _ = QFileDialog.getOpenFileName(self, "Compare with", str(working_folder()), kinds)
        if name:
            path = Path(name)
            self._work(
                f"Opening {path.name}", partial(_other_version, path), partial(self._compare, path.name)
            )

    def _compare(self, source: str, other: Surveyed) -> None:
        if self.study.playable:
            self.study.compare_with_map(other, source, self.pane.controls.plan())
            self._turn_to(self.pane.compare)

    def _replay(self, number: int) -> None:
        if run := self.study.run:
            again = partial(lab.replay, run.plan, number, partial(game.new, run.map))
            self._work(f"Playing game {number} again", again, self.game_offered.emit)

    def _work(self, doing: str, work: Callable[[], T], done: Callable[[T], object]) -> None:
        if self._working:
            self._working.stop()
        self._working = Working(
            self, doing, work, done, lambda error: tell(self, f"{doing} failed", str(error))
        )

    def menus(self) -> list[QMenu]:
        return self._menus

    def view_entries(self) -> Entries:
        return self._view_entries

    def enter(self) -> None:
        super().enter()
        self.study.refresh()

    def shut(self) -> None:
        if self._working:
            self._working.stop()
        self.study.shut()


def _other_version(path: Path) -> Surveyed:
    opened = load(path)
    if isinstance(opened, Foreign):
        raise MarchlandError(f"{path.name} is not a Marchland map: import it and save it first")
    other = surveyed(game.map_of(opened.content) if isinstance(opened.content, Session) else opened.content)
    if other.advice and not other.playable:
        raise MarchlandError("\n".join((f"{path.name}: {other.advice.heading}.", *other.advice.lines)))
    return other
