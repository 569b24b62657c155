"""The stroked lines of a drawing that could be borders, by layer."""

from collections.abc import Sequence
from functools import cache

import numpy as np

from marchland.errors import MarchlandError
from marchland.formats.drawing import words
from marchland.formats.drawing.layers import Layer
from marchland.formats.svgshapes import Drawing, Node

_NO_BORDERS = words.LETTERING | words.UNITS | words.CENTRES | words.ORNAMENT | {"river", "rivers", "grid"}
_MARKER = 0.025
"""As a part of the page's longer side: a ring this small is a dot."""

Strokes = dict[str, list[Node]]
"""The stroked shapes of each layer, by its name."""


def strokes_of(drawing: Drawing) -> Strokes:
    strokes: Strokes = {}
    layer_of = cache(_layer_name)
    for shape in drawing.shapes():
        if shape.parent and shape.style.get("stroke", "none") != "none" and borders_in(shape):
            strokes.setdefault(layer_of(shape.parent), []).append(shape)
    return strokes


def _layer_name(group: Node) -> str:
    named = (n for n in group.lineage() if n.tag == "g" and (words.is_layer(n) or words.name_of(n)))
    return Layer(next(named, group.drawing.root)).name


def borders_in(shape: Node) -> list[np.ndarray]:
    small = _MARKER * max(shape.drawing.size)
    if not shape.lines or (_is_ring(shape.lines[0]) and np.ptp(np.vstack(shape.lines), axis=0).max() < small):
        return []
    return [line for line in shape.lines if np.ptp(line, axis=0).any()]


def _is_ring(line: np.ndarray) -> bool:
    return bool((line[0] == line[-1]).all())


def count_loose(shapes: Sequence[Node]) -> int:
    unfilled = (shape for shape in shapes if shape.style.get("fill") == "none" or len(shape.lines[0]) == 2)
    return sum(not _is_ring(line) for shape in unfilled for line in shape.lines)


def chosen_layers(strokes: Strokes, names: Sequence[str], source: str) -> list[str]:
    if not names:
        shown = [name for name, shapes in strokes.items() if not all(shape.hidden for shape in shapes)]
        return [name for name in shown or strokes if not words.words(name) & _NO_BORDERS] or list(strokes)
    known = {words.key(name): name for name in strokes}
    if missing := [name for name in names if words.key(name) not in known]:
        raise MarchlandError(
            f"{source}: no layer named {missing[0]!r} has lines; those that do: {', '.join(strokes)}"
        )
    return [known[words.key(name)] for name in names]
