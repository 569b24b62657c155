"""The key under a picture: the powers, then whatever symbols the picture uses."""

from collections.abc import Iterator
from dataclasses import dataclass

from PySide6.QtCore import QRectF

from marchland.atlas.model import Arc, Arrow, Barrier, Canal, Ground
from marchland.board import Terrain
from marchland.game.view import MarkKind, Status
from marchland.render import exceptions
from marchland.render.export.plates import Plate
from marchland.render.ink import Figure, Ink, Item, Stamp, rectangle, translucent
from marchland.render.lettering import Face, Label
from marchland.render.marks import Sketch, mark_figure
from marchland.render.style import Livery, Style
from marchland.render.symbols import centre_figure, unit_figure
from marchland.render.tints import hatch_lines, pattern_of, ribbon_of, tint_of

# In units' widths.
_TEXT = 0.68
_ROW = 1.55
_GAP = 1.0
_MARKS = {
    MarkKind.MOVE: "Move",
    MarkKind.SUPPORT: "Support",
    MarkKind.CONVOY: "Convoy",
    MarkKind.HOLD: "Hold",
    MarkKind.RETREAT: "Retreat",
    MarkKind.OPEN_RETREAT: "Open retreat",
    MarkKind.BUILD: "Build",
    MarkKind.DISBAND: "Disband",
    MarkKind.STANDOFF: "Standoff",
    MarkKind.LINK: "Together",
    MarkKind.BLAST: "Blast",
}
_AT_A_POINT = (MarkKind.HOLD, MarkKind.BUILD, MarkKind.DISBAND, MarkKind.STANDOFF)
_FAILURES = {
    Status.BEATEN: MarkKind.MOVE,
    Status.CUT: MarkKind.SUPPORT,
    Status.VOID: MarkKind.SUPPORT,
    Status.ILLEGAL: MarkKind.MOVE,
}


@dataclass(frozen=True, slots=True)
class _Entry:
    figure: Figure
    text: str
    face: Face = Face.ROMAN


def legend(plate: Plate, style: Style, top: float) -> tuple[list[Item], float]:
    """Centred rows as wide as the map at most, and the height that they take."""
    unit, width = style.unit, plate.map.size[0]
    groups = (_powers(plate, style), _symbols(plate, style), _orders(plate, style))
    rows = [row for group in groups for row in _rows(list(group), width, unit)]
    items: list[Item] = []
    for number, row in enumerate(rows):
        y = top + (number + 0.5) * _ROW * unit
        x = (width - sum(_width(entry, unit) for entry in row) + _GAP * unit) / 2
        for entry in row:
            box = entry.figure.bounds
            items.append(Stamp(entry.figure, (x - box.left(), y - box.center().y())))
            label = _label(entry, unit).fitted(width - 6 * unit)
            items += label.starting(x + box.width() + 0.25 * unit, y).inks(style.palette.ink)
            x += _width(entry, unit)
    return items, len(rows) * _ROW * unit


def _label(entry: _Entry, unit: float) -> Label:
    return Label((entry.text,), _TEXT * unit, entry.face)


def _width(entry: _Entry, unit: float) -> float:
    return entry.figure.bounds.width() + _label(entry, unit).extent[0] + (0.25 + _GAP) * unit


def _rows(entries: list[_Entry], width: float, unit: float) -> list[list[_Entry]]:
    rows: list[list[_Entry]] = []
    for entry in entries:
        if not rows or sum(_width(other, unit) for other in (*rows[-1], entry)) > width + _GAP * unit:
            rows.append([])
        rows[-1].append(entry)
    return rows


def _swatch(fill: str, edge: str, hatching: tuple[tuple[float, float], ...], style: Style) -> Figure:
    unit = style.unit
    box = QRectF(0, 0, 1.15 * unit, 0.8 * unit)
    path, ink = rectangle(box), translucent(style.palette.ink, 0.4)
    lines = (hatch_lines(box, angle, gap * unit) for angle, gap in hatching)
    hatched = (Ink(line, stroke=ink, width=0.03 * unit, clip=path) for line in lines)
    return Figure((Ink(path, fill), *hatched, Ink(path, stroke=edge, width=0.1 * unit)))


