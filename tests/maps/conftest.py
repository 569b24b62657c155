import pytest

from marchland.bundled import map_path
from marchland.formats import native
from marchland.mapmodel.derive import derive


@pytest.fixture(scope="session")
def world_map():
    return native.read(map_path("ww2-1931"))


@pytest.fixture(scope="session")
def world(world_map):
    return derive(world_map)
