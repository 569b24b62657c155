"""Giving a traced map exactly its variant's board."""

import math
from collections.abc import Collection
from contextlib import suppress
from dataclasses import replace
from functools import partial
from itertools import combinations

import shapely

from marchland.board import Movement, Terrain, province_of
from marchland.importers.coasts import add_canals, add_strait, name_coasts
from marchland.importers.result import Note
from marchland.importers.variant.coasts import coast_cost, fit_coasts, give_area
from marchland.importers.variant.definition import Variant
from marchland.importers.variant.links import fit_links, lost_links
from marchland.mapmodel.borders import borders_of, seam
from marchland.mapmodel.check.geometry import geometry_problems
from marchland.mapmodel.coasts import coasts
from marchland.mapmodel.derive import derive
from marchland.mapmodel.edits.junctions import lengthen_border
from marchland.mapmodel.model import Cover, Ground, Map, Strait
from marchland.mapmodel.shapes import outline, pole, unit_size
from marchland.mapmodel.topology import EditRefused
from marchland.wording import counted, listed

_MOST_NOTES = 10
_LONG_ARROW = 4
"""In unit widths. A shorter arrow crosses only a strait or a corner, and hides nothing."""
_FAR = 12
"""In unit widths. A longer arrow is drawn as a labelled stub at each end."""
_MOST_FAR = 10
"""The labels of more stubs than this run into each other."""
_MOST_CROSSED = 25
"""With more long arrows than this that run over one another, they cannot be followed by eye."""


def fit_board(map: Map, variant: Variant, typical: float, added: Collection[str]) -> tuple[Map, list[Note]]:
    """`added` lists the provinces that the picture lacks, whose places mean nothing."""
    map = replace(map, wraps=_wraps(map, variant, added))
    # An edit also moves fleets to the coasts that it finds, which are not yet the right ones.
    map = replace(map, arcs=_lengthen_borders(map, variant).arcs)
    map = fit_coasts(_add_open_water(map, variant), variant, {}, typical)
    for id, province in variant.provinces.items():
        if province.terrain is Terrain.COAST and len(coasts(map, id)) < max(1, len(province.coasts)):
            map = _add_harbours(map, variant, id)
    map = _add_rivers(map, variant)
    map, notes = fit_links(replace(map, straits=tuple(dict.fromkeys(map.straits))), variant)
    far = [math.dist(arrow.path[0], arrow.path[-1]) > _FAR * unit_size(map) for arrow in map.arrows]
    if sum(far) > _MOST_FAR or _is_tangled(map):
        map = replace(map, look=replace(map.look, hide_arrows=True))
    else:
        arrows = (replace(arrow, stubs=is_far) for arrow, is_far in zip(map.arrows, far, strict=True))
        map = replace(map, arrows=tuple(arrows))
    if len(notes) > _MOST_NOTES:
        notes = [Note(_summary(map)), *lost_links(map, variant)]
    return map, notes


def _summary(map: Map) -> str:
    added = [
        counted(len(some), noun) for some, noun in ((map.arrows, "arrow"), (map.barriers, "barrier")) if some
    ]
    hidden = " A province's arrows are drawn when it is pointed at." if map.look.hide_arrows else ""
    return f"The picture does not show all of the variant's links, so the map has {listed(added)}.{hidden}"


def _wraps(map: Map, variant: Variant, added: Collection[str]) -> bool:
    """Whether provinces at the west edge are linked with those at the east, rather than walled off."""
    width = map.size[0]
    pairs = variant.province_links()
    bounds = {id: outline(map, id).bounds for id in map.provinces}
    across = {(a, b) for a, b in pairs if bounds[b][0] - bounds[a][2] > 0.55 * width}
    across = {(a, b) for a, b in across if a not in added and b not in added}
    facing = {(arc.left.province, arc.right.province) for arc in seam(map.arcs, width)}
    facing = {(a, b) for a, b in facing if a and b}
    terrains = [{variant.provinces[id].terrain for id in pair} for pair in facing]
    if {Terrain.LAND, Terrain.SEA} in terrains:  # An inland province would get a coast.
        return False
    joined = {(a, b) for a, b in facing if a == b or (a, b) in pairs}
    # A sea that only runs round the edge of the page is no sign.
    halved = {
        a
        for a, b in joined
        if a == b and all(p.bounds[2] - p.bounds[0] < width / 2 for p in outline(map, a).geoms)
    }
    return len(across) + 2 * len(halved) > max(2, len(facing - joined))


