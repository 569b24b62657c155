"""Moving, scaling, mirroring and copying provinces, with all that lies on them."""

import math
from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np
import shapely
from shapely import MultiPolygon, Polygon
from shapely.affinity import affine_transform, translate
from shapely.geometry.base import BaseGeometry

from marchland.board import coast_of, location, province_of
from marchland.mapmodel.borders import border_arcs
from marchland.mapmodel.coasts import coasts
from marchland.mapmodel.decorations import Decoration, Landscape, points_of
from marchland.mapmodel.edits.junctions import without_point_contacts
from marchland.mapmodel.edits.merging import grounds_of
from marchland.mapmodel.edits.painting import is_water, wrapped
from marchland.mapmodel.edits.references import coast_location, update_references
from marchland.mapmodel.edits.scraps import without_scraps
from marchland.mapmodel.model import LAKE, OFF_PAGE, Arrow, Canal, Cover, Ground, Layout, Map, Point, Strait
from marchland.mapmodel.naming import placeholder
from marchland.mapmodel.shapes import (
    Place,
    arcs_within,
    ground_at,
    line_of,
    on_grid,
    on_page,
    outline,
    pole,
    polygons,
    shapes,
    unit_size,
)
from marchland.mapmodel.topology import EditRefused, Face, recut
from marchland.wording import listed

_ROUNDING = 2


class Transform(NamedTuple):
    """Scale about a place, and then shift. A negative factor mirrors."""

    shift: Place = (0, 0)
    factors: Place = (1, 1)
    about: Place = (0, 0)

    def of(self, geometry: BaseGeometry) -> BaseGeometry:
        offsets = (a * (1 - f) + s for a, f, s in zip(self.about, self.factors, self.shift, strict=True))
        return affine_transform(geometry, (self.factors[0], 0, 0, self.factors[1], *offsets))


def joined_outline(map: Map, provinces: Collection[str]) -> MultiPolygon:
    """The provinces as one shape, whole even where they lie over the edge of a wrapping map."""
    middle = _middle(map, provinces)
    parts = (_near(map, part, middle) for id in provinces for part in outline(map, id).geoms)
    return MultiPolygon(polygons(shapely.union_all(list(parts))))


def transform(map: Map, provinces: Collection[str], how: Transform, copy: bool = False) -> Map:
    """Put provinces, or unnamed copies of them, in place of whatever is where they land.

    The seas around close over the place that they leave, or the land if there is no sea.
    """
    listing, ids = dict(map.provinces), {id: id for id in sorted(provinces)}
    for id in ids if copy else ():
        new = placeholder(listing[id].terrain, listing)
        listing[new.id], ids[id] = replace(new, supply_centre=listing[id].supply_centre), new.id
    middle = _middle(map, provinces)
    landing = {
        Ground(ids[ground.province], ground.cover): wrapped(
            map, shapely.union_all([how.of(_near(map, part, middle)) for part in shapes(map)[ground].geoms])
        )
        for ground in grounds_of(map, provinces)
    }
    result = replace(map, provinces=listing)
    if not copy:
        left = shapely.union_all([outline(map, id) for id in provinces])
        result = _stamped(result, [share for hole in polygons(left) for share in _shares(map, hole, ids)])
    result = _stamped(result, list(landing.items()))
    if lost := sorted(listing.keys() - border_arcs(result).keys()):
        names = listed([listing[id].name for id in lost[:5]])
        raise EditRefused(
            f"That would leave nothing of {names}.", on_grid(how.of(shapely.Point(middle)).centroid)
        )
    if result.arcs == map.arcs:
        raise EditRefused("That would change nothing.")
    result = _Carrier(map, ids, how, copy).carried(result)
    return without_point_contacts(map, without_scraps(map, result, ids.values()))


def _middle(map: Map, provinces: Collection[str]) -> Point:
    return pole(map, max(sorted(provinces), key=lambda id: outline(map, id).area))


def _near(map: Map, geometry: BaseGeometry, middle: Point) -> BaseGeometry:
    """On a wrapping map, the copy of a shape that is nearest to a place."""
    width = map.wrap_width
    return (
        translate(geometry, width * round((middle[0] - geometry.centroid.x) / width)) if width else geometry
    )


