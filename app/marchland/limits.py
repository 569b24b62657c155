"""How large anything that is read or written may be. docs/files.md states each of these."""

from marchland.errors import MarchlandError

MB = 2**20

FILE_BYTES = 256 * MB
"""Of a file, of standard input, and of all that is unpacked from a compressed file."""
ARCHIVE_FILES = 10_000
XML_ELEMENTS = 1_000_000
XML_ATTRIBUTES = 4_000_000
JSON_MARKS = 20_000_000
"""Brackets, commas and quotes, which bound the number of values without parsing them."""
NESTING = 120
"""Of XML elements, of what `use` shows, and of JSON."""
DRAWING_PARTS = 200_000
"""With each `use` counted as all that it shows."""
SELF_INTERSECTIONS = 20_000
"""Of one shape's outline with itself."""
OVERLAPS = 500_000
"""Pairs of shapes in a layer whose bounding boxes meet."""
STYLE_STEPS = 2_000_000
"""Elements that are visited to match all of a drawing's CSS rules."""
STYLE_CHARACTERS = 2_000_000
"""Of a drawing's style sheets, or of one `style` attribute, without embedded fonts."""
INCLUDED_FILES = 32
PHP_CHARACTERS = 4_000_000
PHP_FILES = 200
PHP_STEPS = 2_000_000
"""Statements and expressions that are read, with each turn of a loop counted."""

PROVINCES = 10_000
POINTS = 5_000_000
POWERS = 500
UNIT_KINDS = 100
CROSSINGS = 50_000
"""Arrows, barriers, canals and straits."""
ARTWORK_LAYERS = 50
IMPORT_WARNINGS = 50_000
DECORATIONS = 20_000
TEXT_LENGTH = 2_000
"""Of one text on the map."""
SYMBOL_POINTS = 50_000
"""Of one unit's symbol or one flag."""
FONT_BYTES = 32 * MB
NAME_LENGTH = 500
PHASES = 20_000
"""In a game, over all of its branches."""

ORDER_LINES = 5_000
ORDER_CHARACTERS = 500_000
LINE_LENGTH = 2_000
HISTORY_LINES = 100_000
"""Of a whole game's order history."""
CASES = 1_000_000
"""Lines in a file of them."""

REQUEST_BYTES = 65_536
SEAT_RATE = 1_000
"""Requests in ten seconds with one seat's link."""
STRANGER_RATE = 200
"""Requests in ten seconds from one address with no seat's link."""
SEAT_REQUESTS = 100
"""Players who wait to be admitted."""
PLAYER_NAME = 40

PICTURE_SIDE = 20_000
PICTURE_PIXELS = 64_000_000
TRACED_PATCHES = 3_000
"""Provinces, islands and lakes in a picture."""
LOOSE_LINES = 20_000
"""In a line drawing."""
NESTED_MASKS = 5_000
"""Drawn for one mask or pattern, which may use others."""
ARTWORK_SECONDS = 60
ARTWORK_BYTES = 2048 * MB
"""Time and memory to draw one SVG picture."""

EXPORT_SIDE = 16_000
EXPORT_PIXELS = 120_000_000
ANIMATION_PIXELS = 1_000_000_000
"""Over all of its frames."""
POSTER_COLUMNS = 10
POSTER_PAGES = 200


def excess(count: int, limit: int, what: str) -> str | None:
    """Describe a count that is past its limit, or return None."""
    return f"{count:,} {what}, and the limit is {limit:,}" if count > limit else None


def check(count: int, limit: int, what: str, source: str = "") -> None:
    if words := excess(count, limit, what):
        raise MarchlandError(f"{source}: it has {words}" if source else f"it has {words}")


def check_bytes(size: int, source: str, verb: str = "it is") -> None:
    if size > FILE_BYTES:
        raise MarchlandError(f"{source}: {verb} more than the limit of {FILE_BYTES // MB} MB")


def check_orders(text: str, source: str = "") -> None:
    check(len(text), ORDER_CHARACTERS, "characters of orders", source)
    if len(text) > ORDER_LINES:
        check(len(text.splitlines()), ORDER_LINES, "lines of orders", source)
