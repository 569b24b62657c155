"""CSS values: lengths, colours and font sizes."""

import re
from functools import lru_cache
from typing import Any

import tinycss2
from tinycss2 import color4

from marchland.formats.svg.calc import without_calc

Rgba = tuple[int, int, int, float]

MAX_NUMBER = 1e12
"""No real drawing has a number this large, and arithmetic on larger ones overflows."""
NUMBER = r"[-+]?(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+)?"
FONT_SIZE = 16
WIDE_KEYWORDS = frozenset({"inherit", "initial", "unset", "revert", "revert-layer"})
"""Those that every property accepts."""

_LENGTH = re.compile(rf"\s*({NUMBER})\s*([a-zA-Z%]*)")
_PIXELS = {"in": 96, "cm": 96 / 2.54, "mm": 96 / 25.4, "q": 96 / 101.6, "pt": 96 / 72, "pc": 16, "rem": 16}
_NAMED_SIZES = {"xx-small": 9, "x-small": 10, "small": 13, "medium": 16, "large": 18, "x-large": 24}
_NAMED_SIZES |= {"xx-large": 32, "xxx-large": 48}
_SIZE_IN_FONT = re.compile(rf"(?:^|\s)({NUMBER}(?:(?!deg)[a-z]++|%)|{'|'.join(_NAMED_SIZES)})(?=[\s/])")
_COLOURS = frozenset({"fill", "stroke", "color", "stop-color", "flood-color"})
_KEYWORDS = {
    "visibility": {"visible", "hidden", "collapse"},
    "fill-rule": {"nonzero", "evenodd"},
    "clip-rule": {"nonzero", "evenodd"},
    "text-anchor": {"start", "middle", "end"},
}
_KNOWN_CLIP = re.compile(r"\b(url|inset|rect|xywh|circle|ellipse|polygon|path)\(")
_CALC = re.compile(r"\b(calc|min|max|clamp)\(")
_LONGEST_COLOUR = 200


def length(text: str | None, whole: float = 0, default: float = 0, em: float = FONT_SIZE) -> float:
    """Convert a length to user units. Percentages are of `whole`."""
    if not (match := _LENGTH.match(text or "")):
        return default
    relative = {"%": whole / 100, "em": em, "ex": em / 2, "ch": em / 2}
    value = float(match[1]) * relative.get(unit := match[2].lower(), _PIXELS.get(unit, 1))
    return value if abs(value) < MAX_NUMBER else default


def font_size(text: str, inherited: float) -> float:
    named = {**_NAMED_SIZES, "smaller": inherited / 1.2, "larger": inherited * 1.2}
    return named.get(text.lower()) or length(text, inherited, inherited, inherited)


def size_in_font(shorthand: str) -> str | None:
    """Return the size in a value such as `italic 700 12px/1.2 serif`."""
    found = _SIZE_IN_FONT.search(shorthand[:_LONGEST_COLOUR].lower())
    return found[1] if found else None


@lru_cache(maxsize=4096)
def rgba(text: str) -> Rgba | None:
    """Read any colour of CSS Color 4. What follows it, such as an ICC colour, is ignored."""
    tokens = tinycss2.parse_component_value_list(text[:_LONGEST_COLOUR], skip_comments=True)
    token = next((token for token in tokens if token.type != "whitespace"), None)
    if token is not None and token.type == "function" and token.lower_name == "light-dark":
        return rgba(tinycss2.serialize(token.arguments))
    if token is not None and token.type == "function" and token.lower_name == "color-mix":
        return _mixed(token.arguments)
    try:
        colour = None if token is None else color4.parse_color(token)
        if not isinstance(colour, color4.Color):
            return None
        if colour.space in ("srgb", "hsl", "hwb"):
            channels = colour.to("srgb").coordinates
        else:
            from coloraide import Color  # Slow to load, and few drawings need it.

            channels = Color(tinycss2.serialize([token])).convert("srgb").coords(nans=False)
        red, green, blue = (round(255 * min(1, max(0, channel or 0))) for channel in channels)
    except (ArithmeticError, TypeError, ValueError):
        return None
    return red, green, blue, colour.alpha


def _mixed(arguments: Any) -> Rgba | None:
    """Read the arguments of `color-mix(in srgb, blue 30%, white)`."""
    from coloraide import Color

    parts = [token for token in arguments if token.type != "whitespace"]
    try:
        _, space, _, *rest = parts
        cut = rest.index(",")
        shares, colours = [], []
        for side in (rest[:cut], rest[cut + 1 :]):
            shares.append(next((token.value / 100 for token in side if token.type == "percentage"), None))
            if not (own := rgba(tinycss2.serialize(token for token in side if token.type != "percentage"))):
                return None
            colours.append(Color("srgb", [channel / 255 for channel in own[:3]], own[3]))
        first = shares[0] if shares[0] is not None else 0.5 if shares[1] is None else 1 - shares[1]
        second = 1 - first if shares[1] is None else shares[1]
        mix = colours[0].mix(colours[1], second / (first + second), space=space.lower_value)
    except (ArithmeticError, AttributeError, TypeError, ValueError):
        return None
    return rgba(mix.convert("srgb").to_string(hex=True))


@lru_cache(maxsize=4096)
def plain_value(name: str, value: str) -> str | None:
    """Return a property's value in SVG 1.1's syntax, or None if it cannot be read."""
    lower = value.lower()
    if name.startswith("--") or "var(" in lower:
        return value
    if _CALC.search(lower):
        plain = without_calc(value)
        return plain_value(name, plain) if plain and not _CALC.search(plain.lower()) else None
    if name in ("offset-path", "all") and lower != "none":
        return None
    if name == "clip-path" and "(" in value and not _KNOWN_CLIP.search(lower):
        return None
    if lower in WIDE_KEYWORDS or lower == "none" or name in ("display", "overflow", "mask-type"):
        return lower
    if name in _KEYWORDS:
        return lower if lower in _KEYWORDS[name] else None
    if name in _COLOURS and not lower.startswith(("url(", "context-")):
        if lower == "currentcolor":
            return "currentColor"
        if not (colour := rgba(value)):
            return None
        return lower if "(" not in value else "rgba({},{},{},{:g})".format(*colour)
    return value or None
