"""The pane beside the map: the phase, its orders and panels, and the button that goes on."""

from itertools import pairwise

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QAction, QKeySequence, QMouseEvent, QResizeEvent
from PySide6.QtWidgets import QLabel, QPushButton, QSizePolicy, QTabWidget, QToolButton, QWidget

from marchland.game import MASTER
from marchland.game.order_rows import summary
from marchland.game.record import Mode
from marchland.game.report import standings_table
from marchland.game.snapshot import Snapshot
from marchland.game.view import FormPanel, Panel, SeriesPanel, TablePanel
from marchland.ui.overrides import qt_override
from marchland.ui.play.actions import PlayActions
from marchland.ui.play.deals_page import DealsPage
from marchland.ui.play.history_page import HistoryPage
from marchland.ui.play.hot_seat import Clock
from marchland.ui.play.model import PlayModel
from marchland.ui.play.order_line import OrderLine
from marchland.ui.play.order_list import OrderList
from marchland.ui.play.panels import Panels
from marchland.ui.play.sandbox import SandboxPage
from marchland.ui.widgets.colours import coloured, status_colour
from marchland.ui.widgets.controls import flat_tabs, label
from marchland.ui.widgets.layouts import Card, action_button, column, row, widget_of
from marchland.wording import capitalised

_WIDTH = 340
_SHORT_LIST = 15


class NextButton(QPushButton):
    """The big button, which says and does whatever the action does."""

    def __init__(self, action: QAction) -> None:
        super().__init__(action.text())
        self.setObjectName("primary")
        self.setMinimumHeight(32)
        self.setToolTip(action.shortcut().toString(QKeySequence.SequenceFormat.NativeText))
        self.clicked.connect(action.trigger)
        action.changed.connect(lambda: self.setText(action.text()))

    @qt_override
    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        """The second click would do the next thing too, such as showing the next player's orders."""


class Explanation(Card):
    """The answer to "why?" for the order that is picked out."""

    def __init__(self, model: PlayModel) -> None:
        super().__init__()
        self._model = model
        self.order = QLabel(textFormat=Qt.TextFormat.RichText, wordWrap=True)
        self.text = label(selectable=True)
        self.setLayout(column(self.order, self.text, margin=9, spacing=3))
        self.setAccessibleName("Why")
        model.changed.connect(self._follow)
        model.focused.connect(self._follow)
        self._follow()

    def _follow(self) -> None:
        result = self._model.explained
        self.setVisible(bool(result and result.why))
        word_for = self._model.snapshot.view.word_for
        order = self._model.snapshot.worded(result.order) if result else ""
        heading = result and coloured(f"{order}: {word_for(result)}", status_colour(result.status))
        self.order.setText(f"<b>{heading}</b>" if heading else "")
        self.text.setText(capitalised(result.why) if result else "")


