"""Every province in one sortable table."""

import re
from itertools import groupby

from PySide6.QtCore import (
    QAbstractItemModel,
    QAbstractTableModel,
    QEvent,
    QItemSelection,
    QItemSelectionModel,
    QModelIndex,
    Qt,
    QTimer,
)
from PySide6.QtGui import QKeyEvent, QKeySequence, QMouseEvent
from PySide6.QtWidgets import (
    QLineEdit,
    QStyledItemDelegate,
    QStyleOptionViewItem,
    QTableView,
    QWidget,
)

from marchland.ui.app.documents import MapDocument
from marchland.ui.canvas import MapView
from marchland.ui.editor.panels.controls import Dropdown, Option, Text
from marchland.ui.editor.panels.panel import Panel
from marchland.ui.editor.panels.province_fields import (
    FIELDS,
    NAME,
    REGION,
    SPELLINGS,
    MapLookup,
    ProvinceField,
)
from marchland.ui.overrides import qt_override
from marchland.ui.widgets.controls import label, named
from marchland.ui.widgets.icons import swatch
from marchland.ui.widgets.layouts import add_parts, row
from marchland.ui.widgets.tables import Index

_ROOT = QModelIndex()
_Role, _Select = Qt.ItemDataRole, QItemSelectionModel.SelectionFlag
# Plain numbers, since Qt asks for seven roles of every cell at each repaint.
_TEXT, _PICTURE, _TICK = int(_Role.DisplayRole), int(_Role.DecorationRole), int(_Role.CheckStateRole)
_COMMAND = Qt.KeyboardModifier.ControlModifier | Qt.KeyboardModifier.AltModifier
_SWATCH, _WIDEST = 18, 26
"""In pixels, and in letters."""
_LETTERS = {NAME: 20, REGION: 12, SPELLINGS: 18}
_ITEM = Qt.ItemFlag.ItemIsEnabled | Qt.ItemFlag.ItemIsSelectable
_FLAGS = [_ITEM | (Qt.ItemFlag.ItemIsUserCheckable if f.flag else Qt.ItemFlag.ItemIsEditable) for f in FIELDS]


class _Model(QAbstractTableModel):
    def __init__(self, panel: Panel) -> None:
        super().__init__(panel)
        self._panel = panel
        self.ids: list[str] = []
        self.lookup = MapLookup(panel.map)
        self._known: frozenset[str] = frozenset()
        self._options: dict[str, dict[object, Option]] = {}
        self._order, self._wanted = (NAME, False), ""

    def follow(self) -> None:
        """Rows keep their places through an edit, so that none jumps from under the pointer."""
        map, old = self._panel.map, self.lookup.map
        if self._known and (map.provinces, map.setup) == (old.provinces, old.setup):
            return
        self.lookup, known, self._known = MapLookup(map), self._known, frozenset(map.provinces)
        self._options = {f.title: {o.value: o for o in f.options(map)} for f in FIELDS if f.options}
        gone, new = known - self._known, self._known - known
        if not len(gone) == len(new) <= 1:
            self._arrange()
        elif self.ids:
            self.ids = [min(new) if id in gone else id for id in self.ids]
            self.dataChanged.emit(self.index(0, 0), self.index(len(self.ids) - 1, len(FIELDS) - 1))

    def search(self, text: str) -> None:
        self._wanted = text.strip().casefold()
        self._arrange()

    @qt_override
    def sort(self, column: int, order: Qt.SortOrder = Qt.SortOrder.AscendingOrder) -> None:
        self._order = FIELDS[column], order is Qt.SortOrder.DescendingOrder
        self._arrange()

    @qt_override
    def rowCount(self, parent: Index = _ROOT) -> int:
        return len(self.ids)

    @qt_override
    def columnCount(self, parent: Index = _ROOT) -> int:
        return len(FIELDS)

    @qt_override
    def headerData(self, section: int, orientation: Qt.Orientation, role: int = _TEXT) -> object:
        return FIELDS[section].title if role == _TEXT and orientation is Qt.Orientation.Horizontal else None

    @qt_override
    def flags(self, index: Index) -> Qt.ItemFlag:
        return _FLAGS[index.column()]

    @qt_override
    def data(self, index: Index, role: int = _TEXT) -> object:
        if role not in (_TEXT, _PICTURE, _TICK):
            return None
        fact, id = FIELDS[index.column()], self.ids[index.row()]
        if role == _TEXT:
            return self._text(fact, id)
        if role == _TICK and fact.flag:
            return Qt.CheckState.Checked if fact.read(self.lookup, id) else Qt.CheckState.Unchecked
        if role == _PICTURE and fact.options:
            colour = self._options[fact.title][fact.read(self.lookup, id)].colour
            return swatch(colour) if colour else None
        return None

    @qt_override
    def setData(self, index: Index, value: object, role: int = _Role.EditRole) -> bool:
        """A change to a selected row is made to every selected row."""
        fact, id, selection = FIELDS[index.column()], self.ids[index.row()], self._panel.document.selection
        ids = (
            [each for each in self.ids if each in selection] if id in selection and not fact.new_id else [id]
        )
        ticked = value in (Qt.CheckState.Checked, Qt.CheckState.Checked.value)
        return fact.change(self._panel, ids, ticked if fact.flag else value)

    def _text(self, fact: ProvinceField, id: str) -> str:
        value = fact.read(self.lookup, id)
        if fact.flag or value is None:
            return ""
        return self._options[fact.title][value].text if fact.options else str(value)

    def _arrange(self) -> None:
        fact, backwards = self._order
        ids = [id for id in self._known if not self._wanted or self._matches(id)]
        ids.sort(key=lambda id: (_natural(self._text(NAME, id)), id))
        if fact.flag:
            ids.sort(key=lambda id: not fact.read(self.lookup, id), reverse=backwards)
        else:
            ids.sort(key=lambda id: _natural(self._text(fact, id)), reverse=backwards)
        self.beginResetModel()
        self.ids = ids
        self.endResetModel()

    def _matches(self, id: str) -> bool:
        return any(self._wanted in self._text(fact, id).casefold() for fact in FIELDS)


