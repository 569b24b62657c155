"""Reading orders as players type them, and never guessing.

`tokens` cuts a line into words, `lexicon` and `names` list what each may mean, `grammar` finds the phrases,
`parsing` keeps them, and `meaning` lets the position choose. `line` tries that on a line's parts, without its
`asides`, if those `leftovers` change nothing. A legal order in canonical form skips it all: see `exact`.
"""

from marchland.game.rules import Settled
from marchland.standard.orders import Judge, Order
from marchland.standard.reading.blanket import read_blanket
from marchland.standard.reading.exact import canonical
from marchland.standard.reading.line import Unread, read_freely
from marchland.standard.state import State

__all__ = ["Unread", "canonical", "read_blanket", "read_line"]


def read_line(state: State, seat: str, text: str, judge: Judge) -> list[Order | Unread]:
    """The orders in a line, each with its flaw if it has one, and the parts that cannot be read."""
    order = canonical(state, seat, text)
    if order is not None:
        flaw = judge(state, order)
        if flaw is None:
            return [order]
        if isinstance(text, Settled):
            return [order.with_flaw(flaw)]
    return read_freely(state, seat, text, judge)
