"""The knife: dividing provinces along a line."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import shapely
from shapely import LineString, Polygon
from shapely.geometry.base import BaseGeometry

from marchland.atlas.edits.carve import CRUMB, Over, around_the_world
from marchland.atlas.edits.settle import settle
from marchland.atlas.model import Ground, Map
from marchland.atlas.naming import placeholder
from marchland.atlas.shapes import Place, on_grid, outline, polygons, shapes, unit_size
from marchland.atlas.topology import EditRefused, Face, recut

_OVERSHOOT = 0.15
"""In unit widths: how far a cut runs on past its ends, so that one that ends on a border reaches it."""


def knife(
    map: Map, stroke: Sequence[Place], over: Over = Over.ALL, earlier: Sequence[Sequence[Place]] = ()
) -> Map:
    """Split every province that a line crosses. The piece with its centre, or the largest, keeps its id.

    A sea around an island takes two cuts to divide, so `earlier` strokes that divided nothing cut along.
    """
    if len(set(stroke)) < 2:
        raise EditRefused("A cut needs at least two points.")
    unit = unit_size(map)
    strokes = [_overshooting(each, _OVERSHOOT * unit) for each in (stroke, *earlier)]
    line = around_the_world(map, shapely.MultiLineString(strokes))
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

    cut = recut(map, _with_covers(map, line), relabel, CRUMB * unit)
    result = settle(map, replace(cut, provinces=provinces))
    if result.provinces.keys() <= map.provinces.keys():
        raise EditRefused("The cut divides nothing: take it from one border to another.", on_grid(stroke[-1]))
    return result


def _overshooting(stroke: Sequence[Place], reach: float) -> LineString:
    points = np.array([p for i, p in enumerate(stroke) if i == 0 or p != stroke[i - 1]], dtype=float)
    outward = points[[0, -1]] - points[[1, -2]]
    tips = points[[0, -1]] + outward * reach / np.hypot(*outward.T)[:, None]
    return LineString([tips[0], *points, tips[1]])


def _with_covers(map: Map, line: BaseGeometry) -> BaseGeometry:
    """The line, and a point in each islet or inlet of the provinces on it, which must change hands too."""
    found = shapes(map)
    covered = {ground.province for ground in found if ground.province and ground.cover}
    crossed = {id for id in covered if outline(map, id).intersects(line)}
    points = [found[ground].point_on_surface() for ground in found if ground.province in crossed]
    return shapely.GeometryCollection([*shapely.get_parts(line), *points])


def _pieces(map: Map, province: str, line: BaseGeometry) -> list[Polygon]:
    """What a line makes of the parts that it divides, the piece that keeps the name first."""
    crumb, pieces = CRUMB * unit_size(map), []
    for part in outline(map, province).geoms:
        if part.intersects(line):
            faces = polygons(shapely.polygonize([shapely.union_all([part.boundary, line])]))
            solid = [
                f for f in faces if 2 * f.area > crumb * f.length and part.contains(f.point_on_surface())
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
