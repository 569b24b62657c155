"""The map as a phone gets it: a picture of the ground, the pieces over it, and outlines to tap."""

import msgspec
import shapely

from marchland.board import location
from marchland.formats.game import map_in
from marchland.formats.native_picture import path_data
from marchland.game.view import Scene
from marchland.mapmodel.shapes import outline, polygons
from marchland.render.artwork import render_artwork, visible_artwork
from marchland.render.drawing import Drawing
from marchland.render.export.svg import overlay_svg
from marchland.render.legend import as_played
from marchland.render.painting import image_bytes

_UNIT_PIXELS = 56
_USUAL_UNIT_PIXELS = 12
_MOST_PIXELS = 12_000_000
"""Phones refuse much larger pictures."""


def outlines(map_text: str) -> bytes:
    drawing = _enlarged(Drawing(map := as_played(map_in(map_text))))
    paths, spots = {}, {}
    for id in filter(drawing.has, map.provinces):
        shape = outline(map, id).simplify(drawing.unit / 50)
        paths[id], spots[id] = path_data(shapely.MultiPolygon(polygons(shape))), drawing.unit_position(id)
        spots |= {location(id, coast): at for coast, at in drawing.positions(id).fleets.items() if coast}
    places = {at: (round(x), round(y)) for at, (x, y) in spots.items()}
    return msgspec.json.encode(
        {"size": map.size, "unit": float(drawing.unit), "paths": paths, "spots": places}
    )


def base_map(map_text: str, scene: Scene) -> bytes:
    map = as_played(map_in(map_text))
    (width, height), unit = map.size, Drawing(map).unit
    pixels = round(min(_UNIT_PIXELS * width / unit, (_MOST_PIXELS * width / height) ** 0.5))
    artwork = {layer: render_artwork(layer, pixels) for layer in visible_artwork(map)}
    return image_bytes(Drawing(map, scene, artwork).image(pixels), "JPEG", 85)


def pieces(map_text: str, scene: Scene) -> bytes:
    return overlay_svg(_enlarged(Drawing(as_played(map_in(map_text)), scene)))


def dislodged(map_text: str, scene: Scene) -> bytes:
    drawing = _enlarged(Drawing(as_played(map_in(map_text)), scene))
    shown = (piece.at for piece in scene.pieces if piece.dislodged and drawing.has(piece.at))
    return msgspec.json.encode({at: [*map(round, drawing.unit_position(at, dislodged=True))] for at in shown})


def _enlarged(drawing: Drawing) -> Drawing:
    """Pieces as the window draws them on a small map, since a phone is mostly zoomed that far out."""
    return drawing.zoomed(_USUAL_UNIT_PIXELS / drawing.unit)
