"""`lab`: whether a map is fair, from its board and from games between bots."""

import json
import signal
import sys
import textwrap
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import replace
from functools import partial
from itertools import compress
from pathlib import Path
from typing import ParamSpec

import click
from tabulate import tabulate

from marchland import lab
from marchland.cli import INTERRUPTED
from marchland.cli.common import force_option, print_safely
from marchland.cli.games import pairs
from marchland.cli.maps import read_map
from marchland.errors import about
from marchland.formats import game as game_file
from marchland.lab import Comparison, Measure, Survey, Table, TrialResults, TrialSettings, lines
from marchland.lab.json_output import comparison_json, survey_json, trial_json
from marchland.mapmodel.derive import derive
from marchland.mapmodel.model import Map
from marchland.overwriting import check_overwrite, write_exports
from marchland.wording import counted

_P = ParamSpec("_P")
_WIDTH = 110
_LISTED = 10
"""How many provinces, years and games a report names. The CSV files have them all."""
_ALWAYS_COMPARED = (Measure.WINS, Measure.CENTRES, Measure.LENGTH)


def trial_options(command: Callable[_P, None]) -> Callable[_P, None]:
    """How the bots' games are played. `balance` takes these too."""
    command = click.option(
        "--workers",
        type=click.IntRange(min=1),
        metavar="N",
        help="How many processes play. Default: one per core.",
    )(command)
    command = click.option("--bot", default="quick", help="The bot that plays every power. Default: quick.")(
        command
    )
    command = click.option(
        "--years",
        type=click.IntRange(1, lab.MOST_YEARS),
        default=20,
        metavar="N",
        help="A game ends after N years. Default: 20.",
    )(command)
    return click.option(
        "--seed",
        type=click.IntRange(-(2**63), 2**63 - 1),
        default=1,
        metavar="N",
        help="Another seed plays other games. Default: 1.",
    )(command)


@click.command("lab", epilog=lab.CAVEAT)
@click.argument("map")
@click.option(
    "--games",
    type=click.IntRange(1, lab.MOST_GAMES),
    default=1000,
    metavar="N",
    help="How many games to play. Default: 1,000.",
)
@trial_options
@click.option("--no-deals", is_flag=True, help="Have every bot fight alone.")
@click.option("--rules", help="The rule set, if not the map's own.")
@click.option("--option", "options", multiple=True, metavar="KEY=VALUE", help="An option of the rule set.")
@click.option("--against", metavar="MAP", help="Also play an earlier version, and compare the two.")
@click.option("--survey", "survey_only", is_flag=True, help="Play no game: report on the board alone.")
@click.option("--stalemates", is_flag=True, help="Play no game: search for stalemate lines.")
@click.option(
    "--seconds",
    type=click.IntRange(1, 10**6),
    metavar="N",
    help=f"The time limit of --stalemates. Default: {lines.SECONDS}.",
)
@click.option("--without", metavar="KINDS", help="Unit kinds that --stalemates leaves out, such as P,Q.")
@click.option("--json", "as_json", is_flag=True, help="Print the figures as JSON.")
@click.option(
    "--csv",
    "folder",
    type=click.Path(file_okay=False, writable=True, path_type=Path),
    metavar="FOLDER",
    help="Also save every table as a CSV file in FOLDER.",
)
@click.option(
    "--save-game",
    type=(click.IntRange(1, lab.MOST_GAMES), click.Path(path_type=Path)),
    metavar="N GAME",
    help="Play only game N, and save it as a game file.",
)
@force_option
def lab_command(
    map: str,
    games: int,
    seed: int,
    years: int,
    bot: str,
    no_deals: bool,
    rules: str | None,
    options: tuple[str, ...],
    workers: int | None,
    against: str | None,
    survey_only: bool,
    stalemates: bool,
    seconds: int | None,
    without: str | None,
    as_json: bool,
    folder: Path | None,
    save_game: tuple[int, Path] | None,
    force: bool,
) -> None:
    """Have bots play MAP, and report its balance."""
    if save_game and (against or survey_only or as_json or folder):
        raise click.UsageError("--save-game cannot be used with --against, --survey, --json or --csv")
    if survey_only and against:
        raise click.UsageError("--against cannot be used with --survey, which plays no games")
    if stalemates and (save_game or against or survey_only):
        raise click.UsageError("--stalemates cannot be used with --save-game, --against or --survey")
    if not stalemates and (seconds or without):
        raise click.UsageError("--seconds and --without are for --stalemates")
    drawn = read_map(map)
    plan = TrialSettings(
        derive(drawn), games, seed, years, rules, bot, pairs(options, "--option"), not no_deals
    )
    if stalemates:
        _stalemates(map, plan, without or "", seconds or lines.SECONDS, workers, as_json, folder, force)
        return
    if save_game:
        _save(map, drawn, plan, *save_game, force)
        return
    with about(map):
        survey = lab.survey(plan.board, rules, plan.options)
    plans = [] if survey_only else [(map, plan)]
    if against:
        plans.append((against, replace(plan, board=derive(read_map(against)))))
    if folder:
        names = [
            *lab.survey_tables(survey),
            *lab.TRIAL_TABLES * bool(plans),
            *["differences"] * bool(against),
        ]
        check_overwrite([folder / f"{name}.csv" for name in names], force)
    trials = _play(plans, workers)
    results = trials[0] if trials else None
    comparison = lab.compare(trials[1], trials[0]) if against and trials[1].games else None

    tables = lab.survey_tables(survey)
    tables |= lab.trial_tables(results) if results else {}
    tables |= lab.comparison_tables(comparison) if comparison else {}
    if as_json:
        click.echo(_json(survey, results, comparison))
    else:
        print_safely("\n\n".join(_report(survey, results, comparison, tables)))
    if not all(trial.complete for trial in trials):
        click.echo("Interrupted: these are the figures of the games that were finished.", err=True)
        sys.exit(INTERRUPTED)
    if folder:
        write_exports({folder / f"{name}.csv": table.csv() for name, table in tables.items()}, force, folder)
        print_safely(f"{folder}: {len(tables)} tables", err=True)


