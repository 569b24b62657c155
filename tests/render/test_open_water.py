from dataclasses import replace

from PySide6.QtCore import QPointF
from shapely import box

from marchland.board import Province, Terrain
from marchland.mapmodel.build import arcs_from_shapes
from marchland.mapmodel.model import LAKE, Ground, Look, Map
from marchland.render.dirty_regions import changed_region
from marchland.render.drawing import Drawing
from tests.render.pixels import at, differing, still

SIZE = (6000, 3000)
ICE, POND, OPEN = (3000, 300), (3000, 1600), (600, 2700)


def world(wraps=True):
    """A continent from north to south, with a lake, an ocean on both sides, nobody's water in the north."""
    shapes = [
        (box(2000, 0, 4500, 3000), Ground("LAN")),
        (box(1000, 0, 4000, 600), LAKE),
        (box(2500, 1200, 3500, 2000), LAKE),
    ]
    provinces = [Province("LAN", "Land", Terrain.LAND), Province("OCE", "Ocean", Terrain.SEA)]
    return Map(
        size=SIZE,
        arcs=arcs_from_shapes(SIZE, shapes, Ground("OCE")),
        provinces={province.id: province for province in provinces},
        wraps=wraps,
        look=Look(unit_size=150),
    )


def test_a_sea_that_crosses_the_seam_is_named_on_both_sides():
    positions = Drawing(world()).positions("OCE")
    west, east = sorted((positions.name, *positions.repeated_names), key=lambda name: name.at)
    assert west.lines == east.lines == ("Ocean",)
    assert west.at[0] < 2000 and east.at[0] > 4500
    assert Drawing(world(wraps=False)).positions("OCE").repeated_names == ()


def test_water_that_is_out_of_play_differs_from_the_sea_that_it_meets_but_a_lake_does_not():
    pixels = still(Drawing(world()))
    assert differing(at(pixels, ICE), at(pixels, OPEN), tolerance=8)
    assert not differing(at(pixels, POND), at(pixels, OPEN), tolerance=1)


def test_it_is_drawn_again_when_it_ceases_to_meet_a_sea():
    old = world()
    new = replace(old, provinces={**old.provinces, "OCE": Province("OCE", "Ocean", Terrain.LAND)})
    region = changed_region(Drawing(old), Drawing(new))
    assert any(rect.contains(QPointF(*ICE)) for rect in region)
