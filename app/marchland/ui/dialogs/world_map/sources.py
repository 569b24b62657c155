"""The form rows for each source of land: the real world, a GeoJSON file, or a random seed."""

import random
from collections.abc import Callable, Collection
from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject, QSignalBlocker, Qt, Signal
from PySide6.QtWidgets import (
    QComboBox,
    QDoubleSpinBox,
    QFormLayout,
    QGridLayout,
    QSlider,
    QSpinBox,
    QWidget,
)

from marchland.files import read_bytes
from marchland.importers import geojson
from marchland.mapgen.earth import FRAMES, MAX_LATITUDE, countries_of, earth_geography, with_countries
from marchland.mapgen.inputs import GeneratorOptions, Geography
from marchland.mapgen.natural_earth import Bounds
from marchland.mapgen.random_land import random_geography
from marchland.mapmodel.model import Projection
from marchland.ui.dialogs.world_map.world_view import WorldView
from marchland.ui.widgets.controls import CheckList, button, label, named
from marchland.ui.widgets.layouts import column, row

MAX_SEEDS = 99_999


class Source(QObject):
    changed = Signal()
    heading = ""
    provinces = GeneratorOptions().provinces
    """The number of provinces that the dialog starts with."""
    has_landscape = False

    def __init__(self) -> None:
        super().__init__()
        self.seed = QSpinBox(maximum=MAX_SEEDS, value=GeneratorOptions().seed)
        self.seed.valueChanged.connect(self._emit_changed)

    def add_rows(self, form: QFormLayout) -> None:
        raise NotImplementedError

    def geography_loader(self) -> Callable[[], Geography]:
        """Return a function that loads the chosen geography.

        It touches no widget, so any thread may call it.
        """
        raise NotImplementedError

    def show_geography(self, geography: Geography) -> None:
        """Show what was found, once the geography has been loaded."""

    def shuffle(self) -> None:
        self.seed.setValue((self.seed.value() + random.randint(1, MAX_SEEDS)) % (MAX_SEEDS + 1))

    def _emit_changed(self) -> None:
        self.changed.emit()


class _Projected(Source):
    def __init__(self) -> None:
        super().__init__()
        self._projection = QComboBox()
        self._projection.addItems(["Automatic", *(projection.title() for projection in Projection)])
        self._projection.currentIndexChanged.connect(self._emit_changed)

    @property
    def projection(self) -> Projection | None:
        return (None, *Projection)[self._projection.currentIndex()]

    def add_rows(self, form: QFormLayout) -> None:
        form.addRow("Pro&jection", self._projection)


class EarthSource(_Projected):
    heading = "New map from the world"
    has_landscape = True

    def __init__(self) -> None:
        super().__init__()
        self.countries = CountryList()
        self.countries.changed.connect(self._emit_changed)
        self._presets = QComboBox(placeholderText="Your own frame")
        self._presets.addItems(list(FRAMES))
        self._presets.textActivated.connect(lambda name: self._set_frame(FRAMES[name]))
        self.world = WorldView(next(iter(FRAMES.values())))
        self.world.framed.connect(self._sync_fields)
        self._edges = [
            QDoubleSpinBox(minimum=-most, maximum=most, decimals=1, suffix="°")
            for most in (180, MAX_LATITUDE) * 2
        ]
        for edge in self._edges:
            edge.setWrapping(edge.maximum() == 180)
            edge.valueChanged.connect(self._use_typed_frame)
        self._sync_fields()

    def add_rows(self, form: QFormLayout) -> None:
        edges = QGridLayout()
        for n, name in enumerate(("West", "South", "East", "North")):
            self._edges[n].setAccessibleName(name)
            edges.addWidget(label(name, quiet=True), 0, n)
            edges.addWidget(self._edges[n], 1, n)
        edges.setVerticalSpacing(2)
        form.addRow("&Region", self._presets)
        form.addRow(self.world)
        form.addRow(edges)
        super().add_rows(form)
        form.addRow("In play", self.countries)

    def geography_loader(self) -> Callable[[], Geography]:
        load, chosen = partial(earth_geography, self.world.frame, self.projection), self.countries.chosen

        def with_choice() -> Geography:
            geography = load()
            # Another projection shows other countries at the page's edges.
            return with_countries(geography, set(countries_of(geography)).intersection(chosen or ()))

        return load if chosen is None else with_choice

    def show_geography(self, geography: Geography) -> None:
        countries = countries_of(geography)
        self.countries.list.offer(countries, countries if geography.in_play is None else geography.in_play)

    def _set_frame(self, frame: Bounds) -> None:
        self.world.show_frame(frame)
        self._sync_fields()

    def _use_typed_frame(self) -> None:
        west, south, east, north = (edge.value() for edge in self._edges)
        self._set_frame((west, south, east + 360 * (east <= west), north))

    def _sync_fields(self) -> None:
        self.countries.forget()
        frame, presets = self.world.frame, list(FRAMES.values())
        self._presets.setCurrentIndex(presets.index(frame) if frame in presets else -1)
        for edge, degrees in zip(self._edges, frame, strict=True):
            with QSignalBlocker(edge):
                edge.setValue(degrees - 360 * (degrees > 180))
        self._emit_changed()


class GeoJsonSource(_Projected):
    provinces = None

    def __init__(self, path: Path) -> None:
        super().__init__()
        self.heading, self._path = f"Import {path.name}", path

    def geography_loader(self) -> Callable[[], Geography]:
        path, projection = self._path, self.projection
        return lambda: geojson.read(read_bytes(path), str(path), projection)


class RandomSource(Source):
    heading = "Invent a map"

    def __init__(self) -> None:
        super().__init__()
        self._land, self._ruggedness = self._slider(20, 45, 65), self._slider(0, 40, 100)
        self.shuffle()

    def add_rows(self, form: QFormLayout) -> None:
        form.addRow("&Land", self._land)
        form.addRow("&Gulfs and islands", self._ruggedness)

    def geography_loader(self) -> Callable[[], Geography]:
        shares = self._land.value() / 100, self._ruggedness.value() / 100
        return partial(random_geography, self.seed.value(), *shares)

    def _slider(self, least: int, usual: int, most: int) -> QSlider:
        slider = QSlider(Qt.Orientation.Horizontal)
        slider.setRange(least, most)
        slider.setValue(usual)
        slider.valueChanged.connect(self._emit_changed)
        return slider


class CountryList(QWidget):
    """The list in which an author ticks the countries that are in play."""

    changed = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.chosen: frozenset[str] | None = None
        """None until the author changes a tick."""
        self.list = named(CheckList(), "Countries in play")
        self.list.setToolTip("The others are drawn as scenery.")
        self.list.setMinimumHeight(4 * self.fontMetrics().height())
        self.list.itemChanged.connect(self._read_ticks)
        every = button("All", lambda: self._tick(self.list.names), takes_enter=False)
        none = button("None", lambda: self._tick(()), takes_enter=False)
        self.setLayout(row(self.list, column(every, none, None)))

    def forget(self) -> None:
        self.chosen = None
        self.list.clear()

    def _tick(self, countries: Collection[str]) -> None:
        if self.list.names:
            self.list.offer(self.list.names, countries)
            self._read_ticks()

    def _read_ticks(self) -> None:
        self.chosen = frozenset(self.list.ticked)
        self.changed.emit()
