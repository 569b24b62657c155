"""Orders can be read on a crowded board: their colours, their routes, their size, and the poster."""

from dataclasses import replace
from functools import cache
from itertools import combinations

import numpy as np
import pytest
from PySide6.QtGui import QColor

from marchland.bundled import map_path
from marchland.formats import game, native
from marchland.game.view import Mark, MarkKind, Piece, Scene, Status
from marchland.mapmodel.derive import derive
from marchland.mapmodel.model import Arrow, Layout, Look
from marchland.mapmodel.shapes import ground_at
from marchland.render.curves import closed
from marchland.render.drawing import Drawing
from marchland.render.export.layout import PageLayout
from marchland.render.export.legend import legend
from marchland.render.export.options import Content, Options
from marchland.render.export.scenes import CaptionedScene, select_scenes
from marchland.render.marks import move_head
from marchland.render.routes import Routes, curve_of
from tests.render.pixels import SCALE, array, live, painted
from tests.render.sample import UNIT, sample
from tests.render.test_pieces import ARMY, MAP, PLACES, gap, mark, picture, routes

BLUE = "#2a3f9d"


@cache
def standard():
    return native.read(map_path("standard"))


def coloured(pixels, colour, tolerance=12):
    """Where the picture is that colour."""
    return (np.abs(pixels - QColor(colour).getRgb()) <= tolerance).all(axis=-1)


@pytest.mark.parametrize("kind", [MarkKind.MOVE, MarkKind.SUPPORT, MarkKind.CONVOY, MarkKind.RETREAT])
@pytest.mark.parametrize("status", Status)
def test_an_order_keeps_its_powers_colour_whatever_becomes_of_it(kind, status):
    pixels = picture(replace(mark(kind, status), power="BLUE"))
    assert np.count_nonzero((pixels[..., 2] - pixels[..., 0] > 50) & (pixels[..., 3] > 200)) > 25


def test_only_a_bounce_has_a_bar_and_only_a_dislodged_unit_a_ring():
    red = Drawing(MAP).style.palette.arrow
    unit, held, moved = (
        Piece("BLUE", "army", "ALD"),
        *(replace(mark(kind, Status.BEATEN), power="BLUE") for kind in (MarkKind.HOLD, MarkKind.MOVE)),
    )
    assert not coloured(picture(held, pieces=(unit,)), red).any()
    bar = np.argwhere(coloured(picture(moved, pieces=(unit,)), red))[:, ::-1] / SCALE
    assert len(bar) and np.hypot(*(bar - PLACES["COR"]).T).max() < UNIT
    ring = np.argwhere(coloured(picture(held, pieces=(replace(unit, dislodged=True),)), red))[:, ::-1] / SCALE
    radii = np.hypot(*(ring - Drawing(MAP).unit_position("ALD", True)).T)
    assert len(ring) > 40 and radii.min() > 0.4 * UNIT and radii.max() < 0.7 * UNIT


@pytest.mark.parametrize("attacker", ["ALD", "DUN", "NTH", "BRE"])
def test_a_dislodged_unit_keeps_out_of_its_attackers_way(attacker):
    move, pieces = mark(MarkKind.MOVE, path=(attacker, "COR")), (Piece("BLUE", "army", "COR", True),)
    aside = Drawing(MAP, Scene(pieces=pieces, marks=(move,))).unit_position("COR", True)
    assert gap(routes(move)[0], aside) > 0.7 * UNIT


def test_the_legend_names_a_dislodgement_and_no_bounce_where_there_was_none():
    scene = Scene(pieces=(replace(ARMY, dislodged=True),), marks=(mark(MarkKind.HOLD, Status.BEATEN),))
    items, _ = legend(CaptionedScene(MAP, scene), Drawing(MAP).style, 0)
    words = {getattr(item, "text", "") for item in items}
    assert "Dislodged" in words and "Beaten" not in words


def support_of(supporter, mover, target):
    """The length of a support on the standard map, its length in other provinces, and the straight way."""
    map, support = standard(), Mark(MarkKind.SUPPORT, (supporter, mover, target))
    pieces = tuple(Piece("GERMANY", "army", id) for id in (supporter, mover, target))
    drawing = Drawing(map, Scene(pieces=pieces, marks=(support, Mark(MarkKind.MOVE, (mover, target)))))
    curve = curve_of(Routes(map, drawing.scene, drawing.unit_position, drawing.unit).of(support))
    under = [ground_at(map, place).province for place in curve.at(np.linspace(0, curve.length, 20)).tolist()]
    straight = np.hypot(*np.subtract(drawing.unit_position(supporter), drawing.unit_position(target)))
    return curve.length / straight, under


@pytest.mark.parametrize("mover", sorted({"BUR", "RUH", "KIE", "SIL", "BOH", "TYR"}))
def test_berlins_support_into_munich_is_short_and_stays_out_of_other_provinces(mover):
    assert mover in derive(standard()).army_links["MUN"]
    length, under = support_of("BER", mover, "MUN")
    assert length < 1.25
    assert set(under) <= {"BER", "MUN"}


