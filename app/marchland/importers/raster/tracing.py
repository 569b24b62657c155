"""From a picture's cells and text to its provinces, still as pixels."""

from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass

import numpy as np
import rustworkx
from scipy import ndimage
from skimage.measure import regionprops
from skimage.segmentation import find_boundaries

from marchland.importers.ocr import TextLine
from marchland.importers.raster.cells import WIDEST_LINE, Cells
from marchland.importers.raster.dots import Dot, choose_dots, draw_dots, find_symbols
from marchland.importers.raster.labels import (
    Label,
    assign_labels,
    draw_lines,
    find_labels,
    is_lettering,
    stacks,
)
from marchland.importers.raster.merging import (
    PIECE,
    join_across_faint_lines,
    join_cells,
    join_pieces,
    typical_area,
)
from marchland.importers.raster.owners import find_owners
from marchland.importers.raster.pixels import Mask, Pixels, around, closed, find_edges, opened
from marchland.importers.raster.regions import STRAY, Region, RegionGraph, darkness
from marchland.importers.raster.terrain import (
    Kind,
    classify,
    find_margins,
    find_water,
    group_by_colour,
    is_paper,
)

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
    symbols: Mask
    """Flags the dots, and the units and other marks that were not read."""
    kinds_of_symbol: list[list[Dot]]

    def unused_ink(self) -> Mask:
        """Flag the ink that is no border, frame, lettering or symbol."""
        labels = self.graph.labels()
        explained = find_boundaries(labels) | self.symbols | (draw_lines(self.lines, labels.shape) > 0)
        explained[[0, -1]] = explained[:, [0, -1]] = True
        reach = round(WIDEST_LINE * max(labels.shape) / 2)
        unused: Mask = self.graph.cells.ink & ~around(explained, reach, np.maximum)
        return unused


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
    unused_ink: Mask
    unnamed_land: set[Region]
    """What became scenery only for want of a name."""


def find_outline(
    cells: Cells, lines: Sequence[TextLine], gap: float, lettered: Pixels | None = None
) -> Outline:
    """`lettered` is the picture with its lettering, if the cells were found without."""
    lines = list(filter(is_lettering, lines))
    lettering = draw_lines(lines, cells.labels.shape)
    rgb, edges = (cells.rgb, cells.edges) if lettered is None else (lettered, find_edges(lettered))
    dark = darkness(cells)
    bold = cells.ink & around(dark >= _BOLD * np.percentile(np.append(dark[cells.ink], 0), 90), 1, np.maximum)
    kinds = find_symbols(rgb, edges, bold, lettering > 0)
    symbols = draw_dots([dot for kind in kinds for dot in kind], cells.labels.shape)
    blots = _blots(bold, (lettering > 0) | symbols)
    hidden = symbols | blots | (lettering > 0) * (lettered is None)
    join_cells(graph := RegionGraph(cells, lettering, symbols, blots, hidden), gap, stacks(lines))
    return Outline(graph, lines, symbols | blots, kinds)