class Pane(QWidget):
    def __init__(self, model: PlayModel, actions: PlayActions) -> None:
        super().__init__()
        self._model, self._bots = model, actions.bots
        self.title, self.state = label(scale=1.25, bold=True), label(quiet=True)
        self.clock = Clock(model)
        self.orders, self.line, self.why = OrderList(model), OrderLine(model), Explanation(model)
        self.notes, self.figures = Panels(self._submit), Panels()
        self.notes.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Maximum)
        self.history, self.sandbox = HistoryPage(model), SandboxPage(model)
        self.deals = DealsPage(model)
        self.go_on = NextButton(actions.go_on)
        self.go_back = _button_while_visible(actions.go_back)
        self.branch = actions.history.branch_name
        self.to_real = _button_while_visible(actions.history.to_real)
        stages = [action_button(stage) for stage in actions.history.stages.values()]
        copy = action_button(actions.copy.menuAction(), text=True)
        self.review_bar = widget_of(row(*stages, None, copy, spacing=2))
        self.tabs = self._make_tabs()
        heading = row((column(self.title, self.state, spacing=1), 1), self.clock, margin=(10, 8, 10, 2))
        foot = column(self.branch, self.to_real, self.go_back, self.go_on, margin=8)
        self.setLayout(column(heading, self.tabs, foot, spacing=0))
        self.setMinimumWidth(270)
        for first, second in pairwise((self.tabs.tabBar(), self.orders, self.line.edit, *stages, copy)):
            self.setTabOrder(first, second)
        model.viewer_changed.connect(self._forget_viewer)
        model.changed.connect(self._follow)
        model.focused.connect(self._show_notes)
        actions.bots.changed.connect(self._show_state)
        self._follow(model.snapshot)

    @qt_override
    def sizeHint(self) -> QSize:
        return QSize(_WIDTH, 600)

    def take_focus(self) -> None:
        (self.orders if self.orders.isVisible() else self.tabs.tabBar()).setFocus()

    def _make_tabs(self) -> QTabWidget:
        foot = column(self.why, self.line, self.review_bar, margin=(8, 0, 8, 0))
        self.order_page = widget_of(column((self.orders, 1), self.notes, None, foot))
        self.orders.setMinimumHeight(120)
        tabs = flat_tabs("Game")
        tabs.tabBar().setFocusPolicy(Qt.FocusPolicy.TabFocus)
        pages = {
            "Orders": self.order_page,
            "Deals": self.deals,
            "Figures": self.figures,
            "History": self.history,
            "Position": self.sandbox,
        }
        for name, widget in pages.items():
            tabs.addTab(widget, name)
        return tabs

    def _follow(self, shown: Snapshot) -> None:
        self.title.setText(shown.view.title)
        self._show_state()
        self.line.setVisible(bool(shown.seats))
        self.review_bar.setVisible(shown.showing.past is not None)
        self.orders.setVisible(bool(self.orders.rows))
        figures = [panel for panel in shown.figures if _is_figure(panel)]
        self.figures.show_panels(figures, shown.board)
        self._show_tab(self.figures, bool(figures))
        self._show_tab(self.deals, shown.deals is not None)
        waiting = shown.deals.waiting if shown.deals else 0
        self.tabs.setTabText(self.tabs.indexOf(self.deals), f"Deals ({waiting})" if waiting else "Deals")
        editable = shown.mode is Mode.SANDBOX and shown.viewer == MASTER and bool(shown.board.kinds)
        self._show_tab(self.sandbox, editable and shown.showing.past is None)
        self._show_notes()

    def _show_tab(self, page: QWidget, offered: bool) -> None:
        if not offered and self.tabs.currentWidget() is page:
            self.tabs.setCurrentIndex(0)
        if self.tabs.isTabVisible(index := self.tabs.indexOf(page)) != offered:
            self.tabs.setTabVisible(index, offered)

    def _show_state(self) -> None:
        self.state.setText(self._bots.progress or self._state())

    def _state(self) -> str:
        shown, screen = self._model.snapshot, self._model.screen
        parts = ["Correcting"] if screen.correcting else ["What-if"] if shown.what_if else []
        if shown.showing.past is not None:
            parts.append("Resolved. Click an order to ask why." if shown.view.results else "Resolved")
        elif shown.public.over:
            parts.append(shown.verdict)
        elif screen.curtained:
            done = len(shown.acting) - len(shown.waiting)
            ready = f"{'Phones' if screen.hosting else 'Hot seat'}: {done} of {len(shown.acting)} done"
            parts.append(ready if shown.taking_turns else "Secrets are hidden")
        elif shown.only_bots_act:
            parts.append("Only bots order in this phase")
        else:
            if shown.copy_for is not None:
                parts.append(f"{shown.name(shown.copy_for)}'s copy" if shown.copy_for else "Public copy")
            elif shown.taking_turns or shown.viewer != MASTER:
                parts.append(shown.name(shown.viewer))
            if shown.showing.ahead and (shown.viewer != MASTER or shown.bots):
                parts.append("Others' changes unseen")
            if shown.showing.preview and not shown.no_preview:
                parts.append("Preview")
            parts.append(summary(self.orders.rows) or "Nothing is missing")
        return " · ".join(parts)

    def _show_notes(self) -> None:
        """Texts, and the forms of the active seat and the game master, stand under the orders."""
        shown = self._model.snapshot
        fillers = {self._model.active} if shown.present else set()
        if shown.viewer == MASTER and shown.showing.past is None:
            fillers.add(MASTER)
        notes = [
            panel
            for panel in shown.view.panels
            if (panel.seat in fillers if isinstance(panel, FormPanel) else not _is_figure(panel))
        ]
        if shown.public.over and shown.showing.past is None:
            notes.insert(0, standings_table(shown.standings, shown.board))
        self.notes.show_panels(notes, shown.board)
        self.notes.setVisible(bool(notes))
        self._share_height()

    @qt_override
    def resizeEvent(self, event: QResizeEvent) -> None:
        self._share_height()

    def _share_height(self) -> None:
        """Long notes scroll, so that they do not crowd out a long list."""
        self.notes.setMaximumHeight(
            self.height() * 2 // 5 if len(self.orders.rows) > _SHORT_LIST else self.height()
        )

    def _submit(self, form: FormPanel, text: str) -> str:
        readings = self._model.give(form.seat, text, None if form.button else (form.seat, form.title))
        return next((reading.problem for reading in readings if reading.problem), "")

    def _forget_viewer(self) -> None:
        for panels in (self.notes, self.figures):
            panels.show_panels((), self._model.snapshot.board)
        self.tabs.setCurrentIndex(0)


def _button_while_visible(action: QAction) -> QToolButton:
    made = action_button(action, text=True)
    if not action.isVisible():
        made.hide()
    action.visibleChanged.connect(lambda: made.setVisible(action.isVisible()))
    return made


def _is_figure(panel: Panel) -> bool:
    return isinstance(panel, TablePanel | SeriesPanel)
