"""Tracing pictures that are painted here from a known map, in many styles."""

import colorsys
import io
import struct
import zlib
from functools import cache
from itertools import combinations, product

import numpy as np
import pytest
import shapely
from PIL import Image, ImageDraw, ImageFilter, ImageFont

from marchland.board import Terrain
from marchland.errors import MarchlandError
from marchland.formats import native
from marchland.formats.importing import import_map
from marchland.importers import ocr
from marchland.importers.result import ImportOptions, Source
from marchland.mapmodel.coasts import coasts
from marchland.mapmodel.derive import derive
from marchland.mapmodel.model import Cover
from marchland.mapmodel.naming import is_placeholder
from marchland.mapmodel.shapes import ground_at
from marchland.mapmodel.validate import validation_error
from tools.benchmarks.renderings import rendering, traced_score

SIZE = 720, 480
CREAM, BLUE = (245, 228, 190), (165, 205, 235)
_random = np.random.default_rng(5)
SITES = [
    (round(90 + 180 * column + _random.uniform(-25, 25)), round(80 + 160 * row + 45 * (column % 2 - 0.5)))
    for column in range(4)
    for row in range(3)
]
SEAS = {0, 1, 2, 5}
CENTRES = {3, 7, 8, 10}
CELLS = shapely.intersection(
    shapely.voronoi_polygons(shapely.MultiPoint(SITES), ordered=True).geoms, shapely.box(0, 0, *SIZE)
)
BORDERS = {(a, b) for a, b in combinations(range(len(SITES)), 2) if CELLS[a].intersects(CELLS[b])}


@pytest.fixture(autouse=True)
def _without_ocr(monkeypatch):
    monkeypatch.setattr(ocr, "is_installed", lambda: False)


def own_colour(number):
    """No two alike, and none as blue as the sea."""
    return tuple(
        round(255 * part) for part in colorsys.hsv_to_rgb(number * 0.618 % 1 * 0.4, 0.5, 1 - number % 3 / 7)
    )


@cache
def painted(*, flat=False, line=2, ink="black", lettered=False, dashed=False, fine=2, sea=BLUE, land=CREAM):
    """`fine` above 1 anti-aliases."""
    pen = ImageDraw.Draw(image := Image.new("RGB", (SIZE[0] * fine, SIZE[1] * fine)))
    for number, cell in enumerate(CELLS):
        fill = sea if number in SEAS else own_colour(number) if flat else land
        pen.polygon((shapely.get_coordinates(cell) * fine).ravel().tolist(), fill)
    for a, b in sorted(BORDERS):
        border, at_sea = CELLS[a].intersection(CELLS[b]), {a, b} <= SEAS
        starts = np.arange(0, border.length, 9) if dashed and at_sea else [0]
        for start in starts if line or at_sea else ():
            ends = shapely.line_interpolate_point(border, [start, start + 5 if len(starts) > 1 else 9999])
            pen.line((shapely.get_coordinates(ends) * fine).ravel().tolist(), ink, max(line, 1) * fine)
    for number, (x, y) in enumerate(np.multiply(SITES, fine).tolist() if lettered else ()):
        pen.text((x, y - 18 * fine), "Abode Bog", "black", ImageFont.load_default(17 * fine), "mm")
        if number in CENTRES:
            pen.circle((x, y + 15 * fine), 6 * fine, "black")
    return image.resize(SIZE, Image.Resampling.BOX)


def traced(tmp_path, image, name="map.png", options=None, **saving):
    image.save(tmp_path / name, **saving)
    return import_map([tmp_path / name], options)


def numbers(map):
    return {ground_at(map, np.multiply(site, map.grid).tolist()).province: n for n, site in enumerate(SITES)}


def assert_is_the_map(map, seas=SEAS):
    number = numbers(map)
    assert number.keys() == map.provinces.keys() and len(number) == len(SITES)
    found = {
        tuple(sorted((number[a], number[b]))) for a, others in derive(map).borders.items() for b in others
    }
    assert found == BORDERS
    assert {number[id] for id, each in map.provinces.items() if each.terrain is Terrain.SEA} == seas
    assert validation_error(map) is None


