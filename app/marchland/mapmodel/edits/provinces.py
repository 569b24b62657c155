"""Editing provinces: their names, terrain, properties, positions and units."""

from collections.abc import Callable, Iterable
from dataclasses import replace
from typing import TypedDict, Unpack

from marchland.board import Terrain, Unit, coast_of, location, province_of
from marchland.mapmodel.borders import borders_of
from marchland.mapmodel.coasts import coasts
from marchland.mapmodel.edits.merging import cover_of, grounds_of, relabelled
from marchland.mapmodel.edits.references import coast_location, is_fleet, update_references
from marchland.mapmodel.edits.rule_references import provinces_renamed, with_rules, with_units
from marchland.mapmodel.edits.setup import renamed_in_settings, validated
from marchland.mapmodel.model import Ground, Layout, Map, Point
from marchland.mapmodel.naming import is_id, is_placeholder, propose_id
from marchland.mapmodel.shapes import pole
from marchland.mapmodel.topology import EditRefused


class Properties(TypedDict, total=False):
    supply_centre: bool
    home: str | None
    owner: str | None
    aliases: tuple[str, ...]
    region: str | None
    convoys: bool


class LayoutFields(TypedDict, total=False):
    name: Point | None
    name_angle: int
    unit: Point | None
    centre: Point | None


def set_properties(map: Map, provinces: Iterable[str], **properties: Unpack[Properties]) -> Map:
    """Set properties of provinces. A home becomes an owned centre; removing a centre clears its home."""
    if home := properties.get("home"):
        properties.setdefault("supply_centre", True)
        properties.setdefault("owner", home)
    if properties.get("supply_centre") is False:
        properties.setdefault("home", None)
    changed = {id: replace(map.provinces[id], **properties) for id in provinces}
    return validated(replace(map, provinces={**map.provinces, **changed}))


def set_terrain(map: Map, provinces: Iterable[str], terrain: Terrain) -> Map:
    """Set provinces to LAND, SEA or IMPASSABLE. Whether land is a coast is derived."""
    terrain = Terrain.LAND if terrain is Terrain.COAST else terrain
    changed = {id: replace(map.provinces[id], terrain=terrain) for id in provinces}
    needless = (ground for ground in grounds_of(map, changed) if ground.cover is cover_of(terrain))
    becomes = {ground: Ground(ground.province) for ground in needless}
    result = relabelled(replace(map, provinces={**map.provinces, **changed}), becomes)
    return update_references(
        map, result, {*changed, *(other for id in changed for other in borders_of(map, id))}
    )


def id_for_name(map: Map, province: str, name: str) -> str:
    """The id that a province has once it is given a name: a new proposal, unless its author chose one."""
    old, others = map.provinces[province], map.provinces.keys() - {province}
    follows = is_placeholder(old) or province == propose_id(old.name, others)
    return propose_id(name, others) if follows else province


def set_name(map: Map, province: str, name: str) -> Map:
    """Name a province. Its id becomes `id_for_name`."""
    name = " ".join(name.split())
    if not name:
        raise EditRefused("A province needs a name.")
    named = replace(map, provinces={**map.provinces, province: replace(map.provinces[province], name=name)})
    return set_id(named, province, id_for_name(map, province, name))


def set_id(map: Map, province: str, new: str) -> Map:
    """Change a province's abbreviation wherever it is used."""
    new = new.strip().upper()
    if new == province:
        return map
    if not is_id(new):
        raise EditRefused("An abbreviation is made of letters and digits.")
    if new in map.provinces:
        raise EditRefused(f"{new} already stands for {map.provinces[new].name}.")

    def renamed(at: str) -> str:
        return location(new, coast_of(at)) if province_of(at) == province else at

    result = relabelled(map, {ground: Ground(new, ground.cover) for ground in grounds_of(map, [province])})
    result = replace(
        _relocated(result, renamed),
        provinces={
            renamed(id): replace(p, id=new) if id == province else p for id, p in map.provinces.items()
        },
        canals=tuple(replace(canal, province=renamed(canal.province)) for canal in map.canals),
        straits=tuple(replace(s, first=renamed(s.first), second=renamed(s.second)) for s in map.straits),
        layouts={renamed(id): layout for id, layout in map.layouts.items()},
        locked=frozenset(renamed(id) for id in map.locked),
    )
    result = with_rules(result, provinces_renamed(map.setup.variant, renamed))
    return renamed_in_settings(result, province, new)


def name_coast(map: Map, province: str, coast: str, new: str) -> Map:
    """Rename a coast. If another has that name, the two swap."""
    new, found = new.strip().upper(), coasts(map, province)
    if not is_id(new):
        raise EditRefused("A coast's name is made of letters and digits.")
    if not coast or coast not in [each.name for each in found]:
        raise EditRefused(f"{map.provinces[province].name} has no coast {coast}.")
    swap = {coast: new, new: coast}
    layout = map.layouts.get(province, Layout())
    layout = replace(
        layout,
        coast_names=tuple((swap.get(each.name, each.name), each.point) for each in found),
        coast_units=tuple((swap.get(name, name), point) for name, point in layout.coast_units),
    )
    moves = {location(province, old): location(province, name) for old, name in swap.items()}
    return replace(_relocated(map, lambda at: moves.get(at, at)), layouts={**map.layouts, province: layout})


def _relocated(map: Map, moved: Callable[[str], str]) -> Map:
    return replace(
        map,
        arrows=tuple(replace(a, start=moved(a.start), end=moved(a.end)) for a in map.arrows),
        barriers=tuple(replace(b, first=moved(b.first), second=moved(b.second)) for b in map.barriers),
        setup=replace(map.setup, units=tuple(unit._replace(at=moved(unit.at)) for unit in map.setup.units)),
    )


def set_positions(map: Map, province: str, **layout: Unpack[LayoutFields]) -> Map:
    """Put a province's name, unit or centre somewhere; None places it automatically again."""
    return replace(
        map, layouts={**map.layouts, province: replace(map.layouts.get(province, Layout()), **layout)}
    )


def reset_positions(map: Map, provinces: Iterable[str]) -> Map:
    """Have everything in provinces placed automatically again. Their coasts keep their names."""
    bare = {id: Layout(coast_names=map.layouts[id].coast_names) for id in provinces if id in map.layouts}
    return replace(map, layouts={**map.layouts, **bare})


def set_fleet_position(map: Map, at: str, point: Point | None) -> Map:
    """Say where a fleet stands on a named coast."""
    province, coast = province_of(at), coast_of(at)
    layout = map.layouts.get(province, Layout())
    fleets = tuple(
        (name, point) for name, point in {**dict(layout.coast_units), coast: point}.items() if point
    )
    return replace(map, layouts={**map.layouts, province: replace(layout, coast_units=fleets)})


def set_unit(map: Map, at: str, power: str, kind: str) -> Map:
    """Put an opening unit in a province, in place of any there. A fleet gets a coast if it needs one."""
    province = province_of(at)
    if not is_fleet(map, kind):
        at = province
    elif not coast_of(at):
        at = coast_location(map, province, pole(map, province))
    others = (unit for unit in map.setup.units if province_of(unit.at) != province)
    return validated(replace(map, setup=replace(map.setup, units=(*others, Unit(power, kind, at)))))


def remove_units(map: Map, provinces: Iterable[str]) -> Map:
    emptied = set(provinces)
    units = tuple(unit for unit in map.setup.units if province_of(unit.at) not in emptied)
    return replace(map, setup=with_units(map.setup, units))