def _save(name: str, drawn: Map, plan: TrialSettings, number: int, game: Path, force: bool) -> None:
    with about(name):
        lab.check_settings(plan)
        session = lab.replay(replace(plan, games=number), number, partial(game_file.new, drawn))
    game_file.write(session, game, force=force)
    print_safely(f"{game}: game {number} of seed {plan.seed}", err=True)


def _stalemates(
    name: str,
    plan: TrialSettings,
    without: str,
    seconds: int,
    workers: int | None,
    as_json: bool,
    folder: Path | None,
    force: bool,
) -> None:
    """Each line is announced on standard error as it is found."""
    files, told = [folder / "stalemates.csv"] if folder else [], set[object]()
    check_overwrite(files, force)

    def announce(found: lines.Stalemates) -> None:
        for line in found.lines:
            if line not in told:
                told.add(line)
                step = f"Search {found.searches} of {found.planned}"
                print_safely(f"{step}: {lines.line_summary(found.board, line)}", err=True)

    with about(name), _interrupts() as pressed:
        found = lines.find_stalemates(
            plan.board,
            plan.rules,
            plan.options,
            without=without.upper().replace(",", " ").split(),
            seconds=seconds,
            workers=workers,
            progress=announce,
            cancelled=lambda: bool(pressed),
        )
    if as_json:
        click.echo(json.dumps(lines.lines_json(found)))
    else:
        sections = [
            _section(
                lines.line_summary(found.board, line),
                [f"Orders: {', '.join(map(str, line.orders))}", f"Centres: {' '.join(line.centres)}"],
            )
            for line in found.lines
        ]
        print_safely("\n\n".join([*sections, _section("Stalemate lines", found.verdict)]))
    if pressed:
        click.echo("Interrupted: these are the lines that were found so far.", err=True)
        sys.exit(INTERRUPTED)
    if folder:
        write_exports(dict.fromkeys(files, lines.lines_table(found).csv()), force, folder)


# Playing


def _play(plans: Sequence[tuple[str, TrialSettings]], workers: int | None) -> list[TrialResults]:
    for name, plan in plans:
        with about(name):
            lab.check_settings(plan)
    with _interrupts() as pressed:
        trials = [_run_trial(name, plan, workers, lambda: bool(pressed)) for name, plan in plans]
    if trials and not trials[0].games:
        click.echo("Interrupted before any game was finished.", err=True)
        sys.exit(INTERRUPTED)
    return trials


