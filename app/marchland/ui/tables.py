"""What every table of figures starts from."""

from PySide6.QtWidgets import QTableView

from marchland.ui.tones import sized


def set_plainly(table: QTableView) -> None:
    """Close, striped rows under small headings, with no grid and no frame. Tab leaves the table."""
    table.setShowGrid(False)
    table.setWordWrap(False)
    table.setTabKeyNavigation(False)
    table.setAlternatingRowColors(True)
    table.setFrameShape(table.Shape.NoFrame)
    table.setHorizontalScrollMode(table.ScrollMode.ScrollPerPixel)
    table.horizontalScrollBar().rangeChanged.connect(table.updateGeometry)
    table.verticalHeader().hide()
    table.verticalHeader().setMinimumSectionSize(0)
    table.verticalHeader().setDefaultSectionSize(table.fontMetrics().height() + 6)
    table.horizontalHeader().setFont(sized(table.font(), 0.92))
    table.horizontalHeader().setHighlightSections(False)


def height_for(table: QTableView, rows: int) -> int:
    """With the headings, and with the scroll bar if the table is too wide."""
    bar = table.horizontalScrollBar()
    height = table.horizontalHeader().sizeHint().height() + rows * table.verticalHeader().defaultSectionSize()
    return height + (bar.sizeHint().height() if bar.maximum() else 0)


def spread(table: QTableView, widths: list[int]) -> None:
    """Give each column its width, and an equal share of any that is spare."""
    spare = max(table.viewport().width() - sum(widths), 0)
    for number, width in enumerate(widths):
        table.setColumnWidth(number, width + (spare + number) // len(widths))
