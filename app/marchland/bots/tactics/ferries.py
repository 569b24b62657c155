"""Ways over the water, and getting fleets to where a stranded army needs them."""

from collections.abc import Callable, Container, Iterator
from heapq import heappop, heappush
from math import inf

from marchland.bots.tactics.outlook import Outlook
from marchland.bots.tactics.tables import Post, Tables

_WIDEST = 40
"""The most seas that are searched for a convoy, which keeps an ocean full of fleets from taking long."""
_LURE = 0.25
"""What each move toward its place in a ferry is worth to a fleet."""
_BUSY = 0.2
"""A fleet that has such a prize does not leave it for a ferry."""
_HEAD_START = 0.01
"""How much a fleet that is already in place counts for an army or a way: enough to settle a tie."""
_JITTER = _HEAD_START / 10


def landings(
    tables: Tables, army: Post, seas: Container[int], toll: Callable[[int], float], most: int = _WIDEST
) -> Iterator[tuple[Post, tuple[int, ...]]]:
    """Where an army could be carried through those seas, and by which. The least in tolls comes first."""
    posts, ids, seen = tables.posts[army.kind], tables.ids, {army.province}
    routes: list[tuple[float, tuple[int, ...]]] = [(toll(sea), (sea,)) for sea in army.seas if sea in seas]
    routes.sort()
    entered = {army.province, *army.seas}
    while routes and most:
        spent, route = heappop(routes)
        most -= 1
        for province in tables.sails[route[-1]]:
            if province in seas and province not in entered:
                entered.add(province)
                heappush(routes, (spent + toll(province), (*route, province)))
            if province not in seen and province not in route:
                seen.add(province)
                if to := posts.get(ids[province]):
                    yield to, route


def ferry(outlook: Outlook, power: int, random: Callable[[], float]) -> tuple[Post, tuple[int, ...]] | None:
    """An army that cannot walk to any centre that its power lacks, and the seas that it should cross."""
    tables, lacking, forces = outlook.tables, ~outlook.owned[power], outlook.forces[power]
    stranded = [unit for unit in forces if unit.seas and not tables.unaided[unit.row] & lacking]
    if not stranded:
        return None
    field, manned = outlook.field[power], {unit.province for unit in forces if unit.carries}

    def readiness(army: Post) -> float:
        return float(field[army.row]) - _HEAD_START * manned.isdisjoint(army.seas) + _JITTER * random()

    def toll(sea: int) -> float:
        return 1 - _HEAD_START * (sea in manned) + _JITTER * random()

    army = max(stranded, key=readiness)
    better = field[army.row] + outlook.temper.approach / 2
    stepping_stone = None
    for to, seas in landings(tables, army, tables.waters, toll, len(tables.waters)):
        if tables.unaided[to.row] & lacking:
            return army, seas
        if stepping_stone is None and field[to.row] > better:
            stepping_stone = army, seas
    return stepping_stone


def lure_ferries(outlook: Outlook, power: int, worth: list[float], random: Callable[[], float]) -> None:
    """Draw the nearest fleets to the seas of the `ferry`, by changing `worth` around each."""
    prize = outlook.prize[power]
    _, seas = ferry(outlook, power, random) or (None, ())
    fleets = [unit for unit in outlook.forces[power] if seas and unit.sails and prize[unit.province] < _BUSY]
    if len(seas) > len(fleets):
        return
    spare = [fleet.at for fleet in fleets if fleet.province not in seas]

    def remoteness(sea: int) -> float:
        return min((outlook.tables.moves_to(sea).get(at, inf) for at in spare), default=0)

    # The sea that is hardest to get to is manned first, so that no fleet bars another's way.
    for sea in sorted(seas, key=remoteness, reverse=True):
        moves = outlook.tables.moves_to(sea)
        fleet = min(fleets, key=lambda fleet: moves.get(fleet.at, inf) + random() / 2)
        if fleet.at in moves:
            fleets.remove(fleet)
            for to in fleet.steps:
                lure = worth[fleet.row] + _LURE * (moves[fleet.at] - moves.get(to.at, len(moves)))
                worth[to.row] = max(lure, worth[to.row]) if prize[to.province] > _BUSY else lure
