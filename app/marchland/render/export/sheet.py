"""The players' sheet: one PDF with the map, its rules, the opening position and an index."""

import io
import math
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace

from PySide6.QtCore import QRectF

from marchland.board import NEUTRAL, Board, province_of
from marchland.errors import MarchlandError
from marchland.game import fold
from marchland.game.registry import find_rules
from marchland.game.rules import AnyRules
from marchland.mapmodel.decorations import Cartouche, Face, Legend
from marchland.mapmodel.derive import derive
from marchland.mapmodel.model import Map
from marchland.render.export import pdf, sheet_words
from marchland.render.export.layout import PageLayout
from marchland.render.export.options import Format, Options, Paper
from marchland.render.export.pdf_canvas import PdfCanvas, text_width
from marchland.render.export.pictures import Progress, artwork_width
from marchland.render.export.scenes import select_scenes
from marchland.render.export.typesetting import (
    QUIET,
    RED,
    Block,
    Run,
    Typesetter,
    paragraph,
    picture,
    rule,
    stacked,
)
from marchland.render.legend import power_figure
from marchland.render.style import Style, style_of
from marchland.render.symbols import unit_figure
from marchland.wording import counted

_NAME = 0.6
"""The usual size of a province's name, in units' widths."""
_LEGIBLE = 5.5
"""In points. A map whose names would be printed smaller is given again in enlarged parts."""
_MOST_PARTS = 4
"""Across, and down."""
_OVERLAP = 0.06
_SMALL = 8.0
_MOST_TOGETHER = 24


def sheet(map: Map, options: Options, progress: Progress | None = None) -> bytes:
    """Of `options` it takes the paper, the theme and the labels."""
    paper = options.paper or Paper.A4
    options = Options(
        Format.PDF,
        paper=paper,
        theme=options.theme,
        labels=options.labels,
        heading=not any(isinstance(thing, Cartouche) for thing in map.decorations),
        legend=not any(isinstance(thing, Legend) for thing in map.decorations),
    )
    (scene,) = select_scenes(map, None, options)
    (whole,) = pdf.pages([PageLayout(scene, options, artwork_width(options))], options)
    parts = _parts(whole, lambda across: _enlarged(scene.map, options, across))
    canvas = PdfCanvas(file := io.BytesIO(), map.setup.title, share=bool(parts))
    canvas.setAuthor(map.setup.author.encode(errors="replace").decode())
    for number, page in enumerate([whole, *parts]):
        if progress:
            progress(number, len(parts) + 1)
        pdf.draw_page(canvas, page)
        if page is whole:
            _write(Typesetter(canvas, pdf.paper_sizes(paper)[0], map.setup.title), scene.map)
    canvas.save()
    return file.getvalue()


def _enlarged(map: Map, options: Options, across: int) -> PageLayout:
    options = replace(options, heading=False, legend=False, poster=across)
    return PageLayout(select_scenes(map, None, options)[0], options, artwork_width(options))


def _parts(whole: pdf.Page, layout_for: Callable[[int], PageLayout]) -> list[pdf.Page]:
    """Pages that overlap a little, and together show the map large enough to read."""
    drawing, room = whole.layout.drawing, pdf.printable(whole.size)
    needed, page = _LEGIBLE / (_NAME * drawing.unit * drawing.style.name_size), drawing.page
    if whole.target.width() / whole.area.width() >= 0.9 * needed:
        return []
    across, down = (
        min(_MOST_PARTS, math.ceil(side * needed / fits))
        for side, fits in ((page.width(), room.width()), (page.height(), room.height()))
    )
    width, height, layout = page.width() / across, page.height() / down, layout_for(across)
    scale = min(room.width() / width, room.height() / height) / (1 + _OVERLAP)
    pages = []
    for row in range(down):
        for column in range(across):
            area = QRectF(0, 0, room.width() / scale, room.height() / scale)
            area.moveLeft(max(page.width() - area.width(), 0) * column / max(across - 1, 1))
            area.moveTop(max(page.height() - area.height(), 0) * row / max(down - 1, 1))
            area &= page
            target = QRectF(0, 0, area.width() * scale, area.height() * scale)
            target.moveCenter(room.center())
            note = f"The map enlarged: row {row + 1} of {down}, column {column + 1} of {across}"
            pages.append(pdf.Page(layout, whole.size, area, target, note, trimmed=False))
    return pages


