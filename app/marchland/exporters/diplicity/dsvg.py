"""Writing Diplicity's `.dsvg`: an SVG of seven layers, between which the site paints owners and units.

The site takes only the `d` of a province's path and the middle of a position's circle, so those layers are in
the page's own units. It takes only the contents of the others, so each has its styles on a group inside it.
"""

from collections.abc import Iterator

import numpy as np
import shapely
from lxml import etree
from shapely.geometry.base import BaseGeometry

from marchland.board import Terrain, coast_of, location
from marchland.exporters.crossings import S, crossing_elements
from marchland.exporters.pixel_map import PixelMap
from marchland.exporters.placement import Sizes, place_all
from marchland.exporters.reduced_map import ReducedMap
from marchland.formats.file_types import OWN_VARIANT_PICTURE
from marchland.formats.native_picture import path_data
from marchland.formats.xmltree import Element
from marchland.importers.diplicity.schema import EXTRAS, IMPASSABLE
from marchland.importers.variant.extras import extras_json
from marchland.mapmodel.coasts import coast_shapes
from marchland.mapmodel.edits.painting import is_water
from marchland.mapmodel.model import Cover, Ground, Point
from marchland.mapmodel.palette import palette_of
from marchland.mapmodel.shapes import outline, polygons, shapes, unit_size

_SIZES = Sizes(unit=(26, 26), centre=11, names=(16, 14, 12))
_UNIT_WIDTHS = 20, 32
"""The site's units are 22 wide. The page is scaled if the map's own are outside this range."""
_MOST_PIXELS = 40_000_000
_HIDDEN = {"style": "display:none"}
_FONTS = "'Charis SIL', Charter, 'Times New Roman', serif"


def write(reduced: ReducedMap) -> bytes:
    return _Picture(reduced).document()


