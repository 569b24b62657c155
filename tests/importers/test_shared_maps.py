import pytest

from marchland.formats.importing import import_map
from marchland.mapmodel.check import check
from marchland.mapmodel.derive import derive
from marchland.mapmodel.validate import validation_error
from tools.benchmarks.truth import score


@pytest.mark.parametrize(
    ("name", "size"), [("godip-classical", (1524, 1357)), ("diplomacy-standard", (1835, 1360))]
)
def test_the_standard_board_comes_out_of_other_programs_drawings(shared, name, size):
    folder = shared / "maps" / name
    map = import_map([folder / "map.svg"]).map
    for what, comparison in score(derive(map), folder)._asdict().items():
        assert (comparison.extra, comparison.missing) == ([], []), what
    assert map.size == (size[0] * map.grid, size[1] * map.grid)
    assert validation_error(map) is None
    guesses = ("so a canal was added.", "so it became scenery.")
    others = {problem.code for problem in check(map) if not problem.message.endswith(guesses)}
    assert others <= {"no-powers", "short-border"}
    assert sum(len(arc.points) for arc in map.arcs) < 100 * len(map.provinces)