def _lengthen_borders(map: Map, variant: Variant) -> Map:
    """Let linked provinces that meet at a point, or hardly more, have a border that can be seen."""
    linked = variant.province_links()
    for problem in list(geometry_problems(map, derive(map))):
        with suppress(EditRefused):
            if problem.code == "short-border" and problem.provinces in linked:
                map = problem.fixes[0].apply(map)
            elif problem.code == "point-contact" and problem.at:
                for a, b in combinations(problem.provinces, 2):
                    if (a, b) in linked and b not in borders_of(map, a):
                        map = lengthen_border(map, (a, b), [problem.at])
    return map


def _add_open_water(map: Map, variant: Variant) -> Map:
    """Make straits of the borders that fleets cross on open water, or where they may go almost anywhere."""
    links, provinces = variant.links[Movement.FLEET], variant.provinces
    straits = set()
    for id in (id for id, p in provinces.items() if p.terrain is Terrain.COAST and not p.coasts):
        borders = borders_of(map, id)
        sailed = [
            other for other in borders if (id, other) in links and provinces[other].terrain is Terrain.COAST
        ]
        is_open = len(sailed) > max(2, 0.7 * len(borders)) and not coasts(map, id)
        for other in sailed:
            wet = sum(
                arc.length for arc in borders[other] if Cover.WATER in (arc.left.cover, arc.right.cover)
            )
            if is_open or 2 * wet > sum(arc.length for arc in borders[other]):
                straits.add((min(id, other), max(id, other)))
    return replace(map, straits=tuple(Strait(*pair) for pair in sorted(straits)))


def _add_harbours(map: Map, variant: Variant, id: str) -> Map:
    """Make coasts for a province that the picture gives too few, as pools of a sea inside it.

    On a board with no sea, the pool is part of another coastal province, and its rim is a strait.
    """
    stated, names = variant.provinces, variant.provinces[id].coasts
    linked = {end for start, end in variant.links[Movement.FLEET] if province_of(start) == id}
    seas = [sea for sea in sorted(stated) if stated[sea].terrain is Terrain.SEA]
    lands = [p.id for p in stated.values() if p.terrain is Terrain.COAST and not p.coasts and p.id != id]
    if not (source := min(seas or lands, key=lambda other: other not in linked, default="")):
        return map
    for _ in range(max(1, len(names)) - len(coasts(map, id))):
        middle = shapely.Point(pole(map, id))
        room = outline(map, id).boundary.distance(middle)
        pool = shapely.Point(middle.x, middle.y + room / 2).buffer(min(room / 3, unit_size(map) / 4))
        water = Ground(source) if seas else Ground(source, Cover.WATER)
        with suppress(EditRefused):
            map = give_area(map, pool, water)
    if not seas and source in borders_of(map, id):
        map = add_strait(map, id, source)
        map = add_canals(map, source, coasts(map, source))
    map = replace(map, canals=tuple(canal for canal in map.canals if canal.province != id))
    if names:
        return name_coasts(map, id, names, partial(coast_cost, variant, id), {})
    return add_canals(map, id, coasts(map, id))


def _add_rivers(map: Map, variant: Variant) -> Map:
    """Let water run along the border of two lands that fleets pass between, where it makes no new coast."""
    have = derive(map).fleet_links
    lacking = sorted(link for link in variant.links[Movement.FLEET] if link[1] not in have.get(link[0], ()))
    if len(lacking) > 2 * len(map.provinces):  # Fleets leap on such a board, and rivers would only mislead.
        return map
    plain = {id for id, p in variant.provinces.items() if p.terrain is Terrain.COAST and not p.coasts}
    waiting = [(a, b) for a, b in lacking if a < b and {a, b} <= plain and b in borders_of(map, a)]
    waiting = [link for link in waiting if link[::-1] in variant.links[Movement.FLEET]]
    while True:
        left = []
        for a, b in waiting:
            tried = add_strait(map, a, b)
            if len(coasts(tried, a)) == len(coasts(tried, b)) == 1:
                map = tried
            else:
                left.append((a, b))
        if len(left) == len(waiting):
            return map
        waiting = left


def _is_tangled(map: Map) -> bool:
    lines = [shapely.LineString(arrow.path) for arrow in map.arrows]
    if not (long := [line for line in lines if line.length > _LONG_ARROW * unit_size(map)]):
        return False
    tree = shapely.STRtree(long)
    crossed = sum(len(tree.query(line, predicate="crosses")) > 0 for line in long)
    return crossed > min(_MOST_CROSSED, len(map.provinces)) or len(long) > len(map.provinces) / 2
