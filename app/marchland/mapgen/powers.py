"""Placing powers, home centres, units and neutral centres as fairly as the board allows."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np
from numpy.typing import NDArray
from scipy.sparse.csgraph import connected_components, shortest_path

from marchland.board import ARMY, FLEET, Board, Movement, Terrain, Unit, province_of
from marchland.mapgen.geometry import Floats
from marchland.mapgen.homelands import Homeland, Locality
from marchland.mapgen.names import without_direction
from marchland.mapmodel import edits
from marchland.mapmodel.check.game import game_problems
from marchland.mapmodel.derive import derive
from marchland.mapmodel.edits.rule_references import with_units
from marchland.mapmodel.model import Map

Indices = NDArray[np.intp]

USUAL_POWERS = 7
_LAND_PER_POWER = 7
_CENTRE_SHARE = 0.6
"""The fraction of land provinces that are supply centres, as on the standard map."""
_LAYOUTS = 300
"""How many random layouts of home centres are tried."""
_SWAPS = 1500
"""How many moves of a neutral centre are tried."""
_ABROAD, _FAME = 16, 4
"""What a home outside its homeland costs, and what one in a world city gains, beside unfairness."""
_FAR = 99
"""The distance between provinces that are not connected."""


class _Distances:
    """The number of moves between each pair of provinces."""

    def __init__(self, board: Board) -> None:
        self.ids = sorted(id for id, p in board.provinces.items() if p.terrain is not Terrain.IMPASSABLE)
        self.borders = np.array([[b in board.borders[a] for b in self.ids] for a in self.ids])
        self.moves: Floats = shortest_path(self.borders.astype(float), unweighted=True).clip(max=_FAR)
        self.is_sea = np.array([board.provinces[id].terrain is Terrain.SEA for id in self.ids])
        joined = self.moves[(self.moves < _FAR).sum(axis=1).argmax()] < _FAR
        # With almost no land, supply centres go in seas too.
        is_land = joined & ~self.is_sea
        self.sites = np.flatnonzero(is_land if is_land.sum() >= 4 else joined)
        self.centres = np.array(
            [i for i in self.sites if board.provinces[self.ids[i]].supply_centre], np.intp
        )
        bodies = connected_components(self.borders & self.is_sea & self.is_sea[:, None], directed=False)[1]
        self._waters = [bodies == body for body in np.unique(bodies[self.is_sea])]

    def claims(self, homes: Indices) -> Floats:
        """Return each power's likely share of each province, which is lower if far away or contested."""
        distance = self.moves[homes].min(axis=1)
        pull = 4.0**-distance
        claims: Floats = pull / pull.sum(axis=0) * 0.8 ** (distance.min(axis=0) - 1)
        return claims

    def unfairness(self, homes: Indices) -> float:
        claims = self.claims(homes)
        room = claims[:, np.setdiff1d(self.sites, homes)].sum(axis=1) + 0.1
        apart = self.moves[homes][:, :, homes].min(axis=(1, 3)) + _FAR * np.eye(len(homes))
        nearest = apart.min(axis=1)
        spread_out = (self.moves[homes[:, :1], homes] ** 2).mean()
        ports = self.borders[homes.ravel()].any(axis=0)
        unused_seas = sum(water.sum() - 0.7 for water in self._waters if not (ports & water).any())
        crowding = (nearest < 2).mean() + 0.3 * nearest.std()
        return float(
            3 * room.std() / room.mean() - 2 * np.log(room.mean()) + crowding + spread_out + unused_seas
        )


