"""The weights behind the bots' deals."""

from dataclasses import dataclass


@dataclass(frozen=True)
class DealWeights:
    """Those up to `whim` add up to a power's enmity for a neighbour. Twice the share of its front adds 0.7.

    They were fitted so that the standard board's wins fall as they do among people.
    """

    shelter: float = 2.5
    openings: float = 3.55
    """For those figures of the other's `Start`: a power with a safe back or easy gains is feared."""
    cut_off: float = 0.75
    """Taken off for that one, as a power that has to ferry its armies is slow."""
    start_size: float = 1.0
    """Taken off for the logarithm of its size, as a large power has many borders to guard."""
    size: float = 3.2
    """Taken off for the logarithm of the other's centres: the strong make useful allies."""
    late_size: float = 1.3
    """The same, once a power has half of a winning count."""
    prey: float = 1.3
    """It has fewer than two thirds of the power's own centres."""
    grudge: float = 1.5
    """It has just broken its word. This halves every `FORGIVING` years."""
    loyalty: float = 0.5
    """Taken off if it has just kept an alliance to the end."""
    common_enemy: float = 0.5
    """An alliance of the power's is aimed at it."""
    feud: float = 0.5
    """An alliance that has just run its term was."""
    whim: float = 1.8
    """The range of a random number."""
    second_enemy: float = 0.65
    """A power makes no alliance with one that comes this close to its worst enemy."""
    years: int = 3
    """How long an alliance lasts."""
    enemy_centres: float = 2.2
    """What the centres of a power are worth that an alliance is aimed at."""
    stab: float = 1.1
    """The centres that a betrayal must be likely to gain, if the power has no other worry."""
    stab_when_pressed: float = 1.9
    """How many more, for each unit of influence that other powers have on each of its centres."""
    warning: float = 0.77
    """The share of a winning count at which all ally against the largest power, and none with it."""
    alarm: float = 0.88
    """The share at which they also break their deals with it, and look for a stalemate line."""
    favour: float = 0.25
    """The most that a unit gives up to help an ally, where taking a centre is worth 1."""


DEAL_WEIGHTS = DealWeights()
FORGIVING = 3
