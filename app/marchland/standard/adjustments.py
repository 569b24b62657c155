"""The Winter phase: builds, disbands and civil disorder."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import partial
from math import inf

from marchland.board import Unit, coast_of
from marchland.game import Choice, Choices, Notice
from marchland.prose import capitalised, counted
from marchland.standard.chart import coast_name
from marchland.standard.clicks import unit_choice
from marchland.standard.marks import Played
from marchland.standard.orders import Flaw, Order, Orders, Verb
from marchland.standard.outcomes import Outcome, Reason, unless_illegal
from marchland.standard.state import State, surplus
from marchland.standard.step import Events, Step

_REASONS: dict[str, Reason] = {
    Verb.BUILD: Reason.BUILT,
    Verb.DISBAND: Reason.DISBANDED,
    Verb.WAIVE: Reason.WAIVED,
}


def is_build_site(state: State, power: str, province: str) -> bool:
    return state.owners.get(province) == power and state.chart.is_site(power, province)


def buildable(state: State, power: str, province: str) -> list[Unit]:
    """Every unit that could stand in a province."""
    board = state.board
    return [
        Unit(power, kind.letter, at)
        for kind in board.setup.kinds
        for at in board.locations(province, kind.moves)
    ]


def _open_sites(state: State, power: str) -> list[str]:
    owner, units = state.owners.get, state.units
    return [site for site in state.chart.sites.get(power, ()) if owner(site) == power and site not in units]


def disorder_order(state: State, power: str, units: Iterable[Unit]) -> list[Unit]:
    """The order in which civil disorder takes units: farthest from an owned centre, fleets first, by name."""
    chart = state.chart
    distance = {centre: 0 for centre, owner in state.owners.items() if owner == power}
    edge = list(distance)
    for province in edge:
        for other in chart.adjacent[province]:
            if other not in distance:
                distance[other] = distance[province] + 1
                edge.append(other)

    def rank(unit: Unit) -> tuple[float, bool, str, str]:
        province = chart.province[unit.at]
        return (
            -distance.get(province, inf),
            unit.kind not in chart.carriers,
            chart.name(province).casefold(),
            province,
        )

    return sorted(units, key=rank)


class AdjustmentStep(Step):
    name = "adjustments"

    def seats(self, state: State) -> tuple[str, ...]:
        centres = state.centre_counts
        return tuple(
            [
                power
                for power, units in state.forces.items()
                if (spare := centres.get(power, 0) - len(units)) < 0 or (spare and _open_sites(state, power))
            ]
        )

    def judge(self, state: State, order: Order) -> Flaw | None:
        power, kind, at = order.unit
        if order.verb is Verb.DISBAND:
            return None if surplus(state, power) < 0 else Flaw.NO_DISBAND
        if order.verb not in (Verb.BUILD, Verb.WAIVE):
            return Flaw.WRONG_PHASE
        if order.verb is Verb.BUILD:
            if not is_build_site(state, power, state.chart.province[at]):
                return Flaw.NOT_A_SITE
            if state.chart.province[at] in state.units:
                return Flaw.OCCUPIED
            if at not in state.chart.links[kind]:
                return Flaw.CANNOT_STAND
        return None if surplus(state, power) > 0 else Flaw.NO_BUILD

    def reconcile(self, state: State, orders: list[Order]) -> list[Order]:
        """The first legal orders count, one for each province."""
        reconciled: list[Order] = []
        taken: list[str] = []
        for order in orders:
            if not order.flaw:
                province = state.chart.province.get(order.unit.at, "")
                if province and province in taken:
                    order = order.with_flaw(Flaw.REPEATED)
                elif len(taken) >= abs(surplus(state, order.unit.power)):
                    order = order.with_flaw(Flaw.NO_DISBAND if order.verb is Verb.DISBAND else Flaw.NO_BUILD)
                else:
                    taken.append(province)
            reconciled.append(order)
        return reconciled

    def warnings(self, state: State, seat: str, drafts: Mapping[str, Orders]) -> Iterator[Notice]:
        due, name = _due(state, seat), state.board.powers[seat].name
        left = abs(due) - sum(not order.flaw for order in drafts.get(seat, ()))
        if left > 0 and due > 0:
            yield Notice(seat, f"{name} may build {counted(left, 'more unit')}.")
        elif left > 0:
            yield Notice(
                seat, f"{name} must disband {counted(left, 'more unit')}, or civil disorder will choose."
            )

    def choices(self, state: State, seat: str, draft: Orders) -> Choices:
        """Once the draft is full, only what it holds can be clicked, to change it."""
        due, ordered = _due(state, seat), [order.unit for order in draft if not order.flaw]
        return (_disbands if due < 0 else _builds)(state, seat, ordered, abs(due) - len(ordered))

    def resolve(self, state: State, orders: Sequence[Order]) -> tuple[State, Events]:
        province = state.chart.province
        outcomes = [
            unless_illegal(order, lambda order: Outcome(order, _REASONS[order.verb])) for order in orders
        ]
        disbanded = {order.unit for order in orders if order.verb is Verb.DISBAND and not order.flaw}
        for power, units in state.forces.items():
            kept = [unit for unit in units if unit not in disbanded]
            if (excess := len(kept) - state.centre_counts[power]) > 0:
                lost = disorder_order(state, power, kept)[:excess]
                disbanded.update(lost)
                outcomes += (Outcome(Order(Verb.DISBAND, unit), Reason.CIVIL_DISORDER) for unit in lost)
        standing = {at: unit for at, unit in state.units.items() if unit not in disbanded}
        standing |= {province[o.unit.at]: o.unit for o in orders if o.verb is Verb.BUILD and not o.flaw}
        after = state.changed(units=standing, dislodged={}, standoffs=frozenset())
        return after, (Played(after, lambda: outcomes),)


def _due(state: State, power: str) -> int:
    """The builds that a power has room for; or, below zero, the units that it must give up."""
    spare = surplus(state, power)
    return min(spare, len(_open_sites(state, power))) if spare > 0 else spare


def _disbands(state: State, seat: str, ordered: list[Unit], left: int) -> Choices:
    units = state.forces[seat] if left > 0 else ordered
    options = tuple(unit_choice(state.chart, unit, partial(_disband, state, unit)) for unit in units)
    return Choices(f"Disband {counted(left, 'unit')}" if left > 0 else "All disbands are ordered", options)


def _builds(state: State, seat: str, ordered: list[Unit], left: int) -> Choices:
    def site(province: str) -> Choice:
        menu = partial(build_menu, state, province, buildable(state, seat, province))
        return Choice(state.chart.name(province), province, then=menu)

    if left <= 0:
        built_in = (state.chart.province[unit.at] for unit in ordered if unit.at)
        return Choices("Nothing is left to build", tuple(map(site, built_in)))
    waive = Choice("Waive a build", key="w", order=Verb.WAIVE.value)
    return Choices(f"Build {counted(left, 'unit')}", (*map(site, _open_sites(state, seat)), waive))


def _disband(state: State, unit: Unit) -> Choices:
    option = Choice("Disband", key="d", order=str(Order(Verb.DISBAND, unit)))
    return Choices(f"Disband the {state.chart.describe(unit)}?", (option,))


def build_menu(state: State, site: str, units: Iterable[Unit]) -> Choices:
    """A menu of the units. Each takes the first free key among its letters and its coast's."""
    options: list[Choice] = []
    for unit in units:
        name, coast = state.board.kinds[unit.kind].name, coast_of(unit.at)
        keys = (key for key in f"{coast[:1]}{unit.kind}{name}".lower() if key.isalnum())
        key = next((key for key in keys if all(key != option.key for option in options)), "")
        label = capitalised(f"{name}, {coast_name(coast)}" if coast else name)
        options.append(Choice(label, key=key, order=str(Order(Verb.BUILD, unit))))
    return Choices(f"Build in {state.chart.name(site)}", tuple(options))
