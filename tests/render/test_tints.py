"""Owners can be told apart with red-green blindness too. Distances are in CIELAB."""

from dataclasses import replace
from functools import cache

import pytest

from marchland.atlas.derive import derive
from marchland.atlas.palette import POWER_COLOURS, THEMES
from marchland.bundled import map_path
from marchland.formats import native
from marchland.render.style import Livery, style_of
from marchland.render.tints import tint_of
from tests.render.eyes import too_alike

COLOURED = [name for name, theme in THEMES.items() if not theme.monochrome]


@cache
def bundled(name):
    return native.read(map_path(name))


def tints(map, theme):
    style = style_of(replace(map, look=replace(map.look, theme=theme)))
    owned = {power.id: tint_of(style.livery(power.id), style) for power in map.setup.powers}
    return owned | {"land": style.palette.land, "sea": style.palette.sea}


@pytest.mark.parametrize("theme", COLOURED)
@pytest.mark.parametrize("name", ["standard", "ww2-1931"])
def test_where_any_two_powers_may_meet_all_tints_stay_apart(name, theme):
    assert too_alike(tints(bundled(name), theme), 6) == {}


def test_the_first_seven_colours_that_are_offered_stay_apart():
    style = style_of(bundled("standard"))
    offered = {name: tint_of(Livery(colour), style) for name, colour in list(POWER_COLOURS.items())[:7]}
    assert too_alike(offered | {"land": style.palette.land, "sea": style.palette.sea}, 6) == {}


def test_dodecodonias_twelve_tints_stay_apart_in_its_own_theme():
    map = bundled("dodecodonia")
    assert too_alike(tints(map, map.look.theme), 6) == {}


@pytest.mark.parametrize("theme", COLOURED)
def test_dodecodonias_neighbours_stay_well_apart_in_every_theme(theme):
    map = bundled("dodecodonia")
    borders = derive(map).borders
    pairs = {
        (province.owner, map.provinces[other].owner or "sea")
        for id, province in map.provinces.items()
        for other in borders[id]
        if province.owner
    }
    assert len(pairs) > 40
    assert too_alike(tints(map, theme), 7.5, pairs) == {}