def _natural(text: str) -> tuple[bool, str]:
    """Sea 9 comes before Sea 10, and blanks come last."""
    return not text, re.sub(r"\d+", lambda number: number[0].zfill(9), text.casefold())


class _Editors(QStyledItemDelegate):
    """The inspector's controls, in a cell."""

    def __init__(self, model: _Model) -> None:
        super().__init__(model)
        self._model = model

    @qt_override
    def createEditor(self, parent: QWidget, option: QStyleOptionViewItem, index: Index) -> QWidget:
        fact, lookup = FIELDS[index.column()], self._model.lookup
        control = fact.control()
        control.setParent(parent)
        if fact.options and isinstance(control, Dropdown):
            control.offer(fact.options(lookup.map))
            control.committed.connect(lambda value: self._pick(control, index, value))
            QTimer.singleShot(0, control, control.showPopup)
        control.put(fact.read(lookup, self._model.ids[index.row()]))
        return control

    @qt_override
    def setEditorData(self, editor: QWidget, index: Index) -> None:
        """Done once, in `createEditor`."""

    @qt_override
    def setModelData(self, editor: QWidget, model: QAbstractItemModel, index: Index) -> None:
        if isinstance(editor, Text) and editor.text() != index.data():
            model.setData(index, editor.text().strip())

    def _pick(self, control: Dropdown, index: Index, value: object) -> None:
        self.closeEditor.emit(control, QStyledItemDelegate.EndEditHint.NoHint)
        self._model.setData(index, value)


class _Table(QTableView):
    @qt_override
    def event(self, event: QEvent) -> bool:
        """Plain keys are for typing into a cell here, not for choosing a tool."""
        if isinstance(event, QKeyEvent) and event.type() is QEvent.Type.ShortcutOverride:
            typed = event.text() or event.key() in (Qt.Key.Key_F2, Qt.Key.Key_Home)
            selects_all = event.matches(QKeySequence.StandardKey.SelectAll)
            if (typed and not event.modifiers() & _COMMAND) or selects_all:
                event.accept()
                return True
        return super().event(event)

    @qt_override
    def selectionCommand(
        self, index: Index, event: QEvent | None = None
    ) -> QItemSelectionModel.SelectionFlag:
        """A click within a selection keeps it, so that a double click can edit all of its rows."""
        plain = (
            isinstance(event, QMouseEvent)
            and not event.modifiers()
            and event.type() is not QEvent.Type.MouseMove
        )
        if (
            plain
            and index.isValid()
            and not FIELDS[index.column()].new_id
            and self.selectionModel().isSelected(index)
        ):
            return _Select.NoUpdate
        return super().selectionCommand(index, event)