def with_powers(
    map: Map,
    wanted: int | None = None,
    localities: Mapping[str, Locality] | None = None,
    seed: int = 1,
    homelands: Sequence[Homeland] = (),
) -> Map:
    """Add as many of the wanted powers as have room. The first get the `homelands`, and their names."""
    localities = localities or {}
    if sum(p.terrain is not Terrain.IMPASSABLE for p in map.provinces.values()) < 4:
        return map
    distances, rng = _Distances(derive(map)), np.random.default_rng(seed)
    sites = len(distances.sites)
    suited = min(max(sites // _LAND_PER_POWER, 2), USUAL_POWERS)
    count = min(suited if wanted is None else wanted, sites // 2)
    if count < 2:
        return map
    each = min(max(round(0.4 * sites / count), 1), 3)
    # An author who has marked enough centres has chosen the places already.
    if marked := len(distances.centres) >= 2 * count:
        each = min(each, max(round(0.65 * len(distances.centres) / count), 1))
    choices = distances.centres if marked else distances.sites
    homelands = [*homelands, *[Homeland("")] * count][:count]
    appeal = np.array([_appeal(distances.ids, homeland, localities) for homeland in homelands])
    layouts = (_random_homes(distances, choices, appeal[:, choices], each, rng) for _ in range(_LAYOUTS))
    homes = min(
        layouts, key=lambda rows: distances.unfairness(rows) - np.take_along_axis(appeal, rows, 1).mean()
    )
    for own, homeland in zip(homes, homelands, strict=True):
        map = _add_power(map, [distances.ids[i] for i in own], localities, homeland.name, homelands)
    map, unreached = _remove_unreachable_seas(map)
    free = np.array(
        [i for i in np.setdiff1d(distances.sites, homes) if distances.ids[i] not in unreached], np.intp
    )
    lacking = max(round(_CENTRE_SHARE * sites) - homes.size, count)
    neutrals = free[:0] if marked else _choose_neutrals(distances, homes, free, lacking, rng)
    map = edits.set_properties(map, [distances.ids[i] for i in neutrals], supply_centre=True)
    return _add_units(
        _assign_owners(map, distances, homes, np.setdiff1d(free, [*neutrals, *distances.centres]), homelands)
    )


def _appeal(ids: list[str], homeland: Homeland, localities: Mapping[str, Locality]) -> list[float]:
    """How well each province suits a power as a home."""
    return [
        _FAME * localities.get(id, Locality()).fame
        - _ABROAD * (bool(homeland.provinces) and id not in homeland.provinces)
        for id in ids
    ]


def _random_homes(
    distances: _Distances, choices: Indices, appeal: Floats, each: int, rng: np.random.Generator
) -> Indices:
    """Choose capitals far apart, and then home centres near each in turn. Returns a row for each power."""
    moves = distances.moves[np.ix_(choices, choices)]
    rows: list[list[int]] = []
    for liking in appeal:
        capitals = [row[0] for row in rows]
        distance = moves[capitals].min(axis=0) if rows else np.ones(len(moves))
        if liking.min() < 0:
            distance = np.minimum(distance, 2)  # Its homeland decides where it is.
        score = distance * rng.uniform(0.5, 1, len(moves)) + liking * rng.uniform(0.5, 1.5, len(moves))
        score[capitals] = -np.inf
        rows.append([int(score.argmax())])
    for _ in range(each - 1):
        for row, liking in zip(rows, appeal, strict=True):
            rivals = [home for other in rows if other is not row for home in other]
            cost = (
                1.5 * moves[row].mean(axis=0) + (moves[rivals].min(axis=0) < 2) + 0.6 * rng.random(len(moves))
            )
            cost -= liking / 3
            cost[rivals + row] = np.inf
            row.append(int(cost.argmin()))
    homes: Indices = choices[np.array(rows)]
    return homes


def _add_power(
    map: Map, homes: list[str], localities: Mapping[str, Locality], name: str, others: Sequence[Homeland]
) -> Map:
    """Add a power. With no `name` it is called after its homes' country, or else its best known home."""
    countries = {id: here.country for id, here in localities.items()}
    homes = sorted(homes, key=lambda id: -localities.get(id, Locality()).fame)
    names = [map.provinces[id].name for id in homes]
    country, held = Counter(countries.get(id, "") for id in homes).most_common(1)[0]
    is_large_country = list(countries.values()).count(country) > max(len(countries) / 4, 4)
    choices = [country] if country and 2 * held > len(homes) and not is_large_country else []
    if not localities.get(homes[0], Locality()).cities:
        names.sort(key=lambda name: (name not in countries.values(), name.count(" ")))
    # Homes in North and South Wales make a power called Wales. West Virginia alone keeps its name.
    stems = Counter(without_direction(name) for name in names)
    choices += [stem for stem, parts in stems.items() if parts > 1 and stem != country] + names
    taken = {power.name for power in map.setup.powers} | {other.name for other in others}
    map = edits.add_power(
        map, name or next((name for name in choices if name not in taken), f"{names[0]} League")
    )
    power = map.setup.powers[-1].id
    return edits.set_properties(map, homes, supply_centre=True, home=power, owner=power)


def _remove_unreachable_seas(map: Map) -> tuple[Map, set[str]]:
    """Turn seas that no fleet can reach into lakes. Also returns all unreachable provinces."""
    problems = game_problems(map, derive(map))
    unreached = {problem.provinces[0] for problem in problems if problem.code == "unreachable"}
    dead = [id for id in unreached if map.provinces[id].terrain is Terrain.SEA]
    return (edits.to_scenery(map, dead) if dead else map), unreached


def _choose_neutrals(
    distances: _Distances, homes: Indices, free: Indices, count: int, rng: np.random.Generator
) -> Indices:
    """Choose neutral centres so that each power can expect as many, and can reach one in the first year."""
    claims, early = distances.claims(homes), distances.moves[homes].min(axis=1) <= 2
    contested = early.sum(axis=0) > 1
    beside_homes = distances.borders[homes.ravel()].sum(axis=0)

    def unfairness(centres: Indices) -> float:
        near = early[:, centres].sum(axis=1)
        clustering = distances.borders[np.ix_(centres, centres)].sum() + beside_homes[centres].sum() / 2
        spread = 4 * claims[:, centres].sum(axis=1).std() + 1.5 * near.std() + (near == 0).sum()
        return float(spread + 0.3 * clustering / len(centres) - 1.5 * contested[centres].mean())

    order = rng.permutation(free)
    if count >= len(order):
        return order
    best = unfairness(order[:count])
    for i, j in zip(rng.integers(count, size=_SWAPS), rng.integers(count, len(order), _SWAPS), strict=True):
        order[[i, j]] = order[[j, i]]
        if (tried := unfairness(order[:count])) <= best:
            best = tried
        else:
            order[[i, j]] = order[[j, i]]
    return order[:count]


def _assign_owners(
    map: Map, distances: _Distances, homes: Indices, plain: Indices, homelands: Sequence[Homeland]
) -> Map:
    """Give each land province with no centre to the power whose home centres it borders, if only one.

    A power that has a whole homeland gets only land that lies there.
    """
    beside = distances.moves[homes].min(axis=1)[:, plain] == 1
    beside &= beside.sum(axis=0) == 1
    for power, own, homeland in zip(map.setup.powers, beside, homelands, strict=True):
        if len(homeland.provinces) > 1:
            own &= np.array([distances.ids[i] in homeland.provinces for i in plain], bool)
        map = edits.set_properties(
            map, [distances.ids[i] for i in plain[own] if not distances.is_sea[i]], owner=power.id
        )
    return map


def _add_units(map: Map) -> Map:
    """Put a unit in each home centre: one fleet in three, or two if armies would have nowhere to go."""
    board, units = derive(map), []
    seas = {id for id, province in board.provinces.items() if province.terrain is Terrain.SEA}
    # A fleet that starts on an inland sea is wasted.
    open_seas = {id for id in seas if board.borders[id] & seas} or seas
    for power in board.powers:
        homes = [id for id in board.centres if board.provinces[id].home == power]
        fleet_locations = {id: board.locations(id, Movement.FLEET) for id in homes}
        ports = [id for id in homes if fleet_locations[id] and board.borders[id] & open_seas]
        ports.sort(key=lambda id: len(board.army_links.get(id, ())))
        inland = {end for id in homes for end in board.army_links.get(id, ())} - set(homes)
        fleets = ports[: max(len(homes) - 1, 1) if len(inland) < 2 else int(len(homes) > 1)]
        for id in homes:
            if id in fleets or (fleet_locations[id] and not board.army_links.get(id)):
                location = max(fleet_locations[id], key=lambda at: len(board.fleet_links[at] & open_seas))
                units.append(Unit(power, FLEET.letter, location))
            else:
                units.append(Unit(power, ARMY.letter, id))
    # Garrisons that the author placed before there were powers stay, except in a power's land.
    units += (
        u for u in map.setup.units if u.power == board.neutral and not map.provinces[province_of(u.at)].owner
    )
    return replace(map, setup=with_units(map.setup, sorted(units)))
