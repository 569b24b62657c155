"""The colours of each theme, and colours for powers."""

import math
import re
from collections.abc import Iterable
from dataclasses import dataclass, fields, replace
from itertools import product

from marchland.mapmodel.model import Look


@dataclass(frozen=True, slots=True)
class Palette:
    land: str
    sea: str
    shallows: str
    """The band along the shore."""
    scenery: str
    impassable: str
    shore: str
    border: str
    sea_border: str
    land_name: str
    sea_name: str
    river: str
    mountain: str
    forest: str
    arrow: str
    ink: str
    """Outlines of units and orders, the frame and the title."""
    paper: str
    """The margin, and the halo around units and orders."""


@dataclass(frozen=True, slots=True)
class Theme:
    title: str
    palette: Palette
    tint: float
    """How much of its owner's colour a province takes."""
    tint_shift: float = 1.0
    """The most by which a tint may be lighter or darker than the land, so that names read on it."""
    line: float = 1.0
    """The weight of borders and shores."""
    monochrome: bool = False
    """Powers are told apart by hatching and initials, as colour will not be printed."""


THEMES = {
    "atlas": Theme(
        "Atlas",
        Palette(
            land="#f6ecd2",
            sea="#d9e8e3",
            shallows="#aacdcd",
            scenery="#e6dfcc",
            impassable="#ded5c0",
            shore="#3f5c68",
            border="#5a4a3a",
            sea_border="#557f90",
            land_name="#2b231b",
            sea_name="#2f5a6c",
            river="#4b8db3",
            mountain="#6b543c",
            forest="#44693f",
            arrow="#c0281e",
            ink="#221d19",
            paper="#fcf8ec",
        ),
        tint=0.34,
    ),
    "night": Theme(
        "Night",
        Palette(
            land="#3d4048",
            sea="#141f2c",
            shallows="#21384d",
            scenery="#2b2f37",
            impassable="#2f3239",
            shore="#8aa6ba",
            border="#cbc8be",
            sea_border="#527592",
            land_name="#f4efe2",
            sea_name="#93b6d0",
            river="#5d9bc9",
            mountain="#c4b69c",
            forest="#8fb88a",
            arrow="#ff6b5c",
            ink="#f1ecdf",
            paper="#10151c",
        ),
        tint=0.48,
        tint_shift=0.25,
    ),
    "print": Theme(
        "Print (greyscale)",
        Palette(
            land="#ffffff",
            sea="#e9e9e9",
            shallows="#cfcfcf",
            scenery="#f4f4f4",
            impassable="#c9c9c9",
            shore="#1c1c1c",
            border="#2e2e2e",
            sea_border="#707070",
            land_name="#000000",
            sea_name="#333333",
            river="#c4c4c4",  # Any darker, and a river looks like a border.
            mountain="#555555",
            forest="#666666",
            arrow="#222222",
            ink="#000000",
            paper="#ffffff",
        ),
        tint=0.0,
        monochrome=True,
    ),
    "bold": Theme(
        "Bold",
        Palette(
            land="#fff4d6",
            sea="#27566f",
            shallows="#4585a3",
            scenery="#dcd8c8",
            impassable="#bdb8aa",
            shore="#0c1f29",
            border="#1d1a17",
            sea_border="#8fbbd1",
            land_name="#0d0b09",
            sea_name="#e4f2f9",
            river="#2b79a8",
            mountain="#57422c",
            forest="#2c5c2e",
            arrow="#d4140a",
            ink="#111111",
            paper="#ffffff",
        ),
        tint=0.5,
        line=1.6,
    ),
}
COLOUR_NAMES = tuple(field.name for field in fields(Palette))

POWER_COLOURS = {
    "red": "#c8322b",
    "navy": "#2238a8",
    "yellow": "#f2c014",
    "green": "#3aa876",
    "charcoal": "#33302f",
    "mauve": "#a0629f",
    "sky": "#4fb0ee",
    "orange": "#e8821e",
    "white": "#f4f0ff",
    "brown": "#6e4416",
    "pink": "#f2a0c0",
    "teal": "#0f6f7a",
}
"""The first seven differ in lightness and from blue to yellow, which red-green blindness leaves alone."""
_LEVELS, _MOST_VIVID = range(40, 221, 30), 150
"""Of red, green and blue, in the colours for further powers."""


def theme_of(look: Look) -> Theme:
    """The look's theme, with the author's own colours."""
    theme = THEMES.get(look.theme, THEMES["atlas"])
    changes = {name: colour for name, colour in look.colours.items() if name in COLOUR_NAMES}
    return replace(theme, palette=replace(theme.palette, **changes))


def palette_of(look: Look) -> Palette:
    return theme_of(look).palette


def unused_colour(taken: Iterable[str]) -> str:
    """The colour to offer a new power: the first free one of the named, or else one far from all in use."""
    used = {colour.lower() for colour in taken}
    if named := [colour for colour in POWER_COLOURS.values() if colour not in used]:
        return named[0]
    places = [_as_seen(*bytes.fromhex(colour[1:])) for colour in used if re.fullmatch("#[0-9a-f]{6}", colour)]
    muted = (rgb for rgb in product(_LEVELS, repeat=3) if max(rgb) - min(rgb) <= _MOST_VIVID)
    farthest = max(muted, key=lambda rgb: min(math.dist(_as_seen(*rgb), at) for at in places))
    return f"#{bytes(farthest).hex()}"


def _as_seen(red: int, green: int, blue: int) -> tuple[float, float, float]:
    """A colour with its channels weighted, so that distances are roughly as the eye sees them."""
    return 1.7 * red, 2 * green, 1.4 * blue


def mix_colours(colour: str, other: str, share: float) -> str:
    """Mix a share of `other` into `colour`. Both are `#rrggbb`."""
    channels = zip(bytes.fromhex(colour[1:7]), bytes.fromhex(other[1:7]), strict=True)
    return f"#{bytes(round(a + (b - a) * share) for a, b in channels).hex()}"
