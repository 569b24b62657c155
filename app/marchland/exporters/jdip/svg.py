"""The layered SVG that jDip and the `diplomacy` package put their units and orders on."""

import io
from collections.abc import Iterator, Mapping

import numpy as np
import shapely
from lxml import etree
from PIL import Image, ImageDraw
from shapely.geometry.base import BaseGeometry

from marchland.board import Province, Terrain, coast_of, location
from marchland.exporters.crossings import crossing_elements
from marchland.exporters.jdip.positions import FONT_SIZE, Positions, positions_of
from marchland.exporters.jdip.svg_definitions import (
    J,
    S,
    definitions,
    number,
    order_drawing,
    unit_width,
)
from marchland.exporters.pixel_map import outer_rings
from marchland.exporters.reduced_map import ReducedMap
from marchland.formats.file_types import OWN_VARIANT_PICTURE
from marchland.formats.native_picture import path_data
from marchland.formats.xmltree import Element
from marchland.mapmodel.coasts import coast_shapes
from marchland.mapmodel.model import Cover, Ground, Map, Point
from marchland.mapmodel.palette import palette_of
from marchland.mapmodel.shapes import Place, outline, polygons, shapes

_CLASSES = {Terrain.SEA: "water", Terrain.LAND: "nopower", Terrain.IMPASSABLE: "map-impassable"}
_COVERS = {Cover.WATER: "water", Cover.LAND: "map-scenery"}
_THUMBNAIL = 200
_OVERSAMPLING = 4


def for_jdip(reduced: ReducedMap) -> bytes:
    return _Picture(reduced, for_package=False).document()


def for_package(reduced: ReducedMap) -> bytes:
    return _Picture(reduced, for_package=True).document()