@contextmanager
def _interrupts() -> Iterator[list[int]]:
    """In this block Ctrl+C is only recorded, so that the finished games are not lost."""
    pressed: list[int] = []
    before = signal.signal(signal.SIGINT, lambda number, _: pressed.append(number))
    try:
        yield pressed
    finally:
        signal.signal(signal.SIGINT, before)


def _run_trial(
    name: str, plan: TrialSettings, workers: int | None, cancelled: Callable[[], bool]
) -> TrialResults:
    title = "".join(filter(str.isprintable, Path(name).name))
    label = f"{title}: playing {counted(plan.games, 'game')}"
    with (
        about(name),
        click.progressbar(length=plan.games, label=label, show_pos=True, file=sys.stderr) as bar,
    ):

        def show(results: TrialResults) -> None:
            bar.update(len(results.games) - bar.pos)

        show(results := lab.run_trial(plan, workers, show, cancelled))
    return results


# Reporting


def _json(survey: Survey, results: TrialResults | None, comparison: Comparison | None) -> str:
    document = trial_json(results) | {"caveat": lab.CAVEAT} if results else {}
    document["survey"] = survey_json(survey)
    if comparison:
        document["comparison"] = comparison_json(comparison)
    return json.dumps(document)


def _report(
    survey: Survey, results: TrialResults | None, comparison: Comparison | None, tables: Mapping[str, Table]
) -> Iterator[str]:
    yield _section(survey.board.setup.title, lab.survey_summary(survey))
    yield from (_table(tables[key]) for key in ("prospects", "prizes", "chokepoints") if key in tables)
    if results is None:
        return
    yield from (_table(_thinned(tables[key]), False) for key in ("centres", "eliminations") if key in tables)
    yield _table(tables["attacks"])
    hottest = tables["provinces"]
    yield _table(replace(hottest, title="Most fought over", rows=hottest.rows[:_LISTED]))
    if results.use:
        names = [results.board.provinces[id].name or id for id in results.unused]
        more = f" and {len(names) - 3 * _LISTED} more" * (len(names) > 3 * _LISTED)
        yield _section("Hardly used", [f"{', '.join(names[: 3 * _LISTED]) or 'None'}{more}."])
    yield _table(tables["results"])
    plan, length = results.plan, results.length
    alone = "" if plan.deals else ", with no deals,"
    how = (
        f"Played by the {plan.bot} bot{alone} from seed {plan.seed}. A game lasts {length.value:.1f} "
        f"{results.period}s ({length.low:.1f}–{length.high:.1f}). {_wins(results)}"
    )
    yield _section("Verdict", [*results.verdict, how, lab.CAVEAT])
    if comparison:
        table = tables["differences"]
        shown = (d.real or d.measure in _ALWAYS_COMPARED for d in comparison.differences)
        yield _table(replace(table, rows=tuple(compress(table.rows, shown))))
        yield _section("Against the earlier version", comparison.verdict)


def _wins(results: TrialResults) -> str:
    """The number of a game that each power won, to look at."""
    first: dict[str, int] = {}
    for game in results.games:
        if len(game.winners) == 1:
            first.setdefault(results.board.powers[game.winners[0]].name, game.number)
    games = ", ".join(f"{number} ({name})" for name, number in list(first.items())[:_LISTED])
    return f"Games that were won, to look at with --save-game: {games}." if games else ""


def _thinned(table: Table) -> Table:
    """Only some of the years: all the early ones, and fewer of the later."""
    last = len(table.rows) - 1
    kept = sorted({round(last * (n / _LISTED) ** 1.5) for n in range(_LISTED + 1)})
    return table if last <= _LISTED else replace(table, rows=tuple(table.rows[n] for n in kept))


def _section(title: str, paragraphs: Sequence[str]) -> str:
    filled = (textwrap.fill(text, _WIDTH, initial_indent="  ", subsequent_indent="  ") for text in paragraphs)
    return "\n".join([" ".join(title.split()), *filled])


def _table(table: Table, intervals: bool = True) -> str:
    """Figures are set to the right."""
    rows = [[" ".join(cell.split()) for cell in row] for row in (table.columns, *table.texts(intervals))]
    words = [all(isinstance(cell, str | None) for cell in column) for column in zip(*table.rows, strict=True)]
    sides = ["left" if is_text else "right" for is_text in words]
    text = tabulate(rows, tablefmt="plain", disable_numparse=True, colalign=sides)
    return "\n".join([_section(table.title, [table.note]), "", textwrap.indent(text, "  ")])
