"""`lab`: whether a map is fair, from its board and from games between bots."""

import json
import signal
import sys
import textwrap
import time
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import replace
from functools import partial
from itertools import compress
from pathlib import Path

import click

from marchland import lab
from marchland.atlas.derive import derive
from marchland.atlas.model import Map
from marchland.cli import INTERRUPTED
from marchland.cli.games import pairs
from marchland.cli.maps import read_map
from marchland.cli.printing import print_safely
from marchland.errors import about
from marchland.formats import game as game_file
from marchland.formats.targets import check_target
from marchland.lab import Comparison, Findings, Measure, Plan, Survey, Table
from marchland.lab.plain import comparison_json, survey_json, trial_json

_WIDTH = 110
_LISTED = 10
"""How many provinces, years and games a report names. The CSV files have them all."""
_ALWAYS_COMPARED = (Measure.WINS, Measure.CENTRES, Measure.LENGTH)


@click.command("lab", epilog=lab.CAVEAT)
@click.argument("map")
@click.option(
    "--games", type=click.IntRange(1, lab.MOST_GAMES), default=1000, metavar="N", help="How many; 1,000."
)
@click.option(
    "--seed",
    type=click.IntRange(-(2**63), 2**63 - 1),
    default=1,
    metavar="N",
    help="The same seed gives the same figures; 1.",
)
@click.option(
    "--years",
    type=click.IntRange(1, lab.MOST_YEARS),
    default=20,
    metavar="N",
    help="The survivors draw after so many; 20.",
)
@click.option("--bot", default="quick", help="Who plays every power; quick.")
@click.option("--rules", help="The rule set, if not the map's own.")
@click.option("--option", "options", multiple=True, metavar="KEY=VALUE", help="An option of the rule set.")
@click.option(
    "--workers", type=click.IntRange(min=1), metavar="N", help="How many processes play; one for each core."
)
@click.option("--against", metavar="MAP", help="Also play an earlier version, and say what really differs.")
@click.option("--survey", "survey_only", is_flag=True, help="Play no game: report on the board alone.")
@click.option("--json", "as_json", is_flag=True, help="Print the figures as JSON.")
@click.option(
    "--csv",
    "folder",
    type=click.Path(file_okay=False, writable=True, path_type=Path),
    metavar="FOLDER",
    help="Also save every table there.",
)
@click.option(
    "--save-game",
    type=(click.IntRange(1, lab.MOST_GAMES), click.Path(path_type=Path)),
    metavar="N GAME",
    help="Play only game N, and save it as a game file.",
)
def lab_command(
    map: str,
    games: int,
    seed: int,
    years: int,
    bot: str,
    rules: str | None,
    options: tuple[str, ...],
    workers: int | None,
    against: str | None,
    survey_only: bool,
    as_json: bool,
    folder: Path | None,
    save_game: tuple[int, Path] | None,
) -> None:
    """Have bots play MAP, and report its balance."""
    if save_game and (against or survey_only or as_json or folder):
        raise click.UsageError("--save-game goes with none of --against, --survey, --json and --csv")
    if survey_only and against:
        raise click.UsageError("--against compares games, and --survey plays none")
    drawn = read_map(map)
    plan = Plan(derive(drawn), games, seed, years, rules, bot, pairs(options, "--option"))
    if save_game:
        _save(map, drawn, plan, *save_game)
        return
    with about(map):
        survey = lab.survey(plan.board, rules, plan.options)
    plans = [] if survey_only else [(map, plan)]
    if against:
        plans.append((against, replace(plan, board=derive(read_map(against)))))
    trials = _play(plans, workers)
    findings = trials[0] if trials else None
    comparison = lab.compare(trials[1], trials[0]) if against and trials[1].games else None

    tables = lab.survey_tables(survey)
    tables |= lab.trial_tables(findings) if findings else {}
    tables |= lab.comparison_tables(comparison) if comparison else {}
    if as_json:
        click.echo(_json(survey, findings, comparison))
    else:
        print_safely("\n\n".join(_report(survey, findings, comparison, tables)))
    if not all(trial.complete for trial in trials):
        click.echo("Interrupted: these are the figures of the games that were finished.", err=True)
        sys.exit(INTERRUPTED)
    if folder:
        print_safely(f"{folder}: {len(lab.write_tables(tables, folder))} tables", err=True)


def _save(name: str, drawn: Map, plan: Plan, number: int, game: Path) -> None:
    check_target(game, "game")
    with about(name):
        lab.check_plan(plan)
        session = lab.replay(replace(plan, games=number), number, partial(game_file.new, drawn))
    game_file.write(session, game)
    print_safely(f"{game}: game {number} of seed {plan.seed}", err=True)


# Playing


def _play(plans: Sequence[tuple[str, Plan]], workers: int | None) -> list[Findings]:
    for name, plan in plans:
        with about(name):
            lab.check_plan(plan)
    trials = []
    with _interrupts() as pressed:
        for name, plan in plans:
            with about(name), _Progress(name) as progress:
                trials.append(lab.run_trial(plan, workers, progress, lambda: bool(pressed)))
    if trials and not trials[0].games:
        click.echo("Interrupted before any game was finished.", err=True)
        sys.exit(INTERRUPTED)
    return trials


