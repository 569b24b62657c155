import gzip
import random

import pytest
import shapely

from marchland.board import Terrain
from marchland.errors import MarchlandError
from marchland.formats import native, xmltree
from marchland.formats.importing import import_map
from marchland.formats.svg.shapes import Drawing
from marchland.mapmodel.derive import derive
from marchland.mapmodel.model import LAKE, SCENERY, Cover, Ground
from marchland.mapmodel.shapes import ground_at, outline
from tests.importers.drawings import (
    BORDERS,
    LAND,
    LANDS,
    SEA,
    SEAS,
    box,
    boxes,
    layer,
    pairs,
    plain,
    svg,
    text,
)


def seas_of(map):
    return {id for id, province in map.provinces.items() if province.terrain is Terrain.SEA}


def at(map, x, y):
    return ground_at(map, (x * map.grid, y * map.grid))


def test_an_exact_drawing_stays_exact(imported):
    map = imported(plain()).map
    assert map.size == (300 * map.grid, 200 * map.grid)
    assert outline(map, "ELM").equals(shapely.box(100 * map.grid, 0, 200 * map.grid, 100 * map.grid))
    assert pairs(derive(map).fleet_links) == BORDERS
    assert sum(len(arc.points) for arc in map.arcs) < 30


@pytest.mark.parametrize(
    "body",
    [
        pytest.param(plain(inset=0.02), id="cracks"),
        pytest.param(box("", 0, 0, 300, 200, "black") + plain(inset=3), id="gaps as borders"),
        pytest.param(plain(inset=-2), id="overlaps"),
        pytest.param(
            layer("Seas", box("wes", 0, 0, 150, 200, SEA) + box("eas", 150, 0, 150, 200, SEA))
            + layer("Layer 2", boxes(LANDS, inset=0.7)),
            id="seas under cracked land",
        ),
        pytest.param(layer("Layer 1", boxes(SEAS, SEA)) + layer("Layer 2", boxes(LANDS)), id="two layers"),
        pytest.param(
            f'<g id="Layer_1"><g id="Water">{boxes(SEAS, SEA)}</g><g id="Woods">{boxes(LANDS)}</g></g>',
            id="nested",
        ),
        pytest.param(
            plain(named=False) + f'<g id="provinces" display="none">{boxes(LANDS | SEAS, "black")}</g>',
            id="hidden layer",
        ),
        pytest.param(
            plain(named=False)
            + "".join(text(id, x + 50, y + 50) for id, (x, y, _, _) in (LANDS | SEAS).items()),
            id="ids as text",
        ),
        pytest.param(plain().replace('id="ash"', 'id="_x61_sh_1_"'), id="Illustrator ids"),
        pytest.param(
            plain().replace('id="', 'inkscape:label="').replace("<rect", '<rect id="rect12"'),
            id="Inkscape labels",
        ),
        pytest.param(
            "".join(
                f'<g id="{id}">{box("", *place, SEA if id in SEAS else LAND)}</g>'
                for id, place in (LANDS | SEAS).items()
            ),
            id="a group for each",
        ),
        pytest.param(plain() + layer("Legend", box("", 10, 10, 60, 60, "white")), id="legend"),
        pytest.param(plain() + box("", 2, 2, 296, 196, "none", 'stroke="black"'), id="frame"),
        pytest.param(
            boxes(LANDS, "none", more='class="land"') + boxes(SEAS, "none", more='class="sea"'), id="classes"
        ),
    ],
)
def test_ways_to_draw_the_same_map(imported, body):
    map = imported(body).map
    assert pairs(derive(map).borders) == BORDERS
    assert seas_of(map) == {"WES", "EAS"}
    assert {side for arc in map.arcs for side in (arc.left, arc.right)}.isdisjoint({SCENERY, LAKE})


@pytest.mark.parametrize("seed", range(4))
def test_a_shaky_hand_makes_no_false_contacts(imported, seed):
    """A wall of bricks, each traced by itself: every brick meets those that it should, and no others."""
    chance, bricks = random.Random(seed), {}
    for row in range(4):
        for column in range(5):
            x = column * 60 - 30 * (row % 2)
            bricks[f"B{row}{column}"] = shapely.box(
                max(x, 0), row * 50, 300 if column == 4 else x + 60, row * 50 + 50
            )
    body = ""
    for id, brick in bricks.items():
        points = brick.segmentize(6).exterior.coords[1:]
        shaken = " ".join(f"{x + chance.uniform(-1, 1)},{y + chance.uniform(-1, 1)}" for x, y in points)
        body += f'<polygon id="{id}" points="{shaken}" fill="{LAND}"/>'
    map = imported(body).map
    true = {f"{a}-{b}" for a in bricks for b in bricks if a < b and bricks[a].intersection(bricks[b]).length}
    assert pairs(derive(map).borders) == true
    assert all(len(outline(map, id).geoms) == 1 for id in bricks)


