"""Saving the lab's tables as CSV, and its charts and maps as pictures with a title and a legend."""

import re
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QImage, QPainter, QPalette, QPixmap
from PySide6.QtWidgets import QApplication, QLabel, QWidget

from marchland import lab
from marchland.errors import MarchlandError
from marchland.files import is_file
from marchland.lab.balancing import centres_table
from marchland.lab.lines import lines_table
from marchland.mapmodel.model import Map
from marchland.overwriting import is_replaceable, write_exports
from marchland.render.drawing import Drawing
from marchland.render.painting import image_bytes
from marchland.ui.app.file_dialogs import ask_path, choose_folder, remember_folder
from marchland.ui.app.preferences import working_folder
from marchland.ui.app.saving import file_stem
from marchland.ui.lab import plots
from marchland.ui.lab.colourings import LAYERS, Colouring, Key, Layer
from marchland.ui.lab.inspect_tool import paint_tags
from marchland.ui.lab.legend import Legend
from marchland.ui.lab.model import LabModel
from marchland.ui.lab.plots import Plot
from marchland.ui.line_picture import without_styling
from marchland.ui.tasks import one_by_one
from marchland.ui.widgets.controls import label
from marchland.ui.widgets.layouts import column
from marchland.ui.widgets.message_boxes import CANCEL, ask, tell
from marchland.wording import counted

Maker = Callable[[], bytes]

_RATIO = 2
_MARGIN = 20
_CHART_WIDTH, _MAP_SIDE = 760, 1160


class Exporter:
    def __init__(self, parent: QWidget, model: LabModel, notify: Callable[[str], object]) -> None:
        self._parent, self._model, self._notify = parent, model, notify
        self.compared_files: set[Path] = set()
        """The files that were opened for comparing. No export replaces them, or the map's own file."""

    def save_table(self, table: lab.Table) -> None:
        self._save(table.title, "CSV files", ".csv", table.csv)

    def save_chart(self, plot: plots.Plot, power: str) -> None:
        self._save(plot.title, "PNG pictures", ".png", self._chart_maker(plot, power))

    def save_map(self, layer: Layer) -> None:
        if maker := self._map_maker(layer):
            self._save(layer.title, "PNG pictures", ".png", maker)

    def save_all(self) -> None:
        """Every table, chart and map that there is so far, into a folder."""
        if not (folder := choose_folder(self._parent, "Export everything to", working_folder())):
            return
        files = {
            folder / f"{self._stem(title)}{suffix}": maker for title, suffix, maker in self._everything()
        }
        if lost := [path for path in files if not is_replaceable(path)]:
            heading, names = f"Replace {counted(len(lost), 'file')} in {folder.name}?", [p.name for p in lost]
            if ask(self._parent, heading, "Their contents would be lost.", ["Replace"], names) == CANCEL:
                return
        try:
            saved = one_by_one(
                self._parent,
                "Exporting…",
                [*files],
                lambda path: self._write(path, files[path], path in lost),
            )
        except MarchlandError as error:
            tell(self._parent, "Not everything was saved", str(error))
        else:
            self._notify(f"Saved {counted(saved, 'file')} in {folder.name}")

    def _everything(self) -> Iterator[tuple[str, str, Maker]]:
        model = self._model
        tables = [*lab.survey_tables(model.survey).values()] if model.survey else []
        if model.stalemates:
            tables.append(lines_table(model.stalemates))
        if model.balance and model.balance.proposals:
            tables.append(centres_table(model.balance))
        if results := model.results:
            tables += lab.trial_tables(results).values()
            charts = plots.all_of(results)
            if comparison := model.comparison:
                tables += lab.comparison_tables(comparison).values()
                pairs = (plots.differences(comparison, measure) for measure in plots.measures(results))
                charts += [pair for pair in pairs if pair.entries]
            for plot in charts:
                yield plot.title, ".png", self._chart_maker(plot)
        yield from ((table.title, ".csv", table.csv) for table in tables)
        yield from ((layer.title, ".png", maker) for layer in LAYERS if (maker := self._map_maker(layer)))

    def _chart_maker(self, plot: plots.Plot, power: str = "") -> Maker:
        source, before = self._source(games=True), self._model.baseline
        if before and isinstance(plot, plots.Intervals) and plot.paired:
            source = f"Before, {before.name}: {before.description}.\nAfter, {source}"
        return partial(chart_picture, plot, power, source)

    def _map_maker(self, layer: Layer) -> Maker | None:
        model = self._model
        version = model.played_version if layer.needs_games else model.version
        if not (version and (colouring := layer.colour(version, model.other_version, model.power))):
            return None
        return partial(map_picture, layer.title, version.map, colouring, self._source(layer.needs_games))

    def _source(self, games: bool) -> str:
        run = self._model.run
        if games and run:
            return f"{run.map.setup.title}: {run.description}. {lab.CAVEAT}"
        return f"{self._model.document.map.setup.title}, from the board alone."

    def _stem(self, title: str) -> str:
        words = " ".join(re.findall(r"\w+", title.lower()))
        return f"{file_stem(self._model.document)} {words}"

    def _save(self, title: str, kind: str, suffix: str, maker: Maker) -> None:
        if not (path := ask_path(self._parent, self._stem(title), kind, suffix)):
            return
        try:
            self._write(path, maker, force=True)  # The file dialog has asked.
        except MarchlandError as error:
            tell(self._parent, f"{path.name} was not saved", str(error))
        else:
            self._notify(f"Saved {path.name}")

    def _write(self, path: Path, maker: Maker, force: bool) -> None:
        for source in (self._model.document.path, *self.compared_files):
            if source and is_file(source) and is_file(path) and path.samefile(source):
                raise MarchlandError(f"{path}: the lab has read that map, so the export needs another name")
        write_exports({path: maker()}, force)
        remember_folder(path)


