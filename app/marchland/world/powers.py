"""Placing powers, their homes and units, and the neutral centres, as fairly as the board allows."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import replace

import numpy as np
from numpy.typing import NDArray
from scipy.sparse.csgraph import connected_components, shortest_path

from marchland.atlas import edits
from marchland.atlas.check.game import game_problems
from marchland.atlas.derive import derive
from marchland.atlas.model import Map
from marchland.board import ARMY, FLEET, Board, Movement, Terrain, Unit
from marchland.world.bearings import without_bearing
from marchland.world.lines import Floats

Indices = NDArray[np.intp]

_USUAL_POWERS = 7
_LAND_PER_POWER = 7
_CENTRE_SHARE = 0.6
"""Of the land, as on the standard map."""
_LAYOUTS = 300
"""How many are tried."""
_SWAPS = 1500
"""How many moves of a neutral centre are tried."""
_FAR = 99
"""The moves between provinces that no way joins."""


class _Chart:
    """How many moves it is from each province to each other."""

    def __init__(self, board: Board) -> None:
        self.ids = sorted(id for id, p in board.provinces.items() if p.terrain is not Terrain.IMPASSABLE)
        self.borders = np.array([[b in board.borders[a] for b in self.ids] for a in self.ids])
        self.moves: Floats = shortest_path(self.borders.astype(float), unweighted=True).clip(max=_FAR)
        self.wet = np.array([board.provinces[id].terrain is Terrain.SEA for id in self.ids])
        joined = self.moves[(self.moves < _FAR).sum(axis=1).argmax()] < _FAR
        # With next to no land, the game is one of fleets and their anchorages.
        dry = joined & ~self.wet
        self.sites = np.flatnonzero(dry if dry.sum() >= 4 else joined)
        self.centres = np.array(
            [i for i in self.sites if board.provinces[self.ids[i]].supply_centre], np.intp
        )
        bodies = connected_components(self.borders & self.wet & self.wet[:, None], directed=False)[1]
        self._waters = [bodies == body for body in np.unique(bodies[self.wet])]

    def claims(self, homes: Indices) -> Floats:
        """Each power's likely share of each province, which is less where it is far or contested."""
        distance = self.moves[homes].min(axis=1)
        pull = 4.0**-distance
        claims: Floats = pull / pull.sum(axis=0) * 0.8 ** (distance.min(axis=0) - 1)
        return claims

    def unfairness(self, homes: Indices) -> float:
        claims = self.claims(homes)
        room = claims[:, np.setdiff1d(self.sites, homes)].sum(axis=1) + 0.1
        apart = self.moves[homes][:, :, homes].min(axis=(1, 3)) + _FAR * np.eye(len(homes))
        nearest = apart.min(axis=1)
        sprawl = (self.moves[homes[:, :1], homes] ** 2).mean()
        ports = self.borders[homes.ravel()].any(axis=0)
        unsailed = sum(water.sum() - 0.7 for water in self._waters if not (ports & water).any())
        crowding = (nearest < 2).mean() + 0.3 * nearest.std()
        return float(3 * room.std() / room.mean() - 2 * np.log(room.mean()) + crowding + sprawl + unsailed)


