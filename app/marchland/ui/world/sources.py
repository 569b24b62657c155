"""The rows of the form that say where the land comes from."""

import random
from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject, QSignalBlocker, Qt, Signal
from PySide6.QtWidgets import QComboBox, QDoubleSpinBox, QFormLayout, QGridLayout, QSlider, QSpinBox

from marchland.atlas.model import Projection
from marchland.files import read_bytes
from marchland.formats import geojson
from marchland.ui.shell.widgets import label
from marchland.ui.world.framing import WorldView
from marchland.world.earth import FARTHEST_LATITUDE, survey_earth
from marchland.world.geography import Window
from marchland.world.inventing import survey_invention
from marchland.world.survey import Survey, Wishes

MOST_SEEDS = 99_999
_FRAMES: dict[str, Window] = {
    "Europe": (-11, 34, 42, 66),
    "The Mediterranean": (-10, 28, 40, 48),
    "The British Isles": (-11, 49.5, 3, 59.5),
    "The Middle East": (25, 11, 64, 43),
    "Africa": (-20, -36, 53, 38),
    "India": (65, 5, 98, 36),
    "East Asia": (100, 18, 146, 50),
    "Japan": (128, 30, 147, 46),
    "South-East Asia": (94, -11, 142, 21),
    "Oceania": (110, -48, 190, 0),
    "North America": (-128, 14, -58, 60),
    "The Caribbean": (-92, 7, -58, 28),
    "South America": (-85, -56, -32, 14),
    "The whole world": (-169, -58, 191, 78),
}


class Source(QObject):
    changed = Signal()
    heading = ""
    provinces = Wishes().provinces
    """How many to offer at first."""

    def __init__(self) -> None:
        super().__init__()
        self.seed = QSpinBox(maximum=MOST_SEEDS, value=Wishes().seed)
        self.seed.valueChanged.connect(self._announce)

    def add_rows(self, form: QFormLayout) -> None:
        raise NotImplementedError

    def surveyor(self) -> Callable[[], Survey]:
        """The work that the form now asks for. It touches no widget, so another thread may do it."""
        raise NotImplementedError

    def shuffle(self) -> None:
        self.seed.setValue((self.seed.value() + random.randint(1, MOST_SEEDS)) % (MOST_SEEDS + 1))

    def _announce(self) -> None:
        self.changed.emit()


class _Projected(Source):
    def __init__(self) -> None:
        super().__init__()
        self._projection = QComboBox()
        self._projection.addItems(["Whichever suits", *(projection.title() for projection in Projection)])
        self._projection.currentIndexChanged.connect(self._announce)

    @property
    def projection(self) -> Projection | None:
        return (None, *Projection)[self._projection.currentIndex()]

    def add_rows(self, form: QFormLayout) -> None:
        form.addRow("Pro&jection", self._projection)


class FromTheWorld(_Projected):
    heading = "New map from the world"

    def __init__(self) -> None:
        super().__init__()
        self._known = QComboBox(placeholderText="Your own frame")
        self._known.addItems(list(_FRAMES))
        self._known.textActivated.connect(lambda name: self._take(_FRAMES[name]))
        self.world = WorldView(next(iter(_FRAMES.values())))
        self.world.framed.connect(self._follow)
        self._edges = [
            QDoubleSpinBox(minimum=-most, maximum=most, decimals=1, suffix="°")
            for most in (180, FARTHEST_LATITUDE) * 2
        ]
        for edge in self._edges:
            edge.setWrapping(edge.maximum() == 180)
            edge.valueChanged.connect(self._take_typed)
        self._follow()

    def add_rows(self, form: QFormLayout) -> None:
        edges = QGridLayout()
        for column, name in enumerate(("West", "South", "East", "North")):
            self._edges[column].setAccessibleName(name)
            edges.addWidget(label(name, quiet=True), 0, column)
            edges.addWidget(self._edges[column], 1, column)
        edges.setVerticalSpacing(2)
        form.addRow("&Region", self._known)
        form.addRow(self.world)
        form.addRow(edges)
        super().add_rows(form)

    def surveyor(self) -> Callable[[], Survey]:
        return partial(survey_earth, self.world.frame, self.projection)

    def _take(self, frame: Window) -> None:
        self.world.show_frame(frame)
        self._follow()

    def _take_typed(self) -> None:
        west, south, east, north = (edge.value() for edge in self._edges)
        self._take((west, south, east + 360 * (east <= west), north))

    def _follow(self) -> None:
        frame, known = self.world.frame, list(_FRAMES.values())
        self._known.setCurrentIndex(known.index(frame) if frame in known else -1)
        for edge, degrees in zip(self._edges, frame, strict=True):
            with QSignalBlocker(edge):
                edge.setValue(degrees - 360 * (degrees > 180))
        self._announce()


class FromFile(_Projected):
    provinces = None

    def __init__(self, path: Path) -> None:
        super().__init__()
        self.heading, self._path = f"Import {path.name}", path

    def surveyor(self) -> Callable[[], Survey]:
        path, projection = self._path, self.projection
        return lambda: geojson.read(read_bytes(path), str(path), projection)


class Invented(Source):
    heading = "Invent a map"

    def __init__(self) -> None:
        super().__init__()
        self._land, self._ruggedness = self._slider(20, 45, 65), self._slider(0, 40, 100)
        self.shuffle()

    def add_rows(self, form: QFormLayout) -> None:
        form.addRow("&Land", self._land)
        form.addRow("&Gulfs and islands", self._ruggedness)

    def surveyor(self) -> Callable[[], Survey]:
        shares = self._land.value() / 100, self._ruggedness.value() / 100
        return partial(survey_invention, self.seed.value(), *shares)

    def _slider(self, least: int, usual: int, most: int) -> QSlider:
        slider = QSlider(Qt.Orientation.Horizontal)
        slider.setRange(least, most)
        slider.setValue(usual)
        slider.valueChanged.connect(self._announce)
        return slider
