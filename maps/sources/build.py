"""Builds the bundled maps from their recipes.

python -m maps.sources.build [NAME...]
"""

from dataclasses import replace
from pathlib import Path

import click
from msgspec.structs import asdict

from maps.sources import dodecodonia
from maps.sources.toolkit.assemble import assemble
from maps.sources.toolkit.recipe import Edition, read_recipe
from marchland.formats import native
from marchland.mapmodel.decorations import Cartouche
from marchland.mapmodel.model import Map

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
        maps[other] = edition_of(drawn, edition)
    return maps


def edition_of(map: Map, edition: Edition) -> Map:
    facts = asdict(edition)
    subtitle, look = facts.pop("subtitle"), replace(map.look, unit_set=facts.pop("unit_set"))
    things = (replace(t, subtitle=subtitle) if isinstance(t, Cartouche) else t for t in map.decorations)
    return replace(map, setup=replace(map.setup, **facts), look=look, decorations=tuple(things))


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
