"""A view in words, to print or to paste into a forum. Names and orders are escaped for each markup."""

import csv
import io
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from enum import StrEnum
from itertools import groupby
from textwrap import indent

from marchland.board import Board
from marchland.board.calendar import phase_name
from marchland.game.rules import seat_name
from marchland.game.standings import Fate, Standing
from marchland.game.view import FormPanel, Result, Status, TablePanel, TextPanel, View

NUMBER = re.compile(r"[-+−]?\d[\d.,/ ½¼¾]*%?|[-–½¼¾]?")
"""What a cell of a table holds if it is a figure, or empty."""


class Markup(StrEnum):
    TEXT = "text"
    MARKDOWN = "markdown"
    BBCODE = "bbcode"
    CSV = "csv"
    """The tables alone, each under its title."""


@dataclass(frozen=True, slots=True)
class _Style:
    escape: Callable[[str], str]
    title: str = "{}"
    heading: str = "{}"
    item: str = "  {}"
    items: str = "{}"
    stress: str = "{}"


def _escape_markdown(text: str) -> str:
    text = re.sub(r"[\\`*_\[\]<>|~#&]", r"\\\g<0>", text)
    return re.sub(r"^(\d*)([-+.)])(?=\s)", r"\1\\\2", text)


_STYLES = {
    Markup.TEXT: _Style(str),
    Markup.MARKDOWN: _Style(_escape_markdown, "## {}", "### {}\n", "- {}", stress="**{}**"),
    # BBCode has no escape that every forum knows, so brackets become their full-width lookalikes.
    Markup.BBCODE: _Style(
        lambda text: text.replace("[", "［").replace("]", "］"),
        title="[b][u]{}[/u][/b]",
        heading="[b]{}[/b]",
        item="[*]{}",
        items="[list]\n{}\n[/list]",
        stress="[i]{}[/i]",
    ),
}


def write_report(view: View, board: Board, markup: Markup = Markup.TEXT) -> str:
    """The title, the results power by power, and the texts and tables of a view."""
    if markup is Markup.CSV:
        tables = (panel for panel in view.panels if isinstance(panel, TablePanel))
        return "\n".join(delimited([(t.title,), t.columns, *t.rows]).replace("\r\n", "\n") for t in tables)
    return "\n\n".join(_blocks(view, board, markup)) + "\n"


def delimited(rows: Iterable[Sequence[str]], delimiter: str = ",") -> str:
    """Rows for a spreadsheet, in which no cell can run as a formula."""
    text = io.StringIO()
    csv.writer(text, delimiter=delimiter).writerows([_inert(cell) for cell in cells] for cells in rows)
    return text.getvalue()


def _inert(cell: str) -> str:
    formula = cell.lstrip().startswith(("=", "+", "-", "@")) or cell.startswith(("\t", "\r", "\n"))
    return f"'{cell}" if formula and not NUMBER.fullmatch(cell) else cell


def report_texts(view: View, board: Board) -> tuple[TextPanel, ...]:
    """What a picture of the view cannot tell: why orders fared as they did, and the view's own texts."""
    told = [r for r in view.results if r.why and not (r.routine or r.narrated)]
    lines = [f"{seat_name(board, r.seat)}, {r.order} ({view.word_for(r)}): {r.why}" for r in told]
    texts = (panel for panel in view.panels if isinstance(panel, TextPanel))
    return (*texts, *([TextPanel("Results", "\n".join(lines))] if lines else []))


def standings_table(standings: Sequence[Standing], board: Board) -> TablePanel:
    rows = tuple(
        (
            seat_name(board, row.power),
            _fate(row, board),
            str(row.score),
            f"{float(row.draw_size):.1f}",
            f"{float(row.sum_of_squares):.1f}",
        )
        for row in standings
    )
    if all(row.score <= 1 for row in standings):  # Such scores only repeat who is still in.
        return TablePanel("Standings", ("Power", "Result", "Points"), tuple((*r[:2], r[3]) for r in rows))
    return TablePanel("Standings", ("Power", "Result", "Score", "Draw size", "Sum of squares"), rows)


def _fate(row: Standing, board: Board) -> str:
    dated = row.fate is Fate.ELIMINATED and row.eliminated_in
    return f"{row.fate} in {phase_name(board.setup, dated)}" if dated else row.fate


def _blocks(view: View, board: Board, markup: Markup) -> Iterator[str]:
    style = _STYLES[markup]

    def clean(text: str) -> str:
        return style.escape(" ".join("".join(c if c.isprintable() else " " for c in text).split()))

    def section(heading: str, body: str) -> str:
        return f"{style.heading.format(clean(heading))}\n{body}"

    def bulleted(items: Sequence[str]) -> str:
        return style.items.format("\n".join(map(style.item.format, items)))

    def line(result: Result) -> str:
        if (result.routine and not result.unordered) or result.status is Status.PLANNED:
            return clean(result.order)
        status = style.stress.format(clean(view.word_for(result)))
        if (
            result.unordered
            and result.status is Status.DONE
            and result.order.endswith(" H")
            and not result.culprits
        ):
            return f"{clean(result.order)} ({status})"
        return f"{clean(result.order)} ({status}) {clean(result.why)}"

    yield style.title.format(clean(view.title))
    untold = sorted((result for result in view.results if not result.narrated), key=lambda r: r.seat)
    for seat, results in groupby(untold, lambda result: result.seat):
        yield section(seat_name(board, seat), bulleted([line(result) for result in results]))
    for panel in view.panels:
        if isinstance(panel, TextPanel):
            yield section(panel.title, bulleted([clean(text) for text in panel.text.splitlines()]))
        elif isinstance(panel, FormPanel) and panel.figures:
            lines = [*map(": ".join, panel.figures), *panel.note.splitlines(), *panel.warning.splitlines()]
            yield section(panel.title, bulleted([clean(text) for text in lines]))
        elif isinstance(panel, TablePanel):
            rows = [[clean(cell) for cell in row] for row in (panel.columns, *panel.rows)]
            yield section(panel.title, _table(rows, markup))


def _table(rows: list[list[str]], markup: Markup) -> str:
    from tabulate import tabulate  # Slow to load, and few reports have a table.

    if markup is Markup.MARKDOWN:
        return tabulate(rows, "firstrow", "github", disable_numparse=True)
    text = indent(tabulate(rows, tablefmt="plain", disable_numparse=True), "  ")
    return f"[code]\n{text}\n[/code]" if markup is Markup.BBCODE else text
