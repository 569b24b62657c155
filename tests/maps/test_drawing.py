"""What both drawings must be, apart from their boards."""

import pytest
import shapely

from marchland.board import province_of
from marchland.bundled import map_path
from marchland.formats import native
from marchland.mapmodel.borders import borders_of
from marchland.mapmodel.check import check
from marchland.mapmodel.shapes import outline
from marchland.render.drawing import Drawing
from tests.render.colour_vision import too_alike


@pytest.fixture(scope="module", params=["standard", "ww2-1931"])
def path(request):
    return map_path(request.param)


@pytest.fixture(scope="module")
def drawn(path):
    return native.read(path)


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
        spots, shape = drawing.positions(id), outline(drawn, id)
        places = [spots.unit, spots.centre, spots.name.at, *spots.fleets.values()]
        faults += [(id, at) for at in filter(None, places) if not shapely.contains_xy(shape, *at)]
        if "".join(spots.name.lines).replace(" ", "") != province.name.replace(" ", ""):
            faults.append((id, spots.name.lines))
    assert faults == []


def test_arrows_end_in_their_provinces(world_map):
    for arrow in world_map.arrows:
        for end, (x, y) in ((arrow.start, arrow.path[0]), (arrow.end, arrow.path[-1])):
            assert shapely.contains_xy(outline(world_map, province_of(end)), x % world_map.size[0], y), end


def test_the_powers_colours_differ(drawn):
    assert too_alike({power.id: power.colour for power in drawn.setup.powers}, 20) == {}
