"""Placing names, units and centres for a site that draws its units at a fixed size. It needs no Qt.

Each pixel has a cost, and each thing goes where the pixels under it cost least. Small provinces choose first,
since they have least choice.
"""

import textwrap
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cache, cached_property

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageDraw, ImageFont
from scipy.ndimage import uniform_filter

from marchland.board import Terrain
from marchland.bundled import resource
from marchland.exporters.crossings import crossing_strokes
from marchland.exporters.pixel_map import PixelMap
from marchland.exporters.reduced_map import ReducedMap
from marchland.mapmodel.coasts import coasts
from marchland.mapmodel.edits.painting import is_water
from marchland.mapmodel.model import Ground, Layout, Point
from marchland.mapmodel.shapes import outline, pole

LEADING = 1.05
_OPEN_GROUND, _ELSEWHERE, _TAKEN, _NEVER = 0.3, 1.0, 3.0, 1000.0
"""What a pixel costs: of water or scenery beside land; of another province; under something else."""
_SMALLER, _ANOTHER_LINE, _ABBREVIATED = 0.025, 0.012, 0.24
"""What a name's form adds to the mean cost of its pixels."""
_REACH = 6
"""How far from the middle of a province to look, in units' widths."""
Costs = NDArray[np.float32]


@dataclass(frozen=True)
class Sizes:
    """In pixels."""

    unit: Point
    centre: int
    names: tuple[int, ...]
    """The largest first."""


@dataclass(frozen=True)
class Name:
    lines: tuple[str, ...]
    size: int
    italic: bool

    @property
    def font(self) -> ImageFont.FreeTypeFont:
        return font(self.size, self.italic)

    @cached_property
    def box(self) -> Point:
        width = max(self.font.getlength(line) for line in self.lines)
        return round(width) + 2, round(len(self.lines) * self.size * LEADING)

    def baselines(self, middle: float) -> Iterator[tuple[str, float]]:
        for row, line in enumerate(self.lines):
            yield line, middle + ((row - (len(self.lines) - 1) / 2) * LEADING + 0.32) * self.size


@dataclass(frozen=True)
class Placed:
    name: Name
    name_at: Point
    unit: Point
    """One of the province's own pixels, and no edge."""
    centre: Point | None
    fleets: Mapping[str, Point]
    """By the name of the coast."""


@cache
def font(size: int, italic: bool = False) -> ImageFont.FreeTypeFont:
    file = resource("fonts", f"CharisSIL-{'Italic' if italic else 'Regular'}.ttf")
    return ImageFont.truetype(file, size, layout_engine=ImageFont.Layout.BASIC)


def place_all(
    reduced: ReducedMap, pixels: PixelMap, sizes: Sizes, names: Mapping[str, str]
) -> dict[str, Placed]:
    """By the map's own ids, like `names`. An author's positions for units and centres are kept."""
    map, placer = reduced.map, _Placer(reduced, pixels, sizes)
    order = sorted(
        names, key=lambda id: (map.provinces[id].terrain is Terrain.SEA, outline(map, id).area, id)
    )
    return dict(sorted({id: placer.place(id, names[id]) for id in order}.items()))


