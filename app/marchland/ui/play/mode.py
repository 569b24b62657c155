"""Play mode: the map, the pane beside it and the timeline under it."""

from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtGui import QAction, QShortcut
from PySide6.QtWidgets import QMenu, QWidget, QWidgetAction

from marchland.game.view import Stage
from marchland.ui.app.documents import GameDocument
from marchland.ui.app.mode import Mode
from marchland.ui.play.actions import PlayActions
from marchland.ui.play.history_page import GameOver
from marchland.ui.play.hot_seat import Curtain
from marchland.ui.play.labels import LabelChoice
from marchland.ui.play.model import PlayModel
from marchland.ui.play.order_tool import OrderTool
from marchland.ui.play.pane import NextButton, Pane
from marchland.ui.play.results_tool import ResultsTool
from marchland.ui.play.sandbox import PlaceTool
from marchland.ui.play.timeline import Timeline
from marchland.ui.widgets.actions import Entries
from marchland.ui.widgets.layouts import action_button, column, row, widget_of


class PlayMode(Mode):
    def __init__(self, document: GameDocument) -> None:
        super().__init__(document)
        self.document = document
        model = self.model = PlayModel(document, self)
        commands = self.commands = PlayActions(self, model, self._enter_typed)
        self.pane, self.timeline = Pane(model, commands), Timeline(model)
        self.ordering = OrderTool(model, self.view, self._type_on)
        self.reviewing = ResultsTool(model, self.view)
        self.placing = PlaceTool(self.pane.sandbox, self.view)
        self.curtain = Curtain(model, self.view, NextButton(commands.go_on))
        self.ending = GameOver(model, self.view, commands.resume.trigger)
        self._menus = commands.menus()
        way = commands.way.menuAction()
        tools = way, commands.seats, None, commands.paste, commands.suggest, commands.preview
        self._tools = [each and self._with_text(each) for each in tools]
        self._drawn_for: object = None
        self._labels = LabelChoice(self)
        self._lay_out()
        self._connect()
        self._show_map()

    def _with_text(self, action: QAction) -> QAction:
        holder = QWidgetAction(self)
        holder.setDefaultWidget(made := action_button(action, text=True))
        # A toolbar enables the widget as its holder is, whatever the button's own action says.
        holder.setEnabled(made.isEnabled())
        action.enabledChanged.connect(holder.setEnabled)
        return holder

    def _lay_out(self) -> None:
        commands = self.commands.history
        steps = [action_button(each) for each in (commands.earlier, commands.later, commands.latest)]
        self.branch_button = action_button(commands.branches.menuAction(), text=True)
        self.branch_button.setMaximumWidth(220)
        self.retry_button = action_button(commands.retry, text=True)
        strip = row(
            *steps, self.timeline, self.retry_button, self.branch_button, margin=(4, 1, 4, 0), spacing=0
        )
        self.takeCentralWidget()
        self.setCentralWidget(widget_of(column(self.ordering.bar, self.view, strip, spacing=0)))
        self.view.show()
        self.dock = self.add_dock("Game", self.pane)
        self.dock.setTitleBarWidget(QWidget())

    def _connect(self) -> None:
        model, pane = self.model, self.pane
        self.commands.save_asked.connect(self.save_asked)
        model.changed.connect(self._show_map)
        self._labels.changed.connect(self._show_map)
        model.changed.connect(self.history_changed)
        model.resolved.connect(self._present_results)
        model.said.connect(self.view.notify)
        model.viewer_changed.connect(self._forget_viewer)
        pane.clock.time_is_up.connect(pane.line.enter_typed)
        model.focused.connect(self._reveal)
        pane.tabs.currentChanged.connect(self._show_map)
        pane.orders.opened.connect(self._open_row)
        pane.line.pasted.connect(self.commands.open_paste)
        pane.line.left.connect(self.view.setFocus)
        pane.go_on.clicked.connect(lambda: self.view.setFocus())
        self.commands.type.triggered.connect(lambda: self._type_on(""))
        for key, by in (("Tab", 1), ("Shift+Tab", -1)):
            QShortcut(key, self.view, partial(self._cycle, by)).setContext(Qt.ShortcutContext.WidgetShortcut)
        QShortcut("F6", self, self._swap_focus)

    def _show_map(self) -> None:
        shown, scene = self.model.snapshot, self.model.snapshot.view.scene
        tool: OrderTool | ResultsTool | PlaceTool = self.ordering
        if shown.showing.past is not None:
            tool = self.reviewing
        elif self.pane.tabs.currentWidget() is self.pane.sandbox:
            tool = self.placing
            scene = self.document.session.past(shown.moment, shown.viewer, Stage.POSITION).scene
        if self.view.tool is not tool and self.view.tool is self.ordering:
            self.ordering.deactivate()
        if (occasion := (shown.viewer, shown.moment, tool)) != self._drawn_for:
            # What is cached may be the last player's orders, or an earlier phase's units.
            self._drawn_for = occasion
            self.view.forget_pieces()
            self.reviewing.deactivate()
        self.view.show_map(self._labels.applied_to(self.model.map), scene)
        self.view.set_tool(tool)

    def _present_results(self) -> None:
        self._forget_message()
        if self.pane.tabs.currentWidget() is not self.pane.history:
            self.pane.tabs.setCurrentIndex(0)
        if not self.timeline.hasFocus():
            self.view.setFocus()
        self.reviewing.play()

    def _forget_viewer(self) -> None:
        """Where the last player had zoomed in would give their plans away."""
        self._forget_message()
        self.view.fit(glide=False)
        self.view.setFocus()

    def _enter_typed(self) -> bool:
        """Give what is typed in a form or on the order line. If the line cannot be read, say so."""
        if (field := self.focusWidget()) and self.pane.notes.isAncestorOf(field):
            self.view.setFocus()  # A field is sent as it loses the keyboard.
        if not (entered := self.pane.line.enter_typed()):
            self._type_on("")
            self.view.refuse(
                f"“{self.pane.line.edit.text()}” is not an order yet. Finish it, or press Escape."
            )
        return entered

    def _forget_message(self) -> None:
        self.view.toast.clear()
        self.view.toast.hide()

    def _reveal(self) -> None:
        if self.pane.orders.hasFocus() and self.view.drawing.has(self.model.unit):
            self.view.reveal(self.view.drawing.unit_position(self.model.unit))

    def _open_row(self, seat: str, at: str) -> None:
        if self.model.screen.curtained:
            self.commands.sit(seat)
        elif self.model.snapshot.showing.past is None and seat in self.model.snapshot.bots:
            self.commands.seats.trigger()
        elif self.model.snapshot.showing.past is not None:
            self.view.zoom_to_provinces([at, *(asked.culprits if (asked := self.model.explained) else ())])
        else:
            self.view.setFocus()
            self.ordering.begin(seat, at)

    def _type_on(self, text: str) -> None:
        self.dock.show()
        self.pane.tabs.setCurrentIndex(0)
        self.pane.line.type_on(text)

    def _cycle(self, by: int) -> None:
        if isinstance(self.view.tool, OrderTool | ResultsTool) and self.view.tool.cycle(by):
            return
        self.focusNextPrevChild(by > 0)

    def _swap_focus(self) -> None:
        """Tab goes round the units while the map has the keyboard, so this is the quick way out of it."""
        if self.view.hasFocus():
            self.dock.show()
            self.pane.take_focus()
        else:
            self.view.setFocus()

    def view_entries(self) -> Entries:
        return [self._labels.menu]

    def menus(self) -> list[QMenu]:
        return self._menus

    def toolbar_entries(self) -> list[QAction | None]:
        return self._tools

    def undo_label(self) -> str | None:
        return self.model.snapshot.undo_label

    def redo_label(self) -> str | None:
        return self.model.snapshot.redo_label

    def undo(self) -> None:
        self.model.controller.undo(self.model.snapshot.viewer)

    def redo(self) -> None:
        self.model.controller.redo(self.model.snapshot.viewer)

    def export_viewers(self) -> tuple[str, ...]:
        return self.model.snapshot.export_viewers

    def phase_shown(self) -> str | None:
        from marchland.ui.dialogs.export.form import PREVIEWED

        shown = self.model.snapshot
        if shown.showing.preview and shown.seats and not shown.no_preview:
            return PREVIEWED
        return None if shown.showing.past is None else shown.view.phase

    def shut(self) -> None:
        super().shut()
        self.commands.phones.stop()
        self.commands.bots.shut()

    def commit_typing(self) -> None:
        super().commit_typing()
        self.pane.line.enter_typed()

    def leave(self) -> None:
        super().leave()
        self.commands.bots.stop()
        self.pane.line.enter_typed()
        self.model.screen.stand_up()
