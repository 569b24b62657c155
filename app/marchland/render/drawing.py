"""A map and a scene, ready to be painted. All coordinates are the map's grid steps."""

import copy
import math
from collections.abc import Iterator, Mapping
from dataclasses import replace
from functools import cached_property, lru_cache

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QImage, QPainter, QPainterPath

from marchland.board import NEUTRAL, Terrain, coast_of, province_of
from marchland.game.view import MarkKind, Piece, Scene
from marchland.mapmodel.decorations import Box, Cartouche, Compass, Flag, Legend, Text
from marchland.mapmodel.derive import derive
from marchland.mapmodel.index import CACHED_PARTS, Arcs
from marchland.mapmodel.model import Artwork, Layout, Map
from marchland.mapmodel.naming import is_placeholder
from marchland.mapmodel.shapes import Place, outline_arcs
from marchland.render.artwork import visible_artwork
from marchland.render.crossings import crossing_items
from marchland.render.decorations import Decorations, clearing_of, decorations_of
from marchland.render.landscape import Clearing, LandscapeLayer
from marchland.render.painting import blank_image, paint, scale_of
from marchland.render.pieces import PieceLayer
from marchland.render.placement.placer import Placer, Positions, placer_of
from marchland.render.primitives import Bitmap, Figure, Instance, Item, blend, brightness, padded, with_alpha
from marchland.render.routes import clear_side, is_always_over_marks
from marchland.render.rule_placement import rule_items
from marchland.render.style import style_of, tint_of
from marchland.render.symbols import centre_figure, home_figure
from marchland.render.terrain import (
    Shading,
    TerrainLayer,
    bounds_around,
    enclosed_path,
    frame,
    is_drawn,
    provinces_within,
)
from marchland.render.text import Label

_OVERHANG = 3.5
"""How many units' widths beyond its province anything that is placed automatically may reach."""
_MANY_PROVINCES = 500
_LEGIBLE_PIXELS = 16
_GROWTH_STEP, _MOST_STEPS = 1.1, 9
"""A piece grows to about the width of a small province at most."""
_ON_LIGHT, _ON_DARK = "#221d19", "#ffffff"


def opening_scene(map: Map) -> Scene:
    """The owners and units of the map's opening position."""
    symbols = {kind.letter: kind.symbol for kind in map.setup.kinds}
    owners = {id: province.owner for id, province in map.provinces.items() if province.owner}
    units, immobile = map.setup.units, set(map.setup.variant.immobile)
    if any(unit.power == NEUTRAL for unit in units):
        owners |= derive(map).opening_owners
    pieces = (
        Piece(u.power, symbols.get(u.kind, ""), u.at, immobile=province_of(u.at) in immobile) for u in units
    )
    return Scene(owners=owners, pieces=tuple(pieces))


