"""Each kind of file, as other editors and systems save it, gives what the clean file gives."""

import codecs
import gzip
import json
import os
import re
import subprocess
import sys
import unicodedata
import zipfile

import pytest

from marchland.decoding import decode_text
from marchland.errors import MarchlandError
from marchland.formats import game, native
from marchland.formats.file_types import saved_kind
from tests.files import samples

SAVED = {
    "Windows-1252 with CRLF": lambda text: text.replace("\n", "\r\n").encode("cp1252"),
    "UTF-8 with a mark and CR": lambda text: text.replace("\n", "\r").encode("utf-8-sig"),
    "UTF-16 with a mark": lambda text: text.replace("\n", "\r\n").encode("utf-16"),
    "UTF-16 with none": lambda text: text.encode("utf-16-be"),
}
AWKWARD_FOLDER = "Карты & 地図 (new)"


def board(marchland, *sources):
    made = sources[0].with_name("the made map.svg")
    imported = marchland("import", *sources, "-o", made, "--force")
    assert imported.status == 0, imported.err
    return json.loads(marchland("graph", made).out)


def drafts(marchland, orders):
    (saved := orders.with_name("a game.json")).write_text(samples.game_text(), encoding="utf-8")
    assert marchland("orders", saved, orders).status == 0
    return game.read(saved).record.node.drafts


KINDS = {
    "map": ({"my map.SVG": samples.map_text}, lambda run, path: run("graph", path).out),
    "game": ({"my game.JSON": samples.game_text}, lambda run, path: run("show", path).out),
    "orders": ({"orders.TXT": lambda: samples.ORDERS}, drafts),
    "cases": ({"cases.JSONL": lambda: samples.CASES}, lambda run, path: run("replay", path).out),
    "drawing": ({"woods.SVG": lambda: samples.DRAWING}, board),
    "lines": ({"lines.SVG": lambda: samples.LINES}, board),
    "geojson": ({"regions.GeoJSON": samples.geojson}, board),
    "dpjudge": ({"WOODS.MAP": lambda: samples.DOT_MAP, "WOODS.SVG": lambda: samples.DRAWING}, board),
    "jdip": (
        {
            "VARIANTS.XML": lambda: samples.VARIANTS,
            "Links.XML": lambda: samples.ADJACENCY,
            "WOODS.SVG": lambda: samples.DRAWING,
        },
        board,
    ),
}


@pytest.mark.parametrize("kind", KINDS)
def test_encodings_line_ends_and_awkward_paths_change_nothing(marchland, tmp_path, kind):
    files, use = KINDS[kind]

    def result(folder, save):
        folder.mkdir()
        for name, text in files.items():
            (folder / name).write_bytes(save(text()))
        return use(marchland, folder / next(iter(files)))

    clean = result(tmp_path / "clean", str.encode)
    assert clean
    for name, save in list(SAVED.items())[:: 3 if use is board else 1]:  # Imports are slow.
        assert result(tmp_path / f"{AWKWARD_FOLDER} {name}", save) == clean, name


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "utf-32-le"])
@pytest.mark.parametrize(
    "text", ["Россия:\nМосква - Нижний Новгород\n", "中国:\n北京 - 上海一带\n", "A PAR H\n"]
)
def test_unicode_is_told_apart_in_any_script(text, encoding):
    assert decode_text(text.encode(encoding), "a") == text


@pytest.mark.parametrize(
    ("data", "text"),
    [
        ("Zürich – Œuf".encode("cp1252"), "Zürich – Œuf"),
        ("Köln, “Gruß” CAFÉ’S".encode("cp1252"), "Köln, “Gruß” CAFÉ’S"),
        (codecs.BOM_UTF8 * 2 + b"one\n" + codecs.BOM_UTF8 + b"two", "one\ntwo"),
        (b"one\r\r\ntwo\r\n\x1a", "one\ntwo\n"),
        (b"one\n\0\0\0", "one\n"),
    ],
)
def test_files_that_were_pasted_together_or_padded(data, text):
    assert decode_text(data, "a") == text


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        ("Poland:\nA Łódź - Kraków\n", "cp1250"),
        ("Russia:\nA Москва H", "cp1251"),
        ("A 東京、大阪", "shift-jis"),
        ("F Tromsø - Ålesund", "cp1252"),
        ("Nuke ’Em - Iskar", "cp1252"),
        ("A PAR » BUR", "cp1252"),
        pytest.param("A PAR H\n" * 50_000 + "A Köln – Zürich", "cp1252", id="late cp1252"),
        pytest.param("A PAR H\n" * 50_000 + "A Köln – Zürich", "utf-8", id="late utf-8"),
        ("A +AGE- B ~{ab~}", "ascii"),
        ("", "ascii"),
    ],
)
def test_code_pages_are_recognised(text, encoding):
    assert decode_text(text.encode(encoding), "a") == text


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        ("A PAR H".encode("utf-16")[:-1], "its UTF-16 is cut short"),
        (b"France:\nA PAR - BUR\0\nA MAR - SPA\nF BRE - MAO\n", "line 2 has a NUL"),
        (rb"{\rtf1\ansi A PAR H}", "seems to be a rich text .* save it as plain text"),
        (b"PK\x03\x04" + bytes(26) + b"[Content_Types].xml", "seems to be an office document"),
        (bytes(range(256)), "not a text file"),
    ],
)
def test_what_cannot_be_decoded_without_guessing_is_named(data, cause):
    with pytest.raises(MarchlandError, match=f"^orders.txt: {cause}"):
        decode_text(data, "orders.txt")


