"""The entries of a legend, whether it is placed on the map or set under it."""

from collections.abc import Collection, Iterator
from contextlib import suppress
from dataclasses import dataclass, replace

from PySide6.QtCore import QRectF
from PySide6.QtGui import QTransform

from marchland.board import NEUTRAL, Board, Power, Terrain
from marchland.errors import MarchlandError
from marchland.game.registry import find_rules
from marchland.mapmodel.decorations import Face, Landscape, LandscapeKind
from marchland.mapmodel.derive import derive
from marchland.mapmodel.index import cached_for_map
from marchland.mapmodel.model import Arc, Arrow, Barrier, Canal, Ground, Map
from marchland.render import crossings
from marchland.render.landscape import sample
from marchland.render.primitives import Figure, Shape, rectangle, transformed, with_alpha
from marchland.render.rule_symbols import rule_legend
from marchland.render.style import Style, frontier_colour, hatch_lines, pattern_of, tint_of
from marchland.render.symbols import centre_figure, flag_figure, home_figure, unit_figure
from marchland.render.text import Label

_TEXT = 0.68
"""In units' widths."""


@dataclass(frozen=True, slots=True)
class Entry:
    figure: Figure
    text: str
    face: Face = Face.ROMAN

    def label(self, style: Style) -> Label:
        return Label((self.text,), _TEXT * style.unit, self.face, font=style.font)


@cached_for_map
def as_played(map: Map, board: Board | None = None) -> Map:
    """The map with the unit kinds and opening units of a game's board, which may not be the map's own.

    Without a `board`, they are those that the map's own rules give it, if they can play it.
    """
    if board is None and map.setup.kinds and map.setup.rules != "standard":
        with suppress(MarchlandError):
            board = find_rules(map.setup.rules).prepare(derive(map))
    if board is None or not board.kinds or board.setup.kinds == map.setup.kinds:
        return map
    return replace(map, setup=replace(map.setup, kinds=board.setup.kinds, units=board.setup.units))


def with_neutral(map: Map) -> tuple[Power, ...]:
    """The map's powers, and one that stands for its neutral units if it has any."""
    powers = map.setup.powers
    has_neutrals = NEUTRAL in {unit.power for unit in map.setup.units} - {power.id for power in powers}
    return (*powers, Power(NEUTRAL, "Neutral")) if has_neutrals else powers


def power_entries(map: Map, style: Style) -> list[Entry]:
    return [Entry(power_figure(p.id, style), p.name or p.id, Face.BOLD) for p in with_neutral(map)]


def power_figure(power: str, style: Style) -> Figure:
    """A patch of a power's land, and its flag if it has one. The neutral has a centre instead."""
    power_style, plain = style.for_power(power), style.theme.monochrome
    edge = style.palette.ink if plain else frontier_colour(power_style.colour)
    if not power_style.tints:
        return centre_figure(power_style, False, style)
    pattern = pattern_of(power_style) if style.is_hatched(power_style) else ()
    patch = swatch(tint_of(power_style, style), edge, pattern, style)
    if power not in style.flags:
        return patch
    flag, room = flag_figure(power, style), patch.bounds
    scale = min(1.1 * room.width() / flag.bounds.width(), room.height() / flag.bounds.height())
    beside = QTransform.fromTranslate(room.center().x() - 1.25 * room.width(), room.center().y())
    return Figure((*transformed(flag.shapes, beside.scale(scale, scale)), *patch.shapes))


def swatch(fill: str, edge: str, hatching: tuple[tuple[float, float], ...], style: Style) -> Figure:
    unit = style.unit
    box = QRectF(0, 0, 1.15 * unit, 0.8 * unit)
    path, shape = rectangle(box), with_alpha(style.palette.ink, 0.4)
    lines = (hatch_lines(box, angle, gap * unit) for angle, gap in hatching)
    hatched = (Shape(line, stroke=shape, width=0.03 * unit, clip=path) for line in lines)
    return Figure((Shape(path, fill), *hatched, Shape(path, stroke=edge, width=0.1 * unit)))


def symbol_entries(map: Map, shown: Collection[str], style: Style) -> Iterator[Entry]:
    """What the map uses. `shown` are the symbols of the units to list."""
    palette, length = style.palette, round(1.5 * style.unit)
    for kind in (kind for kind in map.setup.kinds if kind.symbol in shown):
        text = kind.name.capitalize() + f", strength {kind.strength}" * (kind.strength != 1)
        yield Entry(unit_figure(kind.symbol, style.for_power(None), style), text)
    for home in sorted({bool(p.home) for p in map.provinces.values() if p.supply_centre}):
        figure = home_figure(None, style) if home else centre_figure(None, False, style)
        yield Entry(figure, "Home centre" if home else "Supply centre")
    if any(province.terrain is Terrain.IMPASSABLE for province in map.provinces.values()):
        yield Entry(swatch(palette.impassable, palette.border, ((45, 0.2),), style), "Impassable")
    line = ((0, 0), (length, 0))
    border = (Arc.between(line, Ground("A"), Ground("B")),)
    if map.canals:
        yield Entry(crossings.canal_figure(Canal("", line), None, style), "Canal")
    if map.straits:
        yield Entry(crossings.strait_figure(border, style), "Strait")
    for armies, fleets in sorted({(bar.armies, bar.fleets) for bar in map.barriers}, reverse=True):
        figure = crossings.barrier_figure(Barrier("", "", armies, fleets), border, style)
        yield Entry(figure, "Closed" + _unit_kinds(armies, fleets, " to"))
    for form in sorted({(a.armies, a.fleets, a.one_way, a.retreats) for a in map.drawn_arrows}, reverse=True):
        text = (
            ("One way" if form[2] else "Crossing")
            + _unit_kinds(*form[:2], " for")
            + ", no retreats" * (not form[3])
        )
        yield Entry(crossings.arrow_figure(Arrow("", "", ((0, 0), (length * 4 // 3, 0)), *form), style), text)
    yield from (Entry(figure, text) for figure, text in rule_legend(map, style))
    drawn = {thing.kind for thing in map.decorations if isinstance(thing, Landscape)}
    yield from (Entry(sample(each, style), each.capitalize()) for each in LandscapeKind if each in drawn)


def _unit_kinds(armies: bool, fleets: bool, preposition: str) -> str:
    return "" if armies == fleets else f"{preposition} {'armies' if armies else 'fleets'}"
