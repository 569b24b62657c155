"""Putting lines of text together as labels, and deciding which region each label names."""

import math
import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from itertools import groupby

import numpy as np
import shapely
from PIL import Image, ImageDraw
from scipy.cluster.hierarchy import DisjointSet
from scipy.optimize import linear_sum_assignment
from shapely.geometry.base import BaseGeometry

from marchland.importers import ocr
from marchland.importers.ocr import TextLine, Word
from marchland.importers.raster.merging import PIECE, SPECK
from marchland.importers.raster.pixels import Labels
from marchland.importers.raster.regions import Region, RegionGraph
from marchland.importers.svg import naming

_NO_NAME = re.compile(r"(?i:\(?(north|south|east|west) ?coast\)?)|(to|&) .*|.|[\W\dOo]*")
"""A coast's tag, a pointer to somewhere else, or a symbol that was read as a character."""
_NO_WORD = re.compile(r"\(?([NSEW]\.?C\.?|[nsewhuv]\.?[ce]\.?|[O0])\)?|\((?!imp)[^A-Z]{1,3}\)")
"""A coast's short tag, which is often misread, or a dot."""
_LINKS = frozenset({"of", "and", "de", "del", "di", "du", "the", "&"})
_GENERIC = frozenset({"sea", "ocean", "gulf", "bay", "channel", "strait", "straits", "bight", "sound"})
_COMPASS = frozenset({"north", "south", "east", "west"})
_REACH = 1.5
"""In heights of a line of text."""


@dataclass(frozen=True, eq=False)
class Label:
    lines: tuple[TextLine, ...]

    @property
    def text(self) -> str:
        """Without the brackets that two borders make, or the hyphen that breaks a word."""
        text = re.sub(r"^\((.*)\)$", r"\1", " ".join(line.text for line in self.lines))
        return re.sub(r"(?<=\w)- (?=[a-z])|(?<=-) ", "", text)

    @property
    def confidence(self) -> float:
        return min(line.confidence for line in self.lines)

    @property
    def shape(self) -> BaseGeometry:
        return shapely.union_all([line.box for line in self.lines])

    @property
    def is_odd(self) -> bool:
        """Whether it looks like a fragment or a misreading, however sure the reader was."""
        is_broken = re.search(r"^[a-z](?![a-z]{2}$)|[a-z][A-Z\d]|-$", self.text)
        return bool(is_broken) or self.text.lower() in _GENERIC

    @property
    def is_impassable(self) -> bool:
        return bool(naming.words(self.text) & naming.IMPASSABLE) or "(imp)" in self.text

    @property
    def is_sea(self) -> bool:
        return bool(naming.words(self.text) & naming.SEA_NAMES) and self.text.lower() != "mar"  # Marseilles.


def is_name(line: TextLine) -> bool:
    return not (_NO_NAME.fullmatch(line.text) or _NO_WORD.fullmatch(line.text))


def draw_lines(lines: Sequence[TextLine], shape: tuple[int, ...]) -> Labels:
    """Number the pixels of each line's box, from 1."""
    pen = ImageDraw.Draw(image := Image.new("I", (shape[1], shape[0])))
    for number, line in enumerate(lines, 1):
        pen.polygon(shapely.get_coordinates(line.box).ravel().tolist(), number)
    return np.asarray(image)


def height_of(line: TextLine) -> float:
    corners = line.box.exterior.coords
    return math.dist(corners[0], corners[3])


def _step(upper: TextLine, lower: TextLine) -> float | None:
    """If one line may follow the other, return 0 for after a space, or else how far below it is."""
    first, second = (shapely.get_coordinates(line.box)[:4] @ (1, 1j) for line in (upper, lower))
    along = (first[1] - first[0]) / abs(first[1] - first[0])
    first, second = (first - first[0]) / along, (second - first[0]) / along
    height, step = min(height_of(upper), height_of(lower)), second.mean() - first.mean()
    if abs(np.angle(second[1] - second[0])) > 0.5:
        return None
    if abs(step.imag) < height / 2:
        return 0 if abs(second[0].real - first[1].real) < height else None
    overlap = min(first[1].real, second[1].real) - max(0, second[0].real)
    is_below = step.imag > 0 and overlap > 0 and second.imag.min() - first.imag.max() < height / 2
    return abs(step) if is_below else None


def _stacked(lines: Sequence[TextLine]) -> list[tuple[int, int]]:
    """Return each line that another may follow, with that one. The closest come first."""
    tree = shapely.STRtree(boxes := [line.box for line in lines])
    near = tree.query(boxes, "dwithin", [height_of(line) for line in lines]).T.tolist() if lines else []
    steps = ((_step(lines[a], lines[b]), a, b) for a, b in near if _may_follow(lines[a], lines[b]))
    return [(a, b) for _, a, b in sorted(each for each in steps if each[0] is not None)]


