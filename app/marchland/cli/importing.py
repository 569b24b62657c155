"""`marchland import`."""

from pathlib import Path

import click

from marchland.bundled import map_path
from marchland.errors import MarchlandError


@click.command("import")
@click.argument("files", metavar="FILE...", nargs=-1, required=True)
@click.option("-o", "--output", metavar="MAP", required=True, type=Path, help="The map to write.")
@click.option(
    "--layer", "layers", metavar="NAME", multiple=True, help="A layer of provinces; may be repeated."
)
@click.option(
    "--tolerance", metavar="WIDTH", type=float, help="The widest gap to close, in the drawing's units."
)
@click.option("--variant", metavar="NAME", help="Which of a jDip file's variants. Default: the first.")
@click.option("--provinces", metavar="N", type=int, help="GeoJSON: about how many. Default: one a feature.")
@click.option("--powers", metavar="N", type=int, help="GeoJSON: how many to place, or 0. Default: as suits.")
@click.option(
    "--projection", metavar="NAME", help="GeoJSON: conic, azimuthal, miller, mercator or equirectangular."
)
@click.option("--seed", metavar="N", type=click.IntRange(0), default=1, help="GeoJSON: for seas and powers.")
def import_command(
    files: tuple[str, ...],
    output: Path,
    layers: tuple[str, ...],
    tolerance: float | None,
    variant: str | None,
    provinces: int | None,
    powers: int | None,
    projection: str | None,
    seed: int,
) -> None:
    """Make a map from an SVG drawing, a picture, GeoJSON, a jDip variant or a .map file."""
    from marchland.atlas.model import Projection
    from marchland.formats import native
    from marchland.formats.importing import ImportOptions, import_map
    from marchland.world.survey import Wishes

    if projection and projection.lower() not in list(Projection):
        raise MarchlandError(f"no such projection: {projection}; there are {', '.join(Projection)}")
    chosen = Projection(projection.lower()) if projection else None
    options = ImportOptions(layers, tolerance, variant, Wishes(provinces, powers, seed), chosen)
    paths = [map_path(file) for file in files]
    if output.exists() and any(path.exists() and output.samefile(path) for path in paths):
        raise MarchlandError(f"{output}: this is the file to import; give the map another name")
    imported = import_map(paths, options)
    native.write(imported.map, output)
    for note in imported.notes:
        click.echo(f"note: {note.message}", err=True)
    made, used = imported.map.provinces.values(), imported.options
    summary = f"{output}: {len(made)} provinces, {sum(p.supply_centre for p in made)} supply centres"
    if used.layers:
        summary += f" (from {', '.join(used.layers)}; gaps closed up to {used.tolerance:.3g})"
    click.echo(summary, err=True)
