"""The Winter phase: builds, disbands and civil disorder."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import partial
from math import inf

from marchland.board import BuildSites, Unit, coast_of
from marchland.game import Choice, Choices, Notice
from marchland.standard.chart import coast_name
from marchland.standard.judge.outcomes import Outcome, Reason
from marchland.standard.orders import Flaw, Order, Orders, Verb
from marchland.standard.phases.choices import unit_choice
from marchland.standard.phases.step import Events, Step
from marchland.standard.reports import ResolvedPhase
from marchland.standard.state import State, surplus
from marchland.standard.variants import builds
from marchland.wording import capitalised, counted

_REASONS: dict[str, Reason] = {
    Verb.BUILD: Reason.BUILT,
    Verb.DISBAND: Reason.DISBANDED,
    Verb.WAIVE: Reason.WAIVED,
}


def is_build_site(state: State, power: str, province: str) -> bool:
    """Whether a power owns a province and may build there, once it is empty."""
    if _sites_vary(state):
        return province in builds.sites(state, power)
    return state.owners.get(province) == power and state.chart.is_site(power, province)


def _sites_vary(state: State) -> bool:
    """Whether the build sites depend on the position, so that the chart's table of them will not do."""
    setup = state.board.setup
    fixed_in_play = setup.variant.homes_fixed is not None
    return fixed_in_play or bool(setup.variant.build_sites) or setup.builds is BuildSites.OWNED_IF_HOME


def buildable(state: State, power: str, province: str) -> list[Unit]:
    """Return every unit of a power that could stand in a province."""
    board = state.board
    return [
        Unit(power, kind.letter, at)
        for kind in board.setup.kinds
        for at in board.locations(province, kind.moves)
    ]


def _open_sites(state: State, power: str) -> list[str]:
    owner, units = state.owners.get, state.units
    if _sites_vary(state):
        return [
            site for site in builds.sites(state, power) if site not in units and buildable(state, power, site)
        ]
    return [
        site for site in state.chart.build_sites.get(power, ()) if owner(site) == power and site not in units
    ]


def disorder_order(state: State, power: str, units: Iterable[Unit]) -> list[Unit]:
    """The order in which civil disorder takes units: farthest from an owned centre, fleets first, by name."""
    chart = state.chart
    distance = {centre: 0 for centre, owner in state.owners.items() if owner == power}
    frontier = list(distance)
    for province in frontier:
        for other in chart.adjacent[province]:
            if other not in distance:
                distance[other] = distance[province] + 1
                frontier.append(other)

    def rank(unit: Unit) -> tuple[float, bool, str, str]:
        province = chart.province[unit.at]
        return (
            -distance.get(province, inf),
            unit.kind not in chart.fleet_kinds,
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
        """Only the first legal orders count, up to the number allowed, and one for each province."""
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
        due, name = _adjustments_due(state, seat), state.board.powers[seat].name
        left = abs(due) - sum(not order.flaw for order in drafts.get(seat, ()))
        if left > 0 and due > 0:
            yield Notice(seat, f"{name} may build {counted(left, 'more unit')}.")
        elif left > 0:
            yield Notice(
                seat,
                f"{name} must disband {counted(left, 'more unit')}, or lose the farthest from its centres.",
            )

    def due(self, state: State, seat: str) -> Iterator[str]:
        due, name = _adjustments_due(state, seat), state.board.powers[seat].name
        if due > 0:
            sites = ", ".join(map(state.chart.name, _open_sites(state, seat)))
            yield f"{name} may build {counted(due, 'unit')}: {sites}."
        else:
            yield f"{name} must disband {counted(-due, 'unit')}."

    def choices(self, state: State, seat: str, draft: Orders) -> Choices:
        """Once every adjustment is ordered, only those provinces can be clicked, to change an order."""
        due, ordered = _adjustments_due(state, seat), [order.unit for order in draft if not order.flaw]
        return (_disbands if due < 0 else _builds)(state, seat, ordered, abs(due) - len(ordered))

    def resolve(self, state: State, orders: Sequence[Order]) -> tuple[State, Events]:
        province = state.chart.province
        standing, lost = dict(state.units), []
        disbanded = {order.unit for order in orders if order.verb is Verb.DISBAND and not order.flaw}
        for power, units in state.forces.items():
            if len(units) > (centres := state.centre_counts.get(power, 0)):
                kept = [unit for unit in units if unit not in disbanded]
                if len(kept) > centres:
                    lost += disorder_order(state, power, kept)[: len(kept) - centres]
        for unit in (*disbanded, *lost):
            standing.pop(province[unit.at], None)
        standing |= {province[o.unit.at]: o.unit for o in orders if o.verb is Verb.BUILD and not o.flaw}
        after = state.changed(units=standing, dislodged={}, standoffs=frozenset())
        return after, (ResolvedPhase(after, partial(_outcomes, orders, lost)),)


def _outcomes(orders: Sequence[Order], lost: Sequence[Unit]) -> list[Outcome]:
    given = [Outcome(order, Reason.ILLEGAL if order.flaw else _REASONS[order.verb]) for order in orders]
    return given + [Outcome(Order(Verb.DISBAND, unit), Reason.CIVIL_DISORDER) for unit in lost]


def _adjustments_due(state: State, power: str) -> int:
    """Return the builds that a power has room for, or minus the number of units that it must disband."""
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
        return Choices("All builds are ordered", tuple(map(site, built_in)))
    waive = Choice("Waive a build", key="w", order=Verb.WAIVE.value)
    return Choices(f"Build {counted(left, 'unit')}", (*map(site, _open_sites(state, seat)), waive))


def _disband(state: State, unit: Unit) -> Choices:
    option = Choice("Disband", key="d", order=str(Order(Verb.DISBAND, unit)))
    return Choices(f"Disband the {state.chart.describe(unit)}?", (option,))


def build_menu(state: State, site: str, units: Iterable[Unit]) -> Choices:
    """Return a menu of units to build. Each gets the first free key among its coast's letters and its own."""
    options: list[Choice] = []
    for unit in units:
        name, coast = state.board.kinds[unit.kind].name, coast_of(unit.at)
        keys = (key for key in f"{coast[:1]}{unit.kind}{name}".lower() if key.isalnum())
        key = next((key for key in keys if all(key != option.key for option in options)), "")
        label = capitalised(f"{name}, {coast_name(coast)}" if coast else name)
        options.append(Choice(label, key=key, order=str(Order(Verb.BUILD, unit))))
    return Choices(f"Build in {state.chart.name(site)}", tuple(options))
