"""What makes an exported SVG of use to other programs: layers by kind, and a shape for each province."""

from collections.abc import Iterator

import shapely
from shapely.geometry.base import BaseGeometry

from marchland.atlas.model import Cover, Ground, Map
from marchland.atlas.shapes import outline, polygons, shapes
from marchland.board import Terrain
from marchland.formats.exchange.spots import coast_shapes
from marchland.formats.native_picture import path_data, text
from marchland.render.drawing import Drawing
from marchland.render.ink import Ink, Item, Stamp


def by_kind(items: list[Item], drawing: Drawing) -> dict[str, list[Item]]:
    """The still map's layers, from the bottom up."""
    lettering = {id(item.path) for item in items if isinstance(item, Ink) and item.text}
    links = {id(stamp) for stamp in drawing.exceptions}
    layers: dict[str, list[Item]] = {
        name: [] for name in ("ground", "links", "names", "supply-centres", "frame")
    }
    rest = "ground"
    for item in items:
        if isinstance(item, Stamp):
            name, rest = "links" if id(item) in links else "supply-centres", "frame"
        elif isinstance(item, Ink) and id(item.path) in lettering:
            name, rest = "names", "frame"
        else:
            name = rest
        layers[name].append(item)
    return layers


def province_shapes(map: Map) -> Iterator[str]:
    """They paint nothing, but show their names under the pointer, and can be styled or scripted by id."""

    def path(id: str, kind: str, shape: BaseGeometry, name: str) -> str:
        data = path_data(shapely.MultiPolygon(polygons(shape)))
        return f'<path id="{text(id)}" class="{kind}" d="{data}"><title>{text(name)}</title></path>'

    for id, province in sorted(map.provinces.items()):
        yield path(id, province.terrain, outline(map, id), province.name)
    for id, province in sorted(map.provinces.items()):
        if province.terrain is Terrain.LAND:
            if water := shapes(map).get(Ground(id, Cover.WATER)):
                yield path(f"{id}-water", "water", water, province.name)
            for coast, strip in coast_shapes(map, id).items():
                yield path(f"{id}-{coast}", "coast", strip, f"{province.name} ({coast.lower()})")
