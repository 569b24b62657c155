"""The pane beside the map: the phase, its orders and panels, and the button that goes on."""

from collections.abc import Sequence
from itertools import pairwise

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QAction, QKeySequence, QMouseEvent, QResizeEvent
from PySide6.QtWidgets import QLabel, QLineEdit, QPushButton, QSizePolicy, QTabWidget, QWidget

from marchland.game import MASTER, Mode, Stage, standings_table
from marchland.game.view import FormPanel, Panel, SeriesPanel, TablePanel
from marchland.prose import capitalised
from marchland.ui.layouts import Card, action_button, column, row
from marchland.ui.shell.widgets import flat_tabs, label
from marchland.ui.table.commands import Commands
from marchland.ui.table.curtain import Clock
from marchland.ui.table.ending import verdict
from marchland.ui.table.history import HistoryPage
from marchland.ui.table.order_line import OrderLine
from marchland.ui.table.order_list import OrderList
from marchland.ui.table.panels import Panels
from marchland.ui.table.rows import summary
from marchland.ui.table.sandbox import SandboxPage
from marchland.ui.table.sitting import Sitting
from marchland.ui.tones import inked, status_tone

_WIDTH = 340
_SHORT_LIST = 15


class GoOn(QPushButton):
    """The big button, which says and does whatever the action does."""

    def __init__(self, action: QAction) -> None:
        super().__init__(action.text())
        self.setObjectName("primary")
        self.setMinimumHeight(32)
        self.setToolTip(action.shortcut().toString(QKeySequence.SequenceFormat.NativeText))
        self.clicked.connect(action.trigger)
        action.changed.connect(lambda: self.setText(action.text()))

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        """The second click would do the next thing too, such as showing the next player's orders."""


class Why(Card):
    """The answer to "why?" for the order that is picked out."""

    def __init__(self, sitting: Sitting) -> None:
        super().__init__()
        self._sitting = sitting
        self.order, self.text = QLabel(textFormat=Qt.TextFormat.RichText, wordWrap=True), label()
        self.text.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self.setLayout(column(self.order, self.text, margin=9, spacing=3))
        self.setAccessibleName("Why")
        sitting.changed.connect(self._follow)
        sitting.focused.connect(self._follow)
        self._follow()

    def _follow(self) -> None:
        result = self._sitting.explained
        self.setVisible(bool(result and result.why))
        word_for = self._sitting.shown.scene.word_for
        order = self._sitting.worded(result.order) if result else ""
        heading = result and inked(f"{order}: {word_for(result.status)}", status_tone(result.status))
        self.order.setText(f"<b>{heading}</b>" if heading else "")
        self.text.setText(capitalised(result.why) if result else "")