def _blots(ink: Mask, written: Mask) -> Mask:
    """Flag the ink that is no line, although it was not read: units, and letters alone or run together."""
    reach = round(WIDEST_LINE * max(written.shape) / 2)
    blots = opened(closed(ink & ~written, reach // 2), reach)
    for mark in regionprops(ndimage.label(ink, np.ones((3, 3)))[0]):
        is_sized = (
            reach < max(mark.image.shape) < _LONGEST_MARK * reach and mark.axis_minor_length > reach / 2
        )
        if is_sized and mark.area < _SOLID * mark.axis_minor_length * mark.axis_major_length:
            blots[mark.slice] |= mark.image
    return around(blots & ~written, 2, np.maximum)


def trace(outline: Outline) -> Tracing:
    """Decide what each region of an outline is. This merges some of them."""
    graph, typical = outline.graph, typical_area(outline.graph)
    labels = find_labels(outline.lines, graph, typical)
    homes = {label: _region_under(label, graph) for label in labels}
    panels = _panels(graph, homes)
    labels = [label for label in labels if homes[label] not in panels]

    found = choose_dots(outline.kinds_of_symbol, lambda dot: _land_round(dot, graph, ()))
    sea_names = {homes[label] for label in labels if label.is_sea}
    water = find_water(
        graph, typical, sea_names, {land for dot in found if (land := _land_round(dot, graph, ()))}
    )
    join_across_faint_lines(graph, water, stacks(outline.lines))
    typical = typical_area(graph)
    labels = find_labels(outline.lines, graph, typical)
    labels = [label for label in labels if _region_under(label, graph) not in panels]
    lands = [land for dot in found if (land := _land_round(dot, graph, water))]

    names = assign_labels(labels, graph, typical, water, set(lands))
    large = [region for region in graph if region.area > PIECE * typical and region not in panels]
    is_named = sum(region in names for region in large) > _NAMED * len(large)
    join_pieces(graph, typical, names.keys(), set(lands), water, is_named)
    dots = {dot: land for dot in found if (land := _land_round(dot, graph, water)) not in panels}
    with_dots = {land for land in dots.values() if land}

    named = names if is_named else _written_on(graph, typical, names)
    kinds = classify(graph, typical, water, with_dots, named)
    plain = classify(graph, typical, water, with_dots, None)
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
    return Tracing(graph, kinds, owners, names, spare, dots, typical, is_named, outline.unused_ink(), unnamed)


def _written_on(graph: RegionGraph, typical: float, named: Collection[Region]) -> set[Region] | None:
    """Find the regions that seem to have names, though these were not read. Return None if few have."""
    marks, _ = ndimage.label(graph.cells.ink, np.ones((3, 3)))
    free = (marks > 0) & ~np.isin(marks, marks[find_boundaries(graph.labels())])
    ink = graph.count(*np.nonzero(free)[::-1])
    usual = np.quantile([ink[region] for region in graph if region.area > PIECE * typical] or [0], 1 - _NAMED)
    written = {region for region in ink if ink[region] > STRAY * usual} - find_margins(graph)
    return written.union(named) if usual else None


def _region_under(label: Label, graph: RegionGraph) -> Region:
    x, y = np.transpose([word.box.centroid.coords[0] for line in label.lines for word in line.words])
    return graph.count(x, y).most_common(1)[0][0]


def _panels(graph: RegionGraph, homes: Mapping[Label, Region]) -> set[Region]:
    """Find titles and keys: they have a colour of their own, and more words than names have."""
    words, panels = Counter[Region](), set[Region]()
    for label, region in homes.items():
        words[region] += len(label.text.split())
    for group in group_by_colour(graph):
        counts = [words[region] for region in group if region in words]
        is_small = sum(region.area for region in group) < graph.cells.labels.size / 8
        if (is_small or is_paper(group, graph)) and sum(counts) > _LONG_NAME * len(counts) + 1:
            panels.update(group)
    return panels


def _insets(kinds: Mapping[Region, Kind]) -> list[Region]:
    """Find what is cut off from the map and far smaller, such as a key's swatches or an illustration."""
    regions = [region for region, kind in kinds.items() if kind in (Kind.LAND, Kind.SEA, Kind.LAKE)]
    links: rustworkx.PyGraph[Region, None] = rustworkx.PyGraph()
    numbers = dict(zip(regions, links.add_nodes_from(regions), strict=True))
    links.add_edges_from_no_data(
        [(numbers[a], numbers[b]) for a in regions for b in a.borders if b in numbers]
    )
    parts = [[regions[n] for n in part] for part in rustworkx.connected_components(links)]
    whole = sum(region.area for region in regions)
    return [region for part in parts if sum(each.area for each in part) < whole / 20 for region in part]


def _land_round(dot: Dot, graph: RegionGraph, water: Collection[Region]) -> Region | None:
    """Return the land that has the most of a ring just outside a dot."""
    ring = complex(dot.x, dot.y) + (dot.radius + 2) * np.exp(2j * np.pi * np.linspace(0, 1, 40))
    near = graph.count(ring.real, ring.imag)
    lands = (region for region in near if region not in water)
    return max(lands, key=lambda region: (not region.is_textured, near[region]), default=None)