class _Placer:
    def __init__(self, reduced: ReducedMap, pixels: PixelMap, sizes: Sizes) -> None:
        self._reduced, self._map, self._pixels, self._sizes = reduced, reduced.map, pixels, sizes
        self._open = pixels.table(lambda ground: is_water(reduced.map, ground) or bool(ground.cover))
        pen = ImageDraw.Draw(lines := Image.new("1", pixels.size))
        for stroke in crossing_strokes(reduced):
            for line in stroke.lines:
                pen.line((line * pixels.scale).ravel().tolist(), 1, round(stroke.width * pixels.scale) + 2)
        self._taken = np.array(lines)

    def place(self, id: str, name: str) -> Placed:
        map, pixels, sizes = self._map, self._pixels, self._sizes
        province, layout = map.provinces[id], map.layouts.get(id, Layout())
        forms = _forms(name, self._reduced.places[id], sizes.names, province.terrain is Terrain.SEA)
        self._look_at(id, forms[0][1].box[0] // 2 + sizes.unit[0])
        given = dict(layout.coast_units)
        fleets = {c.name: pixels.pixel(given.get(c.name, c.point)) for c in coasts(map, id) if c.name}
        for at in fleets.values():
            self._take(at, (sizes.unit[0] * 2 // 3, sizes.unit[1] * 2 // 3))
        dot = (sizes.centre + 2,) * 2
        unit = self._if_own(id, layout.unit)
        centre = self._if_own(id, layout.centre) if province.supply_centre else None
        if centre:
            self._take(centre, dot)
        if unit or province.terrain is Terrain.IMPASSABLE:
            if unit:
                self._take(unit, sizes.unit)
            form, name_at, _ = self._fit(forms, None)
            unit = unit or name_at
        else:
            beside = dot[0] if province.supply_centre and not centre else 0
            form, name_at, unit = self._fit(forms, beside)
            self._take(unit, sizes.unit)
        self._take(name_at, form.box)
        if province.supply_centre and not centre:
            costs = self._mean(self._costs(), dot) + self._outside + 0.02 * self._distance_from(unit)
            self._take(centre := self._best(costs)[1], dot)
        return Placed(form, name_at, unit, centre, fleets)

    def _look_at(self, id: str, margin: int) -> None:
        """Choose the window of pixels in which the province's things go, up to `margin` outside it."""
        pixels, reach = self._pixels, _REACH * self._sizes.unit[0]
        x, y = pixels.pixel(pole(self._map, id))
        left, top, right, bottom = (int(side * pixels.scale) for side in outline(self._map, id).bounds)
        self._corner = max(0, x - reach, left - margin), max(0, y - reach, top - margin)
        right, bottom = min(x + reach, right + margin), min(y + reach, bottom + margin)
        self._window = np.s_[self._corner[1] : bottom, self._corner[0] : right]
        numbers = pixels.numbers[self._window]
        self._own = (numbers == pixels.number_of[Ground(id)]) & ~pixels.edges[self._window]
        self._outside = np.where(self._own, 0, _NEVER).astype(np.float32)
        is_open = self._open[numbers] & (not is_water(self._map, Ground(id)))
        self._ground = np.where(self._own, 0, np.where(is_open, _OPEN_GROUND, _ELSEWHERE)).astype(np.float32)
        # Among places that cost the same, the middle of the province is best.
        self._off_centre = 0.002 * self._distance_from((x, y))

    def _fit(self, forms: Sequence[tuple[float, Name]], beside: int | None) -> tuple[Name, Point, Point]:
        """The best form and place for the name, and with them for the unit, unless `beside` is None.

        `beside` is the width to leave next to the unit, for the centre.
        """
        costs, (width, height) = self._costs(), self._sizes.unit
        stands = self._mean(costs, (width, height)) + self._outside
        if beside:
            stands = (stands + self._mean(costs, (width + 2 * beside, height // 2))) / 2
        best: tuple[float, Name, Point, Point] | None = None
        for penalty, form in forms:
            if best and penalty >= best[0]:
                break
            # A name whose middle is outside its province seems to name another.
            names = self._mean(costs, form.box) + self._off_centre + 0.1 * ~self._own + penalty
            across, down = (form.box[0] + width + 1) // 2, (form.box[1] + height + 1) // 2
            shifts = [(0, down), (0, -down), (across, 0), (-across, 0)]
            shifts += [(dx * width // 2, dy * down) for dx in (1, -1) for dy in (1, -1)]
            for rank, (dx, dy) in enumerate([(0, 0)] if beside is None else shifts):
                total = names if beside is None else _shifted(names, dx, dy) + 0.6 * stands + 0.001 * rank
                cost, (x, y) = self._best(total)
                if not best or cost < best[0]:
                    best = cost, form, (x + dx, y + dy), (x, y)
        assert best
        return best[1:]

    def _costs(self) -> Costs:
        return np.where(self._taken[self._window], np.float32(_TAKEN), self._ground)

    @staticmethod
    def _mean(costs: Costs, box: Point) -> Costs:
        """The mean cost under a box around each pixel."""
        return np.asarray(uniform_filter(costs, box[::-1], mode="constant", cval=3 * _TAKEN))

    def _best(self, costs: Costs) -> tuple[float, Point]:
        y, x = np.unravel_index(costs.argmin(), costs.shape)
        return float(costs[y, x]), (int(x) + self._corner[0], int(y) + self._corner[1])

    def _distance_from(self, at: Point) -> Costs:
        rows, columns = (np.arange(n, dtype=np.float32) for n in self._own.shape)
        x, y = at[0] - self._corner[0], at[1] - self._corner[1]
        return np.asarray(np.hypot(columns - x, rows[:, None] - y) / self._sizes.unit[0])

    def _if_own(self, id: str, point: Point | None) -> Point | None:
        """The pixel of an author's position, if it is inside the province."""
        if point is None:
            return None
        pixels = self._pixels
        x, y = pixels.pixel(point)
        return (
            (x, y) if pixels.grounds[pixels.numbers[y, x]] == Ground(id) and not pixels.edges[y, x] else None
        )

    def _take(self, at: Point, box: Point) -> None:
        left, top = at[0] - box[0] // 2, at[1] - box[1] // 2
        self._taken[max(0, top) : max(0, top + box[1]), max(0, left) : max(0, left + box[0])] = True


def _shifted(costs: Costs, dx: int, dy: int) -> Costs:
    """At each pixel, the cost at the pixel that is `dx` and `dy` away."""
    moved, (height, width) = np.full_like(costs, _NEVER / 10), costs.shape
    if abs(dx) < width and abs(dy) < height:
        source = costs[max(0, dy) : height + min(0, dy), max(0, dx) : width + min(0, dx)]
        moved[max(0, -dy) : height - max(0, dy), max(0, -dx) : width - max(0, dx)] = source
    return moved


def _forms(name: str, id: str, sizes: Sequence[int], italic: bool) -> list[tuple[float, Name]]:
    """The ways to write a name, each with its penalty, the best first."""
    wraps: dict[int, tuple[str, ...]] = {}
    for width in range(min(len(name), 32), 0, -1):
        lines = tuple(textwrap.wrap(name, width, break_long_words=False))
        if len(lines) <= 3 and max(map(len, lines)) < max(map(len, wraps.get(len(lines), [name + " "]))):
            wraps[len(lines)] = lines
    forms = [
        (_SMALLER * step + _ANOTHER_LINE * (count - 1), Name(lines, size, italic))
        for step, size in enumerate(sizes)
        for count, lines in wraps.items()
    ]
    return sorted([*forms, (_ABBREVIATED, Name((id,), sizes[-1], italic))], key=lambda form: form[0])
