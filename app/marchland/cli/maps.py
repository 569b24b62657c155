"""Commands that read maps: graph, check and diff."""

import json
from pathlib import Path

import click

from marchland.atlas.check import Problem, Severity, check
from marchland.atlas.derive import derive
from marchland.atlas.model import Map
from marchland.board.diff import differences
from marchland.bundled import is_bundled, map_path
from marchland.cli.printing import print_safely
from marchland.files import read_bytes
from marchland.formats import graph_json, native


def read_map(name: str | Path, data: bytes | None = None) -> Map:
    """A command's MAP, with a warning if its picture no longer shows it. `data` is for one already read."""
    map, reshaped = _read(map_path(name), data)
    if reshaped:
        print_safely(f"warning: {name}: {reshaped.message}", err=True)
    return map


def _read(path: Path, data: bytes | None = None) -> tuple[Map, Problem | None]:
    data = read_bytes(path) if data is None else data
    map = native.loads(data, str(path))
    if is_bundled(path):
        return map, None
    from marchland.formats.native_changes import shape_changes

    if not (changes := shape_changes(data, str(path), map)):
        return map, None
    advice = "The map's data is used; to take the shapes, open it or use `marchland import --take-shapes`."
    return map, Problem(Severity.WARNING, "reshaped", f"{changes.summary} {advice}", changes.provinces)


@click.command("graph")
@click.argument("map")
def graph_command(map: str) -> None:
    """Print the board of MAP as JSON."""
    click.echo(graph_json.dumps(read_map(map)))


@click.command("check")
@click.argument("map")
@click.option("--json", "as_json", is_flag=True, help="Print the list as JSON.")
def check_command(map: str, as_json: bool) -> None:
    """List the problems of MAP. Exits with 1 if any is an error."""
    drawn, reshaped = _read(map_path(map))
    problems = [*check(drawn), *([reshaped] if reshaped else [])]
    if as_json:
        keys = ("severity", "code", "message", "provinces")
        click.echo(
            json.dumps([{key: getattr(problem, key) for key in keys} for problem in problems], indent=1)
        )
    else:
        for problem in problems:
            print_safely(f"{problem.severity}: {problem.message} [{problem.code}]")
        if not problems:
            click.echo("No problems.", err=True)
    if any(problem.severity is Severity.ERROR for problem in problems):
        raise SystemExit(1)


@click.command("diff")
@click.argument("old", metavar="MAP")
@click.argument("new", metavar="MAP")
def diff_command(old: str, new: str) -> None:
    """List the links and facts that differ between two maps."""
    lines = differences(derive(read_map(old)), derive(read_map(new)))
    print_safely("\n".join(lines) or "No differences.", err=not lines)
