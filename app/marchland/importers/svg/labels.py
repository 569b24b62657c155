"""Matching the text on a drawing to its provinces, for their names and ids."""

import cmath
import math
import re
from collections import Counter
from collections.abc import Mapping, Sequence
from statistics import median

import shapely

from marchland.board import Province
from marchland.importers import ocr
from marchland.importers.coverage import typical_width
from marchland.importers.result import Note
from marchland.importers.svg import naming
from marchland.importers.svg.regions import Region, RegionIndex, by_key, is_impassable
from marchland.importers.svg.text import CENTRE_SIGNS, Text, is_caption, is_tail, join_lines, unit_letters
from marchland.mapmodel.model import OFF_PAGE, Cover, Map
from marchland.mapmodel.shapes import ground_at, on_grid

_MAX_LINE_SPACING = 6
"""Between two lines of one name, as a multiple of their height."""
_MAX_LABEL_DISTANCE = 0.7
"""How far outside its province a name may be, as a fraction of a typical province's width."""
_MAX_SPILL, _LINE_STEP = 3, 1.4
"""As multiples of a name's height: how far from an unnamed province it may be, and between its own lines."""
_MIN_WIDTH = 0.35
"""Of a province that is given a name from outside it, as a fraction of a typical province's width."""
_MAX_NAME_LENGTH = 48
_MAX_NOTES = 8
"""If more names than this are outside the provinces, they share one note."""
_WITH_ABBREVIATION = re.compile(r"((\w).+) \((\2\w\w?)\)", re.IGNORECASE)


def possible_names(texts: Sequence[Text]) -> list[Text]:
    names = [text for text in texts if len(text.words) <= _MAX_NAME_LENGTH and not is_caption(text)]
    units = unit_letters(names)
    return [text for text in names if text not in units]


def read_labels(texts: Sequence[Text], regions: Sequence[Region]) -> list[Text]:
    """Name the regions. Returns the texts that were used."""
    texts, has_centres = possible_names(texts), any(region.centre for region in regions)
    short = [text for text in texts if naming.is_abbreviation(text.words)]
    if 2 * len(short) < len(regions):
        # If there are this few, they are words such as "Sea" and "New", unless they match ids.
        ids = by_key(regions)
        short = [text for text in short if naming.key(text.words) in ids and not is_tail(text.words)]
    full = [text for text in texts if text not in short]
    abbreviations = _match_texts(short, regions)
    for region, text in abbreviations.items():
        region.abbreviation = text.words
        region.texts.append(text)
    heads = [text for text in full if not is_tail(text.words)]
    matched = _match_texts(heads, regions)
    spare = [text for text in heads if text not in matched.values()]
    index = RegionIndex(regions)
    tails = {tail: _head_of(tail, heads, index) for tail in full if tail not in heads}
    for region, text in matched.items():
        if region in abbreviations and not _similarity(
            naming.key(region.abbreviation), naming.key(text.words)
        ):
            spare.append(abbreviations[region])  # It may be a word after all, as in Los Angeles.
        lines = _lines_of_name(text, spare, region)
        lines += [tail for tail, head in tails.items() if head in lines]
        # Sort into reading order, allowing for the rotation of the text.
        turn = cmath.rect(1, math.radians(75 + text.angle))
        lines.sort(key=lambda line: (complex(*line.middle) / turn).real)
        written = join_lines([line.words for line in lines])
        if not has_centres and written != written.strip(CENTRE_SIGNS):
            region.centre = on_grid(region.shape.point_on_surface())
        written = written.strip(CENTRE_SIGNS + " ")
        if both := _WITH_ABBREVIATION.fullmatch(written):
            written, region.abbreviation = both[1], region.abbreviation or both[3]
        if region.name and naming.key(region.name) != naming.key(written) and not region.name.islower():
            continue
        if text.confidence and not naming.key(written).startswith(naming.key(region.source_id[:1])):
            region.is_name_doubtful = True
        region.name = naming.capitalised(written)
        region.is_name_doubtful |= any((line.confidence or 1) < ocr.SURE for line in lines)
        region.texts += lines
    return [text for region in regions for text in region.texts]


