"""The map, or two versions of it side by side, over the choice of colouring and its legend."""

from functools import partial

from PySide6.QtCore import QTimer, Signal
from PySide6.QtGui import QAction, QResizeEvent, QShowEvent
from PySide6.QtWidgets import QBoxLayout, QComboBox, QSizePolicy, QWidget

from marchland.atlas.derive import derive
from marchland.ui.canvas import MapView
from marchland.ui.lab.legend import Legend
from marchland.ui.lab.lenses import CHANGES, LENSES, SPHERES, Lens, Version, plain
from marchland.ui.lab.pointing import Inspect
from marchland.ui.lab.study import Study
from marchland.ui.layouts import action_button, column, row
from marchland.ui.shell.widgets import label, label_for

_WAIT_MS = 200


class _Side(QWidget):
    def __init__(self, view: MapView, tool: Inspect) -> None:
        super().__init__()
        self.view, self.tool, self.caption = view, tool, label(bold=True, wrap=False)
        self.caption.setContentsMargins(10, 5, 10, 5)
        self.caption.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self.setLayout(column(self.caption, view, spacing=0))
        view.show()


class Maps(QWidget):
    changed = Signal()
    """`shown` or `offered` may be new."""

    def __init__(self, study: Study, view: MapView, save: QAction) -> None:
        super().__init__()
        self._study = study
        self.wanted, self.paired = SPHERES, False
        self.shown: Lens | None = None
        """The wanted lens, or the first that has anything to show."""
        self.offered: list[Lens] = []
        self.after, self.before = (_Side(each, Inspect(each, self._click)) for each in (view, MapView()))
        self.before.view.setAccessibleName("Earlier version of the map")
        self.before.hide()
        self._following = False
        for leader, follower in ((view, self.before.view), (self.before.view, view)):
            leader.moved.connect(partial(self._follow, leader, follower))
        self.choice = QComboBox(sizeAdjustPolicy=QComboBox.SizeAdjustPolicy.AdjustToContents)
        self.choice.setAccessibleName("What the map shows")
        self.choice.activated.connect(lambda index: self.look_through(self.offered[index]))
        self.title, self.legend = label(), Legend()
        self.title.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        self._pair = row(self.before, self.after, spacing=2)
        self._pair.setStretch(0, 1)
        self._pair.setStretch(1, 1)
        top = row(label_for(self.choice, "Show"), self.choice, self.title, action_button(save), spacing=10)
        top.setStretch(2, 1)
        self.setLayout(whole := column(self._pair, column(top, self.legend, margin=8, spacing=4), spacing=0))
        whole.setStretch(0, 1)
        self._later = QTimer(self, singleShot=True, interval=_WAIT_MS)
        self._later.timeout.connect(self._follow_study)
        study.changed.connect(self._follow_study)
        study.picked.connect(self.refresh)
        self._show_bare()

    def look_through(self, lens: Lens) -> None:
        self.wanted = lens
        self.refresh()

    def _follow_study(self) -> None:
        """Games may come in faster than a large map can be drawn, which would then never be whole."""
        views = (side.view for side in (self.before, self.after) if side.isVisible())
        if not self._study.runner.active or all(view.sharp for view in views):
            self.refresh()
        else:
            self._later.start()

    def refresh(self) -> None:
        study = self._study
        if not self.isVisible():
            return
        other = study.other_version if self.paired and study.findings else None
        versions = {
            lens: study.played_version if lens.needs_games or other else study.version for lens in LENSES
        }
        colourings = {
            lens: colouring
            for lens, version in versions.items()
            if version
            and (lens is not CHANGES or other)
            and (colouring := lens.colour(version, other, study.power))
        }
        self.shown = lens = self.wanted if self.wanted in colourings else next(iter(colourings), None)
        self._offer([*colourings])
        self.before.setVisible(bool(other))
        if lens and (version := versions[lens]):
            self.after.tool.show(version, colourings[lens], study.province)
            self.title.setText(colourings[lens].title)
            self.legend.show_keys(colourings[lens].keys)
            self._caption(lens, bool(other))
            if other:
                colouring = lens.colour(other, version, study.power) or plain(other)
                self.before.tool.show(other, colouring, study.province)
        else:
            self._show_bare()
        self.changed.emit()

    def _show_bare(self) -> None:
        map = self._study.document.map
        version = Version(map, derive(map))
        self.after.tool.show(version, colouring := plain(version), "")
        self.after.caption.hide()
        self.title.setText(colouring.title)
        self.legend.show_keys(())

    def _caption(self, lens: Lens, paired: bool) -> None:
        run, baseline = self._study.run, self._study.baseline
        old = bool(run and (lens.needs_games or paired) and self._study.is_outdated(run))
        self.after.caption.setVisible(paired or old)
        if paired and run and baseline:
            self.before.caption.setText(f"Before: {baseline.name}")
            self.after.caption.setText(f"After: {run.name}{'' if old else ', the map as it is'}")
        elif run:
            self.after.caption.setText(f"The map as it was for {run.name.lower()}")

    def _offer(self, lenses: list[Lens]) -> None:
        if lenses != self.offered:
            self.offered = lenses
            self.choice.clear()
            self.choice.addItems([lens.title for lens in lenses])
        self.choice.setVisible(bool(lenses))
        if self.shown:
            self.choice.setCurrentIndex(lenses.index(self.shown))

    def _click(self, province: str) -> None:
        """A power's own land picks it, and so does its sphere where that is what the map shows."""
        study, power = self._study, self._study.power
        facts = study.document.map.provinces.get(province)
        sphere = study.survey.spheres.get(province, ()) if study.survey and self.shown is SPHERES else ()
        owner = facts.owner or facts.home if facts else None
        study.pick(owner or (sphere[0] if len(sphere) == 1 else power) if province else "", province)

    def _follow(self, leader: MapView, follower: MapView) -> None:
        if not self._following and self.before.isVisible():
            self._following = True
            follower.look_as(leader)
            self._following = False

    def showEvent(self, event: QShowEvent) -> None:
        self.refresh()

    def resizeEvent(self, event: QResizeEvent) -> None:
        """Two maps stand beside or above each other, whichever lets them be larger."""
        wide, high = self._study.document.map.size
        beside = self.width() / wide >= (self.height() - 120) / high
        directions = QBoxLayout.Direction
        self._pair.setDirection(directions.LeftToRight if beside else directions.TopToBottom)
