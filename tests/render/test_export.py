import io
import os
import re
import shutil
import subprocess
import sys
from dataclasses import replace
from itertools import combinations

import numpy as np
import pytest
import resvg_py
from lxml import etree
from PIL import Image

from marchland.export_marks import add_mark
from marchland.formats import game, native
from marchland.game import MASTER, PUBLIC
from marchland.render.export import pdf
from marchland.render.export.layout import PageLayout
from marchland.render.export.options import Format, Options, Paper
from marchland.render.export.pictures import export
from marchland.render.export.scenes import select_scenes
from tests.render.pixels import array, differing
from tests.render.sample import played, sample
from tests.render.test_artwork import photograph


@pytest.fixture
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    native.write(sample(), tmp_path / "map.svg")
    game.write(played(), tmp_path / "game.json")
    return tmp_path


def pixels(data):
    return np.array(Image.open(io.BytesIO(data)).convert("RGB"), int)


@pytest.mark.parametrize("height", [0, 900])
def test_a_picture_drawn_in_tiles_has_no_seams(monkeypatch, height):
    options, session = Options(heading=True, legend=True), played()
    layout, ticks = (
        PageLayout(select_scenes(sample(artwork=(photograph(),)), session, options)[0], options, 300),
        [],
    )
    at_once = array(layout.image(700, height))
    monkeypatch.setattr("marchland.render.export.layout._LARGEST_AT_ONCE", 0)
    monkeypatch.setattr("marchland.render.export.layout._TILE", 150)
    assert not differing(array(layout.image(700, height, lambda: ticks.append(1))), at_once).any()
    assert len(ticks) >= 20


def page_count(path):
    return len(re.findall(rb"/Type /Page\b", path.read_bytes()))


@pytest.mark.parametrize(
    ("name", "format"),
    [("a.png", "PNG"), ("a.JPG", "JPEG"), ("a.jpeg", "JPEG"), ("a.webp", "WEBP"), ("a.gif", "GIF")],
)
def test_the_suffix_decides_the_format_and_the_width_is_exact(marchland, folder, name, format):
    assert marchland("export", "map.svg", "-o", name, "--width", 301) == (0, "", "")
    with Image.open(name) as image:
        assert (image.format, image.size) == (format, (301, 201))


def test_it_needs_no_display_and_gives_the_same_svg_in_every_process(folder):
    environment = {
        k: v for k, v in os.environ.items() if k not in ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM")
    }
    command = [
        sys.executable,
        "-m",
        "marchland",
        "export",
        "game.json",
        "--phase",
        "s1901m",
        "--legend",
        "-o",
        "a.svg",
    ]
    done = subprocess.run(command, env=environment, capture_output=True, text=True, check=False)
    assert (done.returncode, done.stdout, done.stderr) == (0, "", "")
    assert (folder / "a.svg").read_bytes() == add_mark(
        export(sample(), played(), Options(Format.SVG, phase="S1901M", legend=True))
    )


@pytest.mark.parametrize("theme", ["atlas", "print"])
def test_the_svg_is_vectors_and_looks_like_the_png_with_no_font(theme):
    options = Options(width=900, phase="S1901M", heading=True, legend=True, theme=theme)
    svg = export(sample(), played(), replace(options, format=Format.SVG))
    assert b"<image" not in svg
    drawn = pixels(resvg_py.svg_to_bytes(svg.decode(), skip_system_fonts=True))
    assert differing(drawn, pixels(export(sample(), played(), options)), 80).mean() < 0.004


def test_an_export_looks_like_the_screen():
    [captioned] = select_scenes(sample(), played(), Options(phase="S1901M"))
    layout = PageLayout(captioned, Options())
    assert differing(array(layout.image(600)), array(layout.drawing.image(600)), 80).mean() < 0.004


def test_artwork_is_in_the_png_and_the_svg():
    map, options = sample(artwork=(photograph(),)), Options(width=120)
    svg = export(map, None, replace(options, format=Format.SVG)).decode()
    for data in (export(map, None, options), resvg_py.svg_to_bytes(svg, skip_system_fonts=True)):
        red, green, _ = pixels(data)[8, 8]
        assert red > green + 80


def test_users_text_stays_text_in_the_svg():
    words = '</text><script a="&\x01'
    map = sample()
    map = replace(map, provinces={**map.provinces, "NTH": replace(map.provinces["NTH"], name=words)})
    root = etree.fromstring(export(map, None, Options(Format.SVG, heading=True, title=words)))
    assert not root.findall(".//{*}script")
    assert [element.text for element in root.iterfind(".//{*}text")].count(words.replace("\x01", " ")) == 2


def test_each_content_is_a_different_picture(marchland, folder):
    for content in ("map", "position", "orders", "results"):
        marchland(
            "export",
            "game.json",
            "--phase",
            "S1901M",
            "--show",
            content,
            "-o",
            f"{content}.png",
            "--width",
            300,
        )
    pictures = [path.read_bytes() for path in folder.glob("*.png")]
    assert len(pictures) == 4
    assert all(a != b for a, b in combinations(pictures, 2))


def test_orders_not_yet_resolved_are_seen_only_by_their_power_and_the_master(marchland, folder):
    def seen(*how):
        ran = marchland("export", "game.json", "-o", "a.svg", *how)
        return (folder / "a.svg").read_bytes(), ran.err

    public, note = seen()
    assert "secret" in note
    assert public == seen("--show", "position")[0] == seen("--as", "bluemark")[0]
    assert public != seen("--as", "red")[0] == seen("--as", "master")[0]


