"""What all panels share: a title that folds the panel away."""

from html import escape
from typing import Generic, TypeVar

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QSizePolicy, QToolButton, QWidget

from marchland.board import Board
from marchland.game.view import Panel, TextPanel
from marchland.ui.widgets.actions import literal
from marchland.ui.widgets.colours import sized
from marchland.ui.widgets.controls import label
from marchland.ui.widgets.icons import icon
from marchland.ui.widgets.layouts import column, row

P = TypeVar("P", bound=Panel)

# A hanging indent shows where each line starts, once long ones have wrapped.
_PARAGRAPH = '<p style="margin: 0 0 2px 12px; text-indent: -12px">{}</p>'


class Section(QWidget, Generic[P]):
    """Made for one panel, and then given each newer state of it, so that focus and scrolling stay."""

    def __init__(self, panel: P, body: QWidget) -> None:
        super().__init__()
        self.panel, self.body = panel, body
        self.heading = QToolButton(autoRaise=True)
        self.heading.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.heading.setText(literal(panel.title))
        self.heading.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
        self.heading.setFont(sized(self.font(), bold=True))
        self.heading.setMinimumWidth(40)
        self.heading.clicked.connect(lambda: self._unfold(body.isHidden()))
        self.top = row(self.heading, None, spacing=0)
        self.setLayout(column(self.top, body, spacing=2))
        self.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Preferred)
        body.setAccessibleName(panel.title)
        self._unfold(True)

    def show_panel(self, panel: P, board: Board) -> None:
        self.panel = panel

    def _unfold(self, shown: bool) -> None:
        self.body.setVisible(shown)
        self.heading.setIcon(icon("chevron-down" if shown else "chevron-right"))


class TextSection(Section[TextPanel]):
    def __init__(self, panel: TextPanel) -> None:
        self.text = label(selectable=True)
        self.text.setTextFormat(Qt.TextFormat.RichText)
        self.text.setContentsMargins(6, 0, 6, 0)
        super().__init__(panel, self.text)

    def show_panel(self, panel: TextPanel, board: Board) -> None:
        super().show_panel(panel, board)
        self.text.setText(
            "".join(_PARAGRAPH.format(escape(line, quote=False)) for line in panel.text.splitlines())
        )
