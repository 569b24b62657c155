"""Which of the words written on a drawing name which province."""

import cmath
import math
import re
from collections.abc import Sequence

import shapely

from marchland.atlas.model import OFF_PAGE, Cover, Map
from marchland.atlas.shapes import ground_at, on_grid
from marchland.formats.drawing import words
from marchland.formats.drawing.finding import Finder
from marchland.formats.drawing.layers import Layer
from marchland.formats.drawing.regions import Region, by_key, typical_width
from marchland.formats.drawing.texts import Text, is_aside, joined, outlined_texts, texts_of
from marchland.formats.imported import Note
from marchland.formats.svgshapes import Drawing, Node

_LINE_REACH = 6
"""How many times their height two lines of one name may be apart."""
_BESIDE = 0.7
"""How far outside its province a name may stand, as a part of a typical province's width."""
_LONGEST_NAME = 48
_MOST_STRAYS = 8
"""More names than this outside the provinces are captions."""
_COAST_LABEL = re.compile(r"\(?([nsew]\.?c\.?|(north|south|east|west) coast)\)?", re.IGNORECASE)


def read_lettering(
    drawing: Drawing, layers: Sequence[Layer], regions: Sequence[Region], grid: int
) -> list[Node]:
    """Name the regions. Returns the lettering that was used, which the map now writes itself."""
    texts = texts_of(drawing, grid)
    if 2 * len(texts) < len(regions):
        texts += outlined_texts(
            [p for layer in layers if layer.words & words.LETTERING for p in layer.ground], grid
        )
    used = [text for text in texts if _COAST_LABEL.fullmatch(text.words)]
    texts = [
        text for text in texts if text not in used and len(text.words) <= _LONGEST_NAME and not is_aside(text)
    ]
    short = [text for text in texts if words.is_abbreviation(text.words)]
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
        written = joined([line.words for line in lines])
        if region.name and words.key(region.name) != words.key(written) and not region.name.islower():
            continue
        region.name = words.capitalised(written)
        used += lines
    return [text.node for text in used]


def stray_names(map: Map, drawing: Drawing, used: Sequence[Node]) -> list[Note]:
    """A name like the provinces' own, on ground that is no province, may be that of one that was missed."""
    texts, taken = texts_of(drawing, map.grid), set(used)
    heights = {round(text.height) for text in texts if text.node in taken}
    known = {words.key(name) for province in map.provinces.values() for name in (province.id, province.name)}
    strays = [
        text
        for text in texts
        if text.node not in taken and round(text.height) in heights and words.key(text.words) not in known
        if not (text.node.hidden or is_aside(text))
        if (ground := ground_at(map, text.middle)) != OFF_PAGE and ground.cover is not Cover.OWN
    ]
    if len(strays) > _MOST_STRAYS:
        return []
    return [
        Note(f"The name {text.words} is on no province. Should it be one?", at=on_grid(text.middle))
        for text in strays
    ]


def _matched(texts: Sequence[Text], regions: Sequence[Region]) -> dict[Region, Text]:
    """One text for each region: best one that recalls its id and is near, else one that is inside."""
    finder, width = Finder(regions), typical_width(region.shape for region in regions)
    claims = []
    for text in texts:
        home = finder.at(text.middle)
        for region in finder.near(text.middle, width * _BESIDE):
            likeness = max((_likeness(key, words.key(text.words)) for key in region.keys), default=0)
            if region is home or likeness >= 1:
                distance = region.shape.distance(shapely.Point(text.middle)) / width
                claims.append((likeness + 1.2 * (region is home) - distance, region, text))
    matched: dict[Region, Text] = {}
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


def _head_of(tail: Text, texts: Sequence[Text], finder: Finder) -> Text | None:
    def distance(text: Text) -> float:
        return math.dist(text.middle, tail.middle)

    def fits(text: Text) -> bool:
        reach = 2 * _LINE_REACH if finder.at(text.middle) is finder.at(tail.middle) else _LINE_REACH / 2
        return distance(text) < reach * tail.height

    alike = (text for text in texts if math.isclose(text.height, tail.height, rel_tol=0.2))
    return min(filter(fits, alike), key=distance, default=None)


def _lines_with(text: Text, spare: list[Text], region: Region) -> list[Text]:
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