@contextmanager
def _interrupts() -> Iterator[list[int]]:
    """Meanwhile Ctrl+C is only noted, so that the finished games are not lost."""
    pressed: list[int] = []
    before = signal.signal(signal.SIGINT, lambda number, _: pressed.append(number))
    try:
        yield pressed
    finally:
        signal.signal(signal.SIGINT, before)


class _Progress:
    """A terminal gets one line that is written over; a log gets a line for each tenth."""

    def __init__(self, name: str) -> None:
        self._name = "".join(filter(str.isprintable, Path(name).name))
        self._live = bool(sys.stderr and sys.stderr.isatty())
        self._first: tuple[float, int] | None = None
        self._tenth, self._width = -1, 0

    def __enter__(self) -> "_Progress":
        return self

    def __call__(self, findings: Findings) -> None:
        done, games, now = len(findings.games), findings.plan.games, time.monotonic()
        began, then = self._first = self._first or (now, done)
        line = f"{self._name}: {done:,} of {games:,} games"
        if then < done < games:
            left = (now - began) * (games - done) / (done - then)
            line += f", about {left:.0f} s to go" if left < 100 else f", about {left / 60:.0f} min to go"
        if self._live:
            click.echo(f"\r{line:<{self._width}}", err=True, nl=False)
            self._width = max(self._width, len(line))
        elif 10 * done // games > self._tenth:
            self._tenth = 10 * done // games
            click.echo(line, err=True)

    def __exit__(self, *_: object) -> None:
        if self._width:
            click.echo(f"\r{'':<{self._width + 2}}\r", err=True, nl=False)


# Reporting


def _json(survey: Survey, findings: Findings | None, comparison: Comparison | None) -> str:
    document = trial_json(findings) | {"caveat": lab.CAVEAT} if findings else {}
    document["survey"] = survey_json(survey)
    if comparison:
        document["comparison"] = comparison_json(comparison)
    return json.dumps(document)


def _report(
    survey: Survey, findings: Findings | None, comparison: Comparison | None, tables: Mapping[str, Table]
) -> Iterator[str]:
    yield _section(survey.board.setup.title, lab.survey_summary(survey))
    yield from (_table(tables[key]) for key in ("prospects", "prizes", "chokepoints") if key in tables)
    if findings is None:
        return
    yield from (_table(_thinned(tables[key]), False) for key in ("centres", "eliminations") if key in tables)
    yield _table(tables["attacks"])
    hottest = tables["provinces"]
    yield _table(replace(hottest, title="Most fought over", rows=hottest.rows[:_LISTED]))
    if findings.use:
        names = [findings.board.provinces[id].name or id for id in findings.unused]
        more = f" and {len(names) - 3 * _LISTED} more" * (len(names) > 3 * _LISTED)
        yield _section("Hardly used", [f"{', '.join(names[: 3 * _LISTED]) or 'None'}{more}."])
    yield _table(tables["results"])
    plan, length = findings.plan, findings.length
    how = (
        f"Played by the {plan.bot} bot from seed {plan.seed}. A game lasts {length.value:.1f} "
        f"{findings.period}s ({length.low:.1f}–{length.high:.1f}). {_wins(findings)}"
    )
    yield _section("Verdict", [*findings.verdict, how, lab.CAVEAT])
    if comparison:
        table = tables["differences"]
        shown = (d.real or d.measure in _ALWAYS_COMPARED for d in comparison.differences)
        yield _table(replace(table, rows=tuple(compress(table.rows, shown))))
        yield _section("Against the earlier version", comparison.verdict)


def _wins(findings: Findings) -> str:
    """The number of a game that each power won, to look at."""
    first: dict[str, int] = {}
    for game in findings.games:
        if len(game.winners) == 1:
            first.setdefault(findings.board.powers[game.winners[0]].name, game.number)
    games = ", ".join(f"{number} ({name})" for name, number in list(first.items())[:_LISTED])
    return f"To see a win, give --save-game one of: {games}." if games else ""


def _thinned(table: Table) -> Table:
    """The first years in full, and the later ones ever more thinly."""
    last = len(table.rows) - 1
    kept = sorted({round(last * (n / _LISTED) ** 1.5) for n in range(_LISTED + 1)})
    return table if last <= _LISTED else replace(table, rows=tuple(table.rows[n] for n in kept))


def _section(title: str, paragraphs: Sequence[str]) -> str:
    lines = (textwrap.fill(text, _WIDTH, initial_indent="  ", subsequent_indent="  ") for text in paragraphs)
    return "\n".join([" ".join(title.split()), *lines])


def _table(table: Table, intervals: bool = True) -> str:
    """Figures are set to the right."""
    rows = [[" ".join(cell.split()) for cell in row] for row in (table.columns, *table.texts(intervals))]
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    words = [all(isinstance(cell, str | None) for cell in column) for column in zip(*table.rows, strict=True)]
    lines = (
        "  ".join(
            cell.ljust(width) if left else cell.rjust(width)
            for cell, width, left in zip(row, widths, words, strict=True)
        )
        for row in rows
    )
    return "\n".join([_section(table.title, [table.note]), "", *(f"  {line}".rstrip() for line in lines)])
