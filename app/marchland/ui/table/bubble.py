"""A few buttons that float over the map: the menu beside a unit, or an offer."""

import math
from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from PySide6.QtCore import QPoint, QSize, Qt
from PySide6.QtGui import QColor, QPainter, QPaintEvent
from PySide6.QtWidgets import QAbstractButton, QApplication, QBoxLayout, QWidget

from marchland.ui.layouts import Card, discard, row
from marchland.ui.shell.widgets import label
from marchland.ui.tones import faint, sized

REACH = 180
"""How many pixels a bubble may stray to keep off what must be clicked."""
_WAYS = np.array([(math.cos(turn * math.tau / 16), math.sin(turn * math.tau / 16)) for turn in range(16)])
_MARGIN = 8
_CLEARANCE = 9
"""Pixels to leave around a place that must stay clickable."""


class Entry(NamedTuple):
    text: str
    key: str
    run: Callable[[], object]


class _Button(QAbstractButton):
    def __init__(self, entry: Entry) -> None:
        super().__init__()
        self.entry = entry
        self.setAccessibleName(entry.text)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setAttribute(Qt.WidgetAttribute.WA_Hover)
        self.clicked.connect(lambda: entry.run())

    def sizeHint(self) -> QSize:
        metrics = self.fontMetrics()
        key = metrics.horizontalAdvance(self.entry.key) + 9 if self.entry.key else 0
        return QSize(metrics.horizontalAdvance(self.entry.text) + key + 16, metrics.height() + 7)

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            if self.underMouse() or self.isChecked():
                painter.setPen(Qt.PenStyle.NoPen)
                painter.setBrush(QColor(60, 130, 200, 70))
                painter.drawRoundedRect(self.rect(), 4, 4)
            inside, middle = self.rect().adjusted(7, 0, -7, 0), Qt.AlignmentFlag.AlignVCenter
            painter.setPen(QApplication.palette().text().color())
            painter.drawText(inside, middle, self.entry.text)
            painter.setPen(faint(0.55))
            painter.setFont(sized(self.font(), 0.85))
            painter.drawText(inside, middle | Qt.AlignmentFlag.AlignRight, self.entry.key)


class Bubble(Card):
    def __init__(self, over: QWidget) -> None:
        super().__init__(over)
        self._over = over
        self.buttons: list[_Button] = []
        self.caption = label(bold=True)
        self.caption.setContentsMargins(7, 2, 7, 2)
        self._box = row(self.caption, margin=3, spacing=0)
        self.setLayout(self._box)
        self.hide()

    def offer(self, entries: Sequence[Entry], caption: str = "", upright: bool = False) -> None:
        """With no entries it goes away."""
        if not entries and not self.buttons:
            return
        for old in self.buttons:
            discard(old)
        self.buttons = [_Button(entry) for entry in entries]
        self._box.setDirection(
            QBoxLayout.Direction.TopToBottom if upright else QBoxLayout.Direction.LeftToRight
        )
        self.caption.setText(caption)
        self.caption.setVisible(bool(caption))
        self.caption.setWordWrap(self.fontMetrics().horizontalAdvance(caption) > self._over.width() / 2)
        for made in self.buttons:
            self._box.addWidget(made)
            made.show()
        self._box.activate()
        self.adjustSize()
        self.setVisible(bool(entries))

    def point_at(self, index: int | None) -> None:
        """Show which entry the keyboard is on."""
        for number, made in enumerate(self.buttons):
            made.setCheckable(number == index)
            made.setChecked(number == index)
            made.update()

    def place_on_top(self, clear: Iterable[QPoint]) -> None:
        """In the middle of the top edge, or as near as it can be without covering a point of `clear`."""
        aways = np.array([(x, y) for y in range(0, REACH, 12) for x in range(-REACH, REACH, 12)])
        nearest = aways[np.hypot(*aways.T).argsort(kind="stable")]
        self._place(nearest + np.array([self._over.width() / 2, 0]), clear, _CLEARANCE)

    def place_near(self, anchor: QPoint, radius: float, clear: Iterable[QPoint]) -> None:
        """As near to a point as it can be, outside `radius`, covering as few points of `clear` as it can."""
        half = np.array([self.width(), self.height()]) / 2
        aways = radius + np.arange(0, REACH, 12).reshape(-1, 1, 1)
        offsets = _WAYS * aways + _WAYS / np.abs(_WAYS).max(axis=1, keepdims=True) * half
        middles = offsets.reshape(-1, 2) + np.array([anchor.x(), anchor.y()])
        self._place(middles, (anchor, *clear), max(_CLEARANCE, radius * 0.6))

    def _place(self, middles: NDArray[np.float64], clear: Iterable[QPoint], spare: float) -> None:
        """At the first of these middles that covers fewest points, once it is brought wholly into sight."""
        half = np.array([self.width(), self.height()]) / 2
        room = np.array([self._over.width(), self._over.height()]) - half - _MARGIN
        middles = np.maximum(np.minimum(middles, room), half + _MARGIN)
        points = np.array([(point.x(), point.y()) for point in clear]).reshape(-1, 2)
        covered = (np.abs(middles[:, None] - points) < half + spare).all(axis=2).sum(axis=1)
        self.move(*(round(corner) for corner in (middles[covered.argmin()] - half).tolist()))
