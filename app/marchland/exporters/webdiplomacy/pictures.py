"""The pictures that the site draws on: a paletted map, and the names that go over its units.

The site colours a land by changing the palette entry of the pixel where its unit stands. It takes the colours
of its arrows and units from the entries that are left, so a map with too many lands shares entries between
them, and its `drawMap` class fills each land from a point in each of its parts.
"""

import io
from collections.abc import Mapping
from dataclasses import dataclass
from functools import partial

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageDraw
from scipy import ndimage

from marchland.board import Terrain, location
from marchland.exporters.crossings import crossing_strokes
from marchland.exporters.pixel_map import PixelMap
from marchland.exporters.placement import Placed, Sizes, font, place_all
from marchland.exporters.reduced_map import ReducedMap
from marchland.mapmodel.edits.painting import is_water
from marchland.mapmodel.model import Ground, Point
from marchland.mapmodel.palette import palette_of
from marchland.mapmodel.shapes import unit_size

Colour = tuple[int, int, int]
_WHITE = 255, 255, 255
"""Transparent, in the picture of names."""
_SHADES = 4
"""Of each ink, for the edges of letters."""
_SPARE = 44
"""Palette entries for the site's arrows and units, and for the names. Each power needs one more."""
_MOST_PIXELS = 12_000_000


@dataclass(frozen=True)
class Scale:
    sizes: Sizes
    unit: int
    """The pixels to a unit's width on the map itself."""
    least: int
    """The shortest that the longer side may be."""


LARGE = Scale(Sizes(unit=(31, 25), centre=11, names=(16, 14, 12)), 28, 1200)
SMALL = Scale(Sizes(unit=(15, 12), centre=7, names=(11, 10, 9)), 13, 600)


def rgb(colour: str) -> Colour:
    red, green, blue = bytes.fromhex(colour[1:7])
    return red, green, blue


def mixed(colour: Colour, other: Colour, share: float) -> Colour:
    red, green, blue = (round(a + (b - a) * share) for a, b in zip(colour, other, strict=True))
    return red, green, blue


def brightness(colour: Colour) -> float:
    return 0.299 * colour[0] + 0.587 * colour[1] + 0.114 * colour[2]


def can_letter(name: str) -> bool:
    """Whether the bundled font has all of its letters."""
    face = font(12)
    missing = list(face.getmask("\U0010fffd"))
    return all(
        letter.isascii() or letter.isspace() or list(face.getmask(letter)) != missing for letter in name
    )


