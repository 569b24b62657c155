"""Grouping a drawing's shapes into regions, each of which may become a province."""

import math
import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

import numpy as np
import shapely
from shapely import MultiPolygon
from shapely.geometry.base import BaseGeometry

from marchland.board import Terrain
from marchland.formats.svg.shapes import Node
from marchland.importers.coverage import scaled, typical_width
from marchland.importers.svg import naming
from marchland.importers.svg.colours import WHITE, Colour
from marchland.importers.svg.decorations import Shapes, remove_decorations
from marchland.importers.svg.layers import Layer
from marchland.importers.svg.outlines import joined_outlines
from marchland.importers.svg.pieces import Piece
from marchland.mapmodel.model import LAKE, SCENERY, Ground, Point
from marchland.mapmodel.shapes import Place

if TYPE_CHECKING:
    from marchland.importers.svg.text import Text

_SIMPLIFY_TOLERANCE = 0.0035
"""As a fraction of a typical province's width. Simplifying first speeds up the later steps."""

_MIN_ISLAND_GAP = 0.02
"""Between an island and its province, as a fraction of a typical province's width."""


@dataclass(eq=False)
class Region:
    """A possible province, and all that the import has found out about it. Positions are in grid steps."""

    pieces: list[Piece]
    shape: BaseGeometry
    source_id: str = ""
    name: str = ""
    id: str = ""
    abbreviation: str = ""
    """As it is written on the drawing."""
    texts: "list[Text]" = field(default_factory=list)
    """Its name and its abbreviation."""
    visible_piece: Piece | None = None
    """The piece that shows the region, if its own shape is only there to be clicked."""
    shown: BaseGeometry | None = None
    """The shape of `visible_piece`."""
    water: BaseGeometry = field(default_factory=MultiPolygon)
    """The part of a land province's shape that is water."""
    coasts: dict[str, BaseGeometry] = field(default_factory=dict)
    terrain: Terrain = Terrain.LAND
    colour: Colour = WHITE
    is_province: bool = True
    doubt: str = ""
    """A warning about it, with `{}` for its name."""
    is_name_doubtful: bool = False
    centre: Point | None = None
    units: dict[str, Point] = field(default_factory=dict)
    """Unit positions by coast, with "" for the province itself."""

    @property
    def keys(self) -> set[str]:
        return {naming.key(self.source_id), naming.key(self.name)} - {""}

    @property
    def is_named(self) -> bool:
        return bool(self.keys or self.abbreviation)

    def absorb(self, other: "Region") -> None:
        self.pieces, self.shape = self.pieces + other.pieces, self.shape.union(other.shape)
        self.centre, self.texts = self.centre or other.centre, self.texts + other.texts

    @property
    def ground(self) -> Ground:
        return Ground(self.id) if self.is_province else LAKE if self.terrain is Terrain.SEA else SCENERY


def by_key(regions: Iterable[Region]) -> dict[str, Region]:
    return {key: region for region in regions for key in region.keys}


