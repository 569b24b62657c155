"""The strip under the map with a stop for every phase of the branch."""

from html import escape
from itertools import groupby

from PySide6.QtCore import QEvent, QPointF, QRectF, QSize, Qt
from PySide6.QtGui import QColor, QHelpEvent, QKeyEvent, QMouseEvent, QPainter, QPaintEvent, QPen
from PySide6.QtWidgets import QSizePolicy, QToolTip, QWidget

from marchland.board.calendar import phase_name, year_in
from marchland.game import Moment
from marchland.game.snapshot import Snapshot
from marchland.ui.overrides import qt_override
from marchland.ui.play.model import PlayModel
from marchland.ui.widgets.colours import WARNING, faint, scheme_colour, sized

_EDGE, _WIDEST = 26, 58
_RAIL = 10
_SHOWN = QColor("#3f86c4")


class Timeline(QWidget):
    def __init__(self, model: PlayModel) -> None:
        super().__init__()
        self._model = model
        self.moments: tuple[Moment, ...] = ()
        self.setAccessibleName("Timeline")
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Fixed)
        self.setFont(sized(self.font(), 0.82))
        model.changed.connect(self._follow)
        self._follow(model.snapshot)

    def _follow(self, shown: Snapshot) -> None:
        self.moments = shown.timeline
        self.setAccessibleDescription(shown.view.title)
        self.update()

    @qt_override
    def sizeHint(self) -> QSize:
        return QSize(200, _RAIL + 8 + self.fontMetrics().height())

    @property
    def _pitch(self) -> float:
        return min(_WIDEST, max(self.width() - 2 * _EDGE, 1) / max(len(self.moments) - 1, 1))

    def stop(self, index: int) -> QPointF:
        return QPointF(_EDGE + index * self._pitch, _RAIL)

    def _moment_at(self, x: float) -> Moment:
        return self.moments[min(max(round((x - _EDGE) / self._pitch), 0), len(self.moments) - 1)]

    @qt_override
    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(QPen(faint(0.25), 2))
            painter.drawLine(self.stop(0), self.stop(len(self.moments) - 1))
            radius = min(3.5, self._pitch / 3)
            for index, moment in enumerate(self.moments):
                shown = moment.id == self._model.snapshot.moment
                ink = scheme_colour(WARNING) if moment.ruled_otherwise else _SHOWN if shown else faint(0.5)
                painter.setPen(QPen(ink, 2 if shown else 1.2))
                painter.setBrush(ink if moment.resolved else faint(0))
                size = (6.5 if self.hasFocus() else 5) if shown else radius
                painter.drawEllipse(self.stop(index), size, size)
            self._paint_names(painter)

    def _paint_names(self, painter: QPainter) -> None:
        """Each phase's name if there is room, or else each year's, or else as many years as fit."""
        metrics, free = self.fontMetrics(), 0.0
        setup = self._model.snapshot.board.setup
        names = [phase_name(setup, moment.phase) for moment in self.moments]
        if max(map(metrics.horizontalAdvance, names)) + 6 > self._pitch:
            names = [year_in(setup, moment.phase) for moment in self.moments]
        for name, group in groupby(enumerate(names), lambda numbered: numbered[1]):
            indices = [index for index, _ in group]
            box = QRectF(0, _RAIL + 6, metrics.horizontalAdvance(name) + 4, metrics.height())
            box.moveLeft(max(self.stop(indices[0]).x() - box.width() / 2, 0))
            if box.left() >= free:
                shown = any(self.moments[index].id == self._model.snapshot.moment for index in indices)
                painter.setPen(faint(1 if shown else 0.58))
                painter.drawText(box, Qt.AlignmentFlag.AlignCenter, name)
                free = box.right() + 1

    @qt_override
    def mousePressEvent(self, event: QMouseEvent) -> None:
        self.mouseMoveEvent(event)

    @qt_override
    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        moment = self._moment_at(event.position().x())
        if event.buttons() & Qt.MouseButton.LeftButton and moment.id != self._model.snapshot.moment:
            self._model.screen.look_at(moment.id)

    @qt_override
    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Left, Qt.Key.Key_Right):
            self._model.step(-1 if event.key() == Qt.Key.Key_Left else 1)
        else:
            super().keyPressEvent(event)

    @qt_override
    def event(self, event: QEvent) -> bool:
        if isinstance(event, QHelpEvent) and event.type() is QEvent.Type.ToolTip:
            moment = self._moment_at(event.x())
            title = escape(moment.title) + ": the source ruled otherwise" * moment.ruled_otherwise
            QToolTip.showText(event.globalPos(), f"<nobr>{title}</nobr>", self)
            return True
        return super().event(event)