def speckled(image, spread=0, strays=0):
    random = np.random.default_rng(1)
    pixels = np.asarray(image) + random.normal(0, spread, (*SIZE[::-1], 1))
    pixels[random.integers(SIZE[1], size=strays), random.integers(SIZE[0], size=strays)] = (200, 0, 90)
    return Image.fromarray(pixels.clip(0, 255).astype(np.uint8))


def shaded():
    """A deep shadow in the water along every shore."""
    pixels = np.array(painted(), dtype=float)
    wet = (pixels == BLUE).all(axis=2)
    ashore = Image.fromarray((pixels == CREAM).all(axis=2)).convert("L").filter(ImageFilter.GaussianBlur(14))
    pixels[wet] *= 1 - np.asarray(ashore)[wet, None] / 220
    return Image.fromarray(pixels.astype(np.uint8))


def with_units():
    """Each is a symbol in colours of its own, with a white rim."""
    pen = ImageDraw.Draw(image := painted().copy())
    for number, (x, y) in enumerate(SITES[4:]):
        for row in range(4):
            box = x - 18 + 3 * row, y + 12 + 5 * row, x + 18 - number, y + 17 + 5 * row
            pen.rectangle(box, (150, 20 * number, 40 * row), "white")
    return image


def under_the_borders(draw):
    """Something drawn on the ground, but not over the borders."""
    draw(ImageDraw.Draw(image := painted(fine=1).copy()))
    plain = np.asarray(painted(fine=1))
    return Image.fromarray(np.where(plain.any(axis=2, keepdims=True), image, plain))


def graticule(pen):
    for at in range(47, SIZE[0], 130):
        pen.line((at, 0, at, SIZE[1]), "slategrey")
        pen.line((0, at, SIZE[0], at), "slategrey")


def hatching(pen):
    for number, cell in enumerate(CELLS):
        for at in range(-SIZE[1], SIZE[0], 9) if number not in SEAS else ():
            stripe = cell.intersection(shapely.LineString([(at, 0), (at + SIZE[1], SIZE[1])]))
            pen.line(shapely.get_coordinates(stripe).ravel().tolist(), "darkgrey")


def with_bands():
    """A ribbon of a darker tint on both sides of each border ashore."""
    pen = ImageDraw.Draw(image := painted(fine=1, land="white", sea="#e6e6e6").copy())
    ashore = [CELLS[a].intersection(CELLS[b]) for a, b in sorted(BORDERS) if SEAS.isdisjoint((a, b))]
    for colour, width in (("#e4e4e4", 20), ("black", 2)):
        for border in ashore:
            pen.line(
                shapely.get_coordinates(border.intersection(border.centroid.buffer(0.4 * border.length)))
                .ravel()
                .tolist(),
                colour,
                width,
            )
    return image


STYLES = {
    "graticule.png": lambda: under_the_borders(graticule),
    "hatched land.png": lambda: under_the_borders(hatching),
    "shore shadows.png": shaded,
    "units.png": with_units,
    "only the land dithered.gif": lambda: painted(sea="#99ccff", land="#e0b070", line=3).convert("P"),
    "hairlines.gif": lambda: painted(line=1, fine=1),
    "thick lines.bmp": lambda: painted(line=6),
    "white lines.png": lambda: painted(ink="white", flat=True),
    "no lines.png": lambda: painted(flat=True, line=0),
    "no lines.jpg": lambda: painted(flat=True, line=0),
    "dashed seas.png": lambda: painted(dashed=True),
    "stray pixels.png": lambda: speckled(painted(), strays=900),
    "grain.png": lambda: speckled(painted(), spread=7),
    "dithered.gif": lambda: painted().convert("P"),
}


@pytest.mark.parametrize("name", STYLES)
def test_each_style_gives_the_same_map(tmp_path, name):
    assert_is_the_map(traced(tmp_path, STYLES[name](), name).map)


def test_a_band_along_a_border_belongs_to_its_province_though_it_has_the_colour_of_the_sea(tmp_path):
    map = traced(tmp_path, with_bands()).map
    assert numbers(map).keys() == map.provinces.keys() and not map.canals
    assert all(arc.left.cover is arc.right.cover is Cover.OWN for arc in map.arcs if not arc.is_frame)


