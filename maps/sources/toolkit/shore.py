"""Land and lakes, generalised as an atlas would draw them at the page's scale."""

import shapely
from shapely import LineString, MultiPolygon, Point, Polygon
from shapely.affinity import scale, translate
from shapely.geometry.base import BaseGeometry

from maps.sources.toolkit.lines import curve, polygons, wandering
from maps.sources.toolkit.recipe import Channel, Coast
from maps.sources.toolkit.sheet import Sheet


def _offset(geometry: BaseGeometry, *distances: float) -> BaseGeometry:
    for distance in distances:
        geometry = geometry.buffer(distance, quad_segs=4).simplify(abs(distance) / 20)
    return geometry


def _band(sheet: Sheet, channel: Channel) -> BaseGeometry:
    places = sheet.places(channel.course)
    spine = LineString(curve(places)) if len(places) > 1 else Point(places[0])
    rough = wandering(shapely.get_coordinates(spine.buffer(channel.width / 2).boundary), 0.55)
    return Polygon(rough).buffer(0)


def _without_pools(island: Polygon, smallest: float) -> Polygon:
    return Polygon(island.exterior, [ring for ring in island.interiors if Polygon(ring).area > smallest])


def _kept_apart(islands: list[Polygon], coast: Coast) -> list[Polygon]:
    """The smaller of two islands gives way, so that the water between them can be seen."""
    islands = sorted(islands, key=lambda island: -island.area)
    moats = [_offset(island, 2 * coast.detail) for island in islands]
    tree = shapely.STRtree(moats)
    kept = []
    for rank, island in enumerate(islands):
        larger = [moats[i] for i in sorted(tree.query(island, predicate="intersects")) if i < rank]
        if larger:
            near = shapely.union_all(shapely.intersection(larger, island.envelope))
            kept += polygons(_offset(island.difference(near), -coast.detail, coast.detail))
        else:
            kept.append(island)
    return [island for island in kept if island.area >= coast.smallest_island]


def _with_liberties(sheet: Sheet, coast: Coast, islands: list[Polygon]) -> list[Polygon]:
    tree = shapely.STRtree(islands)
    drawn = list(islands)
    for liberty in coast.liberties.values():
        at = Point(sheet.places(liberty.at)[0])
        i = tree.nearest(at)
        drawn[i] = translate(scale(islands[i], liberty.scale, liberty.scale, origin=at), *liberty.shift)
    return drawn


def draw_land(sheet: Sheet, coast: Coast) -> MultiPolygon:
    """It runs a little past the page's edges."""
    detail = coast.detail
    margin = sheet.box.buffer(20, join_style="mitre")
    surveyed = _with_liberties(sheet, coast, polygons(sheet.drawn(sheet.land).intersection(margin)))
    islets = [_band(sheet, islet) for islet in coast.islets.values()]
    real = shapely.union_all([*surveyed, *islets]).simplify(detail / 5)
    channels = shapely.union_all([_band(sheet, channel) for channel in coast.channels.values()])
    omitted = shapely.multipoints(sheet.places(coast.omit))
    islands = []
    for island in polygons(real):
        if island.area >= coast.smallest_island and not island.intersects(omitted):
            closed = _offset(island, detail, -detail).difference(channels)
            opened = _offset(closed, -detail * 0.9, detail * 0.8)
            islands += [_without_pools(part, 20 * coast.smallest_island) for part in polygons(opened)]
    return MultiPolygon(list(shapely.simplify(_kept_apart(islands, coast), detail / 7)))


def draw_lakes(sheet: Sheet, coast: Coast, land: BaseGeometry) -> MultiPolygon:
    named = [lake for lake in sheet.features("lakes") if lake.facts["name"] in coast.lakes]
    if missing := set(coast.lakes) - {lake.facts["name"] for lake in named}:
        raise ValueError(f"no such lakes: {sorted(missing)}")
    water = shapely.union_all([sheet.drawn(lake.shape) for lake in named])
    water = _offset(water, coast.detail * 1.2, -coast.detail * 2, coast.detail)
    inland = water.difference(land.boundary.intersection(water.buffer(5)).buffer(3 * coast.detail))
    return MultiPolygon(
        [Polygon(lake.exterior) for lake in polygons(inland) if lake.area >= 2 * coast.smallest_island]
    )
