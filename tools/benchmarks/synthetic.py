"""Large made-up maps for the benchmarks."""

import math
from dataclasses import replace
from itertools import cycle, islice

import numpy as np
import shapely

from marchland.board import Power, Province, Terrain, Unit
from marchland.mapmodel import edits
from marchland.mapmodel.build import arcs_from_shapes
from marchland.mapmodel.decorations import (
    Cartouche,
    Compass,
    Decoration,
    Landscape,
    LandscapeKind,
    Legend,
    Text,
)
from marchland.mapmodel.edits.decorating import add_decorations
from marchland.mapmodel.index import sorted_arcs
from marchland.mapmodel.model import SCENERY, Arc, Ground, Map
from marchland.mapmodel.shapes import on_grid, unit_size

_CELL = 1200


def patchwork(provinces: int, points: int = 200, sea: float = 0.3, seed: int = 1) -> Map:
    """Bricks with wavy borders of about `points` points each, in oceans and continents, with seven powers."""
    random = np.random.default_rng(seed)
    rows = max(row for row in range(1, math.isqrt(provinces) + 1) if provinces % row == 0)
    columns = provinces // rows
    size = (columns * _CELL, rows * _CELL)
    stack, depth = [], {}
    for n in range(provinces):
        row, column = divmod(n, columns)
        west = (column + (row % 2 - 0.5) / 2) * _CELL if column else 0
        stack.append((shapely.box(west, row * _CELL, west + 2 * _CELL, (row + 1) * _CELL), Ground(f"P{n}")))
        depth[f"P{n}"] = math.sin(column * 0.6) + math.cos(row * 0.7) + random.uniform(-0.3, 0.3)
    arcs = frozenset(
        _wavy(arc, points, random) for arc in sorted_arcs(arcs_from_shapes(size, stack, SCENERY))
    )
    seas = set(sorted(depth, key=depth.__getitem__)[: round(provinces * sea)])
    facts = {
        id: Province(id, f"Sea {id[1:]}", Terrain.SEA) if id in seas else Province(id, f"Province {id[1:]}")
        for id in depth
    }
    return _peopled(Map(size, arcs, facts))


def many_powers(powers: int) -> Map:
    """A patchwork with four provinces for each power, which starts with one home centre and an army."""
    map = patchwork(4 * powers, points=8)
    centres = [id for id, province in map.provinces.items() if province.supply_centre]
    homes = {centres[n * len(centres) // powers]: f"N{n}" for n in range(powers)}
    provinces = {id: replace(p, home=homes.get(id), owner=homes.get(id)) for id, p in map.provinces.items()}
    setup = replace(
        map.setup,
        powers=tuple(Power(power, f"Nation {power[1:]}") for power in homes.values()),
        units=tuple(Unit(power, "A", id) for id, power in homes.items()),
    )
    return replace(map, provinces=provinces, setup=setup)


def _wavy(arc: Arc, points: int, random: np.random.Generator) -> Arc:
    if arc.is_frame:
        return arc
    start, end = np.array(arc.ends, dtype=float)
    along = np.linspace(0, 1, max(2, round(points * arc.length / (4 * _CELL))) + 1)
    waves = sum(random.uniform(-1, 1) * np.sin(np.pi * along * k) / k for k in (1, 2, 3, 5, 8, 13))
    across = np.array([start[1] - end[1], end[0] - start[0]])
    line = start + np.outer(along, end - start) + np.outer(waves * np.sin(np.pi * along) / 12, across)
    return Arc.between(np.rint(line), arc.left, arc.right)


def _peopled(map: Map) -> Map:
    land = [id for id, province in map.provinces.items() if province.terrain is Terrain.LAND]
    map = edits.set_properties(map, land[::2], supply_centre=True)
    units = []
    for n, name in enumerate(("Amber", "Beryl", "Coral", "Flint", "Garnet", "Jade", "Onyx")):
        homes = land[n * len(land) // 14 * 2 :: 2][: max(1, len(land) // 24)]
        map = edits.set_properties(edits.add_power(map, name), homes, home=name.upper())
        units += [Unit(name.upper(), "A", id) for id in homes]
    return replace(map, setup=replace(map.setup, units=tuple(units)))


def decorated(map: Map, count: int) -> Map:
    """The map with so many decorations: strokes of each landscape, curved texts, and a few ornaments."""
    if not count:
        return map
    chance, unit, (width, height) = np.random.default_rng(0), unit_size(map), map.size
    things: list[Decoration] = [
        Cartouche((width // 8, height // 8), width // 6),
        Legend((width // 8, 7 * height // 8), width // 8),
        Compass((7 * width // 8, 7 * height // 8), width // 12),
    ]
    for kind in islice(cycle([*LandscapeKind, None]), count - len(things)):
        heading = chance.uniform(0, math.tau) + chance.normal(0, 0.3, 12).cumsum()
        steps = np.column_stack([np.cos(heading), np.sin(heading)]) * unit / 4
        path = tuple(on_grid(at) for at in (chance.uniform(0, map.size) + steps.cumsum(axis=0)).tolist())
        if kind:
            things.append(Landscape(kind, path, unit // 10 if kind is LandscapeKind.RIVER else unit))
        else:
            things.append(Text(f"Heath {len(things)}", path[::5], unit // 2))
    return add_decorations(map, things)
