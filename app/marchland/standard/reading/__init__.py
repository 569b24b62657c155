"""Reading orders as players type them, and never guessing.

`tokens` cuts a line into words, `lexicon` and `names` list what each may mean, `grammar` finds the phrases,
and `meaning` lets the position choose. A legal order in canonical form skips all that.
"""

from marchland.board import Unit
from marchland.standard.orders import Judge, Order, Verb
from marchland.standard.reading.line import Unread, read_freely
from marchland.standard.state import State

__all__ = ["Unread", "read_line"]

_HELP = {"S": Verb.SUPPORT, "C": Verb.CONVOY}


def read_line(state: State, seat: str, text: str, judge: Judge) -> list[Order | Unread]:
    """The orders in a line, each with its flaw if it has one, and the parts that cannot be read."""
    order = _canonical(state, seat, text)
    if order is not None and judge(state, order) is None:
        return [order]
    return read_freely(state, seat, text, judge)


def _canonical(state: State, seat: str, text: str) -> Order | None:
    words, province = text.split(" "), state.chart.province
    if len(words) < 3 or words[1] not in province:
        return None
    kind, at, verb, *rest = words
    unit = Unit(seat, kind, at)
    if verb == "B":
        return Order(Verb.BUILD, unit) if not rest and kind in state.chart.links else None
    if state.units.get(province[at]) != unit and unit not in state.retreats:
        return None
    match verb, rest:
        case "-", [to] if to in province:
            return Order(Verb.MOVE, unit, to)
        case "H" | "D", []:
            return Order(Verb(verb), unit)
        case "S" | "C", [other_kind, other_at, *move]:
            other = state.units.get(province.get(other_at, ""))
            if other is None or other.kind != other_kind or other.at != other_at:
                return None
            if len(move) == 2 and move[0] == "-" and move[1] in province:
                return Order(_HELP[verb], unit, move[1], other)
            return Order(Verb.SUPPORT, unit, "", other) if verb == "S" and not move else None
        case "-", [to, "VIA"] if to in province:
            return Order(Verb.MOVE, unit, to, via=True)
        case "R", [to] if to in province:
            return Order(Verb.RETREAT, unit, to)
    return None
