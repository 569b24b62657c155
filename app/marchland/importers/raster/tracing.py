"""From a picture's cells and text to its provinces, still as pixels."""

from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass

import numpy as np
from scipy.cluster.hierarchy import DisjointSet
from skimage import measure
from skimage.segmentation import find_boundaries

from marchland.importers.ocr import TextLine
from marchland.importers.raster import merging, terrain
from marchland.importers.raster.cells import WIDEST_LINE, Cells
from marchland.importers.raster.dots import Dot, choose_dots, draw_dots, find_symbols
from marchland.importers.raster.labels import Label, assign_labels, draw_lines, find_labels, stacks
from marchland.importers.raster.merging import PIECE, typical_area
from marchland.importers.raster.owners import find_owners
from marchland.importers.raster.pixels import Mask, Pixels, around, closed, find_edges, opened
from marchland.importers.raster.regions import STRAY, Region, RegionGraph
from marchland.importers.raster.terrain import Kind

_NAMED = 0.6
"""A map has names if this fraction of its larger regions have one."""
_BOLD = 0.6
"""Lettering and symbols are this dark, as a fraction of the darkest ink."""
_LONGEST_MARK = 8
"""In half widths of the widest line."""
_SOLID = 0.65
"""A dash fills more than this of the box that its axes make."""
_LONG_NAME = 3
"""In words."""


@dataclass(frozen=True)
class Outline:
    """The regions that a picture's lines make."""

    graph: RegionGraph
    lines: Sequence[TextLine]
    kinds_of_symbol: list[list[Dot]]


@dataclass(frozen=True)
class Tracing:
    graph: RegionGraph
    kinds: dict[Region, Kind]
    owners: dict[Region, Region]
    """For each region that is part of another's province, that region."""
    names: dict[Region, Label]
    spare_labels: list[Label]
    dots: dict[Dot, Region | None]
    """Each with its land, if it is on any."""
    typical_area: float
    is_named: bool
    unnamed_land: set[Region]
    """What became scenery only for want of a name."""


def find_outline(
    cells: Cells, lines: Sequence[TextLine], gap: float, lettered: Pixels | None = None
) -> Outline:
    """`lettered` is the picture with its lettering, if the cells were found without."""
    lettering = draw_lines(lines, cells.labels.shape)
    rgb, edges = (cells.rgb, cells.edges) if lettered is None else (lettered, find_edges(lettered))
    darkest = np.percentile(np.append(cells.darkness[cells.ink], 0), 90)
    bold = cells.ink & around(cells.darkness >= _BOLD * darkest, 1, np.maximum)
    kinds = find_symbols(rgb, edges, bold, lettering > 0)
    symbols = draw_dots([dot for kind in kinds for dot in kind], cells.labels.shape)
    blots = _blots(bold, (lettering > 0) | symbols)
    hidden = symbols | blots | (lettering > 0) * (lettered is None)
    merging.join_cells(graph := RegionGraph(cells, lettering, symbols, blots, hidden), gap, stacks(lines))
    return Outline(graph, lines, kinds)