@pytest.mark.parametrize(
    ("declared", "actual"), [("ISO-8859-1", "utf-8"), ("windows-1251", "cp1251"), ("KOI8-R", "utf-16")]
)
def test_a_declared_encoding_counts_only_while_it_is_true(declared, actual):
    text = native.dumps(samples.named("Москва", "Тверь", "Русь", "Русь")).decode().replace("UTF-8", declared)
    assert native.loads(text.encode(actual), "a").provinces["RED"].name == "Москва"


def test_a_map_may_be_compressed_and_is_still_known_for_one(marchland, tmp_path):
    native.write(samples.named(), path := tmp_path / "small.SVGZ")
    assert gzip.decompress(path.read_bytes()).decode() == samples.map_text()
    assert native.read(path) == samples.named()
    assert saved_kind(path) == "map"
    (wide := tmp_path / "wide.svg").write_text(samples.map_text(), encoding="utf-16")
    assert "holds a map" in marchland("export", path, "-o", wide).err


def test_a_map_whose_long_lines_an_editor_has_wrapped():
    wrapped = samples.map_text().replace('"name":"Norland"', '"name":"Nor\n      land"')
    assert native.loads(wrapped.encode(), "a").provinces["NOR"].name == "Nor land"


def test_a_drawing_in_any_units_or_with_no_view_box(marchland, tmp_path):
    (clean := tmp_path / "woods.svg").write_text(samples.DRAWING, encoding="utf-8")
    wanted = board(marchland, clean)
    for page in ('width="79.375mm" height="150pt"', 'width="297mm" height="198mm" viewBox="0,0,300,200"', ""):
        text = samples.DRAWING.replace('viewBox="0 0 300 200"', page)
        (other := tmp_path / "woods.svgz").write_bytes(gzip.compress(text.encode()))
        assert board(marchland, other) == wanted, page


def test_a_zip_as_macos_makes_it(marchland, tmp_path):
    files = samples.VARIANT_FILES | {"variants.xml": samples.VARIANTS.replace("woods.svg", "forêt.svg")}
    with zipfile.ZipFile(path := tmp_path / "Variant.ZIP", "w") as archive:
        archive.writestr(unicodedata.normalize("NFD", "a b/forêt.svg"), files["woods.svg"])
        archive.writestr("a b/another.svg", "<svg/>")
        for name in ("variants.xml", "links.xml"):
            archive.writestr(f"__MACOSX/a b/._{name}", b"\0\5\x16\7")
            archive.writestr(f"a b/{name}", files[name])
    assert board(marchland, path)["provinces"]["ASH"]["name"] == "Zürich"


def test_a_picture_is_known_by_its_content(marchland, tmp_path):
    (path := tmp_path / "скан 1.JPG").write_bytes(samples.picture("PNG"))
    assert len(board(marchland, path)["provinces"]) == 4


@pytest.mark.parametrize(
    ("first", "second", "power"),
    [
        ("Москва", "Нижний Новгород", "Россия"),
        ("Αθήνα", "Θεσσαλονίκη", "Ελλάς"),
        ("北京", "上海", "中国"),
        ("서울", "부산", "한국"),
        ("القاهرة", "دمشق", "مصر"),
        ("दिल्ली", "मुंबई", "भारत"),
        ("İzmir", "Diyarbakır", "Türkiye"),
    ],
)
def test_names_in_other_scripts_are_read_in_orders(first, second, power):
    session = game.new(samples.named(first, second, power))
    for text in (
        f"{power.upper()}\n{first.upper()}-{second.lower()}",
        unicodedata.normalize("NFD", f"{power}：\nA {first} → {second}"),
    ):
        assert [reading.order for reading in session.paste(text)] == ["A RED - MID"]
    assert "_" not in session.seats[0] + session.seats[1]


def test_names_in_other_scripts_are_drawn_or_else_named(marchland, tmp_path, qapp):
    def export(*names):
        native.write(samples.named(*names), path := tmp_path / "map.svg")
        said = marchland("export", path, "-o", pdf := tmp_path / "карта.PDF", "--width", 400).err
        return said, pdf.read_bytes()

    (said, one), (_, other) = export("Αθήνα", "חיפה"), export("Θήβαι", "חיפה")
    assert said == ""
    assert one != other  # Boxes in place of letters would be the same.
    assert re.search("No font .* letters of [^М];", export("Москва", "\U0003134a")[0])


@pytest.mark.parametrize(
    "console",
    [
        {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"},
        {"PYTHONIOENCODING": "cp1252"},
    ],
)
def test_orders_piped_in_under_a_narrow_locale(tmp_path, console):
    game.write(game.new(samples.named("Москва", "Тверь", "Русь")), path := tmp_path / "игра 1.json")
    ran = subprocess.run(
        [sys.executable, "-m", "marchland", "orders", path, "-"],
        input="Русь:\r\nA Москва - Тверь\r\n".encode("utf-16"),
        capture_output=True,
        env=os.environ | console,
        check=True,
    )
    assert "A RED - MID" in ran.stdout.decode() and "Москва" in ran.stdout.decode()
    assert game.read(path).draft("РУСЬ") == ("A RED - MID",)


@pytest.mark.skipif(sys.platform != "linux", reason="other systems have no such names")
def test_a_title_is_taken_from_a_file_name_in_an_old_encoding(marchland, tmp_path):
    (path := tmp_path / os.fsdecode("Forêt.svg".encode("cp1252"))).write_bytes(samples.DRAWING.encode())
    assert board(marchland, path)["name"] == "Forêt"


def test_a_name_cannot_steer_the_terminal(marchland, tmp_path):
    (path := tmp_path / "map.svg").write_bytes(samples.map_text().encode())
    (other := tmp_path / "other.svg").write_bytes(
        path.read_bytes().replace(b'"Norland"', rb'"\u001b]0;x\u0007"')
    )
    assert "Norland ->  ]0;x" in marchland("diff", path, other).out
