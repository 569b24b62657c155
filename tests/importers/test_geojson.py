import json

import pytest
import shapely
from shapely.geometry import mapping, shape

from marchland.board import Terrain
from marchland.errors import MarchlandError
from marchland.formats import native
from marchland.formats.importing import ImportOptions, import_map
from marchland.importers import geojson
from marchland.mapmodel.check import check
from marchland.mapmodel.derive import derive
from marchland.mapmodel.model import SCENERY, Projection
from marchland.mapmodel.shapes import shapes
from tests.mapgen.bricks import NAMES, bricks


def imported(path):
    return import_map([path]).map


def land(map):
    return {p.name: p.id for p in map.provinces.values() if p.terrain is Terrain.LAND}


@pytest.mark.parametrize(("x", "y", "side"), [(178.5, -40, 1), (500_000, 6_000_000, 9000)])
def test_each_feature_is_a_province_with_its_name_and_neighbours(tmp_path, x, y, side):
    map = imported(bricks(tmp_path, x, y, side))
    ids, borders = land(map), derive(map).borders
    assert sorted(ids) == sorted(NAMES)
    assert borders[ids["Ash"]] & set(ids.values()) == {ids["Birch"], ids["Elm"]}
    assert (check(map), len(map.setup.powers)) == ((), 2)
    assert (map.georeference is None) == (side > 1)


def test_regions_of_real_land_have_land_around_them(tmp_path):
    map = imported(bricks(tmp_path, 20, 50, 0.5))
    assert SCENERY in shapes(map)
    assert len(map.provinces) == len(NAMES)


def test_the_command_takes_options(marchland, tmp_path):
    options = "--provinces", 18, "--powers", 3, "--projection", "Mercator"
    assert marchland("import", bricks(tmp_path, -30, 20, 1), "-o", tmp_path / "m.svg", *options).status == 0
    map = native.read(tmp_path / "m.svg")
    assert (len(land(map)), len(map.setup.powers), map.georeference.projection) == (18, 3, "mercator")


def test_what_is_left_out_or_replaced_gets_a_note(tmp_path):
    document = json.loads((path := bricks(tmp_path, -30, -1, 1)).read_text())
    document["features"][0]["properties"]["supply_centre"] = True
    document["features"].append({"type": "Feature", "geometry": mapping(shapely.Point(-30, 0))})
    path.write_text(json.dumps(document))
    projection, point, centres = import_map(path, ImportOptions(projection=Projection.CONIC)).notes
    assert "The conic projection cannot show this area, so the azimuthal" in projection.message
    assert "Left out 1 feature with no area" in point.message
    assert "supply centres and powers were not kept" in centres.message


def test_an_export_lies_where_the_import_did_and_comes_back(tmp_path):
    map = imported(bricks(tmp_path, 178.5, -40, 1))
    (path := tmp_path / "out.json").write_bytes(geojson.dumps(map))
    features = {item["properties"]["name"]: item for item in json.loads(path.read_bytes())["features"]}
    birch = shape(features["Birch"]["geometry"])
    truth = shapely.box(179.5, -40, 180, -39) | shapely.box(-180, -40, -179.5, -39)
    assert (birch ^ truth).area < 0.03
    assert all(part.exterior.is_ccw for part in birch.geoms)
    assert features["Birch"]["properties"]["borders"] == sorted(derive(map).borders[land(map)["Birch"]])
    assert land(imported(path)).keys() == land(map).keys()


def test_only_a_map_from_the_world_is_exported():
    from marchland.mapmodel.build import blank

    with pytest.raises(MarchlandError, match="no place on the Earth"):
        geojson.dumps(blank((1000, 1000)))


@pytest.mark.parametrize(
    ("text", "complaint"),
    [
        ('{"type": "Feature",\n', "line 2: not valid JSON"),
        ('{"type": "Topology"}', "TopoJSON"),
        ('{"type": "FeatureCollection", "features": 3}', "list of features"),
        ('{"type": "FeatureCollection", "features": [7]}', "feature 1: not a valid"),
        ('{"type": "Polygon", "coordinates": [[[0, 0], [1]]]}', "feature 1: not a valid"),
        (
            '{"type": "Polygon", "coordinates": [[[0, 0], [1, NaN], [1, 1], [0, 0]]]}',
            "feature 1: not a valid",
        ),
        (json.dumps(mapping(shapely.Point(1, 2))), "no polygons"),
    ],
)
def test_bad_geojson_is_refused_in_one_line(marchland, tmp_path, text, complaint):
    (path := tmp_path / "bad.geojson").write_text(text)
    ran = marchland("import", path, "-o", tmp_path / "m.svg")
    assert (ran.status, ran.err.count("\n"), (tmp_path / "m.svg").exists()) == (2, 1, False)
    assert "bad.geojson" in ran.err
    assert complaint in ran.err


def square(x, *height):
    return [[[x, 0, *height], [x + 1, 0], [x + 1, 1], [x, 1], [x, 0, *height]]]


def features(*rows):
    geometries = ({"type": "Polygon", "coordinates": square(x, 12)} for x in range(len(rows)))
    return [
        {"type": "Feature", "geometry": each, "properties": row}
        for each, row in zip(geometries, rows, strict=True)
    ]


def regions(document):
    return geojson.read(document.encode(), "test.geojson").regions


@pytest.mark.parametrize(
    "properties",
    [
        lambda name: {"GID_0": "XXX", "NAME_0": "Xland", "NAME_1": name.replace(" ", ""), "TYPE_1": "Shire"},
        lambda name: {"shapeISO": name[:2].upper(), "shapeName": name, "shapeGroup": "XXX"},
        lambda name: {"LAD23CD": f"E0{len(name)}", "LAD23NM": name},
        lambda name: {"tags": {"name": name[::-1], "name:en": name}},
        lambda name: {"names": {"primary": name}, "subtype": "region"},
        lambda name: {"dep_name": [name], "dep_name_upper": name.upper()},
        lambda name: {"ADM1_FR": name, "ADM1_REF": name[::-1], "admin1AltName1": name[1:]},
        lambda name: {"Name": f"kml_{len(name)}", "REGION_N": name},
        lambda name: {"code": len(name), "provincia": name},
    ],
    ids=[
        "GADM",
        "geoBoundaries",
        "ONS",
        "OpenStreetMap",
        "Overture",
        "Opendatasoft",
        "HDX",
        "KML",
        "unknown",
    ],
)
def test_names_come_from_the_property_that_holds_them(properties):
    names = ["Ash Vale", "Birch", "Elm"]
    document = {"type": "FeatureCollection", "features": features(*map(properties, names))}
    assert sorted(region.name for region in regions(json.dumps(document))) == names


def test_collections_may_be_nested_and_utf_8_may_have_been_misread():
    layers = [{"type": "FeatureCollection", "features": features({"name": "KÃ¶ln"}, {"name": "Élan"})}]
    found = regions(json.dumps({"type": "FeatureCollection", "features": layers}))
    assert sorted(region.name for region in found) == ["Köln", "Élan"]


def test_features_may_stand_one_to_a_line():
    lines = "\n".join(map(json.dumps, features({"name": "Ash"}, {"name": "Elm"})))
    assert sorted(region.name for region in regions(lines)) == ["Ash", "Elm"]