def stray_name_notes(map: Map, texts: Sequence[Text], used: Sequence[Text]) -> list[Note]:
    """Warn of names that are on no province, since each may belong to a province that was missed."""
    taken, heights = set(used), {round(text.height) for text in used or texts}
    known = {naming.key(name) for province in map.provinces.values() for name in (province.id, province.name)}
    spare = [
        (text, ground)
        for text in possible_names(texts)
        if text not in taken and round(text.height) in heights and naming.key(text.words) not in known
        if not text.node.hidden and (ground := ground_at(map, text.middle)) != OFF_PAGE
    ]
    strays = [text for text, ground in spare if ground.cover is not Cover.OWN]
    seconds = [
        (text, map.provinces[ground.province])
        for text, ground in spare
        if used and ground.cover is Cover.OWN and not is_tail(text.words)
        if not _similarity(naming.key(text.words), naming.key(map.provinces[ground.province].name))
        if not _similarity(naming.key(ground.province), naming.key(text.words))
    ]
    return _missing_province_notes(strays) + _second_name_notes(seconds)


def _second_name_notes(seconds: Sequence[tuple[Text, Province]]) -> list[Note]:
    if len(seconds) > _MAX_NOTES:
        text, province = seconds[0]
        message = f"{len(seconds)} names share a province with another, as {text.words} does {province.name}."
        return [Note(f"{message} Are borders missing?", at=on_grid(text.middle))]
    return [
        Note(
            f"The name {text.words} is also in {home.name}. Is a border missing?",
            (home.id,),
            on_grid(text.middle),
        )
        for text, home in seconds
    ]


def _missing_province_notes(strays: Sequence[Text]) -> list[Note]:
    if len(strays) > _MAX_NOTES:
        examples = ", ".join(text.words for text in strays[:3])
        message = f"{len(strays)} names are not on any province, such as {examples}. Are provinces missing?"
        return [Note(message, at=on_grid(strays[0].middle))]
    return [
        Note(f"The name {text.words} is not on any province. Is one missing?", at=on_grid(text.middle))
        for text in strays
    ]


def _match_texts(texts: Sequence[Text], regions: Sequence[Region]) -> dict[Region, Text]:
    """Choose a text for each region: a nearby one that resembles its id, or else one inside it."""
    index, width = RegionIndex(regions), typical_width(region.shape for region in regions)
    candidates, homes = [], {text: index.at(text.middle) for text in texts}
    # Provinces' names have the size that is in the most regions. Those of towns and countries have others.
    sizes = Counter(size for size, _ in {(_size(text), home) for text, home in homes.items()})
    for text, home in homes.items():
        for region in index.near(text.middle, width * _MAX_LABEL_DISTANCE):
            similarity = max((_similarity(key, naming.key(text.words)) for key in region.keys), default=0)
            if region is home or similarity >= 1:
                distance = region.shape.distance(shapely.Point(text.middle)) / width
                fit = similarity + 1.2 * (region is home) - distance
                candidates.append(
                    ((fit, not text.node.hidden, sizes[_size(text)], _size(text)), region, text)
                )
    matched: dict[Region, Text] = {}
    taken = set()
    for _, region, text in sorted(candidates, key=lambda candidate: candidate[0], reverse=True):
        if region not in matched and text not in taken:
            matched[region] = text
            taken.add(text)
    _place_spilt_names(matched, homes, regions, width)
    return matched


def _size(text: Text) -> int:
    """Return the same for typed texts of nearly one size, and for all outlined ones, whose height varies."""
    return round(5 * math.log1p(abs(text.height))) if text.node.tag == "text" else 0


