"""What the order list says: a heading for each seat, and under it orders, results and warnings."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from enum import Enum, auto

from marchland.board import province_of
from marchland.game import MASTER, Status
from marchland.game.snapshot import SeatOrders, Snapshot
from marchland.game.view import Result
from marchland.wording import capitalised, counted


class Kind(Enum):
    SEAT = auto()
    ORDER = auto()
    MISSING = auto()
    """Something that has no order yet."""
    REFUSAL = auto()


@dataclass(frozen=True, slots=True)
class Row:
    kind: Kind
    seat: str
    text: str
    at: str = ""
    tag: str = ""
    """A word or two at the right."""
    status: Status = Status.PLANNED
    warning: str = ""
    result: Result | None = None
    order: str = ""
    """A drafted order in canonical form."""
    bot: bool = False
    """It is the heading of a seat that a bot plays."""
    note: str = ""
    """What follows a seat's name, more quietly."""


def rows(shown: Snapshot) -> list[Row]:
    return list(_drafts(shown) if shown.present else _results(shown))


def turn_rows(shown: Snapshot, called: str | None) -> list[Row]:
    """Who is ready, for while the curtain hangs."""
    listed = []
    for seat in sorted(shown.acting, key=lambda seat: seat == MASTER) if shown.taking_turns else ():
        tag = "next" if seat == called and seat in shown.waiting else shown.readiness(seat)
        status = (
            Status.PLANNED if seat in shown.waiting else Status.VOID if seat in shown.silent else Status.DONE
        )
        listed.append(_heading(shown, seat, tag, status))
    return listed


def _heading(shown: Snapshot, seat: str, tag: str = "", status: Status = Status.PLANNED) -> Row:
    centres = counted(shown.centres[seat], "centre") if seat in shown.centres else ""
    return Row(Kind.SEAT, seat, shown.with_player(seat), tag=tag, status=status, note=centres)


def summary(listed: Sequence[Row]) -> str:
    """What is still amiss with the drafts, in a line."""
    missing = [row for row in listed if row.kind is Kind.MISSING]
    warnings = sum(bool(row.warning) or row.kind is Kind.REFUSAL for row in listed)
    units = all(row.at for row in missing)
    count = counted(len(missing), "unit") if units else counted(len({row.seat for row in missing}), "power")
    parts = [f"{count} to order"] if missing else []
    if missing and not units and len({row.seat for row in listed if not row.bot}) == 1:
        parts = ["Orders are missing"]
    if not missing and (silent := sum(row.kind is Kind.SEAT and row.tag == "no orders" for row in listed)):
        parts = [f"{counted(silent, 'power')} with no orders"]
    if warnings:
        parts.append(counted(warnings, "warning"))
    return ", ".join(parts)


def _drafts(shown: Snapshot) -> Iterator[Row]:
    for seat, orders in shown.orders.items():
        listed = _seat_drafts(shown, seat, orders)
        given, missing = (sum(row.kind is kind for row in listed) for kind in (Kind.ORDER, Kind.MISSING))
        tag = f"{given} of {given + missing}" if all(row.at for row in listed) and listed else ""
        complete = Status.DONE if given and not missing else Status.PLANNED
        yield _heading(shown, seat, tag or ("no orders" if seat in shown.silent else ""), complete)
        yield from listed
    for seat in shown.public.seats:
        if bot := shown.bots.get(seat):
            yield replace(_heading(shown, seat, f"{bot} bot"), bot=True)


def _seat_drafts(shown: Snapshot, seat: str, orders: SeatOrders) -> list[Row]:
    notices = orders.warnings
    tried = {result.order: result for result in shown.view.results if result.seat == seat}
    warnings = {
        notice.order: notice.text.removeprefix(f"{notice.order}: ") for notice in notices if notice.order
    }
    listed = []
    for reading in orders.readings:
        text = reading.order or reading.text
        result = tried.get(text)
        status = Status.ILLEGAL if reading.problem else result.status if result else Status.PLANNED
        warning = capitalised(reading.problem or warnings.get(text, ""))
        tag, worded = (
            _tag(shown, Result(seat, text, status, "", reading.at)),
            reading.meaning or shown.worded(text),
        )
        listed.append(Row(Kind.ORDER, seat, worded, reading.at, tag, status, warning, result, text))
    # A dislodged unit is lost for want of an order, so its warning is given in full.
    settled = {piece.at for piece in shown.view.scene.pieces if not piece.dislodged and piece.power == seat}
    labels = {choice.at: choice.label for choice in orders.choices.options if choice.at in settled}
    for notice in notices:
        if not notice.order and notice.at in labels:
            listed.append(Row(Kind.MISSING, seat, labels[notice.at], notice.at, "no order"))
        elif not notice.order:
            kind = Kind.REFUSAL if notice.text == orders.refusal else Kind.MISSING
            listed.append(Row(kind, seat, notice.text, notice.at))
    # By place, so that a row stays where it is when its unit gets an order.
    return sorted(listed, key=lambda row: (not row.at, province_of(row.at)))


def _results(shown: Snapshot) -> Iterator[Row]:
    results = shown.view.results
    acted = {result.seat for result in results}
    seats = dict.fromkeys((*shown.board.powers, *(result.seat for result in results)))
    for seat in sorted(filter(acted.__contains__, seats), key=shown.bots.__contains__):
        yield _heading(shown, seat)
        for result in results:
            if result.seat == seat:
                yield Row(
                    Kind.ORDER,
                    seat,
                    shown.worded(result.order),
                    result.at,
                    _tag(shown, result),
                    result.status,
                    "",
                    result,
                )


def _tag(shown: Snapshot, result: Result) -> str:
    return "" if result.status is Status.PLANNED else shown.view.word_for(result)