class Pane(QWidget):
    def __init__(self, sitting: Sitting, commands: Commands) -> None:
        super().__init__()
        self._sitting, self._thinking = sitting, commands.thinking
        self.title, self.state = label(scale=1.25, bold=True), label(quiet=True)
        self.clock = Clock(sitting)
        self.orders, self.line, self.why = OrderList(sitting), OrderLine(sitting), Why(sitting)
        self.notes, self.figures = Panels(self._submit), Panels()
        self.notes.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Maximum)
        self.history, self.sandbox = HistoryPage(sitting), SandboxPage(sitting)
        self.go_on = GoOn(commands.go_on)
        self.go_back = action_button(back := commands.go_back, text=True)
        self.go_back.hide()
        back.visibleChanged.connect(lambda: self.go_back.setVisible(back.isVisible()))
        self.branch = QLineEdit(placeholderText="Name the new branch (optional)", maxLength=60)
        self.branch.setAccessibleName("Name of the new branch")
        self.branch.textEdited.connect(lambda name: setattr(sitting, "branch_name", name))
        self.review_bar = QWidget()
        stages = [action_button(stage) for stage in commands.stages.values()]
        copy = action_button(commands.copy.menuAction(), text=True)
        self.review_bar.setLayout(row(*stages, None, copy, spacing=2))
        self.tabs = self._make_tabs()
        heading = row(column(self.title, self.state, spacing=1), self.clock, margin=10)
        heading.setStretch(0, 1)
        heading.setContentsMargins(10, 8, 10, 2)
        foot = column(self.branch, self.go_back, self.go_on, margin=8)
        self.setLayout(column(heading, self.tabs, foot, spacing=0))
        self.setMinimumWidth(270)
        for first, second in pairwise((self.tabs.tabBar(), self.orders, self.line.edit, *stages, copy)):
            self.setTabOrder(first, second)
        sitting.viewer_changed.connect(self._forget)
        sitting.changed.connect(self._follow)
        sitting.focused.connect(self._show_notes)
        commands.thinking.changed.connect(self._show_state)
        self._follow()

    def sizeHint(self) -> QSize:
        return QSize(_WIDTH, 600)

    def take_focus(self) -> None:
        (self.orders if self.orders.isVisible() else self.tabs.tabBar()).setFocus()

    def _make_tabs(self) -> QTabWidget:
        self.order_page = QWidget()
        foot = column(self.why, self.line, self.review_bar)
        foot.setContentsMargins(8, 0, 8, 0)
        page = column(self.orders, self.notes, None, foot)
        page.setStretch(0, 1)
        self.orders.setMinimumHeight(120)
        self.order_page.setLayout(page)
        tabs = flat_tabs("Game")
        tabs.tabBar().setFocusPolicy(Qt.FocusPolicy.TabFocus)
        pages = {
            "Orders": self.order_page,
            "Figures": self.figures,
            "History": self.history,
            "Position": self.sandbox,
        }
        for name, widget in pages.items():
            tabs.addTab(widget, name)
        return tabs

    def _follow(self) -> None:
        sitting = self._sitting
        self.title.setText(sitting.shown.title)
        self._show_state()
        self.line.setVisible(bool(sitting.seats))
        self.branch.setVisible(sitting.retrying)
        if self.branch.text() != sitting.branch_name:
            self.branch.setText(sitting.branch_name)
        self.review_bar.setVisible(sitting.reviewing is not None)
        self.orders.setVisible(bool(self.orders.rows))
        figures = [panel for panel in self._panels() if _is_figure(panel)]
        self.figures.show_panels(figures, sitting.board)
        self._offer(self.figures, bool(figures))
        editable = sitting.way is Mode.SANDBOX and bool(sitting.board.kinds)
        self._offer(self.sandbox, editable and sitting.reviewing is None)
        self._show_notes()

    def _panels(self) -> Sequence[Panel]:
        """A resolved phase has its position's figures too, so that their tab does not come and go."""
        sitting = self._sitting
        if sitting.reviewing is None or sitting.stage is Stage.AFTER:
            return sitting.shown.panels
        stage = Stage.POSITION if sitting.stage is Stage.ORDERS else Stage.AFTER
        return sitting.session.past(sitting.reviewing, sitting.viewer, stage).panels

    def _offer(self, page: QWidget, offered: bool) -> None:
        if not offered and self.tabs.currentWidget() is page:
            self.tabs.setCurrentIndex(0)
        if self.tabs.isTabVisible(index := self.tabs.indexOf(page)) != offered:
            self.tabs.setTabVisible(index, offered)

    def _show_state(self) -> None:
        self.state.setText(self._thinking.progress or self._state())

    def _state(self) -> str:
        sitting, session = self._sitting, self._sitting.session
        if sitting.reviewing is not None:
            return "Resolved. Click an order to ask why." if sitting.shown.results else "Resolved"
        if session.over:
            return verdict(sitting)
        if sitting.curtained:
            seats, waiting = len(sitting.rota.seats), len(sitting.rota.waiting)
            return f"Hot seat: {seats - waiting} of {seats} ready"
        if sitting.only_bots_act:
            return "Only bots order in this phase"
        own = sitting.seated or (sitting.lone if session.record.copy_for is None else None)
        parts = [sitting.name(own)] if own else []
        if (owner := session.record.copy_for) is not None:
            parts.append(f"{sitting.name(owner)}'s copy" if owner else "Public copy")
        if sitting.retrying:
            parts.append("Trying again")
        if session.writing_ahead:
            parts.append("Others' changes unseen")
        if sitting.previewing and not sitting.no_preview:
            parts.append("Preview")
        return " · ".join([*parts, summary(self.orders.rows) or "Nothing is missing"])

    def _show_notes(self) -> None:
        """Texts, and the forms of the active seat and the game master, stand under the orders."""
        sitting = self._sitting
        fillers = {sitting.active} if sitting.present else set()
        if sitting.viewer == MASTER and sitting.reviewing is None:
            fillers.add(MASTER)
        notes = [
            panel
            for panel in sitting.shown.panels
            if (panel.seat in fillers if isinstance(panel, FormPanel) else not _is_figure(panel))
        ]
        if sitting.session.over and sitting.reviewing is None:
            notes.insert(0, standings_table(sitting.session.standings(), sitting.board))
        self.notes.show_panels(notes, sitting.board)
        self.notes.setVisible(bool(notes))
        self._share_height()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._share_height()

    def _share_height(self) -> None:
        """Long notes scroll, so that they do not crowd out a long list."""
        self.notes.setMaximumHeight(
            self.height() * 2 // 5 if len(self.orders.rows) > _SHORT_LIST else self.height()
        )

    def _submit(self, form: FormPanel, text: str) -> str:
        readings = self._sitting.give(form.seat, text, None if form.button else (form.seat, form.title))
        return next((reading.problem for reading in readings if reading.problem), "")

    def _forget(self) -> None:
        for panels in (self.notes, self.figures):
            panels.show_panels((), self._sitting.board)
        self.tabs.setCurrentIndex(0)


def _is_figure(panel: Panel) -> bool:
    return isinstance(panel, TablePanel | SeriesPanel)
