"""Owners can be told apart, with red-green blindness too, and names read on them. Distances are in CIELAB."""

import random
from dataclasses import replace
from functools import cache
from itertools import combinations

import numpy as np
import pytest
from PySide6.QtGui import QColor

from marchland.board import Power
from marchland.bundled import map_path
from marchland.formats import native
from marchland.game.view import Scene
from marchland.mapmodel.derive import derive
from marchland.mapmodel.model import Look
from marchland.mapmodel.palette import POWER_COLOURS, THEMES, unused_colour
from marchland.render.drawing import Drawing
from marchland.render.primitives import brightness
from marchland.render.style import PowerStyle, style_of, tint_of
from tests.render.colour_vision import EYES, seen, too_alike
from tests.render.pixels import still
from tests.render.sample import sample

COLOURED = [name for name, theme in THEMES.items() if not theme.monochrome]


@cache
def bundled_map(name):
    return native.read(map_path(name))


def tints(map, theme):
    style = style_of(replace(map, look=replace(map.look, theme=theme)))
    owned = {power.id: tint_of(style.for_power(power.id), style) for power in map.setup.powers}
    return owned | {"land": style.palette.land, "sea": style.palette.sea}


@pytest.mark.parametrize("theme", COLOURED)
@pytest.mark.parametrize("name", ["standard", "ww2-1931"])
def test_where_any_two_powers_may_meet_all_tints_stay_apart(name, theme):
    map = bundled_map(name)
    shown = tints(map, theme)
    assert too_alike(shown, 12, set(combinations(shown, 2)) - {("land", "sea")}) == {}
    assert too_alike({power.id: power.colour for power in map.setup.powers}, 20) == {}


def test_italy_russia_and_germany_are_not_three_greys():
    shown = tints(bundled_map("standard"), "atlas")
    for eye in EYES:
        yellowness = {power: seen(shown[power], eye)[2] for power in ("ITALY", "GERMANY", "RUSSIA")}
        assert yellowness["ITALY"] > 10 and abs(yellowness["GERMANY"]) < 5 and yellowness["RUSSIA"] < -9


def test_austria_stays_red_and_does_not_turn_brown():
    tint = QColor(tints(bundled_map("standard"), "atlas")["AUSTRIA"])
    assert tint.hue() < 20 and tint.red() > 215


def with_colours(colours):
    map = sample()
    powers = tuple(Power(f"P{number}", colour=colour, name="") for number, colour in enumerate(colours))
    return replace(map, setup=replace(map.setup, powers=powers, units=()))


@pytest.mark.parametrize("seed", range(8))
def test_any_seven_colours_that_an_author_picks_give_tints_that_differ(seed):
    chance = random.Random(seed)
    map = with_colours(f"#{chance.randrange(2**24):06x}" for _ in range(7))
    assert too_alike(tints(map, "atlas"), 8) == {}


def test_powers_for_which_no_tint_is_left_are_hatched():
    map = with_colours(["#c8322b"] * 20)
    style, shown = style_of(map), tints(map, "atlas")
    hatched = {id for id in shown if style.is_hatched(style.for_power(id))}
    assert hatched and all(hatched & {a, b} for a, b, _ in too_alike(shown, 6.5))
    inside = np.s_[105:195, 385:420]
    for owner, lines in (("P0", False), (min(hatched), True)):
        pixels = still(Drawing(map, Scene(owners={"DUN": owner, "ESK": owner})))[inside][10:25, :25]
        assert (np.ptp(pixels[..., 0]) > 10) == lines


def test_the_first_seven_colours_that_are_offered_stay_apart():
    style = style_of(bundled_map("standard"))
    offered = {name: tint_of(PowerStyle(colour), style) for name, colour in list(POWER_COLOURS.items())[:7]}
    assert too_alike(offered | {"land": style.palette.land, "sea": style.palette.sea}, 6) == {}


def test_dodecodonias_twelve_tints_stay_apart_in_its_own_theme():
    map = bundled_map("dodecodonia")
    assert too_alike(tints(map, map.look.theme), 11) == {}


@pytest.mark.parametrize("theme", COLOURED)
def test_dodecodonias_neighbours_stay_well_apart_in_every_theme(theme):
    map = bundled_map("dodecodonia")
    borders = derive(map).borders
    pairs = {
        (province.owner, map.provinces[other].owner or "sea")
        for id, province in map.provinces.items()
        for other in borders[id]
        if province.owner
    }
    assert len(pairs) > 40
    assert too_alike(tints(map, theme), 7.5, pairs) == {}


@pytest.mark.parametrize("theme", THEMES)
def test_names_read_on_every_tint(theme):
    style = style_of(sample(look=Look(theme)))
    for colour in POWER_COLOURS.values():
        assert abs(brightness(tint_of(PowerStyle(colour), style)) - brightness(style.palette.land_name)) > 0.4


@pytest.mark.parametrize("theme", COLOURED)
def test_no_tint_is_taken_for_the_sea(theme):
    style = style_of(sample(look=Look(theme)))
    for colour in list(POWER_COLOURS.values())[:7]:
        tint, sea = (seen(c, "full sight") for c in (tint_of(PowerStyle(colour), style), style.palette.sea))
        assert np.linalg.norm(tint - sea) > 12


def test_the_first_powers_differ_in_hue():
    hues = [QColor(colour).hue() for colour in list(POWER_COLOURS.values())[:4]]
    assert min(min(abs(a - b), 360 - abs(a - b)) for a, b in combinations(hues, 2)) > 40


def test_a_new_power_is_offered_an_unused_colour():
    first, second, *_ = POWER_COLOURS.values()
    assert unused_colour([first.upper()]) == second
    colours = [*POWER_COLOURS.values(), "no colour"]
    for _ in range(24):
        colours.append(unused_colour(colours))
    assert len(set(colours)) == len(colours) and all(map(QColor.isValidColorName, colours[13:]))
