"""Builds the bundled maps from their recipes.

python -m maps.sources.build [NAME...]
"""

from dataclasses import replace
from pathlib import Path

import click
from msgspec.structs import asdict

from maps.sources import dodecodonia
from maps.sources.toolkit.assemble import assemble
from maps.sources.toolkit.recipe import read_recipe
from marchland.atlas.model import Map
from marchland.formats import native

SOURCES = Path(__file__).parent
SCRIPTS = {"dodecodonia": dodecodonia.draw}
"""Invented maps, which have no geography to follow."""
NAMES = sorted([*SCRIPTS, *(path.parent.name for path in SOURCES.glob("*/borders.toml"))])


def _editions(name: str) -> dict[str, Map]:
    if name in SCRIPTS:
        return {name: SCRIPTS[name]()}
    recipe = read_recipe(SOURCES / name)
    maps = {name: (drawn := assemble(recipe))}
    for other, edition in recipe.editions.items():
        maps[other] = replace(drawn, setup=replace(drawn.setup, **asdict(edition)))
    return maps


@click.command(help=__doc__)
@click.argument("names", nargs=-1, type=click.Choice(NAMES))
def main(names: tuple[str, ...]) -> None:
    for name in names or NAMES:
        for stem, map in _editions(name).items():
            path = SOURCES.parent / f"{stem}.svg"
            native.write(map, path)
            click.echo(path)


if __name__ == "__main__":
    main()
