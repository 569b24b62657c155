"""How likely a force is to get into a province, or to keep it, judging by who could oppose it."""

from math import ceil, comb

from marchland.bots.tactics.tables import UNIT_STRENGTH

PLAIN, FOREIGN, OWN, GARRISONED = range(4)
"""What a province is to a power: no centre, a centre to take, its own, or held by a unit that never moves."""
CONTESTED = 4
"""The least key of a province that another power is in or can reach."""
STRENGTH_LIMIT = 8 * UNIT_STRENGTH + 1
"""Strengths are told apart below this."""
KEYS = STRENGTH_LIMIT * STRENGTH_LIMIT * CONTESTED
"""A key has three digits: the foreign strength in a province, that around it, and its ground."""

_COMES = 0.25, 0.7, 0.55, 0.7
"""That a neighbour moves into such a province, if it is empty or ours."""
_PASSES = 0.7
"""That each further neighbour leaves it alone."""
_STAYS = 0.7, 0.85, 0.65, 1.0
"""That another power's unit is still there."""
_HELPS = 0.4
"""That each further unit in reach gives its support."""


class Odds(dict[int, float]):
    """For one strength, the chance that it is more than what it meets, by the opposition's key.

    The chance that a strength holds out is that of the next one up.
    """

    def __init__(self, strength: int) -> None:
        self._strength = strength

    def __missing__(self, opposition: int) -> float:
        rest, ground = divmod(opposition, CONTESTED)
        occupant, around = divmod(rest, STRENGTH_LIMIT)
        count = ceil(around / UNIT_STRENGTH)
        each = around / count if count else 0
        # A bounce keeps an empty centre of one's own as well as a unit in it would.
        strength = self._strength + (ground == OWN and not occupant and self._strength % UNIT_STRENGTH == 0)
        comes = 1 - (1 - _COMES[ground]) * _PASSES ** (count - 1) if count else 0
        odds = 1 - comes + comes * _below(strength - each, count - 1, each)
        if occupant:
            odds += _STAYS[ground] * (_below(strength - occupant, count, each) - odds)
        self[opposition] = odds
        return odds


def _below(strength: float, helpers: int, each: float) -> float:
    """The chance that the supports which are given come to less than a strength."""
    given = (n for n in range(helpers + 1) if n * each < strength)
    return sum(comb(helpers, n) * _HELPS**n * (1 - _HELPS) ** (helpers - n) for n in given)


class _ByStrength(dict[int, Odds]):
    def __missing__(self, strength: int) -> Odds:
        odds = self[strength] = Odds(strength)
        return odds


ODDS = _ByStrength()
