"""What became of each order, as a typed reason that carries its culprits."""

from collections.abc import Callable
from dataclasses import dataclass
from enum import Enum

from marchland.board import Unit
from marchland.game import Status
from marchland.standard.battle import Clash
from marchland.standard.orders import Order


class Reason(Enum):
    """Each has the status that it gives, and the pattern of its sentence."""

    ILLEGAL = Status.ILLEGAL, "{flaw}"

    HELD = Status.DONE, "the {unit} held"
    UNORDERED = Status.DONE, "the {unit} had no order, and held"
    WITHSTOOD = Status.DONE, "{clash}: the {unit} held"
    DISLODGED = Status.BEATEN, "{clash}: the {unit} is dislodged"

    UNOPPOSED = Status.DONE, "{move} met no resistance"
    PREVAILED = Status.DONE, "{clash}: it enters {to}"
    DISLODGING = Status.DONE, "{clash}: it dislodges the {opponent}"
    STANDOFF = Status.BEATEN, "{clash}: standoff"
    REPULSED = Status.BEATEN, "{clash}: it is thrown back"
    OUTMATCHED = Status.BEATEN, "{clash}: it is outmatched"
    OWN_UNIT = Status.BEATEN, "{move} was blocked by its own power's {culprit}, which did not leave"
    SWAP = Status.BEATEN, "{move} met its own power's {culprit} head to head: units cannot trade places"
    NO_CONVOY = Status.VOID, "no complete chain of fleets was ordered to convoy {move}"
    CONVOY_BROKEN = Status.BEATEN, "the convoy of {move} was broken by the loss of {culprits}"
    PARADOX = Status.BEATEN, "the convoy of {move} is part of a paradox, so by Szykman's rule it fails"

    SUPPORTED = Status.DONE, "{place} gave its support to {helped}"
    CUT = Status.CUT, "the support from {place} was cut by the attack from {culprits}"
    UNMATCHED = Status.VOID, "the {other} was not ordered to {to}"
    MOVED_OFF = Status.VOID, "the {other} was ordered to move, so it cannot be supported to hold"
    AGAINST_OWN = Status.VOID, "a power's support never counts toward dislodging its own {culprit}"

    CARRIED = Status.DONE, "{place} carried {helped}"
    SOUND = Status.DONE, "the convoy of {helped} was sound, but the {other} could not land"
    WALKED = Status.VOID, "the {other} went by land: neither it nor its own power's fleets asked for a convoy"
    UNLINKED = Status.VOID, "{place} was not part of a complete chain of fleets ordered to convoy {helped}"
    LINK_LOST = Status.CUT, "the convoy of {helped} through {place} was broken by the loss of {culprits}"
    IN_PARADOX = Status.CUT, "the convoy of {helped} is part of a paradox, so by Szykman's rule it fails"

    RETREATED = Status.DONE, "the {unit} retreated to {to}"
    COLLIDED = Status.BEATEN, "the {unit} retreated to {to} along with {culprits}, so each is disbanded"
    DISBANDED = Status.DONE, "the {unit} was disbanded"
    ABANDONED = Status.DONE, "the {unit} had no valid order to retreat, and was disbanded"
    TRAPPED = Status.DONE, "the {unit} had nowhere to retreat, and was disbanded"

    BUILT = Status.DONE, "{power} built the {unit}"
    WAIVED = Status.DONE, "{power} waived a build"
    CIVIL_DISORDER = (
        Status.DONE,
        "{power} disbanded too few, and the {unit} was the farthest from its centres",
    )

    def __init__(self, status: Status, pattern: str) -> None:
        self.status = status
        self.pattern = pattern


@dataclass(frozen=True, slots=True)
class Outcome:
    order: Order
    """As given, or as it was supplied for a unit without one."""
    reason: Reason
    culprits: tuple[Unit, ...] = ()
    clash: Clash | None = None
    """The comparison of strengths that settled it."""
    cut: tuple[Unit, ...] = ()
    """Its supporters that were cut."""
    uncounted: tuple[Unit, ...] = ()
    """Its supporters that did not count against their own power's unit."""
    route: tuple[str, ...] = ()
    """The seas that a convoyed move passes through."""
    defeat: Clash | None = None
    """The attack that dislodged the unit."""
    trapped: bool = False
    """It is dislodged, with nowhere to retreat."""


def unless_illegal(order: Order, outcome: Callable[[Order], Outcome]) -> Outcome:
    return Outcome(order, Reason.ILLEGAL) if order.flaw else outcome(order)
