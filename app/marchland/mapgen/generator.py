"""Generating a playable map from a geography."""

import contextlib
import math
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np
import shapely
from shapely import MultiPolygon, Polygon
from shapely.geometry.base import BaseGeometry

from marchland.board import Province, Setup, Terrain
from marchland.errors import MarchlandError
from marchland.mapgen import raster
from marchland.mapgen.crossings import with_crossings
from marchland.mapgen.geometry import (
    GRID,
    Patch,
    Resolution,
    add_lakes,
    arcs_of_patches,
    generalise_lakes,
    generalise_land,
    islet_ground,
    offset,
)
from marchland.mapgen.homelands import Locality, chosen_homelands, likely_powers
from marchland.mapgen.inputs import (
    MAX_POWERS,
    MAX_PROVINCES,
    GeneratorOptions,
    Geography,
    Progress,
    no_progress,
)
from marchland.mapgen.known_names import cities_by_shape
from marchland.mapgen.land import archipelagos, divide_land
from marchland.mapgen.landscape import real_landscape
from marchland.mapgen.names import NameGenerator, land_names, sea_names
from marchland.mapgen.powers import USUAL_POWERS, with_powers
from marchland.mapgen.raster import Labels
from marchland.mapgen.real_names import plain_spelling
from marchland.mapgen.seas import divide_seas
from marchland.mapmodel import edits
from marchland.mapmodel.cells import fill_gaps
from marchland.mapmodel.check import Problem, Severity
from marchland.mapmodel.check.game import game_problems
from marchland.mapmodel.check.geometry import geometry_problems
from marchland.mapmodel.derive import derive
from marchland.mapmodel.edits import Over
from marchland.mapmodel.model import SCENERY, Cover, Ground, Look, Map
from marchland.mapmodel.naming import propose_id
from marchland.mapmodel.shapes import ground_at, outline, polygons_in, unit_size
from marchland.wording import first_few

_UNIT_WIDTHS = (15, 34)
"""The smallest and largest width of a unit, in page units."""
_UNIT_SHARE = 0.27
"""A unit's width, as a fraction of an ordinary province's."""
_MIN_ISLAND_AREA = 1.5
"""The smallest island that is a province by itself, in square unit widths."""
_MIN_ISLET_AREA = 0.085
"""The smallest islet that is drawn, in square unit widths."""
_SEAS_PER_PROVINCE = 0.4
_SMALLEST_POWER = 12
"""The least area of a country that is made a power unasked, in square unit widths."""

_REPAIR_PASSES = 2
_BRUSH_RADII = (0.17, 0.26, 0.4, 0.6)
"""The brush sizes that repairs try, in unit widths."""


class GeneratedMap(NamedTuple):
    map: Map
    notes: tuple[str, ...]
    """How the map differs from what was asked for."""


class _Land(NamedTuple):
    """The land, sorted by what it becomes."""

    islands: list[Polygon]
    archipelagos: list[Polygon]
    islets: list[Polygon]
    scenery: list[Polygon]
    lakes: BaseGeometry


