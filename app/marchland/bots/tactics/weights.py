"""The weights behind the quick bot's rules of thumb."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Weights:
    """Taking a centre in Fall is worth 1. The values were tuned by self-play."""

    approach: float = 0.4
    """Roughly, getting one move closer to the centres that the power wants."""
    home: float = 1.4
    """A home centre of its own, since it can build only there."""
    take_in_spring: float = 0.45
    """Occupying another's centre in Spring."""
    guard: float = 0.7
    """Occupying a threatened centre of its own in Fall."""
    guard_in_spring: float = 0.55
    threatened_pull: float = 0.11
    """How strongly such a centre attracts units. An undefended foreign centre has 1."""
    per_defender: float = 0.55
    """How much each defender lessens a foreign centre's pull."""
    lost_home_pull: float = 0.65
    """The extra pull of a home centre that the power has lost."""
    vacate: float = 0.22
    """Leaving a home centre empty in Fall, to build in."""
    dislodge: float = 0.1
    """Dislodging another power's unit."""
    hold: float = 0.45
    """Not being dislodged."""
    at_sea: float = 0.08
    """Having a fleet at sea, where it can convoy and does not block armies."""
    going_back: float = 0.3
    """What the strong bot takes off a move to where the unit has just come from."""
    noise: float = 0.1
    """The range of the random number that is added to each order's score."""
    bold_chance: float = 0.25
    """The chance that a power uses `bold_noise` in a phase. This ends deadlocks."""
    bold_noise: float = 0.4
    """Replaces `noise` for the units that are near an enemy."""
    rear_penalty: float = 0.2
    """In building: for the fleets, or the armies, that already stand behind the front."""
    same_kind_penalty: float = 0.25
    """In building: for the units of the same kind that the power has."""
    fleet_bonus: float = 0.19
    """In building: a fleet's worth over an army's."""
    leader_share: float = 0.75
    """The share of a winning count at which all turn on the largest power: 14 centres of 18."""
    leader_centres: float = 1.5
    """What that power's centres are then worth."""
    other_centres: float = 0.3
    """What the other powers' centres are then worth."""


WEIGHTS = Weights()
