"""What both drawings must be, apart from their boards."""

from itertools import combinations

import numpy as np
import pytest
import shapely
from PySide6.QtGui import QColor

from marchland.atlas.borders import borders_of
from marchland.atlas.check import check
from marchland.atlas.shapes import outline
from marchland.board import province_of
from marchland.bundled import map_path
from marchland.formats import native
from marchland.render.drawing import Drawing

# Machado, Oliveira and Fernandes (2009), at full severity, on linear RGB.
PROTANOPIA = [[0.152, 1.053, -0.205], [0.115, 0.786, 0.099], [-0.004, -0.048, 1.052]]
DEUTERANOPIA = [[0.367, 0.861, -0.228], [0.280, 0.673, 0.047], [-0.012, 0.043, 0.969]]
TO_XYZ = np.array([[0.434, 0.376, 0.190], [0.213, 0.715, 0.072], [0.018, 0.109, 0.873]])


@pytest.fixture(scope="module", params=["standard", "ww2-1931"])
def path(request):
    return map_path(request.param)


@pytest.fixture(scope="module")
def drawn(path):
    return native.read(path)


def lab(colour, eye):
    x, y, z = np.cbrt(TO_XYZ @ np.clip(np.array(eye) @ np.array(QColor(colour).getRgbF()[:3]) ** 2.2, 0, 1))
    return np.array([116 * y, 500 * (x - y), 200 * (y - z)])


def test_the_checker_finds_nothing(drawn):
    assert not check(drawn)


def test_the_file_is_as_saving_would_leave_it(path, drawn):
    assert native.dumps(drawn) == path.read_bytes()


def test_every_border_is_two_thirds_of_a_unit_long(drawn):
    short = [
        (id, other)
        for id in drawn.provinces
        for other, arcs in borders_of(drawn, id).items()
        if sum(arc.length for arc in arcs) < drawn.look.unit_size * 2 / 3
    ]
    assert short == []


def test_every_province_holds_its_unit_its_centre_and_its_whole_name(drawn, qapp):
    drawing, faults = Drawing(drawn), []
    for id, province in drawn.provinces.items():
        spots, shape = drawing.spots(id), outline(drawn, id)
        places = [spots.unit, spots.centre, spots.name.at, *spots.fleets.values()]
        faults += [(id, at) for at in filter(None, places) if not shapely.contains_xy(shape, *at)]
        if "".join(spots.name.lines).replace(" ", "") != province.name.replace(" ", ""):
            faults.append((id, spots.name.lines))
    assert faults == []


def test_arrows_end_in_their_provinces(world_map):
    for arrow in world_map.arrows:
        for end, (x, y) in ((arrow.start, arrow.path[0]), (arrow.end, arrow.path[-1])):
            assert shapely.contains_xy(outline(world_map, province_of(end)), x % world_map.size[0], y), end


@pytest.mark.parametrize("eye", [np.eye(3), PROTANOPIA, DEUTERANOPIA], ids=["all", "protan", "deutan"])
def test_the_powers_colours_differ(drawn, eye):
    for first, second in combinations(drawn.setup.powers, 2):
        assert np.linalg.norm(lab(first.colour, eye) - lab(second.colour, eye)) > 20, (first.id, second.id)