def generate_map(
    geography: Geography, options: GeneratorOptions, progress: Progress = no_progress
) -> GeneratedMap:
    """Generate a map. The same geography and options always give the same map."""
    _check_options(options)
    if options.provinces is None and len(geography.regions) > MAX_PROVINCES:
        map, notes = generate_map(geography, options._replace(provinces=MAX_PROVINCES // 2), progress)
        return GeneratedMap(
            map, (f"{len(geography.regions):,} regions are too many, so neighbours were joined.", *notes)
        )
    wanted = options.provinces or max(len(geography.regions), 1)
    page = shapely.box(0, 0, *geography.size)
    room = (geography.land & page).area - (geography.scenery & page).area
    unit = float(
        round(np.clip(_UNIT_SHARE * math.sqrt(max(room or page.area, page.area / 7) / wanted), *_UNIT_WIDTHS))
    )
    progress(0.2, "Drawing the coasts")
    ground = _classify_land(geography, wanted, unit, one_each=options.provinces is None)
    progress(0.35, "Dividing the land")
    regions = fill_gaps(raster.rasterise(geography.size, [region.shape for region in geography.regions]))
    count = options.provinces and max(options.provinces - len(ground.archipelagos), 1)
    in_play = (city for city in geography.cities if not geography.scenery.intersects(city.at))
    geography = replace(geography, cities=tuple(in_play))
    if options.power_names:
        options = options._replace(powers=max(options.powers or 2, len(options.power_names)))
    powers = _power_names(geography, options, regions, ground.islands, unit)
    lands = divide_land(
        geography, ground.islands, regions, count, unit, np.random.default_rng(options.seed), powers
    )
    islets = shapely.MultiPolygon(ground.islets).buffer(raster.CELL)
    dry_lands = [*lands, *(group & islets if geography.cities else group for group in ground.archipelagos)]
    lands += ground.archipelagos
    progress(0.5, "Dividing the seas")
    solid = shapely.union_all([*ground.islands, *ground.archipelagos, *ground.scenery])
    sea_count = _sea_count(wanted, len(lands), 1 - solid.area / page.area)
    seas = divide_seas(geography, lands, solid, sea_count, unit, options.seed)
    if not lands and not seas:
        raise MarchlandError("There is nothing here that is large enough to be a province.")
    progress(0.65, "Naming")
    cover = _overlap_table(geography, dry_lands, regions, len(geography.regions))
    provinces = _name_provinces(geography, lands, dry_lands, seas, cover, options.seed)
    map = _assemble_map(geography, ground, dict(zip(provinces, lands + seas, strict=True)), provinces, unit)
    map = repair_geometry(map, lambda done, doing: progress(0.75 + 0.15 * done, doing))
    if options.crossings:
        map = with_crossings(map)
    if options.landscape:
        dry = shapely.union_all([*ground.islands, *ground.scenery])
        map = replace(map, decorations=real_landscape(geography, dry, unit))
    progress(0.9, "Placing the powers")
    localities = _localities(geography, dict(zip(provinces, lands, strict=False)), cover)
    homelands = chosen_homelands(powers, localities)
    map = with_powers(map, options.powers, localities, options.seed, homelands)
    map = _without_unreachable_land(map) if options.provinces else map
    lost = () if options.provinces else _lost_region_notes(geography, cover)
    strays = tuple(
        f"{name} is no country, region or city in play, so that power starts wherever there is room."
        for name, where in homelands[: len(options.power_names)]
        if geography.regions and not where
    )
    return GeneratedMap(map, geography.notes + _shortfall_notes(map, options, len(lands)) + lost + strays)


def _power_names(
    geography: Geography, options: GeneratorOptions, regions: Labels, islands: list[Polygon], unit: float
) -> list[str]:
    """Those that the author gave, and then likely countries. Any other powers are named for their homes."""
    count = USUAL_POWERS if options.powers is None else options.powers
    land = raster.rasterise(geography.size, islands)
    likely = likely_powers(geography, regions, land, _SMALLEST_POWER * (unit / raster.CELL) ** 2, count)
    given = {plain_spelling(name) for name in options.power_names}
    names = [*options.power_names, *(name for name in likely if plain_spelling(name) not in given)]
    return names[:count]


def _without_unreachable_land(map: Map) -> Map:
    """Turn into scenery any scrap of land that the page's edge or other scenery cuts off."""
    problems = game_problems(map, derive(map)) if map.setup.powers else ()
    lost = [p.provinces[0] for p in problems if p.code == "unreachable" and p.severity is Severity.WARNING]
    return edits.to_scenery(map, lost) if lost else map


def _localities(geography: Geography, lands: dict[str, Polygon], cover: Labels) -> dict[str, Locality]:
    found = {}
    for id, cities, row in zip(
        lands, cities_by_shape(geography.cities, list(lands.values())), cover, strict=True
    ):
        countries, places = Counter[str](), Counter[str]()
        for i in np.flatnonzero(row):
            region = geography.regions[i]
            countries[region.country] += row[i]
            # A small region that lies mostly here counts, as does one that covers much of the province.
            share = row[i] if 2 * row[i] < cover[:, i].sum() else row.sum()
            places.update(dict.fromkeys({region.country, region.group, region.name}, share))
        if countries:
            fair = [name for name, area in places.items() if 3 * area > row.sum()]
            found[id] = Locality(countries.most_common(1)[0][0], cities, fair)
    return found


def _check_options(options: GeneratorOptions) -> None:
    if options.provinces is not None and not 1 <= options.provinces <= MAX_PROVINCES:
        raise MarchlandError(f"Ask for 1 to {MAX_PROVINCES} provinces, not {options.provinces}.")
    if options.powers and not 2 <= options.powers <= MAX_POWERS:
        raise MarchlandError(f"Ask for no powers, or for 2 to {MAX_POWERS}, not {options.powers}.")
    names = [plain_spelling(name) for name in options.power_names]
    if len(names) > (most := MAX_POWERS if options.powers is None else options.powers):
        raise MarchlandError(f"{len(names)} powers are named, but the map is to have at most {most}.")
    if "" in names or len(set(names)) < len(names):
        raise MarchlandError("Each power needs a name of its own.")


def _classify_land(geography: Geography, wanted: int, unit: float, one_each: bool) -> _Land:
    """Generalise the land, and sort it into islands, archipelagos, islets and scenery."""
    page, resolution = shapely.box(0, 0, *geography.size), Resolution(0.6 + unit / 50, unit**2 / 40, unit / 6)
    polygons = _enlarge_remote_islets(polygons_in(geography.land), resolution, unit)
    land = generalise_land(polygons, geography.straits.buffer(unit / 7), resolution)
    lakes = (
        generalise_lakes(geography.lakes, land, resolution)
        if geography.lakes.area and land.area
        else Polygon()
    )
    shown = land & page
    parts = polygons_in(offset(shown - geography.scenery, -0.01, 0.01) if geography.scenery.area else shown)
    roomy = [p for p in parts if p.area > _MIN_ISLAND_AREA * unit**2 and not p.buffer(-unit / 4).is_empty]
    islands = sorted(roomy, key=lambda part: -part.area)[: None if one_each else max(wanted * 2 // 3, 1)]
    small = [part for part in parts if part not in islands]
    scenery = polygons_in(shown & geography.scenery)
    mainland = MultiPolygon(islands) | MultiPolygon(scenery)
    scenery += [part for part in small if part.dwithin(mainland, 0.1) or part.intersects(page.boundary)]
    islets = [part for part in small if part not in scenery]
    # The less land there is, the more archipelagos become provinces.
    most = max(wanted // 12, wanted - int(sum(island.area for island in islands) / (6 * unit**2)))
    candidates, most = (
        (_islets_without_mainland(islets, islands, geography), wanted) if one_each else (islets, most)
    )
    groups = archipelagos(candidates, mainland | MultiPolygon(scenery).buffer(0), unit, most)
    # Drop tiny islets that are outside every archipelago, and any that cross an archipelago's outline.
    islets = [
        islet
        for islet in islets
        if shapely.contains(groups, islet).any()
        or (islet.area > _MIN_ISLET_AREA * unit**2 and not shapely.intersects(groups, islet).any())
    ]
    return _Land(islands, [p for group in groups for p in polygons_in(group & page)], islets, scenery, lakes)


def _islets_without_mainland(
    islets: list[Polygon], islands: list[Polygon], geography: Geography
) -> list[Polygon]:
    """Return the islets of regions that have no larger land."""
    tree = shapely.STRtree([region.shape for region in geography.regions])
    on_islands = {int(i) for island in islands for i in tree.query(island, "intersects")}
    return [islet for islet in islets if int(tree.nearest(islet)) not in on_islands]


def _enlarge_remote_islets(parts: list[Polygon], resolution: Resolution, unit: float) -> list[Polygon]:
    """Enlarge tiny islands that are far from other land, which would otherwise be dropped."""
    kept = [
        part.simplify(resolution.detail / 5) for part in parts if part.area >= 2 * resolution.smallest_island
    ]
    specks = sorted(
        (p for p in parts if p.area < 2 * resolution.smallest_island), key=lambda part: -part.area
    )
    near_land = set(shapely.STRtree(specks).query(kept, "dwithin", unit)[1].tolist()) if kept else set()
    lone: list[Polygon] = []
    for i, speck in enumerate(specks):
        if i not in near_land and not shapely.dwithin(lone, speck, unit / 2).any():
            lone.append(speck.buffer(max(unit / 7.5 - math.sqrt(speck.area) / 2, resolution.detail)))
    return polygons_in(shapely.GeometryCollection([*kept, *lone]))


def _sea_count(wanted: int, lands: int, water: float) -> int:
    """Choose the number of seas. `water` is its fraction of the page. Seas make up for a lack of land."""
    usual = _SEAS_PER_PROVINCE * min(wanted, 8 * math.sqrt(wanted)) * min(water / 0.4, 1 + water / 2)
    return max(round(usual), round((wanted - lands) * water * (0.6 if lands else 1)), 1)


def _overlap_table(geography: Geography, shapes: Sequence[BaseGeometry], layer: Labels, count: int) -> Labels:
    """Count the cells that each shape shares with each label of a layer."""
    return raster.overlaps(raster.rasterise(geography.size, shapes), layer, (len(shapes), count))


def _name_provinces(
    geography: Geography,
    lands: list[Polygon],
    dry: list[BaseGeometry],
    seas: list[Polygon],
    cover: Labels,
    seed: int,
) -> dict[str, Province]:
    """Return named provinces, in the order of their shapes. `dry` is `lands` without their water."""
    namer = NameGenerator(seed, geography.size)
    names = land_names(dry, geography, cover, namer)
    waters = raster.rasterise(geography.size, [water.shape for water in geography.waters])
    sea_cover = _overlap_table(geography, seas, waters, len(geography.waters))
    names += sea_names(seas, geography, sea_cover, dict(zip(names, lands, strict=True)), namer)
    provinces: dict[str, Province] = {}
    spelt_out = {name.upper() for name in names}
    for i, name in enumerate(names):
        id = propose_id(name, provinces.keys() | (spelt_out - {name.upper()}))
        provinces[id] = Province(id, name, Terrain.LAND if i < len(lands) else Terrain.SEA)
    return provinces


def _assemble_map(
    geography: Geography,
    ground: _Land,
    shapes: dict[str, Polygon],
    provinces: dict[str, Province],
    unit: float,
) -> Map:
    waters: list[Patch] = []
    dry: list[Patch] = [(part, SCENERY) for part in ground.scenery]
    for id, shape in shapes.items():
        if provinces[id].terrain is Terrain.SEA:
            waters.append((shape, Ground(id)))
        elif any(group.covers(shape) for group in ground.archipelagos):
            waters.append((shape, Ground(id, Cover.WATER)))
        else:
            dry.append((shape, Ground(id)))
    islets = [(islet, islet_ground(islet, waters)) for islet in ground.islets]
    size = geography.size[0] * GRID, geography.size[1] * GRID
    map = Map(
        size,
        arcs_of_patches(size, waters + islets + add_lakes(dry, ground.lakes)),
        dict(sorted(provinces.items())),
        Setup(title=geography.title, notes=geography.credit),
        GRID,
        geography.wraps,
    )
    return replace(map, look=Look(unit_size=round(unit * GRID)), georeference=geography.georeference)


def _lost_region_notes(geography: Geography, cover: Labels) -> tuple[str, ...]:
    represented = {int(row.argmax()) for row in cover if row.any()}
    lost = [
        region.name or f"number {i + 1}" for i, region in enumerate(geography.regions) if i not in represented
    ]
    return (f"Too small to be provinces of their own: {first_few(lost, 8)}.",) if lost else ()


def _shortfall_notes(map: Map, options: GeneratorOptions, lands: int) -> tuple[str, ...]:
    notes = []
    if not lands:
        notes.append("There is no land here, so any centres are at sea and every unit is a fleet.")
    elif options.provinces and lands < 0.8 * options.provinces:
        notes.append(f"The land has room for only {lands} of the {options.provinces} provinces.")
    if options.powers and len(map.setup.powers) < options.powers:
        notes.append(f"There is room for only {len(map.setup.powers)} of the {options.powers} powers.")
    elif options.powers is None and not map.setup.powers:
        notes.append("There are too few provinces for two powers.")
    return tuple(notes)


def repair_geometry(map: Map, progress: Progress) -> Map:
    """Fix each problem that the map check finds, with the smallest brush stroke that works."""
    problems = _problems(map)
    for turn in range(_REPAIR_PASSES):
        for done, problem in enumerate(found := problems):
            progress((turn + done / len(found)) / _REPAIR_PASSES, "Fixing small faults")
            if problem in problems:
                map, problems = _repair_problem(map, problem, problems)
    return map


def _repair_problem(map: Map, problem: Problem, problems: list[Problem]) -> tuple[Map, list[Problem]]:
    """Fix one problem. Failing that, swap it for another, which the next pass may fix."""
    exchange = None
    for touched in _candidate_repairs(map, problem):
        if len(touched.provinces) == len(map.provinces):
            if len(left := _problems(touched)) < len(problems):
                return touched, left
            if len(left) == len(problems) and all(other.provinces != problem.provinces for other in left):
                exchange = exchange or (touched, left)
    return exchange or (map, problems)


def _problems(map: Map) -> list[Problem]:
    found = geometry_problems(map, derive(map))
    return sorted(found, key=lambda problem: (problem.code, problem.provinces, problem.at or (0, 0)))


def _candidate_repairs(map: Map, problem: Problem) -> Iterator[Map]:
    """Yield edited maps that might fix a problem, the least visible first."""
    if problem.at and problem.code != "sliver":
        place = (float(problem.at[0]), float(problem.at[1]))
        grounds = [Ground(id) for id in problem.provinces]
        if problem.code == "near-miss":
            gap = shapely.shortest_line(*(outline(map, id) for id in problem.provinces)).centroid
            place = gap.x, gap.y
            grounds.insert(0, ground_at(map, place))
        for radius in _BRUSH_RADII:
            # A stroke that leaves the coastline alone is less visible, so it is tried first.
            for moves_shore in (False, True):
                for ground in grounds:
                    own = Over.WATER if edits.is_water(map, ground) else Over.LAND
                    with contextlib.suppress(edits.EditRefused):
                        over = Over.ALL if moves_shore else own
                        yield edits.push(map, ground, [place], radius * unit_size(map), over)
    for fix in problem.fixes:
        with contextlib.suppress(edits.EditRefused):
            yield fix.apply(map)