def _may_follow(upper: TextLine, lower: TextLine) -> bool:
    """North Sea is a whole name, unless a word such as of or South comes next."""
    is_whole = len(upper.words) > 1 and upper.words[-1].text.lower() in _GENERIC
    goes_on = lower.text[0] == "(" or lower.words[0].text.lower() in _LINKS | _COMPASS
    return upper is not lower and is_name(upper) and is_name(lower) and (goes_on or not is_whole)


def stacks(lines: Sequence[TextLine]) -> list[int]:
    """Number the lines so that those which may be one name are equal. What is no name gets -1."""
    groups = DisjointSet(range(len(lines)))
    for pair in _stacked(lines):
        groups.merge(*pair)
    return [groups[n] if is_name(line) else -1 for n, line in enumerate(lines)]


def _is_unfinished(words: Sequence[Word], end: int, has_capitals: bool) -> bool:
    """Whether words need more before them (`end` 0) or after them (-1), as Sea and Gulf of do."""
    word = words[end].text
    is_generic = len(words) == 1 and word.lower() in _GENERIC
    is_part = word.endswith("-") if end else (has_capitals and word[0].islower()) or is_generic
    return is_part or word.lower() in _LINKS


def find_labels(lines: Sequence[TextLine], graph: RegionGraph, typical: float) -> list[Label]:
    """Part the names that share a line, and join the lines of each name."""

    def home(shape: BaseGeometry) -> Region | None:
        shares = _shares(shape, graph)
        return max(shares, key=lambda each: shares[each] * min(each.area, PIECE * typical), default=None)

    def belong_together(first: Sequence[Word], second: Sequence[Word]) -> bool:
        return _is_unfinished(first, -1, has_capitals) or _is_unfinished(second, 0, has_capitals)

    parts, has_capitals = list[TextLine](), 2 * sum(line.text.islower() for line in lines) < len(lines)
    for line in filter(is_name, lines):
        words = (word for word in line.words if not _NO_WORD.fullmatch(word.text))
        runs = [tuple(run) for _, run in groupby(words, lambda word: home(word.box))]
        for before, run in zip([(), *runs], runs, strict=False):
            is_cut_short = before and (len(before[-1].text) < 3 or before[-1].text.endswith("."))
            if is_cut_short or (before and belong_together(before, run)):
                parts[-1] = TextLine(parts[-1].words + run)
            else:
                parts.append(TextLine(run))
    parts = list(filter(is_name, parts))
    homes, following = [home(part.box) for part in parts], dict[int, int]()
    for a, b in sorted(_stacked(parts), key=lambda pair: homes[pair[0]] is not homes[pair[1]]):
        is_free = a not in following and b not in following.values()
        if is_free and (homes[a] is homes[b] or belong_together(parts[a].words, parts[b].words)):
            following[a] = b
    chains = [[n] for n in range(len(parts)) if n not in following.values()]
    for chain in chains:
        while chain[-1] in following:
            chain.append(following[chain[-1]])
    labels = [Label(tuple(parts[n] for n in chain)) for chain in chains]
    return [label for label in labels if not _is_stray(label, has_capitals)]


def _is_stray(label: Label, has_capitals: bool) -> bool:
    """Whether it is one of the lakes and islets that pass for a few letters."""
    is_unsure = len(label.text) == 2 and label.confidence < ocr.LEGIBLE
    return is_unsure or (len(label.text) <= 3 and has_capitals and label.text.islower())


def _shares(shape: BaseGeometry, graph: RegionGraph) -> dict[Region, float]:
    """Return the fraction of a shape that lies in each region."""
    left, top, right, bottom = shape.bounds
    x, y = np.meshgrid(np.arange(left, right, 2), np.arange(top, bottom, 2))
    inside = shapely.contains_xy(shape, x, y)
    return {region: count / inside.sum() for region, count in graph.count(x[inside], y[inside]).items()}


def assign_labels(
    labels: Sequence[Label],
    graph: RegionGraph,
    typical: float,
    water: Collection[Region],
    with_dots: Collection[Region],
) -> dict[Region, Label]:
    """Give each region at most one label, so that together they fit best.

    An island's name is often written in the sea beside it, but that sea has a name of its own.
    """
    regions = [region for region in graph if region.area > SPECK * typical or region in with_dots]
    columns = {region: n for n, region in enumerate(regions)}
    fits = np.zeros((len(labels), len(regions)))
    for row, label in enumerate(labels):
        under = _shares(shape := label.shape, graph)
        beside = _shares(shape.buffer(_REACH * height_of(label.lines[0])), graph)
        for region in beside.keys() & columns.keys():
            size = 1 if region in with_dots else min(1, region.area / (PIECE * typical)) ** 0.5
            nearness = under.get(region, 0) + beside[region] ** 0.25
            suits = (1.5 if label.is_sea else 0.8) if region in water else (0.3 if label.is_sea else 1)
            fits[row, columns[region]] = nearness * size * suits * (label.confidence * len(label.text)) ** 0.1
    chosen = zip(*linear_sum_assignment(fits, maximize=True), strict=True)
    return {regions[int(column)]: labels[int(row)] for row, column in chosen if fits[row, column] > 0.1}