class Pictures:
    """The pictures of one size. `points` and `parts` are by the reduced board's locations."""

    def __init__(self, reduced: ReducedMap, scale: Scale, names: Mapping[str, str]) -> None:
        map = reduced.map
        self._reduced, self._map, self._scale, self._palette = reduced, map, scale, palette_of(map.look)
        factor = max(scale.unit / unit_size(map), scale.least / max(map.size))
        self._pixels = PixelMap(map, min(factor, (_MOST_PIXELS / map.size[0] / map.size[1]) ** 0.5))
        self.placed: Mapping[str, Placed] = place_all(reduced, self._pixels, scale.sizes, names)
        self.points = {
            reduced.places[location(id, coast)]: at
            for id, placed in self.placed.items()
            for coast, at in {"": placed.unit, **placed.fleets}.items()
        }
        self._lands, self._seas = (
            [id for id in self.placed if map.provinces[id].terrain is terrain]
            for terrain in (Terrain.LAND, Terrain.SEA)
        )
        palette = self._palette
        fixed = (
            palette.border,
            palette.shore,
            palette.sea_border,
            palette.sea,
            palette.scenery,
            palette.impassable,
        )
        self._fixed = [rgb(colour) for colour in fixed]
        self._room = 256 - _SPARE - len(map.setup.powers) - len(fixed)
        self.parts = self._parts() if len(self._lands) > self._room else {}

    @property
    def inks(self) -> list[Colour]:
        """The colours in the picture of names: the shades of land's names, those of seas', and the rest."""
        palette = self._palette
        # Land is mostly tinted, so its letters fade to something darker than the bare land.
        land, sea = mixed(rgb(palette.land), (128, 128, 128), 0.25), rgb(palette.sea)
        shades = [
            mixed(ground, rgb(ink), step / _SHADES)
            for ground, ink in ((land, palette.land_name), (sea, palette.sea_name))
            for step in range(1, _SHADES + 1)
        ]
        rest = map(rgb, (palette.ink, palette.paper, palette.shore, palette.sea, palette.arrow))
        return [(254, 254, 254) if colour == _WHITE else colour for colour in (*shades, *rest)]

    def map_png(self) -> bytes:
        pixels, colours = self._pixels, list(self._fixed)
        border, shore, sea_border, sea, scenery, impassable = range(len(colours))
        water = pixels.table(partial(is_water, self._map))
        entries = np.where(water, sea, np.where(pixels.table(lambda g: bool(g.cover)), scenery, impassable))
        seas = self._seas if len(self._lands) + len(self._seas) <= self._room else []
        for number, id in enumerate([*self._lands, *seas]):
            entries[pixels.number_of[Ground(id)]] = len(self._fixed) + number % self._room
            if number < self._room:
                colours.append(rgb(self._palette.land if number < len(self._lands) else self._palette.sea))
        image, wet = entries.astype(np.uint8)[pixels.numbers], water[pixels.numbers]
        ys, xs = np.nonzero(pixels.edges)
        below, right = np.minimum(ys + 1, len(wet) - 1), np.minimum(xs + 1, wet.shape[1] - 1)
        sides = wet[ys, xs].astype(int) + wet[below, xs] + wet[ys, right]
        image[ys, xs] = np.array([border, shore, shore, sea_border])[sides]
        return _paletted(image, colours)

    def names_png(self) -> bytes:
        inks, palette, scale = self.inks, self._palette, self._pixels.scale
        marks = palette.ink, palette.paper, palette.shore, palette.sea, palette.arrow
        entries = {colour: number for number, colour in enumerate(marks, 1 + 2 * _SHADES)}
        pen = ImageDraw.Draw(layer := Image.new("L", self._pixels.size))
        for stroke in crossing_strokes(self._reduced):
            for line in stroke.lines:
                width = max(1, round(stroke.width * scale))
                pen.line((line * scale).ravel().tolist(), entries[stroke.colour], width, "curve")
        radius = self._scale.sizes.centre // 2
        for x, y in (placed.centre for placed in self.placed.values() if placed.centre):
            box = x - radius, y - radius, x + radius, y + radius
            pen.ellipse(box, entries[palette.paper], entries[palette.ink], (radius + 1) // 3)
        image = np.array(layer)
        shade_of = np.round((np.arange(256) / 255) ** 0.8 * _SHADES).astype(np.uint8)
        for italic in (False, True):
            pen = ImageDraw.Draw(layer := Image.new("L", self._pixels.size))
            for placed in (placed for placed in self.placed.values() if placed.name.italic == italic):
                for text, baseline in placed.name.baselines(placed.name_at[1]):
                    left = round(placed.name_at[0] - placed.name.font.getlength(text) / 2)
                    pen.text((left, round(baseline)), text, 255, placed.name.font, "ls")
            shades = shade_of[np.asarray(layer)]
            image[shades > 0] = shades[shades > 0] + italic * _SHADES
        return _paletted(image, [_WHITE, *inks])

    def click_png(self) -> bytes:
        """For ordering by clicks, where the site tells a territory by its colour. Black is no territory."""
        pixels = self._pixels
        numbers = {id: number for number, id in enumerate([*self._lands, *self._seas], 1)}
        # An odd multiplier gives each number its own colour, far from the next one's.
        codes = np.array(
            [numbers.get(ground.province, 0) * 0x9E3779 % (1 << 24) for ground in pixels.grounds]
        )
        colours = np.column_stack([codes >> 16, codes >> 8 & 255, codes & 255]).astype(np.uint8)
        Image.fromarray(colours[pixels.numbers]).save(file := io.BytesIO(), "PNG")
        return file.getvalue()

    def _parts(self) -> dict[str, list[Point]]:
        """A point in each part of each land that a flood fill would have to start from."""
        pixels, parts = self._pixels, {}
        inner = np.where(pixels.edges, 0, pixels.numbers + 1)
        windows = ndimage.find_objects(inner)
        for id in self._lands:
            rows, columns = windows[number := pixels.number_of[Ground(id)]]
            labels, _ = ndimage.label(inner[rows, columns] == number + 1)
            found, firsts = np.unique(labels, return_index=True)
            ys, xs = np.unravel_index(firsts[found > 0], labels.shape)
            points = zip((xs + columns.start).tolist(), (ys + rows.start).tolist(), strict=True)
            parts[self._reduced.places[id]] = list(points)
        return parts


def _paletted(entries: NDArray[np.uint8], colours: list[Colour]) -> bytes:
    image = Image.fromarray(entries)
    image.putpalette([part for colour in colours for part in colour])
    image.save(file := io.BytesIO(), "PNG", bits=8)
    return file.getvalue()
