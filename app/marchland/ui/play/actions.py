"""Play mode's actions and menus, which of them can be used now, and what the big button does next."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import NamedTuple

from PySide6.QtCore import QObject, Signal
from PySide6.QtGui import QAction, QActionGroup
from PySide6.QtWidgets import QApplication, QMenu, QWidget

from marchland.game import MASTER, PUBLIC
from marchland.game.full_report import full_report
from marchland.game.record import Mode
from marchland.game.report import Markup, write_report
from marchland.game.snapshot import Snapshot
from marchland.standard import Standard
from marchland.ui.play import dialogs
from marchland.ui.play.bot_runner import BotRunner
from marchland.ui.play.exporting import export_briefings, export_report, export_saved_game
from marchland.ui.play.history_actions import HistoryActions
from marchland.ui.play.model import PlayModel
from marchland.ui.play.paste import PasteDialog
from marchland.ui.play.phones import Phones
from marchland.ui.widgets.actions import action, literal, menu
from marchland.ui.widgets.icons import icon
from marchland.ui.widgets.message_boxes import CANCEL, ask
from marchland.wording import capitalised, counted

_WAYS = {
    Mode.OPEN: ("&Open Table", "eye-outline", "One person orders every power"),
    Mode.HOT_SEAT: ("&Hot Seat", "eye-off-outline", "Each power in turn sees only its own orders"),
    Mode.SANDBOX: ("&Sandbox", "flask-outline", "Edit the position, and preview results while ordering"),
}
_MARKUPS = {Markup.TEXT: "As &Text", Markup.MARKDOWN: "As &Markdown", Markup.BBCODE: "As &BBCode"}


class _Next(NamedTuple):
    text: str
    run: Callable[[], object]


class PlayActions(QObject):
    save_asked = Signal()

    def __init__(self, window: QWidget, model: PlayModel, enter_typed: Callable[[], bool]) -> None:
        """`enter_typed` gives any order that is typed but not entered. It returns False if it cannot."""
        super().__init__(window)
        self._window, self._model, self._enter_typed = window, model, enter_typed
        self.bots = BotRunner(model, self)
        self.history = HistoryActions(window, model)
        self.phones = Phones(model, self)
        self._make_order_actions()
        self._make_game_actions()
        model.changed.connect(self._follow)
        model.focused.connect(self._follow_bots)
        self.bots.changed.connect(self._follow_bots)
        self._follow(model.snapshot)

    def _make_order_actions(self) -> None:
        make = partial(action, self._window)
        self.go_on = make("Resolve", self._go_on, keys=("Ctrl+Return", "Ctrl+Enter"))
        self.go_on.setAutoRepeat(False)
        self.go_back = make("Back", partial(self._model.write_ahead, False), icon_name="arrow-left")
        self.resolve_now = make(
            "Resolve No&w", partial(self._when_ready, self._resolve), hint="Play this phase at once"
        )
        self.dice = make(
            "Resolve with T&hrows…",
            partial(self._when_ready, self._ask_for_dice),
            hint="Type in dice thrown at the table",
        )
        self.type = make("&Type an Order", keys=("Ctrl+L", "/"))
        self.paste = make(
            "&Paste Orders…",
            self._paste_clipboard,
            icon_name="clipboard-text-outline",
            keys="Ctrl+V",
            hint="Read a message with the orders of one power or of several",
        )
        self.load = make("&Load Orders…", self._load_orders, keys="Ctrl+Shift+O")
        self.clear = make("&Clear Orders", self._clear, icon_name="notification-clear-all")
        self.suggest = make(
            "&Suggest Orders",
            self.bots.suggest,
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
        make, group = partial(action, self._window), QActionGroup(self)
        self.ways: dict[Mode, QAction] = {}
        for way, (text, name, hint) in _WAYS.items():
            self.ways[way] = make(text, partial(self._set_way, way), icon_name=name, hint=hint, group=group)
            self.ways[way].setIconVisibleInMenu(False)
        self.clock = make("Cloc&k…", partial(self._open, dialogs.ClockDialog), icon_name="timer-outline")
        self.pin = make(
            "Set a P&IN…",
            partial(self._open, dialogs.SetPinDialog),
            icon_name="lock-outline",
            hint="Keep the other players from opening your orders",
        )
        self.way = menu(self._window, "Way of Playing", [*self.ways.values(), None, self.clock, self.pin])
        self.seats = make(
            "Players &and Bots…",
            partial(self._open, dialogs.SeatsDialog),
            icon_name="robot-outline",
            keys="Ctrl+B",
            hint="Give a power to a bot, or take one over",
        )
        self.seats.setIconText("Players")
        self.invite = make(
            "In&vite Phones…",
            self._invite,
            icon_name="qrcode",
            hint="Let players give orders from their phones",
        )
        self.vote = make("Vote &for a Draw", self._vote, hint="Nobody else sees the vote", checked=False)
        self.end = make(
            "&Draw or Concession…", partial(self._open, dialogs.EndDialog), icon_name="handshake-outline"
        )
        self.hold = make(
            "Can They Hold a Lin&e?…",
            self._ask_for_line,
            icon_name="wall",
            hint="Search for a stalemate line that some powers can hold from this position",
        )
        self.resume = make("Play O&n", self._resume)
        self.player_copy = make("Save a Player's Cop&y…", partial(self._open, dialogs.CopyDialog))
        self.deadline = make(
            "Dead&line…",
            partial(self._open, dialogs.DeadlineDialog),
            hint="Name the next deadline in the report",
        )
        self.report = make(
            "Export Report with &Picture…",
            partial(export_report, self._window, self._model),
            hint="The public report of the phase, under its picture",
        )
        self.record = make(
            "Export Record as &JSON…",
            partial(self._model.attempt, partial(export_saved_game, self._window, self._model)),
            hint="The phases played so far, as the diplomacy package and the research data sets have them",
        )
        self.briefings = make(
            "Export &Briefings…",
            partial(export_briefings, self._window, self._model),
            hint="A text and a picture for each power, with only what it may know",
        )

    def menus(self) -> list[QMenu]:
        giving = [self.type, self.paste, self.load, self.suggest, self.clear]
        resolving = [self.preview, self.go_back, self.go_on, self.resolve_now, self.dice]
        table = [*self.ways.values(), self.clock, self.pin, self.seats, self.invite]
        sending: list[QAction | QMenu] = [
            self.deadline,
            self.copy,
            self.report,
            self.briefings,
            self.player_copy,
            self.record,
        ]
        return [
            menu(self._window, "&Orders", [*giving, None, *resolving]),
            menu(
                self._window,
                "&Game",
                [*table, None, self.hold, self.vote, self.end, self.resume, None, *sending],
            ),
            self.history.menu(),
        ]

    def _follow(self, shown: Snapshot) -> None:
        self._follow_bots()
        for each in (self.type, self.paste, self.load, self.clear, self.preview):
            each.setEnabled(bool(shown.seats))
        may_skip_waiting = shown.only_bots_left or (shown.taking_turns and shown.viewer == MASTER)
        self.resolve_now.setVisible(shown.present and shown.may_resolve and may_skip_waiting)
        self.go_back.setVisible(shown.showing.ahead and shown.present)
        self.go_back.setText(literal(f"Back to {shown.public.title}"))
        self.dice.setEnabled(shown.present and shown.may_resolve and not self._model.screen.correcting)
        self.preview.setChecked(shown.showing.preview)
        self.ways[shown.mode].setChecked(True)
        self.way.setTitle(self.ways[shown.mode].iconText())
        self.way.setIcon(self.ways[shown.mode].icon())
        self.ways[Mode.HOT_SEAT].setEnabled(shown.copy_for is None)
        self.clock.setEnabled(shown.mode is Mode.HOT_SEAT)
        self.pin.setEnabled(shown.taking_turns and shown.viewer != PUBLIC)
        self.briefings.setEnabled(shown.viewer == MASTER and shown.copy_for is None)
        self.invite.setEnabled(shown.copy_for is None)
        self.vote.setEnabled(shown.present and shown.taking_turns and shown.viewer in shown.public.scores)
        self.vote.setChecked(shown.votes_for_draw)
        self.end.setEnabled(shown.present)
        self.hold.setVisible(isinstance(self._model.controller.session.states.rules, Standard))
        self.resume.setEnabled(shown.agreed and shown.showing.past is None)

    def _follow_bots(self) -> None:
        shown, active = self._model.snapshot, self._model.active
        self.go_on.setText(literal(self._next().text))
        self.suggest.setEnabled(active in shown.board.powers and not self.bots.suggesting)
        whose = f" for {literal(shown.name(active))}" if len(shown.seats) > 1 else ""
        self.suggest.setText(f"&Suggest Orders{whose}")

    # The big button

    def _go_on(self) -> None:
        if self._enter_typed():
            self._model.attempt(self._next().run)

    def _next(self) -> _Next:
        model, shown, screen = self._model, self._model.snapshot, self._model.screen
        at_the_last = shown.showing.past in (None, shown.previous)
        if self.bots.watching:
            return _Next("Stop the Bots", self.bots.stop)
        if self.bots.waiting:
            return _Next("The Bots Are Thinking…", lambda: None)
        if screen.curtained and (called := screen.called):
            name = "the Game Master" if called == MASTER else shown.name(called)
            return _Next(f"I Am {name}", partial(self.sit, called))
        if screen.curtained and shown.waiting:
            return _Next(f"Waiting for {counted(len(shown.waiting), 'Phone')}…", lambda: None)
        if shown.only_bots_left and at_the_last:
            return _Next("Watch the Bots Play", self.bots.watch)
        if not shown.present:
            return _Next(
                "Show the Result" if shown.public.over and at_the_last else "Next Phase", model.go_on
            )
        if shown.refusal and not (shown.taking_turns and shown.viewer == MASTER):
            return self._submit_step()._replace(run=partial(model.document.refused.emit, shown.refusal))
        return self._submit_step()

    def _submit_step(self) -> _Next:
        shown, screen = self._model.snapshot, self._model.screen
        if shown.following and not shown.showing.ahead and shown.seats:
            return _Next(f"On to {shown.following}", partial(self._model.write_ahead, True))
        if screen.correcting:
            return _Next("Correct the Game", self.history.finish_correction)
        if shown.taking_turns and screen.seated and not shown.what_if:
            return _Next("Done: Draw the Curtain", partial(screen.stand_up, ready=True))
        return _Next("Resolve", partial(self.bots.when_decided, self._resolve))

    def _when_ready(self, then: Callable[[], object]) -> None:
        if self._enter_typed():
            self.bots.when_decided(then)

    def _resolve(self) -> None:
        self._model.resolve(branch=self.history.new_branch)

    def _ask_for_dice(self) -> None:
        if throws := self._model.controller.session.dice():
            dialogs.DiceDialog(self._window, self._model, throws, self.history.new_branch).open()
        else:
            self._model.said.emit("This phase takes no throws.")

    def sit(self, seat: str) -> None:
        dialogs.with_pins(self._window, self._model, seat, partial(self._model.screen.sit, seat))

    # The other actions

    def open_paste(self, text: str) -> PasteDialog:
        dialog = PasteDialog(self._window, self._model, text)
        dialog.finished.connect(dialog.deleteLater)
        dialog.open()
        return dialog

    def _paste_clipboard(self) -> None:
        self.open_paste(QApplication.clipboard().text())

    def _load_orders(self) -> None:
        self.open_paste("").ask_for_file()

    def _open(self, kind: Callable[[QWidget, PlayModel], dialogs.PlayDialog]) -> None:
        kind(self._window, self._model).open()

    def _clear(self) -> None:
        viewer = self._model.snapshot.viewer
        seat = None if viewer == MASTER else viewer
        with self._model.controller.drafting(viewer, seat, "Clear orders") as drafts:
            drafts.clear(seat)

    def _invite(self) -> None:
        from marchland.ui.play.invite_dialog import InviteDialog, StartHostingDialog

        window, model, document = self._window, self._model, self._model.document
        if self.phones.server:
            InviteDialog(window, model, self.phones).open()
            return
        if not document.path:
            text = "Each order from a phone is saved as it comes in, so the game needs a file."
            if ask(window, "Save the game first?", text, ["Save…"]) != CANCEL:
                self.save_asked.emit()
        if document.path:
            StartHostingDialog(window, model, self.phones, self._invite).open()

    def _ask_for_line(self) -> None:
        from marchland.ui.play.hold_dialog import HoldDialog

        dialog = HoldDialog(self._window, self._model)
        self._model.viewer_changed.connect(dialog.reject)  # It shows what the last viewer could see.
        dialog.open()

    def _vote(self, for_draw: bool) -> None:
        model = self._model
        if for_draw != model.snapshot.votes_for_draw:
            model.attempt(partial(model.controller.vote_for_draw, model.snapshot.viewer, for_draw))

    def _resume(self) -> None:
        self._model.controller.resume(self._model.snapshot.viewer)

    def _preview(self, on: bool) -> None:
        model, showing = self._model, self._model.snapshot.showing
        if on != showing.preview:
            model.screen.show(replace(showing, preview=on))
            if refusal := model.snapshot.no_preview:
                model.screen.show(replace(showing, preview=False))
                model.document.refused.emit(capitalised(refusal))

    def _copy(self, markup: Markup) -> None:
        """The public report of the phase that is shown, or else of what was last resolved."""
        shown, session = self._model.snapshot, self._model.controller.session
        if shown.showing.past in (None, shown.previous):
            views = full_report(session.history, session.states, PUBLIC)
        else:
            views = [session.past(shown.moment, PUBLIC)]
        QApplication.clipboard().setText("\n".join(write_report(view, shown.board, markup) for view in views))
        self._model.said.emit(f"Copied the report of {' and '.join(view.title for view in views)}.")

    def _set_way(self, way: Mode) -> None:
        model, shown = self._model, self._model.snapshot
        question, text = (
            self._secrecy_question(way),
            "Whoever is looking will see every power's orders and secrets.",
        )
        if way is not shown.mode and not (
            question and ask(self._window, question[0], text, question[1:]) == CANCEL
        ):
            seat = None if shown.viewer == MASTER else MASTER
            dialogs.with_pins(self._window, model, seat, partial(model.screen.set_mode, way))
        self._follow(model.snapshot)

    def _secrecy_question(self, way: Mode) -> list[str]:
        """What to ask before a way of playing that would show secrets, and the answer that goes ahead."""
        shown, session = self._model.snapshot, self._model.controller.session
        if shown.viewer == MASTER or way is Mode.HOT_SEAT:
            return []
        if shown.taking_turns:
            return ["Leave hot seat?", "Leave"]
        if not session.states.hides_from(session.record, shown.viewer):
            return []
        if way is Mode.SANDBOX:
            return ["Open the sandbox?", "Open"]
        return [] if shown.lone else ["Show the open table?", "Show"]
