"""What must hold of a map's decorations, symbols, flags and lettering before they can be drawn."""

import re
from collections import Counter
from collections.abc import Iterator

from marchland import limits
from marchland.mapmodel.decorations import (
    POWER_COLOUR,
    Box,
    Decoration,
    Flag,
    Landscape,
    Legend,
    Symbol,
    Text,
    kind_of,
    points_of,
)
from marchland.mapmodel.model import Map
from marchland.mapmodel.palette import COLOUR_NAMES

NAME_SIZES = (50, 200)
"""In per cent."""
MAX_SPACING = 300
MAX_COLUMNS = 12
SYMBOL_SIDE = 2000
"""The longer side of a symbol, in its own steps."""
_FAR = 2**26
_PAINT = re.compile(rf"|{POWER_COLOUR}|#([0-9a-fA-F]{{2}}){{3,4}}")
COLOUR = re.compile(r"#[0-9a-fA-F]{6}")


def decoration_errors(map: Map) -> Iterator[str]:
    for count, limit, what in (
        (len(map.decorations), limits.DECORATIONS, "decorations"),
        (sum(len(points_of(thing)) for thing in map.decorations), limits.POINTS, "points in decorations"),
        (len(map.symbols), limits.UNIT_KINDS, "symbols"),
        (len(map.font.data) if map.font else 0, limits.FONT_BYTES, "bytes in its font"),
    ):
        if words := limits.excess(count, limit, what):
            yield f"it has {words}"
    if not NAME_SIZES[0] <= map.look.name_size <= NAME_SIZES[1]:
        yield "the size of names must be from {} to {} per cent".format(*NAME_SIZES)
    powers = {power.id for power in map.setup.powers}
    for thing in map.decorations:
        for fault in _faults(thing, powers):
            where = f" at {points[0]}" if (points := points_of(thing)) else ""
            yield f"the {kind_of(thing)}{where} {fault}"
    for what, symbols in (("symbol", map.symbols), ("flag", map.flags)):
        names = Counter(symbol.name for symbol in symbols)
        yield from (f"the {what} {name!r} is given twice" for name, count in names.items() if count > 1)
        yield from (f"the {what} {each.name!r} {fault}" for each in symbols for fault in _symbol_faults(each))
    yield from (
        f"a flag names the unknown power {flag.name}" for flag in map.flags if flag.name not in powers
    )


def _faults(thing: Decoration, powers: set[str]) -> Iterator[str]:
    if not (points := points_of(thing)):
        yield "has no points"
    elif max(map(abs, thing.bounds if isinstance(thing, Landscape) else _flat(points))) > _FAR:
        yield "is far off the page"
    sizes = [thing.size if isinstance(thing, Text) else thing.width]
    sizes += [thing.height, thing.rim] if isinstance(thing, Box) else []
    if not all(0 < size <= _FAR for size in sizes):
        yield "needs a size above 0 that fits a page"
    texts = (getattr(thing, name, "") for name in ("words", "title", "subtitle", "date"))
    if words := limits.excess(max(map(len, texts)), limits.TEXT_LENGTH, "characters"):
        yield f"has {words}"
    if abs(getattr(thing, "angle", 0)) > 360:
        yield "needs an angle from -360 to 360"
    if isinstance(thing, Text):
        if not thing.words.strip():
            yield "has no words"
        if not 0 <= thing.spacing <= MAX_SPACING:
            yield f"needs a spacing from 0 to {MAX_SPACING}"
        if thing.colour not in COLOUR_NAMES and not COLOUR.fullmatch(thing.colour):
            yield f"has the unknown colour {thing.colour!r}"
    elif isinstance(thing, Legend) and not 1 <= thing.columns <= MAX_COLUMNS:
        yield f"needs from 1 to {MAX_COLUMNS} columns"
    elif isinstance(thing, Flag) and thing.power not in powers:
        yield f"names the unknown power {thing.power}"


def _flat(points: tuple[tuple[int, int], ...]) -> Iterator[int]:
    return (number for point in points for number in point)


def _symbol_faults(symbol: Symbol) -> Iterator[str]:
    lines = [line for part in symbol.parts for line in part.lines]
    if words := limits.excess(sum(map(len, lines)), limits.SYMBOL_POINTS, "points"):
        yield f"has {words}"
    elif not lines or min(map(len, lines)) < 2 or not all(0 < side <= SYMBOL_SIDE for side in symbol.size):
        yield f"needs some lines, and sides from 1 to {SYMBOL_SIDE}"
    elif any(abs(number) > 2 * SYMBOL_SIDE for line in lines for number in _flat(line)):
        yield "has a point far outside it"
    for part in symbol.parts:
        if not (_PAINT.fullmatch(part.fill) and _PAINT.fullmatch(part.stroke)):
            yield "has a paint that is no colour"
        if not 0 <= part.width <= SYMBOL_SIDE:
            yield "has a line that is wider than it is"
