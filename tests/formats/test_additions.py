"""What a drawing program adds to a map file is kept, and Marchland's own picture is not kept twice."""

import re

import pytest
from lxml import etree

from marchland.bundled import map_path
from marchland.formats import native
from marchland.formats.native_changes import shape_changes
from marchland.mapmodel import edits
from tests.files import samples
from tests.files.inkscape import inkscape

STANDARD = map_path("standard").read_text(encoding="utf-8")
SMALL = samples.map_text()
ADDITIONS = {
    "text": '<text x="500" y="500" fill="red">Paris</text>',
    "circle": '<circle cx="9" cy="9" r="5" fill="white" stroke="red"/>',
    "path": '<path stroke="red" d="M0 0L90 90"/>',
}


def kept(text):
    """The shapes of the added layer, after an edit and a save."""
    opened = native.loads(text.encode(), "map")
    map = edits.set_name(opened, min(opened.provinces), "Renamed")
    saved = native.loads(native.dumps(map), "map")
    assert saved == map
    return [shape for layer in saved.artwork for shape in shapes(layer.data)]


def shapes(data):
    return list(etree.fromstring(data).iter("{*}text", "{*}circle", "{*}path", "{*}use", "{*}desc"))


@pytest.mark.parametrize("kind", ADDITIONS)
@pytest.mark.parametrize(
    "place",
    [
        r"(?=</svg>)",
        *(rf'<g id="marchland-{layer}"[^>]*>' for layer in ("ground", "exceptions", "names")),
        r"(?=</g>\n</svg>)",
    ],
)
def test_a_shape_is_kept_in_any_group(place, kind):
    (shape,) = kept(re.sub(place, lambda found: found[0] + ADDITIONS[kind], SMALL, count=1))
    assert (shape.text, shape.attrib) == ((added := etree.fromstring(ADDITIONS[kind])).text, added.attrib)


def test_a_legend_in_a_layer_around_the_whole_map_is_kept(shared):
    (legend,) = kept((shared / "cases/faults/legend-in-layer.svg").read_text(encoding="utf-8"))
    assert legend.text == "MY LEGEND"


def test_an_addition_keeps_the_style_of_its_groups_and_its_place_on_an_enlarged_page():
    text = STANDARD.replace("</metadata>", '</metadata><g transform="translate(1000 0)" fill="red">')
    text = text.replace("</svg>", '<text x="-900" y="50">Key</text></g></svg>')
    text = text.replace('viewBox="0 0 16000 13600"', 'viewBox="0 0 17000 13600"').replace('"1600"', '"1700"')
    (layer,) = native.loads(text.encode(), "map").artwork
    assert layer.box == (-1000, 0, 17000, 13600)
    assert shape_changes(text.encode(), "map", native.loads(text.encode(), "map")) is None
    assert shapes(layer.data)[0].getparent().get("fill") == "red"


def test_a_copy_of_a_name_is_kept_and_a_name_that_was_moved_or_retyped_is_not():
    first, second, third = re.findall(r"<text .*</text>", STANDARD)[:3]
    text = STANDARD.replace(first, first + re.sub(">.*<", ">Key<", first))
    assert [shape.text for shape in kept(text)] == ["Key"]
    text = text.replace(second, second.replace('x="', 'id="moved" x="1'))
    assert [shape.text for shape in kept(text)] == ["Key"]
    assert kept(STANDARD.replace(third, re.sub(">.*<", ' id="retyped">Other<', third))) == []


def test_a_clone_of_a_province_keeps_its_shape():
    text = STANDARD.replace('<path m:ground="PAR"', '<path id="paris" m:ground="PAR"')
    use, path = kept(text.replace("</svg>", '<use xlink:href="#paris" x="9"/></svg>'))
    assert (use.get("x"), path.get("id"), etree.QName(path.getparent()).localname) == ("9", "paris", "defs")


def test_a_description_is_kept():
    (description,) = kept(SMALL.replace("</title>", "</title><desc>Drawn for the club</desc>", 1))
    assert description.text == "Drawn for the club"


def test_a_name_that_inkscape_duplicated_is_kept(tmp_path):
    (path := tmp_path / "map.svg").write_text(SMALL, encoding="utf-8")
    inkscape(path, path)
    label = next(etree.parse(path).iter("{*}text"))
    inkscape(path, path, f"--actions=select-by-id:{label.get('id')};duplicate;transform-translate:20,20")
    assert [shape.text for shape in kept(path.read_text(encoding="utf-8"))] == [label.text]
