"""What goes under the map in a picture: the legend, and a report or briefing."""

from collections.abc import Iterator, Sequence

from marchland.game.view import MarkKind, Status, TextPanel
from marchland.mapmodel.decorations import Face
from marchland.render.export.scenes import CaptionedScene
from marchland.render.legend import Entry, power_figure, swatch, symbol_entries, with_neutral
from marchland.render.marks import STANDING, MarkSpec, dislodged_figure, mark_figure
from marchland.render.primitives import Figure, Instance, Item, Shape
from marchland.render.style import PowerStyle, Style, fog_colour
from marchland.render.symbols import unit_figure
from marchland.render.text import Label

# In units' widths.
_ROW = 1.55
_GAP = 1.0
_REPORT_TEXT = 0.9
_REPORT_LINE = 1.25
_INDENT = 0.8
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


def legend(captioned: CaptionedScene, style: Style, top: float) -> tuple[list[Item], float]:
    """Lay out the powers and the symbols in use, in centred rows. Returns the items and their height."""
    unit, width = style.unit, captioned.map.size[0]
    groups = _powers(captioned, style), _symbols(captioned, style), _orders(captioned, style)
    rows = [row for group in groups for row in _even_rows(list(group), width, style)]
    items: list[Item] = []
    for number, row in enumerate(rows):
        y = top + (number + 0.5) * _ROW * unit
        x = (width - sum(_width(entry, style) for entry in row) + _GAP * unit) / 2
        for entry in row:
            box = entry.figure.bounds
            items.append(Instance(entry.figure, (x - box.left(), y - box.center().y())))
            label = entry.label(style).fitted(width - 6 * unit)
            items += label.starting(x + box.width() + 0.25 * unit, y).shapes(style.palette.ink)
            x += _width(entry, style)
    return items, len(rows) * _ROW * unit


def _width(entry: Entry, style: Style) -> float:
    return entry.figure.bounds.width() + entry.label(style).extent[0] + (0.25 + _GAP) * style.unit


def _even_rows(entries: list[Entry], width: float, style: Style) -> list[list[Entry]]:
    """As few rows as fit, of about the same length, so that no entry is left alone in the last."""
    fewest = len(_rows(entries, width, style))
    narrower = (_rows(entries, width * (tenths / 10), style) for tenths in range(5, 11))
    return next(rows for rows in narrower if len(rows) == fewest)


def _rows(entries: list[Entry], width: float, style: Style) -> list[list[Entry]]:
    rows: list[list[Entry]] = []
    for entry in entries:
        if not rows or sum(_width(other, style) for other in (*rows[-1], entry)) > width + _GAP * style.unit:
            rows.append([])
        rows[-1].append(entry)
    return rows


def _powers(captioned: CaptionedScene, style: Style) -> Iterator[Entry]:
    owners = (
        owner for province, owner in captioned.scene.owners.items() if province not in captioned.scene.faded
    )
    present = {*owners, *(piece.power for piece in captioned.scene.pieces)}
    if captioned.homelands and not style.theme.monochrome:
        present = {province.home or "" for province in captioned.map.provinces.values()}
    written = {name.partition("\n")[0] for name in captioned.scene.names.values()}
    for power in (power for power in with_neutral(captioned.map) if power.id in present):
        name = captioned.names.get(power.id) or power.name or power.id
        if name in written and power.id not in captioned.scores:
            continue
        yield Entry(
            power_figure(power.id, style),
            f"{name} {captioned.scores[power.id]}" if power.id in captioned.scores else name,
            Face.BOLD,
        )


def _symbols(captioned: CaptionedScene, style: Style) -> Iterator[Entry]:
    yield from symbol_entries(captioned.map, {piece.symbol for piece in captioned.scene.pieces}, style)
    if captioned.scene.fog:
        yield Entry(swatch(fog_colour(style), style.palette.border, (), style), "Unseen")


def _orders(captioned: CaptionedScene, style: Style) -> Iterator[Entry]:
    def sample(kind: MarkKind, status: Status) -> Figure:
        length = 0.8 if kind is MarkKind.CONVOY else 2.6
        route = ((0.0, 0.0),) if kind in _AT_A_POINT else ((0.0, 0.0), (length * style.unit, 0.0))
        return mark_figure(MarkSpec(kind, status, route, PowerStyle(style.palette.sea_border), style))

    marks, key = captioned.scene.marks, captioned.scene.key
    for symbol in sorted({mark.symbol for mark in marks} & key.keys()):
        yield Entry(unit_figure(symbol, style.for_power(None), style), key[symbol])
    for kind, text in _MARKS.items():
        if shown := [mark.status for mark in marks if mark.kind is kind]:
            status = shown[0] if kind is MarkKind.OPEN_RETREAT else Status.PLANNED
            yield Entry(sample(kind, status), key.get(kind, text))
    for status, kind in _FAILURES.items():
        failed = {mark.kind for mark in marks if mark.status is status} - {MarkKind.STANDOFF, MarkKind.BADGE}
        if failed - set(STANDING if status is Status.BEATEN else ()):
            drawn = kind if any(mark.kind is kind for mark in marks) else MarkKind.MOVE
            yield Entry(sample(drawn, status), key.get(status, status.capitalize()))
    for piece in [piece for piece in captioned.scene.pieces if piece.dislodged][:1]:
        unit = unit_figure(piece.symbol, style.for_power(None), style)
        yield Entry(dislodged_figure(unit, style), "Dislodged")


def report(texts: Sequence[TextPanel], style: Style, width: float, top: float) -> tuple[list[Shape], float]:
    """Lay out each text under its title. Returns the shapes and their height."""
    unit, shapes, y = style.unit, [], top
    for text in texts:
        y += 0.5 * _REPORT_LINE * unit
        lines = [(0.0, line, Face.BOLD) for line in _wrapped(text.title, width, unit)]
        for paragraph in text.text.splitlines():
            wrapped = _wrapped(paragraph, width - 2 * _INDENT * unit, unit)
            lines += [(_INDENT * unit * bool(n), line, Face.ROMAN) for n, line in enumerate(wrapped)]
        for x, line, face in lines:
            label = Label((line,), _REPORT_TEXT * unit, face).fitted(width - x)
            shapes += label.starting(x, y + _REPORT_LINE * unit / 2).shapes(style.palette.ink)
            y += _REPORT_LINE * unit
    return shapes, y - top


def _wrapped(paragraph: str, width: float, unit: float) -> Iterator[str]:
    line = ""
    for word in paragraph.split():
        if line and Label((f"{line} {word}",), _REPORT_TEXT * unit).extent[0] > width:
            yield line
            line = ""
        line = f"{line} {word}".lstrip()
    if line:
        yield line
