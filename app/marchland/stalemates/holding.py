"""Whether some powers can hold a line from a position in a game, with the units that they have."""

import time
from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Mapping
from dataclasses import dataclass

from marchland.board import Unit, province_of
from marchland.stalemates.check import find_breach, movement_step
from marchland.stalemates.line import Line, line_of
from marchland.stalemates.program import Duty, Program, duties_of, largest_region
from marchland.stalemates.threats import SEASONS, Threats, threats_of
from marchland.standard import Order, Standard, State, Verb
from marchland.standard.state import MOVEMENT, RETREATS
from marchland.standard.variants.builds import sites

NODES = 50
"""How many nodes of its search the solver may visit for one answer."""
MOST_MOVES = 3

_Route = tuple[str, ...]
"""The locations that a unit passes, from where it stands to its place in the line."""


@dataclass(frozen=True)
class Hold:
    line: Line
    routes: Mapping[Unit, _Route]
    """For each unit of the position that the line needs. The other units are spare."""

    @property
    def moves(self) -> int:
        """How many moves it takes to form the line. Only with 0 is it certain: an enemy may interfere."""
        return max((len(route) - 1 for route in self.routes.values()), default=0)

    def orders(self, power: str) -> tuple[Order, ...]:
        """Return a power's orders for the next movement phase, for the units that the line needs."""
        final = {order.unit.at: order for order in self.line.orders}
        placed = {unit for unit, route in self.routes.items() if len(route) == 1}
        orders = []
        for unit, route in self.routes.items():
            order = final[route[-1]]
            if unit not in placed:
                order = Order(Verb.MOVE, unit, route[1])
            elif order.other and order.other not in placed:
                comers = (u for u, way in self.routes.items() if way[1:] == (order.other.at,))
                comer = next(comers, None)
                aim = province_of(order.other.at)
                order = Order(Verb.SUPPORT, unit, aim, comer) if comer else Order(Verb.HOLD, unit)
            orders.append(order)
        return tuple(order for order in orders if order.unit.power == power)


def best_hold(
    rules: Standard,
    state: State,
    powers: Collection[str],
    seconds: float,
    progress: Callable[[int], object] | None = None,
) -> Hold | None:
    """Return a line that blocks a victory, as soon as any can. Failing that, the one with most centres.

    `progress` is given the number of moves that is tried next.
    """
    best, deadline = None, time.monotonic() + seconds
    for moves in range(MOST_MOVES + 1):
        if (left := deadline - time.monotonic()) <= 0 or (best and best.line.blocks_victory):
            break
        if progress:
            progress(moves)
        hold = find_hold(rules, state, powers, moves, seconds=left)
        if hold and (not best or len(hold.line.centres) > len(best.line.centres)):
            best = hold
    return best


def find_hold(
    rules: Standard,
    state: State,
    powers: Collection[str],
    moves: int = 0,
    nodes: int = NODES,
    seconds: float | None = None,
) -> Hold | None:
    """Return the line with the most centres that the powers can form in so many moves, if one is found.

    It holds against all the others, whatever they build, and each power keeps a centre for each of its
    units in it. Without `seconds`, the same position always gives the same answer.
    """
    step, board = movement_step(rules), state.board
    if not step or not any(state.forces[power] for power in powers):
        return None
    enemies = [power for power in board.powers if power not in powers]
    gates = {crossing.gate for crossing in board.setup.variant.crossings if crossing.gate}
    lost = frozenset(gate for gate in gates if state.holder(gate) in enemies)
    threats = threats_of(state.chart, tuple(step.strengths(state).items()), lost)
    routes = _routes(state, powers, moves)
    duties = defaultdict[str, list[Duty]](list)
    for post in sorted({unit._replace(at=at) for unit, ends in routes.items() for at in ends}):
        own = frozenset(gate for gate in gates if state.holder(gate) == post.power)
        duties[state.chart.province[post.at]] += duties_of(threats, post, own)
    # An enemy could build in these, unless a unit stands there until they change hands.
    theirs = {id for id, owner in state.owners.items() if owner in enemies}
    theirs.update(id for power in enemies if board.setup.variant.build_sites for id in sites(state, power))
    open_to_us = set(threats.provinces) - _out_of_reach(state, enemies) - (theirs - duties.keys())
    region = largest_region(threats, duties, open_to_us)
    if (
        region.isdisjoint(state.chart.centres)
        or region.isdisjoint(duties)
        or len(region) == len(threats.moves)
    ):
        return None
    hold = _solve(threats, state, powers, routes, duties, region, theirs, nodes, seconds)
    return hold if hold and not find_breach(rules, _after_fall(state, hold.line), hold.line) else None


def _out_of_reach(state: State, enemies: Collection[str]) -> set[str]:
    """Return the provinces that hold an enemy, or may do so before the next move."""
    province = state.chart.province
    taken = {id for id, unit in state.units.items() if unit.power in enemies}
    taken.update(province[at] for u, ways in state.retreats.items() if u.power in enemies for at in ways)
    return taken | (state.board.provinces.keys() - state.fog.visible if state.fog else set())