@pytest.mark.parametrize("format", Format)
@pytest.mark.parametrize("viewer", [PUBLIC, "BLUE"])
def test_another_powers_pending_orders_change_no_byte_of_a_file(format, viewer):
    (unordered := played()).clear()
    options = Options(
        format, 200, whole_game=format.has_pages, viewer=viewer, heading=True, legend=True, report=True
    )
    assert export(sample(), played(), options) == export(sample(), unordered, options)


def test_a_what_if_is_captioned_as_one_and_the_command_exports_the_real_game(marchland, folder):
    session = played()
    session.go_to(0)
    session.clear()
    session.resolve(branch="Quiet")
    [shown] = select_scenes(sample(), session, Options())
    assert shown.caption == "Fall 1901, movement (what-if)"
    game.write(session, folder / "both.json")
    marchland("export", "game.json", "-o", "real.svg", "--heading")
    assert "“Quiet”" in marchland("export", "both.json", "-o", "both.svg", "--heading").err
    assert (folder / "both.svg").read_bytes() == (folder / "real.svg").read_bytes()


def test_a_picture_for_the_game_master_says_so():
    [shown] = select_scenes(sample(), played(), Options(viewer=MASTER))
    assert shown.caption == "Fall 1901, movement: orders, as the game master sees it"


def test_a_whole_game_has_a_frame_or_a_page_for_each_phase(marchland, folder):
    marchland("export", "game.json", "-o", "a.gif", "--width", 200, "--seconds", 0.5, "--legend")
    with Image.open("a.gif") as image:
        assert (image.n_frames, image.info["duration"]) == (2, 500)
    marchland("export", "game.json", "-o", "all.pdf", "--all")
    marchland("export", "game.json", "-o", "one.pdf")
    assert (page_count(folder / "all.pdf"), page_count(folder / "one.pdf")) == (2, 1)


@pytest.mark.skipif(not shutil.which("pdftoppm"), reason="needs Poppler's pdftoppm")
def test_a_page_of_a_pdf_looks_like_the_png(tmp_path):
    session = game.new(sample(artwork=(photograph(),)), seed=1)
    session.give("RED", "A ALD - BRE")
    session.resolve()
    options = Options(width=800, heading=True)
    (tmp_path / "a.pdf").write_bytes(
        export(sample(), session, replace(options, format=Format.PDF, whole_game=True))
    )
    done = subprocess.run(
        ["pdftoppm", "-r", "96", "-singlefile", tmp_path / "a.pdf"], capture_output=True, check=True
    )
    png = pixels(export(sample(), session, replace(options, phase="S1901M")))
    assert done.stderr == b""
    assert differing(pixels(done.stdout)[:560], png[:560], 100).mean() < 0.02


@pytest.mark.skipif(not shutil.which("pdftotext"), reason="needs Poppler's pdftotext")
@pytest.mark.parametrize("whole_game", [False, True])
def test_a_pdfs_names_can_be_searched(whole_game):
    map = sample()
    names = {"DUN": "Łódź", "NTH": "Чёрное море", "STH": "Αιγαίο (a\\b)"}
    renamed = {id: replace(map.provinces[id], name=name) for id, name in names.items()}
    session = game.new(replace(map, provinces=map.provinces | renamed), seed=1)
    session.give("RED", "A ALD - BRE")
    session.resolve()
    options = Options(Format.PDF, whole_game=whole_game, heading=True, legend=True)
    data = add_mark(export(map, session, options))
    done = subprocess.run(["pdftotext", "-", "-"], input=data, capture_output=True, check=True)
    assert done.stderr == b""
    for words in (*names.values(), "Brenn Valley", "Fall 1901", "Redland"):
        assert words in done.stdout.decode()


def test_further_pages_of_a_pdf_add_little():
    session = game.new("standard", seed=1)
    for _ in range(3):
        session.resolve()
    one, four = (
        len(export(sample(), session, Options(Format.PDF, whole_game=whole))) for whole in (False, True)
    )
    assert four < 2 * one


def test_a_posters_pages_cover_the_picture_once(marchland, folder):
    options = Options(Format.PDF, paper=Paper.LETTER, poster=3)
    layout = PageLayout(select_scenes(sample(), None, options)[0], options)
    areas = [page.area & layout.box for page in pdf.pages([layout], options)]
    assert sum(area.width() * area.height() for area in areas) == pytest.approx(12000 * 8000)
    assert marchland("export", "map.svg", "-o", "a.pdf", "--poster", 3, "--paper", "letter").status == 0
    assert page_count(folder / "a.pdf") == len(areas) == 9


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("gone.svg -o a.png", "no such file"),
        ("map.svg -o a.bmp", "must end in"),
        ("map.svg -o a.png --format tiff", "no format 'tiff'"),
        ("map.svg -o a.png --width 0", "width must be"),
        ("map.svg -o a.png --width 16001", "width must be"),
        ("map.svg -o a.png --width 16000", "over the limit"),
        ("map.svg -o a.png --phase S1901M", "needs a game"),
        ("map.svg -o a.png --poster 2", "needs a PDF"),
        ("map.svg -o a.pdf --poster 11", "pages wide"),
        ("map.svg -o nowhere/a.png --width 64", "cannot be written"),
        ("map.svg -o map.svg", "needs another name"),
        ("game.json -o a.png --phase S1950M", "no phase S1950M"),
        ("game.json -o a.png --as Atlantis", "no power"),
        ("game.json -o a.png --all", "GIF or a PDF"),
        ("game.json -o a.gif --seconds nan", "a frame lasts"),
    ],
)
def test_bad_input_gets_one_line_and_writes_nothing(marchland, folder, arguments, cause):
    before = {path: path.read_bytes() for path in folder.iterdir()}
    status, out, err = marchland("export", *arguments.split())
    assert (status, out, err.count("\n")) == (2, "", 1)
    assert cause in err
    assert {path: path.read_bytes() for path in folder.iterdir()} == before
