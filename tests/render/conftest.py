import pytest

from marchland.bundled import map_path
from marchland.formats import native


@pytest.fixture(autouse=True)
def application(qapp):
    """Fonts need one."""


@pytest.fixture(scope="session")
def standard():
    return native.read(map_path("standard"))
