"""Past each limit comes one line that names it, from a process with little memory and time."""

import io
import json
import os
import re
import struct
import subprocess
import sys
import zipfile
import zlib
from dataclasses import replace
from pathlib import Path

import pytest

from marchland import limits
from marchland.errors import MarchlandError
from marchland.formats import game, native
from marchland.formats.svg import resvg_process
from marchland.mapmodel import edits
from marchland.mapmodel.model import Artwork
from tests.files import samples

SPACE = 'xmlns="http://www.w3.org/2000/svg" viewBox="0 0 300 200"'
ZEROS = zlib.compress(bytes(limits.MB), wbits=31)


def sparse(path):
    with path.open("wb") as file:
        file.truncate(40 * limits.FILE_BYTES)


def zipped(count=1, claimed=None):
    with zipfile.ZipFile(file := io.BytesIO(), "w") as archive:
        for number in range(count):
            archive.writestr(f"{number}.map", b"")
            archive.filelist[-1].file_size = claimed or 0
    return file.getvalue()


def in_map(extra, after='<m:map version="2">'):
    return samples.map_text().replace(after, after + extra)


def long_game():
    document = json.loads(samples.game_text())
    return json.dumps(document | {"nodes": [{"position": {"phase": "S1901M"}}] * (limits.PHASES + 1)})


def entities():
    levels = "".join(f'<!ENTITY e{n + 1} "{f"&e{n};" * 10}">' for n in range(12))
    return f'<!DOCTYPE svg [<!ENTITY e0 "ha">{levels}]><svg {SPACE}>&e12;</svg>'


def fanning_out():
    levels = "".join(f'<g id="g{n + 1}">' + f'<use href="#g{n}"/>' * 10 + "</g>" for n in range(12))
    return f'<svg {SPACE}><defs><rect id="g0" width="9" height="9"/>{levels}</defs><use href="#g12"/></svg>'


def scribble():
    strokes = " ".join(f"{n * n % 293} {n**3 % 197}.{n}" for n in range(3000))
    return samples.DRAWING.replace("m200 0h100v100h-100z", f"M{strokes}z")


def pile():
    shapes = (f'<path id="p{n}" d="M{n / 10} 0h150v{50 + n / 10}z" fill="tan"/>' for n in range(1100))
    return f'<svg {SPACE}><g id="provinces">{"".join(shapes)}</g></svg>'


def styled():
    return f"<svg {SPACE}><style>{'.a {fill: red}' * 2000}</style>" + '<g class="a"/>' * 2000 + "</svg>"


def png_header(width, height):
    def chunk(body):
        return struct.pack(">I", len(body) - 4) + body + struct.pack(">I", zlib.crc32(body))

    size = struct.pack(">IIBBBBB", width, height, 8, 2, 0, 0, 0)
    return b"\x89PNG\r\n\x1a\n" + chunk(b"IHDR" + size) + chunk(b"IDAT" + zlib.compress(b""))


def with_artwork(data, media_type):
    map = samples.named()
    return native.dumps(replace(map, artwork=(Artwork("Art", data, media_type, (0, 0, *map.size)),)))