class _Picture:
    def __init__(self, reduced: ReducedMap, for_package: bool) -> None:
        self._reduced, self._map, self._for_package = reduced, reduced.map, for_package
        self._palette, self._unit = palette_of(reduced.map.look), unit_width(reduced)
        self._positions: Mapping[str, Positions] = {
            id: positions_of(reduced.map, id) for id in sorted(reduced.map.provinces)
        }

    def document(self) -> bytes:
        width, height = self._on_page(self._map.size).values()
        in_steps = {"transform": f"scale({1 / self._map.grid:.9g})", "fill-rule": "evenodd"}
        type = {"font-family": "serif", "font-size": number(self._unit * FONT_SIZE), "text-anchor": "middle"}
        root = S.svg(
            J.DISPLAY(J.ZOOM(min="10", max="2000", factor="1.25"), J.LABELS(brief="true", full="true")),
            order_drawing(self._reduced, self._for_package),
            J.PROVINCE_DATA(*self._placements()),
            S.title(self._reduced.board.setup.title),
            S.desc(OWN_VARIANT_PICTURE),
            definitions(self._reduced, self._for_package),
            S.g(*self._grounds(), in_steps, {"stroke-linejoin": "round"}, id="MapLayer"),
            S.g(
                *crossing_elements(self._reduced),
                {"stroke-linecap": "round"},
                in_steps,
                id="LinkLayer",
                fill="none",
            ),
            S.g(*self._centres(), id="SupplyCenterLayer"),
            S.g(*self._names(), type, id="FullLabelLayer"),
            S.g(
                *self._ids(),
                type,
                {} if self._for_package else {"visibility": "hidden"},
                id="BriefLabelLayer",
            ),
            S.g(*(S.g(id=id) for id in ("Layer2", "Layer1") if self._for_package), id="OrderLayer"),
            *(S.g(id=id) for id in ("UnitLayer", "DislodgedUnitLayer", "HighestOrderLayer")),
            *self._captions(),
            S.g(*self._click_targets(), in_steps, {"class": "invisible"}, id="MouseLayer"),
            width=width,
            height=height,
            viewBox=f"0 0 {width} {height}",
        )
        return etree.tostring(root, encoding="UTF-8", xml_declaration=True, pretty_print=True)

    def _on_page(self, point: Place, right: float = 0, down: float = 0) -> dict[str, str]:
        """A point in page units, moved `right` and `down` by that many unit widths."""
        x, y = np.divide(point, self._map.grid) + np.multiply((right, down), self._unit)
        return {"x": number(x), "y": number(y)}

    def _id(self, place: str) -> str:
        return self._reduced.places[place].lower().replace("/", "-")

    def _placements(self) -> Iterator[Element]:
        # jDip wants a unit's middle, and the package its corner.
        corner = -0.5 if self._for_package else 0
        for id, found in self._positions.items():
            for coast, point in {"": found.unit, **found.fleets}.items():
                yield J.PROVINCE(
                    J.UNIT(self._on_page(point, corner, corner)),
                    J.DISLODGED_UNIT(self._on_page(point, corner + 0.6, corner - 0.6)),
                    *([J.SUPPLY_CENTER(self._on_page(found.centre))] if found.centre and not coast else []),
                    name=self._id(location(id, coast)),
                )

    def _grounds(self) -> Iterator[Element]:
        found = shapes(self._map)
        for ground in sorted(found, key=lambda ground: _class(self._map, ground) != "water"):
            named = {} if ground.cover else {"id": f"_{self._id(ground.province)}"}
            style = _class(self._map, ground)
            if style == "nopower" and (owner := self._province(ground.province).owner):
                style += f" {owner.lower()}"
            yield S.path(named, {"class": style}, d=path_data(found[ground]))

    def _click_targets(self) -> Iterator[Element]:
        def target(place: str, shape: BaseGeometry) -> Element:
            return S.path(id=self._id(place), d=path_data(shapely.MultiPolygon(polygons(shape))))

        for id in self._positions:
            whole = target(id, outline(self._map, id))
            whole.append(S.title(self._province(id).name))
            yield whole
        for id in self._positions:
            coasts = {
                self._id(location(id, name)): (name, s) for name, s in coast_shapes(self._map, id).items()
            }
            yield from (target(location(id, name), shape) for name, shape in coasts.values())

    def _centres(self) -> Iterator[Element]:
        """The supply centres, for the `diplomacy` package only. jDip draws its own."""
        look = {"class": "scnopower", "r": number(self._unit / 6), "stroke-width": number(self._unit / 14)}
        for found in self._positions.values():
            if found.centre and self._for_package:
                x, y = self._on_page(found.centre).values()
                yield S.circle(look, cx=x, cy=y)

    def _province(self, id: str) -> Province:
        return self._reduced.board.provinces[self._reduced.places[id]]

    def _label(self, id: str, words: str, at: Point, down: float = 0) -> Element:
        look = {"fill": self._palette.land_name}
        if self._map.provinces[id].terrain is Terrain.SEA:
            look = {"fill": self._palette.sea_name, "font-style": "italic"}
        return S.text(words, self._on_page(at, 0, down + FONT_SIZE / 3), look)

    def _names(self) -> Iterator[Element]:
        for id, found in self._positions.items():
            yield self._label(
                id, self._province(id).name if found.name_fits else self._reduced.places[id], found.name
            )
            for coast, point in found.fleets.items():
                tag = self._label(id, coast_of(self._reduced.places[location(id, coast)]).lower(), point)
                tag.set("font-size", number(self._unit * FONT_SIZE * 0.75))
                yield tag

    def _ids(self) -> Iterator[Element]:
        """jDip shows these in place of the names, and the package with them."""
        for id, found in self._positions.items():
            if found.name_fits or not self._for_package:
                yield self._label(id, self._reduced.places[id], found.name, FONT_SIZE * self._for_package)

    def _captions(self) -> Iterator[Element]:
        look = {"font-family": "serif", "font-size": number(self._unit * 0.7), "fill": self._palette.ink}
        for row, id in enumerate(
            ("CurrentPhase", "CurrentNote", "CurrentNote2") if self._for_package else ()
        ):
            yield S.text(" ", self._on_page((0, 0), 0.4, 0.9 * (row + 1)), look, id=id)


def _class(map: Map, ground: Ground) -> str:
    return _COVERS.get(ground.cover) or _CLASSES[map.provinces[ground.province].terrain]


def thumbnail(map: Map) -> bytes:
    """A small PNG for jDip's list of maps."""
    palette, scale = palette_of(map.look), _THUMBNAIL * _OVERSAMPLING / max(map.size)
    fills = {"water": palette.sea, "nopower": palette.land}
    image = Image.new("RGB", (max(1, round(map.size[0] * scale)), max(1, round(map.size[1] * scale))))
    pen = ImageDraw.Draw(image)
    for points, ground in outer_rings(map, scale):
        pen.polygon(points, fills.get(_class(map, ground), palette.scenery), palette.border)
    image.reduce(_OVERSAMPLING).save(packed := io.BytesIO(), "PNG")
    return packed.getvalue()
