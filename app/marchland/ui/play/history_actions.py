"""The History menu: stepping through the phases, what-if branches, and corrections."""

from dataclasses import replace
from functools import partial

from PySide6.QtCore import QObject
from PySide6.QtGui import QActionGroup
from PySide6.QtWidgets import QLineEdit, QMenu, QWidget

from marchland.game.session import Session
from marchland.game.snapshot import Snapshot
from marchland.game.view import Stage
from marchland.ui.play.dialogs import BranchDialog
from marchland.ui.play.model import PlayModel
from marchland.ui.widgets.actions import action, fill, literal, menu
from marchland.ui.widgets.icons import icon
from marchland.ui.widgets.message_boxes import CANCEL, ask, tell

_STAGES = {
    Stage.ORDERS: ("Orders", "The orders as they were given"),
    Stage.RESULTS: ("Results", "How each order fared"),
    Stage.AFTER: ("After", "The position that the phase led to"),
}


class HistoryActions(QObject):
    def __init__(self, window: QWidget, model: PlayModel) -> None:
        super().__init__(window)
        self._window, self._model = window, model
        make = partial(action, window)
        self.earlier = make(
            "&Previous Phase", partial(model.step, -1), icon_name="chevron-left", keys=("Alt+Left", "[")
        )
        self.later = make(
            "&Next Phase", partial(model.step, 1), icon_name="chevron-right", keys=("Alt+Right", "]")
        )
        self.latest = make("&Latest Phase", self._to_latest, icon_name="page-last", keys="End")
        self.retry = make(
            "&Try Other Orders",
            partial(self._play_again, False),
            icon_name="restore",
            keys="Ctrl+T",
            hint="Play this phase again as a what-if. The real game stays as it is",
        )
        self.correct = make(
            "&Correct This Phase",
            partial(self._play_again, True),
            icon_name="pencil-outline",
            hint="Change this phase's orders in the game itself, and keep the later orders that still apply",
        )
        self.take_back = make(
            "Take &Back the Last Resolution", self._take_back, hint="Its orders can then be changed"
        )
        group = QActionGroup(self)
        self.stages = {
            stage: make(text, partial(self._set_stage, stage), hint=hint, group=group)
            for stage, (text, hint) in _STAGES.items()
        }
        self.to_real = make("Back to the Real &Game", self._to_real, icon_name="arrow-u-left-top")
        self.make_real = make("&Make This the Real Game", self._make_real)
        self.rename = make("&Rename Branch…", self._rename)
        self.delete = make("&Delete Branch", self._delete)
        self.branches = menu(window, "&Branches")
        self.branches.setIcon(icon("source-branch"))
        self.branches.aboutToShow.connect(self._list_branches)
        self.branch_name = QLineEdit(window, placeholderText="Name the what-if (optional)", maxLength=60)
        self.branch_name.setAccessibleName("Name of the new branch")
        model.changed.connect(self._follow)
        self._follow(model.snapshot)

    @property
    def new_branch(self) -> str | None:
        """The name for the branch that resolving will start, if one was typed."""
        return self.branch_name.text().strip() or None

    def menu(self) -> QMenu:
        steps, again = [self.earlier, self.later, self.latest], [self.retry, self.correct, self.take_back]
        entries = [*steps, None, *self.stages.values(), None, *again, None, self.to_real, self.branches]
        return menu(self._window, "Hi&story", entries)

    def _follow(self, shown: Snapshot) -> None:
        reviewing, side_branch = shown.showing.past is not None, shown.branch != shown.real_branch
        self.earlier.setEnabled(shown.moment != shown.timeline[0].id)
        for each in (self.later, self.latest):
            each.setEnabled(shown.moment != shown.timeline[-1].id)
        for each in self.stages.values():
            each.setEnabled(reviewing)
        self.stages[shown.showing.stage].setChecked(True)
        for each in (self.retry, self.correct):
            each.setEnabled(reviewing and shown.runs_game)
        self.take_back.setEnabled(shown.runs_game and len(shown.timeline) > 1)
        self.to_real.setVisible(shown.what_if)
        for each in (self.make_real, self.delete):
            each.setEnabled(side_branch and shown.runs_game)
        self.rename.setEnabled(shown.runs_game)
        self.branches.menuAction().setIconText(literal(shown.branch))
        self.branch_name.setVisible(shown.retrying and shown.present and not self._model.screen.correcting)
        if not shown.retrying:
            self.branch_name.clear()

    def _set_stage(self, stage: Stage) -> None:
        self._model.screen.show(replace(self._model.snapshot.showing, stage=stage))

    def _to_latest(self) -> None:
        self._model.screen.look_at(self._model.snapshot.timeline[-1].id)

    def _play_again(self, correcting: bool) -> None:
        self._model.screen.play_from(self._model.snapshot.moment, correcting)

    def finish_correction(self) -> None:
        title = self._model.snapshot.public.title
        with self._model.controller.running(self._model.snapshot.viewer, "Correction") as session:
            notes = session.correct()
        now = f"The later phases were played again, and the game is in {self._model.snapshot.public.title}."
        tell(self._window, f"{title} is corrected", now, notes)

    def _take_back(self) -> None:
        if self._model.attempt(partial(self._model.change, "Take back", Session.take_back)):
            self._model.said.emit(f"The game is back in {self._model.snapshot.public.title}.")

    def _list_branches(self) -> None:
        shown = self._model.snapshot
        self.branches.clear()
        for name in shown.branches:
            text = f"{name} (the real game)" if name == shown.real_branch and shown.branches[1:] else name
            entry = self.branches.addAction(literal(text), partial(self._model.screen.visit, name))
            entry.setCheckable(True)
            entry.setChecked(name == shown.branch)
            entry.setEnabled(shown.runs_game)
        fill(self.branches, [None, self.make_real, self.rename, self.delete])

    def _to_real(self) -> None:
        self._model.screen.visit(self._model.snapshot.real_branch)

    def _make_real(self) -> None:
        shown = self._model.snapshot
        self._model.change("Switch branch", lambda session: session.switch_branch(shown.branch))
        self._model.said.emit(
            f"“{shown.branch}” is the real game. “{shown.real_branch}” is kept as a what-if."
        )

    def _rename(self) -> None:
        BranchDialog(self._window, self._model).open()

    def _delete(self) -> None:
        branch = self._model.snapshot.branch
        text = "The phases that no other branch has will go with it."
        if ask(self._window, f"Delete the branch “{branch}”?", text, ["Delete"]) != CANCEL:
            self._model.change("Delete branch", lambda session: session.delete_branch(branch))
