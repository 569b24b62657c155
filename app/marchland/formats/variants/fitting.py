"""Making the map of a picture give exactly the board that a variant's files state."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import partial

import shapely
from shapely.geometry.base import BaseGeometry

from marchland.atlas.borders import borders_of, seam
from marchland.atlas.coasts import Coast, coasts
from marchland.atlas.model import SCENERY, Ground, Map
from marchland.atlas.shapes import outline, shapes, unit_size
from marchland.atlas.topology import Face, recut
from marchland.board import Movement, Province, Terrain, location, province_of
from marchland.errors import MarchlandError
from marchland.formats.drawing import words
from marchland.formats.drawing.reading import Reading
from marchland.formats.drawing.regions import Region
from marchland.formats.drawing.waterways import (
    with_canals,
    with_islands_tied,
    with_named_coasts,
    with_strait,
    with_straits,
)
from marchland.formats.imported import Note
from marchland.formats.svgshapes import Drawing
from marchland.formats.variants.drawn import with_colours, with_owners, with_waterways
from marchland.formats.variants.links import with_links
from marchland.formats.variants.stated import Variant

_BEACH = 0.08
"""Half the width of the scenery that parts a province from a sea, in unit widths."""


class Fitting(Reading):
    def __init__(self, variant: Variant, drawing: Drawing) -> None:
        self._variant, self._drawing = variant, drawing

    def identify(self, seen: Mapping[Region, BaseGeometry], tolerance: float) -> list[Note]:
        notes, free = [], dict(self._variant.provinces)
        for spellings in (lambda p: [p.id], lambda p: [p.name], lambda p: p.aliases):
            known = {words.key(spelling): p.id for p in free.values() for spelling in spellings(p)}
            for region in (region for region in seen if not region.id):
                keys = [words.key(text) for text in (region.source_id, region.abbreviation, region.name)]
                if id := next((known[key] for key in keys if known.get(key) in free), None):
                    notes += _become(region, free.pop(id))
        if 2 * len(free) > len(self._variant.provinces):
            raise MarchlandError(
                f"{self._drawing.source}: not this variant's picture: "
                f"it has no shape for {len(free)} provinces"
            )
        for region in (region for region in seen if not region.id):
            region.playable = False
            if region.pieces[0].layer.is_for_clicks and region.source_id:
                notes.append(Note(f"The picture's {region.source_id} is not in the file; it is scenery."))
        return notes

    def finish(self, map: Map, regions: Sequence[Region], typical: float) -> tuple[Map, list[Note]]:
        variant, notes = self._variant, []
        absent = [id for id in variant.provinces if id not in map.provinces]
        provinces = {id: _as_authored(province) for id, province in sorted(variant.provinces.items())}
        for region in regions:
            province, drawn = provinces[region.id], region.source_id.upper()
            if drawn and drawn not in (*provinces, *province.aliases):
                provinces[region.id] = replace(province, aliases=(*province.aliases, drawn))
        map = replace(map, provinces=provinces, setup=variant.setup)
        map = with_waterways(with_owners(with_colours(map, self._drawing), regions), self._drawing)
        for id in absent:
            map = _with_box(map, id)
            notes.append(
                Note(f"The picture has no shape for {provinces[id].name}, so it is given a box.", (id,))
            )
        map = replace(map, wraps=self._wraps(map))
        map = self._with_coasts(map, {region.id: region for region in regions}, typical)
        map, disagreements = with_links(map, variant)
        return map, variant.notes + notes + disagreements

    def _wraps(self, map: Map) -> bool:
        """Whether most of what faces across the page's edges is linked in the file, or is one province."""
        linked = {
            (province_of(a), province_of(b)) for links in self._variant.links.values() for a, b in links
        }
        facing = {(arc.left.province, arc.right.province) for arc in seam(map.arcs, map.size[0])}
        facing = {(a, b) for a, b in facing if a and b and a != b and b not in borders_of(map, a)}
        return len(facing & linked) + sum(_is_cut_by_edges(map, id) for id in map.provinces) > max(
            1, len(facing - linked)
        )

    def _with_coasts(self, map: Map, regions: Mapping[str, Region], typical: float) -> Map:
        stated = self._variant.provinces
        coastal = [id for id in sorted(stated) if stated[id].terrain is Terrain.COAST]
        for id in sorted(stated):
            if stated[id].terrain is Terrain.LAND and (found := coasts(map, id)):
                map = _with_beach(map, id, shapely.union_all([coast.lines for coast in found]))
        for id in coastal:
            map = with_islands_tied(map, id, typical)
        for id in coastal:
            map = self._with_enough_coasts(map, id)
        closed = {id for id in stated if stated[id].coasts or id not in coastal}
        for id in coastal:
            map = map if stated[id].coasts else with_straits(map, id, closed, typical)
        for id in coastal:
            if stated[id].coasts:
                units = regions[id].units if id in regions else {}
                map = with_named_coasts(map, id, stated[id].coasts, partial(self._misfit, id), units)
            else:
                map = with_canals(map, id, coasts(map, id))
        return map

    def _reached(self, place: str) -> set[str]:
        return {province_of(end) for start, end in self._variant.links[Movement.FLEET] if start == place}

    def _misfit(self, id: str, coast: Coast, name: str) -> float:
        touched = {side.province for arc in coast.arcs for side in (arc.left, arc.right)} - {id}
        reached = self._reached(location(id, name))
        return -len(touched & reached) / len(touched | reached)

    def _with_enough_coasts(self, map: Map, id: str) -> Map:
        """Fleets that sail where the picture has no sea follow a river; failing that, the shore is broken."""
        stated = self._variant.provinces
        names = stated[id].coasts or ("",)
        reached = {other for name in names for other in self._reached(location(id, name))}
        banks = [other for other in borders_of(map, id) if stated[other].terrain is Terrain.COAST]
        for other in sorted(banks, key=lambda other: (other not in reached, bool(stated[other].coasts))):
            count = len(coasts(map, id))
            if count < len(names) and (other in reached or not count):
                tried = with_strait(map, id, other)
                fewer = len(coasts(tried, other)) < min(len(coasts(map, other)), len(stated[other].coasts))
                map = tried if len(coasts(tried, id)) > count and not fewer else map
        for _ in range(2 * len(names)):
            if 0 < len(found := coasts(map, id)) < len(names):
                map = _with_beach(map, id, shapely.Point(max(found, key=lambda c: c.lines.length).point))
        return map