def regions_of(chosen: Sequence[Layer], layers: Sequence[Layer], grid: int) -> list[Region]:
    """Return the regions of the chosen layers, in painting order."""
    root = chosen[0].node.drawing.root
    page = shapely.box(0, 0, *root.drawing.size)
    order = {node: number for number, node in enumerate(root.walk())}

    def placed(piece: Piece) -> BaseGeometry:
        on_page = piece.area if page.contains(piece.area) else piece.area.intersection(page)
        return scaled(on_page, grid)

    pieces = [piece for layer in chosen for piece in (*layer.ground, *joined_outlines(layer))]
    pieces.sort(key=lambda piece: order[piece.node])
    shapes = {piece: shape for piece in pieces if (shape := placed(piece)).area > 4}
    if shapes:
        fine = typical_width(shapes.values()) * _SIMPLIFY_TOLERANCE
        shapes = {piece: _simplify(shape, fine) for piece, shape in shapes.items()}
    regions = _group_by_name(remove_decorations(shapes))
    for region in regions:
        if wet := [shape.area for piece in region.pieces for shape in piece.waters]:
            region.water = scaled(shapely.union_all(wet), grid).intersection(region.shape)
    known, spare = by_key(regions), []
    for layer in layers:
        if layer not in chosen and any(_is_visible_copy(layer, one) for one in chosen):
            for piece in layer.ground:
                if same := known.get(naming.key(piece.name)):
                    same.visible_piece, same.shown = piece, placed(piece)
                elif piece.name and is_impassable(piece) and (shape := placed(piece)).area:
                    regions.append(Region([piece], shape, *_id_and_name(piece), visible_piece=piece))
                elif not piece.name and not piece.unfilled and piece.is_blue:
                    _add_painted_water(
                        [r for r in regions if r.visible_piece and r.visible_piece.layer is layer],
                        piece,
                        placed(piece),
                        order,
                    )
        elif layer not in chosen and not layer.invisible and any(layer.repeats(one) for one in chosen):
            waters = (piece for piece in layer.ground if naming.key(piece.name).endswith("water"))
            spare += [Region([piece], placed(piece), piece.name) for piece in waters]
    return [region for region in _join_waters(regions + spare) if region not in spare]


def _add_painted_water(
    regions: Sequence[Region], piece: Piece, water: BaseGeometry, order: Mapping[Node, int]
) -> None:
    """Make a channel or a lake that is painted over provinces into water inside them."""
    for region in regions:
        if (
            region.visible_piece
            and order[region.visible_piece.node] < order[piece.node]
            and region.shape.intersects(water)
        ):
            wet = region.shape.intersection(water)
            if water.area / 10 < wet.area < region.shape.area / 2:
                region.water = region.water.union(wet)


def _is_visible_copy(layer: Layer, outlines: Layer) -> bool:
    """Whether a layer paints the provinces whose outlines are in another layer."""
    if layer.invisible or layer.words & naming.NOT_PROVINCES or not layer.repeats(outlines):
        return False
    return outlines.is_click_layer or bool(outlines.words & naming.PROVINCES and outlines.words & naming.LAND)


def _simplify(shape: BaseGeometry, tolerance: float) -> BaseGeometry:
    simpler = shape.simplify(tolerance, preserve_topology=False)
    return simpler if simpler.area > shape.area / 2 else shape


def classes(piece: Piece) -> frozenset[str]:
    nodes = [*piece.node.ancestors_or_self(), piece.shapes[0]]
    # Wikimedia's blank maps have `landxx` and `oceanxx`.
    return naming.words(" ".join(node.element.get("class", "") for node in nodes).replace("xx", ""))


def is_impassable(piece: Piece) -> bool:
    fill = naming.words(piece.shapes[0].style.get("fill", ""))
    # In jDip, unowned land has the class `nopower`, and impassable land has `neutral`.
    if "neutral" in classes(piece) and any("nopower" in classes(other) for other in piece.layer.ground):
        return True
    return bool((classes(piece) | piece.layer.words | fill) & naming.IMPASSABLE)


def _id_and_name(piece: Piece) -> tuple[str, str]:
    id, label = (naming.split_coast(given(piece.node))[0] for given in (naming.given_id, naming.given_label))
    if label and naming.key(label) != naming.key(id) and re.fullmatch(r"\d+|[0-9a-f-]{16,}", id):
        id = ""  # A row's number in a database.
    label = label if " " in label else label.replace("_", " ").strip()
    return id, "" if naming.key(label) == naming.key(id) and label.islower() else label


