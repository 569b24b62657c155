"""Edits to the page itself."""

from dataclasses import replace
from itertools import pairwise

import shapely
from shapely.affinity import translate
from shapely.geometry.base import BaseGeometry

from marchland.mapmodel import decorations
from marchland.mapmodel.build import arcs_from_shapes
from marchland.mapmodel.edits.references import update_references
from marchland.mapmodel.index import index_of, sorted_arcs
from marchland.mapmodel.model import OFF_PAGE, SCENERY, Arc, Ground, ImportGuess, Map, Point
from marchland.mapmodel.shapes import shapes
from marchland.mapmodel.topology import EditRefused
from marchland.mapmodel.validate import MAX_PAGE_STEPS

_SMALLEST_PAGE = 100


def set_wraps(map: Map, wraps: bool) -> Map:
    """Join the east edge to the west, or part them."""
    return update_references(map, replace(map, wraps=wraps), map.provinces)


def resize_page(map: Map, size: Point, offset: Point = (0, 0)) -> Map:
    """Give the page a new size, with its old top left corner at `offset`.

    What falls outside is cut off. Whatever touched an edge runs on to the new one, so no link changes.
    """
    if not all(_SMALLEST_PAGE <= side <= MAX_PAGE_STEPS for side in size):
        raise EditRefused(
            f"A page's sides must be from {_SMALLEST_PAGE // map.grid} to {MAX_PAGE_STEPS // map.grid:,}."
        )
    reach = max(size) + max(abs(step) for step in offset)
    stack = [*((shape, ground) for ground, shape in shapes(map).items()), *_margins(map, reach)]
    arcs = arcs_from_shapes(size, [(translate(shape, *offset), ground) for shape, ground in stack], SCENERY)
    moved = _shifted(map, offset)
    # The shifted map has no true frame, so its seam cannot be asked for.
    return update_references(replace(moved, wraps=False), replace(moved, size=size, arcs=arcs))


def _margins(map: Map, reach: int) -> list[tuple[BaseGeometry, Ground]]:
    """Strips that extend the page's edges outwards. The top and bottom ones cover the corners."""
    width, height = map.size
    outward_x, outward_y = {0: -reach, width: width + reach}, {0: -reach, height: height + reach}
    strips: list[tuple[BaseGeometry, Ground]] = []
    for arc in sorted_arcs(index_of(map.arcs).by_ground[OFF_PAGE]):
        for (x0, y0), (x1, y1) in pairwise(arc.points.tolist()):
            if x0 == x1:
                strip = shapely.box(x0, y0, outward_x[x0], y1)
            else:
                strip = shapely.box(outward_x.get(x0, x0), y0, outward_x.get(x1, x1), outward_y[y0])
            strips.append((strip, arc.beyond(OFF_PAGE)))
    return strips


def _shifted(map: Map, offset: Point) -> Map:
    def moved(point: Point) -> Point:
        return point[0] + offset[0], point[1] + offset[1]

    def moved_guess(guess: ImportGuess) -> ImportGuess:
        provinces = tuple(replace(was, inside=moved(was.inside)) for was in guess.provinces)
        line = tuple(moved(point) for point in guess.line)
        return replace(guess, provinces=provinces, at=guess.at and moved(guess.at), line=line)

    return replace(
        map,
        import_guesses=tuple(moved_guess(guess) for guess in map.import_guesses),
        size=moved(map.size),
        arcs=frozenset(Arc.between(arc.points + offset, arc.left, arc.right) for arc in map.arcs),
        canals=tuple(replace(canal, path=tuple(moved(p) for p in canal.path)) for canal in map.canals),
        arrows=tuple(replace(arrow, path=tuple(moved(p) for p in arrow.path)) for arrow in map.arrows),
        layouts={id: layout.moved(moved) for id, layout in map.layouts.items()},
        artwork=tuple(replace(art, box=(*moved(art.box[:2]), *art.box[2:])) for art in map.artwork),
        decorations=tuple(decorations.moved(thing, offset) for thing in map.decorations),
        georeference=map.georeference and replace(map.georeference, origin=moved(map.georeference.origin)),
    )
