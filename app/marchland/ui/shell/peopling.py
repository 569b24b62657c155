"""Giving a map that has no powers some, so that it can be played at once."""

from marchland.atlas.check import Fix
from marchland.atlas.edits import EditRefused
from marchland.atlas.model import Map


def _with_powers(map: Map) -> Map:
    from marchland.world.powers import with_powers  # It loads scipy, which is slow.

    peopled = with_powers(map)
    if not peopled.setup.powers:
        raise EditRefused("There is no room for two powers yet. Draw at least four provinces.")
    return peopled


PLACE_POWERS = Fix("Place Powers for Me", _with_powers)
