"""An import's warnings are saved with the map, and last until they are settled."""

import pytest

from marchland.formats import native
from marchland.formats.importing import import_map
from marchland.mapmodel import edits
from marchland.mapmodel.check import check


def warnings(map):
    return [problem for problem in check(map) if problem.code == "import"]


@pytest.fixture(scope="module")
def reopened(tmp_path_factory):
    folder = tmp_path_factory.mktemp("warnings")
    (folder / "two.svg").write_text(
        '<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 200 100" fill="tan">'
        '<rect id="Alba" width="100" height="100"/><rect x="100" width="100" height="100"/></svg>'
    )
    import_map(folder / "two.svg").save(folder / "map.svg")
    return native.read(folder / "map.svg")


def test_a_warning_is_there_when_the_map_is_opened_and_can_be_dismissed(reopened):
    (warning,) = warnings(reopened)
    assert "gives no name" in warning.message and reopened.provinces[warning.provinces[0]].name != "Alba"
    assert warnings(native.loads(native.dumps(warning.fixes[0].apply(reopened)), "saved")) == []


def test_a_warning_about_a_name_goes_when_the_province_is_named(reopened):
    assert warnings(edits.set_name(reopened, warnings(reopened)[0].provinces[0], "Brig")) == []


def test_a_warning_moves_with_the_page(reopened):
    width, height = reopened.size
    moved = edits.resize_page(reopened, (2 * width, height), (width, 0))
    assert warnings(moved) == warnings(reopened)
