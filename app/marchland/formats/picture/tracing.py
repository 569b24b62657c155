"""The steps from a picture to a map."""

from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import replace
from pathlib import PurePath

import numpy as np

from marchland.atlas.build import arcs_from_shapes
from marchland.atlas.index import index_of
from marchland.atlas.model import LAKE, SCENERY, Artwork, Cover, Ground, Layout, Map
from marchland.atlas.naming import placeholder
from marchland.atlas.shapes import ground_at, on_grid
from marchland.board import Province, Setup, Terrain
from marchland.errors import MarchlandError
from marchland.formats.drawing import tidy
from marchland.formats.drawing.reading import Imported, ImportOptions, Progress, Source, corner_notes
from marchland.formats.drawing.regions import Note
from marchland.formats.picture.dots import find_dots
from marchland.formats.picture.fills import find_cells
from marchland.formats.picture.merging import Patch, Patchwork
from marchland.formats.picture.outlines import outlines
from marchland.formats.picture.pixels import at_working_size, open_picture
from marchland.formats.picture.terrain import Kind, kinds_of

MAX_PROVINCES = 2000
_MOST_CELLS = 30_000
_GRID = 10
_TERRAINS = {Kind.LAND: Terrain.LAND, Kind.SEA: Terrain.SEA, Kind.IMPASSABLE: Terrain.IMPASSABLE}
_SHORTEST_BORDER = 0.025
"""As a part of a typical province's width."""
_SMALL = 1 / 6
"""As a part of a typical province's area."""
_WHAT_WORKS = "tracing needs provinces in flat colours, or with lines between them"


def trace_picture(data: bytes, source: str, options: ImportOptions, progress: Progress) -> Imported:
    if options.layers:
        raise MarchlandError(f"{source}: a picture has no layers to choose from")
    picture = open_picture(data, source)
    rgb = np.asarray(at_working_size(picture.image))
    size = picture.image.width * _GRID, picture.image.height * _GRID
    zoom = rgb.shape[1] / picture.image.width
    pixel = _GRID / zoom

    progress(0.1, "Finding the colours")
    tolerance = min(options.tolerance or 0, max(picture.image.size) / 20)
    cells = find_cells(rgb, tolerance * zoom)
    if len(cells.colours) > _MOST_CELLS:
        raise MarchlandError(f"{source}: seems to be a photograph or a pattern; {_WHAT_WORKS}")

    progress(0.45, "Telling borders from lettering")
    work = Patchwork(cells)
    if not 2 <= len(work.patches) <= 2 * MAX_PROVINCES:
        found = "no borders" if len(work.patches) < 2 else f"{len(work.patches):,} patches of colour"
        raise MarchlandError(f"{source}: found {found}; {_WHAT_WORKS}")

    progress(0.6, "Telling sea from land")
    dots = [
        (work.patches[work.labels[int(y), int(x)]], (x * pixel, y * pixel)) for x, y in find_dots(work.ink)
    ]
    if len(dots) > 1.5 * len(dict(dots)):
        dots = []  # Stippling, or towns.
    kinds = kinds_of(work, dict(dots))
    grounds, provinces = _grounds(kinds)

    progress(0.75, "Smoothing the borders")
    faces = outlines(work.labels, size, max(1, zoom))
    arcs = arcs_from_shapes(size, [(face, grounds[work.patches[label]]) for face, label in faces], SCENERY)
    seas = {id for id, province in provinces.items() if province.terrain is Terrain.SEA}
    shortest = _SHORTEST_BORDER * np.sqrt(work.typical) * pixel
    arcs, corners = tidy.with_corners(tidy.without_crumbs(arcs, 2 * pixel), shortest, ())
    provinces = {id: province for id, province in provinces.items() if id in index_of(arcs).by_outline}
    if len(provinces) < 2:
        raise MarchlandError(f"{source}: found fewer than two provinces; {_WHAT_WORKS}")

    name = PurePath(source)
    reference = Artwork(name.name, picture.data, picture.media_type, (0, 0, *size), 0.3, reference=True)
    map = Map(size, arcs, provinces, Setup(title=name.stem), _GRID, artwork=(reference,))
    map, doubts = _with_centres(map, [on_grid(place) for _, place in dots])
    notes = [
        *_terrain_notes(map, bool(seas)),
        *doubts,
        *_size_notes(map, work, grounds),
        *corner_notes(map, corners),
    ]
    return Imported(map, tuple(notes), replace(options, tolerance=tolerance), kind=Source.PICTURE)


def _grounds(kinds: Mapping[Patch, Kind]) -> tuple[dict[Patch, Ground], dict[str, Province]]:
    grounds, provinces = {}, dict[str, Province]()
    for patch, kind in kinds.items():
        if kind in _TERRAINS:
            new = placeholder(_TERRAINS[kind], provinces)
            provinces[new.id], grounds[patch] = new, Ground(new.id)
    for patch in [patch for patch in kinds if patch not in grounds]:
        if kinds[patch] is Kind.WATERS:
            island = next(
                other for other in patch.seams if len(other.seams) == 1 and kinds[other] is Kind.LAND
            )
            grounds[patch] = Ground(grounds[island].province, Cover.WATER)
            continue
        # An islet or a pond belongs to the one province round it, and so makes no coast or hole.
        is_lake, around = kinds[patch] is Kind.LAKE, list(patch.seams)
        grounds[patch] = LAKE if is_lake else SCENERY
        host = around[0] if len(around) == 1 and patch.area < around[0].area / 4 else None
        if host and kinds[host] is (Kind.LAND if is_lake else Kind.SEA):
            grounds[patch] = Ground(grounds[host].province, Cover.WATER if is_lake else Cover.LAND)
    return grounds, provinces


def _with_centres(map: Map, dots: list[tuple[int, int]]) -> tuple[Map, list[Note]]:
    provinces, layouts, notes, seen = dict(map.provinces), {}, [], Counter[str]()
    for dot in dots:
        id = ground_at(map, dot).province
        if id not in provinces or provinces[id].terrain is not Terrain.LAND:
            notes.append(Note("This dot is on no land province, so it is no supply centre.", (), dot))
            continue
        seen[id] += 1
        if seen[id] == 2:
            notes.append(Note(f"{provinces[id].name} has two dots. Is it two provinces?", (id,), dot))
        provinces[id], layouts[id] = replace(provinces[id], supply_centre=True), Layout(centre=dot)
    return replace(map, provinces=provinces, layouts=layouts), notes


def _size_notes(map: Map, work: Patchwork, grounds: Mapping[Patch, Ground]) -> Iterator[Note]:
    for patch in work.patches:
        province = map.provinces.get(grounds[patch].province)
        if province and not grounds[patch].cover and not province.supply_centre:
            small = patch.area < _SMALL * work.typical and province.terrain is not Terrain.IMPASSABLE
            if small:
                yield Note(f"{province.name} is very small. Is it a piece of a neighbour?", (province.id,))


def _terrain_notes(map: Map, has_seas: bool) -> Iterator[Note]:
    if not has_seas:
        yield Note("No colour looks like the sea, so every province is land.")
    for id, province in map.provinces.items():
        if province.terrain is Terrain.IMPASSABLE:
            yield Note(f"{province.name} is grey, black or hatched, so it is taken to be impassable.", (id,))
