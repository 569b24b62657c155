"""The map generator's dialog: the options on the left, and a preview on the right."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QSize, Qt, Signal
from PySide6.QtWidgets import (
    QAbstractSpinBox,
    QBoxLayout,
    QCheckBox,
    QDialog,
    QFormLayout,
    QLineEdit,
    QSpinBox,
    QStackedWidget,
    QWidget,
)

from marchland.board import Terrain
from marchland.mapgen.generator import GeneratedMap, generate_map
from marchland.mapgen.inputs import MAX_POWERS, MAX_PROVINCES, GeneratorOptions, Geography, Progress
from marchland.mapmodel.model import Map
from marchland.ui.canvas import MapView
from marchland.ui.dialogs.world_map.sources import Source
from marchland.ui.overrides import qt_override
from marchland.ui.tasks import TaskBar
from marchland.ui.widgets.controls import button, label, named
from marchland.ui.widgets.layouts import DIALOG_MARGIN, column, row
from marchland.wording import counted

_SIZE = QSize(1320, 820)
_SIDE_WIDTH = 400
_AUTOMATIC, _NO_POWERS = 1, 0


class _PowersBox(QSpinBox):
    """A spin box in which 1, which is too few powers for a game, stands for Automatic."""

    @qt_override
    def textFromValue(self, value: int) -> str:
        return {_NO_POWERS: "None", _AUTOMATIC: "Automatic"}.get(value, str(value))


class GeneratorDialog(QDialog):
    opening = Signal(object, str)
    """The map, and the mode to open it in. Call `accept` once it is open."""

    def __init__(self, parent: QWidget | None, source: Source) -> None:
        super().__init__(parent)
        self.setWindowTitle(source.heading)
        self.setWindowFlag(Qt.WindowType.WindowMaximizeButtonHint)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.source, self.view = source, MapView()
        source.setParent(self)
        self.map: Map | None = None
        """The map in the preview."""
        self._work = TaskBar(self._stop)
        self._message = label("Drawing the map…", scale=1.15)
        self._message.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self._pages = QStackedWidget()
        self._pages.addWidget(self._message)
        self._pages.addWidget(self.view)
        top = row(self._make_form(), (self._pages, 1), spacing=14)
        self.setLayout(column((top, 1), self._make_buttons(), margin=DIALOG_MARGIN))
        self.resize(_SIZE.boundedTo(self.screen().availableSize() * 0.92))
        self._work.done.connect(self._show_result)
        self._work.failed.connect(self._show_message)
        self._work.due.connect(self._start)
        for signal in (source.changed, self.provinces.valueChanged, self.powers.valueChanged):
            signal.connect(self._schedule)
        for signal in (self.power_names.textEdited, self.crossings.toggled, self.landscape.toggled):
            signal.connect(self._schedule)
        self._start()

    @property
    def busy(self) -> bool:
        return self._work.busy

    def _make_form(self) -> QWidget:
        self.provinces = QSpinBox(minimum=4, maximum=MAX_PROVINCES, singleStep=4)
        if self.source.provinces is None:
            self.provinces.setMinimum(0)
            self.provinces.setSpecialValueText("One for each feature")
        self.provinces.setValue(self.source.provinces or 0)
        self.provinces.setToolTip("About how many on land. The seas are sized to match.")
        self.powers = _PowersBox(maximum=MAX_POWERS, value=_AUTOMATIC)
        self.powers.setToolTip("Each gets homes and units, and a fair share of neutral centres near by.")
        self.power_names = QLineEdit(placeholderText="Any, or names with commas between")
        self.power_names.setToolTip("Each starts in the country, region or city of its name.")
        self.crossings = QCheckBox("&Crossings at narrow straits")
        self.landscape = QCheckBox("Rivers and &mountains")
        self.crossings.setChecked(True)
        self.landscape.setChecked(True)
        self._summary, self._notes = label(bold=True), label(quiet=True)
        another = button(
            "&Another", self.source.shuffle, icon_name="dice-multiple-outline", takes_enter=False
        )
        form = QFormLayout(side := QWidget())
        form.setContentsMargins(0, 0, 0, 0)
        form.setSpacing(6)
        self.source.add_rows(form)
        form.addRow("Pro&vinces", self.provinces)
        form.addRow("Po&wers", self.powers)
        form.addRow("&Named", self.power_names)
        form.addRow("Seed", row((named(self.source.seed, "Seed"), 1), another))
        form.addRow(row(self.crossings, self.landscape))
        self.landscape.setVisible(self.source.has_landscape)
        form.addRow(self._summary)
        form.addRow(self._notes)
        for box in side.findChildren(QAbstractSpinBox):
            box.setKeyboardTracking(False)
        side.setFixedWidth(_SIDE_WIDTH)
        return side

    def _make_buttons(self) -> QBoxLayout:
        make = partial(button, takes_enter=False)
        self._play = make("&Play", lambda: self.opening.emit(self.map, "play"), icon_name="play")
        self._edit = make("Open in the &Editor", lambda: self.opening.emit(self.map, "edit"), kind="primary")
        return row(self._work, None, make("Cancel", self.reject), self._play, self._edit)

    def _schedule(self) -> None:
        self._work.await_changes()
        self._show_state()

    def _start(self) -> None:
        powers = None if self.powers.value() == _AUTOMATIC else self.powers.value()
        options = GeneratorOptions(
            self.provinces.value() or None,
            powers,
            self.source.seed.value(),
            tuple(filter(None, map(str.strip, self.power_names.text().split(",")))),
            self.crossings.isChecked(),
            self.landscape.isChecked(),
        )
        self._work.start(partial(_generate, self.source.geography_loader(), options))
        self._show_state()

    def _stop(self) -> None:
        """Stop generating. The last map stays in the preview, and can still be opened."""
        self._work.stop()
        if self.map is None:
            self._show_message("Stopped. Change an option to start again.")
        else:
            self._notes.setText("Stopped. This is the map from before your last change.")
        self._show_state()

    def _show_result(self, result: tuple[Geography, GeneratedMap]) -> None:
        geography, generated = result
        self.source.show_geography(geography)
        self.map = generated.map
        self.view.show_map(generated.map)
        self._pages.setCurrentWidget(self.view)
        self._summary.setText(_summary(generated.map))
        self._notes.setText("\n".join(generated.notes))
        self._show_state()

    def _show_message(self, message: str) -> None:
        self.map = None
        self._message.setText(message)
        self._pages.setCurrentWidget(self._message)
        self._summary.clear()
        self._notes.clear()
        self._show_state()

    def _show_state(self) -> None:
        self._work.setVisible(self.busy)
        self._summary.setEnabled(not self.busy)
        self._edit.setEnabled(self.map is not None and not self.busy)
        self._play.setEnabled(bool(self.map and self.map.setup.powers) and not self.busy)

    @qt_override
    def done(self, result: int) -> None:
        self._work.stop()
        super().done(result)


def _generate(
    geography_loader: Callable[[], Geography], options: GeneratorOptions, progress: Progress
) -> tuple[Geography, GeneratedMap]:
    progress(0.05, "Loading the geography")
    geography = geography_loader()
    return geography, generate_map(geography, options, progress)


def _summary(map: Map) -> str:
    provinces = map.provinces.values()
    seas = sum(province.terrain is Terrain.SEA for province in provinces)
    lines = [f"{counted(len(provinces) - seas, 'province')} on land and {seas} at sea"]
    if powers := len(map.setup.powers):
        centres = counted(sum(province.supply_centre for province in provinces), "supply centre")
        lines.append(f"{counted(powers, 'power')} and {centres}")
    return "\n".join(lines)
