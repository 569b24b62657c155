"""The picture in a map file: plain SVG for browsers and drawing programs, one shape for each ground.

It needs no font metrics and no Qt, so the same map gives the same bytes on every machine.
"""

import base64
import re
from collections.abc import Iterable, Iterator
from html import escape

import numpy as np
import shapely
from numpy.typing import ArrayLike

from marchland.board import Terrain, province_of
from marchland.decoding import without_surrogates
from marchland.formats.native_data import artwork_id, ground_name
from marchland.mapmodel.borders import borders_of
from marchland.mapmodel.model import Cover, Ground, Layout, Map
from marchland.mapmodel.palette import Palette, mix_colours, palette_of
from marchland.mapmodel.shapes import body, pole, shapes, unit_size

OWN_ID = "marchland-"
"""Begins the id of each layer that saving writes again."""

_TINT = 0.3
_LETTER_WIDTH = 0.55


def text(words: str) -> str:
    """Escape text for an element or an attribute, on one line."""
    return escape(re.sub("[\0-\x1f\ufffe\uffff]", " ", without_surrogates(words)))


def picture_lines(map: Map, artwork: bool = True) -> Iterator[str]:
    palette, unit = palette_of(map.look), unit_size(map)
    line = f'stroke-width="{unit / 25:.3g}" stroke-linejoin="round"'
    font = f'font-family="serif" font-size="{unit * 0.42:.4g}" text-anchor="middle"'
    yield from _layer("ground", f'fill-rule="evenodd" {line}', _grounds(map, palette))
    yield from _artwork(map) if artwork else ()
    yield from _layer("exceptions", f'fill="none" stroke-width="{unit / 7:.3g}"', crossing_lines(map))
    yield from _layer("names", f"{font} {line}", _names(map, palette, unit))


def _artwork(map: Map) -> Iterator[str]:
    for number, art in enumerate(map.artwork, 1):
        x, y, width, height = art.box
        hidden = "" if art.visible and not art.reference else ' display="none"'
        yield (
            f'<image id="{artwork_id(number)}" x="{x}" y="{y}" width="{width}" height="{height}" '
            f'opacity="{art.opacity:.3g}" preserveAspectRatio="none"{hidden} '
            f'xlink:href="data:{text(art.media_type)};base64,{base64.b64encode(art.data).decode()}"/>'
        )


def _layer(name: str, attributes: str, lines: Iterable[str]) -> list[str]:
    return [f'<g id="{OWN_ID}{name}" {attributes}>', *lines, "</g>"]


def _path(points: ArrayLike) -> str:
    x, y, *steps = np.diff(np.asarray(points).astype(int), axis=0, prepend=0).ravel().tolist()
    return f"M{x} {y}l{' '.join([str(step) for step in steps])}"


def path_data(shape: shapely.MultiPolygon) -> str:
    rings = (ring for part in shape.geoms for ring in (part.exterior, *part.interiors))
    return "".join(f"{_path(shapely.get_coordinates(ring)[:-1])}z" for ring in rings)


def _grounds(map: Map, palette: Palette) -> Iterator[str]:
    found = shapes(map)
    colours = {ground: _colours(map, ground, palette) for ground in found}
    # Land goes last, so that its darker line lies over the water's.
    for ground in sorted(found, key=lambda ground: colours[ground][0] != palette.sea):
        data = path_data(found[ground])
        fill, stroke = colours[ground]
        yield f'<path m:ground="{text(ground_name(ground))}" fill="{fill}" stroke="{stroke}" d="{data}"/>'


def _colours(map: Map, ground: Ground, palette: Palette) -> tuple[str, str]:
    if ground.cover is Cover.LAND:
        return palette.scenery, palette.shore
    if ground.cover is Cover.WATER or (province := map.provinces[ground.province]).terrain is Terrain.SEA:
        return palette.sea, palette.sea_border
    if province.terrain is Terrain.IMPASSABLE:
        return palette.impassable, palette.border
    tint = next((power.colour for power in map.setup.powers if power.id == province.owner), palette.land)
    return mix_colours(palette.land, tint, _TINT), palette.border


def crossing_lines(map: Map) -> list[str]:
    """A path for each canal, strait, barrier and arrow, and each special crossing on a border."""

    def along(first: str, second: str) -> list[ArrayLike]:
        return [arc.points for arc in borders_of(map, province_of(first)).get(province_of(second), ())]

    palette = palette_of(map.look)
    shifts = (-map.size[0], 0, map.size[0]) if map.wraps else (0,)
    kinds = (
        (palette.sea_border, [canal.path for canal in map.canals]),
        (palette.sea_border, [line for strait in map.straits for line in along(strait.first, strait.second)]),
        (palette.border, [line for bar in map.barriers for line in along(bar.first, bar.second)]),
        (palette.sea_name, [line for each in map.setup.variant.crossings for line in along(*each.between)]),
        (palette.arrow, [np.add(arrow.path, (shift, 0)) for arrow in map.drawn_arrows for shift in shifts]),
    )
    return [f'<path stroke="{colour}" d="{_path(line)}"/>' for colour, lines in kinds for line in lines]


def _names(map: Map, palette: Palette, unit: int) -> Iterator[str]:
    for id, province in sorted(map.provinces.items()):
        layout, middle = map.layouts.get(id, Layout()), pole(map, id)
        x, y = layout.name or middle
        half = len(province.name) * unit * 0.42 * _LETTER_WIDTH / 2
        fits = body(map, id).contains(shapely.LineString([(x - half, y), (x + half + 1, y)]))
        sea = province.terrain is Terrain.SEA
        style = f'fill="{palette.sea_name}" font-style="italic"' if sea else f'fill="{palette.land_name}"'
        yield f'<text x="{x}" y="{y + unit // 8}" {style}>{text(province.name if fits else id)}</text>'
        if province.supply_centre:
            cx, cy = layout.centre or (x, y - unit // 2)
            yield f'<circle cx="{cx}" cy="{cy}" r="{unit / 7:.3g}" fill="white" stroke="{palette.border}"/>'
