"""The steps from a picture to a map."""

from collections import Counter
from collections.abc import Collection, Mapping
from dataclasses import replace
from pathlib import PurePath

import numpy as np

from marchland import limits
from marchland.atlas.build import arcs_from_shapes
from marchland.atlas.coasts import coasts
from marchland.atlas.index import index_of
from marchland.atlas.model import LAKE, SCENERY, Artwork, Cover, Ground, Layout, Map
from marchland.atlas.naming import placeholder
from marchland.atlas.shapes import ground_at, on_grid, shapes
from marchland.board import Province, Setup, Terrain
from marchland.errors import MarchlandError
from marchland.formats.drawing import tidy
from marchland.formats.drawing.assembling import (
    corner_notes,
)
from marchland.formats.drawing.waterways import with_canals
from marchland.formats.imported import Imported, ImportOptions, Note, Source
from marchland.formats.linework.seas import with_guessed_seas
from marchland.formats.picture.dots import find_dots
from marchland.formats.picture.doubts import doubts, unused_islands
from marchland.formats.picture.fills import find_cells
from marchland.formats.picture.leaks import without_leaks
from marchland.formats.picture.merging import Patchwork
from marchland.formats.picture.outlines import outlines
from marchland.formats.picture.patches import Patch
from marchland.formats.picture.pixels import at_working_size, open_picture
from marchland.formats.picture.rulings import without_rulings
from marchland.formats.picture.terrain import Kind, enclosures, kinds_of
from marchland.world.survey import Progress

_MOST_CELLS = 30_000
_MOTTLED = 9
"""In tones: how far the usual pixel may be from the colour of its province."""
_WIDEST_GAP = 1 / 20
"""As a part of the picture's longer side."""
_GRID = 10
"""Steps to a pixel of the file."""
_TERRAINS = {Kind.LAND: Terrain.LAND, Kind.SEA: Terrain.SEA, Kind.IMPASSABLE: Terrain.IMPASSABLE}
_SHORTEST_BORDER = 0.025
"""As a part of a typical province's width."""
_INSHORE_ISLET = 0.1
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
    tolerance = min(options.tolerance or 0, _WIDEST_GAP * max(picture.image.size))
    cells = find_cells(without_rulings(rgb), tolerance * zoom)
    photograph = MarchlandError(f"{source}: seems to be a photograph or a pattern; {_WHAT_WORKS}")
    if len(cells.colours) > _MOST_CELLS:
        raise photograph

    if options.tolerance is None:
        cells, closed = without_leaks(cells)
        tolerance = round(closed / zoom)

    progress(0.45, "Telling borders from lettering")
    work = Patchwork(cells)
    if not 2 <= len(work.patches) <= limits.TRACED_PATCHES:
        found = "no borders" if len(work.patches) < 2 else f"{len(work.patches):,} patches of colour"
        raise MarchlandError(f"{source}: found {found}; {_WHAT_WORKS}")

    if np.median(work.ink[::4, ::4]) > _MOTTLED:
        raise photograph

    progress(0.6, "Telling sea from land")
    dots = [
        (work.patches[work.labels[int(y), int(x)]], (x * pixel, y * pixel)) for x, y in find_dots(work.ink)
    ]
    if len(dots) > 1.5 * len(dict(dots)):
        dots = []  # Stippling, or towns.
    kinds = kinds_of(work, dict(dots))
    owners = enclosures(work, kinds, dict(dots))
    grounds, provinces = _grounds(kinds, owners, _INSHORE_ISLET * work.typical)

    progress(0.75, "Smoothing the borders")
    faces = outlines(work.labels, size, max(1, zoom))
    arcs = arcs_from_shapes(size, [(face, grounds[work.patches[label]]) for face, label in faces], SCENERY)
    shortest = _SHORTEST_BORDER * np.sqrt(work.typical) * pixel
    arcs, corners = tidy.with_corners(tidy.without_crumbs(arcs, 2 * pixel), shortest, ())
    provinces = {id: province for id, province in provinces.items() if id in index_of(arcs).by_outline}
    if len(provinces) < 2:
        raise MarchlandError(f"{source}: found fewer than two provinces; {_WHAT_WORKS}")

    name = PurePath(source)
    reference = Artwork(name.name, picture.data, picture.media_type, (0, 0, *size), 0.4, reference=True)
    map = Map(size, arcs, provinces, Setup(title=name.stem), _GRID, artwork=(reference,))
    map, strays = _with_centres(map, [on_grid(place) for _, place in dots])
    map, floods = (map, []) if Kind.SEA in kinds.values() else with_guessed_seas(map)
    map, guesses = _with_canals(map, {grounds[owner].province for owner in owners.values()})
    notes = [
        *floods,
        *doubts(map, work),
        *unused_islands(work, kinds, pixel),
        *guesses,
        *strays,
        *corner_notes(map, corners),
    ]
    return Imported(map, tuple(notes), replace(options, tolerance=tolerance), kind=Source.PICTURE)


def _grounds(
    kinds: Mapping[Patch, Kind], owners: Mapping[Patch, Patch], islet: float
) -> tuple[dict[Patch, Ground], dict[str, Province]]:
    grounds, provinces = {}, dict[str, Province]()
    for patch, kind in kinds.items():
        if kind in _TERRAINS and patch not in owners:
            new = placeholder(_TERRAINS[kind], provinces)
            provinces[new.id], grounds[patch] = new, Ground(new.id)
    for patch, owner in owners.items():
        grounds[patch] = Ground(
            grounds[owner].province, Cover.OWN if kinds[patch] is Kind.LAND else Cover.WATER
        )
    for patch in [patch for patch in kinds if patch not in grounds]:
        # An islet or a pond belongs to the one province round it, and so makes no coast or hole.
        is_lake, around = kinds[patch] is Kind.LAKE, list(patch.seams)
        grounds[patch] = LAKE if is_lake else SCENERY
        host = around[0] if len(around) == 1 and patch.area < around[0].area / 4 else None
        if not host and not is_lake:
            # An islet that touches the shore would otherwise break it into two coasts.
            seas = [other for other in around if kinds[other] is Kind.SEA and patch.area < other.area / 4]
            is_inshore = any(kinds[other] is Kind.LAND for other in around) and patch.area < islet
            host = max(seas, key=lambda sea: len(patch.seams[sea])) if seas and is_inshore else None
        if host and kinds[host] is (Kind.LAND if is_lake else Kind.SEA):
            cover = Cover.WATER if is_lake else Cover.OWN if host in owners else Cover.LAND
            grounds[patch] = Ground(grounds[host].province, cover)
    return grounds, provinces


def _with_canals(map: Map, joined: Collection[str]) -> tuple[Map, list[Note]]:
    """Fleets sail through the water that a province takes in."""
    notes = []
    for id in [id for id in map.provinces if id in joined]:
        if water := shapes(map).get(Ground(id, Cover.WATER)):
            middle = on_grid(water.point_on_surface())
            notes.append(
                Note(f"{map.provinces[id].name} is taken to include the water in it.", (id,), middle)
            )
            if len(apart := coasts(map, id)) > 1:
                map = with_canals(map, id, apart)
    return map, notes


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
