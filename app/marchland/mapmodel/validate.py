"""Validating a map: what must hold before it can be derived, checked or drawn.

Edits keep a map valid, so only maps from outside need this. Problems that an author can fix in the editor
belong to `check`.
"""

import re
from collections import Counter
from collections.abc import Iterator

import numpy as np
import shapely

from marchland import limits
from marchland.board import NEUTRAL, Setup, Terrain, province_of
from marchland.board.variant_json import variant_json, with_variant
from marchland.errors import MarchlandError
from marchland.mapmodel.index import index_of, sorted_arcs
from marchland.mapmodel.model import LAKE, OFF_PAGE, SCENERY, Cover, Map, Point
from marchland.mapmodel.shapes import directed, line_of, shapes, swept_area
from marchland.mapmodel.topology import EditRefused, is_closed_at, is_right_side_out, refuse_crossings
from marchland.mapmodel.validate_decorations import COLOUR, decoration_errors

MAX_PAGE_STEPS = 2**24
MAX_SUPPORT_RANGE = 99
_KEY = re.compile(r"[^\s/]+")


def validation_error(map: Map) -> str | None:
    for errors in (property_errors, _arc_errors, _coverage_errors):
        if fault := next(errors(map), None):
            return fault
    return None


def property_errors(map: Map) -> Iterator[str]:
    yield from _size_errors(map)
    yield from _value_errors(map)
    yield from _position_errors(map)
    yield from _reference_errors(map)
    yield from decoration_errors(map)


def _paths(map: Map) -> list[tuple[Point, ...]]:
    return [*(canal.path for canal in map.canals), *(arrow.path for arrow in map.arrows)]


def _size_errors(map: Map) -> Iterator[str]:
    setup = map.setup
    names = [setup.title, *(name for p in map.provinces.values() for name in (p.id, p.name, *p.aliases))]
    names += [name for power in setup.powers for name in (power.id, power.name, power.adjective)]
    names += [name for kind in setup.kinds for name in (kind.letter, kind.name)]
    paths = _paths(map)
    crossings = len(paths) + len(map.straits) + len(map.barriers) + len(setup.variant.crossings)
    for count, limit, what in (
        (len(map.provinces), limits.PROVINCES, "provinces"),
        (len(setup.units), limits.PROVINCES, "units"),
        (len(setup.powers), limits.POWERS, "powers"),
        (len(setup.kinds), limits.UNIT_KINDS, "kinds of unit"),
        (sum(len(arc.points) for arc in map.arcs) + sum(len(p) for p in paths), limits.POINTS, "points"),
        (crossings, limits.CROSSINGS, "arrows, barriers, canals and straits"),
        (len(map.import_guesses), limits.IMPORT_WARNINGS, "import warnings"),
        (len(map.artwork), limits.ARTWORK_LAYERS, "layers of artwork"),
        (max(len(name) for name in names), limits.NAME_LENGTH, "characters in one name"),
    ):
        if words := limits.excess(count, limit, what):
            yield f"it has {words}"


def _value_errors(map: Map) -> Iterator[str]:
    setup = map.setup
    if not all(0 < side <= MAX_PAGE_STEPS for side in map.size) or not 0 < map.grid <= MAX_PAGE_STEPS:
        yield f"the page must be from 1 to {MAX_PAGE_STEPS:,} grid steps each way"
    for what, keys in (
        ("province", list(map.provinces)),
        ("power", [power.id for power in setup.powers]),
        ("unit kind", [kind.letter for kind in setup.kinds]),
        *(("coast", [name for name, _ in layout.coast_names]) for layout in map.layouts.values()),
    ):
        for key, count in Counter(keys).items():
            if not _KEY.fullmatch(key) or key != key.upper():
                yield f"{key!r} cannot be the id of a {what}: ids are in capitals, with no space or slash"
            if count > 1:
                yield f"the {what} {key} is given twice"
    for colour in (*(power.colour for power in setup.powers), *map.look.colours.values()):
        if not COLOUR.fullmatch(colour):
            yield f"{colour!r} is not a colour of the form #rrggbb"
    for kind in setup.kinds:
        if kind.strength <= 0 or not 1 <= kind.support_range <= MAX_SUPPORT_RANGE:
            yield f"the kind {kind.letter} needs a strength above 0 and a range of 1 to {MAX_SUPPORT_RANGE}"
    if setup.victory is not None and setup.victory < 1:
        yield "the victory count must be at least 1"
    if not 1 <= setup.first_year <= 9999:
        yield "the first year must be from 1 to 9999"
    try:
        with_variant(Setup(), variant_json(setup.variant) if setup.variant else {})
    except MarchlandError as error:
        yield str(error)
    if map.look.unit_size is not None and not 0 < map.look.unit_size <= max(map.size):
        yield "the unit size must be above 0 and fit the page"


