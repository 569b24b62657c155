"""The orders of a budget, and which of them are legal."""

from enum import Enum, StrEnum

from marchland.board import FLEET, Unit, province_of
from marchland.standard import Flaw, Order, State, Verb, is_build_site
from marchland_dipconomy.accounts import books_of, profiles_of
from marchland_dipconomy.income import MIN_STAKE
from marchland_dipconomy.units import HEAVY, LIGHT

FOREIGN_BUILDS, ONCE, UNLIMITED = "foreign-builds", "once", "unlimited"


class BudgetVerb(StrEnum):
    """The verbs that a budget has besides building and disbanding."""

    HEAVY = "HEAVY"
    LIGHT = "LIGHT"
    DIPPLAN = "DIPPLAN"
    BANK = "BANK"


class BudgetFlaw(Enum):
    """Why a budget's order is illegal, beyond the standard flaws."""

    FLEET = "only an army can be made heavy or light"
    ALREADY = "the unit in {place} is already a {kind}"
    OFF_CENTRE = "an army can be made heavy only in a centre that {power} owns, and {place} is not one"
    CAPITAL_USED = "{power} has built in {place} before, and may do so only once"
    NOT_IN_EXILE = "{power} may build in {place} only when it has no home centre and no unit"
    FLEETS_ONLY = "only a fleet may be built in {place}"
    COMPULSORY = "{place} is reserved for {power}'s compulsory unit"
    SMALL_STAKE = f"a stake in DIPPLAN must be at least {MIN_STAKE} DIPS"
    STATED_TWICE = "the budget names that investment twice, and only the first counts"
    NO_WAIVING = "a budget has no builds to waive: unspent money goes to the bank"


CONVERTS_TO: dict[str, str] = {BudgetVerb.HEAVY: HEAVY.letter, BudgetVerb.LIGHT: LIGHT.letter}
"""The unit kind that each conversion's verb leads to."""


def investment(power: str, verb: BudgetVerb, amount: int) -> Order:
    return Order(verb, Unit(power, "", ""), amount=amount)


def converted(order: Order) -> Unit:
    return order.unit._replace(kind=CONVERTS_TO[order.verb])


def is_first_year(state: State) -> bool:
    return state.phase.year == state.board.setup.first_year


def compulsory_units(state: State, power: str) -> tuple[Unit, ...]:
    """Return the units of which this year's budget must build one, or () if it need not."""
    return profiles_of(state)[power].compulsory if is_first_year(state) else ()


def capital_owner(state: State, power: str, province: str) -> str | None:
    """Return the other power whose capital this is, if there is one."""
    profiles = profiles_of(state).items()
    return next((other for other, theirs in profiles if theirs.capital == province and other != power), None)


def judge(state: State, order: Order) -> Enum | None:
    """Return why an order is illegal. The board is as the year began: a disband makes no room for a build."""
    unit = order.unit
    if order.verb is Verb.BUILD:
        return _judge_site(state, unit) or _judge_unit(state, unit)
    if order.verb in CONVERTS_TO:
        if unit.kind == FLEET.letter:
            return BudgetFlaw.FLEET
        if unit.kind == CONVERTS_TO[order.verb]:
            return BudgetFlaw.ALREADY
        on_own_centre = state.owners.get(unit.at) == unit.power
        return BudgetFlaw.OFF_CENTRE if order.verb is BudgetVerb.HEAVY and not on_own_centre else None
    if order.amount is not None:
        return (
            BudgetFlaw.SMALL_STAKE
            if order.verb is BudgetVerb.DIPPLAN and 0 < order.amount < MIN_STAKE
            else None
        )
    if order.verb is Verb.WAIVE:
        return BudgetFlaw.NO_WAIVING
    return None if order.verb is Verb.DISBAND else Flaw.WRONG_PHASE


def _judge_site(state: State, unit: Unit) -> Enum | None:
    power, province = unit.power, province_of(unit.at)
    if is_build_site(state, power, province):
        return None
    if state.owners.get(province) == power and (other := capital_owner(state, power, province)):
        used = other in books_of(state).capitals_used.get(power, ())
        return BudgetFlaw.CAPITAL_USED if used and state.options.get(FOREIGN_BUILDS) != UNLIMITED else None
    if province != profiles_of(state)[power].refuge:
        return Flaw.NOT_A_SITE
    homes = (centre for centre, facts in state.board.provinces.items() if facts.home == power)
    if state.forces[power] or any(state.owners.get(home) == power for home in homes):
        return BudgetFlaw.NOT_IN_EXILE
    return None if unit.kind == FLEET.letter else BudgetFlaw.FLEETS_ONLY


def _judge_unit(state: State, unit: Unit) -> Enum | None:
    province = province_of(unit.at)
    if province in state.units:
        return Flaw.OCCUPIED
    if unit.at not in state.chart.links[unit.kind]:
        return Flaw.CANNOT_STAND
    compulsory = compulsory_units(state, unit.power)
    reserved = any(province_of(each.at) == province for each in compulsory)
    return BudgetFlaw.COMPULSORY if reserved and unit not in compulsory else None
