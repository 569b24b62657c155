"""Where the words of a `text` or `flowRoot` element stand. With no font to measure, widths are estimates."""

import math
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np
import shapely

from marchland.formats.svg.shapes import Node
from marchland.formats.svg.values import FONT_SIZE, length
from marchland.formats.xmltree import Element, href
from marchland.mapmodel.shapes import Place

# As fractions of the font size.
_LETTER_WIDTH = 0.52
_NEW_LINE = 0.6
_NEW_LABEL = 3
_SPACE = 0.2
_WIDTHS = dict.fromkeys("ijl.,'", 0.28) | dict.fromkeys("frtI-", 0.38) | dict.fromkeys("mwMW", 0.9)

_MAX_LETTERS = 5000
_LEAD = {"middle": 0.5, "end": 1}
_ABOVE_BASELINE = dict.fromkeys(("middle", "central"), 0.0) | dict.fromkeys(
    ("hanging", "text-before-edge"), -0.4
)
_UNSEEN = re.compile("[\u00ad\u200b\u2060\ufeff]")
LITTLE_WORDS = frozenset({"of", "the", "and", "de", "du", "la", "le", "del", "di", "von", "van", "am"})


class Label(NamedTuple):
    """Lines of text that stand together, on the page."""

    lines: list[str]
    middle: Place
    width: float
    height: float
    """The font size."""
    angle: float


class _Letter(NamedTuple):
    text: str
    span: Node
    places: dict[str, float]
    """Those of `x`, `y`, `dx` and `dy` that are given for it."""
    starts_line: bool
    is_placed_singly: bool


@dataclass
class _Line:
    span: Node
    text: str = ""
    points: list[Place] = field(default_factory=list)
    """The start and the end of each letter."""
    anchors: int = 0

    @property
    def box(self) -> tuple[float, float, float, float]:
        (left, top), (right, bottom) = np.min(self.points, axis=0), np.max(self.points, axis=0)
        if stated := next(filter(None, (n.measure("textLength") for n in self.span.ancestors_or_self())), 0):
            right = left + stated
        lead = _LEAD.get(self.span.style.get("text-anchor", ""), 0)
        lead = 1 - lead if self.span.style.get("direction") == "rtl" else lead
        lead *= (right - left) * (self.anchors < 2)
        return left - lead, top, right - lead, bottom


def labels_of(node: Node) -> list[Label]:
    """Return a text's labels. There are several if its spans stand far apart, as in a converted PDF."""
    if node.tag == "flowRoot":
        paragraphs = list(node.element.iterfind(".//{*}flowPara"))
        return _flowed(node, node.element.find("{*}flowRegion/{*}*"), paragraphs)
    if node.tag == "foreignObject":
        return _embedded(node)
    frame = node.drawing.linked(node.style.get("shape-inside", ""))
    if frame is not None and not any(span.element.get("x") for span in node.walk()):
        return _flowed(node, frame, [node.element])
    paths = [span for span in node.walk() if span.tag == "textPath"]
    labels = (_label(node, lines, run) for run in paths or [node] for lines in _blocks(run))
    return [label for label in labels if math.isfinite(sum(label.middle) + label.width + label.angle)]


def _blocks(run: Node) -> list[list[_Line]]:
    blocks: list[list[_Line]] = []
    for line in _lines(_letters(run)):
        if blocks and _gap(blocks[-1][-1], line) < _NEW_LABEL * line.span.font_size:
            blocks[-1].append(line)
        else:
            blocks.append([line])
    return blocks


def _letters(node: Node) -> list[_Letter]:
    letters: list[_Letter] = []

    def add(text: str | None, span: Node) -> None:
        keeps_spaces = any(
            each.element.get("{http://www.w3.org/XML/1998/namespace}space") == "preserve"
            for each in span.ancestors_or_self()
        )
        for letter in re.findall(r"\s*\n\s*|.", _UNSEEN.sub("", text or "")):
            if len(letters) > _MAX_LETTERS:
                break
            if keeps_spaces or not letter.isspace() or (letters and not letters[-1].text.isspace()):
                letters.append(_Letter("\n" if "\n" in letter else letter, span, {}, False, False))

    def visit(span: Node) -> None:
        first, inner = len(letters), {child.element: child for child in span.children}
        add(span.element.text, span)
        for element in span.element:
            if element in inner and inner[element].style.get("display") != "none":
                visit(inner[element])
            add(element.tail, span)
        for name in () if span.tag == "textPath" else ("x", "y", "dx", "dy"):
            values = span.element.get(name, "").replace(",", " ").split()
            for index, value in zip(range(first, len(letters)), values, strict=False):
                letters[index].places.setdefault(
                    name, length(value, span.room["y" in name], em=span.font_size)
                )
                if index > first or "rotate" in span.element.attrib:
                    letters[index] = letters[index]._replace(is_placed_singly=True)
        if first < len(letters) and any(name.endswith("}role") for name in span.element.attrib):
            letters[first] = letters[first]._replace(starts_line=True)

    visit(node)
    return letters


