"""Provinces' names and ids, from the drawing's own ids and from the words written on it."""

import cmath
import math
import re
import string
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

import shapely

from marchland.atlas.naming import MAX_ID_LENGTH, is_id, propose_id
from marchland.atlas.shapes import Place
from marchland.formats.drawing import words
from marchland.formats.drawing.artwork import is_placeholder
from marchland.formats.drawing.layers import Layer, Piece
from marchland.formats.drawing.markers import Finder, middle
from marchland.formats.drawing.regions import Note, Region, by_key, typical_width
from marchland.formats.svgshapes import Drawing, Node
from marchland.formats.svgstyle import length
from marchland.formats.xmltree import href

_LETTER_WIDTH = 0.52
_LINE_REACH = 6
"""How many times their height two lines of one name may be apart."""
_LONGEST_NAME = 48
_SAME_WORD = 0.012
_COAST_LABEL = re.compile(r"\(?([nsew]\.?c\.?|(north|south|east|west) coast)\)?", re.IGNORECASE)
_COMMON_NOUNS = (words.SEA_NAMES | words.WATER | words.PROVINCES) | words.words(
    "basin canal city coast delta desert forest highlands hills island islands isle isles lowlands marsh "
    "mountains pass peninsula plain plains plateau river steppe territory valley north south east west"
)


@dataclass(eq=False)
class _Text:
    node: Node
    words: str
    middle: Place
    height: float
    angle: int = 0


def read_lettering(
    drawing: Drawing, layers: Sequence[Layer], regions: Sequence[Region], grid: int
) -> list[Node]:
    """Name the regions. Returns the lettering that was used, which the map now writes itself."""
    texts = _texts(drawing, grid)
    if 2 * len(texts) < len(regions):
        texts += _outlined(
            [p for layer in layers if layer.words & words.LETTERING for p in layer.ground], grid
        )
    used = [text for text in texts if _COAST_LABEL.fullmatch(text.words)]
    texts = [
        text
        for text in texts
        if text not in used and len(text.words) <= _LONGEST_NAME and not _is_aside(text)
    ]
    short = [text for text in texts if _is_abbreviation(text.words)]
    if 2 * len(short) < len(regions):
        # So few are words such as "Sea" and "New", unless they are ids.
        ids = by_key(regions)
        short = [text for text in short if words.key(text.words) in ids and not _is_tail(text.words)]
    full = [text for text in texts if text not in short]
    abbreviations = _matched(short, regions)
    for region, text in abbreviations.items():
        region.abbreviation = text.words
        used.append(text)
    heads = [text for text in full if not _is_tail(text.words)]
    matched = _matched(heads, regions)
    spare = [text for text in heads if text not in matched.values()]
    finder = Finder(regions)
    tails = {tail: _head_of(tail, heads, finder) for tail in full if tail not in heads}
    for region, text in matched.items():
        if region in abbreviations and not _likeness(words.key(region.abbreviation), words.key(text.words)):
            spare.append(abbreviations[region])  # It may be a word after all, as in Los Angeles.
        lines = _lines_with(text, spare, region)
        lines += [tail for tail, head in tails.items() if head in lines]
        # Down the page as the text is turned, and along it for words on one line.
        turn = cmath.rect(1, math.radians(75 + text.angle))
        lines.sort(key=lambda line: (complex(*line.middle) / turn).real)
        written = _joined([line.words for line in lines])
        if region.name and words.key(region.name) != words.key(written) and not region.name.islower():
            continue
        region.name = _capitalised(written)
        used += lines
    return [text.node for text in used]


def written_at(drawing: Drawing, grid: int) -> dict[Place, str]:
    return {text.middle: text.words for text in _texts(drawing, grid) if not _is_aside(text)}


