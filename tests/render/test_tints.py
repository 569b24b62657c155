"""Owners can be told apart, with red-green blindness too, and names read on them. Distances are in CIELAB."""

from dataclasses import replace
from functools import cache
from itertools import combinations

import numpy as np
import pytest
from PySide6.QtGui import QColor

from marchland.atlas.derive import derive
from marchland.atlas.model import Look
from marchland.atlas.palette import POWER_COLOURS, THEMES, unused_colour
from marchland.bundled import map_path
from marchland.formats import native
from marchland.render.ink import brightness
from marchland.render.style import Livery, style_of
from marchland.render.tints import tint_of
from tests.render.eyes import seen, too_alike
from tests.render.sample import sample

COLOURED = [name for name, theme in THEMES.items() if not theme.monochrome]


@cache
def bundled_map(name):
    return native.read(map_path(name))


def tints(map, theme):
    style = style_of(replace(map, look=replace(map.look, theme=theme)))
    owned = {power.id: tint_of(style.livery(power.id), style) for power in map.setup.powers}
    return owned | {"land": style.palette.land, "sea": style.palette.sea}


@pytest.mark.parametrize("theme", COLOURED)
@pytest.mark.parametrize("name", ["standard", "ww2-1931"])
def test_where_any_two_powers_may_meet_all_tints_stay_apart(name, theme):
    assert too_alike(tints(bundled_map(name), theme), 6) == {}


def test_the_first_seven_colours_that_are_offered_stay_apart():
    style = style_of(bundled_map("standard"))
    offered = {name: tint_of(Livery(colour), style) for name, colour in list(POWER_COLOURS.items())[:7]}
    assert too_alike(offered | {"land": style.palette.land, "sea": style.palette.sea}, 6) == {}


def test_dodecodonias_twelve_tints_stay_apart_in_its_own_theme():
    map = bundled_map("dodecodonia")
    assert too_alike(tints(map, map.look.theme), 6) == {}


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
        assert abs(brightness(tint_of(Livery(colour), style)) - brightness(style.palette.land_name)) > 0.4


@pytest.mark.parametrize("theme", COLOURED)
def test_no_tint_is_taken_for_the_sea(theme):
    style = style_of(sample(look=Look(theme)))
    for colour in list(POWER_COLOURS.values())[:7]:
        tint, sea = (seen(c, "full sight") for c in (tint_of(Livery(colour), style), style.palette.sea))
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
