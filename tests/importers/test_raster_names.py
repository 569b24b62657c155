"""The names in a picture: they name provinces, make no borders, and are doubted where they should be."""

import pytest
import shapely
from PIL import Image, ImageDraw, ImageFont

from marchland.errors import MarchlandError
from marchland.formats import native
from marchland.formats.importing import ImportOptions, import_map
from marchland.importers import ocr
from marchland.importers.name_list import split_names
from marchland.importers.raster import reading
from marchland.mapmodel.check.import_guesses import doubtful_names, open_guesses
from marchland.mapmodel.shapes import ground_at

SIZE, FONT = (1000, 300), ImageFont.load_default(20)
NAMES = {"North Sea": (120, 150), "Wessex": (375, 100), "Mercia": (625, 100), "Kent": (875, 100)}


def ground():
    pen = ImageDraw.Draw(image := Image.new("RGB", SIZE, "wheat"))
    pen.rectangle((0, 0, 250, 300), "lightblue")
    for x in (250, 500, 750):
        pen.line((x, 0, x, 300), "black", 2)
    return image


def lettered(image, names=NAMES, **style):
    for text, at in names.items():
        ImageDraw.Draw(image).text(at, text, "black", FONT, "mm", **style)
    return image


def pretend_to_read(monkeypatch, names, unsure=()):
    """Stand in for the models, which are slow."""

    def line(text, at):
        left, top, right, bottom = ImageDraw.Draw(ground()).textbbox(at, text, FONT, "mm", stroke_width=3)
        box = shapely.Polygon([(left, top), (right, top), (right, bottom), (left, bottom)])
        return ocr.TextLine((ocr.Word(text, box, 0.7 if text in unsure else 0.99),))

    monkeypatch.setattr(reading, "_last_read", {})
    monkeypatch.setattr(ocr, "is_installed", lambda: True)
    monkeypatch.setattr(ocr, "read_text", lambda *_: [line(*each) for each in names.items()])


@pytest.fixture
def traced(tmp_path, monkeypatch):
    def run(image, read=NAMES, unsure=(), **options):
        pretend_to_read(monkeypatch, read, unsure)
        image.save(path := tmp_path / "england.png")
        return import_map(path, ImportOptions(**options)).map

    return run


def names_at(map, places):
    return [map.provinces[ground_at(map, (x * map.grid, y * map.grid)).province].name for x, y in places]


def warnings(map):
    return " ".join(problem.message for _, problem in open_guesses(map))


