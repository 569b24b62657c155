"""Importing a variant's picture so that the map has exactly the board that its files define."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

import shapely
from shapely.geometry.base import BaseGeometry

from marchland.board import Province, Terrain
from marchland.errors import MarchlandError
from marchland.formats.svg.shapes import Drawing
from marchland.importers.coasts import add_strait
from marchland.importers.input_files import InputFile
from marchland.importers.result import Imported, ImportOptions, Note, Source
from marchland.importers.svg import naming
from marchland.importers.svg.importer import DrawingImporter, import_shapes
from marchland.importers.svg.regions import Region
from marchland.importers.variant.coasts import fit_coasts, give_area
from marchland.importers.variant.colours import read_power_colours
from marchland.importers.variant.definition import Variant, without_coasts
from marchland.importers.variant.links import fit_links
from marchland.mapgen.inputs import Progress
from marchland.mapmodel.borders import borders_of, seam
from marchland.mapmodel.model import Canal, Ground, Map
from marchland.mapmodel.shapes import on_grid, outline, shapes, unit_size


def import_variant(
    variant: Variant, picture: InputFile, choices: Sequence[str], options: ImportOptions, progress: Progress
) -> Imported:
    """Import a variant's SVG picture so that it gives the variant's board.

    `choices` names every variant in the same files.
    """
    if not options.variant:
        variant.note_others(variant.setup.title, choices)
    drawing = Drawing(picture.xml(), picture.source)
    imported = import_shapes(drawing, options, progress, VariantImporter(variant, drawing))
    return replace(imported, kind=Source.VARIANT, variants=tuple(choices))


class VariantImporter(DrawingImporter):
    """Takes ids, terrain, coasts and links from a variant's files instead of its picture."""

    has_only_the_drawing = False

    def __init__(self, variant: Variant, drawing: Drawing) -> None:
        self._variant, self._drawing = variant, drawing

    def identify(self, seen: Mapping[Region, BaseGeometry], tolerance: float) -> list[Note]:
        notes, free = [], dict(self._variant.provinces)
        for spellings in (lambda p: [p.id], lambda p: [p.name], lambda p: p.aliases):
            known = {naming.key(spelling): p.id for p in free.values() for spelling in spellings(p)}
            for region in (region for region in seen if not region.id):
                keys = [naming.key(text) for text in (region.source_id, region.abbreviation, region.name)]
                if id := next((known[key] for key in keys if known.get(key) in free), None):
                    notes += _apply_province(region, free.pop(id))
        if 2 * len(free) > len(self._variant.provinces):
            raise MarchlandError(
                f"{self._drawing.source}: not this variant's picture: "
                f"it has no shape for {len(free)} provinces"
            )
        for region in (region for region in seen if not region.id):
            region.is_province = False
            if region.pieces[0].layer.is_click_layer and region.source_id:
                notes.append(
                    Note(f"The picture's {region.source_id} is not in the file, so it became scenery.")
                )
        return notes

    def finish(self, map: Map, regions: Sequence[Region], typical: float) -> tuple[Map, list[Note]]:
        variant, notes = self._variant, []
        absent = [id for id in variant.provinces if id not in map.provinces]
        provinces = variant.map_provinces()
        for region in regions:
            province, drawn = provinces[region.id], region.source_id.upper()
            if drawn and drawn not in (*provinces, *province.aliases):
                provinces[region.id] = replace(province, aliases=(*province.aliases, drawn))
        map = replace(map, provinces=provinces, setup=variant.map_setup())
        map = _read_waterways(_read_owners(read_power_colours(map, self._drawing), regions), self._drawing)
        for id in absent:
            map = _add_box(map, id)
            notes.append(
                Note(f"The picture has no shape for {provinces[id].name}, so a small box was added.", (id,))
            )
        map = replace(map, wraps=self._wraps(map))
        map = fit_coasts(map, variant, {region.id: region.units for region in regions}, typical)
        map, disagreements = fit_links(map, variant)
        return map, variant.notes + notes + disagreements

    def _wraps(self, map: Map) -> bool:
        """Whether the map wraps: most provinces that face each other across the page's edges are linked."""
        linked = self._variant.province_links()
        facing = {(arc.left.province, arc.right.province) for arc in seam(map.arcs, map.size[0])}
        facing = {(a, b) for a, b in facing if a and b and a != b and b not in borders_of(map, a)}
        cut = sum(_is_cut_by_edges(map, id) for id in map.provinces)
        return len(facing & linked) + cut > max(1, len(facing - linked))


def _is_cut_by_edges(map: Map, id: str) -> bool:
    """Whether a province has one part on the west edge and another on the east."""
    sides = {(part.bounds[0] == 0, part.bounds[2] == map.size[0]) for part in outline(map, id).geoms}
    return {(True, False), (False, True)} <= sides


def _apply_province(region: Region, province: Province) -> list[Note]:
    """Give a region a province's id, name and terrain, with a note if the picture's terrain differs."""
    drawn_as_sea = region.terrain is Terrain.SEA
    region.id, region.name, region.terrain = province.id, province.name, without_coasts(province).terrain
    if drawn_as_sea == (province.terrain is Terrain.SEA):
        return []
    drawn, stated = ("sea", "land") if drawn_as_sea else ("land", "sea")
    return [Note(f"{province.name} is drawn as {drawn}, but the file makes it {stated}.", (province.id,))]


def _add_box(map: Map, id: str) -> Map:
    """Add a small box for a province that the picture lacks, in the area with the most room."""
    unit = unit_size(map)
    rooms = [(shapely.maximum_inscribed_circle(shape, unit), ground) for ground, shape in shapes(map).items()]
    circle, _ = max(rooms, key=lambda room: room[0].length)
    # Off centre, to leave room for the name and the unit of the province around it.
    spot = circle.interpolate(0.55, normalized=True)
    box = spot.buffer(min(unit, circle.length / 4), cap_style="square")
    return give_area(map, box, Ground(id))


def _read_owners(map: Map, regions: Sequence[Region]) -> Map:
    """Give land that has no centre to the power that its CSS class names."""
    powers, provinces = {naming.key(power.id): power.id for power in map.setup.powers}, dict(map.provinces)
    for region in regions:
        province, shape = provinces[region.id], (region.visible_piece or region.pieces[0]).shapes[0]
        if province.terrain is Terrain.LAND and not province.supply_centre:
            styles = (naming.key(style) for style in shape.element.get("class", "").split())
            owner = next((powers[style] for style in styles if style in powers), None)
            provinces[region.id] = replace(province, owner=owner)
    return replace(map, provinces=provinces)


def _read_waterways(map: Map, drawing: Drawing) -> Map:
    """Add the canals and straits that the picture describes as `canal kie` or `strait den swe`."""
    land = {id for id, province in map.provinces.items() if province.terrain is Terrain.LAND}
    for group in (node for node in drawing.root.walk() if node.tag == "g"):
        kind, *ids = (group.element.findtext("{*}desc") or "").upper().split() or [""]
        if not land.issuperset(ids):
            continue
        if kind == "STRAIT" and len(set(ids)) == len(ids) == 2:
            map = add_strait(map, *ids)
        elif kind == "CANAL" and len(ids) == 1:
            for line in (line for node in group.walk() for line in node.lines if len(line) > 1):
                course = shapely.LineString(line * map.grid).simplify(unit_size(map) / 20)
                map = replace(
                    map, canals=(*map.canals, Canal(ids[0], tuple(on_grid(p) for p in course.coords)))
                )
    return map
