"""The text that widgets really show, once Qt has read their markup and mnemonics."""

import re

from PySide6.QtCore import QModelIndex, Qt
from PySide6.QtGui import QAction, QTextDocumentFragment
from PySide6.QtGui import Qt as GuiQt
from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractItemView,
    QApplication,
    QGraphicsTextItem,
    QGraphicsView,
    QGroupBox,
    QLabel,
    QTabBar,
    QTextEdit,
    QTreeView,
)

_Role = Qt.ItemDataRole


def _guessed(text, format=Qt.TextFormat.AutoText):
    if format == Qt.TextFormat.RichText or (format == Qt.TextFormat.AutoText and GuiQt.mightBeRichText(text)):
        return QTextDocumentFragment.fromHtml(text).toPlainText()
    return text


def _without_mnemonic(text):
    return re.sub("&(.)", r"\1", text)


def _in_items(view):
    model = view.model()
    if model is None:
        return
    pending = [QModelIndex()]
    while pending:
        parent, row = pending.pop(), 0
        while (first := model.index(row, 0, parent)).isValid():
            pending += [first] if isinstance(view, QTreeView) else []
            index, row = first, row + 1
            while index.isValid():
                yield _guessed(str(index.data(_Role.ToolTipRole) or ""))
                yield str(index.data() or "")
                index = index.siblingAtColumn(index.column() + 1)


def _in_widget(widget):
    yield _guessed(widget.toolTip())
    yield widget.windowTitle()
    if isinstance(widget, QLabel):
        text = _guessed(widget.text(), widget.textFormat())
        yield _without_mnemonic(text) if widget.buddy() else text
    elif isinstance(widget, QAbstractButton):
        yield _without_mnemonic(widget.text())
    elif isinstance(widget, QGroupBox):
        yield _without_mnemonic(widget.title())
    elif isinstance(widget, QTabBar):
        yield from (_without_mnemonic(widget.tabText(tab)) for tab in range(widget.count()))
        yield from (_guessed(widget.tabToolTip(tab)) for tab in range(widget.count()))
    elif isinstance(widget, QTextEdit):
        yield widget.toPlainText()
    elif isinstance(widget, QAbstractItemView):
        yield from _in_items(widget)
    elif isinstance(widget, QGraphicsView) and widget.scene():
        for item in widget.scene().items():
            yield _guessed(item.toolTip())
            yield item.toPlainText() if isinstance(item, QGraphicsTextItem) else ""
    for action in widget.findChildren(QAction, options=Qt.FindChildOption.FindDirectChildrenOnly):
        yield _without_mnemonic(action.text())
        yield action.statusTip()


def everything_shown(tips_only=False):
    """Each text of every widget, tool tips and menus included, with the class of its widget."""
    widgets = QApplication.topLevelWidgets() if tips_only else QApplication.allWidgets()
    return {
        (f"{type(widget.parent()).__name__}.{type(widget).__name__}", text)
        for widget in widgets
        for text in _in_widget(widget)
        if text
    }
