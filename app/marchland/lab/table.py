"""A table of figures, to read or to load into a spreadsheet."""

from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path

from marchland.game.report import delimited
from marchland.lab.figures import Estimate
from marchland.storing import make_folder, write_together

Cell = str | int | float | Estimate | None


class Share(float):
    """A number from 0 to 1 that is shown as a percentage."""


class Shares(Estimate):
    """An estimate that is shown in percentages."""


class Change(float):
    """A difference, which is shown with its sign."""


class ShareChange(float):
    """A difference of two shares, which is shown in points."""


class Odds(float):
    """The outcome of a test, which is shown to three places."""


@dataclass(frozen=True)
class Table:
    title: str
    note: str
    """How to read it."""
    columns: tuple[str, ...]
    rows: tuple[tuple[Cell, ...], ...]
    keys: tuple[str, ...]
    """What each row is about: the id of a power or a province, the number of a game, or a year."""

    def texts(self, intervals: bool = True) -> tuple[tuple[str, ...], ...]:
        return tuple(tuple(_text(cell, intervals) for cell in row) for row in self.rows)

    def csv(self) -> bytes:
        """An estimate takes three columns, and a share is a number from 0 to 1."""
        wide = {n for row in self.rows for n, cell in enumerate(row) if isinstance(cell, Estimate)}
        heading = [
            f"{name}{end}"
            for n, name in enumerate(self.columns)
            for end in (("", " low", " high") if n in wide else ("",))
        ]
        text = delimited([heading, *(list(_plain(row, wide)) for row in self.rows)])
        return text.encode("utf-8" if text.isascii() else "utf-8-sig")


def write_tables(tables: Mapping[str, Table], folder: Path) -> list[Path]:
    """KEY.csv for each, in a folder that is made if need be."""
    make_folder(folder)
    files = {folder / f"{key}.csv": table.csv() for key, table in tables.items()}
    write_together(files)
    return list(files)


def _text(cell: Cell, intervals: bool) -> str:
    match cell:
        case Shares(value, low, high):
            return f"{value:.1%}" + f" ({100 * low:.1f}–{100 * high:.1f})" * intervals
        case Estimate(value, low, high):
            return f"{value:.1f}" + f" ({low:.1f}–{high:.1f})" * intervals
        case Share():
            return f"{cell:.1%}"
        case Change():
            return f"{cell:+z.1f}"
        case ShareChange():
            return f"{100 * cell:+z.1f} pts"
        case Odds():
            return f"{cell:.3f}" if cell >= 0.001 else "< 0.001"
        case float():
            return f"{cell:.1f}"
        case _:
            return "" if cell is None else str(cell)


def _plain(row: tuple[Cell, ...], wide: Collection[int]) -> Iterator[str]:
    for n, cell in enumerate(row):
        for part in cell if isinstance(cell, Estimate) else (cell, None, None) if n in wide else (cell,):
            if isinstance(part, float):
                yield f"{part:z.6f}".rstrip("0").rstrip(".")
            else:
                yield "" if part is None else str(part)