def _texts(drawing: Drawing, grid: int) -> list[_Text]:
    texts = []
    for node in drawing.root.walk():
        if node.tag == "text" and (text := _typed(node, grid)):
            texts.append(text)
        elif (label := words.outlined_text(node)).strip() and middle(node, grid):
            # Older versions run the lines together.
            text = _drawn(node, _joined(re.split(r"\n|(?<=[a-z]{3})(?=[A-Z])", label.strip())), grid)
            text.height = length(node.style.get("font-size")) * node.scale * grid or text.height
            texts.append(text)
    return texts


def _outlined(pieces: Sequence[Piece], grid: int) -> list[_Text]:
    """Lettering that was turned into shapes often keeps its words as its id, though a copy of it does not."""
    named = {piece: _spelt_out(re.sub(r"[-_ ]\d+$", "", piece.name)) for piece in pieces if piece.name}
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


def _is_aside(text: _Text) -> bool:
    said = frozenset().union(*(words.node_words(node) for node in text.node.lineage() if node.tag == "g"))
    if is_placeholder(text.node.element):
        return True
    return bool(said & words.ORNAMENT) or not words.words(text.words)


def _is_abbreviation(text: str) -> bool:
    return len(text) <= 3 and text.isascii() and text.isalnum()


def _typed(node: Node, grid: int) -> _Text | None:
    spans = [span for span in node.walk() if (span.element.text or "").strip()]
    if not spans:
        return None
    lines = _lines(node)
    size = length(spans[0].style.get("font-size"), 16, 16)
    first = next((span for span in spans[0].lineage() if span.element.get("x")), node)
    x, y = first.measure("x"), first.measure("y", node.measure("y"))
    if path := next((span for span in node.walk() if span.tag == "textPath"), None):
        return _along_path(node, path, _joined(lines), size, grid)
    lead = {"middle": 0, "end": -0.5}.get(spans[0].style.get("text-anchor", ""), 0.5)
    x += lead * len(lines[0]) * size * _LETTER_WIDTH
    y += size * (0.6 * (len(lines) - 1) - 0.35)
    (x, y), (ahead_x, ahead_y) = (node.on_page([(x, y), (x + 1, y)]) * grid).tolist()
    if not math.isfinite(x + y + ahead_x + ahead_y):
        return None
    angle = round(math.degrees(math.atan2(ahead_y - y, ahead_x - x)))
    return _Text(node, _joined(lines), (x, y), size * node.scale * grid, angle if abs(angle) <= 90 else 0)


def _drawn(node: Node, name: str, grid: int) -> _Text:
    ink = shapely.MultiLineString([line * grid for shape in node.walk() for line in shape.lines])
    x0, y0, x1, y1 = ink.bounds
    corners = shapely.get_coordinates(ink.oriented_envelope)[:3]
    height = min(math.dist(*side) for side in pairwise(corners)) if len(corners) == 3 else 0
    return _Text(node, name, ((x0 + x1) / 2, (y0 + y1) / 2), height)


def _along_path(node: Node, span: Node, text: str, size: float, grid: int) -> _Text | None:
    path = node.drawing.target(href(span.element))
    place = None if path is None else middle(node.drawing.grow(path, None, node.matrix), grid)
    return _Text(node, text, place, size * node.scale * grid) if place else None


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


def _joined(lines: Sequence[str]) -> str:
    if len(lines) > 1 and _ends_a_word(lines[-1], lines[-2]):
        lines = [*lines[:-2], lines[-2] + lines[-1]]
    text = re.sub(r"-\n(?=[a-z])", "", "\n".join(lines)).replace("-\n", "-").replace("\n", " ")
    return text.replace(" ", "") if re.fullmatch(r"(\S ){3,}\S", text) else text