@pytest.mark.parametrize("inset", [0, 1.5, -0.3])
def test_four_corners_are_no_border(imported, inset):
    squares = {
        "a": (0, 0, 150, 100),
        "b": (150, 0, 150, 100),
        "c": (0, 100, 150, 100),
        "d": (150, 100, 150, 100),
    }
    assert pairs(derive(imported(boxes(squares, inset=inset)).map).borders) == {"A-B", "A-C", "B-D", "C-D"}


def test_the_options(imported):
    body = layer("Old", boxes({"a": (0, 0, 100, 200), "b": (120, 0, 180, 200)})) + layer("Provinces", plain())
    assert imported(body).options.layers == ("Provinces",)
    assert pairs(derive(imported(body, layers=("old",), tolerance=5).map).borders) == set()
    assert pairs(derive(imported(body, layers=("old",), tolerance=30).map).borders) == {"A-B"}
    with pytest.raises(
        MarchlandError, match="no layer named 'New' has shapes; those that do: Old, Provinces"
    ):
        imported(body, layers=("New",))


def test_names_and_their_places(imported):
    two_lines = '<text font-size="8" x="130" y="40">ELM OF<tspan x="130" y="50">HOPE</tspan></text>'
    map = imported(
        plain()
        + text("Ash &amp; &lt;b&gt;", 50, 20)
        + two_lines
        + text("Western", 70, 150)
        + text("Sea", 70, 160)
    ).map
    names = {id: province.name for id, province in map.provinces.items()}
    assert names == {
        "ASH": "Ash & <b>",
        "ELM": "Elm of Hope",
        "OAK": "Oak",
        "WES": "Western Sea",
        "EAS": "Eas",
    }
    assert not any(layout.name for layout in map.layouts.values())


def test_a_name_in_pieces_and_coast_tags_leave_the_artwork(imported):
    lettering = text("Strait", 130, 108) + text("of Dover", 130, 118) + text("Elm Wood", 150, 60)
    map = imported(plain() + lettering + text("(nc)", 250, 50) + text("Here be trees", 290, 400)).map
    assert (map.provinces["WES"].name, map.provinces["ELM"].name) == ("Strait of Dover", "Elm Wood")
    nodes = Drawing(xmltree.parse(map.artwork[0].data, "art"), "art").root.walk()
    assert [node.element.text for node in nodes if node.tag == "text" and not node.hidden] == [
        "Here be trees"
    ]


def test_a_full_name_wins_over_its_abbreviation(imported):
    lettering = text("Ash", 50, 20) + text("Ashdown", 50, 80) + text("Oak", 250, 40) + text("Ridge", 250, 50)
    provinces = imported(plain() + lettering).map.provinces
    assert (provinces["ASH"].name, provinces["OAK"].name) == ("Ashdown", "Oak Ridge")


def test_nameless_shapes_get_ids_and_a_note(imported):
    result = imported(plain(named=False) + text("Birchwood", 50, 50))
    assert sorted(result.map.provinces) == ["BIR", "P1", "P2", "P3", "P4"]
    assert [note.provinces for note in result.notes] == [("P1", "P2", "P3", "P4")]


@pytest.mark.parametrize(
    "marks",
    [
        '<circle cx="30" cy="30" r="4"/><circle cx="250" cy="60" r="4"/>',
        layer("Names", '<circle cx="30" cy="30" r="4"/><circle cx="250" cy="60" r="4"/>'),
        layer("Supply centres", box("", 28, 28, 4, 4) + box("", 248, 58, 4, 4)),
        '<PROVINCE_DATA><PROVINCE name="ash"><SUPPLY_CENTER x="30" y="30"/></PROVINCE>'
        '<PROVINCE name="oak"><SUPPLY_CENTER x="250" y="60"/></PROVINCE></PROVINCE_DATA>',
    ],
)
def test_supply_centres(imported, marks):
    map = imported(plain() + marks).map
    assert derive(map).centres == ("ASH", "OAK")
    assert map.layouts["ASH"].centre == (30 * map.grid, 30 * map.grid)
    assert pairs(derive(map).borders) == BORDERS