class _Picture:
    def __init__(self, reduced: ReducedMap) -> None:
        map, unit = reduced.map, unit_size(reduced.map)
        self._reduced, self._map, self._palette = reduced, map, palette_of(map.look)
        self._scale = min(
            float(np.clip(unit / map.grid, *_UNIT_WIDTHS)) / unit,
            (_MOST_PIXELS / map.size[0] / map.size[1]) ** 0.5,
        )
        self._pixels = PixelMap(map, self._scale)
        names = {id: reduced.board.provinces[reduced.places[id]].name for id in map.provinces}
        self._placed = place_all(reduced, self._pixels, _SIZES, names)
        self._passable = [id for id in self._placed if map.provinces[id].terrain is not Terrain.IMPASSABLE]

    def document(self) -> bytes:
        width, height = (f"{side * self._scale:.7g}" for side in self._map.size)
        in_steps = {"transform": f"scale({self._scale:.9g})", "fill-rule": "evenodd"}
        lines = {"fill": "none", "stroke-linecap": "round", "stroke-linejoin": "round"}
        impassable = (
            self._shape(id, outline(self._map, id)) for id in self._placed if id not in self._passable
        )
        type = {"font-family": _FONTS, "text-anchor": "middle"}
        root = S.svg(
            S.title(self._reduced.board.setup.title),
            S.desc(OWN_VARIANT_PICTURE),
            S.metadata(extras_json(self._reduced.board), id=EXTRAS),
            S.g(
                S.g(*self._grounds(covers=False), in_steps),
                S.g(*impassable, _HIDDEN, id=IMPASSABLE),
                id="background",
            ),
            S.g(*(self._shape(id, outline(self._map, id)) for id in self._passable), _HIDDEN, id="provinces"),
            S.g(*self._coasts(), _HIDDEN, id="named-coasts"),
            S.g(*self._positions(), _HIDDEN, id="unit-positions"),
            # The site tints a province's whole outline, so the water inside one is painted again over that.
            S.g(S.g(*self._grounds(covers=True), in_steps), S.g(*self._names(), type), id="province-names"),
            S.g(S.g(*self._borders(), *crossing_elements(self._reduced), in_steps, lines), id="borders"),
            S.g(*self._centres(), id="foreground"),
            width=width,
            height=height,
            viewBox=f"0 0 {width} {height}",
        )
        return etree.tostring(root, encoding="UTF-8", pretty_print=True, xml_declaration=False)

    def _fill(self, ground: Ground) -> str:
        if is_water(self._map, ground):
            return self._palette.sea
        if ground.cover:
            return self._palette.scenery
        impassable = self._map.provinces[ground.province].terrain is Terrain.IMPASSABLE
        return self._palette.impassable if impassable else self._palette.land

    def _grounds(self, covers: bool) -> Iterator[Element]:
        found = shapes(self._map)
        for ground in sorted(found):
            if not covers or (ground.province and ground.cover is Cover.WATER):
                yield S.path(d=path_data(found[ground]), fill=self._fill(ground))

    def _borders(self) -> Iterator[Element]:
        """By how many of a line's two sides are water: land borders, shores and sea borders."""
        palette, lines = self._palette, [[""], [""], [""]]
        for arc in sorted(self._map.arcs, key=lambda arc: arc.packed):
            if not arc.is_frame:
                wet = is_water(self._map, arc.left) + is_water(self._map, arc.right)
                lines[wet].append("M" + " ".join(map(str, arc.points.ravel().tolist())))
        for wet, colour, width in (
            (2, palette.sea_border, 0.8),
            (0, palette.border, 1),
            (1, palette.shore, 1.2),
        ):
            if data := "".join(lines[wet]):
                yield S.path({"stroke-width": f"{width / self._scale:.6g}"}, d=data, stroke=colour)

    def _shape(self, place: str, shape: BaseGeometry) -> Element:
        # The site fills by the winding rule, so holes must run against their outer rings.
        rings = shapely.get_rings(shapely.orient_polygons(np.array(polygons(shape), dtype=object)))
        points = (shapely.get_coordinates(ring)[:-1].ravel() * self._scale for ring in rings)
        data = "".join(f"M{' '.join(f'{n:.7g}' for n in ring)}z" for ring in points)
        return S.path(id=self._reduced.places[place].lower(), d=data)

    def _named_coasts(self, id: str) -> list[str]:
        """Where the format has joined two coasts, one of them stands for both."""
        return list(
            {self._reduced.places[location(id, name)]: name for name in self._placed[id].fleets}.values()
        )

    def _coasts(self) -> Iterator[Element]:
        for id in self._passable:
            if names := self._named_coasts(id):
                strips = coast_shapes(self._map, id)
                yield from (self._shape(location(id, name), strips[name]) for name in names)

    def _positions(self) -> Iterator[Element]:
        for id in self._passable:
            placed = self._placed[id]
            for coast in ("", *self._named_coasts(id)):
                place = self._reduced.places[location(id, coast)].lower()
                yield S.circle(_middle(placed.fleets.get(coast, placed.unit)), id=place, r="10")

    def _names(self) -> Iterator[Element]:
        for id, placed in self._placed.items():
            name, (x, y) = placed.name, placed.name_at
            look = {"fill": self._palette.land_name, "font-size": str(name.size)}
            look |= {"fill": self._palette.sea_name, "font-style": "italic"} if name.italic else {}
            for line, baseline in name.baselines(y):
                yield S.text(line, look, x=str(x), y=f"{baseline:.1f}")
            for coast in self._named_coasts(id):
                (x, y), tag = placed.fleets[coast], coast_of(self._reduced.places[location(id, coast)])
                yield S.text(tag.lower(), look | {"font-size": "11"}, x=str(x), y=str(y + 3))

    def _centres(self) -> Iterator[Element]:
        look = {"r": "4.5", "fill": self._palette.paper, "stroke": self._palette.ink, "stroke-width": "2"}
        return (S.circle(_middle(p.centre), look) for p in self._placed.values() if p.centre)


def _middle(at: Point) -> dict[str, str]:
    return {"cx": str(at[0]), "cy": str(at[1])}