class Drawing:
    """A map with a scene on it. It is immutable and cheap to make, as nothing is placed until it is seen.

    `images` holds the artwork that has been rendered so far (see `artwork.render_artwork`). Pictures to trace
    are shown only with `references`. Pieces and marks in provinces that the map lacks are skipped. With
    `homelands`, the opening position's frontiers and homes are drawn in place of the scene's owners.
    """

    def __init__(
        self,
        map: Map,
        scene: Scene | None = None,
        images: Mapping[Artwork, QImage] | None = None,
        references: bool = False,
        shading: Shading | None = None,
        homelands: bool = False,
    ) -> None:
        self._homelands, self._growth = homelands, 1.0
        self._zoomed: dict[int, Drawing] = {}
        self.map, self.scene, self.style = map, scene or Scene(), style_of(map)
        self.page, self.shading = QRectF(0, 0, *map.size), shading or {}
        self.artwork = [(a, images[a]) for a in visible_artwork(map, references) if images and a in images]

    @property
    def unit(self) -> float:
        """The width of a unit."""
        return self.style.unit

    @property
    def piece_size(self) -> float:
        """The width at which pieces are drawn, which sets the size of marks too."""
        return self._growth * self.unit

    @property
    def piece_reach(self) -> float:
        """How far from a unit's position it may be drawn, at any zoom."""
        return 2 * _GROWTH_STEP**_MOST_STEPS * self.unit

    def zoomed(self, scale: float) -> "Drawing":
        """The drawing with pieces and marks large enough to read at `scale` pixels to a grid step."""
        shortfall = _LEGIBLE_PIXELS / (scale * self.unit)
        steps = min(max(0, round(math.log(shortfall, _GROWTH_STEP))), _MOST_STEPS)
        if _GROWTH_STEP**steps == self._growth:
            return self
        if steps not in self._zoomed:
            self._zoomed[steps] = other = copy.copy(self)
            other._growth, other._zoomed = _GROWTH_STEP**steps, {}
            for sized in ("_piece_layer", "_rough_piece_layer", "_names_over_marks_by_province"):
                other.__dict__.pop(sized, None)
        return self._zoomed[steps]

    def with_borders_of(self, map: Map) -> "Drawing":
        """A copy with another map's borders, and with names and units where they were."""
        other = copy.copy(self)
        other.__dict__["_terrain_layer"] = self._terrain_layer_of(map)
        return other

    def paint_base_map(self, painter: QPainter, rect: QRectF) -> None:
        """Paint the terrain, borders, crossings, names and centres in `rect`. Tiles join seamlessly."""
        painter.save()
        painter.setClipRect(self.page, Qt.ClipOperation.IntersectClip)
        paint(painter, self.base_map_items(rect, scale_of(painter)), screen=True)
        painter.restore()

    def paint_terrain(self, painter: QPainter, rect: QRectF) -> None:
        """Paint only the terrain and borders, as a quick first frame of a large map."""
        paint(painter, self._terrain_layer.items(rect, scale_of(painter), ()), screen=True)

    def paint_pieces(self, painter: QPainter, rect: QRectF, progress: float = 0) -> None:
        """Paint the pieces and marks in `rect`. Those that moved are `progress` (0 to 1) of the way there."""
        painter.save()
        if self.map.wraps:
            painter.setClipRect(self.page, Qt.ClipOperation.IntersectClip)
        if self.scene.marks or self.is_detailed(scale_of(painter)):
            instances = self.piece_items(rect, progress)
        else:
            instances = self._rough_piece_layer.instances(rect, self._provinces_near(rect), 0)
        paint(painter, instances, screen=True)
        painter.restore()

    def image(self, width: int) -> QImage:
        """Draw the whole page, as for a thumbnail."""
        scale = width / self.page.width()
        image = blank_image(width, round(self.page.height() * scale))
        with QPainter(image) as painter:
            painter.scale(scale, scale)
            self.paint_base_map(painter, self.page)
            self.paint_pieces(painter, self.page)
        return image

    def positions(self, province: str) -> Positions:
        """Where a province's unit, centre, name and coasts' fleets are."""
        return self.placer.positions(province)

    def unit_position(self, location: str, dislodged: bool = False) -> Place:
        """Where a unit stands at `PAR` or `STP/SC`."""
        positions = self.placer.draft(province_of(location))
        x, y = positions.unit if dislodged else positions.fleets.get(coast_of(location), positions.unit)
        across, down = x - positions.name.at[0], y - positions.name.at[1]
        if self._growth > 1 and 0 < (gap := math.hypot(across, down)) < 1.5 * self.unit:
            # It grows away from its province's name.
            share = 0.45 * min(self._growth - 1, 0.5) * self.unit / gap
            x, y = x + across * share, y + down * share
        if dislodged:
            across, down = self._aside(province_of(location))
            x, y = x + across * self._growth, y + down * self._growth
        return x, y

    def _aside(self, province: str) -> Place:
        """The way from a unit's position to a dislodged unit's, which keeps clear of the fight's arrows."""
        positions, width = self.placer.draft(province), self.map.wrap_width
        others = [
            self.placer.draft(id).unit
            for mark in self._drawable.marks
            if mark.kind in (MarkKind.MOVE, MarkKind.SUPPORT)
            and province in (ends := (province_of(mark.path[0]), province_of(mark.path[-1])))
            for id in ends
            if id != province
        ]
        x, y = positions.unit
        ways = [(math.remainder(a - x, width) if width else a - x, b - y) for a, b in others]
        return clear_side((positions.dislodged[0] - x, positions.dislodged[1] - y), ways)

    def province_path(self, province: str) -> QPainterPath:
        """A province's outline, for highlights. It is shared: copy it before changing it."""
        return enclosed_path(outline_arcs(self.map, province), province)

    def has(self, location: str) -> bool:
        return is_drawn(self.map, province_of(location))

    def base_map_items(self, rect: QRectF, scale: float) -> Iterator[Item]:
        """What `paint_base_map` paints at `scale` pixels to a grid step."""
        under, over = (
            [
                Bitmap(image, QRectF(*art.box), art.opacity)
                for art, image in self.artwork
                if art.above is above
            ]
            for above in (False, True)
        )
        reach, named = padded(rect, 2 / scale), self.is_detailed(scale)
        landscape = self._landscape_layer.items(reach, scale, self._clearings(reach, named))
        yield from self._terrain_layer.items(reach, scale, under, landscape)
        yield from self.decorations.instances(reach, (Box, Text))
        yield from (instance for instance in self.crossing_items if instance.bounds.intersects(reach))
        for id in self._provinces_near(reach):
            yield from (item for item in self._name_and_centre(id, named) if item.bounds.intersects(reach))
        yield from over
        yield from self.decorations.instances(reach, (Cartouche, Compass, Flag, Legend))
        yield from frame(self.map, self.style)

    @cached_property
    def decorations(self) -> Decorations:
        return decorations_of(self.map)

    @cached_property
    def _landscape_layer(self) -> LandscapeLayer:
        return LandscapeLayer(self.map, self.style, self.decorations.landscapes)

    def _clearings(self, rect: QRectF, named: bool) -> Iterator[Clearing]:
        """Where peaks and trees give way to lettering and supply centres."""
        near = padded(rect, self.unit)
        yield from self.decorations.clearings(near)
        for id in self._provinces_near(near) if named else ():
            found = self.positions(id)
            yield from (clearing_of(label) for label in (found.name, *found.tags, *found.repeated_names))
            if found.centre:
                yield Clearing(found.centre, (0.4 * self.unit, 0.5 * self.unit))

    def piece_items(self, rect: QRectF, progress: float = 0) -> Iterator[Instance]:
        """What `paint_pieces` paints."""
        near = self._provinces_near(rect)
        return self._piece_layer.instances(rect, near, progress, self._names_over_marks(near))

    def marks_changed(self, old: "Drawing") -> list[QRectF]:
        """Where `paint_pieces` differs from that of a drawing with the same map and pieces."""
        boxes = self._piece_layer.differences(old._piece_layer)
        names = [
            self._name_over_marks(id).bounds
            for id in {id for box in boxes for id in self._provinces_near(box)}
        ]
        return [*boxes, *(n for n in names if any(b.intersects(n) and not b.contains(n) for b in boxes))]

    def _name_over_marks(self, id: str) -> Figure:
        colour, under = self._name_colours(id)
        return _haloed(self.positions(id).name, colour, with_alpha(under, 0.85))

    def _names_over_marks(self, provinces: list[str]) -> Iterator[Instance]:
        """The names that an order runs through, to be written again over it."""
        for id in provinces if self.scene.marks else ():
            if id not in self._names_over_marks_by_province:
                crossed = is_always_over_marks(self.scene, id) or self._piece_layer.crosses(
                    self.positions(id).name
                )
                again = [Instance(self._name_over_marks(id), (0, 0))] if crossed else []
                self._names_over_marks_by_province[id] = again
            yield from self._names_over_marks_by_province[id]

    @cached_property
    def _names_over_marks_by_province(self) -> dict[str, list[Instance]]:
        """A cache, filled as provinces come into view."""
        return {}

    @cached_property
    def crossing_items(self) -> list[Instance]:
        rules = rule_items(self.map, self.scene, self.placer, self.unit_position)
        return [*crossing_items(self.map, self.style), *rules]

    @cached_property
    def placer(self) -> Placer:
        return placer_of(self.map, self.scene.names)

    def is_detailed(self, scale: float) -> bool:
        """Whether the map is zoomed in far enough for names to be read, and so worth placing."""
        smallest_unit = 5 if len(self.map.provinces) <= _MANY_PROVINCES else 8
        return scale * self.unit >= smallest_unit

    def _name_colours(self, id: str) -> tuple[str, str]:
        """The colour of a province's name, and the colour of the ground under it."""
        palette, terrain, faded = self.style.palette, self.map.provinces[id].terrain, id in self.scene.faded
        if wash := self.shading.get(id):
            under = max(wash, key=brightness)
            return _ON_LIGHT if brightness(under) > 0.45 else _ON_DARK, under
        at_sea = terrain is Terrain.SEA
        colour, under = (palette.sea_name, palette.sea) if at_sea else (palette.land_name, palette.land)
        if (owner := self.scene.owners.get(id)) and not (at_sea or faded):
            under = tint_of(self.style.for_power(owner), self.style)
        return blend(colour, under, 0.35) if faded or terrain is Terrain.IMPASSABLE else colour, under

    def _name_and_centre(self, id: str, named: bool) -> Iterator[Item]:
        province, style, faded = self.map.provinces[id], self.style, id in self.scene.faded
        if named:
            positions, (colour, under) = self.positions(id), self._name_colours(id)
            hatched = province.terrain is Terrain.IMPASSABLE or style.is_hatched(
                style.for_power(self.scene.owners.get(id))
            )
            busy = self.artwork or positions.overflows or hatched or id in self.shading
            # A mere number would hide the name in the picture that is being traced.
            is_unnamed = is_placeholder(province) and any(layer.reference for layer, _ in self.artwork)
            for name in () if is_unnamed else (positions.name, *positions.repeated_names):
                yield from name.shapes(colour, with_alpha(under, 0.8) if busy else "")
            for tag in positions.tags:
                yield from tag.shapes(blend(colour, under, 0.2), with_alpha(under, 0.8))
        if not province.supply_centre:
            return
        if centre := self.placer.draft(id).centre if named else self.placer.approximate(id)[1]:
            owner = self.scene.owners.get(id)
            figure = centre_figure(style.for_power(owner) if owner else None, bool(province.home), style)
            if self._homelands and province.home:
                figure = home_figure(style.for_power(province.home), style)
            yield Instance(figure, centre, 0.45 if faded else 1)

    def _provinces_near(self, rect: QRectF) -> list[str]:
        """The provinces that may have a name, a centre or a unit in a rectangle."""
        near = padded(
            rect, _OVERHANG * self.unit * max(1, self.style.name_size) + self.piece_size - self.unit
        )
        found = {id for x in self.map.shifts for id in provinces_within(self.map, near.translated(x, 0))}
        return sorted(found.union(id for id, box in self._placed_outside if box.intersects(near)))

    @cached_property
    def _placed_outside(self) -> list[tuple[str, QRectF]]:
        """Boxes around the names, units and centres that the author put outside their province."""
        outside = []
        for id, layout in self.map.layouts.items():
            if (arcs := outline_arcs(self.map, id)) and id in self.map.provinces:
                letters = len(self.scene.names.get(id) or self.map.provinces[id].name)
                outside += [
                    (id, box)
                    for box in _boxes_outside(layout, arcs, letters * self.unit * 0.4 * self.style.name_size)
                ]
        return outside

    @cached_property
    def _terrain_layer(self) -> TerrainLayer:
        return self._terrain_layer_of(self.map)

    def _terrain_layer_of(self, map: Map) -> TerrainLayer:
        scene = self.scene
        if self._homelands:
            owners = {id: power for id, p in map.provinces.items() if (power := p.home or p.owner)}
            scene = replace(scene, owners=owners)
        return TerrainLayer(map, self.style, scene, self.shading, tinted=not self._homelands)

    @cached_property
    def _piece_layer(self) -> PieceLayer:
        return PieceLayer(
            self.map,
            self._drawable,
            style_of(self.map, self.piece_size),
            self.unit_position,
            lambda id: self.placer.draft(id).centre,
            lambda id: self.positions(id).name,
        )

    @cached_property
    def _rough_piece_layer(self) -> PieceLayer:
        return PieceLayer(
            self.map,
            self._drawable,
            style_of(self.map, self.piece_size),
            lambda at, _: self.placer.approximate(province_of(at))[0],
            lambda _: None,
        )

    @cached_property
    def _drawable(self) -> Scene:
        return replace(
            self.scene,
            pieces=tuple(piece for piece in self.scene.pieces if self.has(piece.at)),
            marks=tuple(mark for mark in self.scene.marks if mark.path and all(map(self.has, mark.path))),
        )


@lru_cache(maxsize=CACHED_PARTS)
def _haloed(name: Label, colour: str, halo: str) -> Figure:
    return Figure(tuple(replace(shape, text="") for shape in name.shapes(colour, halo)))


@lru_cache(maxsize=CACHED_PARTS)
def _boxes_outside(layout: Layout, outline: Arcs, name_reach: float) -> list[QRectF]:
    x0, y0, x1, y1 = bounds_around(outline)
    points = [layout.unit, layout.centre, *(point for _, point in layout.coast_units)]
    boxes = [QRectF(x, y, 1, 1) for x, y in filter(None, points) if not (x0 <= x <= x1 and y0 <= y <= y1)]
    return [*boxes, padded(QRectF(*layout.name, 1, 1), name_reach)] if layout.name else boxes
