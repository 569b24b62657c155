import gzip

import pytest

from marchland import limits
from marchland.errors import MarchlandError
from marchland.formats import xmltree

DOCUMENT = '<?xml version="1.0" encoding="{}"?>\n<svg id="Zürich"/>'


@pytest.mark.parametrize(
    ("declared", "actual"),
    [
        ("UTF-8", "utf-8"),
        ("UTF-8", "utf-8-sig"),
        ("UTF-8", "utf-16"),
        ("UTF-8", "cp1252"),
        ("UTF-16", "utf-8"),
        ("UTF-16", "utf-16-be"),
        ("ISO-8859-1", "latin-1"),
        ("macintosh", "mac-roman"),
        ("unheard-of", "utf-8"),
        ("ISO-8859-2", "iso8859-2"),
        ("ISO-8859-1", "utf-8"),
        ("UTF-32", "utf-32"),
        ("UTF-32", "utf-32-be"),
    ],
)
def test_encodings(declared, actual):
    assert xmltree.parse(DOCUMENT.format(declared).encode(actual), "a.svg").get("id") == "Zürich"


def test_windows_quotes_in_a_file_that_says_latin_1():
    data = DOCUMENT.format("ISO-8859-1").replace("Zürich", "“Œuf”").encode("cp1252")
    assert xmltree.parse(data, "a.svg").get("id") == "“Œuf”"


def test_gzip_and_leading_blank_lines():
    data = gzip.compress(b"\n\n" + DOCUMENT.format("UTF-8").encode())
    assert xmltree.parse(data, "a.svgz").get("id") == "Zürich"


def test_unpacking_is_capped(monkeypatch):
    monkeypatch.setattr(limits, "FILE_BYTES", 2**20)
    with pytest.raises(MarchlandError, match="limit of 1 MB"):
        xmltree.parse(gzip.compress(b" " * 2**21), "a.svgz")


def test_internal_entities_and_long_attributes():
    long = "A" * 11_000_000
    text = f'<!DOCTYPE svg [<!ENTITY ns "urn:x">]><svg xmlns="&ns;" href="{long}"/>'
    root = xmltree.parse(text.encode(), "a.svg")
    assert (root.tag, root.get("href")) == ("{urn:x}svg", long)


def test_runaway_entities_are_refused():
    levels = "".join(f'<!ENTITY e{n + 1} "{f"&e{n};" * 10}">' for n in range(7))
    with pytest.raises(MarchlandError, match="expand without bound"):
        xmltree.parse(f'<!DOCTYPE svg [<!ENTITY e0 "ha">{levels}]><svg>&e7;</svg>'.encode(), "a.svg")


def test_other_files_are_never_read(tmp_path):
    (tmp_path / "words.txt").write_text("private")
    (tmp_path / "svg.dtd").write_text('<!ENTITY word "private">')
    dtd, words = (tmp_path / "svg.dtd").as_uri(), (tmp_path / "words.txt").as_uri()
    assert xmltree.parse(f'<!DOCTYPE svg SYSTEM "{dtd}"><svg/>'.encode(), "a.svg").tag == "svg"
    for doctype in (
        f'SYSTEM "{dtd}"',
        f'[<!ENTITY word SYSTEM "{words}">]',
        f'[<!ENTITY % more SYSTEM "{dtd}">%more;]',
    ):
        with pytest.raises(MarchlandError, match="never read"):
            xmltree.parse(f"<!DOCTYPE svg {doctype}><svg>&word;</svg>".encode(), "a.svg")


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (b"", "the file is empty"),
        (b"<svg>\n<g>\n</g>", r"line 3, column \d+: the file is cut short"),
        (b'\n<svg>\n<path d="M 1', r"line 3, column \d+: the file is cut short"),
        (b"<svg>\n<g></svg>\n", r"line 2, column \d+: broken XML"),
        (gzip.compress(b"<svg/>", mtime=0)[:-9], "the compressed file is cut short"),
        (b"\x89PNG\r\n\x1a\n", "seems to be a PNG picture"),
        (b"%PDF-1.5", "seems to be a PDF"),
        (b'{"a": 1}', "seems to be a JSON file"),
        (b"<!DOCTYPE html><html>", "seems to be a web page"),
        (b"A PAR - BUR", "seems to be plain text"),
        (bytes(range(256)), "seems to be binary data"),
    ],
)
def test_refusals_are_one_line(data, message):
    with pytest.raises(MarchlandError, match=rf"^a\.svg: {message}[^\n]*$"):
        xmltree.parse(data, "a.svg")
