import pytest
from PIL import Image

from marchland import MarchlandError, new_game
from marchland.formats.importing import ImportOptions, import_map
from tests.importers.drawings import plain, svg
from tests.mapgen.bricks import bricks


@pytest.fixture
def drawing(tmp_path):
    (path := tmp_path / "drawing.svg").write_text(svg(plain()), encoding="utf-8")
    return path


def test_import_map_returns_the_map_the_notes_and_the_options(drawing):
    steps = []
    result = import_map([drawing], ImportOptions(tolerance=2), lambda done, step: steps.append(done))
    assert sorted(result.map.provinces) == ["ASH", "EAS", "ELM", "OAK", "WES"]
    assert (result.notes, result.options.tolerance, result.options.layers) == ((), 2, ("top level",))
    assert len(steps) > 1 and steps == sorted(steps)


def test_a_saved_import_can_be_played(tmp_path):
    import_map(str(bricks(tmp_path, -30, 20, 1))).save(str(tmp_path / "map.svg"))
    assert len(new_game(tmp_path / "map.svg").seats) == 2


def test_saving_over_another_file_needs_force(drawing, tmp_path):
    result, other = import_map(drawing), tmp_path / "other.svg"
    other.write_text("my own work")
    for path in (drawing, other):
        before = path.read_bytes()
        with pytest.raises(MarchlandError, match="would be lost"):
            result.save(path)
        assert path.read_bytes() == before
    result.save(other, force=True)
    assert import_map(other).map == result.map


@pytest.mark.parametrize(
    ("name", "option", "refusal"),
    [
        ("drawing.svg", ("--powers", 3), "powers option does not apply to a drawing"),
        ("drawing.svg", ("--variant", "Woods"), "variant option does not apply to a drawing"),
        ("picture.png", ("--layer", "Land"), "layers option does not apply to a picture"),
        ("picture.png", ("--provinces", 30), "provinces option does not apply to a picture"),
        ("bricks.geojson", ("--tolerance", 0), "tolerance option does not apply to GeoJSON"),
        ("woods.map", ("--projection", "miller"), "projection option does not apply to a variant's files"),
    ],
)
def test_an_option_that_would_be_ignored_is_refused(marchland, drawing, tmp_path, name, option, refusal):
    bricks(tmp_path, -30, 20, 1)
    Image.new("RGB", (40, 40)).save(tmp_path / "picture.png")
    (tmp_path / "woods.map").write_text("LAND ASH ABUTS")
    ran = marchland("import", tmp_path / name, "-o", tmp_path / "out.svg", *option)
    assert (ran.status, refusal in ran.err, (tmp_path / "out.svg").exists()) == (2, True, False)
