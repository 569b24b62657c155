"""A small map with one of everything."""

from dataclasses import replace

from shapely import Point, box

from marchland.board import Power, Province, Setup, Terrain, Unit
from marchland.formats import game
from marchland.mapmodel.build import arcs_from_shapes
from marchland.mapmodel.model import LAKE, SCENERY, Arrow, Barrier, Canal, Ground, Look, Map, Strait

SIZE = (12000, 8000)
UNIT = 400


def sample(**changes):
    land = {
        "ALD": ("Aldmark", box(1500, 2000, 4000, 4000)),
        "BRE": ("Brenn Valley", box(1500, 4000, 4000, 6000)),
        "COR": ("Corrin", box(4000, 2000, 6500, 6000)),
        "DUN": ("Dunmoor", box(6500, 2000, 8500, 6000)),
        "ESK": ("Eskdale", box(8500, 2000, 10500, 4000)),
        "FEN": ("Fenwick", box(8500, 4000, 10500, 6000)),
        "ISL": ("Isle", Point(3000, 7000).buffer(700)),
    }
    provinces = {id: Province(id, name) for id, (name, _) in land.items()}
    for id, power in (("ALD", "RED"), ("ESK", "BLUE")):
        provinces[id] = replace(provinces[id], supply_centre=True, home=power, owner=power)
    provinces["COR"] = replace(provinces["COR"], supply_centre=True)
    provinces["NTH"] = Province("NTH", "Northern Sea", Terrain.SEA)
    provinces["STH"] = Province("STH", "Southern Sea", Terrain.SEA)
    provinces["PEA"] = Province("PEA", "Peaks", Terrain.IMPASSABLE)
    stack = [
        (box(0, 4000, *SIZE), Ground("STH")),
        *((shape, Ground(id)) for id, (_, shape) in land.items()),
        (Point(4000, 4000).buffer(600), Ground("PEA")),
        (Point(9000, 7000).buffer(400), SCENERY),
        (Point(8500, 4000).buffer(250), LAKE),
    ]
    setup = Setup(
        title="Sample",
        powers=(Power("RED", "Redland", colour="#c8322b"), Power("BLUE", "Bluemark", colour="#2a3f9d")),
        units=(Unit("RED", "A", "ALD"), Unit("BLUE", "F", "ESK"), Unit("BLUE", "F", "COR/NC")),
    )
    whole = Map(
        SIZE,
        arcs_from_shapes(SIZE, stack, Ground("NTH")),
        provinces,
        setup,
        canals=(Canal("DUN", ((7000, 2000), (7200, 4000), (7000, 6000))),),
        straits=(Strait("ESK", "FEN"),),
        arrows=(Arrow("ISL", "BRE", ((2600, 6800), (2200, 6300), (2300, 5700))),),
        barriers=(Barrier("ALD", "COR"),),
        look=Look(unit_size=UNIT),
    )
    return replace(whole, **changes)


def played():
    """A game on it with one phase resolved, and an order of Redland's not yet resolved."""
    session = game.new(sample(), seed=1)
    session.give("RED", "A ALD - BRE")
    session.resolve()
    session.give("RED", "A BRE - ISL")
    return session
