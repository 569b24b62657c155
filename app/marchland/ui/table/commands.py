"""Play mode's actions and menus, and which of them can be used now."""

from dataclasses import replace
from functools import partial

from msgspec.structs import replace as changed
from PySide6.QtCore import QObject
from PySide6.QtGui import QAction, QActionGroup
from PySide6.QtWidgets import QApplication, QMenu, QWidget

from marchland.errors import MarchlandError
from marchland.game import MASTER, PUBLIC, Markup, Mode, Stage, standings_table, write_report
from marchland.prose import capitalised
from marchland.ui.shell.actions import action, fill, icon, literal, menu
from marchland.ui.shell.questions import CANCEL, ask
from marchland.ui.table.dialogs import (
    BranchDialog,
    ClockDialog,
    CopyDialog,
    DiceDialog,
    EndDialog,
    SeatsDialog,
)
from marchland.ui.table.onward import next_deed
from marchland.ui.table.paste import PasteDialog
from marchland.ui.table.sending import export_briefings, export_report
from marchland.ui.table.sitting import Sitting
from marchland.ui.table.thinking import Thinking

_WAYS = {
    Mode.OPEN: ("&Open Table", "eye-outline", "One person orders every power"),
    Mode.HOT_SEAT: ("&Hot Seat", "eye-off-outline", "Each power in turn sees only its own orders"),
    Mode.SANDBOX: ("&Sandbox", "flask-outline", "Edit the position, and preview results while ordering"),
}
_MARKUPS = {Markup.TEXT: "As &Text", Markup.MARKDOWN: "As &Markdown", Markup.BBCODE: "As &BBCode"}
_STAGES = {
    Stage.ORDERS: ("Orders", "The orders as they were given"),
    Stage.RESULTS: ("Results", "How each order fared"),
    Stage.AFTER: ("After", "The position that the phase led to"),
}