def _routes(state: State, powers: Collection[str], moves: int) -> dict[Unit, dict[str, _Route]]:
    """Return where each unit could go without a convoy, leaving out what an enemy could reach sooner."""
    units = [unit for power in sorted(powers) for unit in state.forces[power]]
    found: dict[Unit, dict[str, _Route]] = {unit: {unit.at: (unit.at,)} for unit in units}
    chart = state.chart
    others = {unit for unit in state.units.values() if unit.power not in powers}
    fall_next = (state.phase.season, state.phase.kind) in (("S", RETREATS), ("F", MOVEMENT))
    for move in range(moves):
        taken = {chart.province[unit.at] for unit in others}
        when = state.changed(phase=state.phase._replace(season=SEASONS[(move + fall_next) % 2]))
        for unit in units:
            links, ends = when.open_to(unit.power).chart.links[unit.kind], found[unit]
            for at, route in [*ends.items()] if chart.province[unit.at] not in state.immobile else ():
                for to in sorted(links[at]) if len(route) == move + 1 else ():
                    if chart.province[to] not in taken:
                        ends.setdefault(to, (*route, to))
        ours = {chart.province[at] for ends in found.values() for at in ends}
        others |= {
            unit._replace(at=to)
            for unit in others
            if unit.power != state.board.neutral
            for to in chart.links[unit.kind][unit.at]
            if chart.province[to] not in ours
        }
    return found


def _solve(
    threats: Threats,
    state: State,
    powers: Collection[str],
    routes: Mapping[Unit, Mapping[str, _Route]],
    duties: Mapping[str, list[Duty]],
    region: Collection[str],
    theirs: Iterable[str],
    nodes: int,
    seconds: float | None,
) -> Hold | None:
    program, province = Program(threats, duties, (), region), state.chart.province
    goes = {
        (unit, at): program.variable() for unit in routes for at in routes[unit] if province[at] in region
    }
    posts, by_unit = defaultdict[Unit, list[tuple[int, float]]](list), defaultdict[Unit, list[int]](list)
    for own in program.duties.values():
        for variable, duty in own:
            posts[duty.unit].append((variable, -1))
    for (unit, at), variable in goes.items():
        posts[unit._replace(at=at)].append((variable, 1))
        by_unit[unit].append(variable)
    for terms in posts.values():
        program.require(terms, 0, 0)
    for unit, variables in by_unit.items():
        program.require(((variable, 1) for variable in variables), high=1)
        if (here := province[unit.at]) in region:  # It must make room for another.
            program.require([*program.occupied(here), *((variable, -1) for variable in variables)], high=0)
    for (unit, at), variable in goes.items():
        other = state.units.get(province[at])
        if other and other < unit and other in routes:  # Two units cannot swap places.
            back = (goes.get((other, to)) for to in routes[other] if province[to] == province[unit.at])
            program.require([(variable, 1), *((each, 1) for each in back if each is not None)], high=1)
    for id in sorted(set(theirs).intersection(region)):
        program.require([(program.held[id], 1), *program.occupied(id, -1)], high=0)
    _feed(program, state, powers, staying=all(len(ends) == 1 for ends in routes.values()))
    program.require(program.units(), low=1)
    effort = [(variable, 2 * len(routes[unit][at]) - 1) for (unit, at), variable in goes.items()]
    centre = 2 * max(cost for _, cost in effort) * len(routes)
    if not (found := program.solve([*program.centres(-centre), *effort], nodes, seconds)):
        return None
    line = line_of(state.board, found.region, found.duties, state.board.powers.keys() - set(powers))
    return Hold(line, {unit: routes[unit][at] for (unit, at), each in goes.items() if each in found.chosen})


def _feed(program: Program, state: State, powers: Collection[str], staying: bool) -> None:
    """Require a centre behind the line for each unit in it. A unit takes the centre that it stands on."""
    surplus: dict[str, list[tuple[int, float]]] = {power: [] for power in sorted(powers)}
    for id, own in program.duties.items():
        is_centre = id in state.chart.centres
        owner = state.units[id].power if staying and id in state.units else state.owners.get(id)
        if is_centre and owner in surplus:
            surplus[owner] += [(program.held[id], 1), *program.occupied(id, -1)]
        for variable, duty in own if not is_centre else ():
            surplus[duty.unit.power].append((variable, -1))
    for terms in surplus.values():
        program.require(terms, low=0)


def _after_fall(state: State, line: Line) -> State:
    """Return the state in which the line's units own the land that they stand on, except an enemy's gate."""
    friends, chart = {unit.power for unit in line.units}, state.chart
    standing = {
        id: unit.power
        for unit in line.units
        if (id := chart.province[unit.at]) in state.board.army_links and state.holder(id) in friends
    }
    centres = {id: power for id, power in standing.items() if id in chart.centres}
    return state.changed(owners={**state.owners, **centres}, land={**state.land, **standing})
