"""Builds the bundled maps from their recipes.

python -m maps.sources.build [NAME...]
"""

from dataclasses import replace
from pathlib import Path

import click
from msgspec.structs import asdict

from maps.sources.toolkit.assemble import assemble
from maps.sources.toolkit.recipe import read_recipe
from marchland.formats import native

SOURCES = Path(__file__).parent
NAMES = sorted(path.parent.name for path in SOURCES.glob("*/borders.toml"))


@click.command(help=__doc__)
@click.argument("names", nargs=-1, type=click.Choice(NAMES))
def main(names: tuple[str, ...]) -> None:
    for name in names or NAMES:
        recipe = read_recipe(SOURCES / name)
        maps = {name: (drawn := assemble(recipe))}
        for other, edition in recipe.editions.items():
            maps[other] = replace(drawn, setup=replace(drawn.setup, **asdict(edition)))
        for stem, map in maps.items():
            path = SOURCES.parent / f"{stem}.svg"
            native.write(map, path)
            click.echo(path)


if __name__ == "__main__":
    main()
