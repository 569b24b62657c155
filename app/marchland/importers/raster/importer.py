"""Tracing a picture made of pixels into a map."""

from collections.abc import Collection, Mapping
from dataclasses import replace
from pathlib import PurePath

import numpy as np
import shapely
from PIL import Image
from shapely import Polygon

from marchland import limits
from marchland.board import Province, Setup, Terrain
from marchland.errors import MarchlandError
from marchland.files import read_bytes
from marchland.importers import ocr, topology
from marchland.importers.coasts import add_canals
from marchland.importers.raster import notes as problems
from marchland.importers.raster.cells import Cells, find_cells, has_marks
from marchland.importers.raster.image_file import at_working_size, open_picture
from marchland.importers.raster.names import name_provinces
from marchland.importers.raster.names_picture import lay_over, open_names, without_words
from marchland.importers.raster.pixels import Labels, to_yuv
from marchland.importers.raster.reading import read_all
from marchland.importers.raster.regions import Region
from marchland.importers.raster.terrain import Kind
from marchland.importers.raster.tracing import Outline, Tracing, find_outline, trace
from marchland.importers.result import Imported, ImportOptions, Note, Source
from marchland.importers.sea_guessing import guess_seas
from marchland.importers.topology import corner_notes
from marchland.mapgen.inputs import Progress
from marchland.mapmodel.build import arcs_from_shapes
from marchland.mapmodel.cells import lines_between
from marchland.mapmodel.coasts import coasts
from marchland.mapmodel.index import index_of
from marchland.mapmodel.model import LAKE, SCENERY, Artwork, Cover, Ground, Layout, Map, Point
from marchland.mapmodel.naming import placeholder
from marchland.mapmodel.shapes import ground_at, on_grid, polygons, shapes
from marchland.mapmodel.topology import node_lines

_MAX_CELLS = 30_000
_MAX_NOISE = 9
"""In YUV: how far the median pixel may be from the colour of its cell."""
_USUAL_GAP, _WIDEST_GAP = 1 / 50, 1 / 20
"""As fractions of the picture's longer side."""
_GRID = 10
"""Grid steps per pixel of the file."""
_TERRAINS = {Kind.LAND: Terrain.LAND, Kind.SEA: Terrain.SEA, Kind.IMPASSABLE: Terrain.IMPASSABLE}
_SHORTEST_BORDER = 0.025
"""As a fraction of a typical province's width."""
_INSHORE_ISLET = 0.1
"""As a fraction of a typical province's area."""
_WHAT_WORKS = "tracing needs provinces in flat colours, or with lines between them"

# In pixels of the file or of the working picture, whichever are larger.
_SMOOTHING = 1.8
_DETAIL = 0.6


def import_picture(data: bytes, source: str, options: ImportOptions, progress: Progress) -> Imported:
    picture, names = open_picture(data, source), None
    if path := options.names_picture:
        names = open_names(read_bytes(path), str(path), picture.image.size)
    side = max(picture.image.size)
    asked = _USUAL_GAP * side if options.tolerance is None else options.tolerance
    tolerance = round(min(asked, _WIDEST_GAP * side))
    outline = _outline(picture.image, names, tolerance, source, progress)
    if not 2 <= len(outline.graph) <= limits.TRACED_PATCHES:
        found = "no borders" if len(outline.graph) < 2 else f"{len(outline.graph):,} patches of colour"
        raise MarchlandError(f"{source}: found {found}; {_WHAT_WORKS}")

    progress(0.8, "Telling sea from land")
    tracing = trace(outline)
    if len(tracing.graph) < 2:
        raise MarchlandError(f"{source}: found fewer than two provinces; {_WHAT_WORKS}")
    progress(0.85, "Smoothing the borders")
    map, notes = _make_map(tracing, picture.image.size)
    if len(map.provinces) < 2:
        raise MarchlandError(f"{source}: found fewer than two provinces; {_WHAT_WORKS}")
    shown, name = lay_over(picture, names) if names else picture, PurePath(source)
    reference = Artwork(name.name, shown.data, shown.media_type, (0, 0, *map.size), 0.4, reference=True)
    map = replace(map, setup=Setup(title=name.stem), artwork=(reference,))
    return Imported(map, tuple(notes), replace(options, tolerance=tolerance), kind=Source.PICTURE)


def _outline(
    image: Image.Image, names: Image.Image | None, tolerance: float, source: str, progress: Progress
) -> Outline:
    """Find the picture's regions and its lettering."""
    working = at_working_size(image)
    gap = tolerance * working.width / image.width
    progress(0.05, "Finding the colours")

    def reading(done: float, step: str) -> None:
        progress(0.15 + 0.6 * done, step)

    if names:
        ground, whole, lines = without_words(working, names, reading)
        return find_outline(_cells(ground, gap, source), lines, gap, np.asarray(whole))
    cells = _cells(working, gap, source)
    is_legible = ocr.is_installed() and has_marks(cells)
    return find_outline(cells, read_all(image, working.size, reading) if is_legible else (), gap)


def _cells(image: Image.Image, gap: float, source: str) -> Cells:
    cells = find_cells(np.asarray(image), gap)
    noise = to_yuv(cells.rgb[::4, ::4] - cells.colours[cells.labels[::4, ::4]])
    if len(cells.colours) > _MAX_CELLS or np.median(np.linalg.norm(noise, axis=2)) > _MAX_NOISE:
        raise MarchlandError(f"{source}: seems to be a photograph or a pattern; {_WHAT_WORKS}")
    return cells


