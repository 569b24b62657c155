"""What a variant's picture tells, and its other files do not."""

from collections.abc import Sequence
from dataclasses import replace

import shapely
from PIL.ImageColor import getrgb

from marchland.atlas.model import Canal, Map
from marchland.atlas.shapes import on_grid, unit_size
from marchland.board import Terrain
from marchland.formats.drawing import words
from marchland.formats.drawing.regions import Region
from marchland.formats.drawing.waterways import with_strait
from marchland.formats.own_pictures import is_exact
from marchland.formats.svgshapes import Drawing
from marchland.formats.variants.toning import toned


def with_colours(map: Map, drawing: Drawing) -> Map:
    """The powers' colours, if each has one of its own. Another program's are toned down."""
    entries = drawing.root.element.iter("{*}POWERCOLOR")
    given = {words.key(entry.get("power", "")): entry.get("color", "").strip() for entry in entries}
    try:
        powers = tuple(
            replace(power, colour=f"#{bytes(getrgb(given[words.key(power.id)])[:3]).hex()}")
            for power in map.setup.powers
        )
    except (KeyError, ValueError):
        return map
    if not is_exact(drawing.root.element):
        colours = toned([power.colour for power in powers])
        powers = tuple(replace(power, colour=colour) for power, colour in zip(powers, colours, strict=True))
    distinct = len({power.colour for power in powers}) == len(powers)
    return replace(map, setup=replace(map.setup, powers=powers)) if distinct else map


def with_owners(map: Map, regions: Sequence[Region]) -> Map:
    """Land with no centre belongs to the power whose class it has."""
    powers, provinces = {words.key(power.id): power.id for power in map.setup.powers}, dict(map.provinces)
    for region in regions:
        province, shape = provinces[region.id], (region.twin or region.pieces[0]).shapes[0]
        if province.terrain is Terrain.LAND and not province.supply_centre:
            styles = (words.key(style) for style in shape.element.get("class", "").split())
            owner = next((powers[style] for style in styles if style in powers), None)
            provinces[region.id] = replace(province, owner=owner)
    return replace(map, provinces=provinces)


def with_waterways(map: Map, drawing: Drawing) -> Map:
    """The lines that are described as `canal kie` or `strait den swe`."""
    land = {id for id, province in map.provinces.items() if province.terrain is Terrain.LAND}
    for group in (node for node in drawing.root.walk() if node.tag == "g"):
        kind, *ids = (group.element.findtext("{*}desc") or "").upper().split() or [""]
        if not land.issuperset(ids):
            continue
        if kind == "STRAIT" and len(set(ids)) == len(ids) == 2:
            map = with_strait(map, *ids)
        elif kind == "CANAL" and len(ids) == 1:
            for line in (line for node in group.walk() for line in node.lines if len(line) > 1):
                course = shapely.LineString(line * map.grid).simplify(unit_size(map) / 20)
                map = replace(
                    map, canals=(*map.canals, Canal(ids[0], tuple(on_grid(p) for p in course.coords)))
                )
    return map
