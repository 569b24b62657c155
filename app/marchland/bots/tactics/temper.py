"""The weights behind the rules of thumb."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Temper:
    """What a bot cares for. A centre that is taken in Fall counts 1. The figures come from self-play."""

    approach: float = 0.4
    """About what one move toward the centres that it wants is worth."""
    spring: float = 0.45
    """Standing on a centre to be taken, half a year before that counts."""
    guard: float = 0.7
    """Standing on a threatened centre of its own."""
    spring_guard: float = 0.55
    alarm: float = 0.22
    """The pull of such a centre, where an unguarded foreign one has 1."""
    shyness: float = 0.8
    """How much each defender lessens a centre's pull."""
    home: float = 0.65
    """The further pull of a lost home centre."""
    vacate: float = 0.16
    """Leaving a home centre empty in Fall, to build in."""
    push: float = 0.1
    """Driving another power's unit out."""
    footing: float = 0.45
    """Not being driven out."""
    afloat: float = 0.08
    """A fleet's being at sea, where it may convoy and is not in the armies' way."""
    whim: float = 0.1
    """The most that chance adds to an order's worth."""
    restless: float = 0.25
    """The chance that a power is bold in a phase. Without memory, nothing else ends a deadlock."""
    bold: float = 0.4
    """The whim of a bold power's units at the front."""
    queue: float = 0.15
    """How much less a fleet, or an army, is worth for those like it that stand behind the front."""
    crowding: float = 0.25
    """How much less a unit is worth for each of its kind that the power has."""
    fleets: float = 0.05
    """A fleet's worth over an army's, when building."""
    menace: float = 0.75
    """The share of a winning count at which the largest power becomes everybody's enemy: 14 of 18."""
    rally: float = 1.5
    """What such a leader's centres then count for."""
    truce: float = 0.3
    """What the other powers' centres then count for."""


TEMPER = Temper()