IMPORT, EXPORT, ORDERS = "import {} -o out.svg", "export {} -o out.png", "orders game.json {}"
# A file's name, what makes it, the command, and what it must say.
CASES = [
    ("huge.svg", sparse, "check {}", "more than the limit of 256 MB"),
    ("bomb.svgz", lambda: ZEROS * 4000, "check {}", "unpacks to more than the limit of 256 MB"),
    ("bomb.zip", lambda: zipped(30, 100 * limits.MB), IMPORT, "unpacks to more than the limit of 256 MB"),
    ("many.zip", lambda: zipped(10_001), IMPORT, "10,001 files, and the limit is 10,000"),
    ("laughs.svg", entities, IMPORT, "entities expand without bound"),
    (
        "wide.svg",
        lambda: f'<!DOCTYPE svg [<!ENTITY e "{"<g/>" * 300_000}">]><svg>{"&e;" * 5}</svg>',
        IMPORT,
        "entities hold markup",
    ),
    ("parts.svg", lambda: f"<svg>{'<g/>' * 5_000_000}</svg>", IMPORT, "elements, and the limit is 1,000,000"),
    (
        "deep.svg",
        lambda: f"<svg>{'<g>' * 500}{'</g>' * 500}</svg>",
        "graph {}",
        "deeper than the limit of 120",
    ),
    ("deeper.svg", lambda: f"<svg>{'<g>' * 50_000}", IMPORT, "deeper than the limit of 120"),
    ("uses.svg", fanning_out, IMPORT, "multiply to more than 200,000 parts"),
    ("scribble.svg", scribble, IMPORT, "crosses itself more than the limit of 20,000"),
    ("pile.svg", pile, IMPORT, "the limit of 500,000 pairs of its shapes overlap"),
    ("styled.svg", styled, IMPORT, "CSS rules must be tried on more than the limit of 2,000,000"),
    ("self.map", lambda: "USE self self", IMPORT, "used twice"),
    (
        "provinces.svg",
        lambda: in_map("<m:province/>" * 10_000),
        "check {}",
        "provinces, and the limit is 10,000",
    ),
    ("points.svg", lambda: in_map(f"<m:arc>{'1,' * 10_000_000}</m:arc>"), "check {}", "limit is 5,000,000"),
    ("name.svg", lambda: samples.map_text().replace("Norland", "N" * 501), "check {}", "limit is 500"),
    ("deep.json", lambda: '{"a":' * 100_000, "show {}", "deeper than the limit of 120"),
    ("wide.json", lambda: '{"a":[' + "[]," * 7_000_000, "show {}", "limit is 20,000,000"),
    ("long.json", long_game, "show {}", "20,001 phases, and the limit is 20,000"),
    ("deep.jsonl", lambda: f'{{"id":{"[" * 500}{"]" * 500}}}', "replay {}", "line 1: its JSON is nested"),
    ("deep.geojson", lambda: '{"type":"Polygon","coordinates":' + "[" * 500, IMPORT, "limit of 120"),
    ("lines.txt", lambda: "A RED H\n" * 5001, ORDERS, "5,001 lines of orders, and the limit is 5,000"),
    ("line.txt", lambda: "A RED - " * 100_000, ORDERS, "characters of orders, and the limit is 500,000"),
    ("wide.png", lambda: png_header(9000, 9000), IMPORT, "the limit is 64 million pixels"),
    ("vast.png", lambda: png_header(10**6, 10**6), IMPORT, "the limit is 64 million pixels"),
    ("art.svg", lambda: with_artwork(png_header(9000, 9000), "image/png"), EXPORT, "64 million pixels"),
    ("wide export.svg", samples.map_text, f"{EXPORT} --width 16001", "from 64 to 16000 pixels"),
    ("large export.svg", samples.map_text, f"{EXPORT} --width 16000 --legend", "120 million in all"),
]

# Each command runs in a fork of one process, which has loaded the modules once for all.
CAPPED = """
import json, os, resource, sys
import marchland.cli.exporting, marchland.cli.games, marchland.cli.importing, marchland.cli.replay
import marchland.importers.geojson, marchland.mapgen.generator, marchland.formats.native_changes
import marchland.formats.importing, marchland.importers.raster.importer
from marchland.cli import main

for number, arguments in enumerate(json.load(sys.stdin)):
    if not (child := os.fork()):
        os.dup2(os.open(f"{number}.said", os.O_WRONLY | os.O_CREAT), 2)
        resource.setrlimit(resource.RLIMIT_DATA, (1000 * 2**20,) * 2)
        resource.setrlimit(resource.RLIMIT_CPU, (10, 10))
        try:
            main(arguments)
        except SystemExit as stop:
            os._exit(stop.code or 0)
    print(os.waitstatus_to_exitcode(os.waitpid(child, 0)[1]), flush=True)
"""