def _place_spilt_names(
    matched: dict[Region, Text], homes: Mapping[Text, Region | None], regions: Sequence[Region], width: float
) -> None:
    """Give an unnamed province the nearest name that lies beside it, in a region that has another name."""
    if 2 * len(matched) < len(regions):
        return
    texts, written = list(homes), dict[Region | None, list[Text]]()
    for text, home in homes.items():
        written.setdefault(home, []).append(text)
    wanting = [region for region in regions if region not in matched and _wants_name(region, regions, width)]
    usual = median(text.height for text in matched.values())
    tree, offers = shapely.STRtree([text.line for text in texts]), []
    for region in wanting:
        near = tree.query(region.shape, "dwithin", min(_MAX_SPILL * usual, _MAX_LABEL_DISTANCE * width))
        offers += [
            (
                region.shape.distance(text.line) + region.shape.distance(shapely.Point(text.middle)),
                region,
                text,
            )
            for text in (texts[number] for number in near)
            if math.isclose(text.height, usual, rel_tol=0.4)
        ]
    for _, region, text in sorted(offers, key=lambda offer: offer[0]):
        home, holder = homes[text], next((other for other, own in matched.items() if own is text), None)
        others = [other for other in written[home] if other is not text]
        if region in matched or text not in written[home] or holder not in (None, home):
            continue
        if home and (not others or any(_is_next_line(text, other) for other in others)):
            continue
        written[home].remove(text)
        matched[region] = text
        if home and holder is home:
            matched[home] = others[0]


def _wants_name(region: Region, regions: Sequence[Region], width: float) -> bool:
    """Whether a region is surely a province: it has a centre, or is sizeable and adjoins one of its kind."""
    if region.is_named or (region.pieces and is_impassable(region.pieces[0])):
        return False
    if region.centre or region.shape.area < (_MIN_WIDTH * width) ** 2 or not region.pieces:
        return bool(region.centre)
    wet = region.pieces[0].is_blue
    alike = [r.shape for r in regions if r is not region and r.pieces[0].is_blue == wet]
    return bool(shapely.dwithin(region.shape, alike, width / 50).any())


def _is_next_line(text: Text, other: Text) -> bool:
    """Whether two texts are stacked as closely as the lines of one name."""
    offset = (complex(*other.middle) - complex(*text.middle)) / cmath.rect(1, math.radians(text.angle))
    is_stacked = (
        abs(offset.imag) < _LINE_STEP * text.height and abs(offset.real) < max(text.width, other.width) / 2
    )
    return is_stacked and abs(text.angle - other.angle) < 15


def _similarity(id: str, name: str) -> float:
    if name == id:
        return 3
    if name.startswith(id):
        return 2
    letters = iter(name)
    return 1 if id[0] == name[:1] and all(letter in letters for letter in id) else 0


def _head_of(tail: Text, texts: Sequence[Text], index: RegionIndex) -> Text | None:
    def distance(text: Text) -> float:
        return math.dist(text.middle, tail.middle)

    def fits(text: Text) -> bool:
        reach = (
            2 * _MAX_LINE_SPACING if index.at(text.middle) is index.at(tail.middle) else _MAX_LINE_SPACING / 2
        )
        return distance(text) < reach * tail.height

    alike = (text for text in texts if math.isclose(text.height, tail.height, rel_tol=0.2))
    return min(filter(fits, alike), key=distance, default=None)


def _lines_of_name(text: Text, spare: list[Text], region: Region) -> list[Text]:
    """Return all the lines of a name that has one text for each line, and remove them from `spare`."""
    lines = [text]
    for line in lines:
        for other in list(spare):
            slack = 0.05 if line.node.tag == "text" or naming.outlined_text(line.node) else 0.5
            alike = other.node.parent is line.node.parent and other.node.tag == line.node.tag
            is_stacked = _is_next_line(line, other) and other.node.tag == line.node.tag
            alike = alike or is_stacked or bool(line.confidence and other.confidence)
            alike = alike and math.isclose(other.height, line.height, rel_tol=slack)
            alike = alike and (bool(line.confidence), line.node.hidden) == (
                bool(other.confidence),
                other.node.hidden,
            )
            near = math.dist(line.middle, other.middle) < _MAX_LINE_SPACING * line.height
            reach = line.height / 2 if is_stacked or not line.confidence else 0
            if alike and near and region.shape.dwithin(shapely.Point(other.middle), reach):
                spare.remove(other)
                if all(naming.key(other.words) not in naming.key(kept.words) for kept in lines):
                    lines.append(other)
    return lines