class Commands(QObject):
    def __init__(self, window: QWidget, sitting: Sitting) -> None:
        super().__init__(window)
        self._window, self._sitting = window, sitting
        self.thinking = Thinking(sitting, self)
        self._make = partial(action, window)
        self._make_order_actions()
        self._make_game_actions()
        self._make_history_actions()
        sitting.changed.connect(self._follow)
        sitting.focused.connect(self._follow_bots)
        self.thinking.changed.connect(self._follow_bots)
        self._follow()

    def _make_order_actions(self) -> None:
        make, sitting = self._make, self._sitting
        self.go_on = make("Resolve", self._go_on, keys=("Ctrl+Return", "Ctrl+Enter"))
        self.go_on.setAutoRepeat(False)
        self.go_back = make("Back", partial(sitting.write_ahead, False), icon_name="arrow-left")
        self.resolve_now = make("Resolve No&w", self.thinking.resolve, hint="Play this one phase at once")
        self.dice = make(
            "Resolve with T&hrows…",
            partial(self.thinking.when_decided, self._ask_for_dice),
            hint="Type in dice thrown at the table",
        )
        self.type = make("&Type an Order", keys=("Ctrl+L", "/"))
        self.paste = make(
            "&Paste Orders…",
            lambda: self.open_paste(QApplication.clipboard().text()),
            icon_name="clipboard-text-outline",
            keys="Ctrl+V",
            hint="Read a message with the orders of one power or of several",
        )
        self.load = make("&Load Orders…", lambda: self.open_paste("").ask_for_file(), keys="Ctrl+Shift+O")
        self.clear = make("&Clear Orders", sitting.clear, icon_name="notification-clear-all")
        self.suggest = make(
            "&Suggest Orders",
            self.thinking.suggest,
            icon_name="lightbulb-on-outline",
            keys="Ctrl+J",
            hint="Have a bot order the units that have no order yet, to fit those that have",
        )
        self.suggest.setIconText("Suggest")
        self.preview = make(
            "Pre&view Results",
            self._preview,
            icon_name="crystal-ball",
            keys="Ctrl+P",
            hint="Show how the orders given so far would fare",
            checked=False,
        )
        self.copies = {markup: make(text, partial(self._copy, markup)) for markup, text in _MARKUPS.items()}
        self.copies[Markup.TEXT].setShortcut("Ctrl+Shift+C")
        self.copy = menu(self._window, "Copy &Report", self.copies.values())
        self.copy.menuAction().setIconText("Copy")
        self.copy.setIcon(icon("content-copy"))

    def _make_game_actions(self) -> None:
        make = self._make
        self.ways = {
            way: make(text, partial(self._set_way, way), icon_name=name, hint=hint)
            for way, (text, name, hint) in _WAYS.items()
        }
        self._exclusive(*self.ways.values())
        self.clock = make("Cloc&k…", partial(self._open, ClockDialog), icon_name="timer-outline")
        self.way = menu(self._window, "Way of Playing", [*self.ways.values(), None, self.clock])
        self.seats = make(
            "Players &and Bots…",
            partial(self._open, SeatsDialog),
            icon_name="robot-outline",
            keys="Ctrl+B",
            hint="Give any power to a bot, or take one over",
        )
        self.seats.setIconText("Players")
        self.end = make("&Draw or Concession…", partial(self._open, EndDialog), icon_name="handshake-outline")
        self.resume = make(
            "Play O&n", lambda: self._sitting.change("Play on", lambda session: session.resume())
        )
        self.player_copy = make("Save a Player's Cop&y…", partial(self._open, CopyDialog))
        self.report = make(
            "Export Report with &Picture…",
            partial(export_report, self._window, self._sitting),
            hint="The public report of the phase, under its picture",
        )
        self.briefings = make(
            "Export &Briefings…",
            partial(export_briefings, self._window, self._sitting),
            hint="A text and a picture for each power, with only what it may know",
        )

    def _make_history_actions(self) -> None:
        make, sitting = self._make, self._sitting
        self.earlier = make(
            "&Previous Phase", partial(sitting.step, -1), icon_name="chevron-left", keys=("Alt+Left", "[")
        )
        self.later = make(
            "&Next Phase", partial(sitting.step, 1), icon_name="chevron-right", keys=("Alt+Right", "]")
        )
        self.latest = make("&Latest Phase", self._to_latest, icon_name="page-last", keys="End")
        self.retry = make(
            "&Try Other Orders",
            lambda: sitting.play_from(sitting.moment),
            icon_name="restore",
            keys="Ctrl+T",
            hint="Play this phase again; other orders start a new branch, and this one is kept",
        )
        self.stages = {
            stage: make(text, partial(sitting.set_stage, stage), hint=hint)
            for stage, (text, hint) in _STAGES.items()
        }
        self._exclusive(*self.stages.values())
        self.rename = make("&Rename Branch…", partial(self._open, BranchDialog))
        self.delete = make("&Delete Branch", self._delete_branch)
        self.branches = menu(self._window, "&Branches")
        self.branches.setIcon(icon("source-branch"))
        self.branches.aboutToShow.connect(self._list_branches)

    def _exclusive(self, *actions: QAction) -> None:
        group = QActionGroup(self)
        for each in actions:
            each.setCheckable(True)
            each.setIconVisibleInMenu(False)
            group.addAction(each)

    def menus(self) -> list[QMenu]:
        orders = [
            self.type,
            self.paste,
            self.load,
            self.suggest,
            self.clear,
            None,
            self.preview,
            self.go_back,
            self.go_on,
            self.resolve_now,
            self.dice,
        ]
        game = [
            *self.ways.values(),
            self.clock,
            self.seats,
            None,
            self.end,
            self.resume,
            None,
            self.copy,
            self.report,
            self.briefings,
            self.player_copy,
        ]
        history = [
            self.earlier,
            self.later,
            self.latest,
            None,
            *self.stages.values(),
            None,
            self.retry,
            self.branches,
        ]
        return [
            menu(self._window, "&Orders", orders),
            menu(self._window, "&Game", game),
            menu(self._window, "Hi&story", history),
        ]

    def _follow(self) -> None:
        sitting, session = self._sitting, self._sitting.session
        timeline, reviewing = session.timeline(), sitting.reviewing is not None
        self._follow_bots()
        for each in (self.type, self.paste, self.load, self.clear, self.preview):
            each.setEnabled(bool(sitting.seats))
        self.resolve_now.setVisible(sitting.present and (sitting.seated == MASTER or sitting.left_to_watch))
        self.go_back.setVisible(bool(session.writing_ahead) and not reviewing)
        self.go_back.setText(literal(f"Back to {session.view(PUBLIC).title}"))
        all_in = sitting.only_bots_act or (sitting.viewer == sitting.lone and not sitting.seated)
        all_in = all_in or (sitting.curtained and not sitting.rota.called)
        self.dice.setEnabled(sitting.present and (sitting.viewer == MASTER or all_in))
        self.preview.setChecked(sitting.previewing)
        self.ways[sitting.way].setChecked(True)
        self.way.setTitle(self.ways[sitting.way].iconText())
        self.way.setIcon(self.ways[sitting.way].icon())
        self.ways[Mode.HOT_SEAT].setEnabled(session.record.copy_for is None)
        self.clock.setEnabled(sitting.way is Mode.HOT_SEAT)
        self.briefings.setEnabled(sitting.viewer == MASTER and session.record.copy_for is None)
        self.end.setEnabled(sitting.present)
        self.resume.setEnabled(bool(session.record.node.agreement) and not reviewing)
        self.earlier.setEnabled(sitting.moment != timeline[0].id)
        for each in (self.later, self.latest):
            each.setEnabled(sitting.moment != timeline[-1].id)
        for each in (self.retry, *self.stages.values()):
            each.setEnabled(reviewing)
        self.stages[sitting.stage].setChecked(True)
        self.delete.setEnabled(len(session.branches) > 1)
        self.branches.menuAction().setIconText(literal(session.record.branch))

    def _follow_bots(self) -> None:
        sitting = self._sitting
        self.go_on.setText(literal(next_deed(sitting, self.thinking).text))
        self.suggest.setEnabled(sitting.active in sitting.board.powers and not self.thinking.advising)
        whose = f" for {literal(sitting.name(sitting.active))}" if len(sitting.seats) > 1 else ""
        self.suggest.setText(f"&Suggest Orders{whose}")

    def _go_on(self) -> None:
        next_deed(self._sitting, self.thinking).run()

    def open_paste(self, text: str) -> PasteDialog:
        dialog = PasteDialog(self._window, self._sitting, text)
        dialog.finished.connect(dialog.deleteLater)
        dialog.open()
        return dialog

    def _open(self, kind: type[ClockDialog | EndDialog | CopyDialog | BranchDialog | SeatsDialog]) -> None:
        kind(self._window, self._sitting).open()

    def _ask_for_dice(self) -> None:
        try:
            throws = self._sitting.session.dice()
        except MarchlandError as error:
            self._sitting.document.refused.emit(str(error))
            return
        if throws:
            DiceDialog(self._window, self._sitting, throws).open()
        else:
            self._sitting.said.emit("This phase takes no throws.")

    def _preview(self, on: bool) -> None:
        if on != self._sitting.previewing:
            self._sitting.set_previewing(on)
            if refusal := self._sitting.no_preview:
                self._sitting.set_previewing(False)
                self._sitting.document.refused.emit(capitalised(refusal))

    def _copy(self, markup: Markup) -> None:
        """The phase that is shown if it has been resolved, or else the one before.

        It is meant for sending on, so at an open table it holds only what is public.
        """
        sitting, session = self._sitting, self._sitting.session
        at = session.previous if sitting.reviewing is None else sitting.reviewing
        view = session.past(session.record.current if at is None else at, sitting.seated or PUBLIC)
        if session.over and at == session.previous:
            view = replace(view, panels=(*view.panels, standings_table(session.standings(), session.board)))
        QApplication.clipboard().setText(write_report(view, session.board_at(at), markup))
        sitting.said.emit(f"Copied the report of {view.title}.")

    def _set_way(self, way: Mode) -> None:
        sitting = self._sitting
        question, text = self._exposure(way), "Whoever is looking will see every power's orders and secrets."
        if way is sitting.way or (question and ask(self._window, question[0], text, question[1:]) == CANCEL):
            self._follow()
        else:
            sitting.set_table(changed(sitting.session.table, mode=way))

    def _exposure(self, way: Mode) -> list[str]:
        """What to ask before a way of playing that would show secrets, and the answer that goes ahead."""
        sitting = self._sitting
        if sitting.viewer == MASTER or sitting.session.over:
            return []
        if sitting.taking_turns:
            return ["Leave hot seat?", "Leave"]
        shows = way is Mode.SANDBOX and sitting.hides_from(sitting.viewer)
        return ["Open the sandbox?", "Open"] if shows else []

    def _to_latest(self) -> None:
        self._sitting.look_at(self._sitting.session.timeline()[-1].id)

    def _list_branches(self) -> None:
        self.branches.clear()
        record = self._sitting.session.record
        for name in record.branches:
            entry = self.branches.addAction(literal(name), partial(self._switch, name))
            entry.setCheckable(True)
            entry.setChecked(name == record.branch)
        fill(self.branches, [None, self.rename, self.delete])

    def _switch(self, branch: str) -> None:
        self._sitting.travel("Switch branch", lambda session: session.switch_branch(branch))

    def _delete_branch(self) -> None:
        branch = self._sitting.session.record.branch
        text = "The phases that no other branch has will go with it."
        if ask(self._window, f"Delete the branch “{branch}”?", text, ["Delete"]) != CANCEL:
            self._sitting.travel("Delete branch", lambda session: session.delete_branch(branch))
