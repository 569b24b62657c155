"""Where the symbols of special rules go on a map."""

import math
from collections import defaultdict
from collections.abc import Callable, Iterator
from functools import partial

import numpy as np
from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QPainterPath

from marchland.board import NEUTRAL, province_of
from marchland.game.view import Mark, MarkKind, Scene
from marchland.mapmodel.edits.rule_references import arrow_between
from marchland.mapmodel.model import Map
from marchland.mapmodel.shapes import Place, outline_arcs
from marchland.render.crossings import copies_of, crossing_lines
from marchland.render.placement.placer import Placer, Positions
from marchland.render.primitives import Figure, Instance
from marchland.render.routes import Routes
from marchland.render.rule_symbols import (
    capital_figure,
    crossing_figure,
    needed_provinces,
    site_figure,
    sole_power,
    support_figure,
)
from marchland.render.style import Style, style_of
from marchland.render.terrain import enclosed_path, is_drawn

_AROUND = [(math.cos(angle), math.sin(angle)) for angle in np.radians([0, 180, -45, -135, 45, 135, -90, 90])]


def rule_items(
    map: Map, scene: Scene, placer: Placer, position: Callable[[str, bool], Place]
) -> list[Instance]:
    """The symbols that lie on the map itself. One that an edit left alone keeps its figure."""
    if not map.setup.variant:
        return []
    style = style_of(map)
    figures = [*_neutral_supports(map, scene, position, style), *_special_crossings(map, style)]
    signs = _province_signs(map, placer, style)
    return [*(copy for figure in figures for copy in copies_of(figure, map)), *signs]


def _special_crossings(map: Map, style: Style) -> Iterator[Figure]:
    variant, by_link = map.setup.variant, defaultdict(list)
    for crossing in variant.crossings:
        by_link[crossing.between].append(crossing)
    for pair, crossings in by_link.items():
        if not (lines := crossing_lines(map, crossings[0])).is_empty:
            on_border = arrow_between(map, pair) is None
            yield crossing_figure(lines, on_border, tuple(crossings), variant.calendar.seasons, style)


def _province_signs(map: Map, placer: Placer, style: Style) -> Iterator[Instance]:
    setup, figures = map.setup, defaultdict(list)
    for id, power in needed_provinces(setup).items():
        figures[id].append(capital_figure(style.for_power(power) if power else None, style))
    for id, powers in setup.variant.build_sites:
        figures[id].append(site_figure(style.for_power(powers[0]) if sole_power(powers) else None, style))
    for id in filter(partial(is_drawn, map), figures):
        inside, taken = enclosed_path(outline_arcs(map, id), id), list[QRectF]()
        for figure in figures[id]:
            taken.append(box := _free_place(placer.positions(id), inside, taken, style.unit))
            yield Instance(figure, (box.center().x(), box.center().y()))


def _free_place(positions: Positions, inside: QPainterPath, taken: list[QRectF], unit: float) -> QRectF:
    """Room for a sign beside a province's centre, or else its unit, that covers as little as it can."""

    def box(at: Place, across: float, down: float) -> QRectF:
        return QRectF(at[0] - across * unit, at[1] - down * unit, 2 * across * unit, 2 * down * unit)

    parts = [box(at, 0.56, 0.42) for at in (positions.unit, *positions.fleets.values())]
    parts += [*taken, *([box(positions.centre, 0.26, 0.26)] if positions.centre else [])]
    labels = [label.frame for label in (positions.name, *positions.tags)]

    def cost(place: QRectF) -> int:
        covered = sum(place.intersects(part) for part in parts) + sum(n.intersects(place) for n in labels)
        return 2 * covered + 5 * (not inside.contains(QPointF(place.center()))) + (not inside.contains(place))

    x, y = positions.centre or positions.unit
    places = ((x + dx * far * unit, y + dy * far * unit) for far in (0.6, 0.9, 1.25) for dx, dy in _AROUND)
    return min((box(at, 0.27, 0.25) for at in places), key=cost)


def _supports_shown(map: Map, scene: Scene) -> list[tuple[str, str]]:
    """Those whose neutral unit is on show, and whose support is not drawn as an order already."""
    supports = map.setup.variant.neutral_supports
    if not (supports and scene.pieces):
        return list(supports)
    standing = {province_of(p.at) for p in scene.pieces if p.power == NEUTRAL and not p.dislodged}
    standing -= {province_of(mark.path[0]) for mark in scene.marks if mark.kind is MarkKind.SUPPORT}
    return [pair for pair in supports if pair[0] in standing]


def _neutral_supports(
    map: Map, scene: Scene, position: Callable[[str, bool], Place], style: Style
) -> Iterator[Figure]:
    if pairs := [pair for pair in _supports_shown(map, scene) if all(is_drawn(map, id) for id in pair)]:
        routes = Routes(map, Scene(pieces=scene.pieces), position, style.unit)
        for pair in pairs:
            yield support_figure(routes.of(Mark(MarkKind.SUPPORT, pair)), True, style)