def test_a_board_of_squares_is_no_graticule(tmp_path):
    graticule(ImageDraw.Draw(image := Image.new("RGB", SIZE, CREAM)))
    assert len(traced(tmp_path, image).map.provinces) >= 6 * 5


def test_a_dashed_line_may_zigzag_where_others_show_what_a_dash_is(tmp_path):
    pen = ImageDraw.Draw(image := Image.new("RGB", SIZE, CREAM))
    zigzag = shapely.LineString([(480 + 12 * (y // 12 % 2), y) for y in range(0, SIZE[1] + 1, 12)])
    for line in (shapely.LineString([(240, 0), (240, SIZE[1])]), zigzag):
        for point in shapely.line_interpolate_point(line, np.arange(0, line.length, 6)):
            pen.rectangle((round(point.x), round(point.y), round(point.x) + 1, round(point.y) + 1), "black")
    assert len(traced(tmp_path, image).map.provinces) == 3


def test_a_lettered_jpeg_keeps_its_page_its_centres_and_itself(tmp_path):
    imported = traced(tmp_path, painted(lettered=True), "old map.jpg", quality=60)
    map = imported.map
    assert_is_the_map(map)
    assert {n for id, n in numbers(map).items() if map.provinces[id].supply_centre} == CENTRES
    assert (imported.kind, map.setup.title, np.divide(map.size, map.grid).tolist()) == (
        Source.PICTURE,
        "old map",
        [*SIZE],
    )
    (layer,) = map.artwork
    assert layer.reference and layer.data == (tmp_path / "old map.jpg").read_bytes()
    assert all(is_placeholder(p) for p in map.provinces.values())
    assert native.loads(native.dumps(map), "saved") == map
    true = shapely.union_all(shapely.boundary(CELLS))
    points = np.vstack([arc.points for arc in map.arcs]) / map.grid
    assert shapely.distance(true, shapely.points(points)).max() < 2.5
    assert len(points) < 10 * len(map.arcs)


def test_black_on_white_is_all_land_and_says_so(tmp_path):
    imported = traced(tmp_path, painted(sea="white", land="white").convert("L"))
    assert_is_the_map(imported.map, seas=set())
    assert "No colour looks like sea" in imported.notes[0].message


def test_black_on_white_shows_its_seas_by_their_smooth_borders(tmp_path):
    pen, random = ImageDraw.Draw(image := Image.new("L", SIZE, "white")), np.random.default_rng(2)
    for a, b in sorted(BORDERS):
        points = shapely.get_coordinates(CELLS[a].intersection(CELLS[b]).segmentize(14))
        points[1:-1] += 0 if {a, b} <= SEAS else random.uniform(-5, 5, points[1:-1].shape)
        pen.line(points.ravel().tolist(), "black", 2, "curve")
    imported = traced(tmp_path, image)
    assert_is_the_map(imported.map)
    assert "4 provinces were made seas" in imported.notes[0].message


def test_where_provinces_have_names_an_island_without_one_is_scenery(tmp_path):
    pen = ImageDraw.Draw(image := painted(lettered=True).copy())
    pen.ellipse((15, 415, 105, 472), CREAM, "black", 2)
    imported = traced(tmp_path, image)
    assert_is_the_map(imported.map)
    assert any("no name" in note.message and note.at[1] > 4200 for note in imported.notes)


def test_a_blue_power_is_land_beside_seas_that_share_one_blue(tmp_path):
    pen = ImageDraw.Draw(image := Image.new("RGB", SIZE, BLUE))
    for column, row in product(range(4), range(3)):
        x, y = 180 * column, 160 * row
        pen.rectangle((x, y, x + 180, y + 160), (BLUE, BLUE, "#4060d0", CREAM)[column], "black")
        if column == 3:
            pen.circle((x + 90, y + 80), 6, "black")
    kinds = [province.terrain for province in traced(tmp_path, image).map.provinces.values()]
    assert (kinds.count(Terrain.SEA), kinds.count(Terrain.LAND)) == (6, 6)


def test_three_dashes_close_a_strait(tmp_path):
    pen = ImageDraw.Draw(image := Image.new("RGB", (1400, 400), BLUE))
    for top in (-5, 245):
        pen.rectangle((500, top, 900, top + 160), CREAM, "black", 2)
    for y in (166, 192, 218):
        pen.line((700, y, 700, y + 15), "black", 2)
    assert sorted(traced(tmp_path, image).map.provinces) == ["P1", "P2", "S1", "S2"]


def with_gap(width):
    image, gap = painted().copy(), CELLS[6].intersection(CELLS[7]).centroid
    ImageDraw.Draw(image).circle((gap.x, gap.y), width / 2, CREAM)
    return image


def test_a_small_gap_in_a_line_is_closed_unasked(tmp_path):
    imported = traced(tmp_path, with_gap(4))
    assert_is_the_map(imported.map)
    assert 4 <= imported.options.tolerance <= 15


def test_a_wide_gap_is_pointed_out_and_a_tolerance_closes_it(tmp_path):
    leaky = traced(tmp_path, with_gap(24))
    assert len(leaky.map.provinces) == len(SITES) - 1
    (note,) = leaky.notes
    assert (
        "does not divide it" in note.message and CELLS[6].distance(shapely.Point(np.divide(note.at, 10))) < 4
    )
    assert_is_the_map(traced(tmp_path, with_gap(24), options=ImportOptions(tolerance=30)).map)


def test_a_frame_and_thick_borders_need_no_checking(tmp_path):
    ImageDraw.Draw(image := painted(line=5).copy()).rectangle((0, 0, 719, 479), outline="black", width=2)
    assert not any("A line runs" in note.message for note in traced(tmp_path, image).notes)


def test_a_page_of_text_is_refused(tmp_path):
    pen = ImageDraw.Draw(image := Image.new("RGB", SIZE, "white"))
    pen.text((90, 200), "Good board, Bob: 8 DOGS", "black", ImageFont.load_default(24))
    with pytest.raises(MarchlandError, match="tracing needs provinces"):
        traced(tmp_path, image)


def test_hatched_ground_is_one_impassable_province(tmp_path):
    x, y = np.meshgrid(np.arange(SIZE[0]), np.arange(SIZE[1]))
    pixels = np.array(painted())
    pixels[shapely.contains_xy(CELLS[7].buffer(-1), x, y) & ((x + y) % 12 < 6)] = (190, 150, 120)
    map = traced(tmp_path, Image.fromarray(pixels)).map
    assert [n for id, n in numbers(map).items() if map.provinces[id].terrain is Terrain.IMPASSABLE] == [7]
    assert len(map.provinces) == len(SITES)


def test_islets_and_margins_are_no_provinces(tmp_path):
    image = Image.new("RGBA", (SIZE[0], SIZE[1] + 50))
    image.paste(painted())
    ImageDraw.Draw(image).circle((SITES[1][0], SITES[1][1] + 35), 12, CREAM, "black", 2)
    map = traced(tmp_path, image).map
    assert_is_the_map(map)
    assert ground_at(map, (SITES[1][0] * 10, SITES[1][1] * 10 + 350)).cover == "land"


def test_an_islet_against_the_shore_does_not_break_the_coast(tmp_path):
    pen = ImageDraw.Draw(image := painted().copy())
    shore = CELLS[0].intersection(CELLS[3]).centroid
    pen.circle((shore.x - 11, shore.y), 13, (200, 200, 190), "black", 2)
    map = traced(tmp_path, image).map
    assert_is_the_map(map)
    assert len(coasts(map, ground_at(map, np.multiply(SITES[3], 10).tolist()).province)) == 1


def claiming_size(width, height):
    Image.new("1", (1, 1)).save(buffer := io.BytesIO(), "PNG")
    data = buffer.getvalue()
    header = b"IHDR" + struct.pack(">II", width, height) + data[24:29]
    return data[:12] + header + struct.pack(">I", zlib.crc32(header)) + data[33:]


def saved(image, kind="PNG"):
    image.save(buffer := io.BytesIO(), kind)
    return buffer.getvalue()


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (lambda: claiming_size(9000, 9000), "9,000 by 9,000 pixels; the limit is 64 million"),
        (lambda: claiming_size(90_000, 90_000), "too large; the limit is 64 million"),
        (lambda: saved(Image.new("RGB", (4, 4))), "too few"),
        (lambda: saved(painted())[:900], "cut short"),
        (lambda: saved(Image.new("RGB", (60, 40), "green")), "found no borders"),
        (lambda: saved(speckled(Image.new("RGB", SIZE, "grey"), 90).resize((200, 150), 0)), "flat colours"),
        (lambda: saved(painted(), "TIFF"), "seems to be a TIFF picture; save it as PNG"),
        (lambda: b"%PDF-1.7", "seems to be a PDF .*; save it as SVG or PNG"),
        (lambda: b"Dear Sultan,", "seems to be plain text; Marchland imports SVG drawings"),
        (lambda: b"<kml/>", "starts <kml>; Marchland imports"),
    ],
)
def test_what_cannot_be_imported_is_refused_in_one_line(tmp_path, data, message):
    (path := tmp_path / "thing.png").write_bytes(data())
    with pytest.raises(MarchlandError, match=rf"^\S*thing\.png: [^\n]*{message}[^\n]*$"):
        import_map([path])


def test_a_rendering_of_a_crowded_map_is_traced(shared, tmp_path):
    folder = shared / "maps" / "diplomacy-modern"
    map = traced(tmp_path, rendering(folder / "map.svg", 1500), compress_level=1).map
    assert min(traced_score(map, import_map([folder / "map.svg"]).map, folder).figures) >= 0.95


@pytest.mark.parametrize(
    ("name", "fills", "line"),
    [("flat.png", ("#e04040", "#40b040"), None), ("ruled.jpg", ("#eeddaa", "#eeddaa"), "black")],
)
def test_two_squares_are_two_lands(tmp_path, name, fills, line):
    pen = ImageDraw.Draw(image := Image.new("RGB", (300, 150)))
    for x, fill in zip((0, 150), fills, strict=True):
        pen.rectangle((x, 0, x + 150, 150), fill, line)
    assert [p.terrain for p in traced(tmp_path, image, name).map.provinces.values()] == [Terrain.LAND] * 2


def test_seas_told_apart_by_their_blues_alone(tmp_path):
    blues = dict(zip(sorted(SEAS), ("#a0c8e8", "#6898d0", "#c8e4f8", "#4070b0"), strict=True))
    pen = ImageDraw.Draw(image := Image.new("RGB", SIZE))
    for number, cell in enumerate(CELLS):
        pen.polygon(shapely.get_coordinates(cell).ravel().tolist(), blues.get(number, own_colour(number)))
    for number in CENTRES:
        pen.circle(SITES[number], 6, "black")
    assert_is_the_map(traced(tmp_path, image).map)


def test_a_short_aliased_line_is_not_taken_for_lettering(tmp_path):
    pen = ImageDraw.Draw(image := Image.new("RGB", (960, 600), CREAM))
    for y in range(40, 600, 40):
        pen.line((0, y, 960, y), "black")
        pen.ellipse((100, y + 15, 108, y + 25), outline="black")  # The letter O.
    pen.line((400, 0, 400, 13, 412, 25, 412, 30, 417, 40, 417, 600), "black")
    assert len(traced(tmp_path, image).map.provinces) == 30


def test_a_narrow_province_of_another_hue_is_no_shadow(tmp_path):
    pen = ImageDraw.Draw(image := Image.new("RGB", (1100, 800), "#e8a0a0"))
    pen.rectangle((0, 0, 200, 800), "#306030")
    pen.rectangle((0, 0, 100, 800), "#f0b878")
    pen.line((400, 100, 600, 300, 400, 500), "#f0b878", 14)
    map = traced(tmp_path, image, "map.jpg", quality=80).map
    places = (500, 4000), (1500, 4000), (5000, 2000), (9000, 4000)
    assert len({ground_at(map, place).province for place in places} - {None}) == len(map.provinces) == 4
