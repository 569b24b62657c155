"""Nothing that a file points to is read, and nothing in it runs or is passed on."""

import io
import zipfile
from dataclasses import replace

import pytest
from PIL import Image

from marchland.formats import native
from marchland.formats.svg import sanitise
from marchland.mapmodel.model import Artwork
from tests.files import samples

SPACES = (
    'xmlns="http://www.w3.org/2000/svg" xmlns:xlink="http://www.w3.org/1999/xlink" '
    'xmlns:xi="http://www.w3.org/2001/XInclude" xmlns:h="http://www.w3.org/1999/xhtml"'
)
# Each has the word "outside" in whatever must go. {file} is a picture of the test's own.
ACTIVE = [
    "<script>outside()</script>",
    '<h:script src="outside.js"/>',
    '<h:img src="outside.png"/>',
    '<g onload="outside()" ONCLICK="outside()"/>',
    '<a href="javascript:outside()"><g/></a>',
    '<a><set attributeName="href" to="javascript:outside()"/></a>',
    "<foreignObject><h:p>outside</h:p></foreignObject>",
    '<image width="300" height="200" href="{file}"/>',
    '<image width="300" height="200" xlink:href="file://{file}"/>',
    '<image href="data:image/svg+xml,outside"/>',
    '<use href="outside.svg#a"/>',
    '<filter id="f"><feImage href="{file}"/></filter>'
    '<rect width="300" height="200" fill="none" filter="url(#f)"/>',
    '<g xml:base="outside/" fill="URL( \'outside.svg#a\' )" style="cursor:url(outside.png"/>',
    "<g style=\"mask:\\75rl(outside.svg); mask-image:image-set('outside.png' 1x)\"/>",
    '<style>@import "outside.css"; @font-face { src: url(outside.ttf) }</style>',
    '<style>@im<!-- -->port "outside.css"; a { fill: u\\rl(outside.svg) }</style>',
    '<style>@\\69mport "outside.css";</style>',
    '<xi:include href="outside.svg" parse="text"/>',
    '<?xml-stylesheet href="outside.css"?>',
]
PROLOGUE = '<?xml-stylesheet href="outside.css"?><!DOCTYPE svg SYSTEM "outside.dtd">'


@pytest.fixture
def hostile(tmp_path):
    Image.new("RGB", (30, 20), "magenta").save(file := tmp_path / "outside.png")
    return "".join(ACTIVE).replace("{file}", str(file))


def drawing(body, prologue=""):
    return f'{prologue}<svg {SPACES} viewBox="0 0 300 200">{body}</svg>'.encode()


def magenta(path):
    pixels = Image.open(path).convert("RGB").getcolors(2**24)
    return sum(count for count, (red, green, blue) in pixels if min(red, blue) > green + 60)


@pytest.mark.parametrize("active", ACTIVE)
def test_what_runs_or_points_outside_is_taken_out(active):
    safe = sanitise.sanitised(drawing(f"{active.replace('{file}', 'outside.png')}<circle/>", PROLOGUE), "art")
    assert b"outside" not in safe
    assert b"<circle" in safe
    assert sanitise.sanitised(safe, "art") is safe


def test_harmless_artwork_is_kept_byte_for_byte():
    data = drawing(
        '<use  href="#a" fill="url( \'#b\')" transform="scale(2)"/><image href="data:image/png;base64,"/>'
    )
    assert sanitise.sanitised(data, "art") is data


def test_artwork_in_a_map_reaches_no_picture_and_no_saved_file(marchland, tmp_path, hostile, qapp):
    map = samples.named()
    layer = Artwork("Art", drawing(hostile, PROLOGUE), "image/svg+xml", (0, 0, *map.size))
    added = f"<g {SPACES.partition(' ')[2]}>{hostile}</g></svg>"
    data = native.dumps(replace(map, artwork=(layer,))).replace(b"</svg>", added.encode())
    (path := tmp_path / "map.svg").write_bytes(data)
    saved = native.loads(native.dumps(native.read(path)), "saved")
    assert [b"outside" in art.data for art in saved.artwork] == [False, False]
    assert marchland("export", path, "-o", png := tmp_path / "map.png", "--width", 200).status == 0
    assert magenta(png) == 0


def test_an_imported_drawing_brings_nothing_from_outside(marchland, tmp_path, hostile):
    _, _, clean = samples.DRAWING.partition('viewBox="0 0 300 200">')
    (path := tmp_path / "drawn.svg").write_bytes(drawing(clean.replace("</svg>", hostile), PROLOGUE))
    made = tmp_path / "made.svg"
    assert marchland("import", path, "-o", made).status == 0
    assert b"outside" not in made.read_bytes()
    map = native.read(made)
    assert native.dumps(map) == made.read_bytes()  # Opening found nothing left to take out.
    assert [id for id, province in sorted(map.provinces.items()) if province.terrain == "sea"] == [
        "EAS",
        "WES",
    ]


@pytest.mark.parametrize("name", ["../private.map", "{folder}/private.map", "link.map"])
def test_a_map_file_includes_only_its_companions(marchland, tmp_path, name):
    (tmp_path / "private.map").write_text(samples.DOT_MAP, encoding="utf-8")
    (folder := tmp_path / "variant").mkdir()
    (folder / "link.map").symlink_to(tmp_path / "private.map")
    (folder / "woods.svg").write_text(samples.DRAWING, encoding="utf-8")
    (folder / "woods.map").write_text(f"USE {name.format(folder=tmp_path)}\n")
    status, _, said = marchland("import", folder / "woods.map", "-o", tmp_path / "made.svg")
    assert (status, "is not beside it" in said) == (2, True)


def test_paths_that_climb_out_of_a_zip_write_and_read_nothing(marchland, tmp_path):
    (folder := tmp_path / "a" / "b").mkdir(parents=True)
    (tmp_path / "a" / "links.xml").write_text(
        samples.ADJACENCY.replace("Zürich", "Private"), encoding="utf-8"
    )
    with zipfile.ZipFile(file := io.BytesIO(), "w") as archive:
        archive.writestr("../variants.xml", samples.VARIANTS.replace("links.xml", "../links.xml"))
        archive.writestr("..\\..\\links.xml", samples.ADJACENCY)
        archive.writestr(f"{tmp_path}/woods.svg", samples.DRAWING)
    (path := folder / "variant.zip").write_bytes(file.getvalue())
    before = set(tmp_path.rglob("*"))
    assert marchland("import", path, "-o", made := folder / "made.svg").status == 0
    assert set(tmp_path.rglob("*")) - before == {made}
    assert native.read(made).provinces["ASH"].name == "Zürich"


def test_a_case_cannot_name_a_map_on_another_computer(marchland, tmp_path, monkeypatch):
    looked_for = []
    monkeypatch.setattr("marchland.cli.replay.map_path", looked_for.append)
    (path := tmp_path / "cases.jsonl").write_text('{"map": "//share/maps/a.svg", "steps": []}')
    assert "must be on this computer" in marchland("replay", path).out
    assert looked_for == []