def _is_cut_by_edges(map: Map, id: str) -> bool:
    """Whether a province has one part on the west edge and another on the east."""
    sides = {(part.bounds[0] == 0, part.bounds[2] == map.size[0]) for part in outline(map, id).geoms}
    return {(True, False), (False, True)} <= sides


def _become(region: Region, province: Province) -> list[Note]:
    drawn_as_sea = region.terrain is Terrain.SEA
    region.id, region.name, region.terrain = province.id, province.name, _as_authored(province).terrain
    if drawn_as_sea == (province.terrain is Terrain.SEA):
        return []
    drawn, stated = ("sea", "land") if drawn_as_sea else ("land", "sea")
    return [Note(f"{province.name} is drawn as {drawn}, but the file makes it {stated}.", (province.id,))]


def _as_authored(province: Province) -> Province:
    terrain = Terrain.LAND if province.terrain is Terrain.COAST else province.terrain
    return replace(province, terrain=terrain, coasts=())


def _with_box(map: Map, id: str) -> Map:
    """Ground for a province that the picture lacks, in the middle of the roomiest sea or land."""
    unit = unit_size(map)
    rooms = [(shapely.maximum_inscribed_circle(shape, unit), ground) for ground, shape in shapes(map).items()]
    circle, _ = max(rooms, key=lambda room: room[0].length)
    # Off its middle, which is where its own name and unit go.
    spot = circle.interpolate(0.55, normalized=True)
    box = spot.buffer(min(unit, circle.length / 4), cap_style="square")
    return recut(
        map, box, lambda faces: [Ground(id) if box.contains(f.inside) else f.ground for f in faces], 2
    )


def _with_beach(map: Map, id: str, shore: BaseGeometry) -> Map:
    """Scenery along some of a province's shore, which is then no coast."""
    strip = shore.buffer(_BEACH * unit_size(map), quad_segs=2)

    def relabel(faces: list[Face]) -> list[Ground]:
        return [
            SCENERY if face.ground.province == id and strip.contains(face.inside) else face.ground
            for face in faces
        ]

    return recut(map, strip, relabel, 2)