@pytest.mark.skipif(not ocr.is_installed(), reason="needs the extra ocr")
def test_the_command_reads_a_picture_of_names_and_corrects_it_from_a_list(tmp_path, marchland):
    ground().save(tmp_path / "map.png")
    small = {text: (x // 2, y // 2) for text, (x, y) in NAMES.items()}
    lettered(Image.new("RGBA", (500, 150)), small).save(tmp_path / "mapNames.png")
    (listed := tmp_path / "names.txt").write_bytes(
        "Kent\r\nMércia\r\nWessex\r\nNorth Sea".encode("utf-8-sig")
    )
    files = tmp_path / "mapNames.png", tmp_path / "map.png"
    assert marchland("import", *files, "--names", listed, "-o", tmp_path / "out.svg").status == 0
    map = native.loads((tmp_path / "out.svg").read_bytes(), "out.svg")
    assert names_at(map, NAMES.values()) == ["North Sea", "Wessex", "Mércia", "Kent"]
    assert sorted(map.provinces) == ["KEN", "MER", "NOR", "WES"] and not warnings(map)


def test_an_outlined_name_and_a_river_do_not_divide_a_province(traced):
    names = {**NAMES, "Kingdom of the Mercian Folk": (625, 100)}
    del names["Mercia"]
    ImageDraw.Draw(image := ground()).line((252, 200, 380, 230, 498, 190), "#60a0f0", 3)
    map = traced(lettered(image, names, stroke_width=2, stroke_fill="white"), names)
    assert len(map.provinces) == 4
    assert names_at(map, [(375, 280), (625, 20), (625, 280)]) == [
        "Wessex",
        *["Kingdom of the Mercian Folk"] * 2,
    ]
    assert "A line runs through Wessex" in warnings(map)


def test_a_second_name_and_a_dot_at_sea_are_problems(traced):
    names, pen = {**NAMES, "Sussex": (875, 250)}, ImageDraw.Draw(image := ground())
    for x in (120, 375, 625, 875):
        pen.circle((x, 200), 6, "black")
    map = traced(lettered(image, names), names)
    assert "has a second name in it" in warnings(map) and "This dot is in the sea" in warnings(map)
    assert sum(province.supply_centre for province in map.provinces.values()) == 3


def test_an_island_without_a_name_is_scenery_and_a_problem(traced):
    ImageDraw.Draw(image := lettered(ground())).ellipse((20, 180, 230, 290), "wheat", "black", 2)
    map = traced(image)
    assert len(map.provinces) == 4 and "no name on it" in warnings(map)


def test_a_list_settles_the_names_that_it_can_and_tells_of_the_rest(traced):
    read = dict(zip(("NTH", "Yessex", "Mer", "Kent"), NAMES.values(), strict=True))
    map = traced(lettered(ground(), read), read, ["Yessex"], names=("Wessex", "Mercia", "Kent", "Cornwall"))
    assert names_at(map, NAMES.values()) == ["NTH", "Wessex", "Mercia", "Kent"]
    assert list(doubtful_names(map)) == ["NTH"] and "not found on the map: Cornwall" in warnings(map)


def test_without_the_extra_the_import_says_how_to_get_it(tmp_path, monkeypatch):
    monkeypatch.setattr(ocr, "is_installed", lambda: False)
    lettered(ground()).save(path := tmp_path / "england.png")
    map = import_map(path).map
    assert len(map.provinces) == 4 and ocr.HOW_TO_INSTALL in warnings(map)


def test_pictures_that_do_not_go_together_are_refused(tmp_path):
    for name, image in {"a": ground(), "b": ground(), "square": Image.new("RGBA", (300, 300))}.items():
        image.save(tmp_path / f"{name}.png")
    with pytest.raises(MarchlandError, match="cannot tell which is the map"):
        import_map([tmp_path / "a.png", tmp_path / "b.png"])
    with pytest.raises(MarchlandError, match=r"square\.png: .* does not fit over the map"):
        import_map(tmp_path / "a.png", ImportOptions(names_picture=tmp_path / "square.png"))


@pytest.mark.parametrize(
    "text", ["Kent\r\nSt. Ives\r\n\r\n", "1. Kent\n2) St. Ives", '"Kent", "St.  Ives"; Kent']
)
def test_a_list_is_read_however_it_is_pasted(text):
    assert split_names(text) == ("Kent", "St. Ives")


def provinces_at(map, *places):
    return {ground_at(map, (x * map.grid, y * map.grid)).province for x, y in places}


@pytest.mark.parametrize("ink", ["white", "#4888c0", "#d8c8a0"])
def test_a_pale_line_divides_only_what_is_named_on_both_sides(traced, ink):
    """As a graticule, a river and a range of mountains are."""
    ImageDraw.Draw(image := ground()).line((502, 200, 1000, 210), ink, 2)
    image.paste(ground().crop((748, 0, 753, 300)), (748, 0))
    map = traced(lettered(image, names := {**NAMES, "Sussex": (875, 250)}), names)
    assert names_at(map, [(625, 280), (875, 20), (875, 280)]) == ["Mercia", "Kent", "Sussex"]


def test_a_piece_that_is_joined_across_a_line_is_a_problem(traced):
    names = {**NAMES, "Kingdom of Kent": (875, 240)}
    del names["Kent"]
    ImageDraw.Draw(image := ground()).line((750, 240, 1000, 240), "black", 2)
    image.paste("wheat", (800, 230, 950, 250))
    map = traced(lettered(image, names), names)
    assert len(provinces_at(map, (875, 20), (875, 290))) == 1
    assert "This piece was joined to Kingdom of Kent" in warnings(map)


def test_a_unit_leaves_no_hole_in_its_province(traced):
    pen = ImageDraw.Draw(image := lettered(ground()))
    pen.rectangle((590, 180, 670, 240), "white")
    for x in range(594, 666, 8):
        pen.rectangle((x, 184, x + 4, 236), "navy")
    map = traced(image)
    assert len(provinces_at(map, (591, 181), (630, 210), (625, 20))) == 1 and not warnings(map)


def test_a_coasts_tag_is_no_part_of_a_name_and_a_name_may_say_impassable(traced):
    names = {**NAMES, "Mar": (625, 100), "(sc)": (625, 122), "Alps (impassable)": (875, 100)}
    del names["Mercia"], names["Kent"]
    map = traced(lettered(ground(), names), names)
    assert {each.name: each.terrain.value for each in map.provinces.values()} == {
        "North Sea": "sea",
        "Wessex": "land",
        "Mar": "land",
        "Alps (impassable)": "impassable",
    }


def test_a_misread_place_is_mended_and_shown_but_an_invented_one_is_kept(traced):
    read = dict(zip(("lonian Sea", "Bomeo", "Vietnamp", "Morvane"), NAMES.values(), strict=True))
    map = traced(lettered(ground(), read), read, ["Vietnamp"])
    assert names_at(map, NAMES.values()) == ["Ionian Sea", "Borneo", "Vietnam", "Morvane"]
    assert "Borneo was read as “Bomeo”" in warnings(map) and "Morvane" not in warnings(map)