def test_a_support_ends_in_the_colour_of_the_power_that_it_helps():
    pieces = (Piece("BLUE", "army", "ALD"), Piece("RED", "army", "BRE"))
    move = replace(mark(MarkKind.MOVE), power="BLUE")
    drawing = Drawing(MAP, Scene(pieces=pieces, marks=(move, mark(MarkKind.SUPPORT))))
    support = next(drawing.piece_items(drawing.page)).figure
    assert {shape.fill for shape in support.shapes} == {"", BLUE}


def test_arrows_that_would_share_a_line_are_routed_apart():
    paths = ("ALD", "DUN"), ("ALD", "ESK"), ("COR", "ESK")
    curves = routes(*(mark(MarkKind.MOVE, path=path) for path in paths))
    for one, other in combinations(curves, 2):
        assert gap(one, other.at(other.length / 2)) > 0.5 * UNIT


def test_mutual_supports_are_routed_apart():
    there, back = routes(*(mark(MarkKind.SUPPORT, path=path) for path in (("ALD", "COR"), ("COR", "ALD"))))
    assert gap(there, back.at(back.length / 2)) > 0.5 * UNIT


def test_a_name_is_not_written_over_an_arrows_head():
    map = sample(layouts={**MAP.layouts, "COR": Layout(unit=(5500, 3000), name=(4700, 3020))})
    drawing = Drawing(map, Scene(pieces=(ARMY,), marks=(mark(MarkKind.RETREAT),)))
    assert len(list(drawing.piece_items(drawing.page))) == 2


@pytest.mark.parametrize(
    "path", [("RUH", "KIE"), ("VEN", "ROM"), ("UKR", "MOS"), ("GAS", "PAR"), ("TYR", "MUN")]
)
@pytest.mark.parametrize("status", [Status.PLANNED, Status.DONE])
def test_an_arrows_head_keeps_off_the_name_and_inside_the_province(path, status):
    pieces, move = (Piece("ITALY", "army", path[0]),), Mark(MarkKind.MOVE, path, "ITALY", status)
    drawing = Drawing(standard(), Scene(pieces=pieces, marks=(move,)))
    head = move_head(drawing._piece_layer._specs[move])
    assert not drawing.positions(path[1]).name.frame.intersects(closed(head))
    assert ground_at(standard(), tuple(head[1])).province == path[1]


def test_legends_list_the_kinds_of_unit_that_the_game_has():
    def texts(map, session):
        (shown,) = select_scenes(map, session, Options())
        return [entry.text for entry in Drawing(shown.map).decorations._key.groups[1][:3]]

    kinds = ["Light army", "Heavy army, strength 2", "Fleet"]
    assert texts(native.read(map_path("dipconomy")), None) == kinds
    assert texts(standard(), game.new(standard(), "dipconomy")) == kinds
    assert texts(standard(), None) == ["Army", "Fleet", "Supply centre"]


@pytest.mark.parametrize(("pixels", "least", "most"), [(6, 14, 15), (11, 15, 17), (40, 40, 40)])
def test_a_piece_is_legible_at_any_zoom_and_true_to_size_close_up(pixels, least, most):
    scale = pixels / UNIT
    drawing = Drawing(MAP, Scene(pieces=(ARMY,))).zoomed(scale)
    inked = painted(drawing.paint_pieces, (0, 0, 400, 400), scale)[..., 3] > 200
    assert least <= drawing.piece_size * scale <= most
    assert np.count_nonzero(inked.any(axis=0)) >= least


@pytest.mark.parametrize("scale", [SCALE, SCALE / 2])
def test_a_unit_on_a_red_arrows_head_leaves_it_two_way(scale):
    arrow = Arrow("ALD", "DUN", (PLACES["ALD"], PLACES["DUN"]))
    map, red = replace(MAP, arrows=(arrow,)), Drawing(MAP).style.palette.arrow

    def heads(map, id):
        drawing = Drawing(map, Scene(pieces=(Piece("BLUE", "army", id),))).zoomed(scale)
        return np.argwhere(coloured(live(drawing), red))[:, 1] / SCALE

    assert PLACES["ALD"][0] + 0.5 * UNIT < heads(map, "ALD").min() < PLACES["ALD"][0] + 1.5 * UNIT
    assert PLACES["DUN"][0] - 1.5 * UNIT < heads(map, "DUN").max() < PLACES["DUN"][0] - 0.5 * UNIT
    assert not len(heads(replace(map, arrows=(replace(arrow, one_way=True),)), "ALD"))


@pytest.mark.parametrize("theme", ["atlas", "print"])
def test_a_poster_shows_frontiers_and_tells_homes_from_neutrals(theme):
    centres = {"ALD": (2000, 2500), "COR": (5000, 5500)}
    layouts = {id: Layout(centre=place) for id, place in centres.items()}
    map, options = sample(layouts=layouts, look=Look(theme, unit_size=UNIT)), Options(content=Content.MAP)
    (captioned,) = select_scenes(map, None, options)
    grey = array(PageLayout(captioned, options).image(1200))[..., :3].mean(axis=-1)
    frontier, border = grey[390:410, 200].sum(), grey[300, 640:660].sum()
    assert frontier < border - 400
    home, neutral = (grey[y // 10 - 4 : y // 10 + 4, x // 10 - 4 : x // 10 + 4] for x, y in centres.values())
    assert home.mean() < 120 < neutral.mean()
    assert not captioned.scene.pieces
