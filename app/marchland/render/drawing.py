"""A map and a scene, ready to be painted. All coordinates are the map's grid steps."""

from collections.abc import Iterator, Mapping
from functools import cached_property

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QImage, QPainter, QPainterPath

from marchland.atlas.model import Artwork, Map
from marchland.atlas.shapes import Place, outline_arcs
from marchland.board import Terrain, coast_of, province_of
from marchland.game.view import Piece, Scene
from marchland.render import ground
from marchland.render.artwork import layers_shown
from marchland.render.ink import Item, Picture, Stamp, padded
from marchland.render.painting import blank_image, paint, scale_of
from marchland.render.placing import Spots, spots_of
from marchland.render.style import style_of
from marchland.render.symbols import centre_figure, unit_figure

_ARTWORK_STRENGTH = 0.55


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
    ) -> None:
        self.map, self.scene, self.style = map, scene or Scene(), style_of(map)
        self.page = QRectF(0, 0, *map.size)
        self.artwork = [(a, images[a]) for a in layers_shown(map, references) if images and a in images]
        self._spots: dict[str, Spots] = {}

    @property
    def unit(self) -> float:
        """The width of a unit."""
        return self.style.unit

    def paint_still(self, painter: QPainter, rect: QRectF) -> None:
        """Ground, borders, exceptions, names and centres, where they meet `rect`. Tiles join with no seam."""
        paint(painter, self.still(rect, scale_of(painter)), screen=True)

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
        paint(painter, self.live(rect, progress, moved or {}), screen=True)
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
        if province not in self._spots:
            self._spots[province] = spots_of(self.map, province, self.unit, self.scene.names.get(province))
        return self._spots[province]

    def unit_spot(self, location: str, dislodged: bool = False) -> Place:
        """Where a unit stands at `PAR` or `STP/SC`."""
        spots = self.spots(province_of(location))
        return spots.aside if dislodged else spots.fleets.get(coast_of(location), spots.unit)

    def province_path(self, province: str) -> QPainterPath:
        """A province's outline, for highlights. It is shared: copy it before changing it."""
        return ground.enclosed_path(outline_arcs(self.map, province), province)

    def has(self, location: str) -> bool:
        province = province_of(location)
        return province in self.map.provinces and bool(outline_arcs(self.map, province))

    def still(self, rect: QRectF, scale: float) -> Iterator[Item]:
        pictures = [
            Picture(image, QRectF(*layer.box), layer.opacity * (1 if layer.reference else _ARTWORK_STRENGTH))
            for layer, image in self.artwork
        ]
        yield from self._terrains.items(rect, scale, pictures)
        for id in sorted(ground.provinces_within(self.map, padded(rect, 2 * self.unit))):
            spots, palette = self.spots(id), self.style.palette
            at_sea = self.map.provinces[id].terrain is Terrain.SEA
            yield from spots.name.inks(palette.sea_name if at_sea else palette.land_name)
            if spots.centre:
                yield Stamp(centre_figure(None, None, self.style), spots.centre)
        yield from ground.frame(self.map, self.style)

    def live(self, rect: QRectF, progress: float, moved: Mapping[str, Place]) -> Iterator[Item]:
        for piece in self.scene.pieces:
            if self.has(piece.at):
                figure = unit_figure(piece.symbol, self.style.livery(piece.power), self.style)
                yield Stamp(figure, moved.get(piece.at) or self.unit_spot(piece.at, piece.dislodged))

    @cached_property
    def _terrains(self) -> ground.Terrains:
        return ground.Terrains(self.map, self.style, self.scene.owners, self.scene.faded)
