import pytest

from marchland.formats.importing import ImportOptions, import_map
from marchland.mapmodel.validate import validation_error
from tests.importers.drawings import svg


@pytest.fixture
def imported(tmp_path):
    """Imports a drawing, given its contents."""

    def run(body, *page, **options):
        path = tmp_path / "drawing.svg"
        path.write_text(svg(body, *page), encoding="utf-8")
        result = import_map([path], ImportOptions(**options))
        assert validation_error(result.map) is None
        return result

    return run
