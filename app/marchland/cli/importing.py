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
def import_command(
    files: tuple[str, ...],
    output: Path,
    layers: tuple[str, ...],
    tolerance: float | None,
    variant: str | None,
) -> None:
    """Make a map from an SVG drawing, a picture, a jDip variant or a .map file."""
    from marchland.formats import native
    from marchland.formats.importing import ImportOptions, import_map

    paths = [map_path(file) for file in files]
    if output.exists() and any(path.exists() and output.samefile(path) for path in paths):
        raise MarchlandError(f"{output}: this is the file to import; give the map another name")
    imported = import_map(paths, ImportOptions(layers, tolerance, variant))
    native.write(imported.map, output)
    for note in imported.notes:
        click.echo(f"note: {note.message}", err=True)
    provinces, used = imported.map.provinces.values(), imported.options
    summary = (
        f"{output}: {len(provinces)} provinces, {sum(p.supply_centre for p in provinces)} supply centres"
    )
    if used.layers:
        summary += f" (from {', '.join(used.layers)}; gaps closed up to {used.tolerance:.3g})"
    click.echo(summary, err=True)
