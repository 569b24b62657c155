"""What may be clicked in a movement phase. Each step is worked out only when it is reached."""

from collections.abc import Callable, Iterable
from functools import partial

from marchland.board import Unit
from marchland.game import Choice, Choices
from marchland.prose import capitalised
from marchland.standard.chart import Chart
from marchland.standard.convoys import find_route
from marchland.standard.orders import Judge, Order, Orders, Verb
from marchland.standard.state import State


def unit_choice(chart: Chart, unit: Unit, then: Callable[[], Choices]) -> Choice:
    return Choice(capitalised(chart.describe(unit)), unit.at, then=then)


def _own_moves(chart: Chart, unit: Unit) -> tuple[Choice, ...]:
    """The moves that need no convoy, and then the hold. They depend on no other unit."""
    key = unit.kind, unit.at
    if key not in chart.moves:
        targets = sorted(chart.links[unit.kind][unit.at])
        chart.moves[key] = (
            *(Choice(chart.name(at), at, order=str(Order(Verb.MOVE, unit, at))) for at in targets),
            Choice("Hold", key="h", order=str(Order(Verb.HOLD, unit))),
        )
    return chart.moves[key]


class MovementClicks:
    def __init__(self, state: State, seat: str, draft: Orders, judge: Judge) -> None:
        self._state, self._chart, self._seat, self._judge = state, state.chart, seat, judge
        self._drafted = {order.unit: order for order in draft}

    def units(self) -> Choices:
        own = self._state.forces.get(self._seat, ())
        return Choices(
            "Choose a unit",
            tuple(unit_choice(self._chart, unit, partial(self._actions, unit)) for unit in own),
        )

    def _actions(self, unit: Unit) -> Choices:
        chart = self._chart
        near, overseas = chart.links[unit.kind][unit.at], self._overseas(unit)
        *options, hold = _own_moves(chart, unit)
        if overseas:
            options += self._voyages(unit, overseas - near)
        options.append(hold)
        if self._could_support(unit):
            options.append(Choice("Support", key="s", then=partial(self._whom_to_support, unit)))
        if any(self._passengers(unit)):
            options.append(Choice("Convoy", key="c", then=partial(self._whom_to_convoy, unit)))
        if overseas & near:
            options.append(Choice("Go by convoy", key="v", then=partial(self._where_by_sea, unit)))
        return Choices(f"Order the {chart.describe(unit)}", tuple(options))

    def _could_support(self, unit: Unit) -> bool:
        """A unit within reach settles it, since that one could be supported to hold."""
        units = self._state.units
        return not units.keys().isdisjoint(self._chart.support_reach(unit)) or any(
            self._aims(unit, other) for other in self._within_two(unit)
        )

    def _within_two(self, unit: Unit) -> Iterable[Unit]:
        """Every unit that could enter a province where this one could support it, and some that could not."""
        state, reach = self._state, self._chart.support_reach(unit)
        around = [self._chart.adjacent[province] for province in reach]
        chains = {state.chains[sea] for near in around for sea in near if sea in state.chains}
        provinces = reach.union(*around, *(chain.shores for chain in chains))
        return map(state.units.__getitem__, sorted(provinces.intersection(state.units)))

    def _overseas(self, unit: Unit) -> set[str]:
        chains = self._state.chains_for(unit)
        return set[str]().union(*[chain.shores for chain in chains]) - {unit.at} if chains else set()

    def _where_by_sea(self, unit: Unit) -> Choices:
        return Choices(
            f"Where does the {self._chart.describe(unit)} land?", self._voyages(unit, self._overseas(unit))
        )

    def _voyages(self, unit: Unit, shores: Iterable[str]) -> tuple[Choice, ...]:
        return tuple(
            Choice(
                f"{self._chart.name(shore)}, by convoy",
                shore,
                order=str(Order(Verb.MOVE, unit, shore, via=True)),
                companions=partial(self._escort, unit, shore),
            )
            for shore in sorted(shores)
        )

    def _escort(self, army: Unit, shore: str) -> tuple[str, ...]:
        """The orders that the power's own fleets still need, on the route that asks least of anybody."""
        units, chains = self._state.units, self._state.chains

        def convoy(sea: str) -> Order:
            return Order(Verb.CONVOY, units[sea], shore, army)

        def cost(sea: str) -> int:
            if units[sea].power != self._seat:
                return len(chains) ** 2 + 1
            return 1 if self._drafted.get(units[sea]) in (None, convoy(sea)) else len(chains)

        orders = map(convoy, find_route(self._chart, army.at, shore, chains, cost))
        return tuple(str(o) for o in orders if o.unit.power == self._seat and self._drafted.get(o.unit) != o)

    def _aims(self, unit: Unit, other: Unit) -> list[str]:
        """The provinces where one unit could support another, the other's own among them."""
        if other == unit:
            return []
        here, reach = self._chart.province[other.at], self._chart.support_reach(unit)
        aims = {here, *self._chart.neighbours[other.kind][other.at]} & reach
        for chain in self._state.chains_for(other):
            # A lone fleet cannot both carry an army and support it.
            if len(chain.seas) > 1 or unit.at not in chain.seas:
                aims |= reach & chain.shores
        return sorted(aims)

    def _whom_to_support(self, unit: Unit) -> Choices:
        others = (other for other in self._within_two(unit) if self._aims(unit, other))
        options = tuple(
            unit_choice(self._chart, other, partial(self._where_to_support, unit, other)) for other in others
        )
        is_ranged = self._chart.board.kinds[unit.kind].support_range > 1
        reach = self._chart.support_reach(unit) if is_ranged else frozenset()
        return Choices(f"Whom does the {self._chart.describe(unit)} support?", options, reach)

    def _where_to_support(self, unit: Unit, other: Unit) -> Choices:
        options = []
        for aim in self._aims(unit, other):
            if aim == self._chart.province[other.at]:
                hold = str(Order(Verb.SUPPORT, unit, "", other))
                options += [
                    Choice(f"Hold in {self._chart.name(aim)}", other.at, order=hold),
                    Choice("Hold", key="h", order=hold),
                ]
            else:
                options.append(
                    Choice(self._chart.name(aim), aim, order=str(Order(Verb.SUPPORT, unit, aim, other)))
                )
        return Choices(f"Support the {self._chart.describe(other)} to where?", tuple(options))

    def _passengers(self, fleet: Unit) -> Iterable[Unit]:
        chain = self._state.chains.get(self._chart.province[fleet.at])
        for shore in sorted(chain.shores) if chain else ():
            army = self._state.units.get(shore)
            if army and army.kind in self._chart.passengers and any(self._convoys(fleet, army)):
                yield army

    def _convoys(self, fleet: Unit, army: Unit) -> Iterable[Order]:
        shores = self._state.chains[self._chart.province[fleet.at]].shores
        # The far shores come first, since they are judged without a search.
        near = self._chart.links[army.kind][army.at]
        orders = (
            Order(Verb.CONVOY, fleet, shore, army)
            for part in (shores - near, shores & near)
            for shore in part
        )
        return (order for order in orders if not self._judge(self._state, order))

    def _whom_to_convoy(self, fleet: Unit) -> Choices:
        options = tuple(
            unit_choice(self._chart, army, partial(self._where_to_convoy, fleet, army))
            for army in self._passengers(fleet)
        )
        return Choices(f"Whom does the {self._chart.describe(fleet)} convoy?", options)

    def _where_to_convoy(self, fleet: Unit, army: Unit) -> Choices:
        orders = sorted(self._convoys(fleet, army), key=lambda order: order.to)
        options = tuple(Choice(self._chart.name(order.to), order.to, order=str(order)) for order in orders)
        return Choices(f"Convoy the {self._chart.describe(army)} to where?", options)
