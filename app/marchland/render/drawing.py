"""A map and a scene, ready to be painted. All coordinates are the map's grid steps."""

import copy
from collections.abc import Iterator, Mapping
from dataclasses import replace
from functools import cached_property, lru_cache

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QImage, QPainter, QPainterPath

from marchland.atlas.index import CACHED_PARTS, Arcs
from marchland.atlas.model import Artwork, Layout, Map
from marchland.atlas.naming import is_placeholder
from marchland.atlas.shapes import Place, outline_arcs
from marchland.board import Terrain, coast_of, province_of
from marchland.game.view import Piece, Scene
from marchland.render.artwork import layers_shown
from marchland.render.exceptions import exceptions
from marchland.render.extents import bounds_around, provinces_within
from marchland.render.frame import frame
from marchland.render.ground import Terrains, Washes, enclosed_path
from marchland.render.ink import Figure, Item, Picture, Stamp, brightness, mixed, padded, translucent
from marchland.render.lettering import Label
from marchland.render.live import Live
from marchland.render.painting import blank_image, paint, scale_of
from marchland.render.placing import Placer, Spots, placer_of
from marchland.render.style import style_of
from marchland.render.symbols import centre_figure
from marchland.render.tints import tint_of

_ARTWORK_STRENGTH = 0.5
_OVERHANG = 3.5
"""How many units' widths beyond its province anything that is placed automatically may reach."""
_MANY_PROVINCES = 500
_ON_LIGHT, _ON_DARK = "#221d19", "#ffffff"


def opening_scene(map: Map) -> Scene:
    """The owners and units that the map states."""
    symbols = {kind.letter: kind.symbol for kind in map.setup.kinds}
    return Scene(
        owners={id: province.owner for id, province in map.provinces.items() if province.owner},
        pieces=tuple(Piece(unit.power, symbols.get(unit.kind, ""), unit.at) for unit in map.setup.units),
    )


