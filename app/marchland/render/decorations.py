"""A map's decorations, laid out: what each looks like, where it lies, and what names must avoid."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property, lru_cache

import numpy as np
import shapely
from PySide6.QtCore import QRectF
from PySide6.QtGui import QPainterPath, QTransform
from shapely.geometry.base import BaseGeometry

from marchland.mapmodel.decorations import (
    Box,
    Cartouche,
    Compass,
    Flag,
    Landscape,
    Legend,
    Ornament,
    Text,
    moved,
)
from marchland.mapmodel.edits.decorating import Decor, covered
from marchland.mapmodel.index import CACHED_PARTS, Bounds, boxes_meeting, cached_for_map
from marchland.mapmodel.model import Artwork, Map
from marchland.render import ornaments
from marchland.render.artwork import is_inset, visible_artwork
from marchland.render.landscape import Clearing, LandscapeIndex, swaths_over
from marchland.render.legend import Entry, power_entries, symbol_entries
from marchland.render.lettering import Lettering
from marchland.render.placement.grid import Obstacle, Swath, axes
from marchland.render.primitives import (
    Figure,
    Instance,
    Shape,
    bounds_of,
    corners,
    padded,
    rect_of,
    rectangle,
    transformed,
)
from marchland.render.stubs import stubs_of
from marchland.render.style import Style, style_of
from marchland.render.symbols import flag_figure
from marchland.render.text import Label

LAYER = "decorations"
_COMPASS = 260
_CORNERS = np.array([(-0.5, -0.5), (0.5, -0.5), (0.5, 0.5), (-0.5, 0.5)])


@dataclass(frozen=True, eq=False)
class Placed:
    """A text or an ornament. It is the same object for as long as it looks the same."""

    clearings: Sequence[Clearing]
    draw: Callable[[], Sequence[Shape]]

    @cached_property
    def figure(self) -> Figure:
        return Figure(tuple(self.draw()))

    @cached_property
    def outline(self) -> QPainterPath:
        path = QPainterPath()
        for (x, y), (width, height), angle in self.clearings:
            box = rectangle(QRectF(-width / 2, -height / 2, width, height))
            path.addPath(QTransform().translate(x, y).rotate(angle).map(box))
        return path

    @cached_property
    def area(self) -> BaseGeometry:
        boxes = [shapely.Polygon(_CORNERS * size @ axes(angle) + at) for at, size, angle in self.clearings]
        seam = self.clearings[0].extent[1] / 8
        return shapely.union_all(shapely.buffer(boxes, seam, join_style="mitre")) if boxes[1:] else boxes[0]

    @cached_property
    def box(self) -> QRectF:
        """Around all that is drawn, accents and descenders too."""
        return padded(self.outline.controlPointRect(), min(self.clearings[0].extent) / 3)

    @cached_property
    def bounds(self) -> Bounds:
        return corners(self.box)

    @cached_property
    def swath(self) -> Swath:
        return Swath(self.outline, self.clearings[0].extent[1] / 4, filled=True)


class Decorations:
    """Get one from `decorations_of`. On a wrapping map it holds the copies beyond the seam too."""

    def __init__(self, map: Map) -> None:
        self._map, self._style = map, style_of(map)
        self.landscapes = LandscapeIndex(map)
        own = [thing for thing in map.decorations if not isinstance(thing, Landscape)]
        self.placed = [(thing, self.place(thing)) for thing in own]
        self.placed += [
            (copy := moved(thing, (x, 0)), self.place(copy))
            for x in map.shifts[1:]
            for thing, placed in self.placed[: len(own)]
            if placed.bounds[0] + x < map.size[0] and placed.bounds[2] + x > 0
        ]
        self._boxes = np.array([placed.bounds for _, placed in self.placed]).reshape(-1, 4)
        self._solid = [
            *(QRectF(*art.box) for art in visible_artwork(map) if art.above and is_inset(art, map)),
            *(
                placed.outline.controlPointRect()
                for thing, placed in self.placed
                if not isinstance(thing, Text | Box)
            ),
        ]
        self._stub_labels = [
            stub.label.starting(stub.label.at[0] - stub.label.extent[0] / 2 + x, stub.label.at[1])
            for arrow in map.drawn_arrows
            if arrow.stubs
            for stub in stubs_of(map, arrow, self._style)
            for x in map.shifts
        ]
        self._solid += [label.frame.controlPointRect() for label in self._stub_labels]
        self._solid_boxes = np.array([corners(box) for box in self._solid]).reshape(-1, 4)

    def place(self, thing: Text | Ornament) -> Placed:
        setup = self._map.setup
        if isinstance(thing, Cartouche):
            return _placed(thing, self._style, (thing.title or setup.title, setup.author))
        return _placed(thing, self._style, key=self._key if isinstance(thing, Legend) else None)

    @cached_property
    def _key(self) -> "_Key":
        map, style = self._map, self._style
        symbols = {kind.symbol for kind in map.setup.kinds}
        groups = power_entries(map, style), list(symbol_entries(map, symbols, style))
        return _Key((map.setup.kinds, *(entry.text for group in groups for entry in group)), groups)

    def near(self, rect: QRectF) -> list[tuple[Text | Ornament, Placed]]:
        return [self.placed[row] for row in boxes_meeting(self._boxes, corners(rect))]

    def instances(self, rect: QRectF, kinds: type | tuple[type, ...]) -> Iterator[Instance]:
        for thing, placed in self.near(rect):
            if isinstance(thing, kinds):
                yield Instance(placed.figure, (0, 0), layer=LAYER)

    def clearings(self, rect: QRectF) -> Iterator[Clearing]:
        return (each for t, placed in self.near(rect) if not isinstance(t, Box) for each in placed.clearings)

    def obstacles(self, bounds: Bounds) -> list[Obstacle]:
        """What hides the map, and so must not have a name, a unit or a centre under it."""
        boxes = (self._solid[row] for row in boxes_meeting(self._solid_boxes, bounds))
        return [Obstacle((b.center().x(), b.center().y()), (b.width() / 2, b.height() / 2)) for b in boxes]

    def swaths(self, province: str, bounds: Bounds) -> tuple[Swath, ...]:
        """What a province's name avoids if it has the room."""
        near = (self.placed[row] for row in boxes_meeting(self._boxes, bounds))
        texts = (placed.swath for thing, placed in near if isinstance(thing, Text))
        return (*swaths_over(self._map, self.landscapes, province, bounds), *texts)

    def differences(self, other: "Decorations") -> list[QRectF]:
        """Where two maps' decorations look different."""
        ours, theirs = ({placed: None for _, placed in each.placed} for each in (self, other))
        changed = ours.keys() ^ theirs.keys()
        if not changed and list(ours) != list(theirs):
            changed = set(ours)
        bounds: set[Bounds] = {thing.bounds for thing in self.landscapes.differences(other.landscapes)}
        bounds |= {corners(box) for box in self._solid} ^ {corners(box) for box in other._solid}
        return [*map(rect_of, bounds), *(placed.box for placed in changed)]


