"""The one way in to a running game, for the window, the commands and the server."""

from collections.abc import Callable, Iterator, Mapping
from contextlib import AbstractContextManager, contextmanager
from functools import reduce
from threading import RLock

from msgspec.structs import replace

from marchland import limits
from marchland.errors import MarchlandError
from marchland.game import hot_seat, phone_seats
from marchland.game.deals import Deal
from marchland.game.drafts import Drafts
from marchland.game.permissions import Permissions
from marchland.game.position import Position
from marchland.game.record import Mode, Progress, Record
from marchland.game.rules import MASTER, PUBLIC, Reading, seat_name
from marchland.game.session import Session
from marchland.game.snapshot import Showing, Snapshot, state_seen, take_snapshot
from marchland.game.undo import UndoStacks


class Controller:
    """Takes each action in the name of a viewer, and refuses what that viewer may not do.

    Viewers may act from any thread and in any order: nothing here depends on who acted last. An action that
    is refused raises MarchlandError and changes nothing. After a change the listeners are called, and each
    asks for its viewer's `snapshot`, which is made once.
    """

    def __init__(self, session: Session, lock: AbstractContextManager[object] | None = None) -> None:
        self.session = session
        self.listeners: list[Callable[[], object]] = []
        self.lock = lock or RLock()
        """Hold it to make several calls as one."""
        self._undo = UndoStacks()
        self._known = session.record
        self._snapshots: dict[tuple[str, Showing], Snapshot] = {}

    @property
    def permissions(self) -> Permissions:
        return Permissions(self.session.record, self.session.states)

    def snapshot(self, viewer: str, showing: Showing | None = None) -> Snapshot:
        with self.lock:
            if (key := (viewer, showing or Showing())) not in self._snapshots:
                session, out_of_time = self.session, self.permissions.seconds_left(viewer) == 0
                labels = (None, None) if out_of_time else self._undo.labels(viewer)
                self._snapshots[key] = take_snapshot(
                    session.history, session.states, session.dealing, *key, labels
                )
            return self._snapshots[key]

    def refresh(self) -> None:
        """Publish a change that was made straight to the session, such as a repair. Undo starts afresh."""
        with self.lock:
            if self.session.record is not self._known:
                self._undo = UndoStacks()
                self._publish()

    def is_current(self, snapshot: Snapshot) -> bool:
        """Whether nothing has changed that its viewer would see. It waits for no lock."""
        return snapshot.state == state_seen(self.session.record, snapshot.viewer)

    def reload(self, session: Session) -> None:
        """Go on with the game as another program has saved it."""
        with self.lock:
            self.session = session
            self.refresh()

    def roll_back(self, before: Record, after: Record) -> None:
        """Take back a change that could not be saved, unless another has been made since."""
        with self.lock:
            if self.session.record is after:
                self.session.record = before
                self.refresh()

    # Orders

    def give(
        self, viewer: str, seat: str, text: str, ahead: bool = False, run: object = None
    ) -> tuple[Reading, ...]:
        """Calls in a row with the same `run`, other than None, are one step to undo."""
        limits.check_orders(text)
        with self.drafting(viewer, seat, "Order", run) as drafts:
            return drafts.give(seat, text.splitlines(), ahead)

    @contextmanager
    def drafting(self, viewer: str, seat: str | None, label: str, run: object = None) -> Iterator[Drafts]:
        """Change one seat's drafts, or with None anyone's, as one step that can be undone."""
        with self._changing(viewer, label, run) as session:
            yield (drafts := self.trial(viewer, seat))
            session.record = drafts.record

    def trial(self, viewer: str, seat: str | None) -> Drafts:
        """The drafts, to try one seat's orders on, or with None anyone's. The game is not changed."""
        with self.lock:
            if viewer not in (MASTER, seat) or not viewer:
                whose = "other seats'" if seat is None else f"{self._name(seat)}'s"
                raise MarchlandError(f"you cannot give {whose} orders")
            self._require_time(viewer)
            return Drafts(self.session.record, self.session.states, open_table=viewer == MASTER)

    # Deals, which cannot be undone

    def offer_deal(self, viewer: str, deal: Deal) -> Deal:
        """Returns it as it then stands. A bot answers at once."""
        with self._changing(viewer) as session:
            self._require_speaker(viewer, deal.sender)
            return session.offer(deal)

    def answer_deal(self, viewer: str, offer: Deal, refusal: str = "") -> None:
        with self._changing(viewer) as session:
            self._require_speaker(viewer, offer.receiver)
            session.answer(offer, refusal)

    def allow_deals(self, viewer: str, allowed: bool) -> None:
        with self._changing(viewer, "Deals") as session:
            if allowed != session.record.table.deals:
                if not self.permissions.runs_game(viewer):
                    raise MarchlandError("only the game master can turn deals on or off")
                session.allow_deals(allowed)
                self._log(f"Deals were turned {'on' if allowed else 'off'}.")

    def _require_speaker(self, viewer: str, seat: str) -> None:
        if viewer not in (MASTER, seat) or not viewer:
            raise MarchlandError(f"you cannot speak for {self._name(seat)}")
        self._require_time(viewer)

    # Going on, and going back

    def resolve(self, viewer: str, dice: Mapping[str, int] | None = None, branch: str | None = None) -> None:
        """Among rivals who have seen the results, it cannot be undone but by the game master's take back."""
        with self.lock:
            allowed = self.permissions
            if not allowed.may_resolve(viewer):
                raise MarchlandError("only the game master can resolve before everyone is ready")
            final = allowed.taking_turns and self.session.record.is_real
            with self._changing(viewer, None if final else f"Resolve {self.session.phase}") as session:
                session.resolve(dice, branch)

    def set_deadline(self, viewer: str, deadline: str) -> None:
        """Say when this phase's orders are due. It is printed in the report, and nothing enforces it."""
        with self._changing(viewer, "Deadline") as session:
            record = session.record
            session.record = record.with_node(replace(record.node, deadline=" ".join(deadline.split())))

    def end_game(self, viewer: str, powers: list[str]) -> None:
        """A draw among those powers, or a concession to the only one."""
        with self._changing(viewer, "Draw" if powers[1:] else "Concession") as session:
            if session.drafts.present.foggy and not self.permissions.runs_game(viewer):
                raise MarchlandError("only the game master can end this game, since that lifts the fog")
            session.draw(powers)

    def vote_for_draw(self, seat: str, for_draw: bool) -> None:
        """Once every person who survives has, all survivors draw. Votes lapse when the phase is resolved."""
        with self._changing(seat) as session:
            survivors = session.drafts.present.public.scores
            if session.over or seat not in survivors or not session.record.is_real:
                raise MarchlandError("only a power that is still in the real game can vote")
            record = session.record = phone_seats.with_vote(session.record, seat, for_draw)
            if survivors.keys() <= {*record.progress.votes, *record.table.bots}:
                session.record = replace(record, progress=Progress())
                session.draw()
                self._undo = UndoStacks()

    def resume(self, viewer: str) -> None:
        with self._changing(viewer, "Play on") as session:
            session.resume()

    @contextmanager
    def running(self, viewer: str, label: str) -> Iterator[Session]:
        """Change the game in a way that only whoever runs it may: branches, corrections and edits."""
        with self._changing(viewer, label) as session:
            if not self.permissions.runs_game(viewer):
                raise MarchlandError("only the game master can do that")
            before = _real_position(session.record)
            yield session
            if _real_position(session.record) != before:
                self._log(f"The real game was changed ({label.lower()}).")

    def undo(self, viewer: str) -> None:
        with self._changing(viewer) as session:
            self._require_time(viewer)
            session.record = self._undo.undo(viewer, session.record)

    def redo(self, viewer: str) -> None:
        with self._changing(viewer) as session:
            self._require_time(viewer)
            session.record = self._undo.redo(viewer, session.record)

    # The table

    def set_bots(self, viewer: str, bots: Mapping[str, str | None]) -> None:
        """Give seats to bots, or with None to people."""
        with self._changing(viewer, "Change players") as session:
            allowed = self.permissions
            for seat, bot in bots.items():
                if bot == session.bots.get(seat):
                    continue
                if not allowed.may_give_to_bot(viewer, seat):
                    name = self._name(seat)
                    raise MarchlandError(f"only {name} or the game master can give {name} to a bot")
                session.set_bot(seat, bot)
                if len(session.record.nodes) > 1 or not bot:
                    self._log(f"{self._name(seat)} was given to {'a bot' if bot else 'a person'}.")

    def set_mode(self, viewer: str, mode: Mode, pins: Mapping[str, str] | None = None) -> None:
        """Leaving hot seat shows what the game master sees, so it takes the same PINs."""
        with self.lock:
            if mode is self.session.record.table.mode:
                return
            if self.permissions.mode is Mode.HOT_SEAT and viewer != MASTER:
                self._check_pins(MASTER, pins or {})
            with self._changing(viewer, None) as session:
                if mode is not Mode.HOT_SEAT:
                    self._log("Hot seat was left, which shows every power's orders.")
                table = replace(session.record.table, mode=mode, pins={})
                session.record = replace(session.record, table=table, progress=Progress())

    def set_clock(self, viewer: str, seconds: int | None) -> None:
        """Everyone's time for this phase starts again."""
        with self._changing(viewer, None) as session:
            record = session.record
            if seconds != record.table.clock:
                table, progress = replace(record.table, clock=seconds), replace(record.progress, spent={})
                session.record = replace(record, table=table, progress=progress)
                if record.progress.spent:
                    self._log("The clock was changed, and everyone's time started again.")

    # Phones

    def make_link(self, seat: str, player: str = "", pins: Mapping[str, str] | None = None) -> str:
        """Give a seat a new link, which ends any old one, and return its secret.

        With a `player`, someone at the table has admitted them, which takes the seat's PIN and is logged.
        """
        with self.lock:
            if player:
                self._check_pins(seat, pins or {})
            with self._changing(seat) as session:
                session.record = phone_seats.with_link(
                    session.record, seat, secret := phone_seats.new_secret()
                )
                if player:
                    session.record = phone_seats.with_player(session.record, seat, player)
                    self._log(f"{player}'s phone was admitted as {self._name(seat)}.")
            return secret

    def revoke_link(self, seat: str) -> None:
        with self._changing(seat) as session:
            session.record = phone_seats.with_link(session.record, seat, "")
            self._log(f"{self._name(seat)}'s phone was sent away.")

    def set_player(self, seat: str, name: str) -> None:
        with self._changing(seat) as session:
            session.record = phone_seats.with_player(session.record, seat, name)

    # Hot seat

    def open_view(self, seat: str, pins: Mapping[str, str] | None = None) -> None:
        """Someone at a shared computer asks for a seat's view. All but a player's first look is logged."""
        with self.lock:
            self._check_pins(seat, pins or {})
            with self._changing(seat) as session:
                progress = session.record.progress
                if seat == MASTER:
                    self._log("The game master's view was opened.")
                elif seat in (*progress.opened, *progress.done):
                    self._log(f"{self._name(seat)}'s orders were opened again.")
                elif seat in session.record.table.links:
                    self._log(f"{self._name(seat)}'s orders were opened at the computer.")
                if self.permissions.taking_turns:
                    session.record = hot_seat.opened(session.record, seat)

    def mark_ready(self, seat: str, ready: bool = True) -> None:
        with self._changing(seat) as session:
            session.record = hot_seat.ready(session.record, seat, ready)

    def set_pin(self, seat: str, pin: str) -> None:
        """A seat sets its own. An empty PIN removes it."""
        with self._changing(seat) as session:
            session.record = hot_seat.with_pin(session.record, seat, pin)
            self._log(f"{self._name(seat)}'s PIN was {'set' if pin else 'removed'}.")

    def tick(self, seat: str) -> int | None:
        """Count a second on a seat's clock, or with `PUBLIC` on the table's, and return those left.

        Only the last second is published, and the first of the table's clock.
        """
        with self.lock:
            if self.permissions.seconds_left(seat) and self.session.record.is_real:
                starts = seat == PUBLIC and PUBLIC not in self.session.record.progress.spent
                record = self.session.record = self._known = hot_seat.after_a_second(
                    self.session.record, seat
                )
                allowed = self.permissions
                late = [each for each in allowed.acting if allowed.seconds_left(each) == 0]
                if ends := not allowed.seconds_left(seat):
                    self.session.record = reduce(hot_seat.ready, late, record)
                if starts or ends:
                    self._publish()
            return self.permissions.seconds_left(seat)

    def _require_time(self, viewer: str) -> None:
        if self.permissions.seconds_left(viewer) == 0:
            raise MarchlandError(f"{self._name(viewer)}'s time is up")

    def _check_pins(self, seat: str, typed: Mapping[str, str]) -> None:
        if wrong := hot_seat.wrong_pins(self.session.record, seat, typed):
            with self._changing(seat):
                self._log(f"A wrong PIN was typed for {self._name(wrong[0])}.")
            raise MarchlandError(f"that is not {self._name(wrong[0])}'s PIN")

    def _log(self, text: str) -> None:
        if self.permissions.mode is Mode.HOT_SEAT:
            self.session.record = hot_seat.logged(self.session.record, text)

    def _name(self, seat: str) -> str:
        return seat_name(self.session.board, seat)

    @contextmanager
    def _changing(self, viewer: str, label: str | None = "", run: object = None) -> Iterator[Session]:
        """With a label the change can be undone. With None, nothing from before it can."""
        with self.lock:
            before: Record = self.session.record
            try:
                yield self.session
            except BaseException:
                self.session.record = before
                raise
            if self.session.record == before:
                self.session.record = before
                return
            if label is None:
                self._undo = UndoStacks()
            elif label:
                self._undo.add(viewer, label, before, self.session.record, run)
            self._publish()

    def _publish(self) -> None:
        self._known, self._snapshots = self.session.record, {}
        for listener in list(self.listeners):
            listener()


def _real_position(record: Record) -> Position:
    return record.nodes[record.end_of(record.real)].position
