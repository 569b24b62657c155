"""Play mode: the map, the pane beside it and the timeline under it."""

from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtGui import QAction, QShortcut
from PySide6.QtWidgets import QMenu, QWidget, QWidgetAction

from marchland.game import Stage
from marchland.ui.layouts import action_button, column, row
from marchland.ui.shell.documents import GameDocument
from marchland.ui.shell.mode import Mode
from marchland.ui.table.commands import Commands
from marchland.ui.table.curtain import Curtain
from marchland.ui.table.ending import Ending
from marchland.ui.table.ordering import OrderTool
from marchland.ui.table.pane import GoOn, Pane
from marchland.ui.table.reviewing import ReviewTool
from marchland.ui.table.sandbox import PlaceTool
from marchland.ui.table.sitting import Sitting
from marchland.ui.table.timeline import Timeline


class PlayMode(Mode):
    def __init__(self, document: GameDocument) -> None:
        super().__init__(document)
        self.document = document
        sitting = self.sitting = Sitting(document, self)
        commands = self.commands = Commands(self, sitting)
        self.pane, self.timeline = Pane(sitting, commands), Timeline(sitting)
        self.ordering = OrderTool(sitting, self.view, self._type_on)
        self.reviewing = ReviewTool(sitting, self.view)
        self.placing = PlaceTool(self.pane.sandbox, self.view)
        self.curtain = Curtain(sitting, self.view, GoOn(commands.go_on))
        self.ending = Ending(sitting, self.view, commands.resume.trigger)
        self._menus = commands.menus()
        self._tools = [
            each and self._with_text(each)
            for each in (
                commands.way.menuAction(),
                commands.seats,
                None,
                commands.paste,
                commands.suggest,
                commands.preview,
            )
        ]
        self._drawn_for: object = None
        self._lay_out()
        self._connect()
        self._show()

    def _with_text(self, action: QAction) -> QAction:
        holder = QWidgetAction(self)
        holder.setDefaultWidget(made := action_button(action, text=True))
        # A toolbar enables the widget as its holder is, whatever the button's own action says.
        holder.setEnabled(made.isEnabled())
        action.enabledChanged.connect(holder.setEnabled)
        return holder

    def _lay_out(self) -> None:
        commands, centre = self.commands, QWidget()
        steps = [action_button(each) for each in (commands.earlier, commands.later, commands.latest)]
        self.branch_button = action_button(commands.branches.menuAction(), text=True)
        self.branch_button.setMaximumWidth(220)
        self.retry_button = action_button(commands.retry, text=True)
        strip = row(*steps, self.timeline, self.retry_button, self.branch_button, spacing=0)
        strip.setContentsMargins(4, 1, 4, 0)
        self.takeCentralWidget()
        centre.setLayout(column(self.view, strip, spacing=0))
        self.setCentralWidget(centre)
        self.view.show()
        self.dock = self.add_dock("Game", self.pane)
        self.dock.setTitleBarWidget(QWidget())

    def _connect(self) -> None:
        sitting, pane = self.sitting, self.pane
        sitting.changed.connect(self._show)
        sitting.changed.connect(self.history_changed)
        sitting.resolved.connect(self._present_results)
        sitting.said.connect(self.view.notify)
        sitting.viewer_changed.connect(self._forget_message)
        sitting.viewer_changed.connect(self.view.setFocus)
        sitting.focused.connect(self._reveal)
        pane.tabs.currentChanged.connect(self._show)
        pane.orders.opened.connect(self._open_row)
        pane.line.pasted.connect(self.commands.open_paste)
        pane.line.left.connect(self.view.setFocus)
        pane.go_on.clicked.connect(lambda: self.view.setFocus())
        self.commands.type.triggered.connect(lambda: self._type_on(""))
        for key, by in (("Tab", 1), ("Shift+Tab", -1)):
            QShortcut(key, self.view, partial(self._cycle, by)).setContext(Qt.ShortcutContext.WidgetShortcut)
        QShortcut("F6", self, self._swap_focus)

    def _show(self) -> None:
        sitting, scene = self.sitting, self.sitting.shown.scene
        tool: OrderTool | ReviewTool | PlaceTool = self.ordering
        if sitting.reviewing is not None:
            tool = self.reviewing
        elif self.pane.tabs.currentWidget() is self.pane.sandbox:
            tool, scene = (
                self.placing,
                sitting.session.past(sitting.moment, sitting.viewer, Stage.POSITION).scene,
            )
        if self.view.tool is not tool and self.view.tool is self.ordering:
            self.ordering.put_away()
        if (occasion := (sitting.viewer, sitting.moment, tool)) != self._drawn_for:
            # What is cached may be the last player's orders, or an earlier phase's units.
            self._drawn_for = occasion
            self.view.forget_pieces()
            self.reviewing.put_away()
        self.view.show_map(sitting.map, scene)
        self.view.set_tool(tool)

    def _present_results(self) -> None:
        self._forget_message()
        if self.pane.tabs.currentWidget() is not self.pane.history:
            self.pane.tabs.setCurrentIndex(0)
        if not self.timeline.hasFocus():
            self.view.setFocus()
        self.reviewing.play()

    def _forget_message(self) -> None:
        self.view.toast.clear()
        self.view.toast.hide()

    def _reveal(self) -> None:
        if self.pane.orders.hasFocus() and self.view.drawing.has(self.sitting.unit):
            self.view.reveal(self.view.drawing.unit_spot(self.sitting.unit))

    def _open_row(self, seat: str, at: str) -> None:
        if self.sitting.curtained:
            self.sitting.sit(seat)
        elif self.sitting.reviewing is None and seat in self.sitting.session.bots:
            self.commands.seats.trigger()
        elif self.sitting.reviewing is not None:
            self.view.zoom_to_provinces([at, *(asked.culprits if (asked := self.sitting.explained) else ())])
        else:
            self.view.setFocus()
            self.ordering.begin(seat, at)

    def _type_on(self, text: str) -> None:
        self.dock.show()
        self.pane.tabs.setCurrentIndex(0)
        self.pane.line.type_on(text)

    def _cycle(self, by: int) -> None:
        if isinstance(self.view.tool, OrderTool | ReviewTool) and self.view.tool.cycle(by):
            return
        self.focusNextPrevChild(by > 0)

    def _swap_focus(self) -> None:
        """Tab goes round the units while the map has the keyboard, so this is the quick way out of it."""
        if self.view.hasFocus():
            self.dock.show()
            self.pane.take_focus()
        else:
            self.view.setFocus()

    def menus(self) -> list[QMenu]:
        return self._menus

    def toolbar_entries(self) -> list[QAction | None]:
        return self._tools

    def undo_label(self) -> str | None:
        return self.sitting.steps.undo_label

    def redo_label(self) -> str | None:
        return self.sitting.steps.redo_label

    def undo(self) -> None:
        self.sitting.undo()

    def redo(self) -> None:
        self.sitting.redo()

    def viewer(self) -> str:
        return self.sitting.viewer

    def phase_shown(self) -> str | None:
        from marchland.ui.export.form import PREVIEWED

        sitting = self.sitting
        if sitting.previewing and sitting.seats and not sitting.no_preview:
            return PREVIEWED
        return None if sitting.reviewing is None else sitting.shown.phase

    def shut(self) -> None:
        super().shut()
        self.commands.thinking.shut()

    def leave(self) -> None:
        super().leave()
        self.commands.thinking.stop()
        if self.sitting.seated:
            self.sitting.sit(None)
