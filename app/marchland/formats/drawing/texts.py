"""The words that are written on a drawing, typed or outlined, and where they stand."""

import math
import re
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

import shapely

from marchland.atlas.shapes import Place
from marchland.formats.drawing import words
from marchland.formats.drawing.artwork import is_placeholder
from marchland.formats.drawing.finding import middle
from marchland.formats.drawing.layers import Piece
from marchland.formats.svgshapes import Drawing, Node
from marchland.formats.svgstyle import length
from marchland.formats.xmltree import href

_LETTER_WIDTH = 0.52
"""As a part of the type's size."""
_SAME_WORD = 0.012
"""How far the builds of two copies of an outlined word may differ."""
_COMMON_NOUNS = (words.SEA_NAMES | words.WATER | words.PROVINCES) | words.words(
    "basin canal city coast delta desert forest highlands hills island islands isle isles lowlands marsh "
    "mountains pass peninsula plain plains plateau river steppe territory valley north south east west"
)


@dataclass(eq=False)
class Text:
    node: Node
    words: str
    middle: Place
    height: float
    angle: int = 0


def written_at(drawing: Drawing, grid: int) -> dict[Place, str]:
    return {text.middle: text.words for text in texts_of(drawing, grid) if not is_aside(text)}


def texts_of(drawing: Drawing, grid: int) -> list[Text]:
    texts = []
    for node in drawing.root.walk():
        if node.tag == "text" and (text := _typed(node, grid)):
            texts.append(text)
        elif (label := words.outlined_text(node)).strip() and middle(node, grid):
            # Older versions run the lines together.
            text = _drawn(node, joined(re.split(r"\n|(?<=[a-z]{3})(?=[A-Z])", label.strip())), grid)
            text.height = length(node.style.get("font-size")) * node.scale * grid or text.height
            texts.append(text)
    return texts


def outlined_texts(pieces: Sequence[Piece], grid: int) -> list[Text]:
    """Lettering that was turned into shapes often keeps its words as its id, though a copy of it does not."""
    named = {piece: words.spelt_out(re.sub(r"[-_ ]\d+$", "", piece.name)) for piece in pieces if piece.name}
    texts = [_drawn(piece.node, name, grid) for piece, name in named.items()]
    known = [(_build(piece), name) for piece, name in named.items()]
    for piece in (piece for piece in pieces if known and not piece.name):
        parts, weight = _build(piece)
        misfit, name = min((abs(weight / w - 1) + (parts != count), name) for (count, w), name in known)
        if parts > 2 and misfit < _SAME_WORD:
            texts.append(_drawn(piece.node, name, grid))
    return texts


def _build(word: Piece) -> tuple[int, float]:
    """What stays the same when a word is moved, turned or scaled."""
    return sum(len(shape.lines) for shape in word.shapes), word.area.length**2 / (word.area.area or 1) or 1


def is_aside(text: Text) -> bool:
    said = frozenset().union(*(words.node_words(node) for node in text.node.lineage() if node.tag == "g"))
    if is_placeholder(text.node.element):
        return True
    return bool(said & words.ORNAMENT) or not words.words(text.words)


def _typed(node: Node, grid: int) -> Text | None:
    spans = [span for span in node.walk() if (span.element.text or "").strip()]
    if not spans:
        return None
    lines = _lines(node)
    size = length(spans[0].style.get("font-size"), 16, 16)
    first = next((span for span in spans[0].lineage() if span.element.get("x")), node)
    x, y = first.measure("x"), first.measure("y", node.measure("y"))
    if path := next((span for span in node.walk() if span.tag == "textPath"), None):
        return _along_path(node, path, joined(lines), size, grid)
    lead = {"middle": 0, "end": -0.5}.get(spans[0].style.get("text-anchor", ""), 0.5)
    x += lead * len(lines[0]) * size * _LETTER_WIDTH
    y += size * (0.6 * (len(lines) - 1) - 0.35)
    (x, y), (ahead_x, ahead_y) = (node.on_page([(x, y), (x + 1, y)]) * grid).tolist()
    if not math.isfinite(x + y + ahead_x + ahead_y):
        return None
    angle = round(math.degrees(math.atan2(ahead_y - y, ahead_x - x)))
    return Text(node, joined(lines), (x, y), size * node.scale * grid, angle if abs(angle) <= 90 else 0)


def _drawn(node: Node, name: str, grid: int) -> Text:
    ink = shapely.MultiLineString([line * grid for shape in node.walk() for line in shape.lines])
    x0, y0, x1, y1 = ink.bounds
    corners = shapely.get_coordinates(ink.oriented_envelope)[:3]
    height = min(math.dist(*side) for side in pairwise(corners)) if len(corners) == 3 else 0
    return Text(node, name, ((x0 + x1) / 2, (y0 + y1) / 2), height)


def _along_path(node: Node, span: Node, text: str, size: float, grid: int) -> Text | None:
    path = node.drawing.target(href(span.element))
    place = None if path is None else middle(node.drawing.grow(path, None, node.matrix), grid)
    return Text(node, text, place, size * node.scale * grid) if place else None


def _lines(node: Node) -> list[str]:
    """A span starts a new line where it moves down; Illustrator also uses spans to space letters."""
    lines, baseline = [node.element.text or ""], node.element.get("y")
    for span in node.children:
        y = span.element.get("y", baseline)
        starts_line = any(name.endswith("}role") for name in span.element.attrib)
        if y != baseline or span.measure("dy") or starts_line:
            lines.append("")
        baseline = y
        lines[-1] += "".join(span.element.itertext()) + (span.element.tail or "")
    return [" ".join(line.split()) for line in lines if line.strip()]


def _ends_a_word(last: str, before: str) -> bool:
    """`shire` under `York` is the rest of a word, where `sea` under `Irish` is one of its own."""
    is_fragment = last.isalpha() and last.islower() and last not in _COMMON_NOUNS
    return is_fragment and before[-1:].islower() and before.split()[-1].istitle()


def joined(lines: Sequence[str]) -> str:
    if len(lines) > 1 and _ends_a_word(lines[-1], lines[-2]):
        lines = [*lines[:-2], lines[-2] + lines[-1]]
    text = re.sub(r"-\n(?=[a-z])", "", "\n".join(lines)).replace("-\n", "-").replace("\n", " ")
    return text.replace(" ", "") if re.fullmatch(r"(\S ){3,}\S", text) else text
