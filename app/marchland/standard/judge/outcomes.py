"""The outcome of an order: a typed reason, with the units that caused it."""

from dataclasses import dataclass
from enum import Enum

from marchland.board import Unit
from marchland.game import Status
from marchland.standard.judge.adjudicator import Battle
from marchland.standard.orders import Order

_PARADOX = "is part of a paradox, so it fails by the Szykman rule"


class Reason(Enum):
    """Why an order turned out as it did. Each value is a status and the template of a sentence."""

    ILLEGAL = Status.ILLEGAL, "{flaw}"

    HELD = Status.DONE, "the {unit} held"
    UNORDERED = Status.DONE, "the {unit} had no order, and held"
    DEFENDED = Status.DONE, "the {unit} held against the {foe}: {strengths}"
    BELEAGUERED = Status.DONE, "the {unit} held, because the {foe} bounced with the {rival}: {strengths}"
    DISLODGED = Status.BEATEN, "the {unit} was dislodged by the {foe}: {strengths}"

    UNOPPOSED = Status.DONE, "{move} was unopposed"
    OVERPOWERING = Status.DONE, "{move} succeeded against the {foe}: {strengths}"
    DISLODGING = Status.DONE, "{move} dislodged the {foe}: {strengths}"
    STANDOFF = Status.BEATEN, "{move} bounced with the {foe}: {strengths}"
    BOUNCED = Status.BEATEN, "{move} bounced off the {foe}: {strengths}"
    OVERPOWERED = Status.BEATEN, "{move} lost to the {foe}: {strengths}"
    OWN_UNIT = Status.BEATEN, "{move} bounced off {power}'s own {culprit}, which did not leave"
    SWAP = Status.BEATEN, "{move} bounced with {power}'s own {culprit}: only a convoy lets units swap places"
    NO_CONVOY = Status.VOID, "no complete chain of fleets was ordered to convoy {move}"
    CONVOY_DISRUPTED = Status.BEATEN, "the convoy of {move} was disrupted by the dislodgement in {culprits}"
    PARADOX = Status.BEATEN, "the convoy of {move} " + _PARADOX
    STALLED = Status.BEATEN, "{move} is a weak move in a paradox of supports, so it fails"

    TRANSFORMED = Status.DONE, "the {unit} transformed"
    NOT_TRANSFORMED = Status.CUT, "the {unit} could not transform, because of the attack from {culprits}"

    SUPPORTED = Status.DONE, "{place} supported {helped}"
    CUT = Status.CUT, "the support from {place} was cut by the attack from {culprits}"
    UNMATCHED = Status.VOID, "the {other} was not ordered to {to}"
    MOVED_OFF = Status.VOID, "the {other} was ordered to move, so it cannot be supported to hold"
    AGAINST_OWN = Status.VOID, "{power} cannot help to dislodge its own {culprit}"

    CONVOYED = Status.DONE, "{place} convoyed {helped}"
    NOT_LANDED = Status.DONE, "{place} convoyed {helped}, but the army failed to land"
    WENT_BY_LAND = Status.VOID, "the {other} went by land: neither it nor its own fleets asked for a convoy"
    UNLINKED = Status.VOID, "{place} was not part of a complete chain of fleets ordered to convoy {helped}"
    ROUTE_DISRUPTED = Status.CUT, "the convoy through {place} was disrupted by the dislodgement in {culprits}"
    IN_PARADOX = Status.CUT, "the convoy of {helped} " + _PARADOX

    RETREATED = Status.DONE, "the {unit} retreated to {to}"
    COLLIDED = Status.BEATEN, "the {unit} was disbanded, because {culprits} also retreated to {aim}"
    GAVE_WAY = (
        Status.BEATEN,
        "the {unit} was disbanded: its retreat over a weak crossing gave way to the one from {culprits}",
    )
    DISBANDED = Status.DONE, "the {unit} was disbanded"
    NO_RETREAT_ORDER = Status.DONE, "the {unit} had no valid retreat order, and was disbanded"
    TRAPPED = Status.DONE, "the {unit} had nowhere to retreat, and was disbanded"
    ROOTED = Status.DONE, "the {unit} may never move, and was disbanded"

    BUILT = Status.DONE, "{power} built the {unit}"
    REBUILT = Status.DONE, "{place} is still neutral and was empty, so it has a new {kind}"
    WAIVED = Status.DONE, "{power} waived a build"
    CIVIL_DISORDER = (
        Status.DONE,
        "{power} ordered too few disbands, so it lost the {unit}, the farthest from its centres",
    )

    def __init__(self, status: Status, template: str) -> None:
        self.status = status
        self.template = template


@dataclass(frozen=True, slots=True)
class Outcome:
    order: Order
    """The order that was given, or the default for a unit that had none."""
    reason: Reason
    culprits: tuple[Unit, ...] = ()
    """The other units that the reason refers to."""
    battle: Battle | None = None
    """The comparison of strengths that decided it."""
    cut: tuple[Unit, ...] = ()
    """The unit's supporters that were cut."""
    uncounted: tuple[Unit, ...] = ()
    """The unit's supporters that did not count, because the defender belongs to their power."""
    route: tuple[str, ...] = ()
    """The seas that a convoyed move passes through."""
    dislodged_by: Battle | None = None
    trapped: bool = False
    """The unit is dislodged, and has nowhere to retreat."""
    never_retreats: bool = False
    """It is trapped because it is neutral or immobile."""
    unordered: bool = False
    """A player's unit had no order in a movement phase."""