def chart_picture(plot: Plot, power: str, source: str) -> bytes:
    from marchland.ui.lab.chart import Chart

    chart = Chart(_RATIO)
    chart.setFixedWidth(_CHART_WIDTH)
    chart.draw(plot, power)
    return _picture(plot.title, plot.note, chart, list(plot.keys), source)


def map_picture(title: str, map: Map, colouring: Colouring, source: str) -> bytes:
    drawing = Drawing(without_styling(map), colouring.scene, shading=colouring.shading)
    width = max(round(_MAP_SIDE * min(1, map.size[0] / map.size[1])), 1)
    image = drawing.image(width * _RATIO)
    image.setDevicePixelRatio(_RATIO)
    with QPainter(image) as painter:
        painter.scale(scale := width / drawing.page.width(), scale)
        paint_tags(drawing, colouring.tags, painter, drawing.page)
    holder = QLabel(pixmap=QPixmap.fromImage(image))
    holder.setFixedWidth(max(width, _CHART_WIDTH // 2))
    return _picture(title, colouring.title, holder, list(colouring.keys), source)


def _picture(title: str, note: str, body: QWidget, keys: list[Key], source: str) -> bytes:
    sheet, legend = QWidget(), Legend()
    legend.show_keys(keys)
    heads = [label(title, scale=1.3, bold=True), *([label(note)] if note else [])]
    sheet.setLayout(
        column(*heads, legend, body, label(source, quiet=True, scale=0.9), margin=_MARGIN, spacing=8)
    )
    sheet.setAttribute(Qt.WidgetAttribute.WA_DontShowOnScreen)
    width = body.width() + 2 * _MARGIN
    sheet.setFixedSize(width, sheet.heightForWidth(width))
    sheet.show()
    image = QImage(sheet.size() * _RATIO, QImage.Format.Format_RGB32)
    image.setDevicePixelRatio(_RATIO)
    image.fill(QApplication.palette().color(QPalette.ColorRole.Window))
    sheet.render(image, QPoint(), renderFlags=QWidget.RenderFlag.DrawChildren)
    sheet.hide()
    sheet.deleteLater()
    return image_bytes(image, "PNG")