def _shares(map: Map, hole: Polygon, leaving: Collection[str]) -> list[tuple[Ground, BaseGeometry]]:
    """Share out a hole among the grounds around it. Each takes what is nearest to it."""
    rim = [
        (outer, line_of(arc))
        for arc in arcs_within(map, hole.bounds)
        for inner, outer in ((arc.left, arc.right), (arc.right, arc.left))
        if inner.province in leaving and outer.province not in leaving and outer != OFF_PAGE
        if hole.covers(line_of(arc))
    ]
    if not rim:
        return [(LAKE, hole)]
    seas = [(ground, line) for ground, line in rim if is_water(map, ground) and ground.cover is Cover.OWN]
    step = unit_size(map) / 2
    sites: dict[Point, Ground] = {}
    for ground, line in seas or rim:
        # The same distance from each end, so that the new borders start at the old junctions.
        inset = min(step / 8, line.length / 3)
        stops = np.linspace(inset, line.length - inset, math.ceil(line.length / step) + 1)
        sites |= {on_grid(point): ground for point in shapely.line_interpolate_point(line, stops)}
    if len(set(sites.values())) == 1:
        return [(next(iter(sites.values())), hole)]
    cells = shapely.voronoi_polygons(shapely.multipoints(list(sites)), extend_to=hole, ordered=True).geoms
    grounds = sorted(set(sites.values()))
    regions = [
        shapely.union_all([cell for cell, own in zip(cells, sites.values(), strict=True) if own == ground])
        for ground in grounds
    ]
    return [(ground, region.intersection(hole)) for ground, region in zip(grounds, regions, strict=True)]


def _stamped(map: Map, stamps: Sequence[tuple[Ground, BaseGeometry]]) -> Map:
    """Give several areas, which do not overlap, each to its ground."""
    parts = [(ground, part) for ground, area in stamps for part in polygons(area)]
    tree = shapely.STRtree([part for _, part in parts])
    # A point on each arc beneath, since a ground that is wholly covered meets no new line.
    arcs = arcs_within(map, tuple(shapely.total_bounds(tree.geometries)))
    beneath = [side for arc in arcs for side in (arc.left, arc.right) if side != OFF_PAGE]
    islands = [part for ground in sorted(set(beneath)) for part in shapes(map)[ground].geoms]
    points = shapely.point_on_surface(islands)
    covered = points[np.unique(tree.query(points, predicate="intersects")[0])]
    cutter = shapely.GeometryCollection([*shapely.get_parts(shapely.boundary(tree.geometries)), *covered])

    def relabel(faces: list[Face]) -> list[Ground]:
        hits = dict(tree.query([face.inside for face in faces], predicate="intersects").T.tolist())
        return [parts[hits[i]][0] if i in hits else face.ground for i, face in enumerate(faces)]

    return recut(map, cutter, relabel, _ROUNDING)


