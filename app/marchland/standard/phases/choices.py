"""The clicks that make up an order in a movement phase. Each step is computed only when it is reached."""

from collections.abc import Callable, Iterable
from functools import partial

from marchland.board import Unit, coast_of
from marchland.game import Choice, Choices
from marchland.standard.chart import Chart, coast_name
from marchland.standard.judge.convoys import Chain, find_route
from marchland.standard.orders import Judge, Order, Orders, Verb
from marchland.standard.state import State
from marchland.standard.variants import transform
from marchland.wording import capitalised


def unit_choice(chart: Chart, unit: Unit, then: Callable[[], Choices]) -> Choice:
    """Return the choice of clicking on a unit."""
    return Choice(capitalised(chart.describe(unit)), unit.at, then=then)


class MovementChoices:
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
        near, by_convoy = self._steps(unit), self._convoy_targets(unit)
        options = [Choice(chart.name(at), at, order=f"{unit} - {at}") for at in sorted(near)]
        if by_convoy:
            options += self._convoyed_moves(unit, by_convoy - near)
        options.append(Choice("Hold", key="h", order=f"{unit} H"))
        if self._could_support(unit):
            options.append(Choice("Support", key="s", then=partial(self._whom_to_support, unit)))
        if any(self._convoyable_armies(unit)):
            options.append(Choice("Convoy", key="c", then=partial(self._whom_to_convoy, unit)))
        if by_convoy & near:
            options.append(Choice("Move by convoy", key="v", then=partial(self._where_by_convoy, unit)))
        if changes := transform.orders_for(chart, unit):
            options.append(self._transform(changes))
        return Choices(f"Order the {chart.describe(unit)}", tuple(options))

    def _transform(self, orders: list[Order]) -> Choice:
        kind = self._chart.board.kinds[transform.transformed(self._chart, orders[0]).kind]
        label = f"Transform to {kind.name}"
        if len(orders) == 1:
            return Choice(label, key="t", order=str(orders[0]))
        coasts = tuple(
            Choice(capitalised(coast_name(coast_of(order.to))), order.to, order=str(order))
            for order in orders
        )
        return Choice(label, key="t", then=partial(Choices, f"Put the {kind.name} on which coast?", coasts))

    def _is_immobile(self, unit: Unit) -> bool:
        return self._chart.province[unit.at] in self._state.immobile

    def _steps(self, unit: Unit) -> frozenset[str]:
        """Return the locations that a unit may move to in this phase without a convoy."""
        if self._is_immobile(unit):
            return frozenset()
        return self._state.open_to(unit.power).chart.links[unit.kind][unit.at]

    def _chains(self, unit: Unit) -> set[Chain]:
        return set() if self._is_immobile(unit) else self._state.open_to(unit.power).chains_for(unit)

    def _could_support(self, unit: Unit) -> bool:
        """Whether a unit has anything to support. Any unit within its reach can be supported to hold."""
        units = self._state.units
        return not units.keys().isdisjoint(self._state.support_reach(unit)) or any(
            self._support_targets(unit, other) for other in self._nearby_units(unit)
        )

    def _nearby_units(self, unit: Unit) -> Iterable[Unit]:
        """Return every unit that this one might support, and perhaps some that it cannot."""
        state, reach = self._state, self._chart.support_reach(unit)
        around = [self._chart.adjacent[province] for province in reach]
        chains = {state.chains[sea] for near in around for sea in near if sea in state.chains}
        provinces = reach.union(*around, *(chain.shores for chain in chains))
        return map(state.units.__getitem__, sorted(provinces.intersection(state.units)))

    def _convoy_targets(self, unit: Unit) -> set[str]:
        chains = self._chains(unit)
        return set[str]().union(*[chain.shores for chain in chains]) - {unit.at} if chains else set()

    def _where_by_convoy(self, unit: Unit) -> Choices:
        return Choices(
            f"Convoy the {self._chart.describe(unit)} to where?",
            self._convoyed_moves(unit, self._convoy_targets(unit)),
        )

    def _convoyed_moves(self, unit: Unit, shores: Iterable[str]) -> tuple[Choice, ...]:
        return tuple(
            Choice(
                f"{self._chart.name(shore)}, by convoy",
                shore,
                order=str(Order(Verb.MOVE, unit, shore, via=True)),
                companions=partial(self._convoy_orders, unit, shore),
            )
            for shore in sorted(shores)
        )

    def _convoy_orders(self, army: Unit, shore: str) -> tuple[str, ...]:
        """Return the convoy orders that the power's fleets still need, preferring its own idle fleets."""
        units, chains = self._state.units, self._state.chains

        def convoy(sea: str) -> Order:
            return Order(Verb.CONVOY, units[sea], shore, army)

        def cost(sea: str) -> int:
            if units[sea].power != self._seat:
                return len(chains) ** 2 + 1
            return 1 if self._drafted.get(units[sea]) in (None, convoy(sea)) else len(chains)

        orders = map(convoy, find_route(self._state.open_to(army.power).chart, army.at, shore, chains, cost))
        return tuple(str(o) for o in orders if o.unit.power == self._seat and self._drafted.get(o.unit) != o)

    def _support_targets(self, unit: Unit, other: Unit) -> list[str]:
        """Return the provinces in which a unit could support another, to move or to hold."""
        if other == unit:
            return []
        here, reach = self._chart.province[other.at], self._state.support_reach(unit)
        targets = {here, *map(self._chart.province.__getitem__, self._steps(other))} & reach
        for chain in self._chains(other):
            # A single fleet cannot both convoy an army and support it.
            if len(chain.seas) > 1 or unit.at not in chain.seas:
                targets |= reach & chain.shores
        return sorted(targets)

    def _whom_to_support(self, unit: Unit) -> Choices:
        others = (other for other in self._nearby_units(unit) if self._support_targets(unit, other))
        options = tuple(
            unit_choice(self._chart, other, partial(self._where_to_support, unit, other)) for other in others
        )
        is_ranged = self._chart.board.kinds[unit.kind].support_range > 1
        reach = self._state.support_reach(unit) if is_ranged else frozenset()
        return Choices(f"Which unit does the {self._chart.describe(unit)} support?", options, reach)

    def _where_to_support(self, unit: Unit, other: Unit) -> Choices:
        options = []
        for aim in self._support_targets(unit, other):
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

    def _convoyable_armies(self, fleet: Unit) -> Iterable[Unit]:
        chain = self._state.chains.get(self._chart.province[fleet.at])
        for shore in sorted(chain.shores) if chain else ():
            army = self._state.units.get(shore)
            if army and army.kind in self._chart.convoyable_kinds and any(self._legal_convoys(fleet, army)):
                yield army

    def _legal_convoys(self, fleet: Unit, army: Unit) -> Iterable[Order]:
        shores = self._state.chains[self._chart.province[fleet.at]].shores
        # Shores that the army does not border come first, since their legality needs no search.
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
            for army in self._convoyable_armies(fleet)
        )
        return Choices(f"Which army does the {self._chart.describe(fleet)} convoy?", options)

    def _where_to_convoy(self, fleet: Unit, army: Unit) -> Choices:
        orders = sorted(self._legal_convoys(fleet, army), key=lambda order: order.to)
        options = tuple(Choice(self._chart.name(order.to), order.to, order=str(order)) for order in orders)
        return Choices(f"Convoy the {self._chart.describe(army)} to where?", options)
