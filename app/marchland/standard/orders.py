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


class Flaw(Enum):
    """Why an order is illegal. Each value is the pattern of its sentence."""

    WRONG_PHASE = "that order cannot be given in this phase"
    CONTRADICTED = "the {unit} was given two different orders"
    OWN_PROVINCE = "the {unit} cannot be ordered into its own province"
    OUT_OF_REACH = "the {unit} cannot reach {to}"
    NO_FLEETS = "no chain of fleets could carry the {unit} to {to}"
    NOT_CONVOYABLE = "the {passenger} cannot be convoyed"
    NOBODY_THERE = "there is no unit in {other_place}"
    SUPPORT_OUT_OF_REACH = "the {unit} cannot support into {aim}"
    SELF_SUPPORT = "the {unit} cannot support itself"
    IMPOSSIBLE_MOVE = "the {other} cannot reach {to}"
    CANNOT_CONVOY = "the {unit} cannot convoy from there"
    OFF_ROUTE = "the {unit} is needed on no route from {other_place} to {to}"
    NOT_DISLODGED = "the {unit} was not dislodged"
    OCCUPIED = "{aim} is occupied"
    STANDOFF = "{to} was left empty by a standoff"
    ATTACKER_CAME_FROM = "the attack came from {to}"
    NO_RETREAT = "no retreat may cross from {place} to {to}"
    NO_BUILD = "{power} has no build left"
    NOT_A_SITE = "{place} is not a centre where {power} may build"
    CANNOT_STAND = "no {kind} can stand in {place}"
    NO_DISBAND = "{power} has no more units to give up"
    REPEATED = "{place} already has an order"


class Order(Struct, frozen=True, gc=False):
    """A variant may bring verbs and flaws of its own, as enumerations like `Verb` and `Flaw`."""

    verb: StrEnum
    unit: Unit
    """The unit that is ordered or built. For a waived build, only its power counts."""
    to: str = ""
    """Where the unit goes, or the unit that it helps."""
    other: Unit | None = None
    """The unit that is supported or convoyed."""
    via: bool = False
    """The player asked for a convoy."""
    flaw: Enum | None = None
    amount: int | None = None
    """For an order that names a number, and no unit."""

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
        """The location that the order is about."""
        return self.to or (self.other or self.unit).at


Orders = tuple[Order, ...]
"""One power's orders, each with its flaw if it has one."""

Judge = Callable[[State, Order], Enum | None]
"""Says what is wrong with one order, taken alone."""