class Drawing:
    """Immutable and cheap to make: nothing is laid out until it is seen, and what an edit left is reused.

    `images` holds the artwork that has been rendered so far (see `artwork.render_artwork`); layers to
    trace are shown only if `references` is set. Places that the map does not have are passed over.
    """

    def __init__(
        self,
        map: Map,
        scene: Scene | None = None,
        images: Mapping[Artwork, QImage] | None = None,
        references: bool = False,
        washes: Washes | None = None,
    ) -> None:
        self.map, self.scene, self.style = map, scene or Scene(), style_of(map)
        self.page, self.washes = QRectF(0, 0, *map.size), washes or {}
        self.artwork = [(a, images[a]) for a in layers_shown(map, references) if images and a in images]

    @property
    def unit(self) -> float:
        """The width of a unit."""
        return self.style.unit

    def reshaped(self, map: Map) -> "Drawing":
        """With the ground of a map whose borders have moved, and all else where it is."""
        other = copy.copy(self)
        other.__dict__["_terrains"] = self._terrains_of(map)
        return other

    def paint_still(self, painter: QPainter, rect: QRectF) -> None:
        """Ground, borders, exceptions, names and centres, where they meet `rect`. Tiles join with no seam."""
        painter.save()
        painter.setClipRect(self.page, Qt.ClipOperation.IntersectClip)
        paint(painter, self.still(rect, scale_of(painter)), screen=True)
        painter.restore()

    def paint_ground(self, painter: QPainter, rect: QRectF) -> None:
        """Without all that has to be placed, for a first sight of a large map."""
        paint(painter, self._terrains.items(rect, scale_of(painter), ()), screen=True)

    def paint_live(
        self, painter: QPainter, rect: QRectF, progress: float = 0, moved: Mapping[str, Place] | None = None
    ) -> None:
        """Pieces and marks, where they meet `rect`.

        Pieces whose moves are done are drawn `progress` (0 to 1) of the way along them, and those at the
        locations in `moved` at the places given.
        """
        painter.save()
        if self.map.wraps:
            painter.setClipRect(self.page, Qt.ClipOperation.IntersectClip)
        if self.scene.marks or self.is_detailed(scale_of(painter)):
            stamps = self.live(rect, progress, moved)
        else:
            stamps = self._rough_live.stamps(rect, self._provinces_near(rect), 0, moved or {})
        paint(painter, stamps, screen=True)
        painter.restore()

    def image(self, width: int) -> QImage:
        """The whole page, as for a thumbnail."""
        scale = width / self.page.width()
        image = blank_image(width, round(self.page.height() * scale))
        with QPainter(image) as painter:
            painter.scale(scale, scale)
            self.paint_still(painter, self.page)
            self.paint_live(painter, self.page)
        return image

    def spots(self, province: str) -> Spots:
        """Where a province's unit, centre, name and coasts' fleets are."""
        return self.placer.spots(province)

    def unit_spot(self, location: str, dislodged: bool = False) -> Place:
        """Where a unit stands at `PAR` or `STP/SC`."""
        spots = self.placer.draft(province_of(location))
        return spots.aside if dislodged else spots.fleets.get(coast_of(location), spots.unit)

    def province_path(self, province: str) -> QPainterPath:
        """A province's outline, for highlights. It is shared: copy it before changing it."""
        return enclosed_path(outline_arcs(self.map, province), province)

    def has(self, location: str) -> bool:
        province = province_of(location)
        return province in self.map.provinces and bool(outline_arcs(self.map, province))

    def still(self, rect: QRectF, scale: float) -> Iterator[Item]:
        """What `paint_still` paints at `scale` pixels to a grid step."""
        pictures = [
            Picture(image, QRectF(*layer.box), layer.opacity * (1 if layer.reference else _ARTWORK_STRENGTH))
            for layer, image in self.artwork
        ]
        reach = padded(rect, 2 / scale)
        yield from self._terrains.items(reach, scale, pictures)
        yield from (stamp for stamp in self.exceptions if stamp.bounds.intersects(reach))
        named = self.is_detailed(scale)
        for id in self._provinces_near(reach):
            yield from (item for item in self._captions(id, named) if item.bounds.intersects(reach))
        yield from frame(self.map, self.style)

    def live(
        self, rect: QRectF, progress: float = 0, moved: Mapping[str, Place] | None = None
    ) -> Iterator[Stamp]:
        """What `paint_live` paints."""
        near = self._provinces_near(rect)
        return self._live.stamps(rect, near, progress, moved or {}, self._raised_names(near))

    def marks_changed(self, old: "Drawing") -> list[QRectF]:
        """Where `paint_live` differs from that of a drawing with the same map and pieces."""
        boxes = self._live.differences(old._live)
        names = [
            self._name_over_marks(id).bounds
            for id in {id for box in boxes for id in self._provinces_near(box)}
        ]
        return [*boxes, *(n for n in names if any(b.intersects(n) and not b.contains(n) for b in boxes))]

    def _name_over_marks(self, id: str) -> Figure:
        colour, under = self._name_colours(id)
        return _haloed(self.spots(id).name, colour, translucent(under, 0.85))

    def _raised_names(self, provinces: list[str]) -> Iterator[Stamp]:
        """The names that an order runs through, to be written again over it."""
        for id in provinces if self.scene.marks else ():
            if id not in self._raised:
                figure = self._name_over_marks(id)
                raised = self._is_always_raised(id) or self._live.crosses(figure.bounds)
                self._raised[id] = [Stamp(figure, (0, 0))] if raised else []
            yield from self._raised[id]

    def _is_always_raised(self, id: str) -> bool:
        """With no pieces, only the names that the rules give say who is where, so no mark may hide them."""
        return id in self.scene.names and not self.scene.pieces

    @cached_property
    def _raised(self) -> dict[str, list[Stamp]]:
        """Filled in as provinces are seen."""
        return {}

    @cached_property
    def exceptions(self) -> list[Stamp]:
        return exceptions(self.map, self.style)

    @cached_property
    def placer(self) -> Placer:
        return placer_of(self.map, self.scene.names)

    def is_detailed(self, scale: float) -> bool:
        """From far enough off names are only smudges, and nothing is worth placing with care."""
        smallest_unit = 5 if len(self.map.provinces) <= _MANY_PROVINCES else 8
        return scale * self.unit >= smallest_unit

    def _name_colours(self, id: str) -> tuple[str, str]:
        """That of a province's name, and that of the ground under it."""
        palette, terrain, faded = self.style.palette, self.map.provinces[id].terrain, id in self.scene.faded
        if wash := self.washes.get(id):
            under = max(wash, key=brightness)
            return _ON_LIGHT if brightness(under) > 0.45 else _ON_DARK, under
        at_sea = terrain is Terrain.SEA
        colour, under = (palette.sea_name, palette.sea) if at_sea else (palette.land_name, palette.land)
        if (owner := self.scene.owners.get(id)) and not (at_sea or faded):
            under = tint_of(self.style.livery(owner), self.style)
        return mixed(colour, under, 0.35) if faded or terrain is Terrain.IMPASSABLE else colour, under

    def _captions(self, id: str, named: bool) -> Iterator[Item]:
        province, style, faded = self.map.provinces[id], self.style, id in self.scene.faded
        if named:
            spots, (colour, under) = self.spots(id), self._name_colours(id)
            hatched = style.theme.monochrome or province.terrain is Terrain.IMPASSABLE
            busy = self.artwork or spots.astray or hatched or id in self.washes
            # A mere number would hide the name in the picture that is being traced.
            is_awaited = is_placeholder(province) and any(layer.reference for layer, _ in self.artwork)
            for name in () if is_awaited else (spots.name, *spots.echoes):
                yield from name.inks(colour, translucent(under, 0.8) if busy else "")
            for tag in spots.tags:
                yield from tag.inks(mixed(colour, under, 0.2), translucent(under, 0.8))
        if not province.supply_centre:
            return
        if centre := self.placer.draft(id).centre if named else self.placer.rough(id)[1]:
            owner = self.scene.owners.get(id)
            figure = centre_figure(style.livery(owner) if owner else None, bool(province.home), style)
            yield Stamp(figure, centre, 0.45 if faded else 1)

    def _provinces_near(self, rect: QRectF) -> list[str]:
        """Those that may have a name, a centre or a unit in a rectangle."""
        near = padded(rect, _OVERHANG * self.unit)
        found = {id for x in self.map.shifts for id in provinces_within(self.map, near.translated(x, 0))}
        return sorted(found.union(id for id, box in self._strays if box.intersects(near)))

    @cached_property
    def _strays(self) -> list[tuple[str, QRectF]]:
        """The author may put a province's parts anywhere, however far from it."""
        strays = []
        for id, layout in self.map.layouts.items():
            if (arcs := outline_arcs(self.map, id)) and id in self.map.provinces:
                letters = len(self.scene.names.get(id) or self.map.provinces[id].name)
                strays += [(id, box) for box in _stray_boxes(layout, arcs, letters * self.unit * 0.4)]
        return strays

    @cached_property
    def _terrains(self) -> Terrains:
        return self._terrains_of(self.map)

    def _terrains_of(self, map: Map) -> Terrains:
        return Terrains(map, self.style, self.scene.owners, self.scene.faded, self.washes)

    @cached_property
    def _live(self) -> Live:
        return Live(
            self.map,
            self._drawable,
            self.style,
            self.unit_spot,
            lambda id: self.placer.draft(id).centre,
            self._name_box,
        )

    def _name_box(self, id: str) -> QRectF | None:
        """A name that the rules give is written over the marks, so it would hide an arrow's head."""
        return self.spots(id).name.frame.controlPointRect() if self._is_always_raised(id) else None

    @cached_property
    def _rough_live(self) -> Live:
        return Live(
            self.map,
            self._drawable,
            self.style,
            lambda at, _: self.placer.rough(province_of(at))[0],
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
    return Figure(tuple(replace(ink, text="") for ink in name.inks(colour, halo)))


@lru_cache(maxsize=CACHED_PARTS)
def _stray_boxes(layout: Layout, outline: Arcs, name_reach: float) -> list[QRectF]:
    x0, y0, x1, y1 = bounds_around(outline)
    points = [layout.unit, layout.centre, *(point for _, point in layout.coast_units)]
    boxes = [QRectF(x, y, 1, 1) for x, y in filter(None, points) if not (x0 <= x <= x1 and y0 <= y <= y1)]
    return [*boxes, padded(QRectF(*layout.name, 1, 1), name_reach)] if layout.name else boxes
