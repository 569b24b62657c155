"""What `show --json` and `orders` print, for the commands and the server alike."""

from collections.abc import Iterator, Sequence
from typing import Any

import msgspec

from marchland.board import Board
from marchland.game.cases import step_json
from marchland.game.rules import Reading, seat_name
from marchland.game.session import Session
from marchland.game.states import without_conditionals

_MOST_CANDIDATES = 10


def shown_json(session: Session, viewer: str) -> dict[str, Any]:
    """The last phase as a step of `replay`, cut to what the viewer may see, with its orders so far."""
    played, read, last = None, {}, session.history.previous
    if last is not None:
        played, read = session.record.nodes[last].position.phase, session.history.orders(last, viewer)
    given = session.drafts.visible(viewer)
    drafts = without_conditionals(session.states, session.drafts.present, given)
    waiting = {seat: [o for o in orders if o not in drafts.get(seat, ())] for seat, orders in given.items()}
    return step_json(played, read, session.position(viewer)) | {
        "drafts": drafts,
        "conditional": {seat: orders for seat, orders in waiting.items() if orders},
        "bots": session.bots,
        "deals": [msgspec.to_builtins(msgspec.structs.asdict(deal)) for deal in session.deals(viewer)],
    }


def reading_lines(board: Board, readings: Sequence[Reading]) -> Iterator[str]:
    """How each line of a message was read, under its seat's name."""
    seat = None
    for reading in readings:
        if reading.seat != seat:
            seat = reading.seat
            yield f"{seat_name(board, seat) or 'Under no heading'}:"
        if reading.order is None:
            offer = f" ({' or '.join(reading.candidates[:_MOST_CANDIDATES])}?)" if reading.candidates else ""
            yield f'  line {reading.line + 1}, "{reading.text}", is not read: {reading.problem}{offer}'
            continue
        notes = [
            f'from "{reading.text}"' if reading.text != reading.order else "",
            reading.replaces and f"replaces {reading.replaces}",
            reading.problem and f"illegal: {reading.problem}",
        ]
        yield "  ".join(["", f"{reading.order:<26}", *filter(None, notes)]).rstrip()
        if reading.meaning:
            yield f"    {reading.meaning}"
