from dataclasses import replace
from itertools import combinations

import numpy as np
import pytest

from marchland.game.view import Mark, MarkKind, Piece, Scene, Status
from marchland.mapmodel.model import Layout
from marchland.render.drawing import Drawing
from marchland.render.export.layout import PageLayout
from marchland.render.export.options import Options
from marchland.render.export.scenes import CaptionedScene
from marchland.render.marks import STANDING
from marchland.render.routes import Routes, curve_of
from marchland.render.symbols import symbol_names, unit_icon, unit_image
from tests.render.pixels import SCALE, array, at, differing, live, painted
from tests.render.sample import UNIT, sample

PLACES = {
    "ALD": (2500, 3000),
    "COR": (5500, 3000),
    "DUN": (7800, 3000),
    "BRE": (2500, 5000),
    "NTH": (4000, 900),
    "ESK": (9800, 3000),
}
MAP = sample(layouts={id: Layout(unit=place) for id, place in PLACES.items()})
ARMY = Piece("RED", "army", "ALD")
PATHS = {
    MarkKind.MOVE: ("ALD", "COR"),
    MarkKind.SUPPORT: ("BRE", "ALD", "COR"),
    MarkKind.CONVOY: ("NTH", "ALD", "COR"),
    MarkKind.RETREAT: ("ALD", "COR"),
    MarkKind.OPEN_RETREAT: ("ALD", "COR"),
    MarkKind.LINK: ("ALD", "COR"),
    MarkKind.BLAST: ("ALD", "COR"),
}


def mark(kind, status=Status.PLANNED, path=None):
    return Mark(kind, path or PATHS.get(kind, ("ALD",)), "RED", status, "bomb")


def picture(*marks, pieces=(), map=MAP, **how):
    return live(Drawing(map, Scene(pieces=pieces, marks=marks)), **how)


def routes(*marks, pieces=()):
    scene = Scene(pieces=pieces, marks=marks)
    found = Routes(MAP, scene, Drawing(MAP, scene).unit_position, UNIT)
    return [curve_of(found.of(mark)) for mark in marks]


def gap(curve, place):
    return np.hypot(*(curve.at(curve.spaced(10)) - place).T).min()


def test_every_kind_of_mark_has_a_look_of_its_own():
    pictures = [picture(mark(kind)) for kind in MarkKind]
    assert all(differing(a, b).sum() > 30 for a, b in combinations([*pictures, picture()], 2))


@pytest.mark.parametrize(
    "kind", [MarkKind.MOVE, MarkKind.SUPPORT, MarkKind.CONVOY, MarkKind.HOLD, MarkKind.RETREAT]
)
def test_outcomes_differ_in_greyscale(kind):
    def grey(status):
        dislodged = status is Status.BEATEN and kind in STANDING
        unit = replace(ARMY, at=mark(kind).path[0], dislodged=dislodged)
        pixels = picture(mark(kind, status), pieces=(unit,))
        alpha = pixels[..., 3] / 255
        return (pixels[..., :3] @ (0.299, 0.587, 0.114) * alpha + 235 * (1 - alpha))[..., None]

    greys = [grey(status) for status in Status if status is not Status.PLANNED]
    assert all(differing(a, b, 40).sum() > 12 for a, b in combinations(greys, 2))


def test_symbols_differ_in_outline_even_when_small():
    assert {"army", "fleet", "heavy-army", "light-army", "plane", "carrier"} == set(symbol_names())
    shapes = [
        array(unit_image(MAP, name, "RED", 20))[..., 3] > 128 for name in (*symbol_names(), "bomb", "../x")
    ]
    assert all((a ^ b).sum() > 30 for a, b in combinations(shapes, 2))
    assert not unit_icon(MAP, "army").isNull()


def test_an_arrow_stops_short_of_both_units():
    pieces = (ARMY, Piece("BLUE", "army", "COR"))
    drawing = Drawing(MAP, Scene(pieces=pieces, marks=(mark(MarkKind.MOVE),)))
    arrow = next(drawing.piece_items(drawing.page)).bounds
    assert arrow.left() > PLACES["ALD"][0] + 0.4 * UNIT
    assert arrow.right() < PLACES["COR"][0] - 0.4 * UNIT


def test_opposed_moves_bend_apart():
    there, back = routes(mark(MarkKind.MOVE), mark(MarkKind.MOVE, path=("COR", "ALD")))
    assert gap(there, back.at(back.length / 2)) > 0.9 * UNIT


def test_a_move_goes_round_a_unit_in_its_way():
    [curve] = routes(mark(MarkKind.MOVE, path=("ALD", "DUN")), pieces=(Piece("BLUE", "army", "COR"),))
    assert gap(curve, PLACES["COR"]) > 0.8 * UNIT


@pytest.mark.parametrize("kind", [MarkKind.SUPPORT, MarkKind.CONVOY])
def test_help_meets_the_arrow_that_it_helps(kind):
    move, help = routes(mark(MarkKind.MOVE, path=("ALD", "NTH", "COR")), mark(kind))
    assert gap(move, help.points[-1]) < 10


