"""Reading orders as players type them, and never guessing.

`tokens` cuts a line into words, `lexicon` and `names` list what each may mean, `grammar` finds the phrases,
and `meaning` lets the position choose. A legal order in canonical form skips all that.
"""

from marchland.board import Unit
from marchland.game.rules import Settled
from marchland.standard.orders import Judge, Order, Verb
from marchland.standard.reading.blanket import read_blanket
from marchland.standard.reading.line import Unread, read_freely
from marchland.standard.state import State

__all__ = ["Unread", "read_blanket", "read_line"]

# The canonical orders, by their third word and their number of words.
_LENGTHS = {"H": (3,), "B": (3,), "D": (3,), "-": (4, 5), "R": (4,), "S": (5, 7), "C": (7,)}
_SHAPES = {(word, length): Verb(word) for word, lengths in _LENGTHS.items() for length in lengths}


def read_line(state: State, seat: str, text: str, judge: Judge) -> list[Order | Unread]:
    """The orders in a line, each with its flaw if it has one, and the parts that cannot be read."""
    order = _canonical(state, seat, text)
    if order is not None:
        flaw = judge(state, order)
        if flaw is None:
            return [order]
        if isinstance(text, Settled):
            return [order._replace(flaw=flaw)]
    return read_freely(state, seat, text, judge)


def _canonical(state: State, seat: str, text: str) -> Order | None:
    words, province = text.split(" "), state.chart.province
    shape = len(words) > 2 and _SHAPES.get((words[2], len(words)))
    if not shape or words[1] not in province:
        return None
    unit = state.units.get(province[words[1]])
    if unit is None or unit != (seat, words[0], words[1]):
        unit = Unit(seat, words[0], words[1])
        if not (unit.kind in state.chart.links if shape is Verb.BUILD else unit in state.retreats):
            return None
    if len(words) == 3:
        return Order(shape, unit)
    if len(words) == 4:
        return Order(shape, unit, words[3]) if words[3] in province else None
    if shape is Verb.MOVE:
        return Order(shape, unit, words[3], via=True) if words[3] in province and words[4] == "VIA" else None
    if words[4] not in province or words[3] not in state.chart.links:
        return None
    other = state.units.get(province[words[4]]) or Unit("", words[3], words[4])
    if other.kind != words[3] or other.at != words[4]:
        return None
    if len(words) == 5:
        return Order(shape, unit, "", other)
    return Order(shape, unit, words[6], other) if words[5] == "-" and words[6] in province else None
