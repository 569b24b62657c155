"""Decorations are saved whole, follow the theme, and are vectors in every export."""

import shutil
import subprocess
from dataclasses import replace

import numpy as np
import pytest
from lxml import etree

from marchland.bundled import map_path
from marchland.errors import MarchlandError
from marchland.formats import native
from marchland.mapmodel import edits
from marchland.mapmodel.decorations import (
    Cartouche,
    Compass,
    Flag,
    FontFile,
    Labels,
    Landscape,
    LandscapeKind,
    Legend,
    Text,
)
from marchland.mapmodel.edits import boxes
from marchland.mapmodel.edits.decorating import add_decorations, set_flag
from marchland.mapmodel.flags import pattern_flag
from marchland.mapmodel.model import with_look
from marchland.mapmodel.shapes import line_of
from marchland.render.decorations import area_of
from marchland.render.drawing import Drawing
from marchland.render.export.options import Format, Options
from marchland.render.export.pictures import export
from tests.maps_by_hand import sketch
from tests.render.pixels import array

WORDS = "<script>&amp; Co"


@pytest.fixture
def map():
    map = edits.add_power(sketch("n n n n \n n n n n \n A A B B \n A A B B"), "Red")
    map = with_look(edits.set_name(map, "A", "Ashby"), unit_size=map.size[0] // 25)
    step = map.size[0] // 16
    strokes = (
        Landscape(kind, ((step, (9 + 2 * n) * step), (15 * step, (9 + 2 * n) * step)), step // 4)
        for n, kind in enumerate(LandscapeKind)
    )
    things = [
        Text(WORDS, ((step, 7 * step), (3 * step, 6 * step), (5 * step, 7 * step)), step // 2),
        Cartouche((3 * step, 2 * step), 4 * step, "A subtitle", "1066"),
        Legend((9 * step, 3 * step), 4 * step),
        Compass((14 * step, 2 * step), 2 * step),
        Flag((8 * step, 7 * step), step, "RED"),
    ]
    map = set_flag(map, "RED", pattern_flag("RED", "Star", ["#aa0000", "#ffffff"]))
    map = boxes.add_box(map, boxes.box_between(map, (12 * step, 5 * step), (15 * step, 7 * step)))
    return add_decorations(map, [*strokes, *things])


def test_a_decorated_map_opens_as_it_was_saved(map):
    assert native.loads(native.dumps(map), "saved") == map


def test_a_damaged_font_in_a_map_is_refused_by_name(map):
    data = native.dumps(replace(map, font=FontFile("Uncial", b"OTTO" + bytes(99))))
    with pytest.raises(MarchlandError, match=r'kell\.svg: the font "Uncial"'):
        native.loads(data, "kell.svg")


def test_an_svg_has_them_as_vectors_and_their_words_as_text(map):
    root = etree.fromstring(export(map, None, Options(Format.SVG)))
    assert not root.xpath("//*[local-name() = 'image' or local-name() = 'script']")
    assert len(root.xpath("//*[@id = 'ground']//*[local-name() = 'use']")) > 50
    assert WORDS in "".join(root.itertext()) + "".join(root.xpath("//@aria-label"))


@pytest.mark.skipif(not shutil.which("pdftotext"), reason="needs Poppler's pdftotext")
def test_a_pdf_has_them_as_vectors_that_can_be_searched(map):
    data = export(map, None, Options(Format.PDF, labels=Labels.ABBREVIATIONS))
    words = subprocess.run(
        ["pdftotext", "-", "-"], input=data, capture_output=True, check=True
    ).stdout.decode()
    assert b"/Subtype /Image" not in data
    assert all(wanted in words for wanted in (WORDS, "A subtitle", "1066", "Marsh"))
    assert "Ashby" not in words


def test_in_the_theme_for_printing_they_have_no_colour(map):
    def most_colour(map):
        return np.ptp(array(Drawing(map).image(300))[..., :3], axis=-1).max()

    assert most_colour(with_look(map, theme="print")) < 12 < most_colour(map) / 10


@pytest.mark.parametrize("name", ["standard", "dipconomy", "ww2-1931", "dodecodonia"])
def test_a_bundled_maps_panels_lie_on_the_page_and_hide_no_border(name):
    map = native.read(map_path(name))
    panels = [area_of(map, thing) for thing in map.decorations if isinstance(thing, Cartouche | Legend)]
    assert panels
    assert not map.artwork
    edges = [line_of(arc) for arc in map.arcs if arc.is_frame or arc.left.province != arc.right.province]
    assert not [edge for edge in edges for panel in panels if panel.intersects(edge)]
