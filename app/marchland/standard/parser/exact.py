"""Orders in canonical form, as clicks, bots and game files give them. They need no grammar."""

from marchland.board import Unit
from marchland.standard.orders import Order, Verb
from marchland.standard.state import State

_MOVE, _BUILD = Verb.MOVE, Verb.BUILD
# The verbs, by an order's number of words and its third word.
_VERBS = {
    length: {verb.value: verb for verb in verbs}
    for length, verbs in {
        3: (Verb.HOLD, Verb.BUILD, Verb.DISBAND, Verb.TRANSFORM),
        4: (Verb.MOVE, Verb.RETREAT, Verb.TRANSFORM),
        5: (Verb.MOVE, Verb.SUPPORT),
        7: (Verb.SUPPORT, Verb.CONVOY),
    }.items()
}


def canonical(state: State, seat: str, text: str) -> Order | None:
    """The order whose canonical text this is, if the seat has such a unit. It is not judged."""
    words, chart = text.split(" "), state.chart
    length = len(words)
    try:
        verb, unit = _VERBS[length][words[2]], state.units.get(chart.province[words[1]])
        if unit is None or unit != (seat, words[0], words[1]):
            unit = Unit(seat, words[0], words[1])
            if not (unit.kind in chart.links if verb is _BUILD else unit in state.retreats):
                return None
        if length == 4:
            return Order(verb, unit, chart.locations[words[3]])
        if length == 3:
            return Order(verb, unit)
        if verb is _MOVE:
            return Order(verb, unit, chart.locations[words[3]], None, True) if words[4] == "VIA" else None
        kind, at = words[3], words[4]
        other = state.units.get(chart.province[at]) or Unit("", kind, at)
        if other.kind != kind or other.at != at or kind not in chart.links:
            return None
        if length == 5:
            return Order(verb, unit, "", other)
        return Order(verb, unit, chart.locations[words[6]], other) if words[5] == "-" else None
    except KeyError:  # No such shape, verb or place.
        return Order(Verb.WAIVE, Unit(seat, "", "")) if text == Verb.WAIVE else None