def with_powers(
    map: Map, wanted: int | None = None, countries: Mapping[str, str] | None = None, seed: int = 1
) -> Map:
    """As many powers as are wanted and have room. `countries` says whose each province is, to name them."""
    if sum(p.terrain is not Terrain.IMPASSABLE for p in map.provinces.values()) < 4:
        return map
    chart, chance = _Chart(derive(map)), np.random.default_rng(seed)
    sites = len(chart.sites)
    suited = min(max(sites // _LAND_PER_POWER, 2), _USUAL_POWERS)
    count = min(suited if wanted is None else wanted, sites // 2)
    if count < 2:
        return map
    each = min(max(round(0.4 * sites / count), 1), 3)
    # An author who has marked enough centres has chosen the places already.
    if marked := len(chart.centres) >= 2 * count:
        each = min(each, max(round(0.65 * len(chart.centres) / count), 1))
    choices = chart.centres if marked else chart.sites
    homes = min((_layout(chart, choices, count, each, chance) for _ in range(_LAYOUTS)), key=chart.unfairness)
    for own in homes:
        map = _with_power(map, [chart.ids[i] for i in own], countries or {})
    map, unreached = _without_dead_seas(map)
    free = np.array([i for i in np.setdiff1d(chart.sites, homes) if chart.ids[i] not in unreached], np.intp)
    lacking = max(round(_CENTRE_SHARE * sites) - homes.size, count)
    neutrals = free[:0] if marked else _neutrals(chart, homes, free, lacking, chance)
    map = edits.set_facts(map, [chart.ids[i] for i in neutrals], supply_centre=True)
    return _with_units(_with_marches(map, chart, homes, np.setdiff1d(free, [*neutrals, *chart.centres])))


def _layout(chart: _Chart, choices: Indices, count: int, each: int, chance: np.random.Generator) -> Indices:
    """Capitals well apart, and then the homes near each in turn: a row for each power."""
    moves = chart.moves[np.ix_(choices, choices)]
    rows = [[int(chance.integers(len(moves)))]]
    while len(rows) < count:
        distance = moves[[row[0] for row in rows]].min(axis=0)
        rows.append([int((distance * chance.uniform(0.5, 1, len(moves))).argmax())])
    for _ in range(each - 1):
        for row in rows:
            rivals = [home for other in rows if other is not row for home in other]
            cost = (
                1.5 * moves[row].mean(axis=0)
                + (moves[rivals].min(axis=0) < 2)
                + 0.6 * chance.random(len(moves))
            )
            cost[rivals + row] = np.inf
            row.append(int(cost.argmin()))
    homes: Indices = choices[np.array(rows)]
    return homes


def _with_power(map: Map, homes: list[str], countries: Mapping[str, str]) -> Map:
    """It is named after the country that its homes are in, if that has no other power, or else after one."""
    names = [map.provinces[id].name for id in homes]
    country, held = Counter(countries.get(id, "") for id in homes).most_common(1)[0]
    plenty = list(countries.values()).count(country) > max(len(countries) / 4, 4)
    choices = [country] if country and 2 * held > len(homes) and not plenty else []
    names.sort(key=lambda name: (name not in countries.values(), name.count(" ")))
    # Parts of one region, and not West Virginia alone, make a power of that region's name.
    stems = Counter(without_bearing(name) for name in names)
    choices += [stem for stem, parts in stems.items() if parts > 1 and stem != country] + names
    taken = {power.name for power in map.setup.powers}
    map = edits.add_power(map, next((name for name in choices if name not in taken), f"{names[0]} League"))
    power = map.setup.powers[-1].id
    return edits.set_facts(map, homes, supply_centre=True, home=power, owner=power)


def _without_dead_seas(map: Map) -> tuple[Map, set[str]]:
    """Seas that no fleet could ever enter become lakes. Also gives all that was out of reach."""
    problems = game_problems(map, derive(map))
    unreached = {problem.provinces[0] for problem in problems if problem.code == "unreachable"}
    dead = [id for id in unreached if map.provinces[id].terrain is Terrain.SEA]
    return (edits.to_scenery(map, dead) if dead else map), unreached


def _neutrals(
    chart: _Chart, homes: Indices, free: Indices, count: int, chance: np.random.Generator
) -> Indices:
    """Centres of which every power can expect as many, with one at least within its first year's reach."""
    claims, early = chart.claims(homes), chart.moves[homes].min(axis=1) <= 2
    contested = early.sum(axis=0) > 1
    beside_homes = chart.borders[homes.ravel()].sum(axis=0)

    def unfairness(centres: Indices) -> float:
        near = early[:, centres].sum(axis=1)
        huddle = chart.borders[np.ix_(centres, centres)].sum() + beside_homes[centres].sum() / 2
        spread = 4 * claims[:, centres].sum(axis=1).std() + 1.5 * near.std() + (near == 0).sum()
        return float(spread + 0.3 * huddle / len(centres) - 1.5 * contested[centres].mean())

    order = chance.permutation(free)
    if count >= len(order):
        return order
    best = unfairness(order[:count])
    for i, j in zip(
        chance.integers(count, size=_SWAPS), chance.integers(count, len(order), _SWAPS), strict=True
    ):
        order[[i, j]] = order[[j, i]]
        if (tried := unfairness(order[:count])) <= best:
            best = tried
        else:
            order[[i, j]] = order[[j, i]]
    return order[:count]


def _with_marches(map: Map, chart: _Chart, homes: Indices, plain: Indices) -> Map:
    """Land without a centre takes the colour of the only power whose homes it borders."""
    beside = chart.moves[homes].min(axis=1)[:, plain] == 1
    for power, own in zip(map.setup.powers, beside & (beside.sum(axis=0) == 1), strict=True):
        map = edits.set_facts(map, [chart.ids[i] for i in plain[own] if not chart.wet[i]], owner=power.id)
    return map


def _with_units(map: Map) -> Map:
    """One in three is a fleet, or two where armies would have nowhere to march."""
    board, units = derive(map), []
    seas = {id for id, province in board.provinces.items() if province.terrain is Terrain.SEA}
    # A fleet that starts on an inland sea is wasted.
    open_seas = {id for id in seas if board.borders[id] & seas} or seas
    for power in board.powers:
        homes = [id for id in board.centres if board.provinces[id].home == power]
        berths = {id: board.locations(id, Movement.FLEET) for id in homes}
        ports = [id for id in homes if berths[id] and board.borders[id] & open_seas]
        ports.sort(key=lambda id: len(board.army_links.get(id, ())))
        inland = {end for id in homes for end in board.army_links.get(id, ())} - set(homes)
        fleets = ports[: max(len(homes) - 1, 1) if len(inland) < 2 else int(len(homes) > 1)]
        for id in homes:
            if id in fleets or (berths[id] and not board.army_links.get(id)):
                berth = max(berths[id], key=lambda at: len(board.fleet_links[at] & open_seas))
                units.append(Unit(power, FLEET.letter, berth))
            else:
                units.append(Unit(power, ARMY.letter, id))
    return replace(map, setup=replace(map.setup, units=tuple(sorted(units))))
