"""Shares the land among the provinces. The id "" stands for scenery."""

from collections import defaultdict
from collections.abc import Iterator, Mapping

import numpy as np
import shapely
from shapely import LineString, Point, Polygon
from shapely.geometry.base import BaseGeometry
from shapely.ops import substring

from maps.sources.toolkit.freehand import wandering
from maps.sources.toolkit.recipe import Recipe
from maps.sources.toolkit.sheet import Sheet
from marchland.mapgen.geometry import Floats, enclosed_faces, resample, smooth_line
from marchland.mapgen.natural_earth import Feature
from marchland.mapmodel.shapes import polygons_in

Territories = dict[str, BaseGeometry]


def _keys(regions: str) -> Iterator[tuple[str, str]]:
    """(country, region), with "" for all the rest of a country."""
    for clause in filter(str.strip, regions.split(";")):
        countries, _, names = clause.partition(":")
        yield from ((code, name.strip()) for code in countries.split() for name in names.split(","))


def _from_regions(sheet: Sheet, recipe: Recipe) -> Territories:
    """A claim to a region beats one to its group, which beats one to its country."""
    claims = {key: id for id, entry in recipe.provinces.items() for key in _keys(entry.regions)}
    unused = set(claims)
    held = defaultdict(list)
    for facts, shape in sheet.features("regions"):
        keys = [(facts["code"], name) for name in (facts["name"] or "?", facts["group"] or "?", "")]
        unused -= set(keys)
        held[next((claims[key] for key in keys if key in claims), "")].append(shape)
    if unused:
        raise ValueError(f"no such regions: {sorted(unused)}")
    return {id: sheet.drawn(shapely.union_all(shapes)) for id, shapes in held.items()}


def _reach(sheet: Sheet, rivers: list[Feature], name: str, start: Floats, end: Floats) -> Floats:
    """The stretch of a river between the points of it that are nearest to two places."""
    parts = [river.shape for river in rivers if river.facts["name"] == name]
    if not parts:
        raise ValueError(f"no such river: {name}")
    ends = Point(start), Point(end)
    streams = shapely.get_parts(sheet.drawn(shapely.line_merge(shapely.union_all(parts))))
    stream = min(streams, key=lambda line: sum(line.distance(point) for point in ends))
    return shapely.get_coordinates(substring(stream, *(stream.project(point) for point in ends)))


def _enclosure(sheet: Sheet, rivers: list[Feature], course: str, detail: float) -> BaseGeometry:
    words = course.split()
    pieces = []
    for word, following, after in zip(words, [*words[1:], words[0]], [*words[2:], *words[:2]], strict=True):
        if following.startswith("~"):
            start, end = sheet.places(f"{word} {after}")
            pieces.append(_reach(sheet, rivers, following[1:].replace("_", " "), start, end))
        elif not word.startswith("~"):
            pieces.append(wandering(sheet.places(f"{word} {following}"), detail))
    return shapely.make_valid(Polygon(np.concatenate(pieces)), method="structure", keep_collapsed=False)


def _transferred(sheet: Sheet, recipe: Recipe, held: Territories) -> Territories:
    rivers = sheet.features("rivers")
    for transfer in recipe.transfers:
        area = _enclosure(sheet, rivers, transfer.within, recipe.coast.detail)
        gains = [held.get(transfer.to, Polygon())]
        for loser in transfer.out_of.split():
            gains += polygons_in(held[loser].intersection(area))
            held[loser] = held[loser].difference(area)
        held[transfer.to] = shapely.union_all(gains)
    return held


def _spread(held: Mapping[str, BaseGeometry], page: Polygon, detail: float) -> Territories:
    """Gives every point of the page to the nearest territory.

    That carries borders out across the generalised shore, and does away with gaps and slivers.
    """
    near = page.buffer(30, join_style="mitre")
    rims, ids = [], []
    for id, shape in held.items():
        parts = [part for part in polygons_in(shape.intersection(near)) if part.area > (3 * detail) ** 2]
        cores = shapely.buffer(shapely.buffer(shapely.simplify(parts, detail / 3), detail / 2), -2 * detail)
        for ring in shapely.get_rings(shapely.get_parts(cores)):
            rims.append(resample(ring, 2.5 * detail)[:-1])
            ids += [id] * len(rims[-1])
    sites = np.concatenate(rims)
    # Four sites on one circle, as a straight border gives, make cells that do not quite fit together.
    sites += np.sin(np.arange(sites.size) ** 2).reshape(sites.shape) * detail / 20
    cells = shapely.get_parts(
        shapely.voronoi_polygons(shapely.multipoints(sites), extend_to=near, ordered=True)
    )
    owners = np.array(ids)
    return {id: shapely.coverage_union_all(cells[owners == id]) for id in held}


def share_out(sheet: Sheet, recipe: Recipe) -> Territories:
    """Territories that cover the whole page, sea and all, with smooth borders."""
    detail = recipe.coast.detail
    rough = _spread(_transferred(sheet, recipe, _from_regions(sheet, recipe)), sheet.box, detail)
    network = shapely.line_merge(shapely.union_all([shape.boundary for shape in rough.values()]))
    margin = sheet.box.buffer(10, join_style="mitre")
    borders = [
        smooth_line(line, 1.7 * detail).simplify(detail / 8)
        for line in shapely.get_parts(network.intersection(margin))
        if isinstance(line, LineString)
    ]
    ids, tree = list(rough), shapely.STRtree(list(rough.values()))
    shares = defaultdict(list)
    for face in enclosed_faces([*borders, sheet.box.buffer(5, join_style="mitre").boundary]):
        middle = shapely.get_point(shapely.maximum_inscribed_circle(face, 1), 0)
        shares[ids[tree.query_nearest(middle)[0]]].append(face)
    return {id: shapely.union_all(parts) for id, parts in shares.items()}
