"""How each power stands, and what a finished game is worth to it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from enum import StrEnum
from fractions import Fraction

from marchland.game.view import View

POINTS = 100


class Fate(StrEnum):
    PLAYING = "playing"
    WON = "won"
    DREW = "drew"
    SURVIVED = "survived"
    ELIMINATED = "eliminated"


@dataclass(frozen=True, slots=True)
class Standing:
    """While the game goes on, the points are those of a draw among all the survivors."""

    power: str
    fate: Fate
    score: int
    """What the rule set measures it by, such as its centres."""
    eliminated_in: str | None
    """The phase that put it out."""
    draw_size: Fraction
    """Its part of 100 points that the winners share equally."""
    sum_of_squares: Fraction
    """Its part of 100 points that the winners share by the squares of their scores."""


def standings(powers: Sequence[str], view: View, eliminations: Mapping[str, str]) -> tuple[Standing, ...]:
    """The best first, and of those that are out the one that lasted longest. `eliminations` is in order."""
    sharing = view.winners if view.over else tuple(view.scores)
    squares = {power: view.scores.get(power, 0) ** 2 for power in sharing}
    if not any(squares.values()):
        squares = dict.fromkeys(sharing, 1)
    rows = (
        Standing(
            power,
            _fate(power, view),
            view.scores.get(power, 0),
            eliminations.get(power),
            Fraction(POINTS, len(sharing)) if power in sharing else Fraction(0),
            Fraction(POINTS * squares[power], sum(squares.values())) if power in sharing else Fraction(0),
        )
        for power in powers
    )
    latest_first = [None, *reversed(list(eliminations.values()))]

    def rank(row: Standing) -> tuple[Fraction, int, bool, int]:
        return -row.draw_size, -row.score, row.fate is Fate.ELIMINATED, latest_first.index(row.eliminated_in)

    return tuple(sorted(rows, key=rank))


def _fate(power: str, view: View) -> Fate:
    if power in view.winners:
        return Fate.WON if len(view.winners) == 1 else Fate.DREW
    if power not in view.scores:
        return Fate.ELIMINATED
    return Fate.SURVIVED if view.over else Fate.PLAYING
