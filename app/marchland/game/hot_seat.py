"""What a record keeps for hot seat: who is ready, the time used, PINs, and a log that all players see."""

import hashlib
import secrets
from collections.abc import Mapping

from msgspec.structs import replace

from marchland.errors import MarchlandError
from marchland.game.record import LogEntry, Record
from marchland.game.rules import MASTER, PUBLIC

SHORTEST_PIN = 4


def logged(record: Record, text: str) -> Record:
    """With a line in the log. The same line in the same phase is counted, so that the log stays short."""
    entry = LogEntry(record.nodes[record.end_of(record.real)].position.phase, text)
    same = [old for old in record.log if (old.phase, old.text) == (entry.phase, text)]
    others = (old for old in record.log if old not in same)
    return replace(record, log=(*others, replace(entry, times=1 + sum(old.times for old in same))))


def opened(record: Record, seat: str) -> Record:
    progress = record.progress
    return replace(record, progress=replace(progress, opened=tuple(sorted({*progress.opened, seat}))))


def ready(record: Record, seat: str, is_ready: bool = True) -> Record:
    done = {*record.progress.done, seat} if is_ready else {*record.progress.done} - {seat}
    return replace(record, progress=replace(record.progress, done=tuple(sorted(done))))


def clock_of(record: Record, seat: str) -> str:
    """Whose time a seat uses: its own, or the public's once the one clock for the table has started."""
    return PUBLIC if PUBLIC in record.progress.spent else seat


def after_a_second(record: Record, seat: str) -> Record:
    spent, seat = record.progress.spent, clock_of(record, seat)
    return replace(record, progress=replace(record.progress, spent=spent | {seat: spent.get(seat, 0) + 1}))


def with_pin(record: Record, seat: str, pin: str) -> Record:
    """An empty PIN removes the seat's."""
    if 0 < len(pin) < SHORTEST_PIN:
        raise MarchlandError(f"a PIN needs at least {SHORTEST_PIN} characters")
    pins = {other: kept for other, kept in record.table.pins.items() if other != seat}
    if pin:
        pins[seat] = _hashed(pin, secrets.token_hex(16))
    return replace(record, table=replace(record.table, pins=pins))


def pins_needed(record: Record, seat: str) -> tuple[str, ...]:
    """Whose PINs open a view. The game master's shows everything, so without its own it takes all of them."""
    pins = record.table.pins
    if seat in pins:
        return (seat,)
    return tuple(pins) if seat == MASTER else ()


def wrong_pins(record: Record, seat: str, typed: Mapping[str, str]) -> list[str]:
    """The seats whose PINs are needed for a view, and were not typed rightly."""
    kept = {owner: record.table.pins[owner] for owner in pins_needed(record, seat)}
    return [
        owner
        for owner, hashed in kept.items()
        if not secrets.compare_digest(hashed, _hashed(typed.get(owner, ""), hashed.partition(":")[0]))
    ]


def _hashed(pin: str, salt: str) -> str:
    return f"{salt}:{hashlib.pbkdf2_hmac('sha256', pin.encode(), salt.encode(), 100_000).hex()}"
