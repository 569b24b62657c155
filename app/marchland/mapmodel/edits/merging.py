"""Merging and deleting provinces. These edits relabel arcs, and move none."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import replace

from marchland.board import Terrain, coast_of, location, province_of
from marchland.mapmodel.borders import borders_of
from marchland.mapmodel.edits.painting import is_water
from marchland.mapmodel.edits.references import update_references
from marchland.mapmodel.edits.rule_references import provinces_renamed, with_units
from marchland.mapmodel.index import NO_ARCS, index_of
from marchland.mapmodel.model import LAKE, SCENERY, Arc, Cover, Ground, Map
from marchland.mapmodel.shapes import shapes
from marchland.mapmodel.topology import EditRefused, swap_arcs


def relabelled(map: Map, becomes: Mapping[Ground, Ground]) -> Map:
    """Rename grounds on their arcs; borders between those that become one fall away."""
    by_ground = index_of(map.arcs).by_ground
    old = NO_ARCS.union(*(by_ground.get(ground, NO_ARCS) for pair in becomes.items() for ground in pair))
    new = (Arc.between(a.points, becomes.get(a.left, a.left), becomes.get(a.right, a.right)) for a in old)
    return swap_arcs(map, old, new)


def grounds_of(map: Map, provinces: Collection[str]) -> list[Ground]:
    return [ground for ground in shapes(map) if ground.province in provinces]


def cover_of(terrain: Terrain) -> Cover:
    """The cover that looks the same as a terrain, and so is redundant on it."""
    return Cover.WATER if terrain is Terrain.SEA else Cover.LAND


def merge(map: Map, provinces: Sequence[str]) -> Map:
    """Merge provinces, whether or not they touch. The result has the first one's name and properties."""
    kept, *others = dict.fromkeys(provinces)
    if not others:
        raise EditRefused("Select two or more provinces to merge.")
    same_as_own = cover_of(map.provinces[kept].terrain)
    becomes = {
        ground: Ground(kept, Cover.OWN if ground.cover is same_as_own else ground.cover)
        for ground in grounds_of(map, others)
    }
    properties, units = map.provinces[kept], list(map.setup.units)
    alike = [id for id in others if map.provinces[id].terrain is properties.terrain]
    for other in (map.provinces[id] for id in alike):
        if other.supply_centre and not properties.supply_centre:
            properties = replace(properties, supply_centre=True, home=other.home, owner=other.owner)
    staying = [unit for unit in units if province_of(unit.at) not in others]
    for i, unit in enumerate(units):
        if province_of(unit.at) in alike and all(province_of(other.at) != kept for other in units):
            units[i] = unit._replace(at=location(kept, coast_of(unit.at)))
            staying.append(unit)
    rules = with_units(map.setup, staying).variant
    # A special crossing follows its border, which `update_references` finds by the old ids.
    crossings = tuple(replace(c, gate=kept) if c.gate in alike else c for c in rules.crossings)
    rules = replace(provinces_renamed(rules, lambda id: kept if id in alike else id), crossings=crossings)
    setup = replace(map.setup, units=tuple(units), variant=rules)
    merged = replace(map, provinces={**map.provinces, kept: properties}, setup=setup)
    return update_references(map, relabelled(merged, becomes), [kept])


def delete(map: Map, provinces: Iterable[str]) -> Map:
    """Give each province to the sea with which it shares the longest border, or else make it scenery."""
    result, remaining = map, sorted(set(provinces))
    while remaining:
        successors = {id: sea for id in remaining if (sea := _longest_sea(result, id, remaining))}
        if not successors:
            return to_scenery(result, remaining)
        becomes = {ground: Ground(successors[ground.province]) for ground in grounds_of(result, successors)}
        result = update_references(result, relabelled(result, becomes))
        remaining = [id for id in remaining if id not in successors]
    return result


def _longest_sea(map: Map, province: str, but: Collection[str]) -> str | None:
    shared = {
        id: sum(arc.length for arc in arcs)
        for id, arcs in borders_of(map, province).items()
        if id not in but and map.provinces[id].terrain is Terrain.SEA
    }
    return max(shared, key=shared.__getitem__, default=None)


def to_scenery(map: Map, provinces: Collection[str]) -> Map:
    """Keep provinces in the picture, as scenery or lakes, but take them out of the game."""
    becomes = {ground: LAKE if is_water(map, ground) else SCENERY for ground in grounds_of(map, provinces)}
    return update_references(map, relabelled(map, becomes))
