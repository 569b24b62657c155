"""What the bank and DIPPLAN pay. All of it is whole numbers and fractions."""

from fractions import Fraction
from itertools import chain
from math import ceil
from typing import NamedTuple

from marchland.standard import State
from marchland_dipconomy.books import profiles_of

LEAST_STAKE = 2
MULTIPLIERS = (0, 5, 10, 15, 20, 21)
"""For the throws from 1 to 6."""

_MOST_FOR_A_PAIR = Fraction(3)
_CAPITAL_LOST = Fraction("-.05")
_CAPITAL_GAINED = Fraction(".02")
_SIZES = ((11, Fraction(".025")), (8, Fraction(".02")), (5, Fraction(".01")))
# A ratio that lies on a boundary takes the adjustment nearer zero.
_UNDER = [(Fraction(b), Fraction(a)) for b, a in (("1/9", "-.03"), ("2/9", "-.02"), ("3/10", "-.01"))]
_OVER = [(Fraction(b), Fraction(a)) for b, a in (("5/9", ".04"), ("4/9", ".03"), ("1/3", ".02"))]


class Stability(NamedTuple):
    """A power's stability figure, with its workings."""

    centres: int
    neighbouring: Fraction
    """Its neighbours' centres."""
    base: Fraction
    size: Fraction
    capital: Fraction
    foreign_capitals: Fraction
    ratio: Fraction

    @property
    def total(self) -> Fraction:
        return self.base + self.size + self.capital + self.foreign_capitals + self.ratio


def stability(state: State, power: str) -> Stability:
    profiles, counts = profiles_of(state), state.centre_counts
    profile, centres = profiles[power], counts[power]
    neighbouring = sum((share * counts[other] for other, share in profile.neighbours.items()), Fraction())
    capitals = {other for other, theirs in profiles.items() if state.owners.get(theirs.capital) == power}
    return Stability(
        centres,
        neighbouring,
        profile.base,
        size_adjustment(centres),
        _CAPITAL_LOST * (power not in capitals),
        _CAPITAL_GAINED * len(capitals - {power}),
        ratio_adjustment(centres, neighbouring),
    )


def size_adjustment(centres: int) -> Fraction:
    return next((adjustment for least, adjustment in _SIZES if centres >= least), Fraction())


def ratio_adjustment(centres: int, neighbouring: Fraction) -> Fraction:
    ratio = centres / neighbouring if neighbouring else Fraction(1)
    under = (adjustment for bound, adjustment in _UNDER if ratio < bound)
    over = (adjustment for bound, adjustment in _OVER if ratio > bound)
    return next(chain(under, over), Fraction())


def bank_interest(stake: int) -> int:
    return stake // 2


def dipplan_interest(stake: int, figure: Fraction, throw: int) -> int:
    """Rounded up once, on the whole stake. However low the stability figure, nothing is lost."""
    for_a_pair = min(max(figure * MULTIPLIERS[throw - 1], Fraction(0)), _MOST_FOR_A_PAIR)
    return ceil(Fraction(stake, 2) * for_a_pair)


def most_interest(stake: int) -> int:
    """What DIPPLAN pays at its ceiling, whatever the stability figure."""
    return ceil(Fraction(stake, 2) * _MOST_FOR_A_PAIR)