def _powers(plate: Plate, style: Style) -> Iterator[_Entry]:
    owners = (owner for province, owner in plate.scene.owners.items() if province not in plate.scene.faded)
    present = {*owners, *(piece.power for piece in plate.scene.pieces)}
    written = {name.partition("\n")[0] for name in plate.scene.names.values()}
    for power in (power for power in plate.map.setup.powers if power.id in present):
        livery, name = style.livery(power.id), plate.names.get(power.id) or power.name or power.id
        if name in written and power.id not in plate.scores:
            continue
        plain = style.theme.monochrome
        edge = style.palette.ink if plain else ribbon_of(livery.colour)
        swatch = _swatch(tint_of(livery, style), edge, pattern_of(livery) if plain else (), style)
        yield _Entry(
            swatch, f"{name} {plate.scores[power.id]}" if power.id in plate.scores else name, Face.BOLD
        )


def _symbols(plate: Plate, style: Style) -> Iterator[_Entry]:
    map, palette, length = plate.map, style.palette, round(1.5 * style.unit)
    shown = {piece.symbol for piece in plate.scene.pieces}
    for kind in (kind for kind in map.setup.kinds if kind.symbol in shown):
        yield _Entry(unit_figure(kind.symbol, style.livery(None), style), kind.name.capitalize())
    for home in sorted({bool(p.home) for p in map.provinces.values() if p.supply_centre}):
        yield _Entry(centre_figure(None, home, style), "Home centre" if home else "Supply centre")
    if any(province.terrain is Terrain.IMPASSABLE for province in map.provinces.values()):
        yield _Entry(_swatch(palette.impassable, palette.border, ((45, 0.2),), style), "Impassable")
    line = ((0, 0), (length, 0))
    border = (Arc.between(line, Ground("A"), Ground("B")),)
    if map.canals:
        yield _Entry(exceptions.canal_figure(Canal("", line), None, style), "Canal")
    if map.straits:
        yield _Entry(exceptions.strait_figure(border, style), "Strait")
    for armies, fleets in sorted({(bar.armies, bar.fleets) for bar in map.barriers}, reverse=True):
        figure = exceptions.barrier_figure(Barrier("", "", armies, fleets), border, style)
        yield _Entry(figure, "Closed" + _whom(armies, fleets, " to"))
    for form in sorted({(a.armies, a.fleets, a.one_way, a.retreats) for a in map.arrows}, reverse=True):
        text = (
            ("One way" if form[2] else "Crossing")
            + _whom(*form[:2], " for")
            + ", no retreats" * (not form[3])
        )
        yield _Entry(
            exceptions.arrow_figure(Arrow("", "", ((0, 0), (length * 4 // 3, 0)), *form), style), text
        )


def _whom(armies: bool, fleets: bool, preposition: str) -> str:
    return "" if armies == fleets else f"{preposition} {'armies' if armies else 'fleets'}"


def _orders(plate: Plate, style: Style) -> Iterator[_Entry]:
    def sample(kind: MarkKind, status: Status) -> Figure:
        length = 0.8 if kind is MarkKind.CONVOY else 2.6
        route = ((0.0, 0.0),) if kind in _AT_A_POINT else ((0.0, 0.0), (length * style.unit, 0.0))
        return mark_figure(Sketch(kind, status, route, Livery(style.palette.sea_border), style))

    marks, key = plate.scene.marks, plate.scene.key
    for symbol in sorted({mark.symbol for mark in marks} & key.keys()):
        yield _Entry(unit_figure(symbol, style.livery(None), style), key[symbol])
    for kind, text in _MARKS.items():
        if shown := [mark.status for mark in marks if mark.kind is kind]:
            status = shown[0] if kind is MarkKind.OPEN_RETREAT else Status.PLANNED
            yield _Entry(sample(kind, status), key.get(kind, text))
    for status, kind in _FAILURES.items():
        if any(
            mark.status is status and mark.kind not in (MarkKind.STANDOFF, MarkKind.BADGE) for mark in marks
        ):
            drawn = kind if any(mark.kind is kind for mark in marks) else MarkKind.MOVE
            yield _Entry(sample(drawn, status), key.get(status, status.capitalize()))
