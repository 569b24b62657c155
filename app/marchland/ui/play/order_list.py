"""The list of orders beside the map."""

from functools import lru_cache

from PySide6.QtCore import (
    QRect,
    QSignalBlocker,
    QSize,
    Qt,
    Signal,
)
from PySide6.QtGui import QColor, QFont, QFontMetrics, QIcon, QKeyEvent, QMouseEvent, QPainter
from PySide6.QtWidgets import QListWidget, QStyle, QStyledItemDelegate, QStyleOptionViewItem

from marchland.board import province_of
from marchland.game.order_rows import Kind, Row, rows, turn_rows
from marchland.game.snapshot import Snapshot
from marchland.render.symbols import unit_icon
from marchland.ui.overrides import qt_override
from marchland.ui.play.model import PlayModel
from marchland.ui.widgets import colours
from marchland.ui.widgets.actions import ENTER
from marchland.ui.widgets.icons import icon
from marchland.ui.widgets.tables import Index

_INDENT, _RIGHT, _CROSS = 32, 8, 22
_WRAPPED = Qt.TextFlag.TextWordWrap | Qt.TextFlag.TextDontClip
_MIDDLE = Qt.AlignmentFlag.AlignVCenter


class OrderList(QListWidget):
    opened = Signal(str, str)
    """A row was double-clicked or entered: its seat and location."""

    def __init__(self, model: PlayModel) -> None:
        super().__init__()
        self.game = model
        self.rows: list[Row] = []
        self._icons: dict[tuple[str, str], QIcon] = {}
        self._icons_for: object = None
        self.setAccessibleName("Orders")
        self.setItemDelegate(_Painter(self))
        self.setMouseTracking(True)
        self.setFrameShape(self.Shape.NoFrame)
        self.setResizeMode(self.ResizeMode.Adjust)
        self.setWordWrap(True)  # So that rows are measured again when a scroll bar narrows them.
        self.setVerticalScrollMode(self.ScrollMode.ScrollPerPixel)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.currentRowChanged.connect(self._chosen)
        model.changed.connect(self._fill)
        model.focused.connect(self._follow)
        self._fill(model.snapshot)

    def _fill(self, shown: Snapshot) -> None:
        scrolled, kept = self.verticalScrollBar().value(), self.currentRow()
        self._symbols = {(p.power, province_of(p.at)): p.symbol for p in shown.view.scene.pieces}
        with QSignalBlocker(self):
            # Qt measures the old items while it removes them, so their rows must last until then.
            self.clear()
            screen = self.game.screen
            self.rows = turn_rows(shown, screen.called) if screen.curtained else rows(shown)
            self.addItems(
                [", ".join(filter(None, (row.text, row.note, row.tag, row.warning))) for row in self.rows]
            )
            if self.hasFocus() and shown.showing.past is None:
                self.setCurrentRow(min(kept, len(self.rows) - 1))
        self.doItemsLayout()
        self.verticalScrollBar().setValue(scrolled)

    def icon_of(self, row: Row) -> QIcon:
        symbol = self._symbols.get((row.seat, province_of(row.at)))
        if symbol is None:
            return QIcon()
        if self._icons_for is not (map := self.game.map):
            self._icons, self._icons_for = {}, map
        if (symbol, row.seat) not in self._icons:
            self._icons[symbol, row.seat] = unit_icon(map, symbol, row.seat)
        return self._icons[symbol, row.seat]

    def removable(self, row: Row) -> bool:
        return row.kind is Kind.ORDER and bool(self.game.snapshot.seats)

    def _chosen(self, number: int) -> None:
        if number < 0:
            return
        row = self.rows[number]
        if self.game.screen.curtained:
            self.game.screen.call(row.seat)
        else:
            self.game.focus(row.seat, row.at, row.result)

    def _follow(self) -> None:
        unit, asked = province_of(self.game.unit), self.game.explained
        found = [
            number
            for number, row in enumerate(self.rows)
            if (row.result == asked if asked else row.at and province_of(row.at) == unit)
        ]
        if self.currentRow() not in found and (found or not self.hasFocus()):
            with QSignalBlocker(self):
                self.setCurrentRow(found[0] if found else -1)
            self.viewport().update()

    def _open(self, number: int) -> None:
        if number >= 0:
            self.opened.emit(self.rows[number].seat, self.rows[number].at)

    def _remove(self, number: int) -> bool:
        if number < 0 or not self.removable(row := self.rows[number]):
            return False
        self.game.remove(row.seat, row.order)
        return True

    @qt_override
    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Delete, Qt.Key.Key_Backspace):
            self._remove(self.currentRow())
        elif event.key() in ENTER and self.game.snapshot.showing.past is not None:
            self.game.go_on()
        elif event.key() in ENTER:
            self._open(self.currentRow())
        else:
            super().keyPressEvent(event)

    def _on_cross(self, event: QMouseEvent) -> bool:
        return event.position().x() > self.viewport().width() - _CROSS - _RIGHT / 2

    @qt_override
    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        if not self._on_cross(event):
            self._open(self.indexAt(event.position().toPoint()).row())

    @qt_override
    def mousePressEvent(self, event: QMouseEvent) -> None:
        number = self.indexAt(event.position().toPoint()).row()
        if self._on_cross(event) and self._remove(number):
            return
        if number == self.currentRow():
            self._chosen(number)
        super().mousePressEvent(event)


