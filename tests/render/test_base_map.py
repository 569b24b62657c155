from dataclasses import replace
from itertools import combinations

import numpy as np
import pytest
from PySide6.QtGui import QColor

from marchland.board import Terrain
from marchland.game.view import Scene
from marchland.mapmodel import edits
from marchland.mapmodel.model import Arc, Arrow, Barrier, Layout, Look
from marchland.mapmodel.palette import THEMES
from marchland.mapmodel.shapes import arcs_of
from marchland.render.dirty_regions import changed_region
from marchland.render.drawing import Drawing, opening_scene
from marchland.render.primitives import Instance, corners
from tests.render.pixels import SCALE, at, differing, painted, still
from tests.render.sample import UNIT, sample

MAP = sample()
SCENE = opening_scene(MAP)


def rgb(colour):
    return list(QColor(colour).getRgb()[:3])


@pytest.mark.parametrize("theme", THEMES)
def test_each_ground_has_its_themes_colour(theme):
    pixels, palette = still(Drawing(sample(look=Look(theme, unit_size=UNIT)))), THEMES[theme].palette
    for place, colour in (
        ((600, 600), palette.sea),
        ((5900, 5000), palette.land),
        ((9000, 7000), palette.scenery),
    ):
        assert at(pixels, place)[:3].tolist() == rgb(colour)


def test_an_authors_colour_replaces_the_themes():
    pixels = still(Drawing(sample(look=Look(colours={"sea": "#123456"}, unit_size=UNIT))))
    assert at(pixels, (600, 600))[:3].tolist() == rgb("#123456")


@pytest.mark.parametrize("map", [MAP, sample(layouts={"ISL": Layout(name=(8000, 900), centre=(100, 100))})])
def test_tiles_join_with_no_seam(map):
    drawing = Drawing(map, SCENE)
    rows = [
        [painted(drawing.paint_base_map, (x, y, 75, 80)) for x in range(0, 600, 75)]
        for y in range(0, 400, 80)
    ]
    assert not differing(np.vstack([np.hstack(row) for row in rows]), still(drawing), 48).any()


def test_only_what_is_seen_is_laid_out(standard):
    drawing = Drawing(standard, opening_scene(standard))
    assert {
        item.text
        for item in drawing.base_map_items(drawing.positions("POR").name.frame.boundingRect(), 0.1)
        if getattr(item, "text", "")
    } == {"Portugal"}


def test_from_far_off_there_are_units_and_centres_but_no_names():
    drawing = Drawing(MAP, SCENE)
    items = list(drawing.base_map_items(drawing.page, 3 / UNIT))
    assert not any(getattr(item, "text", "") for item in items)
    assert sum(isinstance(item, Instance) and item.at != (0, 0) for item in items) == 3
    assert painted(drawing.paint_pieces, (0, 0, 90, 60), 3 / UNIT)[..., 3].any()


def test_drawings_of_one_map_share_their_places():
    assert Drawing(MAP).placer is Drawing(MAP, SCENE).placer
    assert Drawing(MAP).placer is not Drawing(MAP, Scene(names={"ALD": "Other"})).placer


def _border_moved(map):
    arc = next(arc for arc in arcs_of(map, "COR") if "DUN" in (arc.left.province, arc.right.province))
    bent = Arc.between([arc.points[0], (5600, 4000), arc.points[-1]], arc.left, arc.right)
    return replace(map, arcs=map.arcs - {arc} | {bent})


CHANGES = {
    "border": (_border_moved(MAP), SCENE),
    "terrain": (edits.set_properties(MAP, ["BRE"], terrain=Terrain.SEA), SCENE),
    "name": (edits.set_properties(MAP, ["FEN"], name="A Much Longer Name"), SCENE),
    "centre": (edits.set_properties(MAP, ["FEN"], supply_centre=True), SCENE),
    "layout": (sample(layouts={"ISL": Layout(name=(8000, 900))}), SCENE),
    "canal": (sample(canals=()), SCENE),
    "strait": (sample(straits=()), SCENE),
    "barrier": (sample(barriers=(Barrier("ALD", "COR", armies=False),)), SCENE),
    "arrow": (sample(arrows=(replace(MAP.arrows[0], one_way=True),)), SCENE),
    "owner": (MAP, replace(SCENE, owners={**SCENE.owners, "COR": "RED"})),
    "faded": (MAP, replace(SCENE, faded=frozenset({"ALD"}))),
    "shown name": (MAP, replace(SCENE, names={"ALD": "Freedonia"})),
}


@pytest.mark.parametrize("change", CHANGES)
def test_a_change_shows_and_lies_within_the_changed_region(change):
    old, new = Drawing(MAP, SCENE), Drawing(*CHANGES[change])
    different, covered = differing(still(old), still(new), 4), np.zeros((400, 600), bool)
    for box in changed_region(old, new):
        x0, y0, x1, y1 = (round(side * SCALE) for side in corners(box))
        covered[max(y0 - 2, 0) : y1 + 2, max(x0 - 2, 0) : x1 + 2] = True
    assert different.any()
    assert not (different & ~covered).any()
    assert covered.mean() < 0.6


def test_orders_change_nothing_still_and_a_theme_everything():
    assert changed_region(Drawing(MAP, SCENE), Drawing(MAP, replace(SCENE, pieces=()))) == []
    assert changed_region(Drawing(MAP), Drawing(sample(look=Look("night", unit_size=UNIT)))) is None


def test_arrows_that_differ_in_their_rules_look_different():
    changes = [{}, {"one_way": True}, {"armies": False}, {"fleets": False}, {"retreats": False}]
    pictures = [still(Drawing(sample(arrows=(replace(MAP.arrows[0], **change),)))) for change in changes]
    assert all(differing(a, b).any() for a, b in combinations(pictures, 2))


def test_a_wrapping_map_has_no_edge_east_or_west_and_its_arrows_come_round():
    arrow = Arrow("FEN", "BRE", ((10000, 5000), (13800, 5000)))
    pixels = still(Drawing(sample(wraps=True, arrows=(arrow,))))
    assert pixels[40, [0, -1], :3].tolist() == [rgb(THEMES["atlas"].palette.sea)] * 2
    red, _, blue, _ = at(pixels, (500, 5000))
    assert red > blue + 60


def test_a_centre_shows_its_owner():
    scenes = [Scene(owners=owners) for owners in ({}, {"COR": "RED"}, {"COR": "BLUE"})]
    drawings = [Drawing(MAP, scene) for scene in scenes]
    x, y = drawings[0].positions("COR").centre
    box = (round(x / 4 + 0.15 * UNIT / 4), round(y / 4), 1, 1)
    colours = [painted(drawing.paint_base_map, box, 1 / 4)[0, 0, :3].tolist() for drawing in drawings]
    assert min(colours[0]) > 240
    assert colours[1:] == [rgb(power.colour) for power in MAP.setup.powers]
