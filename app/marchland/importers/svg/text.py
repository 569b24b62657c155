"""Finding the text on a drawing, whether typed or converted to outlines, and its position."""

import cmath
import math
import re
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import pairwise

import numpy as np
import shapely

from marchland.formats.svg.shapes import Drawing, Node
from marchland.formats.svg.text_layout import LITTLE_WORDS, labels_of
from marchland.formats.svg.values import length
from marchland.formats.xmltree import local_name
from marchland.importers.svg import naming
from marchland.importers.svg.colours import is_placeholder
from marchland.importers.svg.pieces import Piece
from marchland.importers.svg.regions import centre_of
from marchland.mapmodel.shapes import Place

CENTRE_SIGNS = "•●○◉◎⦿⊙★☆✪"

_LETTER_STEP, _WORD_STEP = 1.5, 1.1
"""In font sizes: the most between the middles of one name's letters, and the least across a space."""
_SAME_WORD = 0.012
"""How much the signatures of two copies of an outlined word may differ."""
_COMMON_NOUNS = (naming.SEA_NAMES | naming.WATER | naming.PROVINCES) | naming.words(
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
    width: float = 0
    more_nodes: list[Node] = field(default_factory=list)
    """Those of its other letters, and of the copies that make its halo."""
    confidence: float | None = None
    """From 0 to 1, if its words were recognised from their shapes."""

    @property
    def nodes(self) -> list[Node]:
        return [self.node, *self.more_nodes]

    @property
    def line(self) -> shapely.LineString:
        """From its first letter to its last."""
        half = np.array([math.cos(turn := math.radians(self.angle)), math.sin(turn)]) * max(1, self.width) / 2
        return shapely.LineString([self.middle - half, self.middle + half])


def text_positions(drawing: Drawing, grid: int) -> dict[Place, str]:
    return {text.middle: text.words for text in texts_of(drawing, grid) if not is_caption(text)}


def texts_of(drawing: Drawing, grid: int) -> list[Text]:
    texts = []
    for node in drawing.root.walk():
        if node.tag in ("text", "flowRoot", "foreignObject"):
            texts += _typed_texts(node, grid)
        elif (label := naming.outlined_text(node)).strip() and centre_of(node, grid):
            # Older versions run the lines together.
            text = _outlined_text(
                node, join_lines(re.split(r"\n|(?<=[a-z]{3})(?=[A-Z])", label.strip())), grid
            )
            text.height = length(node.style.get("font-size")) * node.scale * grid or text.height
            texts.append(text)
    return _without_copies(_join_pieces(_join_letters(texts)))


def _join_letters(texts: Sequence[Text]) -> list[Text]:
    """Join the letters of a curved name, which Illustrator and QGIS write as one text each."""
    runs: list[list[Text]] = []
    for text in texts:
        last = runs[-1][-1] if runs else None
        near = last and 0 < math.dist(last.middle, text.middle) < _LETTER_STEP * text.height
        if last and near and len(last.words) == len(text.words) == 1:
            runs[-1].append(text)
        else:
            runs.append([text])
    return [run[0] if len(run) == 1 else _spelt(run) for run in runs]


def _join_pieces(texts: Sequence[Text]) -> list[Text]:
    """Join a word that is written in several texts, as a converted PDF breaks it wherever it is kerned."""
    joined: list[Text] = []
    for text in texts:
        if not joined or not _continues(last := joined[-1], text):
            joined.append(text)
            continue
        start, end = np.array(last.line.coords[0]), np.array(text.line.coords[1])
        last.middle, last.width = tuple(((start + end) / 2).tolist()), math.dist(start, end)
        last.words += text.words
        last.more_nodes += text.nodes
    return joined


def _continues(last: Text, text: Text) -> bool:
    word = text.words.partition(" ")[0]
    if not (word[:1].islower() and last.words[-1:].isalpha()) or word in _COMMON_NOUNS | LITTLE_WORDS:
        return False
    offset = complex(*text.line.coords[0]) - complex(*last.line.coords[1])
    step = offset / cmath.rect(1, math.radians(last.angle))
    is_in_line = abs(step.imag) < text.height / 5 and abs(last.angle - text.angle) < 5
    return is_in_line and not last.words.islower() and abs(step.real) < text.height / 3 + last.width / 5


def _spelt(letters: Sequence[Text]) -> Text:
    first, words = letters[0], letters[0].words
    for last, letter in pairwise(letters):
        beside = last.node.element.getnext()
        is_blank = (
            beside is not None and local_name(beside) == "text" and not "".join(beside.itertext()).strip()
        )
        is_gap = last.words not in "mwMW" and math.dist(last.middle, letter.middle) > _WORD_STEP * last.height
        words += (
            " " * (is_blank or is_gap or (last.words.islower() and letter.words.isupper())) + letter.words
        )
    across, down = np.subtract(letters[-1].middle, first.middle).tolist()
    middle, angle = letters[len(letters) // 2].middle, _upright(math.atan2(down, across))
    nodes = [letter.node for letter in letters[1:]]
    return Text(first.node, join_lines([words]), middle, first.height, angle, math.hypot(across, down), nodes)


def _without_copies(texts: Sequence[Text]) -> list[Text]:
    """Count a name once when it is written again for a halo or a shadow."""
    kept: dict[str, list[Text]] = {}
    unique = []
    for text in texts:
        same = kept.setdefault(text.words, [])
        if twin := next(
            (each for each in same[-50:] if math.dist(each.middle, text.middle) < text.height / 2), None
        ):
            twin.more_nodes += text.nodes
        else:
            same.append(text)
            unique.append(text)
    return unique


def outlined_texts(pieces: Sequence[Piece], grid: int) -> list[Text]:
    """Read text that was converted to outlines. Its id often keeps the words, and copies have its shape."""
    named = {
        piece: naming.id_to_words(re.sub(r"[-_ ]\d+$", "", piece.name)) for piece in pieces if piece.name
    }
    texts = [_outlined_text(piece.node, name, grid) for piece, name in named.items()]
    known = [(_signature(piece), name) for piece, name in named.items()]
    for piece in (piece for piece in pieces if known and not piece.name):
        parts, weight = _signature(piece)
        difference, name = min((abs(weight / w - 1) + (parts != count), name) for (count, w), name in known)
        if parts > 2 and difference < _SAME_WORD:
            texts.append(_outlined_text(piece.node, name, grid))
    return texts


def _signature(word: Piece) -> tuple[int, float]:
    """Return the measures of an outlined word that stay the same when it is moved, rotated or scaled."""
    return sum(len(shape.lines) for shape in word.shapes), word.area.length**2 / (word.area.area or 1) or 1


def is_caption(text: Text) -> bool:
    """Whether a text cannot be a name: it is in a legend, is a placeholder, or has no letters."""
    in_legend = bool(text.node.parent and naming.words_around(text.node.parent) & naming.DECORATION)
    return in_legend or is_placeholder(text.node.element) or not naming.words(text.words)


def is_tail(text: str) -> bool:
    """Whether a text is only the end of a name, such as `Sea` or `of Dover`."""
    return text.lower().startswith("of ") or text.lower() in ("sea", "ocean")


def unit_letters(texts: Sequence[Text]) -> set[Text]:
    """Return each A and F that stands for a unit, unless the provinces are known by letters."""
    is_lettered = any(text.words in ("B", "C") for text in texts)
    return set() if is_lettered else {text for text in texts if text.words in ("A", "F")}


def _typed_texts(node: Node, grid: int) -> list[Text]:
    return [
        Text(node, join_lines(lines), (x * grid, y * grid), height * grid, _upright(angle), width * grid)
        for lines, (x, y), width, height, angle in labels_of(node)
    ]


def _upright(radians: float) -> int:
    angle = round(math.degrees(radians))
    return angle if abs(angle) <= 90 else 0


def _outlined_text(node: Node, name: str, grid: int) -> Text:
    ink = shapely.MultiLineString([line * grid for line in node.all_lines])
    x0, y0, x1, y1 = ink.bounds
    corners = shapely.get_coordinates(ink.oriented_envelope)[:3]
    height = min(math.dist(*side) for side in pairwise(corners)) if len(corners) == 3 else 0
    return Text(node, name, ((x0 + x1) / 2, (y0 + y1) / 2), height, width=x1 - x0)


def _ends_a_word(last: str, before: str) -> bool:
    """Whether a line ends the word above it: `shire` under `York` does, and `sea` under `Irish` does not."""
    is_fragment = last.isalpha() and last.islower() and last not in _COMMON_NOUNS
    return is_fragment and before[-1:].islower() and before.split()[-1].istitle()


def join_lines(lines: Sequence[str]) -> str:
    if len(lines) > 1 and _ends_a_word(lines[-1], lines[-2]):
        lines = [*lines[:-2], lines[-2] + lines[-1]]
    text = re.sub(r"-\n(?=[a-z])", "", "\n".join(lines)).replace("-\n", "-").replace("\n", " ")
    text = re.sub("[\ufb00-\ufb06]", lambda ligature: unicodedata.normalize("NFKC", ligature[0]), text)
    return text.replace(" ", "") if re.fullmatch(r"(\S ){3,}\S", text) else text