def _group_by_name(shapes: Shapes) -> list[Region]:
    """Make one region for each name. A coast's shape is the province too, if that has no other."""
    named: dict[str | Piece, list[Piece]] = {}
    for piece in shapes:
        named.setdefault(naming.key(naming.split_coast(piece.name)[0]) or piece, []).append(piece)
    regions = []
    for pieces in named.values():
        coasts = {coast: shapes[piece] for piece in pieces if (coast := naming.split_coast(piece.name)[1])}
        whole = [piece for piece in pieces if not naming.split_coast(piece.name)[1]] or pieces
        shape = shapely.union_all([shapes[piece] for piece in whole])
        beside = [p for p in pieces if p not in whole and _extends(p, whole[0], shape, shapes)]
        whole, shape = whole + beside, shapely.union_all([shape, *(shapes[piece] for piece in beside)])
        regions.append(Region(whole, shape, *_id_and_name(whole[0]), coasts=coasts))
    return regions


def _extends(coast: Piece, province: Piece, body: BaseGeometry, shapes: Shapes) -> bool:
    """Whether a coast's shape is more of its province, and not a marker on it or on the sea beside it."""
    area = shapes[coast]
    if coast.layer is not province.layer or coast.shapes[0].paint() != province.shapes[0].paint():
        return False
    if area.area < body.area / 10 or not area.dwithin(body, math.sqrt(area.area) / 10):
        return False
    others = (shape for piece, shape in shapes.items() if piece is not coast and shape.intersects(area))
    return bool(sum(shape.intersection(area).area for shape in others) < area.area / 4)


def _join_waters(regions: list[Region]) -> list[Region]:
    """Merge a shape called `Denmark water` into Denmark, as its water."""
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


class RegionIndex:
    """Finds regions by name or by position."""

    def __init__(self, regions: Sequence[Region]) -> None:
        self._regions, self._by_key = regions, by_key(regions)
        self._tree = shapely.STRtree([region.shape for region in regions])

    def named(self, name: str) -> tuple[Region | None, str]:
        province, coast = naming.split_coast(name)
        return self._by_key.get(naming.key(province)), coast

    def at(self, place: Place) -> Region | None:
        """Return the smallest region at a point, since a sea may lie under the land."""
        return min(self.near(place, 0), key=lambda region: region.shape.area, default=None)

    def near(self, place: Place, reach: float) -> list[Region]:
        return [self._regions[i] for i in sorted(self._tree.query(shapely.Point(place), "dwithin", reach))]


def centre_of(node: Node, grid: int) -> Place | None:
    if not (lines := node.all_lines):
        return None
    points = np.vstack(lines)
    x, y = ((points.min(axis=0) + points.max(axis=0)) / 2 * grid).tolist()
    return x, y


def join_grouped_islands(regions: Sequence[Region]) -> list[Region]:
    """Merge unnamed islands into the one named region in their group, if they have its colour."""
    groups: dict[Node | None, list[Region]] = {}
    for region in regions:
        groups.setdefault(region.pieces[0].node.parent, []).append(region)
    least, islands = _MIN_ISLAND_GAP * typical_width(region.shape for region in regions), set()
    for group, members in groups.items():
        named = [region for region in members if region.is_named]
        if len(named) != 1 or not group or naming.is_layer(group) or group is members[0].pieces[0].layer.node:
            continue
        (main,), others = named, [region for region in members if region not in named]
        paint = main.pieces[0].colour
        if all(r.pieces[0].colour == paint and r.shape.distance(main.shape) > least for r in others):
            for island in others:
                main.absorb(island)
            islands.update(others)
    return [region for region in regions if region not in islands]


def join_namesakes(regions: Sequence[Region]) -> list[Region]:
    """Merge shapes that lie close together, have no ids, and have one name written on each."""
    firsts, reach = dict[object, Region](), typical_width(region.shape for region in regions) / 2
    joined = set()
    for region in (region for region in regions if region.name and not region.source_id):
        first = firsts.setdefault((naming.key(region.name), region.pieces[0].is_blue), region)
        if first is not region and first.shape.dwithin(region.shape, reach):
            first.absorb(region)
            first.doubt = "{} is written on several shapes, so they became one province."
            joined.add(region)
    return [region for region in regions if region not in joined]
