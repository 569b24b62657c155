"""Special crossings: links that close in a season, that a gate guards, or that weaken a move."""

from collections.abc import Callable
from dataclasses import replace
from fractions import Fraction

from marchland.board import Board, Season, Variant, Weak, province_of
from marchland.board.graph import Links

Pairs = frozenset[tuple[str, str]]
"""Links between provinces, each in both directions."""

_LETTERS = {Season.SPRING: "S", Season.FALL: "F"}


class Crossings:
    """A link that is listed twice has the rules of both entries."""

    def __init__(self, variant: Variant) -> None:
        self.weak: dict[tuple[str, str], Weak] = {}
        """By the provinces that a move goes from and to."""
        self._seasons: dict[str, set[tuple[str, str]]] = {}
        self._gates: dict[str, set[tuple[str, str]]] = {}
        for crossing in variant.crossings:
            first, second = crossing.between
            ways = (first, second), (second, first)
            if crossing.weak and self.weak.get(ways[0]) is not Weak.RIVER:
                self.weak |= dict.fromkeys(ways, crossing.weak)
            if crossing.closed_in:
                self._seasons.setdefault(_LETTERS[crossing.closed_in], set()).update(ways)
            if crossing.gate:
                self._gates.setdefault(crossing.gate, set()).update(ways)
        self.close = bool(self._seasons or self._gates)
        """Whether any link is ever closed."""

    def closed(self, season: str, opens: Callable[[str], bool] = lambda gate: True) -> Pairs:
        """Return the links that are closed in a season, or by a gate that `opens` refuses."""
        shut = (ways for gate, ways in self._gates.items() if not opens(gate))
        return frozenset(self._seasons.get(season, ())).union(*shut)


def without_links(board: Board, closed: Pairs) -> Board:
    """Return the board with those links taken out, and with no special rules."""
    starts = {start for start, _ in closed}

    def cut(links: Links) -> Links:
        return {
            at: frozenset(to for to in ends if (start, province_of(to)) not in closed)
            if (start := province_of(at)) in starts
            else ends
            for at, ends in links.items()
        }

    return replace(
        board,
        setup=replace(board.setup, variant=Variant()),
        army_links=cut(board.army_links),
        fleet_links=cut(board.fleet_links),
        borders=cut(board.borders),
    )


def weak_strength(weak: Weak, own: int, supports: int, scale: int) -> Fraction:
    """Return a weak move's strength, where `scale` stands for 1. No crossing makes a unit stronger."""
    half = min(Fraction(scale, 2), Fraction(own))
    return Fraction(supports) if supports and weak is Weak.RIVER else supports + half


def weak_note(weak: Weak, start: str, end: str) -> str:
    """Return the sentence that explains a weak move's strength."""
    if weak is Weak.HALF:
        return f"The crossing from {start} to {end} makes a move count ½, plus its supports."
    return f"The river from {start} to {end} leaves a move only its supports, or ½ with none."
