"""The cached layers of a view: the base map, the overlays and the units."""

from collections.abc import Callable, Iterable, Iterator
from functools import partial

from PySide6.QtCore import QCoreApplication, QObject, QRectF
from PySide6.QtGui import QColor, QImage, QPainter

from marchland.errors import MarchlandError
from marchland.game.view import Scene
from marchland.mapmodel.model import Artwork, Map
from marchland.render.artwork import render_artwork, visible_artwork
from marchland.render.dirty_regions import changed_region, swept_region
from marchland.render.drawing import Drawing, opening_scene
from marchland.render.painting import scale_of
from marchland.render.primitives import padded
from marchland.render.terrain import Shading
from marchland.ui.canvas.tiles import Job, Paint, Tiles
from marchland.ui.canvas.viewport import Viewport
from marchland.ui.tasks import Task

_ARTWORK_WIDTH = 3600


class Layers:
    def __init__(self, owner: QObject, changed: Callable[[], None], failed: Callable[[str], None]) -> None:
        self._owner, self._changed, self._failed = owner, changed, failed
        self.drawing: Drawing | None = None
        self._preview: tuple[Map, Drawing] | None = None
        self._previewed: list[QRectF] = []
        self.pieces_shown = True
        self.ratio = 1.0
        """Device pixels to one of the view's."""
        self._references = self._in_play = False
        self._base_map = Tiles(self._paint_base_map)
        self._pieces = Tiles(self._paint_pieces)
        self._overlays: dict[str, Tiles] = {}
        # By a layer's bytes, so that moving it or changing its opacity does not render it again.
        self._images: dict[bytes, QImage] = {}
        self._rendering: dict[bytes, Task] = {}

    @property
    def current(self) -> Drawing:
        assert self.drawing, "no map has been shown"
        return self.drawing

    @property
    def empty(self) -> bool:
        return self._base_map.empty

    def show(self, map: Map, scene: Scene | None, references: bool, shading: Shading | None) -> None:
        self.preview(None)
        self._references, self._in_play = references, scene is not None
        self._fetch_artwork(map)
        images = {layer: self._images[layer.data] for layer in map.artwork if layer.data in self._images}
        old, new = self.drawing, Drawing(map, scene or opening_scene(map), images, references, shading)
        self.drawing = new
        if old:
            region = changed_region(old, new)
            self._base_map.invalidate(region)
            alike = (old.scene.pieces, old.map.setup) == (new.scene.pieces, map.setup)
            if alike and region == [] and old.scene.marks and new.scene.marks and old.map is map:
                for scale in self._pieces.scales:
                    self._pieces.invalidate(
                        self.at_scale(scale).marks_changed(old.zoomed(scale / self.ratio))
                    )
            elif alike and region is not None and not (old.scene.marks or new.scene.marks):
                reach = new.piece_reach if self._in_play else new.unit / 2
                self._pieces.invalidate(padded(box, reach) for box in region)
            else:
                self._pieces.invalidate()
        self._changed()

    def at_scale(self, scale: float) -> Drawing:
        """The drawing for `scale` device pixels to a grid step.

        In a game, pieces stay large enough to read. An author sees them at their true size, to place them.
        """
        return self.current.zoomed(scale / self.ratio) if self._in_play else self.current

    def preview(self, map: Map | None) -> None:
        shown = self._preview[0] if self._preview else None
        if map is shown or not self.drawing:
            return
        swept = swept_region(self.drawing.map, map, self.drawing.unit) if map else []
        self._base_map.invalidate([*self._previewed, *swept])
        self._preview, self._previewed = (map, self.drawing.with_borders_of(map)) if map else None, swept
        self._changed()

    def set_overlay(self, name: str, paint: Paint | None, changed: Iterable[QRectF] | None) -> None:
        if paint is None:
            self._overlays.pop(name, None)
        else:
            tiles = self._overlays.setdefault(name, Tiles(paint))
            tiles.paint = paint
            tiles.invalidate(changed)
        self._changed()

    def clear(self) -> None:
        for tiles in (self._base_map, *self._overlays.values(), self._pieces):
            tiles.clear()

    def forget_pieces(self) -> None:
        self._pieces.clear()
        self._changed()

    def due(self, viewport: Viewport) -> Iterator[Job]:
        """The jobs that make the view sharp. Layers with no overview come first, so units show early."""
        for tiles in sorted(self._shown(), key=lambda tiles: tiles.has_overview):
            yield from tiles.due(viewport)

    def ahead(self, viewport: Viewport) -> Iterator[Job]:
        for tiles in self._shown():
            yield from tiles.ahead(viewport)

    def sketch(self, viewport: Viewport) -> None:
        self._base_map.sketch(viewport, self.current.paint_terrain)

    def paint(self, painter: QPainter, viewport: Viewport) -> None:
        if not viewport.wraps:
            page = viewport.transform().mapRect(QRectF(0, 0, *viewport.page)) & QRectF(-9, -9, 9999, 9999)
            for spread in (1, 2, 4):
                painter.setPen(QColor(0, 0, 0, 60 // spread))
                painter.drawRect(page.adjusted(-spread / 2, -spread / 2, spread / 2, spread / 2))
        for tiles in self._shown():
            tiles.show(painter, viewport)

    def wait_for_artwork(self) -> None:
        for task in list(self._rendering.values()):
            task.wait()
        if any(task.running for task in self._rendering.values()):
            QCoreApplication.sendPostedEvents()

    def _shown(self) -> list[Tiles]:
        if not self.drawing:
            return []
        scene = self.drawing.scene
        pieces = [self._pieces] if self.pieces_shown and (scene.pieces or scene.marks) else []
        return [self._base_map, *self._overlays.values(), *pieces]

    def _paint_base_map(self, painter: QPainter, area: QRectF) -> None:
        (self._preview[1] if self._preview else self.current).paint_base_map(painter, area)

    def _paint_pieces(self, painter: QPainter, area: QRectF) -> None:
        self.at_scale(scale_of(painter)).paint_pieces(painter, area)

    def _fetch_artwork(self, map: Map) -> None:
        kept = {layer.data for layer in map.artwork}
        for data in self._rendering.keys() - kept:
            self._rendering.pop(data).cancel()
            self._images.pop(data, None)
        for layer in visible_artwork(map, self._references):
            if layer.data not in self._rendering:
                work = partial(render_artwork, layer, _ARTWORK_WIDTH)
                self._rendering[layer.data] = Task(
                    self._owner, work, partial(self._take_artwork, layer), self._fail
                )

    def _take_artwork(self, layer: Artwork, image: QImage) -> None:
        self._images[layer.data] = image
        scene = self.current.scene if self._in_play else None
        self.show(self.current.map, scene, self._references, self.current.shading)

    def _fail(self, error: MarchlandError) -> None:
        self._failed(str(error))
