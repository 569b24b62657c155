"""The orders of a budget, and which of them are legal."""

from enum import Enum, StrEnum

from marchland.board import FLEET, Unit, province_of
from marchland.standard import Flaw, Order, State, Verb, is_build_site
from marchland_dipconomy.books import books_of, profiles_of
from marchland_dipconomy.interest import LEAST_STAKE
from marchland_dipconomy.units import HEAVY, LIGHT

FOREIGN_BUILDS, ONCE, UNLIMITED = "foreign-builds", "once", "unlimited"


class Deed(StrEnum):
    """The verbs that a budget has besides building and disbanding."""

    HEAVY = "HEAVY"
    LIGHT = "LIGHT"
    DIPPLAN = "DIPPLAN"
    BANK = "BANK"


class Fault(Enum):
    """Why a budget's order is illegal, beyond the standard flaws."""

    FLEET = "a fleet never becomes an army"
    ALREADY = "the army in {place} has that weight already"
    OFF_CENTRE = "an army turns heavy only on a centre that {power} owns, and {place} is none"
    CAPITAL_USED = "{power} has built in {place} before, and may do so only once"
    NOT_IN_EXILE = "{power} may build in {place} only when it has no home centre and no unit"
    FLEETS_ONLY = "only a fleet may be built in {place}"
    COMPULSORY = "{place} is kept for {power}'s compulsory unit"
    SMALL_STAKE = f"DIPPLAN takes a stake of {LEAST_STAKE} or more"
    STATED_TWICE = "the budget names that investment twice, and the first counts"
    NO_WAIVING = "a budget has no builds to waive: what it leaves over goes to the bank"


WEIGHTS: dict[str, str] = {Deed.HEAVY: HEAVY.letter, Deed.LIGHT: LIGHT.letter}
"""A conversion's verb, and the kind that it leads to."""


def investment(power: str, deed: Deed, amount: int) -> Order:
    return Order(deed, Unit(power, "", ""), amount=amount)


def converted(order: Order) -> Unit:
    return order.unit._replace(kind=WEIGHTS[order.verb])


def is_first_year(state: State) -> bool:
    return state.phase.year == state.board.setup.first_year


def compulsory_units(state: State, power: str) -> tuple[Unit, ...]:
    """The units of which this year's budget must build one, if any."""
    return profiles_of(state)[power].compulsory if is_first_year(state) else ()


def capital_owner(state: State, power: str, province: str) -> str | None:
    """The other power whose capital a province is."""
    profiles = profiles_of(state).items()
    return next((other for other, theirs in profiles if theirs.capital == province and other != power), None)


def judge(state: State, order: Order) -> Enum | None:
    """A budget is judged against the board as the year opens, so one order never makes room for another."""
    unit = order.unit
    if order.verb is Verb.BUILD:
        return _judge_site(state, unit) or _judge_unit(state, unit)
    if order.verb in WEIGHTS:
        if unit.kind == FLEET.letter:
            return Fault.FLEET
        if unit.kind == WEIGHTS[order.verb]:
            return Fault.ALREADY
        on_own_centre = state.owners.get(unit.at) == unit.power
        return Fault.OFF_CENTRE if order.verb is Deed.HEAVY and not on_own_centre else None
    if order.amount is not None:
        return Fault.SMALL_STAKE if order.verb is Deed.DIPPLAN and 0 < order.amount < LEAST_STAKE else None
    if order.verb is Verb.WAIVE:
        return Fault.NO_WAIVING
    return None if order.verb is Verb.DISBAND else Flaw.WRONG_PHASE


def _judge_site(state: State, unit: Unit) -> Enum | None:
    power, province = unit.power, province_of(unit.at)
    if is_build_site(state, power, province):
        return None
    if state.owners.get(province) == power and (other := capital_owner(state, power, province)):
        used = other in books_of(state).capitals_used.get(power, ())
        return Fault.CAPITAL_USED if used and state.options.get(FOREIGN_BUILDS) != UNLIMITED else None
    if province != profiles_of(state)[power].refuge:
        return Flaw.NOT_A_SITE
    homes = (centre for centre, facts in state.board.provinces.items() if facts.home == power)
    if state.forces[power] or any(state.owners.get(home) == power for home in homes):
        return Fault.NOT_IN_EXILE
    return None if unit.kind == FLEET.letter else Fault.FLEETS_ONLY


def _judge_unit(state: State, unit: Unit) -> Enum | None:
    province = province_of(unit.at)
    if province in state.units:
        return Flaw.OCCUPIED
    if unit.at not in state.chart.links[unit.kind]:
        return Flaw.CANNOT_STAND
    compulsory = compulsory_units(state, unit.power)
    reserved = any(province_of(each.at) == province for each in compulsory)
    return Fault.COMPULSORY if reserved and unit not in compulsory else None