def _make_map(tracing: Tracing, pixels: Point) -> tuple[Map, list[Note]]:
    labels, regions = tracing.graph.labels(), list(tracing.graph)
    size, zoom = (pixels[0] * _GRID, pixels[1] * _GRID), labels.shape[1] / pixels[0]
    pixel = _GRID / zoom
    grounds, provinces = _grounds(tracing.kinds, tracing.owners, _INSHORE_ISLET * tracing.typical_area)
    faces = _trace_faces(labels, size, max(1, zoom))
    arcs = arcs_from_shapes(size, [(face, grounds[regions[label]]) for face, label in faces], SCENERY)
    shortest = _SHORTEST_BORDER * np.sqrt(tracing.typical_area) * pixel
    arcs, corners = topology.collapse_short_borders(topology.remove_slivers(arcs, 2 * pixel), shortest, ())
    provinces = {id: province for id, province in provinces.items() if id in index_of(arcs).by_outline}
    map = Map(size, arcs, provinces, Setup(), _GRID)
    if len(provinces) < 2:
        return map, []

    map = _add_centres(map, tracing, grounds, pixel)
    map, sea_notes = (map, []) if Kind.SEA in tracing.kinds.values() else guess_seas(map)
    read = {grounds[region].province: label for region, label in tracing.names.items()}
    map, ids, name_notes = name_provinces(map, read)
    homes = {region: ids.get(ground.province) for region, ground in grounds.items()}
    map, canal_notes = _join_coasts(map, {homes[owner] for owner in tracing.owners.values()})
    return map, [
        *(note._replace(provinces=tuple(ids[id] for id in note.provinces)) for note in sea_notes),
        *problems.tracing_notes(map, tracing, homes, pixel),
        *name_notes,
        *canal_notes,
        *corner_notes(map, corners),
    ]


def _grounds(
    kinds: Mapping[Region, Kind], owners: Mapping[Region, Region], islet: float
) -> tuple[dict[Region, Ground], dict[str, Province]]:
    grounds, provinces = {}, dict[str, Province]()
    for region, kind in kinds.items():
        if kind in _TERRAINS and region not in owners:
            new = placeholder(_TERRAINS[kind], provinces)
            provinces[new.id], grounds[region] = new, Ground(new.id)
    for region, owner in owners.items():
        grounds[region] = Ground(
            grounds[owner].province, Cover.OWN if kinds[region] is Kind.LAND else Cover.WATER
        )
    for region in [region for region in kinds if region not in grounds]:
        # An islet or a pond belongs to the one province round it, and so makes no coast or hole.
        is_lake, around = kinds[region] is Kind.LAKE, list(region.borders)
        grounds[region] = LAKE if is_lake else SCENERY
        host = around[0] if len(around) == 1 and region.area < around[0].area / 4 else None
        if not host and not is_lake:
            # An islet that touches the shore would otherwise break it into two coasts.
            seas = [other for other in around if kinds[other] is Kind.SEA and region.area < other.area / 4]
            is_inshore = any(kinds[other] is Kind.LAND for other in around) and region.area < islet
            host = max(seas, key=lambda sea: region.borders[sea].length) if seas and is_inshore else None
        if host and kinds[host] is (Kind.LAND if is_lake else Kind.SEA):
            cover = Cover.WATER if is_lake else Cover.OWN if host in owners else Cover.LAND
            grounds[region] = Ground(grounds[host].province, cover)
    return grounds, provinces


def _join_coasts(map: Map, joined: Collection[str | None]) -> tuple[Map, list[Note]]:
    """Add a canal to each province whose own water splits its coast."""
    notes = []
    for id in [id for id in map.provinces if id in joined]:
        if water := shapes(map).get(Ground(id, Cover.WATER)):
            middle = on_grid(water.point_on_surface())
            notes.append(Note(f"{map.provinces[id].name} was given the water inside it.", (id,), middle))
            if len(apart := coasts(map, id)) > 1:
                map = add_canals(map, id, apart)
    return map, notes


def _add_centres(map: Map, tracing: Tracing, grounds: Mapping[Region, Ground], pixel: float) -> Map:
    provinces, layouts = dict(map.provinces), {}
    for dot, land in tracing.dots.items():
        id, at = land and grounds[land].province, on_grid((dot.x * pixel, dot.y * pixel))
        if id in provinces and provinces[id].terrain is Terrain.LAND:
            provinces[id] = replace(provinces[id], supply_centre=True)
            if ground_at(map, at).province == id:
                layouts[id] = Layout(centre=at)
    return replace(map, provinces=provinces, layouts=layouts)


def _trace_faces(labels: Labels, size: Point, coarseness: float) -> list[tuple[Polygon, int]]:
    """Return faces that cover the page, each with its label.

    `coarseness` is how much the picture was enlarged.
    """
    scale = np.divide(size, labels.shape[::-1])
    smooth = [
        shapely.LineString(line * scale) for line in lines_between(labels, _SMOOTHING * coarseness**0.7)
    ]
    plain = shapely.simplify(shapely.multilinestrings(smooth), _DETAIL * coarseness**0.5 * scale[0])
    faces = polygons(shapely.polygonize(node_lines([shapely.box(0, 0, *size).boundary, plain])))
    middles = shapely.get_coordinates(shapely.maximum_inscribed_circle(faces, scale[0]))[::2]
    x, y = (middles / scale).astype(int).clip(0, np.subtract(labels.shape[::-1], 1)).T
    return list(zip(faces, labels[y, x].tolist(), strict=True))
