"""A legend that wraps."""

from collections.abc import Iterator, Sequence

from PySide6.QtCore import QPointF, QRectF, QSize, Qt
from PySide6.QtGui import QColor, QPainter, QPainterPath, QPaintEvent, QPen
from PySide6.QtWidgets import QSizePolicy, QWidget

from marchland.ui.lab.colourings import Key
from marchland.ui.overrides import qt_override
from marchland.ui.widgets.colours import faint, sized

_SWATCH, _GAP, _SPACE = 13, 5, 12
_LONGEST = 190


class Legend(QWidget):
    def __init__(self, parent: QWidget | None = None) -> None:
        super().__init__(parent)
        self.keys: Sequence[Key] = ()
        self.setFont(sized(self.font(), 0.92))
        self.setAccessibleName("Legend")
        policy = QSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Preferred)
        policy.setHeightForWidth(True)
        self.setSizePolicy(policy)

    def show_keys(self, keys: Sequence[Key]) -> None:
        if keys != self.keys:
            self.keys = keys
            self.setAccessibleDescription(", ".join(key.text for key in keys))
            self.updateGeometry()
            self.update()

    @qt_override
    def heightForWidth(self, width: int) -> int:
        return round(max((box.bottom() for _, _, box in self._placed(width)), default=0))

    @qt_override
    def sizeHint(self) -> QSize:
        return QSize(200, self.fontMetrics().height() + 3 if self.keys else 0)

    @qt_override
    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            for key, text, box in self._placed(self.width()):
                swatch = QRectF(box.left() + 0.5, box.center().y() - _SWATCH / 2, _SWATCH, _SWATCH)
                _paint_swatch(painter, swatch, key.colours)
                painter.setPen(self.palette().windowText().color())
                painter.drawText(
                    box.adjusted(_SWATCH + _GAP, 0, _GAP, 0), Qt.AlignmentFlag.AlignVCenter, text
                )

    def _placed(self, width: int) -> Iterator[tuple[Key, str, QRectF]]:
        metrics, x, y = self.fontMetrics(), 0, 0
        height = metrics.height() + 3
        for key in self.keys:
            text = metrics.elidedText(key.text, Qt.TextElideMode.ElideMiddle, _LONGEST)
            wide = _SWATCH + _GAP + metrics.horizontalAdvance(text)
            if x and x + wide > width:
                x, y = 0, y + height
            yield key, text, QRectF(x, y, wide, height)
            x += wide + _SPACE


def _paint_swatch(painter: QPainter, box: QRectF, colours: tuple[str, ...]) -> None:
    shape = QPainterPath()
    shape.addRoundedRect(box, 2.5, 2.5)
    painter.fillPath(shape, QColor(colours[0]))
    if len(colours) > 1:
        painter.save()
        painter.setClipPath(shape)
        painter.setPen(QPen(QColor(colours[1]), 2.4))
        for shift in (-7, 0, 7):
            painter.drawLine(box.bottomLeft() + QPointF(shift, 0), box.topRight() + QPointF(shift, 0))
        painter.restore()
    painter.strokePath(shape, QPen(faint(0.45), 1))
