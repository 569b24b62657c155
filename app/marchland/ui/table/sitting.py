"""Who is at the computer and what they are looking at. Play mode's widgets read the game through this."""

import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace

from PySide6.QtCore import QObject, Signal

from marchland.atlas.model import Map
from marchland.board import Board, province_of
from marchland.errors import MarchlandError
from marchland.formats.game import map_of
from marchland.game import MASTER, PUBLIC, Mode, Reading, Session, Stage, Table, View, seat_name
from marchland.game.view import Result
from marchland.ui.shell.documents import GameDocument
from marchland.ui.table.rota import Rota
from marchland.ui.table.steps import Step, Steps


class Sitting(QObject):
    changed = Signal()
    """`shown` is new."""
    viewer_changed = Signal()
    """Someone else may be looking now: forget whatever was typed or shown. Comes before `changed`."""
    focused = Signal()
    """`active`, `unit` or `explained` has changed."""
    resolved = Signal()
    """Results have come on show, by resolving or by going on to them."""
    left_to_bots = Signal()
    """The people have gone on to a phase in which none of them acts."""
    said = Signal(str)

    def __init__(self, document: GameDocument, parent: QObject) -> None:
        super().__init__(parent)
        self.document, self.session = document, document.session
        self.seated: str | None = None
        """Who is behind the curtain in hot seat."""
        self.reviewing: int | None = None
        """The resolved phase that is shown in place of the present one."""
        self.stage = Stage.RESULTS
        self.previewing = self.way is Mode.SANDBOX
        self.active = ""
        """The seat that gets an order which several could give."""
        self.unit = ""
        """The location that is picked out, on the map and in the list."""
        self.branch_name = ""
        """For the branch that other orders in an earlier phase will start."""
        self.steps = Steps()
        self._applying = False
        self._viewer = self.viewer
        self._occasion: object = None
        document.changed.connect(self._changed_elsewhere)
        self._refresh()

    # What is shown

    shown: View
    rota: Rota
    no_preview: str
    """Why the rules refuse the preview that was asked for."""

    @property
    def way(self) -> Mode:
        """A player's copy has no one to hide anything from."""
        mode = self.session.table.mode
        return Mode.OPEN if mode is Mode.HOT_SEAT and self.session.record.copy_for is not None else mode

    @property
    def people(self) -> list[str]:
        """The powers that no bot plays."""
        bots = self.session.bots
        return [power for power in self.session.board.powers if power not in bots]

    @property
    def lone(self) -> str | None:
        """The power of the only person among bots."""
        return people[0] if self.session.bots and len(people := self.people) == 1 else None

    @property
    def taking_turns(self) -> bool:
        """Whether there is a curtain. One person among bots needs none, unless it is to start the clock."""
        return self.way is Mode.HOT_SEAT and not (self.lone and not self.session.table.clock)

    @property
    def viewer(self) -> str:
        if self.taking_turns:
            return self.seated or PUBLIC
        if self.way is Mode.SANDBOX:
            return MASTER
        own = self.session.record.copy_for
        return (self.lone or MASTER) if own is None else own

    def hides_from(self, viewer: str) -> bool:
        """Whether the position holds anything that this viewer may not know."""
        return self.session.position(viewer) != self.session.position(MASTER)

    @property
    def only_bots_act(self) -> bool:
        """Where the game stands, whichever phase is on show."""
        return bool(self.session.seats) and not self._acting

    @property
    def _acting(self) -> list[str]:
        bots = self.session.bots
        return [seat for seat in self.session.seats if seat not in bots]

    @property
    def curtained(self) -> bool:
        """Whether the computer is waiting for the next player."""
        return self.taking_turns and not self.seated and self.present and not self.only_bots_act

    @property
    def present(self) -> bool:
        """Whether a phase that is still to be played is shown."""
        return self.reviewing is None and not self.session.over

    @property
    def retrying(self) -> bool:
        """Whether a phase that has been resolved is being played again."""
        record = self.session.record
        return self.present and record.current != record.branches[record.branch]

    @property
    def seats(self) -> tuple[str, ...]:
        """The seats that may be given orders now."""
        if not self.present or self.rota.seconds_left(self.seated) == 0:
            return ()
        return tuple(seat for seat in self._acting if self.viewer in (MASTER, seat))

    @property
    def moment(self) -> int:
        return self.session.record.current if self.reviewing is None else self.reviewing

    @property
    def map(self) -> Map:
        return map_of(self.session, self.reviewing)

    @property
    def board(self) -> Board:
        return self.session.board_at(self.reviewing)

    @property
    def explained(self) -> Result | None:
        """The result whose "why?" is being answered."""
        results = self.shown.results
        if self._asked in results:
            return self._asked
        here = [r for r in results if r.why and r.at and province_of(r.at) == province_of(self.unit)]
        return here[0] if here else None

    def name(self, seat: str) -> str:
        return seat_name(self.board, seat)

    def with_player(self, seat: str) -> str:
        """A seat's name and its player's, where the game knows who that is."""
        player = self.session.players.get(seat)
        return f"{self.name(seat)} ({player})" if player else self.name(seat)

    def worded(self, order: str) -> str:
        """An order as it is listed: a power that has been renamed goes by its new name, not by its id."""
        names = self.session.record.nodes[self.moment].position.names
        return re.sub(r"(?<= )[^ ,]+", lambda word: names.get(word[0], word[0]), order) if names else order

    def focus(self, seat: str = "", unit: str = "", result: Result | None = None) -> None:
        self.active = seat if seat in self.seats else self.active
        self.unit, self._asked = unit, result
        self.focused.emit()

    def set_stage(self, stage: Stage) -> None:
        self.stage = stage
        self._refresh()

    def set_previewing(self, previewing: bool) -> None:
        self.previewing = previewing
        self._refresh()

    # Orders

    def give(self, seat: str, text: str, run: object = None) -> Sequence[Reading]:
        readings: list[Reading] = []
        if seat in self.seats or (self.reviewing is None and self.viewer == MASTER):
            self.change("Order", lambda session: readings.extend(session.give(seat, text)), run)
        return readings

    def remove(self, seat: str, order: str) -> None:
        self.change("Remove order", lambda session: session.remove(seat, order))

    def clear(self) -> None:
        self.change("Clear orders", lambda session: session.clear(self.only_seat))

    @property
    def only_seat(self) -> str | None:
        """The one seat that typed orders may be for, or None if they may be for any."""
        return None if self.viewer == MASTER else self.viewer

    def order_at(self, seat: str, at: str) -> str | None:
        readings = self.session.checked(seat).readings
        return next((r.order for r in readings if r.at and province_of(r.at) == province_of(at)), None)

    @contextmanager
    def rehearsal(self) -> Iterator[Session]:
        """The session, with whatever is done to it taken back afterwards."""
        record = self.session.record
        try:
            yield self.session
        finally:
            self.session.record = record

    def refusal(self) -> str:
        """Why the viewer's orders cannot be sent as they are."""
        refusals = ((seat, self.session.checked(seat).refusal) for seat in self.seats)
        return next((f"{self.name(seat)}: {refusal}" for seat, refusal in refusals if refusal), "")

    # Going on, and going back

    def resolve(self, dice: dict[str, int] | None = None) -> bool:
        before = self.session.record
        standing = self.session.view(PUBLIC).scores.keys()

        def play(session: Session) -> None:
            session.resolve(dice, self.branch_name.strip() if self.retrying else None)
            self.reviewing, self.stage, self.seated = before.current, Stage.RESULTS, None

        if not self.change(f"Resolve {self.session.phase}", play):
            return False
        if self.taking_turns:
            self._forget_steps()
        self.resolved.emit()
        fallen = sorted(standing - self.session.view(PUBLIC).scores.keys())
        news = [f"{self.name(power)} is eliminated." for power in fallen]
        if (branch := self.session.record.branch) not in before.branches:
            news.append(f"This is a new branch, “{branch}”. “{before.branch}” is kept.")
        if news:
            self.said.emit(" ".join(news))
        return True

    def look_at(self, moment: int) -> None:
        """Show a phase of the timeline. Only the last one, which has no results to show, moves the game."""
        if moment == self.session.record.current:
            self.reviewing = None
            self._refresh()
        elif moment == self.session.timeline()[-1].id:
            self.play_from(moment)
        else:
            self.reviewing = moment
            self._refresh()

    def step(self, by: int) -> None:
        moments = [moment.id for moment in self.session.timeline()]
        at = sum(moment < self.moment for moment in moments) + by
        self.look_at(moments[min(max(at, 0), len(moments) - 1)])
        if by > 0 and self.reviewing is not None:
            self.resolved.emit()

    def go_on(self) -> None:
        """From results to the next phase, and through it if the people who still play have no part in it."""
        self.step(1)
        if self.present and self.only_bots_act and not self.retrying and not self.left_to_watch:
            self.left_to_bots.emit()

    @property
    def left_to_watch(self) -> bool:
        """Whether no person will ever order again."""
        return self.only_bots_act and self.session.view(PUBLIC).scores.keys().isdisjoint(self.people)

    def play_from(self, moment: int) -> None:
        self.travel("Go to phase", lambda session: session.go_to(moment))

    def travel(self, label: str, change: Callable[[Session], object]) -> bool:
        """Make a change after which the game may stand elsewhere, and show where it does."""

        def go(session: Session) -> None:
            change(session)
            self.reviewing = None

        return self.change(label, go)

    # Ways of playing

    def set_table(self, table: Table) -> None:
        def lay(session: Session) -> None:
            session.table, self.seated, self.previewing = table, None, table.mode is Mode.SANDBOX

        self.change("", lay)
        self._forget_steps()

    def sit(self, seat: str | None) -> None:
        """Let a seat behind the curtain; with None, draw it."""
        self.seated = seat
        self.keep_rota()
        self._refresh()

    def keep_rota(self) -> None:
        """Put who has had a turn, and the time used, into the game, so that they are saved with it."""
        if (so_far := self.rota.so_far) != self.session.sittings:
            self._apply(lambda session: setattr(session, "sittings", so_far))

    @property
    def following(self) -> View | None:
        """The next phase, if whoever is in the hot seat has yet to write its orders at this sitting."""
        if self.way is Mode.HOT_SEAT and self.viewer in self.seats and not self.session.writing_ahead:
            return self.session.following(self.viewer)
        return None

    def write_ahead(self, ahead: bool) -> None:
        self._apply(lambda session: session.write_ahead(self.viewer if ahead else None))
        self._forget_steps()

    def call(self, seat: str) -> None:
        self.rota.called = seat
        self._refresh()

    def hand_over(self) -> None:
        if self.seated:
            self.rota.finish(self.seated)
        self.reviewing = None
        self.sit(None)

    # Undo

    def change(self, label: str, change: Callable[[Session], object], run: object = None) -> bool:
        """Make one step that can be undone. `run` is as `Steps.add` takes it."""
        step = Step(label, self.session.record, self.reviewing)
        if not self._apply(change):
            return False
        if self.session.record != step.record:
            self.steps.add(step, run)
        self._refresh()
        return True

    def undo(self) -> None:
        self._retrace(back=True)

    def redo(self) -> None:
        self._retrace(back=False)

    def _retrace(self, back: bool) -> None:
        if step := self.steps.retrace(back, self.session.record, self.reviewing):
            self._apply(lambda session: setattr(session, "record", step.record))
            self.reviewing = step.reviewing
            self._refresh()
            self.keep_rota()

    def _forget_steps(self) -> None:
        self.steps = Steps()
        self._refresh()

    def _apply(self, change: Callable[[Session], object]) -> bool:
        self._applying = True
        try:
            return self.document.apply(change)
        finally:
            self._applying = False

    def _changed_elsewhere(self) -> None:
        """As when the map is repaired: undoing an order must not take that back too."""
        if not self._applying:
            self.reviewing = None
            self._forget_steps()

    def _refresh(self) -> None:
        session = self.session
        occasion = (session.record.current, session.phase, session.table, session.seats)
        if occasion != self._occasion:
            hot = self.way is Mode.HOT_SEAT
            self._occasion = occasion
            self.rota = Rota(self._acting, session.table.clock if hot else None, session.sittings)
            self.seated, self.branch_name = self.seated if self.seated == MASTER else None, ""
        if self.viewer != self._viewer:
            self._viewer, self.steps = self.viewer, Steps()
            self.previewing = self.way is Mode.SANDBOX
            session.write_ahead(None)
            self.viewer_changed.emit()
        self.shown = self._look()
        self.unit, self._asked = "", None
        if self.active not in self.seats:
            self.active = next(iter(self.seats), "")
        self.changed.emit()

    def _look(self) -> View:
        self.no_preview = ""
        if self.reviewing is not None:
            return self.session.past(self.reviewing, self.viewer, self.stage)
        view = self.session.view(self.viewer)
        if self.previewing and self.seats:
            # Rules may refuse to resolve a draft that is not finished; it is then shown as planned.
            try:
                tried = self.session.preview(self.viewer)
            except MarchlandError as error:
                self.no_preview = str(error)
            else:
                return replace(
                    view, scene=tried.scene, results=tried.results, panels=(*tried.panels, *view.panels)
                )
        return view
