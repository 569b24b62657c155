"""From a survey to a map that can be played."""

import math
from dataclasses import replace
from typing import NamedTuple

import numpy as np
import shapely
from shapely import MultiPolygon, Polygon
from shapely.geometry.base import BaseGeometry

from marchland.atlas.cells import spread
from marchland.atlas.model import SCENERY, Cover, Ground, Look, Map
from marchland.atlas.naming import propose_id
from marchland.atlas.shapes import polygons_in
from marchland.board import Province, Setup, Terrain
from marchland.errors import MarchlandError
from marchland.world import raster
from marchland.world.inventor import Inventor
from marchland.world.land_names import land_names
from marchland.world.lands import archipelagos, cut_land
from marchland.world.mending import mended
from marchland.world.patches import GRID, Patch, arcs_of_patches, flooded, islet_ground
from marchland.world.powers import with_powers
from marchland.world.raster import Labels
from marchland.world.sea_names import sea_names
from marchland.world.seas import cut_seas
from marchland.world.shore import Grain, generalised_lakes, generalised_land, offset
from marchland.world.survey import MOST_POWERS, MOST_PROVINCES, Progress, Survey, Wishes

_UNITS = (15, 34)
"""The least and the greatest width of a unit, in units of the page."""
_UNIT_SHARE = 0.27
"""Of the width of an ordinary province."""
_SMALLEST_ISLAND = 1.5
"""That is a province by itself, in squares of a unit's width."""
_SPECK = 0.085
"""The smallest islet that is drawn, in squares of a unit's width."""
_SEAS_PER_PROVINCE = 0.4


class Made(NamedTuple):
    map: Map
    notes: tuple[str, ...]
    """Where it is not as was wished."""


class _Ground(NamedTuple):
    """The land, by what becomes of it."""

    islands: list[Polygon]
    archipelagos: list[Polygon]
    islets: list[Polygon]
    scenery: list[Polygon]
    lakes: BaseGeometry