def _lines(letters: list[_Letter]) -> Iterator[_Line]:
    line, x, y, space = None, 0.0, 0.0, ""
    for index, letter in enumerate(letters):
        size, places, was = letter.span.font_size, letter.places, (x, y)
        x, y = places.get("x", x) + places.get("dx", 0), places.get("y", y) + places.get("dy", 0)
        is_break = space == "\n" and letter.span.style.get("white-space", "").startswith("pre")
        starts_line = letter.starts_line or (is_break and not letter.text.isspace())
        if starts_line and line and "y" not in places and "dy" not in places:
            x, y = line.points[0][0], y + size
        step = _LETTER_WIDTH * size
        ahead = (
            (x, y + step) if letter.span.style.get("writing-mode", "")[:2] in ("tb", "ve") else (x + step, y)
        )
        if letter.text.isspace():
            space = letter.text if "\n" in (space, letter.text) else space + letter.text
        else:
            drops = abs(y - was[1]) > _NEW_LINE * size and not letter.is_placed_singly
            if line and (drops or starts_line or math.dist(was, (x, y)) > _NEW_LABEL * size):
                yield line
                line = None
            line = line or _Line(letter.span)
            if line.text and _starts_word(line, letters, index, x, space):
                line.text += "  " if len(space) > 1 else " "
            line.text += letter.text
            line.points += [(x, y), ahead]
            line.anchors += "x" in places
            space = ""
        x, y = ahead
    if line:
        yield line


def _starts_word(line: _Line, letters: list[_Letter], index: int, x: float, space: str) -> bool:
    """Some programs indent the spans of one word, and others leave only a gap between two words."""
    letter, last = letters[index], line.text[-1]
    if "x" not in letter.places:
        return bool(space)
    if space == "\n" and letter.text.islower():
        return "".join(each.text for each in letters[index : index + 4]).split()[0] in LITTLE_WORDS
    advance = (x - line.points[-2][0]) / (letter.span.font_size or 1)
    is_gap = advance > _WIDTHS.get(last, 0.75 if last.isupper() else 0.56) + _SPACE
    return bool(space) or (
        last.islower() and letter.text.isupper() and (is_gap or not letter.is_placed_singly)
    )


def _unspaced(text: str) -> str:
    """Close up a name that is stretched with spaces, in which a wider gap parts the words."""
    words = text.split("  ")
    is_stretched = len(words) > 1 and all(len(letter) == 1 for letter in text.split())
    return " ".join(word.replace(" ", "") if is_stretched else word for word in words)


def _gap(one: _Line, other: _Line) -> float:
    (left, top, right, bottom), (other_left, other_top, other_right, other_bottom) = one.box, other.box
    return max(other_left - right, left - other_right, other_top - bottom, top - other_bottom)


def _label(node: Node, lines: list[_Line], path: Node) -> Label:
    """`path` is the `textPath` that the lines are in, or else the text itself."""
    boxes, span = np.array([line.box for line in lines]), lines[0].span
    (left, top), (right, bottom) = boxes[:, :2].min(axis=0).tolist(), boxes[:, 2:].max(axis=0).tolist()
    lift = _ABOVE_BASELINE.get(span.style.get("dominant-baseline", ""), 0.35) * span.font_size
    x, y, texts = (left + right) / 2, (top + bottom) / 2 - lift, [_unspaced(line.text) for line in lines]
    if path is node:
        return _on_page(node, texts, (x, y), right - left, span.font_size)
    target = node.drawing.target(href(path.element))
    if data := path.element.get("path"):
        target = path.element.makeelement("path", {"d": data})
    guide = [] if target is None else node.drawing.build_definition(target, node.matrix, node).lines
    if not guide or not (curve := shapely.MultiLineString(guide)).length:
        return Label(texts, (math.nan, math.nan), 0, 0, 0)
    whole = length(None if target is None else target.get("pathLength")) or curve.length / node.scale
    along = length(path.element.get("startOffset"), whole) / whole * curve.length / node.scale + x
    steps = np.clip((along + np.array([-0.5, 0, 0.5]) * (right - left)) * node.scale, 0, curve.length)
    start, middle, end = shapely.get_coordinates(shapely.line_interpolate_point(curve, steps)) @ (1, 1j)
    angle = float(np.angle(end - start))
    middle += 1j * np.exp(1j * angle) * y * node.scale
    return Label(texts, (middle.real, middle.imag), abs(end - start), span.font_size * node.scale, angle)


def _on_page(node: Node, lines: list[str], middle: Place, width: float, size: float) -> Label:
    (x, y), (ahead_x, ahead_y) = node.on_page([middle, (middle[0] + 1, middle[1])]).tolist()
    return Label(lines, (x, y), width * node.scale, size * node.scale, math.atan2(ahead_y - y, ahead_x - x))


def _embedded(node: Node) -> list[Label]:
    """Read the HTML in a box, as diagram programs write a label."""
    words = " ".join(map(str, node.element.itertext("{*}div", "{*}p", "{*}span", "{*}b", "{*}i", "{*}br")))
    x, y, width, height = map(node.measure, ("x", "y", "width", "height"))
    if not words.strip() or not 0 < width < node.room[0]:  # With no box of its own, only its CSS places it.
        return []
    return [_on_page(node, [" ".join(words.split())], (x + width / 2, y + height / 2), width, node.font_size)]


def _flowed(node: Node, frame: Element | None, paragraphs: list[Element]) -> list[Label]:
    """Read text that is flowed into a frame."""
    paragraphs = [each for each in paragraphs if "".join(map(str, each.itertext())).strip()]
    corners = [] if frame is None else node.drawing.build_definition(frame, np.eye(3), node).all_lines
    if not paragraphs or not corners:
        return []
    (left, top), (right, _) = np.vstack(corners).min(axis=0), np.vstack(corners).max(axis=0)
    style = node.drawing.sheet.style(paragraphs[0], node.style)
    size = length(style.get("font-size"), default=FONT_SIZE)
    lines = [" ".join("".join(map(str, each.itertext())).split()) for each in paragraphs]
    width = min(right - left, max(map(len, lines)) * _LETTER_WIDTH * size)
    x = left + width / 2 + (right - left - width) * _LEAD.get(style.get("text-anchor", ""), 0)
    return [_on_page(node, lines, (x, top + 0.6 * size * len(lines)), width, size)]
