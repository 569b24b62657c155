"""The provinces that a drawing's pieces stand for, and what is learned about each on the way to a map."""

import math
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from statistics import median

import shapely
from shapely import MultiPolygon
from shapely.geometry.base import BaseGeometry

from marchland.atlas.model import Point
from marchland.board import Terrain
from marchland.formats.drawing import words
from marchland.formats.drawing.colours import WHITE, Colour, is_blue, paint_of
from marchland.formats.drawing.coverage import scaled
from marchland.formats.drawing.layers import NOT_GROUND, Layer, Piece
from marchland.formats.drawing.markings import Shapes, without_markings
from marchland.formats.svgshapes import Node

_UNSEEN_DETAIL = 0.0035
"""As a part of a typical province's width. Dropping it at once speeds all that follows."""


@dataclass(eq=False)
class Region:
    """Geometry and points are in grid steps."""

    pieces: list[Piece]
    shape: BaseGeometry
    source_id: str = ""
    name: str = ""
    id: str = ""
    abbreviation: str = ""
    """As it is written on the drawing."""
    twin: Piece | None = None
    """The piece that shows it, where its own is there only to be clicked."""
    shown: BaseGeometry | None = None
    """The twin's shape."""
    water: BaseGeometry = field(default_factory=MultiPolygon)
    """The part of a land province's shape that is water."""
    coasts: dict[str, BaseGeometry] = field(default_factory=dict)
    terrain: Terrain = Terrain.LAND
    colour: Colour = WHITE
    playable: bool = True
    centre: Point | None = None
    units: dict[str, Point] = field(default_factory=dict)
    """By coast; "" for the province itself."""

    @property
    def keys(self) -> set[str]:
        return {words.key(self.source_id), words.key(self.name)} - {""}


def typical_width(shapes: Iterable[BaseGeometry]) -> float:
    """The side of a square as large as the median province: the measure of every tolerance."""
    return math.sqrt(median(shape.area for shape in shapes))


def by_key(regions: Iterable[Region]) -> dict[str, Region]:
    return {key: region for region in regions for key in region.keys}


def regions_of(chosen: Sequence[Layer], layers: Sequence[Layer], grid: int) -> list[Region]:
    """The regions of the chosen layers, in painting order."""
    root = chosen[0].node.drawing.root
    page = shapely.box(0, 0, *root.drawing.size)
    order = {node: number for number, node in enumerate(root.walk())}

    def placed(piece: Piece) -> BaseGeometry:
        on_page = piece.area if page.contains(piece.area) else piece.area.intersection(page)
        return scaled(on_page, grid)

    pieces = sorted((piece for layer in chosen for piece in layer.ground), key=lambda p: order[p.node])
    shapes = {piece: shape for piece in pieces if (shape := placed(piece)).area > 4}
    if shapes:
        fine = typical_width(shapes.values()) * _UNSEEN_DETAIL
        shapes = {piece: _plainer(shape, fine) for piece, shape in shapes.items()}
    regions = _grouped(without_markings(shapes))
    known, spare = by_key(regions), []
    for layer in layers:
        if layer not in chosen and any(_shows(layer, one) for one in chosen):
            for piece in layer.ground:
                if region := known.get(words.key(piece.name)):
                    region.twin, region.shown = piece, placed(piece)
                elif piece.name and is_closed_ground(piece) and (shape := placed(piece)).area:
                    regions.append(Region([piece], shape, *_id_and_name(piece), twin=piece))
                elif not piece.name and not piece.unfilled and is_blue(paint_of(piece.shapes[0])):
                    _flood(
                        [r for r in regions if r.twin and r.twin.layer is layer], piece, placed(piece), order
                    )
        elif layer not in chosen and not layer.unseen and any(layer.repeats(one) for one in chosen):
            waters = (piece for piece in layer.ground if words.key(piece.name).endswith("water"))
            spare += [Region([piece], placed(piece), piece.name) for piece in waters]
    return [region for region in _with_waters_joined(regions + spare) if region not in spare]


def _flood(regions: Sequence[Region], piece: Piece, water: BaseGeometry, order: Mapping[Node, int]) -> None:
    """A channel or a lake that is painted on provinces is water in them."""
    for region in regions:
        if region.twin and order[region.twin.node] < order[piece.node] and region.shape.intersects(water):
            wet = region.shape.intersection(water)
            if water.area / 10 < wet.area < region.shape.area / 2:
                region.water = region.water.union(wet)


def _shows(layer: Layer, outlines: Layer) -> bool:
    """Whether a layer paints the provinces whose outlines another keeps."""
    if layer.unseen or layer.words & NOT_GROUND or not layer.repeats(outlines):
        return False
    return outlines.is_for_clicks or bool(outlines.words & words.PROVINCES and outlines.words & words.LAND)


def _plainer(shape: BaseGeometry, tolerance: float) -> BaseGeometry:
    plainer = shape.simplify(tolerance, preserve_topology=False)
    return plainer if plainer.area > shape.area / 2 else shape


def classes(piece: Piece) -> frozenset[str]:
    nodes = [*piece.node.lineage(), piece.shapes[0]]
    return words.words(" ".join(node.element.get("class", "") for node in nodes))


def is_closed_ground(piece: Piece) -> bool:
    fill = words.words(piece.shapes[0].style.get("fill", ""))
    # To jDip, whose open land is `nopower`, neutral ground is closed.
    if "neutral" in classes(piece) and any("nopower" in classes(other) for other in piece.layer.ground):
        return True
    return bool((classes(piece) | piece.layer.words | fill) & words.IMPASSABLE)


def _id_and_name(piece: Piece) -> tuple[str, str]:
    id, label = (words.split_coast(given(piece.node))[0] for given in (words.given_id, words.given_label))
    return id, "" if words.key(label) == words.key(id) and label.islower() else label


def _grouped(shapes: Shapes) -> list[Region]:
    """One region for each name. A shape for a coast marks that coast, and is ground if nothing else is."""
    named: dict[str | Piece, list[Piece]] = {}
    for piece in shapes:
        named.setdefault(words.key(words.split_coast(piece.name)[0]) or piece, []).append(piece)
    regions = []
    for pieces in named.values():
        coasts = {coast: shapes[piece] for piece in pieces if (coast := words.split_coast(piece.name)[1])}
        whole = [piece for piece in pieces if not words.split_coast(piece.name)[1]] or pieces
        shape = shapely.union_all([shapes[piece] for piece in whole])
        regions.append(Region(whole, shape, *_id_and_name(whole[0]), coasts=coasts))
    return regions


def _with_waters_joined(regions: list[Region]) -> list[Region]:
    """A shape called `Denmark water` is the water that Denmark takes in."""
    known, kept = by_key(regions), []
    for region in regions:
        stems = [key.removesuffix("water") for key in region.keys if key.endswith("water")]
        # `Denmark water` may be the water of `den`.
        keys = sorted((key for stem in stems for key in known if stem.startswith(key)), key=len, reverse=True)
        named = [known[key] for key in keys]
        reach = math.sqrt(region.shape.area) / 2
        if owner := next((other for other in named if other.shape.distance(region.shape) < reach), None):
            beyond = region.shape.difference(owner.shape)
            owner.water = owner.water.union(beyond if beyond.area > region.shape.area / 20 else region.shape)
            owner.shape = owner.shape.union(region.shape)
        else:
            kept.append(region)
    return kept
