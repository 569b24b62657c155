"""How a typed line was read, as rich text in which each candidate is a link."""

from collections.abc import Iterable
from html import escape

from marchland.game import Reading
from marchland.ui.widgets.colours import BAD, GOOD, WARNING, coloured, scheme_colour
from marchland.wording import capitalised


def links(orders: Iterable[str], prefix: str = "") -> list[str]:
    """Each link's address is `prefix` and the order's index."""
    return [
        f'<a href="{prefix}{index}" style="text-decoration: none">{escape(order)}</a>'
        for index, order in enumerate(orders)
    ]


def described(reading: Reading, prefix: str = "") -> str:
    if reading.order is None:
        lines = [
            coloured(capitalised(reading.problem or "not read"), scheme_colour(BAD)),
            *links(reading.candidates, prefix),
        ]
    elif reading.problem:
        lines = [
            f"<b>{escape(reading.order)}</b>",
            coloured(capitalised(reading.problem), scheme_colour(WARNING)),
        ]
    else:
        lines = [f"<b>{coloured(reading.order, scheme_colour(GOOD))}</b>"]
    if reading.meaning:
        lines.append(escape(reading.meaning))
    if reading.replaces:
        lines.append(coloured(f"In place of {reading.replaces}", scheme_colour(WARNING)))
    return "<br>".join(lines)
