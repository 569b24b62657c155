"""The picture that an export would give, as large as there is room for."""

from collections.abc import Sequence

from PySide6.QtCore import QRectF, QSize, Qt
from PySide6.QtGui import QColor, QImage, QPainter, QPaintEvent, QPalette, QPen
from PySide6.QtWidgets import QSizePolicy, QWidget

from marchland.render.export.sheet import Sheet

_MARGIN = 12


class Preview(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.setMinimumSize(320, 280)
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Expanding)
        self.setAccessibleName("Preview")
        self.sheet: Sheet | None = None
        self.cuts: Sequence[QRectF] = ()
        self._image = QImage()

    def sizeHint(self) -> QSize:
        return QSize(640, 560)

    def display(self, sheet: Sheet, cuts: Sequence[QRectF]) -> None:
        """`cuts` are the parts of the sheet on each page of a poster."""
        self.sheet, self.cuts, self._image = sheet, cuts, QImage()
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.fillRect(self.rect(), self.palette().color(QPalette.ColorRole.Mid))
            if self.sheet:
                self._paint_sheet(painter, self.sheet)

    def _paint_sheet(self, painter: QPainter, sheet: Sheet) -> None:
        room, ratio = self.size() - QSize(2 * _MARGIN, 2 * _MARGIN), self.devicePixelRatioF()
        size = sheet.box.size().scaled(room.toSizeF(), Qt.AspectRatioMode.KeepAspectRatio).toSize()
        if self._image.width() != (width := max(1, round(size.width() * ratio))):
            self._image = sheet.image(width)
            self._image.setDevicePixelRatio(ratio)
        painter.translate((self.width() - size.width()) // 2, (self.height() - size.height()) // 2)
        painter.drawImage(0, 0, self._image)
        painter.scale(*[size.width() / sheet.box.width()] * 2)
        painter.translate(-sheet.box.topLeft())
        for pen in (QPen(QColor("white"), 0), QPen(QColor("black"), 0, Qt.PenStyle.DashLine)):
            painter.setPen(pen)
            for cut in self.cuts:
                painter.drawRect(cut & sheet.box)
