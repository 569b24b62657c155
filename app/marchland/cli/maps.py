"""Commands that read maps: graph, check and diff."""

import json

import click

from marchland.atlas.check import Severity, check
from marchland.atlas.derive import derive
from marchland.board.diff import differences
from marchland.bundled import map_path
from marchland.formats import graph_json, native


@click.command("graph")
@click.argument("map")
def graph_command(map: str) -> None:
    """Print the board of MAP as JSON."""
    click.echo(graph_json.dumps(native.read(map_path(map))))


@click.command("check")
@click.argument("map")
@click.option("--json", "as_json", is_flag=True, help="Print the list as JSON.")
def check_command(map: str, as_json: bool) -> None:
    """List the problems of MAP. Exits with 1 if any is an error."""
    problems = check(native.read(map_path(map)))
    if as_json:
        keys = ("severity", "code", "message", "provinces")
        click.echo(
            json.dumps([{key: getattr(problem, key) for key in keys} for problem in problems], indent=1)
        )
    else:
        for problem in problems:
            click.echo(f"{problem.severity}: {problem.message} [{problem.code}]")
        if not problems:
            click.echo("No problems.", err=True)
    if any(problem.severity is Severity.ERROR for problem in problems):
        raise SystemExit(1)


@click.command("diff")
@click.argument("old", metavar="MAP")
@click.argument("new", metavar="MAP")
def diff_command(old: str, new: str) -> None:
    """List the links and facts that differ between two maps."""
    lines = differences(derive(native.read(map_path(old))), derive(native.read(map_path(new))))
    click.echo("\n".join(lines) or "No differences.", err=not lines)
