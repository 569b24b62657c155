"""Who may see and do what, given the way of playing and who plays each power."""

from marchland.game.hot_seat import clock_of
from marchland.game.record import Mode, Record
from marchland.game.rules import MASTER, PUBLIC
from marchland.game.states import States


class Permissions:
    """The answers for one record."""

    def __init__(self, record: Record, states: States) -> None:
        self._record = record
        table, powers, public = record.table, states.load(record).board.powers, states.public(record)
        self.mode = Mode.OPEN if table.mode is Mode.HOT_SEAT and record.copy_for is not None else table.mode
        """A player's copy has nobody to hide anything from."""
        self.people = tuple(power for power in powers if power not in table.bots)
        """The powers that no bot plays."""
        self.acting = tuple(seat for seat in public.seats if seat not in table.bots and not public.over)
        """The people who have something to order."""
        self.only_bots_act = bool(public.seats) and not self.acting and not public.over
        self.lone = self.people[0] if len(self.people) == 1 < len(powers) else None
        """The power of the only person among bots."""
        self.taking_turns = self.mode is Mode.HOT_SEAT and not (self.lone and not table.clock)
        """One person among bots takes no turns, unless it is to start the clock."""

    @property
    def host(self) -> str | None:
        """The viewer that the computer shows for the whole game. None while the players take turns."""
        if self.taking_turns:
            return None
        if self.mode is Mode.SANDBOX:
            return MASTER
        return (self.lone or MASTER) if self._record.copy_for is None else self._record.copy_for

    @property
    def waiting(self) -> tuple[str, ...]:
        """The people who are not ready, with the game master last."""
        seats = (seat for seat in self.acting if seat not in self._record.progress.done)
        return tuple(sorted(seats, key=lambda seat: seat == MASTER))

    def seconds_left(self, seat: str) -> int | None:
        """None where no clock runs. For the public, those on the one clock for the table."""
        record, timed = self._record, seat in self.acting if seat != PUBLIC else bool(self.acting)
        if not record.table.clock or self.mode is not Mode.HOT_SEAT or seat == MASTER or not timed:
            return None
        return max(record.table.clock - record.progress.spent.get(clock_of(record, seat), 0), 0)

    def seats_of(self, viewer: str) -> tuple[str, ...]:
        """The seats that a viewer may give orders for."""
        if self.seconds_left(viewer) == 0:
            return ()
        return tuple(seat for seat in self.acting if viewer in (MASTER, seat))

    def runs_game(self, viewer: str) -> bool:
        """Whether a viewer may try what-ifs, correct, take back and edit. Among rivals, any would cheat."""
        return viewer in (MASTER, self.host) or len(self.people) < 2

    def may_resolve(self, viewer: str) -> bool:
        if self.taking_turns:
            return viewer == MASTER or not self.waiting
        return viewer in (MASTER, self.host)

    def may_give_to_bot(self, viewer: str, seat: str) -> bool:
        """A person's seat is for that person or the game master to give away, once anyone has sat in it."""
        record = self._record
        used = (
            *record.progress.opened,
            *record.table.pins,
            *record.table.links,
            *record.node.drafts,
            *record.node.ahead,
        )
        free = len(record.nodes) == 1 and seat not in used
        return self.mode is not Mode.HOT_SEAT or viewer in (MASTER, seat) or seat not in self.people or free