def _matched(texts: Sequence[_Text], regions: Sequence[Region]) -> dict[Region, _Text]:
    """One text for each region: best one that recalls its id and is near, else one that is inside."""
    finder, width = Finder(regions), typical_width(region.shape for region in regions)
    claims = []
    for text in texts:
        home = finder.at(text.middle)
        for region in finder.near(text.middle, width * 0.7):
            likeness = max((_likeness(key, words.key(text.words)) for key in region.keys), default=0)
            if region is home or likeness >= 1:
                distance = region.shape.distance(shapely.Point(text.middle)) / width
                claims.append((likeness + 1.2 * (region is home) - distance, region, text))
    matched: dict[Region, _Text] = {}
    taken = set()
    for _, region, text in sorted(claims, key=lambda claim: -claim[0]):
        if region not in matched and text not in taken:
            matched[region] = text
            taken.add(text)
    return matched


def _likeness(id: str, name: str) -> float:
    if name == id:
        return 3
    if name.startswith(id):
        return 2
    letters = iter(name)
    return 1 if id[0] == name[:1] and all(letter in letters for letter in id) else 0


def _is_tail(text: str) -> bool:
    """`Sea` and `of Dover` are no names by themselves."""
    return text.lower().startswith("of ") or text.lower() in ("sea", "ocean")


def _head_of(tail: _Text, texts: Sequence[_Text], finder: Finder) -> _Text | None:
    def distance(text: _Text) -> float:
        return math.dist(text.middle, tail.middle)

    def fits(text: _Text) -> bool:
        reach = 2 * _LINE_REACH if finder.at(text.middle) is finder.at(tail.middle) else _LINE_REACH / 2
        return distance(text) < reach * tail.height

    alike = (text for text in texts if math.isclose(text.height, tail.height, rel_tol=0.2))
    return min(filter(fits, alike), key=distance, default=None)


def _lines_with(text: _Text, spare: list[_Text], region: Region) -> list[_Text]:
    """A name may be written as one text for each line. The other lines are taken out of `spare`."""
    lines = [text]
    for line in lines:
        for other in list(spare):
            slack = 0.05 if line.node.tag == "text" or words.outlined_text(line.node) else 0.5
            alike = other.node.parent is line.node.parent and other.node.tag == line.node.tag
            alike = alike and math.isclose(other.height, line.height, rel_tol=slack)
            near = math.dist(line.middle, other.middle) < _LINE_REACH * line.height
            if alike and near and region.shape.distance(shapely.Point(other.middle)) < line.height / 2:
                spare.remove(other)
                if all(words.key(other.words) not in words.key(kept.words) for kept in lines):
                    lines.append(other)
    return lines


def _capitalised(name: str) -> str:
    if not (name.isupper() or name.islower()):
        return name
    return re.sub(r" (Of|The|And)\b", lambda word: word[0].lower(), string.capwords(name))


def _spelt_out(id: str) -> str:
    return " ".join(re.sub(r"[_-]+|(?<=[a-z])(?=[A-Z])", " ", id).split())


def give_ids(regions: Sequence[Region]) -> list[Note]:
    """Keep the drawing's ids where it has them, and make the rest."""
    taken: set[str] = set()
    for wish in (lambda region: region.source_id, lambda region: region.abbreviation, _short_name):
        for region in regions:
            id = re.sub(r"\W+", "_", wish(region).upper()).strip("_")[:MAX_ID_LENGTH]
            if not region.id and is_id(id) and id not in taken:
                region.id = id
                taken.add(id)
    nameless = []
    for region in regions:
        known = _spelt_out(region.source_id or region.abbreviation)
        if not region.name and not known:
            nameless.append(region)
        region.name = region.name or (_capitalised(known) if known.islower() else known)
        region.name = region.name or f"Province {len(nameless)}"
        region.id = region.id or propose_id(region.name, taken)
        taken.add(region.id)
    if ids := tuple(region.id for region in nameless if region.playable):
        listed = ", ".join(ids) if len(ids) <= 8 else f"{ids[0]} and {len(ids) - 1} other provinces"
        return [Note(f"The drawing gives no name to {listed}.", ids)]
    return []


def _short_name(region: Region) -> str:
    return region.name if _is_abbreviation(region.name) else ""
