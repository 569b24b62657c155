"""The knife: dividing provinces along a line."""

import math
from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import shapely
from shapely import LineString, Polygon
from shapely.affinity import translate
from shapely.geometry.base import BaseGeometry

from marchland.mapmodel.edits.painting import SLIVER_WIDTH, Over, wrapped
from marchland.mapmodel.edits.references import update_references
from marchland.mapmodel.model import Ground, Map
from marchland.mapmodel.naming import placeholder
from marchland.mapmodel.shapes import Place, ground_at, on_grid, on_page, outline, polygons, shapes, unit_size
from marchland.mapmodel.topology import EditRefused, Face, recut

_OVERSHOOT = 0.15
"""In unit widths: how far a cut runs on past its ends, so that one that ends on a border reaches it."""
_SHORTFALL = 0.35
"""A cut that lacks no more than this share of its length in a province was meant to reach the border."""
_SWERVES = np.radians([0, 20, -20, 40, -40])


def knife(
    map: Map, stroke: Sequence[Place], over: Over = Over.ALL, earlier: Sequence[Sequence[Place]] = ()
) -> Map:
    """Split every province that a line crosses. The piece with its centre, or the largest, keeps its id.

    A sea around an island takes two cuts to divide, so `earlier` strokes that divided nothing cut along.
    """
    if len(set(stroke)) < 2:
        raise EditRefused("A cut needs at least two points.")
    unit = unit_size(map)
    strokes = [_extended(each, _OVERSHOOT * unit) for each in (stroke, *earlier)]
    line = wrapped(map, shapely.MultiLineString(strokes))
    provinces = dict(map.provinces)

    def relabel(faces: list[Face]) -> list[Ground]:
        grounds = [face.ground for face in faces]
        for id in sorted({ground.province for ground in grounds} - {""}):
            pieces = _pieces(map, id, line) if over.allows(map, Ground(id)) else []
            ids = [id]
            for _ in pieces[1:]:
                new = placeholder(provinces[id].terrain, provinces)
                provinces[new.id] = replace(new, owner=provinces[id].owner, region=provinces[id].region)
                ids.append(new.id)
            for i, face in enumerate(faces):
                if pieces and face.ground.province == id:
                    grounds[i] = Ground(ids[_nearest(map, pieces, face.inside)], face.ground.cover)
        return grounds

    cut = recut(map, _with_islets(map, line), relabel, SLIVER_WIDTH * unit)
    result = update_references(map, replace(cut, provinces=provinces))
    if result.provinces.keys() <= map.provinces.keys():
        raise EditRefused("The cut divides nothing: take it from one border to another.", on_grid(stroke[-1]))
    return result


def reaching(map: Map, stroke: Sequence[Place]) -> list[Place]:
    """The stroke, with each end that stops just short of a border carried on to it."""
    line = list(dict.fromkeys(stroke)) if stroke[0] != stroke[-1] else []
    if len(line) < 2:
        return list(stroke)
    return [*_border_ahead(map, line), *stroke, *_border_ahead(map, line[::-1])]


def _border_ahead(map: Map, stroke: Sequence[Place]) -> list[Place]:
    """The place on a border that lies just beyond the stroke's first point, if there is one."""
    province, tip = ground_at(map, stroke[0]).province, shapely.Point(stroke[0])
    if not province:
        return []
    shape = translate(outline(map, province), tip.x - on_page(map, stroke[0])[0])
    line, border = LineString(stroke), shape.boundary
    crossings = shapely.points(shapely.get_coordinates(line.intersection(border)))
    inside = min(np.ravel(line.project(crossings)), default=line.length)
    if border.distance(tip) < 2 or inside < 2:
        return []
    behind = line.interpolate(min(inside, unit_size(map) / 2))
    headings = np.arctan2(tip.y - behind.y, tip.x - behind.x) + _SWERVES
    for way in np.column_stack([np.cos(headings), np.sin(headings)]):
        ray = LineString([stroke[0], stroke[0] + _SHORTFALL * inside * way])
        if hits := shapely.get_coordinates(ray.intersection(border)).tolist():
            return [on_grid(min(hits, key=lambda hit: math.dist(hit, stroke[0])))]
    return []


def _extended(stroke: Sequence[Place], reach: float) -> LineString:
    points = np.array([p for i, p in enumerate(stroke) if i == 0 or p != stroke[i - 1]], dtype=float)
    outward = points[[0, -1]] - points[[1, -2]]
    tips = points[[0, -1]] + outward * reach / np.hypot(*outward.T)[:, None]
    return LineString([tips[0], *points, tips[1]])


def _with_islets(map: Map, line: BaseGeometry) -> BaseGeometry:
    """The line, and a point in each islet or inlet of the provinces on it, so that those are cut too."""
    found = shapes(map)
    covered = {ground.province for ground in found if ground.province and ground.cover}
    crossed = {id for id in covered if outline(map, id).intersects(line)}
    points = [found[ground].point_on_surface() for ground in found if ground.province in crossed]
    return shapely.GeometryCollection([*shapely.get_parts(line), *points])


def _pieces(map: Map, province: str, line: BaseGeometry) -> list[Polygon]:
    """The pieces into which a line cuts a province. The first keeps the province's name."""
    sliver, pieces = SLIVER_WIDTH * unit_size(map), []
    for part in outline(map, province).geoms:
        if part.intersects(line):
            faces = polygons(shapely.polygonize([shapely.union_all([part.boundary, line])]))
            solid = [
                f for f in faces if 2 * f.area > sliver * f.length and part.contains(f.point_on_surface())
            ]
            pieces += solid if len(solid) > 1 else []
    layout = map.layouts.get(province)
    centre = layout.centre if layout and map.provinces[province].supply_centre else None
    return sorted(
        pieces, key=lambda piece: (not (centre and shapely.intersects_xy(piece, *centre)), -piece.area)
    )


def _nearest(map: Map, pieces: list[Polygon], point: shapely.Point) -> int:
    copies = shapely.MultiPoint([(point.x + shift, point.y) for shift in map.shifts])
    return int(np.argmin(shapely.distance(pieces, copies)))
