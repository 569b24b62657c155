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

__all__ = ["Unread", "canonical", "read_blanket", "read_line"]

_MOVE, _BUILD = Verb.MOVE, Verb.BUILD
# The canonical orders' verbs, by their number of words and their third word.
_VERBS = {
    length: {verb.value: verb for verb in verbs}
    for length, verbs in {
        3: (Verb.HOLD, Verb.BUILD, Verb.DISBAND),
        4: (Verb.MOVE, Verb.RETREAT),
        5: (Verb.MOVE, Verb.SUPPORT),
        7: (Verb.SUPPORT, Verb.CONVOY),
    }.items()
}
_make = tuple.__new__
"""Twice as fast as a named tuple's own constructor, but takes every field."""


def read_line(state: State, seat: str, text: str, judge: Judge) -> list[Order | Unread]:
    """The orders in a line, each with its flaw if it has one, and the parts that cannot be read."""
    order = canonical(state, seat, text)
    if order is not None:
        flaw = judge(state, order)
        if flaw is None:
            return [order]
        if isinstance(text, Settled):
            return [order._replace(flaw=flaw)]
    return read_freely(state, seat, text, judge)


def canonical(state: State, seat: str, text: str) -> Order | None:
    """The order whose canonical text this is, if the seat has such a unit. It is not judged."""
    words, province = text.split(" "), state.chart.province
    length = len(words)
    try:
        verb, unit = _VERBS[length][words[2]], state.units.get(province[words[1]])
    except KeyError:
        return None
    if unit != (seat, words[0], words[1]):
        unit = Unit(seat, words[0], words[1])
        if not (unit.kind in state.chart.links if verb is _BUILD else unit in state.retreats):
            return None
    to, other, via = "", None, False
    if length == 4:
        to = words[3]
    elif verb is _MOVE:
        to, via = words[3], True
        if words[4] != "VIA":
            return None
    elif length > 4:
        kind, at = words[3], words[4]
        if at not in province or kind not in state.chart.links:
            return None
        other = state.units.get(province[at]) or Unit("", kind, at)
        if other.kind != kind or other.at != at:
            return None
        if length == 5:
            return _make(Order, (verb, unit, to, other, via, None, None))
        to = words[6] if words[5] == "-" else ""
    return _make(Order, (verb, unit, to, other, via, None, None)) if to in province or length == 3 else None
