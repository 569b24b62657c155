"""Edits that move no line, and only rename the ground beside it: merging and deleting."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import replace

from marchland.atlas.borders import borders_of
from marchland.atlas.edits.carve import is_water
from marchland.atlas.edits.settle import settle
from marchland.atlas.index import NO_ARCS, index_of
from marchland.atlas.model import LAKE, SCENERY, Arc, Cover, Ground, Map
from marchland.atlas.shapes import shapes
from marchland.atlas.topology import EditRefused, swap_arcs
from marchland.board import Terrain, coast_of, location, province_of


def relabelled(map: Map, becomes: Mapping[Ground, Ground]) -> Map:
    """Rename grounds on their arcs; borders between those that become one fall away."""
    by_ground = index_of(map.arcs).by_ground
    old = NO_ARCS.union(*(by_ground.get(ground, NO_ARCS) for pair in becomes.items() for ground in pair))
    new = (Arc.between(a.points, becomes.get(a.left, a.left), becomes.get(a.right, a.right)) for a in old)
    return swap_arcs(map, old, new)


def grounds_of(map: Map, provinces: Collection[str]) -> list[Ground]:
    return [ground for ground in shapes(map) if ground.province in provinces]


def cover_of(terrain: Terrain) -> Cover:
    """The cover that looks as a terrain's own ground does, and so would say nothing on it."""
    return Cover.WATER if terrain is Terrain.SEA else Cover.LAND


def merge(map: Map, provinces: Sequence[str]) -> Map:
    """Make provinces one, whether or not they touch. The first keeps its facts."""
    kept, *others = dict.fromkeys(provinces)
    if not others:
        raise EditRefused("Select two or more provinces to merge.")
    same_as_own = cover_of(map.provinces[kept].terrain)
    becomes = {
        ground: Ground(kept, Cover.OWN if ground.cover is same_as_own else ground.cover)
        for ground in grounds_of(map, others)
    }
    facts, units = map.provinces[kept], list(map.setup.units)
    alike = [id for id in others if map.provinces[id].terrain is facts.terrain]
    for other in (map.provinces[id] for id in alike):
        if other.supply_centre and not facts.supply_centre:
            facts = replace(facts, supply_centre=True, home=other.home, owner=other.owner)
    for i, unit in enumerate(units):
        if province_of(unit.at) in alike and all(province_of(other.at) != kept for other in units):
            units[i] = unit._replace(at=location(kept, coast_of(unit.at)))
    merged = replace(
        map, provinces={**map.provinces, kept: facts}, setup=replace(map.setup, units=tuple(units))
    )
    return settle(map, relabelled(merged, becomes), [kept])


def delete(map: Map, provinces: Iterable[str]) -> Map:
    """Each goes to the sea with which it shares most. With no sea beside it, it is left as scenery."""
    result, doomed = map, sorted(set(provinces))
    while doomed:
        heirs = {id: sea for id in doomed if (sea := _longest_sea(result, id, doomed))}
        if not heirs:
            return to_scenery(result, doomed)
        becomes = {ground: Ground(heirs[ground.province]) for ground in grounds_of(result, heirs)}
        result = settle(result, relabelled(result, becomes))
        doomed = [id for id in doomed if id not in heirs]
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
    return settle(map, relabelled(map, becomes))
