"""Adding arrows and barriers where a variant's files and its picture disagree about links."""

from collections.abc import Iterator
from dataclasses import replace
from functools import lru_cache

import numpy as np
import shapely
from shapely import affinity
from shapely.geometry.base import BaseGeometry

from marchland.board import Movement, coast_of, province_of
from marchland.importers.result import Note
from marchland.importers.variant.definition import Link, Variant
from marchland.mapmodel.coasts import coasts
from marchland.mapmodel.derive import derive
from marchland.mapmodel.model import Arrow, Barrier, Map, Point
from marchland.mapmodel.shapes import on_grid, outline, pole, unit_size

_INSET = 0.4
"""How far inside a province an arrow ends, in unit widths."""
_BOW = 0.12
"""As a fraction of an arrow's length."""


def fit_links(map: Map, variant: Variant) -> tuple[Map, list[Note]]:
    """Give the map exactly the variant's links. A one-way border needs both a barrier and an arrow."""
    closed = {
        way: {(min(link), max(link)) for link in _links(map, way) - variant.links[way]} for way in Movement
    }
    barriers = tuple(Barrier(*link, armies, fleets) for link, armies, fleets in _merge_movements(closed))
    map = replace(map, barriers=barriers)
    lacking = {way: variant.links[way] - _links(map, way) for way in Movement}
    both_ways = {way: {link for link in links if link[::-1] in links} for way, links in lacking.items()}
    arrows = [
        Arrow(*link, _arrow_path(map, link), armies, fleets, one_way)
        for one_way, links in (
            (False, {way: {link for link in both_ways[way] if link[0] < link[1]} for way in Movement}),
            (True, {way: lacking[way] - both_ways[way] for way in Movement}),
        )
        for link, armies, fleets in _merge_movements(links)
    ]
    map = replace(map, arrows=tuple(arrows))
    return map, list(_notes(map, variant))


def _links(map: Map, movement: Movement) -> set[Link]:
    return {(start, end) for start, ends in derive(map).links(movement).items() for end in ends}


def _merge_movements(links: dict[Movement, set[Link]]) -> list[tuple[Link, bool, bool]]:
    armies, fleets = links[Movement.ARMY], links[Movement.FLEET]
    return [(link, link in armies, link in fleets) for link in sorted(armies | fleets)]


def _arrow_path(map: Map, link: Link) -> tuple[Point, ...]:
    here, there = (_arrow_end_area(map, place) for place in link)
    lines = (shapely.shortest_line(here, affinity.translate(there, shift)) for shift in map.shifts)
    start, end = np.array(min(lines, key=lambda line: line.length).coords)
    dx, dy = end - start
    return on_grid(start), on_grid((start + end) / 2 + _BOW * np.array([dy, -dx])), on_grid(end)


def _arrow_end_area(map: Map, place: str) -> BaseGeometry:
    """Return where an arrow to a location may end."""
    id, inset = province_of(place), _INSET * unit_size(map)
    inner = _inner(outline(map, id), inset)
    named = [coast for coast in coasts(map, id) if coast.name and coast.name == coast_of(place)]
    if named:
        return shapely.Point(named[0].point)
    return shapely.Point(pole(map, id)) if inner.is_empty else inner


@lru_cache(maxsize=256)
def _inner(shape: BaseGeometry, inset: float) -> BaseGeometry:
    return shape.buffer(-inset)


def _notes(map: Map, variant: Variant) -> Iterator[Note]:
    def who(thing: Arrow | Barrier) -> str:
        return " and ".join(["armies"] * thing.armies + ["fleets"] * thing.fleets)

    for barrier in map.barriers:
        ends = barrier.first, barrier.second
        message = (
            f"{' and '.join(ends)} meet in the picture, but the file does not let {who(barrier)} go both ways"
        )
        yield Note(f"{message}, so a barrier was added.", tuple(province_of(end) for end in ends))
    for arrow in map.arrows:
        way = (
            f"from {arrow.start} to {arrow.end} only"
            if arrow.one_way
            else f"between {arrow.start} and {arrow.end}"
        )
        message = f"The file lets {who(arrow)} go {way}, but the picture does not, so an arrow was added."
        yield Note(message, (province_of(arrow.start), province_of(arrow.end)), arrow.path[1])
    yield from lost_links(map, variant)


def lost_links(map: Map, variant: Variant) -> Iterator[Note]:
    for movement in Movement:
        for start, end in sorted(variant.links[movement] - _links(map, movement)):
            message = f"The {movement} link from {start} to {end} was lost: the picture has no such coast."
            yield Note(message, (province_of(start), province_of(end)))
