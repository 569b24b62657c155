"""How large a map's imbalance is, beside the standard board's own."""

from collections.abc import Iterator, Sequence
from math import sqrt
from typing import NamedTuple

import numpy as np

from marchland.game import Fate
from marchland.lab.results import Game

_FEWEST_WINS = 50
"""With fewer sole wins, their shares say too little."""
_ALIKE = 1.25
"""Two imbalances within this factor are called about as large."""


class Imbalance(NamedTuple):
    """How far a typical power is from an equal share, as a part of that share: the root mean square.

    What chance alone would add is taken off, so the figures do not grow as the games get fewer.
    """

    centres: float | None
    """In the centres at the end. None in a game without centres."""
    wins: float | None
    """In the sole wins. None if there were too few."""


STANDARD = Imbalance(centres=0.21, wins=0.28)
"""The standard board's own, with the lab's default settings. The benchmark `lab people` measures it."""


def imbalance_of(games: Sequence[Game], has_centres: bool) -> Imbalance:
    won = [row for game in games if any(row := [fate is Fate.WON for fate in game.fates.values()])]
    return Imbalance(
        _spread([list(game.centres.values()) for game in games]) if has_centres else None,
        _spread(won) if len(won) >= _FEWEST_WINS else None,
    )


def _spread(games: Sequence[Sequence[int]]) -> float | None:
    scores = np.array(games, float)
    if len(games) < 2 or not scores.any():
        return None
    chance = scores.var(axis=0, ddof=1).mean() / len(games)
    return sqrt(max(scores.mean(axis=0).var() - chance, 0)) / float(scores.mean())


def described(imbalance: Imbalance) -> Iterator[str]:
    """One sentence on the centres, or without them on the wins; or none."""
    for measure, own, standard in zip(("centres", "wins"), imbalance, STANDARD, strict=True):
        if own is not None and standard:
            ratio = own / standard
            size = (
                f"{ratio:.1f} times as large as"
                if ratio > _ALIKE
                else "smaller than"
                if ratio < 1 / _ALIKE
                else "about as large as"
            )
            yield (
                f"The imbalance is {size} the standard board's: a typical power's {measure} are "
                f"{own:.0%} from an equal share, and there {standard:.0%}."
            )
            return
