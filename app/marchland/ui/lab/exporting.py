"""Saving the lab's tables, charts and maps."""

import re
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QFileDialog, QWidget

from marchland import lab
from marchland.errors import MarchlandError
from marchland.prose import counted
from marchland.storing import write_atomic
from marchland.ui.export.target import ask_path, remember_folder
from marchland.ui.lab import plots
from marchland.ui.lab.lenses import LENSES, Lens
from marchland.ui.lab.pictures import chart_picture, map_picture
from marchland.ui.lab.study import Study
from marchland.ui.shell.preferences import working_folder
from marchland.ui.shell.progress import one_by_one
from marchland.ui.shell.questions import CANCEL, ask, tell
from marchland.ui.shell.saving import file_stem

Maker = Callable[[], bytes]


class Exporter:
    def __init__(self, parent: QWidget, study: Study, notify: Callable[[str], object]) -> None:
        self._parent, self._study, self._notify = parent, study, notify

    def save_table(self, table: lab.Table) -> None:
        self._save(table.title, "CSV files", ".csv", table.csv)

    def save_chart(self, plot: plots.Plot, power: str) -> None:
        self._save(plot.title, "PNG pictures", ".png", self._chart_maker(plot, power))

    def save_map(self, lens: Lens) -> None:
        if maker := self._map_maker(lens):
            self._save(lens.title, "PNG pictures", ".png", maker)

    def save_all(self) -> None:
        """Every table, chart and map that there is so far, into a folder."""
        name = QFileDialog.getExistingDirectory(self._parent, "Export everything to", str(working_folder()))
        if not name:
            return
        folder = Path(name)
        files = {
            folder / f"{self._stem(title)}{suffix}": maker for title, suffix, maker in self._everything()
        }
        if there := [path.name for path in files if path.exists()]:
            heading = f"Replace {counted(len(there), 'file')} in {folder.name}?"
            if ask(self._parent, heading, "These are there already.", ["Replace"], there) == CANCEL:
                return
        try:
            saved = one_by_one(self._parent, "Exporting…", [*files], lambda path: _write(path, files[path]))
        except MarchlandError as error:
            tell(self._parent, "Not everything was saved", str(error))
        else:
            self._notify(f"Saved {counted(saved, 'file')} in {folder.name}")

    def _everything(self) -> Iterator[tuple[str, str, Maker]]:
        study = self._study
        tables = [*lab.survey_tables(study.survey).values()] if study.survey else []
        if findings := study.findings:
            tables += lab.trial_tables(findings).values()
            charts = plots.all_of(findings)
            if comparison := study.comparison:
                tables += lab.comparison_tables(comparison).values()
                pairs = (plots.differences(comparison, measure) for measure in plots.measures(findings))
                charts += [pair for pair in pairs if pair.entries]
            for plot in charts:
                yield plot.title, ".png", self._chart_maker(plot)
        yield from ((table.title, ".csv", table.csv) for table in tables)
        yield from ((lens.title, ".png", maker) for lens in LENSES if (maker := self._map_maker(lens)))

    def _chart_maker(self, plot: plots.Plot, power: str = "") -> Maker:
        source, before = self._source(games=True), self._study.baseline
        if before and isinstance(plot, plots.Intervals) and plot.paired:
            source = f"Before, {before.name}: {before.description}.\nAfter, {source}"
        return partial(chart_picture, plot, power, source)

    def _map_maker(self, lens: Lens) -> Maker | None:
        study = self._study
        version = study.played_version if lens.needs_games else study.version
        if not (version and (colouring := lens.colour(version, study.other_version, study.power))):
            return None
        return partial(map_picture, lens.title, version.map, colouring, self._source(lens.needs_games))

    def _source(self, games: bool) -> str:
        run = self._study.run
        if games and run:
            return f"{run.map.setup.title}: {run.description}. {lab.CAVEAT}"
        return f"{self._study.document.map.setup.title}, from the board alone."

    def _stem(self, title: str) -> str:
        words = " ".join(re.findall(r"\w+", title.lower()))
        return f"{file_stem(self._study.document)} {words}"

    def _save(self, title: str, kind: str, suffix: str, maker: Maker) -> None:
        if not (path := ask_path(self._parent, self._stem(title), kind, suffix)):
            return
        try:
            _write(path, maker)
        except MarchlandError as error:
            tell(self._parent, f"{path.name} was not saved", str(error))
        else:
            self._notify(f"Saved {path.name}")


def _write(path: Path, maker: Maker) -> None:
    write_atomic(path, maker())
    remember_folder(path)