@lru_cache(maxsize=4096)
def _text_height(text: str, width: int, font_description: str) -> int:
    font = QFont()
    font.fromString(font_description)
    return QFontMetrics(font).boundingRect(QRect(0, 0, width, 0), _WRAPPED, text).height()


class _Painter(QStyledItemDelegate):
    def __init__(self, owner: OrderList) -> None:
        super().__init__(owner)
        self._list = owner
        self._cross = icon("close")

    @qt_override
    def sizeHint(self, option: QStyleOptionViewItem, index: Index) -> QSize:
        row, font, width = self._list.rows[index.row()], self._list.font(), self._list.viewport().width()
        if row.kind is Kind.SEAT:
            return QSize(width, QFontMetrics(font).height() + (14 if self._list.game.screen.curtained else 5))
        height = self._height(row.text, font, row) + 3
        return QSize(
            width, height + (self._height(row.warning, colours.sized(font, 0.9)) if row.warning else 0)
        )

    def _room(self, row: Row | None) -> int:
        tag = self._list.fontMetrics().horizontalAdvance(row.tag) if row else 0
        cross = _CROSS if row and self._list.removable(row) else 0
        return max(self._list.viewport().width() - _INDENT - _RIGHT - max(tag, cross), 40)

    def _height(self, text: str, font: QFont, row: Row | None = None) -> int:
        return _text_height(text, self._room(row), font.toString())

    @qt_override
    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        row, box, font = self._list.rows[index.row()], option.rect, self._list.font()
        hovered = bool(option.state & QStyle.StateFlag.State_MouseOver)
        painter.save()
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        if (current := index.row() == self._list.currentRow()) or hovered:
            painter.fillRect(box, QColor(60, 130, 200, 62) if current else QColor(128, 128, 128, 28))
        line = box.adjusted(_INDENT, 0, -_RIGHT, 0)
        if row.kind is Kind.SEAT:
            self._paint_seat(painter, row, line)
        else:
            line.setHeight(QFontMetrics(font).height() + 3)
            self._paint_order(painter, row, line)
        if hovered and self._list.removable(row):
            self._cross.paint(painter, QRect(line.right() - 14, line.center().y() - 6, 14, 14))
        else:
            painter.setFont(colours.sized(font, 0.9))
            painter.setPen(colours.status_colour(row.status))
            painter.drawText(line, _MIDDLE | Qt.AlignmentFlag.AlignRight, row.tag)
        painter.restore()

    def _paint_seat(self, painter: QPainter, row: Row, line: QRect) -> None:
        swatch = colours.swatch_of(self._list.game.snapshot.board, row.seat)
        swatch.paint(painter, QRect(12, line.center().y() - 6, 14, 14))
        painter.setFont(colours.sized(self._list.font(), bold=True))
        painter.setPen(self._list.palette().text().color())
        text = painter.fontMetrics().elidedText(row.text, Qt.TextElideMode.ElideRight, self._room(row))
        painter.drawText(line, _MIDDLE, text)
        used = painter.fontMetrics().horizontalAdvance(text) + _RIGHT
        painter.setFont(colours.sized(self._list.font(), 0.9))
        painter.setPen(colours.faint(0.6))
        if used + painter.fontMetrics().horizontalAdvance(row.note) < self._room(row):
            painter.drawText(line.adjusted(used, 0, 0, 0), _MIDDLE, row.note)

    def _paint_order(self, painter: QPainter, row: Row, line: QRect) -> None:
        font = self._list.font()
        inks = {
            Kind.MISSING: colours.faint(0.6 if row.tag else 0.85),
            Kind.REFUSAL: colours.scheme_colour(colours.BAD),
        }
        painter.setOpacity(0.45 if row.kind is Kind.MISSING else 1)
        self._list.icon_of(row).paint(painter, QRect(11, line.center().y() - 7, 16, 16))
        painter.setOpacity(1)
        painter.setFont(font)
        painter.setPen(inks.get(row.kind, self._list.palette().text().color()))
        text = QRect(line.left(), line.top() + 1, self._room(row), self._height(row.text, font, row))
        painter.drawText(text, _WRAPPED, row.text)
        if row.warning:
            painter.setFont(colours.sized(font, 0.9))
            painter.setPen(colours.scheme_colour(colours.WARNING))
            below = QRect(line.left(), text.bottom(), self._room(None), 1)
            painter.drawText(below, _WRAPPED, row.warning)
