"""Turning a variant's pictures into the arcs of a map."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np
import shapely

from marchland.board import Movement, Terrain, coast_of
from marchland.importers.topology import collapse_short_borders, remove_slivers, simplify_arcs
from marchland.importers.variant.definition import Link, Variant
from marchland.importers.webdiplomacy.board import SiteBoard
from marchland.importers.webdiplomacy.claims import Plan
from marchland.importers.webdiplomacy.install import Territory
from marchland.importers.webdiplomacy.mending import mend
from marchland.importers.webdiplomacy.pictures import Pictures
from marchland.importers.webdiplomacy.pixels import Labels, Pixel
from marchland.importers.webdiplomacy.regions import find_regions
from marchland.mapmodel.cells import lines_between
from marchland.mapmodel.index import Arcs
from marchland.mapmodel.model import LAKE, SCENERY, Arc, Cover, Ground, Point
from marchland.mapmodel.topology import Subdivision, join_arcs, node_lines

GRID = 10
"""Grid steps to a pixel."""
_SMOOTHING = 1.8
"""In pixels."""
_CLEARLY = 1.15
_CORNER = 0.12
"""A shorter border between provinces that have no link is a corner. As a fraction of a province's width."""


@dataclass(frozen=True)
class Traced:
    arcs: Arcs
    typical: float
    """The width of a typical province, in grid steps."""
    added: list[str]
    """The provinces that the pictures lack."""
    coast_points: dict[str, Point]


def trace(board: SiteBoard, pictures: Pictures) -> Traced:
    provinces = board.variant.provinces
    numbers = {id: number for number, id in enumerate(provinces, 1)}
    links: dict[int, set[int]] = {number: set() for number in numbers.values()}
    for start, end in _neighbours(board.variant):
        a, b = numbers[start], numbers[end]
        links[a].add(b)
        links[b].add(a)
    seas = frozenset(numbers[id] for id in provinces if provinces[id].terrain is Terrain.SEA)
    rows = [row for row in board.tables.territories.values() if not row.coast]
    points, (height, width) = _points([*board.tables.territories.values()], pictures), pictures.keys.shape
    own = {numbers[board.places[row.number]]: row for row in rows if row.number in board.places}
    lakes = (points[row.number] for row in rows if row.number not in board.places and _is_water(row))
    plan = Plan(
        {number: points[row.number] for number, row in own.items()},
        seas,
        frozenset(number for number, row in own.items() if row.type == "Sea") - seas,
        {number: frozenset(links[number]) for number in links},
        [(y, x) for y, x in lakes if 0 <= y < height and 0 <= x < width and x + y],
    )
    regions = find_regions(pictures, plan)
    mend(regions, plan)
    grounds = [SCENERY, LAKE]
    for id, number in numbers.items():
        grounds += (
            [Ground(id, Cover.LAND), Ground(id)] if number in seas else [Ground(id), Ground(id, Cover.WATER)]
        )

    def is_unlinked(arc: Arc) -> bool:
        a, b = arc.left.province, arc.right.province
        return bool(a and b) and a != b and numbers[b] not in links[numbers[a]]

    arcs = _arcs(2 * regions.owners + regions.wet, grounds)
    typical = regions.typical * GRID
    arcs, _ = collapse_short_borders(arcs, max(_CORNER * typical, 5 * GRID), (), is_unlinked)
    ids = list(numbers)
    coasts = {
        at: (points[n][1] * GRID, points[n][0] * GRID) for n, at in board.places.items() if coast_of(at)
    }
    return Traced(arcs, typical, [ids[number - 1] for number in regions.added], coasts)


def _neighbours(variant: Variant) -> set[Link]:
    """The provinces that should touch. Some variants make fleets into horsemen or the like, which leap."""
    by_army, by_fleet = variant.province_links(Movement.ARMY), variant.province_links(Movement.FLEET)
    lands = {start for start, _ in by_army}
    leaps = {(a, b) for a, b in by_fleet - by_army if a in lands and b in lands}
    return by_army | (by_fleet - leaps if len(leaps) > len(variant.provinces) else by_fleet)


def _is_water(row: Territory) -> bool:
    """Variants with fog colour a province's lakes by a territory such as `Denmark - Seas`."""
    return row.type == "Sea" or row.name.endswith((" Seas", " Lakes"))


def _points(rows: Sequence[Territory], pictures: Pictures) -> dict[int, Pixel]:
    """Each territory's point, from whichever pair of columns hits more colours.

    Variants with one size of picture fill in either pair, and some keep only the small picture's up to date.
    """
    height, width = pictures.keys.shape
    small_width, small_height = pictures.small_size or (width, height)

    def colours_hit(points: Mapping[int, Pixel]) -> int:
        return len({pictures.keys[y, x] for y, x in points.values() if 0 <= x < width and 0 <= y < height})

    large, small = ({row.number: row.points[size][::-1] for row in rows} for size in (0, 1))
    stated = max(large, small, key=colours_hit)
    scaled = {n: (y * height // small_height, x * width // small_width) for n, (y, x) in small.items()}
    return scaled if colours_hit(scaled) > _CLEARLY * colours_hit(stated) else stated


def _arcs(labels: Labels, grounds: list[Ground]) -> Arcs:
    height, width = labels.shape
    lines = [
        shapely.LineString(line * GRID).simplify(0.08 * GRID) for line in lines_between(labels, _SMOOTHING)
    ]
    pieces = node_lines([shapely.box(0, 0, width * GRID, height * GRID).boundary, *lines])
    cut = Subdivision(shapely.get_parts(shapely.line_merge(shapely.multilinestrings(pieces))).tolist())
    # Smoothing moves a border, so each face is looked up well inside it.
    depths = shapely.area(cut.faces) / shapely.length(cut.faces)
    middles = shapely.get_point(shapely.maximum_inscribed_circle(cut.faces, depths / 2), 0)
    columns, rows = (
        np.minimum(shapely.get_coordinates(middles) // GRID, (width - 1, height - 1)).astype(int).T
    )
    sides = cut.labels([grounds[label] for label in labels[rows, columns]])
    arcs = join_arcs(
        Arc.between(shapely.get_coordinates(line), *pair) for line, pair in zip(cut.lines, sides, strict=True)
    )
    return simplify_arcs(remove_slivers(arcs, 0.8 * GRID), 0.2 * GRID)
