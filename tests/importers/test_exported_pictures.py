"""The SVG pictures that Marchland exports, as other programs and its own import see them."""

from lxml import etree

from marchland.bundled import map_path
from marchland.formats import native
from marchland.formats.importing import import_map
from marchland.mapmodel.derive import derive
from marchland.render.export.options import Format, Options
from marchland.render.export.pictures import export
from tests.exporters.boards import essence


def test_an_exported_picture_has_layers_and_gives_its_board_back(tmp_path):
    map = native.read(map_path("standard"))
    (path := tmp_path / "picture.svg").write_bytes(export(map, None, Options(Format.SVG, heading=True)))
    layers = etree.parse(path).find("*[@id='map']")
    assert [layer.get("id") for layer in layers][:6] == [
        "ground",
        "provinces",
        "decorations",
        "links",
        "names",
        "supply-centres",
    ]
    assert layers[1].find("*[@id='NTH'][@class='sea']").findtext("{*}title") == "North Sea"
    assert len(layers[5]) == 34

    back = import_map([path]).map
    found, wanted = essence(derive(back)), essence(derive(map))
    assert all(found[key] == wanted[key] for key in ("terrain", "army", "fleet"))
    assert found["centres"].keys() == wanted["centres"].keys()
    assert {p.id: p.name for p in back.provinces.values()} == {p.id: p.name for p in map.provinces.values()}
