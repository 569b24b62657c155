"""What the order list says: a heading for each seat, and under it orders, results and warnings."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from enum import Enum, auto

from marchland.board import province_of
from marchland.game import MASTER, Notice, Status
from marchland.game.view import Result
from marchland.prose import capitalised, counted
from marchland.ui.table.sitting import Sitting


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


def rows(sitting: Sitting) -> list[Row]:
    if sitting.curtained:
        return list(_rota(sitting))
    if sitting.present:
        return list(_drafts(sitting))
    return list(_results(sitting))


def summary(listed: Sequence[Row]) -> str:
    """What is still amiss with the drafts, in a line."""
    missing = [row for row in listed if row.kind is Kind.MISSING]
    warnings = sum(bool(row.warning) or row.kind is Kind.REFUSAL for row in listed)
    units = all(row.at for row in missing)
    count = counted(len(missing), "unit") if units else counted(len({row.seat for row in missing}), "power")
    parts = [f"{count} to order"] if missing else []
    if missing and not units and len({row.seat for row in listed if not row.bot}) == 1:
        parts = ["Orders are missing"]
    if warnings:
        parts.append(counted(warnings, "warning"))
    return ", ".join(parts)


def _rota(sitting: Sitting) -> Iterator[Row]:
    rota = sitting.rota
    for seat in rota.seats:
        if seat in rota.done:
            yield Row(Kind.SEAT, seat, sitting.with_player(seat), tag="ready", status=Status.DONE)
        else:
            yield Row(
                Kind.SEAT, seat, sitting.with_player(seat), tag="next" if seat == rota.called else "waiting"
            )


def _drafts(sitting: Sitting) -> Iterator[Row]:
    session = sitting.session
    notices = session.warnings(sitting.viewer)
    seats = dict.fromkeys((*session.seats, *session.drafts(sitting.viewer)))
    for seat in seats:
        if sitting.viewer in (MASTER, seat) and seat not in session.bots:
            listed = _seat_drafts(sitting, seat, [notice for notice in notices if notice.seat == seat])
            given, missing = (sum(row.kind is kind for row in listed) for kind in (Kind.ORDER, Kind.MISSING))
            tag = f"{given} of {given + missing}" if all(row.at for row in listed) and listed else ""
            complete = Status.DONE if given and not missing else Status.PLANNED
            yield Row(Kind.SEAT, seat, sitting.with_player(seat), tag=tag, status=complete)
            yield from listed
    for seat in session.seats:
        if bot := session.bots.get(seat):
            yield Row(Kind.SEAT, seat, sitting.with_player(seat), tag=f"{bot} bot", bot=True)


def _seat_drafts(sitting: Sitting, seat: str, notices: Sequence[Notice]) -> list[Row]:
    checked = sitting.session.checked(seat)
    tried = {result.order: result for result in sitting.shown.results if result.seat == seat}
    warnings = {
        notice.order: notice.text.removeprefix(f"{notice.order}: ") for notice in notices if notice.order
    }
    listed = []
    for reading in checked.readings:
        text = reading.order or reading.text
        result = tried.get(text)
        status = Status.ILLEGAL if reading.problem else result.status if result else Status.PLANNED
        warning = capitalised(reading.problem or warnings.get(text, ""))
        tag, worded = _tag(sitting, status), sitting.worded(text)
        listed.append(Row(Kind.ORDER, seat, worded, reading.at, tag, status, warning, result, text))
    # A dislodged unit is lost for want of an order, so its warning is given in full.
    settled = {
        piece.at for piece in sitting.shown.scene.pieces if not piece.dislodged and piece.power == seat
    }
    labels = {
        choice.at: choice.label for choice in sitting.session.choices(seat).options if choice.at in settled
    }
    for notice in notices:
        if not notice.order and notice.at in labels:
            listed.append(Row(Kind.MISSING, seat, labels[notice.at], notice.at, "no order"))
        elif not notice.order:
            kind = Kind.REFUSAL if notice.text == checked.refusal else Kind.MISSING
            listed.append(Row(kind, seat, notice.text, notice.at))
    # By place, so that a row stays where it is when its unit gets an order.
    return sorted(listed, key=lambda row: (not row.at, province_of(row.at)))


def _results(sitting: Sitting) -> Iterator[Row]:
    results = sitting.shown.results
    acted = {result.seat for result in results}
    seats = dict.fromkeys((*sitting.board.powers, *(result.seat for result in results)))
    for seat in sorted(filter(acted.__contains__, seats), key=sitting.session.bots.__contains__):
        yield Row(Kind.SEAT, seat, sitting.with_player(seat))
        for result in results:
            if result.seat == seat:
                yield Row(
                    Kind.ORDER,
                    seat,
                    sitting.worded(result.order),
                    result.at,
                    _tag(sitting, result.status),
                    result.status,
                    "",
                    result,
                )


def _tag(sitting: Sitting, status: Status) -> str:
    return "" if status is Status.PLANNED else sitting.shown.scene.word_for(status)
