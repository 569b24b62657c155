"""Reduces Natural Earth's 1:10m shapefiles to the files in `resources/geography`.

    python -m maps.sources.reduce_geography FOLDER

FOLDER holds the shapefiles, at any depth.
"""

import gzip
import json
from collections.abc import Mapping
from pathlib import Path
from typing import NamedTuple

import click
import numpy as np
import shapefile  # type: ignore[import-untyped]
import shapely
from shapely.geometry import mapping, shape
from shapely.geometry.base import BaseGeometry

from marchland.atomic_write import write_atomic
from marchland.bundled import resource

DECIMALS = 3


class Layer(NamedTuple):
    source: str
    tolerance: float
    """In degrees."""
    properties: Mapping[str, str]
    """Our name for each of Natural Earth's fields that we keep."""
    coverage: bool = False
    """Neighbours share their borders, and must still do so afterwards."""
    only: tuple[str, ...] = ()
    """The classes of feature to keep, if not all."""
    encoding: str = "utf-8"


LAYERS = {
    "land": Layer("ne_10m_land", 0.008, {}),
    "lakes": Layer("ne_10m_lakes", 0.02, {"name": "name", "kind": "featurecla", "rank": "scalerank"}),
    "rivers": Layer("ne_10m_rivers_lake_centerlines", 0.025, {"name": "name_en", "rank": "scalerank"}),
    "ranges": Layer(
        "ne_10m_geography_regions_polys", 0.05, {"name": "NAME_EN", "rank": "SCALERANK"}, only=("Range/mtn",)
    ),
    "areas": Layer(
        "ne_10m_geography_regions_polys",
        0.1,
        {"name": "NAME_EN", "kind": "FEATURECLA"},
        only=("Continent", "Island", "Island group", "Pen/cape", "Peninsula", "Geoarea", "Desert"),
    ),
    "cities": Layer(
        "ne_10m_populated_places_simple",
        0,
        {"name": "name", "rank": "scalerank", "people": "pop_max", "capital": "adm0cap"},
        encoding="cp1252",
    ),
    "seas": Layer(
        "ne_10m_geography_marine_polys",
        0.05,
        {"name": "name", "kind": "featurecla", "rank": "scalerank"},
        coverage=True,
    ),
    "regions": Layer(
        "ne_10m_admin_1_states_provinces_lakes",
        0.03,
        {"name": "name", "english": "name_en", "group": "region", "country": "admin", "code": "adm0_a3"},
        coverage=True,
    ),
}


def _tidy(geometry: BaseGeometry) -> BaseGeometry:
    valid = shapely.make_valid(geometry, method="structure", keep_collapsed=False)
    return shapely.transform(shapely.set_precision(valid, 10**-DECIMALS), lambda xy: np.round(xy, DECIMALS))


def reduced(layer: Layer, path: Path) -> bytes:
    """The layer as GeoJSON, one feature a line."""
    with shapefile.Reader(path, encoding=layer.encoding) as reader:
        rows = [row for row in reader.iterShapeRecords() if row.shape.points]
    rows = [row for row in rows if not layer.only or row.record["FEATURECLA"] in layer.only]
    shapes = [shape(row.shape) for row in rows]
    simplify = shapely.coverage_simplify if layer.coverage else shapely.simplify
    lines = []
    for row, simple in zip(rows, simplify(shapes, layer.tolerance), strict=True):
        geometry = _tidy(simple)
        if not geometry.is_empty:
            properties = {ours: row.record[theirs] for ours, theirs in layer.properties.items()}
            feature = {"type": "Feature", "properties": properties, "geometry": mapping(geometry)}
            lines.append(json.dumps(feature, ensure_ascii=False, separators=(",", ":")))
    return ('{"type":"FeatureCollection","features":[\n' + ",\n".join(lines) + "\n]}\n").encode()


@click.command(help=__doc__)
@click.argument("folder", type=click.Path(exists=True, file_okay=False, path_type=Path))
def main(folder: Path) -> None:
    for name, layer in LAYERS.items():
        source = next(folder.rglob(f"{layer.source}.shp"), None)
        if source is None:
            raise click.UsageError(f"{folder} has no {layer.source}.shp")
        packed = gzip.compress(reduced(layer, source), mtime=0)
        write_atomic(resource("geography", f"{name}.geojson.gz"), packed)
        click.echo(f"{name}: {len(packed) / 1e6:.2f} MB")


if __name__ == "__main__":
    main()
