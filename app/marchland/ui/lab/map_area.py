"""The map, or two versions of it side by side, above the choice of layer and its legend."""

from functools import partial

from PySide6.QtCore import QTimer, Signal
from PySide6.QtGui import QAction, QResizeEvent, QShowEvent
from PySide6.QtWidgets import QBoxLayout, QComboBox, QSizePolicy, QWidget

from marchland.mapmodel.derive import derive
from marchland.ui.canvas import MapView
from marchland.ui.lab.colourings import CHANGES, LAYERS, PROPOSALS, SPHERES, Layer, MapVersion, plain
from marchland.ui.lab.inspect_tool import InspectTool
from marchland.ui.lab.legend import Legend
from marchland.ui.lab.model import LabModel
from marchland.ui.overrides import qt_override
from marchland.ui.widgets.controls import label, label_for
from marchland.ui.widgets.layouts import action_button, column, row

_WAIT_MS = 200


class _Side(QWidget):
    def __init__(self, view: MapView, tool: InspectTool) -> None:
        super().__init__()
        self.view, self.tool, self.caption = view, tool, label(bold=True, wrap=False)
        self.caption.setContentsMargins(10, 5, 10, 5)
        self.caption.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self.setLayout(column(self.caption, view, spacing=0))
        view.show()


class MapArea(QWidget):
    changed = Signal()
    """`shown` or `offered` may be new."""
    lock_clicked = Signal(str)

    def __init__(self, model: LabModel, view: MapView, save: QAction) -> None:
        super().__init__()
        self._model = model
        self.wanted, self.paired = SPHERES, False
        self.shown: Layer | None = None
        """The wanted layer, or the first that has anything to show."""
        self.offered: list[Layer] = []
        self.after, self.before = (_Side(each, InspectTool(each, self._click)) for each in (view, MapView()))
        self.before.view.setAccessibleName("Earlier version of the map")
        self.before.hide()
        self._following = False
        for leader, follower in ((view, self.before.view), (self.before.view, view)):
            leader.moved.connect(partial(self._follow, leader, follower))
        self.choice = QComboBox(sizeAdjustPolicy=QComboBox.SizeAdjustPolicy.AdjustToContents)
        self.choice.setAccessibleName("What the map shows")
        self.choice.activated.connect(lambda index: self.show_layer(self.offered[index]))
        self.title, self.legend = label(), Legend()
        self.title.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        self._pair = row((self.before, 1), (self.after, 1), spacing=2)
        top = row(
            label_for(self.choice, "Show"), self.choice, (self.title, 1), action_button(save), spacing=10
        )
        self.setLayout(column((self._pair, 1), column(top, self.legend, margin=8, spacing=4), spacing=0))
        self._later = QTimer(self, singleShot=True, interval=_WAIT_MS)
        self._later.timeout.connect(self._follow_model)
        model.changed.connect(self._follow_model)
        model.picked.connect(self.refresh)
        self._show_bare()

    def show_layer(self, layer: Layer) -> None:
        self.wanted = layer
        self.refresh()

    def _follow_model(self) -> None:
        """Games may come in faster than a large map can be drawn, which would then never be whole."""
        views = (side.view for side in (self.before, self.after) if side.isVisible())
        if not self._model.runner.active or all(view.sharp for view in views):
            self.refresh()
        else:
            self._later.start()

    def refresh(self) -> None:
        model = self._model
        if not self.isVisible():
            return
        other = model.other_version if self.paired and model.results else None
        versions = {
            layer: model.played_version if layer.needs_games or other else model.version for layer in LAYERS
        }
        colourings = {
            layer: colouring
            for layer, version in versions.items()
            if version
            and (layer is not CHANGES or other)
            and (colouring := layer.colour(version, other, model.power))
        }
        self.shown = layer = self.wanted if self.wanted in colourings else next(iter(colourings), None)
        self._offer([*colourings])
        self.before.setVisible(bool(other))
        if layer and (version := versions[layer]):
            self.after.tool.show(version, colourings[layer], model.province)
            self.title.setText(colourings[layer].title)
            self.legend.show_keys(colourings[layer].keys)
            self._caption(layer, bool(other))
            if other:
                colouring = layer.colour(other, version, model.power) or plain(other)
                self.before.tool.show(other, colouring, model.province)
        else:
            self._show_bare()
        self.changed.emit()

    def _show_bare(self) -> None:
        map = self._model.document.map
        version = MapVersion(map, derive(map))
        self.after.tool.show(version, colouring := plain(version), "")
        self.after.caption.hide()
        self.title.setText(colouring.title)
        self.legend.show_keys(())

    def _caption(self, layer: Layer, paired: bool) -> None:
        run, baseline = self._model.run, self._model.baseline
        old = bool(run and (layer.needs_games or paired) and self._model.is_outdated(run))
        self.after.caption.setVisible(paired or old)
        if paired and run and baseline:
            self.before.caption.setText(f"Before: {baseline.name}")
            self.after.caption.setText(f"After: {run.name}{'' if old else ', the map as it is'}")
        elif run:
            self.after.caption.setText(f"The map as it was for {run.name.lower()}")

    def _offer(self, layers: list[Layer]) -> None:
        if layers != self.offered:
            self.offered = layers
            self.choice.clear()
            self.choice.addItems([layer.title for layer in layers])
        self.choice.setVisible(bool(layers))
        if self.shown:
            self.choice.setCurrentIndex(layers.index(self.shown))

    def _click(self, province: str) -> None:
        """A power's own land picks it, and so does its sphere where that is what the map shows."""
        if province and self.shown is PROPOSALS:
            self.lock_clicked.emit(province)
            return
        model, power = self._model, self._model.power
        facts = model.document.map.provinces.get(province)
        sphere = model.survey.spheres.get(province, ()) if model.survey and self.shown is SPHERES else ()
        owner = facts.owner or facts.home if facts else None
        model.pick(owner or (sphere[0] if len(sphere) == 1 else power) if province else "", province)

    def _follow(self, leader: MapView, follower: MapView) -> None:
        if not self._following and self.before.isVisible():
            self._following = True
            follower.look_as(leader)
            self._following = False

    @qt_override
    def showEvent(self, event: QShowEvent) -> None:
        self.refresh()

    @qt_override
    def resizeEvent(self, event: QResizeEvent) -> None:
        """Two maps stand beside or above each other, whichever lets them be larger."""
        wide, high = self._model.document.map.size
        beside = self.width() / wide >= (self.height() - 120) / high
        directions = QBoxLayout.Direction
        self._pair.setDirection(directions.LeftToRight if beside else directions.TopToBottom)
