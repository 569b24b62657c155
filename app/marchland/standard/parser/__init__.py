"""Reading orders as players type them, without guessing.

`tokens` splits a line into words. `lexicon` and `names` tag each word with all that it may mean, `grammar`
finds the phrases, and `interpreter` lets the position choose among them. `line` does that for a whole line,
leaving out its `remarks`. A legal order in canonical form skips all of this: see `exact`.
"""

from marchland.game.rules import Settled
from marchland.standard.orders import Judge, Order
from marchland.standard.parser.blanket import read_blanket
from marchland.standard.parser.exact import canonical
from marchland.standard.parser.line import Unread, read_typed
from marchland.standard.state import State

__all__ = ["Unread", "canonical", "read_blanket", "read_line"]


def read_line(state: State, seat: str, text: str, judge: Judge) -> list[Order | Unread]:
    """Return the orders in a line, each with its flaw if it has one, and the parts that cannot be read."""
    order = canonical(state, seat, text)
    if order is not None:
        flaw = judge(state, order)
        if flaw is None:
            return [order]
        if isinstance(text, Settled):
            return [order.with_flaw(flaw)]
    return read_typed(state, seat, text, judge)