class _Carrier:
    """Brings along the positions, crossings, units and landscape of the provinces that move."""

    def __init__(self, before: Map, ids: Mapping[str, str], how: Transform, copy: bool) -> None:
        self._before, self._ids, self._how, self._copy = before, ids, how, copy
        self._middle = _middle(before, ids)

    def carried(self, after: Map) -> Map:
        before, ids = self._before, self._ids
        rest = update_references(before, after if self._copy else self._without_own(after))
        layouts = {ids[id]: self._layout(layout) for id, layout in before.layouts.items() if id in ids}
        canals = (Canal(ids[c.province], self._path(c.path)) for c in before.canals if c.province in ids)
        straits = (
            Strait(ids[s.first], ids[s.second]) for s in before.straits if self._all(s.first, s.second)
        )
        landscape = (d for d in before.decorations if isinstance(d, Landscape) and self._lies_on(d))
        rest = replace(
            rest,
            layouts={**rest.layouts, **layouts},
            canals=(*rest.canals, *canals),
            straits=(*rest.straits, *straits),
            decorations=(*rest.decorations, *map(self._landscape, landscape)),
        )
        takes = self._all if self._copy else self._any
        barriers = (
            replace(b, first=self._location(rest, b.first), second=self._location(rest, b.second))
            for b in before.barriers
            if takes(b.first, b.second)
        )
        arrows = (self._arrow(rest, arrow) for arrow in before.arrows if takes(arrow.start, arrow.end))
        rest = replace(rest, barriers=(*rest.barriers, *barriers), arrows=(*rest.arrows, *arrows))
        if not self._copy:
            staying = {province_of(unit.at): unit for unit in rest.setup.units}
            units = (
                unit._replace(at=self._location(rest, unit.at))
                if self._any(unit.at)
                else staying[province_of(unit.at)]
                for unit in before.setup.units
            )
            own = (crossing for crossing in before.setup.variant.crossings if self._any(*crossing.between))
            variant = replace(rest.setup.variant, crossings=(*rest.setup.variant.crossings, *own))
            rest = replace(rest, setup=replace(rest.setup, units=tuple(units), variant=variant))
        # This drops whatever lay on a border that is no more.
        return update_references(rest, rest, ids.values())

    def _without_own(self, map: Map) -> Map:
        variant = map.setup.variant
        crossings = tuple(crossing for crossing in variant.crossings if not self._any(*crossing.between))
        return replace(
            map,
            layouts={id: layout for id, layout in map.layouts.items() if not self._any(id)},
            canals=tuple(canal for canal in map.canals if not self._any(canal.province)),
            straits=tuple(s for s in map.straits if not self._any(s.first, s.second)),
            arrows=tuple(arrow for arrow in map.arrows if not self._any(arrow.start, arrow.end)),
            barriers=tuple(b for b in map.barriers if not self._any(b.first, b.second)),
            decorations=tuple(thing for thing in map.decorations if not self._lies_on(thing)),
            setup=replace(map.setup, variant=replace(variant, crossings=crossings)),
        )

    def _any(self, *locations: str) -> bool:
        return any(province_of(at) in self._ids for at in locations)

    def _all(self, *locations: str) -> bool:
        return all(province_of(at) in self._ids for at in locations)

    def _lies_on(self, thing: Decoration) -> bool:
        """Whether it is landscape, and most of it is in the provinces that move."""
        points = points_of(thing)[:: len(points_of(thing)) // 10 + 1] if isinstance(thing, Landscape) else ()
        return 2 * sum(ground_at(self._before, point).province in self._ids for point in points) > len(points)

    def _path(self, path: Sequence[Place]) -> tuple[Point, ...]:
        """It starts on the page, and may run off it only over the edge of a wrapping map."""
        map = self._before
        points = shapely.get_coordinates(self._how.of(_near(map, shapely.multipoints(path), self._middle)))
        points[:, 0] += on_page(map, points[0])[0] - points[0, 0]
        low, high = (-math.inf, math.inf) if map.wraps else (0, map.size[0])
        return tuple(on_grid(point) for point in np.clip(points, (low, 0), (high, map.size[1])).tolist())

    def _point(self, point: Place) -> Point:
        return self._path([point])[0]

    def _landscape(self, thing: Landscape) -> Landscape:
        return replace(thing, path=self._path(thing.path))

    def _layout(self, layout: Layout) -> Layout:
        across, down = self._how.factors
        names = tuple((name, self._point(point)) for name, point in layout.coast_names)
        if min(abs(across), abs(down)) < 1:
            return Layout(coast_names=names, centre=layout.centre and self._point(layout.centre))
        return Layout(
            layout.name and self._point(layout.name),
            layout.name_angle if across * down > 0 else -layout.name_angle,
            layout.unit and self._point(layout.unit),
            layout.centre and self._point(layout.centre),
            names,
            tuple((name, self._point(point)) for name, point in layout.coast_units if name in dict(names)),
        )

    def _location(self, after: Map, at: str) -> str:
        """The same coast, whatever it is called now."""
        id = province_of(at)
        if id not in self._ids:
            return at
        old = [coast for coast in coasts(self._before, id) if coast.name == coast_of(at) != ""]
        return (
            coast_location(after, self._ids[id], self._point(old[0].point))
            if old
            else location(self._ids[id], "")
        )

    def _arrow(self, after: Map, arrow: Arrow) -> Arrow:
        """An arrow with one end left behind is straightened."""
        path = self._path(arrow.path)
        if not self._all(arrow.start, arrow.end):
            start = path[0] if self._any(arrow.start) else arrow.path[0]
            end = path[-1] if self._any(arrow.end) else arrow.path[-1]
            path = start, on_grid(_near(after, shapely.Point(end), start).centroid)
        return replace(
            arrow, start=self._location(after, arrow.start), end=self._location(after, arrow.end), path=path
        )