def _write(setter: Typesetter, map: Map) -> None:
    board = derive(map)
    rules: AnyRules | None = None
    with suppress(MarchlandError):  # A map that cannot be played yet still has a sheet.
        rules = find_rules(map.setup.rules)
        board = rules.prepare(board)
    width = setter.width()
    setter.flow(list(_title(map, board, width)))
    for heading, paragraphs in {
        "Notes": [line for line in map.setup.notes.splitlines() if line.strip()],
        **sheet_words.rule_sections(map, board, rules),
    }.items():
        if paragraphs:
            setter.heading(heading)
            setter.flow([b for text in paragraphs for b in (*paragraph([Run(text)], 0, width), Block(3))])
    if board.powers:
        setter.heading("Opening units" if board.setup.units else "Powers", 200)
        setter.flow(list(_powers(board, style_of(map, 100), setter.width(3))), 3)
    setter.heading("Index of provinces", 220)
    setter.flow(list(_index(board, setter.width(3))), 3)
    setter.heading("Abbreviations", 160)
    setter.flow(list(_abbreviations(board, setter.width(4))), 4)
    setter.end_page()


def _title(map: Map, board: Board, width: float) -> Iterator[Block]:
    cartouche = next((thing for thing in map.decorations if isinstance(thing, Cartouche)), None)
    author = map.setup.author.strip()
    for run, size in (
        (Run(map.setup.title, Face.BOLD), 28),
        (Run(cartouche.subtitle if cartouche else "", Face.ITALIC), 13),
        (Run(author and f"by {author}"), 11),
        (Run(sheet_words.in_brief(board), colour=QUIET), 9),
    ):
        yield from paragraph([run], 0, width, size, centred=True)
        yield Block(2)
    yield stacked([Block(5), rule(width, 1.4, 3), rule(width, 0.4, 2)])


def _powers(board: Board, style: Style, width: float) -> Iterator[Block]:
    """Each power with its units and its other centres, and then what belongs to no power."""
    names, symbols = {id: power.name or id for id, power in board.powers.items()}, board.kinds
    names.setdefault(NEUTRAL, "Neutral")
    for id, name in names.items():
        units = sorted((unit for unit in board.setup.units if unit.power == id), key=lambda unit: unit.at)
        held = {province_of(unit.at) for unit in units}
        owned = [at for at in board.centres if board.opening_owners.get(at, NEUTRAL) == id]
        if id not in board.powers and not (units or owned):
            continue
        count = f"  {counted(len(owned), 'centre')}" if owned else ""
        words = paragraph([Run(name, Face.BOLD), Run(count, Face.ITALIC, QUIET)], 42, width, 10.5)
        key = power_figure(id, style)
        shown = QRectF(0, 2, 11 * key.bounds.width() / key.bounds.height(), 11)
        shown.moveRight(36)
        lines = [stacked(words).beside(picture(key, shown)), Block(1)]
        for unit in units:
            figure = unit_figure(symbols[unit.kind].symbol, style.for_power(id), style)
            runs = [Run(f"{unit}  ", Face.BOLD), Run(sheet_words.place_name(board, province_of(unit.at)))]
            lines.append(
                stacked(paragraph(runs, 42, width, 9)).beside(picture(figure, QRectF(21, 1, 16, 11)))
            )
        if others := sorted(sheet_words.place_name(board, at) for at in owned if at not in held):
            runs = [Run("Also owns " * bool(units), Face.ITALIC), Run(", ".join(others))]
            lines += paragraph(runs, 42, width, 9)
        yield from _kept_together([*lines, Block(6)])


def _kept_together(lines: Sequence[Block]) -> Iterator[Block]:
    """A list that is too long for one column may be broken."""
    return (stacked(lines[start : start + _MOST_TOGETHER]) for start in range(0, len(lines), _MOST_TOGETHER))


def _hanging(code: str, runs: Sequence[Run], indent: float, width: float) -> list[Block]:
    """Text with an abbreviation in its margin. A long abbreviation runs into the text instead."""
    lead = Run(code, Face.BOLD, RED)
    if text_width(code, Face.BOLD) * _SMALL > indent - 2:
        return paragraph([replace(lead, text=f"{code} "), *runs], 0, width, _SMALL)
    first, *rest = paragraph(runs, indent, width, _SMALL) or [Block(0)]
    return [paragraph([lead], 0, width, _SMALL)[0].beside(first), *rest]


def _index(board: Board, width: float) -> Iterator[Block]:
    for id in sorted(board.provinces, key=lambda id: (fold(board.provinces[id].name), id)):
        kind = sheet_words.kind_of_province(board, id)
        runs = [Run(board.provinces[id].name, Face.BOLD), Run(kind and f" {kind}", Face.ITALIC, QUIET)]
        lines = _hanging(id, runs, 25, width)
        for who, places in sheet_words.neighbours(board, id):
            runs = [Run(f"{who}: ", Face.ITALIC, QUIET), Run(" ".join(places) or "none")]
            lines += paragraph(runs, 25, width, 7.2)
        yield from _kept_together([*lines, Block(3)])


def _abbreviations(board: Board, width: float) -> Iterator[Block]:
    for id in sorted(board.provinces):
        yield from _kept_together(_hanging(id, [Run(board.provinces[id].name)], 25, width))
