"""Text, landscape, ornaments, pictures and off-board boxes, made and changed with the mouse."""

import numpy as np
import pytest
import shapely
from PIL import Image
from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QColor
from PySide6.QtWidgets import QDockWidget, QFileDialog

from marchland.board import Terrain
from marchland.bundled import resource
from marchland.formats import native
from marchland.mapmodel import edits
from marchland.mapmodel.decorations import Box, Cartouche, Compass, Flag, Labels, LandscapeKind, Legend
from marchland.mapmodel.edits.decorating import add_decorations, covered
from marchland.mapmodel.model import with_look
from marchland.mapmodel.shapes import ground_at
from marchland.mapmodel.validate import validation_error
from marchland.render.decorations import area_of
from tests.maps_by_hand import sketch
from tools.driving import choose, named, push, type_into

LAND = "n n n n n n \n n n n n n n \n A A B B s s \n A A B B s s"


@pytest.fixture
def author(edit):
    map = edits.set_properties(edits.add_power(sketch(LAND), "Red"), ["A"], owner="RED")
    return edit(with_look(map, unit_size=map.size[0] // 30))


@pytest.fixture
def at(author):
    """A place, by the sketch's columns and rows."""
    side = author.map.size[0] / 6
    return lambda x, y: (x * side, y * side)


@pytest.fixture
def offer_file(monkeypatch):
    return lambda path: monkeypatch.setattr(QFileDialog, "getOpenFileName", lambda *_: (str(path), ""))


def field(author, name, panel="Province"):
    dock = author.mode.findChild(QDockWidget, panel)
    dock.show()
    dock.raise_()
    return named(dock, name)


def corners(author, thing):
    return shapely.get_coordinates(area_of(author.map, thing))[:4].tolist()


def near(author, place, other):
    return np.allclose(place, other, atol=author.view.steps(2))


def test_text_is_typed_moved_turned_resized_retyped_and_deleted_each_in_one_step(author, at):
    first = author.map
    author.keys("Y")
    author.click(at(1, 0.5))
    author.type("Here <be> dragons")
    (text,) = author.map.decorations
    assert (text.words, text.colour, author.map.provinces) == (
        "Here <be> dragons",
        "sea_name",
        first.provinces,
    )
    author.keys("V")
    author.drag(at(1, 0.5), at(1.5, 1.5))
    assert near(author, author.map.decorations[0].path[0], at(1.5, 1.5))
    left, _, right, _ = np.array(corners(author, author.map.decorations[0]))
    author.drag(right.tolist(), (2 * right - left).tolist())
    (text,) = author.map.decorations
    assert near(author, corners(author, text)[0], left)
    assert near(author, corners(author, text)[2], 2 * right - left)
    x, y = text.path[0]
    author.drag((x, corners(author, text)[0][1] - author.view.steps(22)), (x + at(1, 0)[0], y))
    assert author.map.decorations[0].angle == 90
    author.double_click((x, y))
    author.type("Whales")
    assert author.map.decorations[0].words == "Whales"
    author.keys("Delete")
    assert author.map == first
    for _ in range(6):
        author.document.undo()
    assert author.map is first


def test_words_follow_a_drawn_curve_and_fill_it(author, at):
    author.keys("Y")
    author.drag(at(0.5, 1.5), at(1, 1), at(2, 1), at(2.5, 1.5))
    author.type("Frozen Ocean")
    (text,) = author.map.decorations
    area = area_of(author.map, text)
    assert all(
        area.dwithin(shapely.Point(at(*spot)), text.size) for spot in ((0.5, 1.5), (1.5, 1), (2.5, 1.5))
    )
    assert not area.intersects(shapely.Point(at(1.5, 1.5)))
    author.drag(text.path[2], at(1.5, 0.5))
    assert near(author, author.map.decorations[0].path[2], at(1.5, 0.5))
    type_into(field(author, "Size"), "9")
    push(author.mode, "On a curve")
    (text,) = author.map.decorations
    assert (text.size, len(text.path)) == (9 * author.map.grid, 1)


def test_typing_at_the_edge_of_the_view_leaves_the_map_still(author, at):
    author.view.zoom_by(1.05, glide=False)
    before = author.view.viewport
    author.keys("Y")
    author.click(before.to_page(QPointF(author.view.width() / 2, author.view.height() - 25)).toTuple())
    author.type("Low")
    author.view.settle()
    assert (len(author.map.decorations), author.view.viewport) == (1, before)


def test_every_tool_is_in_sight_on_a_laptop(author):
    author.mode.resize(1366, 640)
    for title in ("Select", "Province Rule", "Ornament"):
        author.button(title)
        assert author.view.tool.title == title


def test_a_compass_on_the_seam_is_dragged_by_either_half(edit):
    map = edits.set_wraps(sketch(LAND), True)
    width, height = map.size
    author = edit(add_decorations(map, [Compass((0, height // 4), width // 6)]))
    author.drag((0.97 * width, height / 4), (0.47 * width, height / 4))
    assert near(author, author.map.decorations[0].at, (width / 2, height / 4))


def test_escape_or_no_words_adds_no_text(author, at):
    author.keys("Y")
    author.click(at(1, 1))
    author.type("Lost", end=Qt.Key.Key_Escape)
    author.click(at(2, 1))
    author.type("  ")
    assert not author.map.decorations


def test_landscape_is_scenery_that_names_avoid_and_can_be_rubbed_out(author, at):
    board, name = author.board, author.view.drawing.positions("B").name
    author.keys("E")
    author.drag(at(0.2, 3.8), at(1, 3.5), at(1.2, 2))
    author.button("Mountains")
    author.drag((at(2.1, 0)[0], name.at[1]), (at(3.9, 0)[0], name.at[1]))
    river, mountains = author.map.decorations
    assert (river.kind, mountains.kind, author.board) == (LandscapeKind.RIVER, LandscapeKind.MOUNTAINS, board)
    assert not covered(mountains).intersects(shapely.Point(author.view.drawing.positions("B").name.at))
    author.button("Rub out")
    author.click(at(1.1, 2.75))
    assert [thing.kind for thing in author.map.decorations].count(LandscapeKind.RIVER) == 2
    author.button("Move")
    author.drag(mountains.path[0], np.add(mountains.path[0], at(0, 0.5)).tolist())
    assert near(author, author.map.decorations[-1].path[0], np.add(mountains.path[0], at(0, 0.5)))


def test_a_loop_of_forest_is_filled_and_none_grows_at_sea(author, at):
    author.keys("E", "3")
    author.drag(at(1, 0.5), at(3, 0.5))
    assert "only on land" in author.said
    author.drag(at(0.2, 2.2), at(1.8, 2.2), at(1.8, 3.8), at(0.2, 3.8), at(0.2, 2.2))
    (forest,) = author.map.decorations
    assert covered(forest).contains(shapely.Point(at(1, 3)))


def test_ornaments_are_placed_within_the_page_and_filled_in(author, at):
    author.keys("Q")
    for name, place in (
        ("Legend", (5.9, 3.9)),
        ("Compass", (4, 1)),
        ("Flag", (0.4, 2.4)),
        ("Title", (0.1, 0.1)),
    ):
        author.button(name)
        author.click(at(*place))
    assert [type(thing) for thing in author.map.decorations] == [Legend, Compass, Flag, Cartouche]
    page = shapely.box(0, 0, *author.map.size)
    assert all(page.contains(area_of(author.map, thing)) for thing in author.map.decorations)
    for name, words in (("Title", "Kell"), ("Author", "A. N. Author"), ("Date", "1066")):
        type_into(field(author, name), words)
    setup = author.map.setup
    assert (setup.title, setup.author, author.map.decorations[-1].date) == ("Kell", "A. N. Author", "1066")


def test_a_picture_is_opaque_and_is_moved_and_resized_by_hand(author, at, offer_file, tmp_path):
    Image.new("RGB", (40, 20), "#102030").save(tmp_path / "ship.png")
    offer_file(tmp_path / "ship.png")
    author.keys("Q", "5")
    author.click(at(1, 1))
    author.keys("V")
    author.drag(at(1, 1), at(2, 3))
    assert author.colour_at(at(2, 3)) == QColor("#102030")
    x, y, width, height = author.map.artwork[0].box
    author.drag((x + width, y + height), (x + 2 * width, y + 2 * height))
    assert near(author, author.map.artwork[0].box, (x, y, 2 * width, 2 * height))


def test_a_picture_to_trace_moves_only_when_asked(author, at, offer_file, tmp_path):
    Image.new("RGB", (60, 40), "white").save(tmp_path / "scan.png")
    offer_file(tmp_path / "scan.png")
    field(author, "Add picture", "Look").click()
    author.view.settle()
    author.drag(at(0.3, 0.3), at(1.3, 0.3))
    assert author.map.artwork[0].box[:2] == (0, 0)
    push(author.mode, "Move and Resize on the Map")
    author.drag(at(0.3, 0.3), at(1.3, 0.3))
    assert near(author, author.map.artwork[0].box[:2], at(1, 0))


def test_a_box_is_reached_by_stubs_and_moves_with_all_that_is_in_it(author, at):
    first = author.map
    author.keys("Q", "6")
    author.drag(at(0.5, 1.5), at(1.5, 2.5))
    assert "covers no border" in author.said
    author.drag(at(0.3, 0.3), at(1.3, 1))
    (box,) = author.map.decorations
    id = ground_at(author.map, box.at).province
    assert isinstance(box, Box)
    assert (author.map.provinces[id].terrain, author.board.borders[id]) == (Terrain.LAND, frozenset())
    author.keys("A")
    author.drag(at(1.1, 0.8), at(3, 2.3))
    assert author.map.arrows[0].stubs
    board = author.board
    assert board.army_links[id] == {"B"}
    author.keys("V")
    author.drag(at(0.3, 0.65), at(4.3, 0.65))
    author.drag(corners(author, author.map.decorations[0])[2], at(5.8, 1.5))
    assert (author.board, validation_error(author.map)) == (board, None)
    assert ground_at(author.map, at(0.8, 0.65)).province == ground_at(first, at(0.8, 0.65)).province
    assert ground_at(author.map, author.map.arrows[0].path[0]).province == id
    assert ground_at(author.map, at(5.6, 1.3)).province == id
    author.keys("Delete")
    assert author.map == first


def test_any_arrow_can_become_stubs(author, at):
    author.keys("A")
    author.drag(at(0.3, 3.7), at(3.7, 3.7))
    whole = author.colour_at(at(1.5, 3.7))
    author.button("Stubs")
    author.keys("Escape")
    assert author.colour_at(at(1.5, 3.7)) != whole
    assert author.map.arrows[0].stubs


def test_labels_font_symbols_and_flags_are_chosen_in_the_panels(author, offer_file, tmp_path):
    choose(field(author, "Provinces show", "Look"), "Both")
    type_into(field(author, "Size of names", "Look"), "120")
    push(author.mode, "Medieval")
    offer_file(resource("fonts", "CharisSIL-Bold.ttf"))
    choose(field(author, "Font", "Look"), "From a file…")
    look = author.map.look
    assert (look.labels, look.name_size, look.unit_set) == (Labels.BOTH, 120, "medieval")
    assert field(author, "Font", "Look").currentText() == "CharisSIL-Bold (in the map)"
    choose(field(author, "Flag", "Powers"), "Saltire")
    assert author.map.flags[0].parts[0].fill == author.map.setup.powers[0].colour
    (tmp_path / "army.svg").write_text(
        '<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 9 9">'
        '<script>run()</script><circle r="4"/></svg>'
    )
    offer_file(tmp_path / "army.svg")
    choose(field(author, "Symbol", "Variant"), "From an SVG file…")
    assert (author.map.setup.kinds[0].symbol, author.map.symbols[0].parts[0].fill) == ("own-army", "power")
    assert "run()" not in native.dumps(author.map).decode()


@pytest.mark.parametrize(
    ("name", "data", "control"),
    [
        ("bad.ttf", b"\0\1\0\0" + bytes(200), ("Font", "Look")),
        ("page.otf", b"<html>", ("Font", "Look")),
        ("cut.svg", b"<svg><path d=", ("Symbol", "Variant")),
        ("words.svg", b'<svg xmlns="http://www.w3.org/2000/svg"><text>A</text></svg>', ("Symbol", "Variant")),
        ("empty.svg", b'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 9 9"/>', ("Flag", "Powers")),
        ("bad.png", b"\x89PNG\r\n\x1a\n" + bytes(40), None),
    ],
)
def test_a_bad_file_is_refused_by_name(author, at, offer_file, tmp_path, name, data, control):
    first = author.map
    (tmp_path / name).write_bytes(data)
    offer_file(tmp_path / name)
    if control:
        box = field(author, *control)
        shown = box.currentText()
        choose(box, "From a file…" if control[0] == "Font" else "From an SVG file…")
        assert box.currentText() == shown
    else:
        author.keys("Q", "5")
        author.click(at(1, 1))
    assert name in author.said
    assert author.map is first