def test_on_a_wrapping_map_a_move_takes_the_short_way():
    move = mark(MarkKind.MOVE, Status.DONE, ("ALD", "ESK"))
    inked = picture(move, map=replace(MAP, wraps=True))[..., 3].any(axis=0)
    assert inked[0] and inked[-1] and not inked[150:450].any()


def test_units_glide_along_moves_that_were_done_and_no_others():
    done, beaten = mark(MarkKind.MOVE, Status.DONE), mark(MarkKind.MOVE, Status.BEATEN)
    arrived = picture(done, pieces=(ARMY,), progress=1)
    assert at(arrived, PLACES["COR"])[3] == 255
    assert at(arrived, PLACES["ALD"])[3] == 0
    assert (picture(beaten, pieces=(ARMY,), progress=1) == picture(beaten, pieces=(ARMY,))).all()


def test_a_badge_does_not_hide_a_unit():
    alone, badged = picture(pieces=(ARMY,)), picture(mark(MarkKind.BADGE), pieces=(ARMY,))
    assert differing(alone, badged).any()
    assert not differing(alone, badged)[alone[..., 3] == 255].any()


def test_a_dislodged_piece_stands_aside_and_a_ghost_is_faint():
    assert at(picture(pieces=(replace(ARMY, dislodged=True),)), PLACES["ALD"])[3] == 0
    assert 0 < at(picture(pieces=(replace(ARMY, ghost=True),)), PLACES["ALD"])[3] < 200


def test_tiles_of_pieces_and_marks_join():
    drawing = Drawing(MAP, Scene(pieces=(ARMY,), marks=tuple(mark(kind) for kind in PATHS)))
    tiles = np.hstack([painted(drawing.paint_pieces, (x, 0, 25, 400)) for x in range(0, 600, 25)])
    assert not differing(tiles[..., 3:], live(drawing)[..., 3:], 48).any()


@pytest.mark.parametrize("kind", MarkKind)
def test_marks_that_make_no_sense_do_not_stop_the_picture(kind):
    paths = [("ALD", "ALD"), ("ALD", "ALD", "ALD"), ("ALD", "NOWHERE"), ("COR/XX", "ALD", "COR"), ("ALD",)]
    marks = [Mark(kind, path, "NOBODY", Status.ILLEGAL) for path in (*paths, ())]
    assert picture(*marks, pieces=(ARMY, Piece("X", "", "NOWHERE")))[..., 3].any()


def test_a_name_is_written_again_over_an_order_that_crosses_it():
    map = sample(layouts={**MAP.layouts, "COR": Layout(unit=(5500, 3000), name=(4200, 3050))})
    named, bare = (picture(mark(MarkKind.MOVE), pieces=(ARMY,), map=each) for each in (map, MAP))
    crossing = np.s_[145:160, 195:225]
    assert differing(named[crossing], bare[crossing]).mean() > 0.2
    assert not picture(mark(MarkKind.HOLD), pieces=(ARMY,), map=map)[crossing].any()


def test_another_order_changes_the_picture_only_where_that_is_said():
    marks = [mark(kind) for kind in (MarkKind.SUPPORT, MarkKind.HOLD, MarkKind.MOVE)]
    old, new = (Drawing(MAP, Scene(pieces=(ARMY,), marks=tuple(some))) for some in (marks[:2], marks))
    changed = differing(live(old), live(new), 0)
    assert changed.any()
    for box in new.marks_changed(old):
        left, top, right, bottom = (round(side * SCALE) for side in box.getCoords())
        changed[max(top - 2, 0) : bottom + 2, max(left - 2, 0) : right + 2] = False
    assert not changed.any()


def test_an_open_retreat_is_quieter_among_results():
    planned, told = (picture(mark(MarkKind.OPEN_RETREAT, status)) for status in (Status.PLANNED, Status.DONE))
    assert 0 < np.count_nonzero(told[..., 3]) < np.count_nonzero(planned[..., 3]) / 2


def test_exported_results_have_the_units_where_they_arrived():
    scene = Scene(pieces=(ARMY,), marks=(mark(MarkKind.MOVE, Status.DONE),))
    *_, pieces = PageLayout(CaptionedScene(MAP, scene), Options()).layers()
    places = [stamp.at for stamp in pieces.items if stamp.at != (0, 0)]
    assert places == [pytest.approx(PLACES["COR"])]


def test_with_no_pieces_an_arrow_stops_short_of_the_name_that_would_hide_its_head():
    layouts = {"ALD": Layout(name=(2500, 3400), unit=(2500, 2800)), "BRE": Layout(unit=PLACES["BRE"])}
    scene = Scene(marks=(Mark(MarkKind.MOVE, ("BRE", "ALD")),), names={"ALD": "Alder\nAnn"})
    drawing = Drawing(replace(sample(), layouts=layouts), scene)
    arrow = next(iter(drawing.piece_items(drawing.page)))
    foot = drawing.positions("ALD").name.frame.controlPointRect().bottom()
    assert foot < arrow.bounds.top() < foot + UNIT
