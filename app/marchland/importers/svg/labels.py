"""Matching the text on a drawing to its provinces, for their names and ids."""

import cmath
import math
import re
from collections.abc import Sequence
from statistics import median

import shapely

from marchland.board import Province
from marchland.importers import ocr
from marchland.importers.coverage import typical_width
from marchland.importers.result import Note
from marchland.importers.svg import naming
from marchland.importers.svg.regions import Region, RegionIndex, by_key, is_impassable
from marchland.importers.svg.text import Text, is_caption, join_lines
from marchland.mapmodel.model import OFF_PAGE, Cover, Map
from marchland.mapmodel.naming import MAX_ID_LENGTH, is_id, propose_id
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
_COAST_LABEL = re.compile(r"\(?([nsew]\.?c\.?|(north|south|east|west) coast)\)?", re.IGNORECASE)


def possible_names(texts: Sequence[Text]) -> list[Text]:
    return [
        text
        for text in texts
        if len(text.words) <= _MAX_NAME_LENGTH
        and not (_COAST_LABEL.fullmatch(text.words) or is_caption(text))
    ]


def read_labels(texts: Sequence[Text], regions: Sequence[Region]) -> list[Text]:
    """Name the regions. Returns the texts that were used, which the map draws itself."""
    used = [text for text in texts if _COAST_LABEL.fullmatch(text.words)]
    texts = possible_names(texts)
    short = [text for text in texts if naming.is_abbreviation(text.words)]
    if 2 * len(short) < len(regions):
        # If there are this few, they are words such as "Sea" and "New", unless they match ids.
        ids = by_key(regions)
        short = [text for text in short if naming.key(text.words) in ids and not _is_tail(text.words)]
    full = [text for text in texts if text not in short]
    abbreviations = _match_texts(short, regions)
    for region, text in abbreviations.items():
        region.abbreviation = text.words
        used.append(text)
    heads = [text for text in full if not _is_tail(text.words)]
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
        if region.name and naming.key(region.name) != naming.key(written) and not region.name.islower():
            continue
        if (
            text.confidence
            and region.source_id
            and not _similarity(*map(naming.key, (region.source_id[:1], written)))
        ):
            region.is_name_doubtful = True
        region.name = naming.capitalised(written)
        region.is_name_doubtful |= any((line.confidence or 1) < ocr.SURE for line in lines)
        used += lines
    return used


def stray_name_notes(map: Map, texts: Sequence[Text], used: Sequence[Text]) -> list[Note]:
    """Warn of names that are on no province, since each may belong to a province that was missed."""
    taken, heights = set(used), {round(text.height) for text in used}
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
        if ground.cover is Cover.OWN and not _is_tail(text.words)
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
    candidates = []
    for text in texts:
        home = index.at(text.middle)
        for region in index.near(text.middle, width * _MAX_LABEL_DISTANCE):
            similarity = max((_similarity(key, naming.key(text.words)) for key in region.keys), default=0)
            if region is home or similarity >= 1:
                distance = region.shape.distance(shapely.Point(text.middle)) / width
                candidates.append((similarity + 1.2 * (region is home) - distance, region, text))
    matched: dict[Region, Text] = {}
    taken = set()
    for _, region, text in sorted(candidates, key=lambda candidate: -candidate[0]):
        if region not in matched and text not in taken:
            matched[region] = text
            taken.add(text)
    _place_spilt_names(matched, texts, regions, index, width)
    return matched


def _place_spilt_names(
    matched: dict[Region, Text],
    texts: Sequence[Text],
    regions: Sequence[Region],
    index: RegionIndex,
    width: float,
) -> None:
    """Give an unnamed province the nearest name that lies beside it, in a region that has another name."""
    if 2 * len(matched) < len(regions):
        return
    homes, written = {text: index.at(text.middle) for text in texts}, dict[Region | None, list[Text]]()
    for text, home in homes.items():
        written.setdefault(home, []).append(text)
    wanting = [region for region in regions if region not in matched and _wants_name(region, regions, width)]
    usual, lines = median(text.height for text in matched.values()), [text.line for text in texts]
    tree, offers = shapely.STRtree(lines), []
    for region in wanting:
        for number in tree.query(
            region.shape, "dwithin", min(_MAX_SPILL * usual, _MAX_LABEL_DISTANCE * width)
        ):
            text = texts[number]
            if math.isclose(text.height, usual, rel_tol=0.4):
                away = region.shape.distance(lines[number]) + region.shape.distance(
                    shapely.Point(text.middle)
                )
                offers.append((away, region, text))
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


def _is_tail(text: str) -> bool:
    """Whether a text is only the end of a name, such as `Sea` or `of Dover`."""
    return text.lower().startswith("of ") or text.lower() in ("sea", "ocean")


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
            alike = alike and bool(line.confidence) == bool(other.confidence)
            near = math.dist(line.middle, other.middle) < _MAX_LINE_SPACING * line.height
            reach = line.height / 2 if is_stacked or not line.confidence else 0
            if alike and near and region.shape.dwithin(shapely.Point(other.middle), reach):
                spare.remove(other)
                if all(naming.key(other.words) not in naming.key(kept.words) for kept in lines):
                    lines.append(other)
    return lines


def assign_ids(regions: Sequence[Region]) -> list[Note]:
    """Give each region an id and a name, keeping the drawing's own where it has them."""
    taken: set[str] = set()
    for proposal in (lambda region: region.source_id, lambda region: region.abbreviation, _short_name):
        for region in regions:
            id = re.sub(r"\W+", "_", proposal(region).upper()).strip("_")[:MAX_ID_LENGTH]
            if not region.id and is_id(id) and id not in taken:
                region.id = id
                taken.add(id)
    unnamed = []
    for region in regions:
        known = naming.id_to_words(region.source_id or region.abbreviation)
        if not region.name and not known:
            unnamed.append(region)
        region.name = region.name or (naming.capitalised(known) if known.islower() else known)
        region.name = region.name or f"Province {len(unnamed)}"
        region.id = region.id or propose_id(region.name, taken)
        taken.add(region.id)
    provinces = [region for region in regions if region.is_province]
    notes = [
        Note(region.doubt.replace("{}", region.name), (region.id,)) for region in provinces if region.doubt
    ]
    notes += [
        Note(f"The name {region.name} was hard to read. Check it.", (region.id,), until_named=True)
        for region in provinces
        if region.is_name_doubtful
    ]
    if ids := tuple(region.id for region in unnamed if region.is_province):
        listed = ", ".join(ids) if len(ids) <= 8 else f"{ids[0]} and {len(ids) - 1} other provinces"
        notes.append(Note(f"The drawing gives no name to {listed}.", ids, until_named=True))
    return notes


def _short_name(region: Region) -> str:
    return region.name if naming.is_abbreviation(region.name) else ""