def _position_errors(map: Map) -> Iterator[str]:
    if (earth := map.georeference) and not (
        abs(earth.centre[0]) <= 180 and abs(earth.centre[1]) < 90 and 1e-6 < earth.scale < 1e12
    ):
        yield "the georeference needs a centre on the Earth and a scale above 0"
    paths = _paths(map)
    if any(len(path) < 2 for path in paths):
        yield "a canal or an arrow has fewer than two points"
    places: list[Point | None] = [point for path in paths for point in path]
    places.append(earth.origin if earth else None)
    for layout in map.layouts.values():
        places += [layout.name, layout.unit, layout.centre]
        places += [point for _, point in (*layout.coast_names, *layout.coast_units)]
    for guess in map.import_guesses:
        places += [guess.at, *guess.line, *(was.inside for was in guess.provinces)]
    for place in places:
        if place and max(abs(place[0]), abs(place[1])) > 4 * MAX_PAGE_STEPS:
            yield f"the point {place} is far off the page"
    for art in map.artwork:
        if (
            min(art.box[2:]) < 1
            or max(abs(n) for n in art.box) > 4 * MAX_PAGE_STEPS
            or not 0 <= art.opacity <= 1
        ):
            yield f"the artwork {art.name!r} needs a size above 0 and an opacity from 0 to 1"


def _reference_errors(map: Map) -> Iterator[str]:
    setup = map.setup
    powers, kinds = {power.id for power in setup.powers}, {kind.letter for kind in setup.kinds}
    for province in map.provinces.values():
        if province.terrain is Terrain.COAST or province.coasts or province.canal:
            yield f"{province.id} states coasts, which are derived from the picture"
        for power in {province.home, province.owner} - powers - {None}:
            yield f"{province.id} names the unknown power {power}"
    for unit in setup.units:
        if (unit.power not in powers and unit.power != NEUTRAL) or unit.kind not in kinds:
            yield f"the unit {unit} of {unit.power} has an unknown power or kind"
    for what, places in (
        ("a unit", [province_of(unit.at) for unit in setup.units]),
        ("a canal", [canal.province for canal in map.canals]),
        ("a strait", [end for strait in map.straits for end in (strait.first, strait.second)]),
        ("an arrow", [province_of(end) for arrow in map.arrows for end in (arrow.start, arrow.end)]),
        ("a barrier", [province_of(end) for bar in map.barriers for end in (bar.first, bar.second)]),
        ("a layout", list(map.layouts)),
    ):
        yield from (f"{what} names the unknown province {id}" for id in places if id not in map.provinces)


def _arc_errors(map: Map) -> Iterator[str]:
    for arc in sorted_arcs(map.arcs):
        where = f"the arc from {arc.ends[0]}"
        if len(arc.points) < 2 or not np.diff(arc.points, axis=0).any(axis=1).all():
            yield f"{where} has no length, or repeats a point"
        if min(arc.bounds) < 0 or arc.bounds[2] > map.size[0] or arc.bounds[3] > map.size[1]:
            yield f"{where} leaves the page"
        if not arc.left < arc.right:
            yield f"{where} has the same ground on both sides"
    index = index_of(map.arcs)
    for ground in sorted(index.by_ground.keys() - {SCENERY, LAKE, OFF_PAGE}):
        if ground.province not in map.provinces or ground.cover is Cover.OFF_PAGE:
            yield f"an arc names the unknown province {ground.province!r}"
    yield from (f"{id} has no ground" for id in map.provinces if id not in index.by_outline)
    yield from (
        f"the borders at {node} do not close" for node in index.by_node if not is_closed_at(map, node)
    )


def _coverage_errors(map: Map) -> Iterator[str]:
    by_ground = index_of(map.arcs).by_ground
    page = map.size[0] * map.size[1]
    if sum(swept_area(line) for line in directed(by_ground.get(OFF_PAGE, ()), OFF_PAGE)) != -page:
        yield "the arcs do not frame the page"
    # One quick test passes most maps; rings that touch other arcs need the exact one.
    if not shapely.multilinestrings([line_of(arc) for arc in map.arcs]).is_simple:
        try:
            refuse_crossings(Map(map.size, frozenset(), {}), map)
        except EditRefused as crossing:
            yield f"borders cross near {crossing.at}"
    for ground in shapes(map):
        if not is_right_side_out(map, ground):
            yield f"the arcs around {ground.province or 'some scenery'} disagree about which side it is on"