@pytest.mark.skipif(sys.platform != "linux", reason="the caps are Linux's")
def test_each_limit_is_met_with_one_line_in_1_gb_and_10_seconds(tmp_path):
    (tmp_path / "game.json").write_text(samples.game_text(), encoding="utf-8")
    for name, make, _, _ in CASES:
        if make is sparse:
            sparse(tmp_path / name)
        else:
            (tmp_path / name).write_bytes(made.encode() if isinstance(made := make(), str) else made)
    commands = [[name if word == "{}" else word for word in command.split()] for name, _, command, _ in CASES]
    statuses = subprocess.run(
        [sys.executable, "-c", CAPPED],
        input=json.dumps(commands),
        env=os.environ | {"OPENBLAS_NUM_THREADS": "1"},
        cwd=tmp_path,
        stdout=subprocess.PIPE,
        text=True,
        check=True,
    ).stdout.split()
    wrong = {}
    for number, ((name, _, _, cause), status) in enumerate(zip(CASES, statuses, strict=True)):
        said = (tmp_path / f"{number}.said").read_text(encoding="utf-8")
        if (status, said.count("\n")) != ("2", 1) or cause not in said:
            wrong[name] = status, said[-300:]
        (tmp_path / name).unlink()
    assert wrong == {}
    assert not list(tmp_path.glob("out.*"))
    assert (tmp_path / "game.json").read_text(encoding="utf-8") == samples.game_text()


def test_standard_input_is_not_read_without_end(marchland, monkeypatch):
    monkeypatch.setattr(limits, "FILE_BYTES", limits.MB)
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(piped := io.BytesIO(b" " * 3 * limits.MB)))
    assert "standard input: it is more than the limit of 1 MB" in marchland("replay", "-").err
    assert piped.tell() == limits.MB + 1


@pytest.mark.parametrize(
    ("limit", "cause"), [(limits.NESTED_MASKS, "multiply past the limit"), (2**40, r"limit of 0\.5 seconds")]
)
def test_a_drawing_that_takes_too_long_is_stopped(monkeypatch, limit, cause):
    monkeypatch.setattr(limits, "NESTED_MASKS", limit)
    monkeypatch.setattr(limits, "ARTWORK_SECONDS", 0.5)
    masks = "".join(
        f'<mask id="m{n}">'
        + f'<rect width="300" height="200" fill="white" mask="url(#m{n + 1})"/>' * 9
        + "</mask>"
        for n in range(12)
    )
    svg = f'<svg {SPACE}>{masks}<rect width="300" height="200" mask="url(#m0)"/></svg>'
    with pytest.raises(ValueError, match=cause):
        resvg_process.render_png(svg, 300, 200)


def test_nothing_is_saved_or_edited_past_a_limit_that_would_stop_it_opening(monkeypatch, tmp_path):
    map = samples.named()
    session = game.new(map)
    with pytest.raises(edits.EditRefused, match="501 characters in one name"):
        edits.set_setup(map, title="x" * 501)
    monkeypatch.setattr(limits, "FILE_BYTES", 1000)
    for write, subject in ((native.write, map), (game.write, session)):
        with pytest.raises(MarchlandError, match="would not open again"):
            write(subject, tmp_path / "saved")
    assert not list(tmp_path.iterdir())


def test_the_manual_states_every_limit():
    page = (Path(__file__).parents[2] / "docs" / "files.md").read_text(encoding="utf-8")
    figures = set(re.findall(r"\d[\d,]*\d(?: million| MB)?|\d million", page))
    for name, value in vars(limits).items():
        if name.isupper() and name != "MB":
            spellings = {f"{value:,}", f"{value / limits.MB:,g} MB", f"{value / 10**6:,g} million"}
            assert spellings & figures, name
