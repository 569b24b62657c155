"""How a typed line was read, as rich text in which each candidate is a link."""

from collections.abc import Iterable
from html import escape

from marchland.game import Reading
from marchland.prose import capitalised
from marchland.ui.tones import BAD, GOOD, WARY, inked, tone


def links(orders: Iterable[str], prefix: str = "") -> list[str]:
    """Each link's address is `prefix` and the order's index."""
    return [
        f'<a href="{prefix}{index}" style="text-decoration: none">{escape(order)}</a>'
        for index, order in enumerate(orders)
    ]


def described(reading: Reading, prefix: str = "") -> str:
    if reading.order is None:
        lines = [
            inked(capitalised(reading.problem or "not read"), tone(BAD)),
            *links(reading.candidates, prefix),
        ]
    elif reading.problem:
        lines = [f"<b>{escape(reading.order)}</b>", inked(capitalised(reading.problem), tone(WARY))]
    else:
        lines = [f"<b>{inked(reading.order, tone(GOOD))}</b>"]
    return "<br>".join(lines)
