"""Small maps made of rectangles, for tests."""

from shapely import box

from marchland.board import Province, Terrain
from marchland.mapmodel.build import arcs_from_shapes
from marchland.mapmodel.model import Ground, Look, Map

CELL = 1000
ISTHMUS = """
    n n n
    A B C
    s s s
"""


def sketch(picture, **changes):
    """A map from rows of words, one cell each. Capitals are land, small letters sea, `#X` impassable."""
    rows = [row.split() for row in picture.strip().splitlines()]
    provinces, stack = {}, []
    for y, row in enumerate(rows):
        for x, word in enumerate(row):
            id = word.strip("#").upper()
            terrain = Terrain.IMPASSABLE if "#" in word else Terrain.SEA if word.islower() else Terrain.LAND
            provinces[id] = Province(id, f"{id.title()}land", terrain)
            stack.append((cells(x, y, x + 1, y + 1), Ground(id)))
    size = (len(rows[0]) * CELL, len(rows) * CELL)
    arcs = arcs_from_shapes(size, stack, stack[0][1])
    return Map(size, arcs, provinces, **{"look": Look(unit_size=300), **changes})


def cells(*bounds):
    return box(*(value * CELL for value in bounds))


def at(x, y):
    return round(x * CELL), round(y * CELL)
