"""Flags of simple patterns, for an author who has no drawing of one."""

import math
from collections.abc import Sequence
from dataclasses import replace

from marchland.mapmodel.decorations import Part, Symbol
from marchland.mapmodel.model import Point

_Ring = tuple[Point, ...]
_SIZE = 900, 600


def _box(left: int, top: int, right: int, bottom: int) -> _Ring:
    return (left, top), (right, top), (right, bottom), (left, bottom)


def _round(x: int, y: int, radii: Sequence[int]) -> _Ring:
    """Points at even angles around a place, the first at the top."""
    angles = (math.tau * n / len(radii) for n in range(len(radii)))
    return tuple(
        (round(x + r * math.sin(a)), round(y - r * math.cos(a))) for a, r in zip(angles, radii, strict=True)
    )


PATTERNS: dict[str, tuple[Sequence[_Ring], Sequence[_Ring]]] = {
    "Plain": ((), ()),
    "Two bands": ([_box(0, 300, 900, 600)], ()),
    "Three bands": ([_box(0, 200, 900, 400)], [_box(0, 400, 900, 600)]),
    "Three upright bands": ([_box(300, 0, 600, 600)], [_box(600, 0, 900, 600)]),
    "Cross": ([_box(390, 0, 510, 600), _box(0, 240, 900, 360)], ()),
    "Nordic cross": (
        [_box(240, 0, 400, 600), _box(0, 220, 900, 380)],
        [_box(280, 0, 360, 600), _box(0, 260, 900, 340)],
    ),
    "Saltire": (
        [
            ((0, 0), (90, 0), (900, 540), (900, 600), (810, 600), (0, 60)),
            ((900, 0), (810, 0), (0, 540), (0, 600), (90, 600), (900, 60)),
        ],
        (),
    ),
    "Quarters": ([_box(450, 0, 900, 300), _box(0, 300, 450, 600)], ()),
    "Chevron": ([_box(0, 300, 900, 600)], [((0, 0), (420, 300), (0, 600))]),
    "Disc": ([_round(450, 300, [180] * 48)], ()),
    "Star": ([_round(450, 315, [210, 80] * 5)], ()),
}
"""What is painted on the field in the second colour, and then in the third."""


def pattern_flag(power: str, pattern: str, colours: Sequence[str]) -> Symbol:
    layers = zip(([_box(0, 0, *_SIZE)], *PATTERNS[pattern]), colours, strict=False)
    return Symbol(
        power, _SIZE, tuple(Part(((*ring, ring[0]),), fill) for rings, fill in layers for ring in rings)
    )


def plain_flag(power: str, colour: str) -> Symbol:
    return pattern_flag(power, "Plain", [colour])


def pattern_of(flag: Symbol) -> str | None:
    """None for a flag that was drawn elsewhere."""
    lines = [part.lines for part in flag.parts]
    return next(
        (name for name in PATTERNS if [p.lines for p in pattern_flag("", name, "123").parts] == lines), None
    )


def colours_of(flag: Symbol) -> list[str]:
    """The two or three colours of a flag of one of the patterns, its field's first."""
    pattern = pattern_flag("", pattern_of(flag) or "Plain", "123")
    return list(
        {slot.fill: part.fill for slot, part in zip(pattern.parts, flag.parts, strict=False)}.values()
    )


def recoloured(flag: Symbol, number: int, colour: str) -> Symbol:
    colours = colours_of(flag)
    colours[number] = colour
    return replace(flag, parts=pattern_flag("", pattern_of(flag) or "Plain", colours).parts)
