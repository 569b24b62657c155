"""Retreats, builds and disbands."""

from collections.abc import Callable, Container, Sequence
from functools import partial
from math import log

from marchland.board import province_of
from marchland.bots.sight import Sight
from marchland.bots.tactics.convoys import landings, needed_convoy
from marchland.bots.tactics.evaluation import Evaluation
from marchland.bots.tactics.stance import NO_DEALS, Stance
from marchland.bots.tactics.tables import UNIT_STRENGTH, Placement, Tables
from marchland.bots.tactics.viewpoint import viewpoint_of
from marchland.game import Choice
from marchland.standard import Verb

_RANGE = 0.25
"""What support from afar is worth: sixteen times the reach is as good as twice the strength."""
_FERRY = 0.4
"""What a stranded army loses against one on the best shore that it can be carried to, for each in line."""
_NEEDED_FLEET = 1.0
"""How much more a fleet is worth than the stranded army that cannot do without it."""

_Values = Callable[[Sequence[Placement], Sequence[Placement]], list[float]]


def retreats(sight: Sight, evaluation: Evaluation, barred: Container[int] = ()) -> list[str]:
    """The best retreats, no two to one province. A unit that has only one chooses first.

    A unit disbands rather than enter a `barred` province.
    """
    tables, random = evaluation.tables, sight.random.random
    worth = viewpoint_of(evaluation, tables.powers[sight.seat]).worth()
    ways, disbands = [], {}
    for unit in sight.choices().options:
        options = _options(unit)
        cornered = sum(bool(way.at) for way in options) == 1
        for way in options:
            if way.at and way.order:
                to = tables.placements[way.order.partition(" ")[0]][way.at]
                merit = worth[to.row] + evaluation.weights.noise * random()
                if to.province not in barred:
                    ways.append((cornered, merit, unit.at, way.at, way.order))
            elif way.order:
                disbands[unit.at] = way.order
    kept = [line.split() for line in sight.kept]
    ordered = {words[1] for words in kept if len(words) > 1}
    taken = {province_of(words[3]) for words in kept if len(words) > 3}
    orders = []
    for _, _, start, end, order in sorted(ways, reverse=True):
        if start and start not in ordered and province_of(end) not in taken:
            ordered.add(start)
            taken.add(province_of(end))
            orders.append(order)
    return orders + [order for at, order in disbands.items() if at not in ordered]


def adjustments(sight: Sight, evaluation: Evaluation, stance: Stance) -> list[str]:
    tables, seat = evaluation.tables, sight.seat
    forces = list(evaluation.forces[tables.powers[seat]])
    spare = evaluation.view.scores.get(seat, 0) - len(forces)
    kept = [words for line in sight.kept if len(words := line.split()) == 3]
    named = [placement for kind, at, _ in kept if (placement := tables.placements.get(kind, {}).get(at))]
    values = partial(unit_values, sight, evaluation, stance=stance)
    if spare < 0:
        return _disbands(values, [unit for unit in forces if unit not in named], len(forces) + spare)
    return _builds(sight, tables, values, forces, named, spare)


def _disbands(values: _Values, left: list[Placement], allowed: int) -> list[str]:
    orders = []
    while len(left) > allowed:
        worths = values(left, left)
        orders.append(f"{left.pop(worths.index(min(worths))).text} D")
    return orders


def _builds(
    sight: Sight, tables: Tables, values: _Values, forces: list[Placement], named: list[Placement], spare: int
) -> list[str]:
    """`named` are the units in the kept orders."""
    orders: list[str] = []
    sites = {choice.at for choice in sight.choices().options if choice.at}
    offered = [
        tables.placements[kind.letter][at]
        for site in sorted(sites - {tables.ids[placement.province] for placement in named})
        for kind in sight.board.setup.kinds
        for at in sight.board.locations(site, kind.moves)
    ]
    named = [placement for placement in named if tables.ids[placement.province] in sites]
    forces += named
    spare -= len(named) + sight.kept.count(Verb.WAIVE)
    while offered and len(orders) < spare:
        worths = values(offered, forces)
        forces.append(best := offered[worths.index(max(worths))])
        orders.append(f"{best.text} B")
        offered = [placement for placement in offered if placement.province != best.province]
    return orders


def unit_values(
    sight: Sight,
    evaluation: Evaluation,
    units: Sequence[Placement],
    forces: Sequence[Placement],
    stance: Stance = NO_DEALS,
) -> list[float]:
    """What each unit would be worth beside those forces: more where it is near the fighting, and scarce."""
    weights, power, random = evaluation.weights, evaluation.tables.powers[sight.seat], sight.random.random
    viewpoint = viewpoint_of(evaluation, power, stance)
    tables, lacking, nearness, bonus = (
        viewpoint.tables,
        viewpoint.lacking,
        viewpoint.nearness(units),
        viewpoint.bonus,
    )
    kinds, fleets = [unit.kind for unit in forces], sum(unit.is_fleet for unit in forces)
    army, seas = needed_convoy(viewpoint, random) or (None, ())
    foreign = evaluation.all_occupied - evaluation.occupied[power]
    in_the_rear = [unit.is_fleet for unit in forces if foreign.isdisjoint(unit.reach)]
    ferries = {unit.province for unit in forces if unit.can_convoy}

    def worth(unit: Placement) -> float:
        counted = unit in forces
        place = nearness[unit.row]
        if unit.seas and not tables.reachable[unit.row] & lacking:
            waiting = sum(
                bool(tables.reachable[u.row] == tables.reachable[unit.row] and u.seas)
                for u in forces
                if u is not unit
            )
            shores = (nearness[to.row] for to, _ in landings(tables, unit, ferries, lambda _: 1))
            place = max(place, max(shores, default=place) - _FERRY * (1 + waiting))
        needed = unit.is_fleet and fleets - counted < len(seas)
        if army and needed and unit.at in tables.moves_to(seas[0]):
            place = max(place, nearness[army.row] + _NEEDED_FLEET)
        reach = max(len(unit.reach) / (len(unit.steps) or 1), 1)
        strength = log(unit.strength / UNIT_STRENGTH) + _RANGE * log(reach)
        penalty = weights.same_kind_penalty * log(1 + kinds.count(unit.kind) - counted)
        penalty += weights.rear_penalty * log(1 + in_the_rear.count(unit.is_fleet))
        merit = strength - penalty + weights.fleet_bonus * unit.is_fleet
        return float(place + bonus[unit.province] + merit + 2 * weights.noise * random())

    return [worth(unit) for unit in units]


def _options(choice: Choice) -> tuple[Choice, ...]:
    return choice.then().options if choice.then else ()