def test_a_blue_power_and_a_green_sea(imported):
    body = (
        boxes(SEAS, "#d0d0a8") + boxes(LANDS).replace(LAND, "#6080e0", 1) + '<circle cx="30" cy="30" r="4"/>'
    )
    assert seas_of(imported(body + text("Western Sea", 70, 150)).map) == {"WES", "EAS"}


def test_land_on_a_blue_page_gets_a_sea(imported):
    result = imported(box("", 0, 0, 300, 200, SEA) + boxes(LANDS))
    assert derive(result.map).borders["SEA"] == {"ASH", "ELM", "OAK"}
    assert seas_of(result.map) == {"SEA"}


ISTHMUS = box("nor", 0, 0, 300, 70, SEA) + box("sou", 0, 130, 300, 70, SEA)
ISTHMUS += boxes({"ash": (0, 70, 100, 60), "elm": (100, 70, 100, 60), "oak": (200, 70, 100, 60)})


def test_unmarked_coasts_stay_apart_with_a_note(imported):
    result = imported(ISTHMUS)
    assert derive(result.map).provinces["ELM"].coasts == ("NC", "SC")
    assert ("ELM",) in [note.provinces for note in result.notes]


def test_where_some_coasts_are_marked_the_rest_are_joined(imported):
    board = derive(imported(ISTHMUS + box("ash/ec", 0, 70, 100, 20) + box("ash-wc", 0, 110, 100, 20)).map)
    assert (board.fleet_links["ASH/EC"], board.fleet_links["ASH/WC"]) == ({"NOR", "ELM"}, {"SOU", "ELM"})
    assert (board.provinces["ELM"].canal, board.provinces["ELM"].coasts) == (True, ())


def test_an_archipelago_has_one_coast(imported):
    isles = box("", 20, 130, 30, 30) + box("", 65, 135, 25, 25) + box("", 100, 180, 4, 4)
    map = imported(plain() + f'<g id="isl">{isles}</g>').map
    board = derive(map)
    assert (board.fleet_links["ISL"], board.provinces["ISL"].canal) == ({"WES"}, False)
    assert at(map, 57, 146) == Ground("ISL", Cover.WATER)


def test_impassable_ground_scenery_and_lakes(imported):
    holed = f'<path id="ash" fill="{LAND}" fill-rule="evenodd" d="M0 0H100V100H0zM30 30H70V70H30z"/>'
    body = box("", 0, 0, 400, 200, SEA) + boxes(SEAS, SEA) + holed + box("elm", *LANDS["elm"])
    body += box("oak", *LANDS["oak"], more='class="impassable"')
    body += layer("Impassables", box("rock", 40, 130, 30, 30, "grey") + box("", 300, 0, 100, 200, "grey"))
    map = imported(body, 'viewBox="0 0 400 200"').map
    assert map.provinces["OAK"].terrain is Terrain.IMPASSABLE
    assert [at(map, 50, 50), at(map, 55, 145), at(map, 350, 50)] == [
        Ground("ASH", Cover.WATER),
        Ground("WES", Cover.LAND),
        SCENERY,
    ]


def test_artwork_is_kept_harmless_and_without_what_the_map_draws(imported):
    extras = (
        '<path id="river" d="M10 10L60 60" fill="none" stroke="blue" onclick="go()"/><script>go()</script>'
        '<path id="edge" d="M100 0V100" fill="none" stroke="black"/><text id="CurrentPhase">S1901M</text>'
        '<image xlink:href="photo.png" width="9" height="9"/>'
        "<style>@import url(more.css); .a {fill: url(paints.svg#a)}</style>"
    )
    (art,) = imported(plain() + extras).map.artwork
    shapes = Drawing(xmltree.parse(art.data, "art"), "art").shapes()
    assert [shape.element.get("id") for shape in shapes if not shape.hidden] == ["river"]
    assert not any(word in art.data for word in (b"go()", b"photo", b"more.css", b"paints", b"S1901M"))


def test_progress_rises_and_can_cancel(tmp_path):
    (path := tmp_path / "a.svgz").write_bytes(gzip.compress(svg(plain()).encode()))
    steps = []
    import_map([path], progress=lambda done, doing: steps.append(done))
    assert len(steps) > 2 and steps == sorted(steps)

    def cancel(done, doing):
        raise InterruptedError

    with pytest.raises(InterruptedError):
        import_map([path], progress=cancel)


