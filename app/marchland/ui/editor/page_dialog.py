"""The dialog that resizes the page."""

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import QDialogButtonBox, QGridLayout, QLabel, QSpinBox, QWidget

from marchland.mapmodel import edits
from marchland.mapmodel.validate import MAX_PAGE_STEPS
from marchland.ui.canvas import pen
from marchland.ui.editor import marks
from marchland.ui.editor.state import EditorState
from marchland.ui.overrides import qt_override
from marchland.ui.widgets.colours import tinted
from marchland.ui.widgets.layouts import DIALOG_MARGIN, column
from marchland.ui.widgets.tab_order import Dialog

_CELLS = {"Left": (1, 0), "Top": (0, 1), "Right": (1, 2), "Bottom": (2, 1)}


class _Preview(QWidget):
    """The map, with the new page around it."""

    def __init__(self, editor: EditorState) -> None:
        super().__init__()
        self.setMinimumSize(300, 220)
        drawing = editor.view.drawing
        self._old, self._image, self._sea = drawing.page, drawing.image(400), drawing.style.palette.sea
        self.page = QRectF(drawing.page)

    @qt_override
    def paintEvent(self, event: QPaintEvent) -> None:
        both = self._old | self.page
        scale = min((self.width() - 8) / both.width(), (self.height() - 8) / both.height())
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform)
            painter.translate(QRectF(self.rect()).center())
            painter.scale(scale, scale)
            painter.translate(-both.center())
            painter.fillRect(self.page, tinted(self._sea, 1))
            painter.drawImage(self._old, self._image)
            painter.setPen(pen(marks.ACCENT))
            painter.drawRect(self.page)


class PageDialog(Dialog):
    """Asks how much to add at each side, in units of the page."""

    def __init__(self, editor: EditorState) -> None:
        super().__init__(editor.view)
        self.setWindowTitle("Resize page")
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self._editor, self._preview, self._summary = editor, _Preview(editor), QLabel()
        self.sides = {side: self._side(side) for side in _CELLS}
        grid = QGridLayout()
        grid.addWidget(self._preview, 1, 1)
        for side, cell in _CELLS.items():
            grid.addWidget(self.sides[side], *cell, Qt.AlignmentFlag.AlignCenter)
        buttons = QDialogButtonBox(
            QDialogButtonBox.StandardButton.Ok | QDialogButtonBox.StandardButton.Cancel
        )
        buttons.accepted.connect(self.accept)
        buttons.rejected.connect(self.reject)
        self.accepted.connect(self._resize)
        note = QLabel("Add room at each side, or trim it with a negative number.")
        self.setLayout(column(note, grid, self._summary, buttons, margin=DIALOG_MARGIN))
        self.sides["Left"].selectAll()
        self._show()

    def _side(self, side: str) -> QSpinBox:
        map, box = self._editor.map, QSpinBox(self)
        box.setRange(-map.size[side in ("Top", "Bottom")] // map.grid, MAX_PAGE_STEPS // map.grid)
        box.setSingleStep(max(1, min(map.size) // map.grid // 20))
        box.setAccessibleName(side)
        box.valueChanged.connect(self._show)
        return box

    def _show(self) -> None:
        map = self._editor.map
        left, top, right, bottom = (box.value() * map.grid for box in self.sides.values())
        self._preview.page = page = QRectF(0, 0, *map.size).adjusted(-left, -top, right, bottom)
        self._preview.update()
        size = f"{page.width() / map.grid:,.0f} × {page.height() / map.grid:,.0f}"
        self._summary.setText(f"The page will be {size}. Provinces at an edge extend to the new edge.")

    def _resize(self) -> None:
        page = self._preview.page.toRect()
        size, offset = (page.width(), page.height()), (-page.x(), -page.y())
        if (size, offset) != (self._editor.map.size, (0, 0)):
            self._editor.apply("Resize page", lambda map: edits.resize_page(map, size, offset))
