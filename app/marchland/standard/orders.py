"""Orders, their canonical text, and the ways in which one can be illegal."""

from collections.abc import Callable
from enum import Enum, StrEnum

from msgspec import Struct
from msgspec.structs import replace

from marchland.board import Unit
from marchland.standard.state import State


class Verb(StrEnum):
    HOLD = "H"
    MOVE = "-"
    SUPPORT = "S"
    CONVOY = "C"
    RETREAT = "R"
    DISBAND = "D"
    BUILD = "B"
    WAIVE = "WAIVE"
    TRANSFORM = "T"


class Flaw(Enum):
    """Why an order is illegal. Each value is the template of a sentence."""

    WRONG_PHASE = "that order cannot be given in this phase"
    CONTRADICTED = "the {unit} was given two different orders"
    OWN_PROVINCE = "the {unit} cannot be ordered into its own province"
    OUT_OF_REACH = "the {unit} cannot reach {to}"
    NO_FLEETS = "no chain of fleets could convoy the {unit} to {to}"
    NOT_CONVOYABLE = "the {passenger} cannot be convoyed"
    NOBODY_THERE = "there is no unit in {other_place}"
    SUPPORT_OUT_OF_REACH = "the {unit} cannot support into {aim}"
    SELF_SUPPORT = "the {unit} cannot support itself"
    IMPOSSIBLE_MOVE = "the {other} cannot reach {to}"
    CANNOT_CONVOY = "the {unit} cannot convoy from there"
    OFF_ROUTE = "the {unit} is not on a convoy route from {other_place} to {to}"
    NOT_DISLODGED = "the {unit} was not dislodged"
    OCCUPIED = "{aim} is occupied"
    STANDOFF = "{to} was left empty by a standoff"
    ATTACKER_CAME_FROM = "the attack came from {to}"
    NO_RETREAT = "units may not retreat from {place} to {to}"
    NO_BUILD = "{power} has no builds left"
    NOT_A_SITE = "{place} is not a centre where {power} may build"
    CANNOT_STAND = "no {kind} can stand in {place}"
    NO_DISBAND = "{power} has no more units to disband"
    REPEATED = "{place} already has an order"
    IMMOBILE = "the {passenger} may never move"
    CLOSED = "the way from {place} to {aim} is closed in this season"
    GATED = "the way from {place} to {aim} is open only to the owner of its gate"
    SUPPORT_ACROSS = "no support can be given across the crossing from {place} to {aim}"
    CANNOT_TRANSFORM = "no {kind} can transform in this game"
    NOT_A_PORT = "a unit can transform only in a coastal supply centre, and {place} is not one"
    WHICH_COAST = "the {unit} must name one of that province's coasts to transform"
    TRANSFORMS_IN_PLACE = "the {unit} can transform only where it stands"


class Order(Struct, frozen=True, gc=False):
    """One order. A variant may define its own verbs and flaws, as enumerations like `Verb` and `Flaw`."""

    verb: StrEnum
    unit: Unit
    """The unit that is ordered or built. For a waived build, only its power counts."""
    to: str = ""
    """The destination of the unit, or of the unit that it supports or convoys."""
    other: Unit | None = None
    """The unit that is supported or convoyed."""
    via: bool = False
    """The player asked for a convoy."""
    flaw: Enum | None = None
    amount: int | None = None
    """The number in an order that names no unit, such as an investment."""

    def __str__(self) -> str:
        verb, (_, kind, at), to, other = self.verb, self.unit, self.to, self.other
        if other is not None:
            return f"{kind} {at} {verb} {other.kind} {other.at}{' - ' if to else ''}{to}"
        if to:
            return f"{kind} {at} {verb} {to}{' VIA' if self.via else ''}"
        if self.amount is not None:
            return f"{verb} {self.amount}"
        return f"{kind} {at} {verb}" if at else verb.value

    def with_flaw(self, flaw: Enum | None) -> "Order":
        return replace(self, flaw=flaw)

    @property
    def aim(self) -> str:
        """The order's target: its destination, else the supported unit's location, else its own."""
        return self.to or (self.other or self.unit).at


Orders = tuple[Order, ...]
"""One power's orders, each with its flaw if it has one."""

Judge = Callable[[State, Order], Enum | None]
"""Returns what makes one order illegal on its own, or None."""
