"""Commands that read maps: graph, check and diff."""

import click

from marchland.bundled import map_path
from marchland.formats import graph_json, native


@click.command("graph")
@click.argument("map")
def graph_command(map: str) -> None:
    """Print the board of MAP as JSON."""
    click.echo(graph_json.dumps(native.read(map_path(map))))
