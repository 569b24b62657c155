"""One computer at the table: who is sitting at it, and what they are looking at."""

from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import replace

from marchland.game.controller import Controller
from marchland.game.record import Mode
from marchland.game.resolving import with_played_orders
from marchland.game.rules import MASTER, PUBLIC
from marchland.game.snapshot import Showing, Snapshot


class Screen:
    """Shows the public's view until someone sits down. It calls `publish` once for each change.

    It is for one thread. Where other threads act too, `listener` must have `update` called on this one.
    """

    def __init__(
        self,
        controller: Controller,
        publish: Callable[[Snapshot], object],
        listener: Callable[[], object] | None = None,
    ) -> None:
        self.controller, self._publish = controller, publish
        host = controller.permissions.host
        hidden = (host == MASTER and self._has_secrets) or bool(controller.session.record.table.pins)
        self.seated = None if hidden else host
        """Whose view is open."""
        self.correcting = False
        """Whether the phase that is tried again is to replace the one that was played."""
        self.hosting = False
        """Whether phones are being served."""
        self._picked: str | None = None
        self._showing = Showing(preview=controller.permissions.mode is Mode.SANDBOX)
        self._phase = self._present_phase
        self._depth = 0
        self.snapshot = controller.snapshot(self.viewer, self._showing)
        controller.listeners.append(listener or self.update)

    @property
    def viewer(self) -> str:
        return self.seated or PUBLIC

    @property
    def curtained(self) -> bool:
        """Whether the computer is waiting for someone to sit down."""
        shown = self.snapshot
        return self.seated is None and shown.present and not (shown.taking_turns and shown.only_bots_act)

    @property
    def called(self) -> str | None:
        """Who is asked to come to the computer. None once everyone is ready, or on a phone."""
        if not self.snapshot.taking_turns:
            return self.controller.permissions.host
        return self._picked or next(
            (seat for seat in self.snapshot.waiting if seat not in self.on_phones), None
        )

    @property
    def on_phones(self) -> frozenset[str]:
        table = self.controller.session.record.table
        return frozenset(table.links.keys() - table.bots.keys() if self.hosting else ())

    def host_phones(self, hosting: bool) -> None:
        with self._one_change():
            self.hosting = hosting

    # Who is sitting here

    def call(self, seat: str) -> None:
        with self._one_change():
            self._picked = seat

    def sit(self, seat: str, pins: Mapping[str, str] | None = None) -> None:
        with self._one_change():
            self.controller.open_view(seat, pins)
            self.seated, self._picked = seat, None

    def stand_up(self, ready: bool = False) -> None:
        """Draw the curtain. Players who take turns are always called to the real game."""
        with self._one_change():
            if (seat := self.seated) and self.snapshot.taking_turns:
                record = self.controller.session.record
                if not record.is_real and not self.snapshot.lone:
                    self.visit(record.real)
                if ready:
                    self.controller.mark_ready(seat)
                self.seated, self._showing = None, replace(self._showing, past=None)

    def set_mode(self, mode: Mode, pins: Mapping[str, str] | None = None) -> None:
        with self._one_change():
            record = self.controller.session.record
            if mode is Mode.HOT_SEAT and not record.is_real:
                self.visit(record.real)
            self.controller.set_mode(self.viewer, mode, pins)
            self.seated = self.controller.permissions.host
            self._showing = replace(self._showing, preview=mode is Mode.SANDBOX)

    # What is on show

    def show(self, showing: Showing) -> None:
        with self._one_change():
            self._showing = showing

    def look_at(self, moment: int) -> None:
        """Show a phase of the timeline. Only the last one, which has no results to show, moves the game."""
        if moment == self.controller.session.record.current:
            self.show(replace(self._showing, past=None))
        elif moment == self.snapshot.timeline[-1].id:
            self.play_from(moment)
        else:
            self.show(replace(self._showing, past=moment))

    def step(self, by: int) -> None:
        moments = [moment.id for moment in self.snapshot.timeline]
        at = sum(moment < self.snapshot.moment for moment in moments) + by
        self.look_at(moments[min(max(at, 0), len(moments) - 1)])

    # Moving the game

    def play_from(self, moment: int, correcting: bool = False) -> None:
        """Make a phase the present one. A correction starts from the orders that were really played."""
        with self._one_change():
            with self.controller.running(self.viewer, "Go to phase") as session:
                session.record = with_played_orders(session.record.at(moment), session.states, correcting)
            self._phase, self.correcting = self._present_phase, correcting
            self._showing = replace(self._showing, past=None, ahead=False)

    def visit(self, branch: str) -> None:
        """Go to the end of a branch, without making it the real game."""
        with self._one_change(), self.controller.running(self.viewer, "Go to branch") as session:
            session.record = session.record.at_end_of(branch)
            self._showing = replace(self._showing, past=None)

    def resolve(self, dice: Mapping[str, int] | None = None, branch: str | None = None) -> None:
        """Play the phase, and show its results: to everyone, if the players take turns."""
        with self._one_change():
            record = self.controller.session.record
            self.controller.resolve(self.viewer, dice, branch)
            if self.snapshot.taking_turns and record.is_real:
                self.seated = None
            self._phase = self._present_phase
            self._showing = Showing(record.current, preview=self._showing.preview)
            self._picked, self.correcting = None, False

    @contextmanager
    def _one_change(self) -> Iterator[None]:
        self._depth += 1
        try:
            yield
        finally:
            self._depth -= 1
            self.update()

    def update(self) -> None:
        if self._depth:
            return
        allowed, record = self.controller.permissions, self.controller.session.record
        moved = self._present_phase != self._phase
        if moved or self._showing.past not in (None, *record.line()[:-1]):
            self._phase, self._picked, self.correcting = self._present_phase, None, False
            self._showing = replace(self._showing, past=None, ahead=False)
        if allowed.taking_turns:
            if self.seated != MASTER and (moved or self.seated not in allowed.acting):
                self.seated = None
        elif self.seated != allowed.host:
            # Whoever was looking is not handed another's orders or secrets without being asked.
            private = allowed.mode is Mode.HOT_SEAT or (allowed.host == MASTER and self._has_secrets)
            self.seated = allowed.host if self.seated == MASTER or not private else None
        if self.viewer != self.snapshot.viewer:
            self._showing = replace(self._showing, ahead=False, preview=allowed.mode is Mode.SANDBOX)
        self.snapshot = self.controller.snapshot(self.viewer, self._showing)
        self._publish(self.snapshot)

    @property
    def _present_phase(self) -> tuple[int, str]:
        return self.controller.session.record.current, self.controller.session.phase

    @property
    def _has_secrets(self) -> bool:
        session = self.controller.session
        return not session.over and session.states.hides_from(session.record)
