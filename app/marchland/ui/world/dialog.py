"""One dialog for every way of making a map: the choices on the left, and what they make on the right."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QSize, Qt, Signal
from PySide6.QtWidgets import (
    QAbstractSpinBox,
    QDialog,
    QFormLayout,
    QHBoxLayout,
    QSpinBox,
    QStackedWidget,
    QVBoxLayout,
    QWidget,
)

from marchland.atlas.model import Map
from marchland.board import Terrain
from marchland.prose import counted
from marchland.ui.canvas import MapView
from marchland.ui.job_bar import JobBar
from marchland.ui.shell.widgets import button, label
from marchland.ui.world.sources import Source
from marchland.world.making import Made, make_map
from marchland.world.survey import MOST_POWERS, MOST_PROVINCES, Progress, Survey, Wishes

_SIZE = QSize(1320, 820)
_SIDE_WIDTH = 400
_AS_SUITS, _NO_POWERS = 1, 0


class _PowersBox(QSpinBox):
    """One power would be no game, so that value stands for leaving the number open."""

    def textFromValue(self, value: int) -> str:
        return {_NO_POWERS: "None", _AS_SUITS: "As many as suit"}.get(value, str(value))


class MakingDialog(QDialog):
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
        """What is on show."""
        self._work = JobBar(self._give_up)
        self._message = label("Drawing the map…", scale=1.15)
        self._message.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self._pages = QStackedWidget()
        self._pages.addWidget(self._message)
        self._pages.addWidget(self.view)
        top, column = QHBoxLayout(), QVBoxLayout(self)
        top.setSpacing(14)
        top.addWidget(self._make_side())
        top.addWidget(self._pages, 1)
        column.addLayout(top, 1)
        column.addLayout(self._make_foot())
        self.resize(_SIZE.boundedTo(self.screen().availableSize() * 0.92))
        self._work.job.done.connect(self._arrive)
        self._work.job.failed.connect(self._say)
        self._work.due.connect(self._start)
        for signal in (source.changed, self.provinces.valueChanged, self.powers.valueChanged):
            signal.connect(self._reconsider)
        self._start()

    @property
    def busy(self) -> bool:
        return self._work.busy

    def _make_side(self) -> QWidget:
        self.provinces = QSpinBox(minimum=4, maximum=MOST_PROVINCES, singleStep=4)
        if self.source.provinces is None:
            self.provinces.setMinimum(0)
            self.provinces.setSpecialValueText("One for each feature")
        self.provinces.setValue(self.source.provinces or 0)
        self.provinces.setToolTip("About how many on land. The seas are cut to match.")
        self.powers = _PowersBox(maximum=MOST_POWERS, value=_AS_SUITS)
        self.powers.setToolTip("Each gets homes and units, and a fair share of neutral centres near by.")
        self._summary, self._notes = label(bold=True), label(quiet=True)
        seed = QHBoxLayout()
        seed.addWidget(self.source.seed, 1)
        seed.addWidget(another := button("&Another", self.source.shuffle, icon_name="dice-multiple-outline"))
        another.setAutoDefault(False)
        self.source.seed.setAccessibleName("Seed")
        form = QFormLayout(side := QWidget())
        form.setContentsMargins(0, 0, 0, 0)
        form.setSpacing(9)
        self.source.add_rows(form)
        form.addRow("Pro&vinces", self.provinces)
        form.addRow("Po&wers", self.powers)
        form.addRow("Seed", seed)
        form.addRow(self._summary)
        form.addRow(self._notes)
        for box in side.findChildren(QAbstractSpinBox):
            box.setKeyboardTracking(False)
        side.setFixedWidth(_SIDE_WIDTH)
        return side

    def _make_foot(self) -> QHBoxLayout:
        self._play = button("&Play", lambda: self.opening.emit(self.map, "play"), icon_name="play")
        self._edit = button(
            "Open in the &Editor", lambda: self.opening.emit(self.map, "edit"), kind="primary"
        )
        cancel, row = button("Cancel", self.reject), QHBoxLayout()
        for part in (self._work, cancel, self._play, self._edit):
            row.addWidget(part)
        row.insertStretch(1)
        for each in (cancel, self._play, self._edit):
            each.setAutoDefault(False)  # Enter belongs to the fields.
        return row

    def _reconsider(self) -> None:
        self._work.await_changes()
        self._show_state()

    def _start(self) -> None:
        powers = None if self.powers.value() == _AS_SUITS else self.powers.value()
        wishes = Wishes(self.provinces.value() or None, powers, self.source.seed.value())
        self._work.start(partial(_make, self.source.surveyor(), wishes))
        self._show_state()

    def _give_up(self) -> None:
        """The map on show stays, and can still be opened."""
        self._work.stop()
        if self.map is None:
            self._say("Stopped. Change a choice to start again.")
        else:
            self._notes.setText("Stopped. This is the map from before your last change.")
        self._show_state()

    def _arrive(self, made: Made) -> None:
        self.map = made.map
        self.view.show_map(made.map)
        self._pages.setCurrentWidget(self.view)
        self._summary.setText(_summary(made.map))
        self._notes.setText("\n".join(made.notes))
        self._show_state()

    def _say(self, message: str) -> None:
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

    def done(self, result: int) -> None:
        self._work.stop()
        super().done(result)


def _make(surveyor: Callable[[], Survey], wishes: Wishes, progress: Progress) -> Made:
    progress(0.05, "Surveying")
    return make_map(surveyor(), wishes, progress)


def _summary(map: Map) -> str:
    provinces = map.provinces.values()
    seas = sum(province.terrain is Terrain.SEA for province in provinces)
    lines = [f"{counted(len(provinces) - seas, 'province')} on land and {seas} at sea"]
    if powers := len(map.setup.powers):
        centres = counted(sum(province.supply_centre for province in provinces), "supply centre")
        lines.append(f"{counted(powers, 'power')} and {centres}")
    return "\n".join(lines)
