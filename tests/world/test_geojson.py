import json

import pytest
import shapely
from shapely.geometry import mapping, shape

from marchland.atlas.check import check
from marchland.atlas.derive import derive
from marchland.atlas.model import SCENERY
from marchland.atlas.shapes import shapes
from marchland.board import Terrain
from marchland.errors import MarchlandError
from marchland.formats import geojson, native
from marchland.formats.importing import import_map
from tests.world.bricks import NAMES, bricks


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


def test_the_command_takes_wishes(marchland, tmp_path):
    options = "--provinces", 18, "--powers", 3, "--projection", "Mercator"
    assert marchland("import", bricks(tmp_path, -30, 20, 1), "-o", tmp_path / "m.svg", *options).status == 0
    map = native.read(tmp_path / "m.svg")
    assert (len(land(map)), len(map.setup.powers), map.georeference.projection) == (18, 3, "mercator")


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
    from marchland.atlas.build import blank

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
