"""Commands that read maps: graph, check and diff."""

import json
from pathlib import Path

import click

from marchland.board.diff import differences
from marchland.bundled import is_bundled, map_path
from marchland.cli.common import print_safely
from marchland.errors import MarchlandError
from marchland.exporters import graph_json
from marchland.files import read_bytes
from marchland.formats import native
from marchland.mapmodel.check import Problem, Severity, check
from marchland.mapmodel.derive import derive
from marchland.mapmodel.model import Map


def read_map(name: str | Path, data: bytes | None = None, allow_reshaped: bool = True) -> Map:
    """Read a command's MAP, and warn if a drawing program has reshaped it. `data` is its file, if read."""
    map, reshaped = _read(map_path(name), data)
    if reshaped and not allow_reshaped:
        raise MarchlandError(f"{name}: {reshaped.message} To keep the old ones, use --ignore-errors.")
    if reshaped:
        print_safely(f"warning: {name}: {reshaped.message} The old ones are used.", err=True)
    return map


def _read(path: Path, data: bytes | None = None) -> tuple[Map, Problem | None]:
    data = read_bytes(path) if data is None else data
    if is_bundled(path):
        return native.bundled(data, str(path)), None
    from marchland.formats.native_changes import shape_changes

    map = native.loads(data, str(path))
    if not (changes := shape_changes(data, str(path), map)):
        return map, None
    advice = "To use the new shapes, open the map or run `marchland import --take-shapes`."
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
    """List the problems of MAP. The exit status is 1 if any is an error."""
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