class ProvinceTable(Panel):
    def __init__(self, document: MapDocument, view: MapView) -> None:
        super().__init__(document)
        self._view, self._syncing = view, False
        self._measured: object = None
        self._model = _Model(self)
        search = QLineEdit(placeholderText="Find a name, a power, a terrain…", clearButtonEnabled=True)
        search.setAccessibleName("Find provinces")
        search.setFixedWidth(260)
        search.textChanged.connect(self._model.search)
        self.table = table = named(_Table(), "Provinces")
        table.setModel(self._model)
        table.setItemDelegate(_Editors(self._model))
        self._set_up(table)
        table.selectionModel().selectionChanged.connect(self._take_selection)
        self._model.modelReset.connect(self._show_selection)
        hint = label("Double-click to edit. Every selected row changes.", quiet=True)
        self.column.setContentsMargins(4, 4, 4, 0)
        self.column.setSpacing(4)
        add_parts(self.column, row(search, (hint, 1), spacing=4), table)
        self.setFocusProxy(table)

    def _set_up(self, table: QTableView) -> None:
        metrics, header = self.fontMetrics(), table.horizontalHeader()
        table.setSelectionBehavior(QTableView.SelectionBehavior.SelectRows)
        table.setHorizontalScrollMode(QTableView.ScrollMode.ScrollPerPixel)
        table.setAlternatingRowColors(True)
        table.setShowGrid(False)
        table.setTabKeyNavigation(False)
        table.setWordWrap(False)
        table.verticalHeader().hide()
        table.verticalHeader().setDefaultSectionSize(metrics.height() + 8)
        header.setHighlightSections(False)
        header.setStretchLastSection(True)
        header.setDefaultAlignment(Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter)
        header.setSortIndicator(0, Qt.SortOrder.AscendingOrder)
        table.setSortingEnabled(True)
        header.setDefaultSectionSize(header.minimumSectionSize())

    def _widen_columns(self) -> None:
        """Each has room for its heading and for whatever can be picked in it."""
        metrics = self.fontMetrics()
        letter = metrics.averageCharWidth()
        for column, fact in enumerate(FIELDS):
            options = fact.options(self.map) if fact.options else []
            widths = [metrics.horizontalAdvance(o.text) + _SWATCH * bool(o.colour) for o in options]
            widths += [metrics.horizontalAdvance(fact.title), letter * _LETTERS.get(fact, 0)]
            wanted = min(max(widths), _WIDEST * letter) + 3 * letter
            self.table.setColumnWidth(column, max(wanted, self.table.columnWidth(column)))

    def subject(self) -> object:
        return self.map.provinces, self.map.setup, self.document.selection

    def fill(self) -> None:
        self._model.follow()
        if self.map.setup is not self._measured:
            self._measured = self.map.setup
            self._widen_columns()
        if not self._syncing:
            self._show_selection()

    def _selected(self) -> set[str]:
        ranges = self.table.selectionModel().selection()
        return {
            id
            for n in range(ranges.count())
            for id in self._model.ids[ranges.at(n).top() : ranges.at(n).bottom() + 1]
        }

    def _show_selection(self) -> None:
        ids, selection, ranges = self._model.ids, self.document.selection, QItemSelection()
        if selection == self._selected():
            return
        for selected, run in groupby(range(len(ids)), lambda row: ids[row] in selection):
            if selected:
                rows = list(run)
                ranges.select(self._model.index(rows[0], 0), self._model.index(rows[-1], len(FIELDS) - 1))
        self._syncing = True
        self.table.selectionModel().select(ranges, _Select.ClearAndSelect)
        self._syncing = False
        if ranges.count():
            self.table.scrollTo(ranges.at(0).topLeft())

    def _take_selection(self) -> None:
        if not self._syncing:
            self._syncing = True
            self.document.select(selected := self._selected())
            self._syncing = False
            if len(selected) == 1:
                self._view.reveal(self._view.drawing.unit_position(min(selected)))