def _blots(ink: Mask, written: Mask) -> Mask:
    """Flag the ink that is no line, although it was not read: units, and letters alone or run together."""
    reach = round(WIDEST_LINE * max(written.shape) / 2)
    blots = opened(closed(ink & ~written, reach // 2), reach)
    for mark in measure.regionprops(measure.label(ink)):
        long, short = mark.axis_major_length, mark.axis_minor_length
        is_sized = reach < max(mark.image.shape) < _LONGEST_MARK * reach and short > reach / 2
        if is_sized and mark.area < _SOLID * short * long:
            blots[mark.slice] |= mark.image
    return around(blots & ~written, 2, np.maximum)


def trace(outline: Outline) -> Tracing:
    """Decide what each region of an outline is. This merges some of them."""
    graph, typical = outline.graph, typical_area(outline.graph)
    homes = {label: _region_under(label, graph) for label in find_labels(outline.lines, graph, typical)}
    panels = _panels(graph, homes)
    sea_names = {home for label, home in homes.items() if label.is_sea} - panels
    found = choose_dots(outline.kinds_of_symbol, lambda dot: _land_round(dot, graph, ()))
    dotted = {land for dot in found if (land := _land_round(dot, graph, ()))}
    water = terrain.find_water(graph, typical, sea_names, dotted)

    merging.join_across_faint_lines(graph, water, stacks(outline.lines))
    labels = find_labels(outline.lines, graph, typical := typical_area(graph))
    labels = [label for label in labels if _region_under(label, graph) not in panels]
    lands = {land for dot in found if (land := _land_round(dot, graph, water))}
    names = assign_labels(labels, graph, typical, water, lands)
    large = [region for region in graph if region.area > PIECE * typical and region not in panels]
    is_named = sum(region in names for region in large) > _NAMED * len(large)
    merging.join_pieces(graph, typical, names.keys(), lands, water, is_named)
    dots = {dot: land for dot in found if (land := _land_round(dot, graph, water)) not in panels}
    with_dots = {land for land in dots.values() if land}

    named = names if is_named else _written_on(graph, typical, names)
    kinds = terrain.classify(graph, typical, water, with_dots, named)
    plain = terrain.classify(graph, typical, water, with_dots, None)
    unnamed = {region for region in graph if plain[region] is Kind.LAND and region not in panels}
    kinds |= {region: Kind.IMPASSABLE for region, label in names.items() if label.is_impassable}
    kinds |= dict.fromkeys(panels.intersection(kinds), Kind.SCENERY)
    kinds |= dict.fromkeys(_insets(kinds), Kind.SCENERY)
    spare = [label for label in labels if label not in names.values()]
    names = {region: label for region, label in names.items() if kinds[region] is not Kind.SCENERY}
    owners = find_owners(graph, typical, kinds, names, with_dots, is_named)
    for region, owner in owners.items():
        if region in names:
            names.setdefault(owner, names.pop(region))
    return Tracing(graph, kinds, owners, names, spare, dots, typical, is_named, unnamed)


def _written_on(graph: RegionGraph, typical: float, named: Collection[Region]) -> set[Region] | None:
    """Find the regions that seem to have names, though these were not read. Return None if few have."""
    marks = measure.label(graph.cells.ink)
    free = (marks > 0) & ~np.isin(marks, marks[find_boundaries(graph.labels())])
    ink = graph.count(*np.nonzero(free)[::-1])
    usual = np.quantile([ink[region] for region in graph if region.area > PIECE * typical] or [0], 1 - _NAMED)
    written = {region for region in ink if ink[region] > STRAY * usual} - terrain.find_margins(graph)
    return written.union(named) if usual else None


def _region_under(label: Label, graph: RegionGraph) -> Region:
    x, y = np.transpose([word.box.centroid.coords[0] for line in label.lines for word in line.words])
    return graph.count(x, y).most_common(1)[0][0]


def _panels(graph: RegionGraph, homes: Mapping[Label, Region]) -> set[Region]:
    """Find titles and keys: they have a colour of their own, and more words than names have."""
    words, panels = Counter[Region](), set[Region]()
    for label, region in homes.items():
        words[region] += len(label.text.split())
    for group in terrain.group_by_colour(graph):
        counts = [words[region] for region in group if region in words]
        is_small = sum(region.area for region in group) < graph.cells.labels.size / 8
        if (is_small or terrain.is_paper(group, graph)) and sum(counts) > _LONG_NAME * len(counts) + 1:
            panels.update(group)
    return panels


def _insets(kinds: Mapping[Region, Kind]) -> list[Region]:
    """Find what is cut off from the map and far smaller, such as a key's swatches or an illustration."""
    regions = [region for region, kind in kinds.items() if kind in (Kind.LAND, Kind.SEA, Kind.LAKE)]
    parts, whole = DisjointSet(regions), sum(region.area for region in regions)
    for pair in ((a, b) for a in regions for b in a.borders if b in parts):
        parts.merge(*pair)
    return [each for part in parts.subsets() if sum(r.area for r in part) < whole / 20 for each in part]


def _land_round(dot: Dot, graph: RegionGraph, water: Collection[Region]) -> Region | None:
    """Return the land that has the most of a ring just outside a dot."""
    ring = complex(dot.x, dot.y) + (dot.radius + 2) * np.exp(2j * np.pi * np.linspace(0, 1, 40))
    near = graph.count(ring.real, ring.imag)
    lands = (region for region in near if region not in water)
    return max(lands, key=lambda region: (not region.is_textured, near[region]), default=None)