def make_map(survey: Survey, wishes: Wishes, progress: Progress = lambda done, doing: None) -> Made:
    """The same survey and wishes give the same map."""
    _refuse_excess(wishes)
    if wishes.provinces is None and len(survey.regions) > MOST_PROVINCES:
        map, notes = make_map(survey, wishes._replace(provinces=MOST_PROVINCES // 2), progress)
        return Made(
            map, (f"{len(survey.regions):,} regions are too many, so neighbours were joined.", *notes)
        )
    wanted = wishes.provinces or max(len(survey.regions), 1)
    page = shapely.box(0, 0, *survey.size)
    room = (survey.land & page).area - (survey.scenery & page).area
    unit = float(
        round(np.clip(_UNIT_SHARE * math.sqrt(max(room or page.area, page.area / 7) / wanted), *_UNITS))
    )
    progress(0.2, "Drawing the coasts")
    ground = _sorted_out(survey, wanted, unit, one_each=wishes.provinces is None)
    progress(0.35, "Cutting the land")
    regions = spread(raster.numbered(survey.size, [region.shape for region in survey.regions]))
    count = wishes.provinces and max(wishes.provinces - len(ground.archipelagos), 1)
    lands = cut_land(survey, ground.islands, regions, count, unit, np.random.default_rng(wishes.seed))
    lands += ground.archipelagos
    progress(0.5, "Cutting the seas")
    solid = shapely.union_all([*ground.islands, *ground.archipelagos, *ground.scenery])
    sea_count = _sea_count(wanted, len(lands), 1 - solid.area / page.area)
    seas = cut_seas(survey, lands, solid, sea_count, unit, wishes.seed)
    if not lands and not seas:
        raise MarchlandError("There is nothing here that is large enough to be a province.")
    progress(0.65, "Naming")
    cover = _cover(survey, lands, regions, len(survey.regions))
    provinces = _provinces(survey, lands, seas, cover, wishes.seed)
    map = _assembled(survey, ground, dict(zip(provinces, lands + seas, strict=True)), provinces, unit)
    map = mended(map, lambda done, doing: progress(0.75 + 0.15 * done, doing))
    progress(0.9, "Placing the powers")
    countries = {
        id: survey.regions[row.argmax()].country
        for id, row in zip(provinces, cover, strict=False)
        if row.any()
    }
    map = with_powers(map, wishes.powers, countries, wishes.seed)
    lost = () if wishes.provinces else _lost_regions(survey, cover)
    return Made(map, _shortfalls(map, wishes, len(lands)) + lost)


def _refuse_excess(wishes: Wishes) -> None:
    if wishes.provinces is not None and not 1 <= wishes.provinces <= MOST_PROVINCES:
        raise MarchlandError(f"Ask for 1 to {MOST_PROVINCES} provinces, not {wishes.provinces}.")
    if wishes.powers and not 2 <= wishes.powers <= MOST_POWERS:
        raise MarchlandError(f"Ask for no powers, or for 2 to {MOST_POWERS}, not {wishes.powers}.")


def _sorted_out(survey: Survey, wanted: int, unit: float, one_each: bool) -> _Ground:
    page, grain = shapely.box(0, 0, *survey.size), Grain(0.6 + unit / 50, unit**2 / 40, unit / 6)
    surveyed = _with_lone_specks(polygons_in(survey.land), grain, unit)
    land = generalised_land(surveyed, survey.straits.buffer(unit / 7), grain)
    lakes = generalised_lakes(survey.lakes, land, grain) if survey.lakes.area and land.area else Polygon()
    shown = land & page
    parts = polygons_in(offset(shown - survey.scenery, -0.01, 0.01) if survey.scenery.area else shown)
    roomy = [p for p in parts if p.area > _SMALLEST_ISLAND * unit**2 and not p.buffer(-unit / 4).is_empty]
    islands = sorted(roomy, key=lambda part: -part.area)[: None if one_each else max(wanted * 2 // 3, 1)]
    small = [part for part in parts if part not in islands]
    scenery = polygons_in(shown & survey.scenery)
    mainland = MultiPolygon(islands) | MultiPolygon(scenery)
    scenery += [part for part in small if part.dwithin(mainland, 0.1) or part.intersects(page.boundary)]
    islets = [part for part in small if part not in scenery]
    # The less land there is, the more of the play must be among the islets.
    most = max(wanted // 12, wanted - int(sum(island.area for island in islands) / (6 * unit**2)))
    settlers, most = (_homeless(islets, islands, survey), wanted) if one_each else (islets, most)
    groups = archipelagos(settlers, mainland | MultiPolygon(scenery).buffer(0), unit, most)
    # A speck is worth drawing only where it makes a province, and no islet lies across an outline.
    islets = [
        islet
        for islet in islets
        if shapely.contains(groups, islet).any()
        or (islet.area > _SPECK * unit**2 and not shapely.intersects(groups, islet).any())
    ]
    return _Ground(
        islands, [p for group in groups for p in polygons_in(group & page)], islets, scenery, lakes
    )


def _homeless(islets: list[Polygon], islands: list[Polygon], survey: Survey) -> list[Polygon]:
    """The islets of regions that have no larger land."""
    tree = shapely.STRtree([region.shape for region in survey.regions])
    housed = {int(i) for island in islands for i in tree.query(island, "intersects")}
    return [islet for islet in islets if int(tree.nearest(islet)) not in housed]


def _with_lone_specks(parts: list[Polygon], grain: Grain, unit: float) -> list[Polygon]:
    """An atoll far from other land is drawn larger than life, where it would be lost."""
    kept = [part.simplify(grain.detail / 5) for part in parts if part.area >= 2 * grain.smallest_island]
    specks = sorted((p for p in parts if p.area < 2 * grain.smallest_island), key=lambda part: -part.area)
    near_land = set(shapely.STRtree(specks).query(kept, "dwithin", unit)[1].tolist()) if kept else set()
    lone: list[Polygon] = []
    for i, speck in enumerate(specks):
        if i not in near_land and not shapely.dwithin(lone, speck, unit / 2).any():
            lone.append(speck.buffer(max(unit / 7.5 - math.sqrt(speck.area) / 2, grain.detail)))
    return polygons_in(shapely.GeometryCollection([*kept, *lone]))


def _sea_count(wanted: int, lands: int, water: float) -> int:
    """`water` is its share of the page. Seas make up for provinces that found no land."""
    usual = _SEAS_PER_PROVINCE * min(wanted, 8 * math.sqrt(wanted)) * min(water / 0.4, 1 + water / 2)
    return max(round(usual), round((wanted - lands) * water * (0.6 if lands else 1)), 1)


def _cover(survey: Survey, shapes: list[Polygon], layer: Labels, count: int) -> Labels:
    return raster.overlaps(raster.numbered(survey.size, shapes), layer, (len(shapes), count))


def _provinces(
    survey: Survey, lands: list[Polygon], seas: list[Polygon], cover: Labels, seed: int
) -> dict[str, Province]:
    """In the order of their shapes."""
    inventor = Inventor(seed, survey.size)
    names = land_names(lands, survey, cover, inventor)
    waters = raster.numbered(survey.size, [water.shape for water in survey.waters])
    sea_cover = _cover(survey, seas, waters, len(survey.waters))
    names += sea_names(seas, survey.waters, sea_cover, dict(zip(names, lands, strict=True)), inventor)
    provinces: dict[str, Province] = {}
    spelt_out = {name.upper() for name in names}
    for i, name in enumerate(names):
        id = propose_id(name, provinces.keys() | (spelt_out - {name.upper()}))
        provinces[id] = Province(id, name, Terrain.LAND if i < len(lands) else Terrain.SEA)
    return provinces


def _assembled(
    survey: Survey, ground: _Ground, shapes: dict[str, Polygon], provinces: dict[str, Province], unit: float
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
    size = survey.size[0] * GRID, survey.size[1] * GRID
    map = Map(
        size,
        arcs_of_patches(size, waters + islets + flooded(dry, ground.lakes)),
        dict(sorted(provinces.items())),
        Setup(title=survey.title, notes=survey.credit),
        GRID,
        survey.wraps,
    )
    return replace(map, look=Look(unit_size=round(unit * GRID)), georeference=survey.georeference)


def _lost_regions(survey: Survey, cover: Labels) -> tuple[str, ...]:
    chief = {int(row.argmax()) for row in cover if row.any()}
    lost = [region.name or f"number {i + 1}" for i, region in enumerate(survey.regions) if i not in chief]
    listed = ", ".join(lost[:8]) + (f" and {len(lost) - 8} more" if len(lost) > 8 else "")
    return (f"Too small to be provinces of their own: {listed}.",) if lost else ()


def _shortfalls(map: Map, wishes: Wishes, lands: int) -> tuple[str, ...]:
    notes = []
    if not lands:
        notes.append("There is no land here, so any centres are at sea and every unit is a fleet.")
    elif wishes.provinces and lands < 0.8 * wishes.provinces:
        notes.append(f"The land has room for only {lands} of the {wishes.provinces} provinces.")
    if wishes.powers and len(map.setup.powers) < wishes.powers:
        notes.append(f"There is room for only {len(map.setup.powers)} of the {wishes.powers} powers.")
    elif wishes.powers is None and not map.setup.powers:
        notes.append("There are too few provinces for two powers.")
    return tuple(notes)