decorations_of = cached_for_map(Decorations)


def area_of(map: Map, thing: Decor) -> BaseGeometry:
    """What a decoration or a picture covers. A rectangle's corners start at its own top left."""
    if isinstance(thing, Landscape):
        return covered(thing)
    if isinstance(thing, Artwork):
        x, y, width, height = thing.box
        return shapely.Polygon(_CORNERS * (width, height) + (x + width / 2, y + height / 2))
    return decorations_of(map).place(thing).area


def clearing_of(label: Label) -> Clearing:
    return Clearing(label.at, label.extent, label.angle)


@dataclass(frozen=True)
class _Key:
    """A legend's entries. They are made anew for each map, so they are compared by what they say."""

    texts: tuple[object, ...]
    groups: Sequence[Sequence[Entry]] = field(compare=False)


@lru_cache(maxsize=CACHED_PARTS)
def _placed(
    thing: Text | Ornament, style: Style, credits: tuple[str, str] = ("", ""), key: _Key | None = None
) -> Placed:
    match thing:
        case Text():
            lettering = Lettering(thing, style)
            return Placed(lettering.clearings(), lettering.shapes)
        case Box():
            area = Clearing(thing.at, (thing.width, thing.height))
            return Placed([area], lambda: ornaments.box_shapes(thing, style))
        case Compass():
            scale = thing.width / _COMPASS
            turn = QTransform().translate(*thing.at).rotate(thing.angle).scale(scale, scale)
            area = Clearing(thing.at, (thing.width, thing.width))
            return Placed([area], lambda: transformed(ornaments.compass_shapes(style), turn))
        case Cartouche():
            return _scaled(ornaments.cartouche_shapes(thing, *credits, style), thing)
        case Legend():
            return _scaled(ornaments.legend_shapes(key.groups if key else (), thing.columns, style), thing)
        case Flag():
            return _scaled(flag_figure(thing.power, style).shapes, thing)


def _scaled(shapes: Sequence[Shape], thing: Ornament) -> Placed:
    box = bounds_of(shapes)
    scale, middle = thing.width / box.width(), box.center()
    fit = QTransform().translate(*thing.at).scale(scale, scale).translate(-middle.x(), -middle.y())
    return Placed([Clearing(thing.at, (thing.width, box.height() * scale))], lambda: transformed(shapes, fit))
