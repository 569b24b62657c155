import msgspec
import numpy as np
import pytest

from maps.sources.build import SOURCES
from maps.sources.toolkit.assemble import assemble
from maps.sources.toolkit.recipe import Recipe, read_recipe
from maps.sources.toolkit.warp import Warp
from marchland.bundled import map_path
from marchland.formats import native
from marchland.mapmodel.derive import derive

IBERIA = {
    "title": "Iberia",
    "author": "",
    "notes": "",
    "powers": {},
    "mainlands": "-4,40",
    "page": {
        "size": [300, 150],
        "projection": "+proj=laea +lat_0=40 +lon_0=-5",
        "frame": [-600, -100, 300, 500],
        "window": [-14, 37, 1, 46],
        "unit_size": 20,
        "sea_stiffness": 1,
        "zones": [],
    },
    "coast": {"detail": 1, "smallest_island": 20},
    "sea_borders": {"BIS ATL": "-8,43.3 -9,44 -10,46"},
    "provinces": {
        "POR": {"name": "Portugal", "regions": "PRT"},
        "SPA": {"name": "Spain", "regions": "ESP FRA"},
        "GAL": {"name": "Galicia", "regions": "ESP: Galicia"},
        "ATL": {"name": "Atlantic", "sea": "-11,41"},
        "BIS": {"name": "Biscay", "sea": "-5,44.1"},
    },
}


def test_a_recipe_becomes_the_board_that_its_geography_gives():
    board = derive(assemble(msgspec.convert(IBERIA, Recipe)))
    assert board.army_links["GAL"] == {"POR", "SPA"}
    assert board.fleet_links["ATL"] == {"BIS", "GAL", "POR"}
    assert board.fleet_links["BIS"] == {"ATL", "GAL", "SPA"}


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"provinces": IBERIA["provinces"] | {"GAL": {"name": "", "regions": "ESP: Galizia"}}}, "Galizia"),
        ({"sea_borders": {}}, "ATL and BIS"),
    ],
)
def test_a_faulty_recipe_is_refused(change, message):
    with pytest.raises(ValueError, match=message):
        assemble(msgspec.convert(IBERIA | change, Recipe))


@pytest.mark.parametrize("name", ["standard", "ww2-1931"])
def test_the_built_map_has_its_recipes_facts(name):
    recipe, built = read_recipe(SOURCES / name), native.read(map_path(name))
    stated = {
        id: (entry.name, entry.owner, bool(entry.centre), recipe.aliases.get(id, ()))
        for id, entry in recipe.provinces.items()
    }
    assert {id: (p.name, p.owner, p.supply_centre, p.aliases) for id, p in built.provinces.items()} == stated


def test_the_warp_enlarges_what_is_asked_and_keeps_the_seam_shut():
    scale = np.ones((30, 60))
    scale[8:16, 4:14] = 2
    warp = Warp(scale, np.ones_like(scale), wraps=True)
    left, right, west, east = warp(np.array([(0.1, 0.4), (0.2, 0.4), (0, 0.3), (1 - 1e-9, 0.3)]))
    assert right[0] - left[0] > 0.12
    assert east - west == pytest.approx([1, 0], abs=1e-6)
