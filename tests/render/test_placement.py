from contextlib import suppress
from dataclasses import replace

import pytest
from PySide6.QtCore import QPointF
from shapely import Point, affinity, box

from marchland.board import Province, Terrain
from marchland.game.view import Scene
from marchland.mapmodel import edits
from marchland.mapmodel.build import arcs_from_shapes, blank
from marchland.mapmodel.coasts import coasts
from marchland.mapmodel.decorations import Face
from marchland.mapmodel.model import Ground, Layout, Look, Map
from marchland.mapmodel.shapes import outline
from marchland.render.dirty_regions import changed_region
from marchland.render.drawing import Drawing
from marchland.render.placement.placer import Placer
from marchland.render.primitives import circle
from tests.mapmodel.author import Author
from tests.maps_by_hand import at, sketch
from tests.render.sample import sample


def island(shape, name, /, **layout):
    provinces = {"ISL": Province("ISL", name, supply_centre=True), "SEA": Province("SEA", "Sea", Terrain.SEA)}
    arcs = arcs_from_shapes((3000, 3000), [(shape, Ground("ISL"))], Ground("SEA"))
    return Drawing(
        Map((3000, 3000), arcs, provinces, layouts={"ISL": Layout(**layout)}, look=Look(unit_size=100))
    )


def covered(drawing):
    """The names that lie over any unit's place or any centre."""
    positions, unit = {id: drawing.positions(id) for id in drawing.map.provinces}, drawing.unit
    passable = [
        s for id, s in positions.items() if drawing.map.provinces[id].terrain is not Terrain.IMPASSABLE
    ]
    discs = [circle(at, 0.4 * unit) for s in passable for at in (s.unit, *s.fleets.values())]
    discs += [circle(s.centre, 0.22 * unit) for s in passable if s.centre]
    frames = {id: s.name.frame for id, s in positions.items()}
    return [id for id, frame in frames.items() if any(frame.intersects(disc) for disc in discs)]


def test_on_the_standard_map_no_name_covers_anything_and_every_unit_is_at_home(standard):
    drawing = Drawing(standard)
    assert covered(drawing) == []
    assert [
        id
        for id in standard.provinces
        if not outline(standard, id).contains(Point(drawing.unit_position(id)))
    ] == []


def test_with_nothing_placed_by_hand_names_stay_inside_and_most_are_in_full(standard):
    drawing = Drawing(replace(standard, layouts={}, decorations=()))
    names = {id: drawing.positions(id).name for id in standard.provinces}
    assert covered(drawing) == []
    assert all(drawing.province_path(id).contains(QPointF(*name.at)) for id, name in names.items())
    assert sum(drawing.positions(id).overflows for id in names) <= 5
    assert sum(name.lines[0].upper() == id for id, name in names.items()) <= 10


def test_a_name_wraps_then_tilts_then_gives_way_to_the_abbreviation():
    def name(shape):
        drawing = island(shape, "Upper Volta")
        assert drawing.province_path("ISL").contains(drawing.positions("ISL").name.frame)
        assert covered(drawing) == []
        return drawing.positions("ISL").name

    roomy, narrow = name(box(1000, 1000, 1600, 1500)), name(box(1000, 1000, 1260, 1400))
    assert (roomy.lines, roomy.angle) == (("Upper Volta",), 0)
    assert (narrow.lines, narrow.angle) == (("Upper", "Volta"), 0)
    assert name(affinity.rotate(box(1000, 1000, 1800, 1100), 40)).angle == pytest.approx(40, abs=4)
    assert name(box(1000, 1000, 1130, 1220)).lines == ("Isl",)


def test_a_name_is_set_smaller_before_it_is_cut_short():
    roomy, tight = (
        island(box(1000, 1000, 1000 + w, 1210), "Rumania").positions("ISL").name for w in (400, 220)
    )
    assert tight.lines == roomy.lines == ("Rumania",)
    assert tight.size < 0.8 * roomy.size


def test_the_name_of_a_broad_land_keeps_to_its_middle():
    x, y = island(box(900, 900, 2100, 2100), "Broad").positions("ISL").name.at
    assert max(abs(x - 1500), abs(y - 1500)) < 250


@pytest.mark.parametrize("seed", range(2))
def test_places_that_are_carried_over_an_edit_are_those_found_afresh(seed):
    author, old = Author(seed), Drawing(edits.add_power(blank((8000, 6000)), "Red"))
    for _ in range(60):
        with suppress(edits.EditRefused):
            new = Drawing(author.edit(old.map))
            changed_region(old, new)
            afresh = Placer(new.map, new.unit, {})
            assert [id for id in new.map.provinces if new.positions(id) != afresh.positions(id)] == []
            old = new


def test_in_a_speck_the_unit_stays_and_the_rest_stands_clear():
    drawing = island(box(1000, 1000, 1020, 1020), "Speck")
    assert outline(drawing.map, "ISL").contains(Point(drawing.unit_position("ISL")))
    assert covered(drawing) == []


def test_a_layout_is_honoured():
    positions = island(
        box(500, 500, 2000, 2000),
        "Isle",
        name=(900, 900),
        name_angle=30,
        unit=(1500, 1500),
        centre=(700, 1800),
    ).positions("ISL")
    assert (positions.name.at, positions.name.angle, positions.unit, positions.centre) == (
        (900, 900),
        30,
        (1500, 1500),
        (700, 1800),
    )


@pytest.mark.parametrize("other", ["unit", "centre"])
def test_a_name_placed_on_a_unit_or_a_centre_steps_aside(other):
    drawing = island(box(500, 500, 2000, 2000), "Isle", name=(900, 900), **{other: (910, 900)})
    assert covered(drawing) == []
    assert Point(drawing.positions("ISL").name.at).distance(Point(900, 900)) < 100


def test_each_named_coast_has_its_fleet_and_its_tag():
    map = sample()
    positions = Drawing(map).positions("COR")
    assert [tag.lines for tag in positions.tags] == [("NC",), ("SC",)]
    for coast, tag in zip(coasts(map, "COR"), positions.tags, strict=True):
        assert coast.lines.distance(Point(positions.fleets[coast.name])) < 300
        assert coast.lines.distance(Point(tag.at)) < 300
    moved = Drawing(sample(layouts={"COR": Layout(coast_units=(("SC", (4500, 6100)),))}))
    assert moved.unit_position("COR/SC") == (4500, 6100)


def test_a_seas_name_steps_aside_for_an_arrow_that_is_drawn_over_it():
    map = sketch("""
        WES sea sea sea EAS
        WES sea sea sea EAS
        WES sea sea sea EAS
    """)
    before = Drawing(map, Scene())
    y = round(before.positions("SEA").name.at[1])
    after = Drawing(edits.add_arrow(map, [(at(0.5, 0)[0], y), (at(4.5, 0)[0], y)]), Scene())
    changed_region(before, after)
    box = after.positions("SEA").name.frame.boundingRect()
    assert not box.top() <= y <= box.bottom()


def test_sea_names_are_italic_and_a_scene_may_rename():
    drawing = Drawing(sample(), Scene(names={"ALD": "Freedonia"}))
    assert drawing.positions("NTH").name.face is Face.ITALIC
    assert (drawing.positions("ALD").name.lines, drawing.positions("ALD").name.face) == (
        ("Freedonia",),
        Face.ROMAN,
    )


@pytest.mark.parametrize("name", ["", " ", "-", "a " * 300, "日本\n海", "<b>&amp;"])
def test_any_name_finds_a_place(name):
    assert covered(island(box(1000, 1000, 1500, 1500), name)) == []
