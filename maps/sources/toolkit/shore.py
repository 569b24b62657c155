"""Land and lakes, generalised as an atlas would draw them at the page's scale."""

import shapely
from shapely import LineString, MultiPolygon, Point, Polygon
from shapely.affinity import scale, translate
from shapely.geometry.base import BaseGeometry

from maps.sources.toolkit.freehand import wandering
from maps.sources.toolkit.recipe import Channel, Coast
from maps.sources.toolkit.sheet import Sheet
from marchland.mapgen.geometry import Resolution, generalise_lakes, generalise_land, spline
from marchland.mapmodel.shapes import polygons_in


def _band(sheet: Sheet, channel: Channel) -> BaseGeometry:
    places = sheet.places(channel.course)
    spine = LineString(spline(places)) if len(places) > 1 else Point(places[0])
    rough = wandering(shapely.get_coordinates(spine.buffer(channel.width / 2).boundary), 0.55)
    return Polygon(rough).buffer(0)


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
    surveyed = _with_liberties(sheet, coast, polygons_in(sheet.drawn(sheet.land).intersection(margin)))
    islets = [_band(sheet, islet) for islet in coast.islets.values()]
    real = shapely.union_all([*surveyed, *islets]).simplify(detail / 5)
    channels = shapely.union_all([_band(sheet, channel) for channel in coast.channels.values()])
    omitted = shapely.multipoints(sheet.places(coast.omit))
    islands = [island for island in polygons_in(real) if not island.intersects(omitted)]
    return generalise_land(islands, channels, Resolution(detail, coast.smallest_island, 2 * detail))


def draw_lakes(sheet: Sheet, coast: Coast, land: BaseGeometry) -> MultiPolygon:
    named = [lake for lake in sheet.features("lakes") if lake.facts["name"] in coast.lakes]
    if missing := set(coast.lakes) - {lake.facts["name"] for lake in named}:
        raise ValueError(f"no such lakes: {sorted(missing)}")
    water = shapely.union_all([sheet.drawn(lake.shape) for lake in named])
    return generalise_lakes(water, land, Resolution(coast.detail, coast.smallest_island, 2 * coast.detail))
