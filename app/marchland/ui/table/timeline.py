"""The strip under the map with a stop for every phase of the branch."""

from html import escape
from itertools import groupby

from PySide6.QtCore import QEvent, QPointF, QRectF, QSize, Qt
from PySide6.QtGui import QColor, QHelpEvent, QKeyEvent, QMouseEvent, QPainter, QPaintEvent, QPen
from PySide6.QtWidgets import QSizePolicy, QToolTip, QWidget

from marchland.game import Moment
from marchland.ui.table.sitting import Sitting
from marchland.ui.tones import faint, sized

_EDGE, _WIDEST = 26, 58
_RAIL = 10
_SHOWN = QColor("#3f86c4")


class Timeline(QWidget):
    def __init__(self, sitting: Sitting) -> None:
        super().__init__()
        self._sitting = sitting
        self.moments: tuple[Moment, ...] = ()
        self.setAccessibleName("Timeline")
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Fixed)
        self.setFont(sized(self.font(), 0.82))
        sitting.changed.connect(self._follow)
        self._follow()

    def _follow(self) -> None:
        self.moments = self._sitting.session.timeline()
        self.setAccessibleDescription(self._sitting.shown.title)
        self.update()

    def sizeHint(self) -> QSize:
        return QSize(200, _RAIL + 8 + self.fontMetrics().height())

    @property
    def _pitch(self) -> float:
        return min(_WIDEST, max(self.width() - 2 * _EDGE, 1) / max(len(self.moments) - 1, 1))

    def stop(self, index: int) -> QPointF:
        return QPointF(_EDGE + index * self._pitch, _RAIL)

    def _moment_at(self, x: float) -> Moment:
        return self.moments[min(max(round((x - _EDGE) / self._pitch), 0), len(self.moments) - 1)]

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(QPen(faint(0.25), 2))
            painter.drawLine(self.stop(0), self.stop(len(self.moments) - 1))
            radius = min(3.5, self._pitch / 3)
            for index, moment in enumerate(self.moments):
                shown = moment.id == self._sitting.moment
                ink = _SHOWN if shown else faint(0.5)
                painter.setPen(QPen(ink, 2 if shown else 1.2))
                painter.setBrush(ink if moment.resolved else faint(0))
                size = (6.5 if self.hasFocus() else 5) if shown else radius
                painter.drawEllipse(self.stop(index), size, size)
            self._paint_names(painter)

    def _paint_names(self, painter: QPainter) -> None:
        """Each phase's name if there is room, or else each year's, or else as many years as fit."""
        metrics, free = self.fontMetrics(), 0.0
        names = [moment.phase for moment in self.moments]
        if max(map(metrics.horizontalAdvance, names)) + 6 > self._pitch:
            names = ["".join(filter(str.isdigit, name)) or name for name in names]
        for name, group in groupby(enumerate(names), lambda numbered: numbered[1]):
            indices = [index for index, _ in group]
            box = QRectF(0, _RAIL + 6, metrics.horizontalAdvance(name) + 4, metrics.height())
            box.moveLeft(max(self.stop(indices[0]).x() - box.width() / 2, 0))
            if box.left() >= free:
                shown = any(self.moments[index].id == self._sitting.moment for index in indices)
                painter.setPen(faint(1 if shown else 0.58))
                painter.drawText(box, Qt.AlignmentFlag.AlignCenter, name)
                free = box.right() + 1

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self.mouseMoveEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        moment = self._moment_at(event.position().x())
        if event.buttons() & Qt.MouseButton.LeftButton and moment.id != self._sitting.moment:
            self._sitting.look_at(moment.id)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Left, Qt.Key.Key_Right):
            self._sitting.step(-1 if event.key() == Qt.Key.Key_Left else 1)
        else:
            super().keyPressEvent(event)

    def event(self, event: QEvent) -> bool:
        if isinstance(event, QHelpEvent) and event.type() is QEvent.Type.ToolTip:
            title = escape(self._moment_at(event.x()).title)
            QToolTip.showText(event.globalPos(), f"<nobr>{title}</nobr>", self)
            return True
        return super().event(event)