def test_the_command_writes_a_map_and_copies_a_native_one(marchland, tmp_path):
    source, first, second = (tmp_path / name for name in ("in.svg", "first.svg", "second.svg"))
    source.write_text(svg(plain()))
    ran = marchland("import", source, "-o", first)
    assert (ran.status, ran.out) == (0, "")
    assert "5 provinces" in ran.err
    assert pairs(derive(native.read(first)).borders) == BORDERS
    assert marchland("import", first, "-o", second).status == 0
    assert first.read_bytes() == second.read_bytes()
    assert marchland("import", source, "-o", source).status == 2
    assert source.read_text() == svg(plain())


@pytest.mark.parametrize(
    ("content", "options", "message"),
    [
        (None, [], "no such file"),
        (svg(plain())[:-30], [], "cut short"),
        ("%PDF-1.7", [], "seems to be a PDF"),
        ("<html/>", [], "seems to be a web page"),
        ("<gpx/>", [], "not an SVG drawing"),
        (svg(""), [], "fewer than two shapes"),
        (svg(boxes({"a": (900, 0, 9, 9), "b": (909, 0, 9, 9)})), [], "fewer than two shapes"),
        (svg(plain(), 'viewBox="0 0 1e9 1e9"'), [], "cannot hold a map"),
        (svg(plain()), ["--tolerance", "nan"], "the tolerance must be"),
    ],
)
def test_refusals(marchland, tmp_path, content, options, message):
    source, target = tmp_path / "in 100%.svg", tmp_path / "out.svg"
    if content is not None:
        source.write_text(content)
    ran = marchland("import", source, "-o", target, *options)
    assert (ran.status, ran.err.count("\n"), target.exists()) == (2, 1, False)
    assert message in ran.err


@pytest.mark.parametrize(
    ("first", "second", "name"),
    [("Elm", "shire", "Elmshire"), ("Elm", "valley", "Elm valley"), ("elm", "wood", "Elm Wood")],
)
def test_a_word_broken_over_two_lines(imported, first, second, name):
    lettering = f'<text font-size="8" x="130" y="40">{first}<tspan x="130" y="50">{second}</tspan></text>'
    assert imported(plain() + lettering).map.provinces["ELM"].name == name


def test_a_unit_that_would_cover_its_centre_is_placed_anew(imported):
    centres = layer("Centres", box("", 28, 28, 4, 4) + box("", 248, 58, 4, 4))
    map = imported(plain() + centres + layer("Armies", box("", 29, 29, 4, 4) + box("", 228, 18, 4, 4))).map
    assert (map.layouts["ASH"].unit, map.layouts["OAK"].unit) == (None, (230 * map.grid, 20 * map.grid))


def test_ids_that_are_also_words_or_look_made_up_are_kept(imported):
    for ids in (["bg", "ro", "gr"], ["mia", "key", "use"], ["f1", "g1", "h1"]):
        assert set(imported(boxes(dict(zip(ids, LANDS.values(), strict=True)))).map.provinces) == {
            id.upper() for id in ids
        }


def test_one_nameless_island_on_a_blue_page(imported):
    map = imported(box("", 0, 0, 300, 200, SEA) + box("", 100, 50, 100, 100)).map
    assert (pairs(derive(map).borders), seas_of(map)) == ({"P1-P2"}, {"P1"})


def test_outlines_drawn_apart_from_their_fills_are_no_provinces(imported):
    outlines = boxes(LANDS | SEAS | {"": (0, 0, 200, 100)}, "none", False, inset=-1, more='stroke="black"')
    assert pairs(derive(imported(plain() + outlines).map).borders) == BORDERS


def test_a_dot_in_its_province_s_group_is_its_centre(imported):
    dots = {"ash": '<circle cx="30" cy="30" r="4"/>', "oak": '<circle cx="250" cy="60" r="4"/>'}
    lands = "".join(f'<g id="{id}">{box("", *place)}{dots.get(id, "")}</g>' for id, place in LANDS.items())
    assert derive(imported(boxes(SEAS, SEA) + lands).map).centres == ("ASH", "OAK")


def test_nameless_provinces_grouped_by_country_stay_apart(imported):
    countries = {"France": (0, 1, 2), "Italy": (4, 5, 6), "Neutral": (3, 7)}
    body = "".join(
        f'<g id="{name}">{"".join(box("", 100 * x, 0, 100, 100) for x in columns)}</g>'
        for name, columns in countries.items()
    )
    assert len(imported(body, 'viewBox="0 0 800 100"').map.provinces) == 8
