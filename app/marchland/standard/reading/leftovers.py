"""Whether the words that were taken for comment could be part of the order after all."""

from collections.abc import Iterator, Sequence

from marchland.standard.orders import Order, Verb
from marchland.standard.reading.lexicon import Lattice
from marchland.standard.reading.names import Fit
from marchland.standard.state import State

_DENIALS = frozenset({"no", "not", "t", "without", "instead", "than"})


def left_out(words: Sequence[str], kept: Sequence[str]) -> list[str]:
    rest, at = [], 0
    for word in words:
        if at < len(kept) and word == kept[at]:
            at += 1
        else:
            rest.append(word)
    return rest


def rivals(state: State, order: Order, words: Sequence[str], lattice: Lattice) -> Iterator[Order]:
    """What a comment may make of an order: "(by convoy, I hope)", "as it moves to Bur", "(a heavy one)"."""
    kinds, unit = state.board.kinds, order.unit
    denied = next((n for n, word in enumerate(words) if word in _DENIALS), len(words))
    for at, lexemes in enumerate(lattice.lexemes[:denied]):
        for category, end, value in lexemes:
            following = lattice.lexemes[end]
            if order.verb is Verb.MOVE and not order.via:
                by_sea = category == "VIA" and any(x.category in ("CONVOY", "SEA") for x in following)
                if by_sea or words[at] in ("via", "convoyed"):
                    yield Order(Verb.MOVE, unit, order.to, via=True)
            elif order.verb is Verb.SUPPORT and not order.to and category in ("TO", "MOVE"):
                for places in (x.value for x in following if x.category == "PLACE"):
                    aims = (place for place, fit in places.items() if fit < Fit.HINT)
                    yield from (Order(Verb.SUPPORT, unit, aim, order.other) for aim in aims)
            elif order.verb is Verb.BUILD and category == "KIND" and unit.kind not in value:
                alike = (kind for kind in value if kinds[kind].moves is kinds[unit.kind].moves)
                yield from (Order(Verb.BUILD, unit._replace(kind=kind)) for kind in alike if words[at] != "a")
