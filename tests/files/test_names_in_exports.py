"""Names that look like markup or formulas stay text in all that is written."""

import csv
import io
import json
import re
import subprocess
import zipfile

import pytest
from lxml import etree

from marchland.formats import game, native
from tests.files import samples

TAG, FORMULA = '<b>&"x"</b>', "=1+1"


@pytest.fixture(params=[(TAG, FORMULA), (FORMULA, TAG)], ids=["tag", "formula"])
def files(request, tmp_path):
    """A map and a game, whose title and first power have the first name. Two provinces have both."""
    first, second = request.param
    native.write(map := samples.named(first, second, first, first), tmp_path / "map.svg")
    session = game.new(map, seed=1)
    session.give(session.seats[0], "A RED - MID")
    session.give(session.seats[1], "A BLU - MID")
    game.write(session, tmp_path / "game.json")
    return tmp_path / "map.svg", tmp_path / "game.json", first


def exported(marchland, source, name, *options):
    ran = marchland("export", source, "-o", path := source.with_name(name), *options)
    assert ran.status == 0, ran.err
    return path


def assert_only_text(xml):
    root = etree.fromstring(xml)
    assert root.findall(".//{*}b") == []
    return [*root.itertext(), *(value for element in root.iter() for value in element.values())]


def assert_no_formula(table):
    cells = [cell for row in csv.reader(io.StringIO(table)) for cell in row]
    assert [cell for cell in cells if re.match(r"\s*([=@]|[-+].*[-+=(A-Za-z])", cell)] == []
    return cells


def test_in_pictures(marchland, files, qapp):
    _, played, title = files
    marchland("resolve", played)
    options = "--phase", "S1901M", "--heading", "--legend", "--report", "--width", 400
    assert {TAG, FORMULA} <= set(
        assert_only_text(exported(marchland, played, "out.svg", *options).read_bytes())
    )
    facts = subprocess.check_output(["pdfinfo", exported(marchland, played, "out.pdf", *options)], text=True)
    assert re.search(f"Title: +{re.escape(title)}", facts)


def test_in_tables_and_reports(marchland, files, tmp_path):
    map, played, title = files
    assert {TAG, f"'{FORMULA}"} <= set(assert_no_formula(exported(marchland, map, "out.csv").read_text()))
    assert json.loads(exported(marchland, map, "out.json").read_text())["name"] == title
    report = marchland("resolve", played, "--format", "markdown").out
    assert r'\<b\>\&"x"\</b\>' in report and "<b>" not in report
    session = game.read(played)
    session.draw()
    game.write(session, played)
    assert title in {
        cell.lstrip("'") for cell in assert_no_formula(marchland("show", played, "--format", "csv").out)
    }
    assert (
        marchland("lab", map, "--games", 1, "--years", 1, "--workers", 1, "--csv", tmp_path / "lab").status
        == 0
    )
    cells = [
        cell for table in (tmp_path / "lab").glob("*.csv") for cell in assert_no_formula(table.read_text())
    ]
    assert {TAG, f"'{FORMULA}"} <= set(cells)


def test_in_a_jdip_variant(marchland, files):
    archive = zipfile.ZipFile(exported(marchland, files[0], "out.zip"))
    texts = [
        text
        for name in archive.namelist()
        if name.endswith((".xml", ".svg"))
        for text in assert_only_text(archive.read(name))
    ]
    descriptions = [text for text in texts if text.startswith("<p>")]  # jDip shows these as HTML.
    assert descriptions and not any("<b>" in text for text in descriptions)


def test_in_a_map_file_of_the_diplomacy_package(marchland, files):
    path = exported(marchland, files[0], "out.map")
    assert_only_text(path.with_suffix(".svg").read_bytes())
    back = path.with_name("back.svg")
    assert marchland("import", path, "-o", back).status == 0
    differences = marchland("diff", files[0], back).out.splitlines()
    assert [line for line in differences if re.match("[-+] (province|border|army|fleet)", line)] == []
