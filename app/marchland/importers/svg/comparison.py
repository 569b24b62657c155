"""Warnings for the places where a drawing's picture disagrees with what was read from it."""

import re
from collections import Counter
from collections.abc import Collection, Iterator, Sequence

import numpy as np
import shapely
from lxml import etree

from marchland.board import Terrain
from marchland.formats.svg.expected_picture import disagreement
from marchland.formats.svg.shapes import Drawing, Node
from marchland.formats.xmltree import href
from marchland.importers.result import Note
from marchland.importers.svg import naming
from marchland.importers.svg.colours import ColourSampler, is_placeholder
from marchland.importers.svg.regions import Region
from marchland.importers.svg.terrain import WaterColours
from marchland.mapmodel.model import Cover, Map
from marchland.mapmodel.shapes import body, ground_at, on_grid, polygons
from marchland.wording import counted, listed

_MIN_EXTENT, _MIN_PIXELS = 0.3, 12
"""A smaller difference is not reported: as a fraction of a typical province's width, and in pixels."""
_MIN_PART = 0.2
"""A line divides a province if it cuts off this fraction of it."""
_MAX_NOTES, _MAX_NAMES = 40, 4
_ANIMATIONS = ("set", "animate", "animateColor", "animateMotion", "animateTransform", "discard")


def picture_notes(map: Map, drawing: Drawing, sampler: ColourSampler, typical: float) -> list[Note]:
    """Compare the shapes as they were read with the renderer's picture of the same file."""
    notes = list(_unread_notes(map, drawing))
    if (picture := sampler.whole_picture) is None:
        return [
            *notes,
            Note("The drawing is too heavy to show in full, so the import was not compared with it."),
        ]
    step, wrong = map.size[0] / picture.shape[1], disagreement(drawing, picture)
    for node in (node for node in drawing.shapes() if node.lines and is_placeholder(node.element)):
        corners = np.reshape(shapely.MultiLineString(node.lines).bounds, (2, 2)) * map.grid / step
        (left, top), (right, bottom) = corners.clip(0).astype(int)
        wrong[top : bottom + 1, left : right + 1] = False
    patches = _patches(wrong, max(_MIN_PIXELS, _MIN_EXTENT * typical / step))
    for patch in patches[:_MAX_NOTES]:
        places = (patch[:: len(patch) // 50 + 1] + 0.5) * step
        under = Counter(ground_at(map, (x, y)).province for x, y in places.tolist())
        ids = tuple(id for id, _ in under.most_common() if id)
        names = [map.provinces[id].name for id in ids[:_MAX_NAMES]]
        where = (
            f"in {listed(names + ['others'] * (len(ids) > _MAX_NAMES))}" if ids else "outside the provinces"
        )
        message = (
            f"The drawing shows something {where} that could not be read. Compare the map with it there."
        )
        middle = places[np.hypot(*(places - places.mean(axis=0)).T).argmin()]
        if all(note.message != message for note in notes):
            notes.append(Note(message, ids[:_MAX_NAMES], on_grid(middle)))
    if (more := len(patches) - _MAX_NOTES) > 0:
        notes.append(Note(f"The drawing differs from what was read in {more} smaller places too."))
    return notes


def _patches(wrong: np.ndarray, least: float) -> list[np.ndarray]:
    """Return the x and y of the pixels in each patch that is at least so long, largest first."""
    if wrong.sum() < least:
        return []
    from scipy import ndimage  # Slow to load, and most drawings agree everywhere.

    labels, _ = ndimage.label(wrong, np.ones((3, 3)))
    patches = [
        np.argwhere(labels[rows, columns] == number)[:, ::-1] + (columns.start, rows.start)
        for number, (rows, columns) in enumerate(ndimage.find_objects(labels), 1)
        if max(rows.stop - rows.start, columns.stop - columns.start) >= least
    ]
    return sorted(patches, key=len, reverse=True)


def _unread_notes(map: Map, drawing: Drawing) -> Iterator[Note]:
    """Warn of what the renderer would miss too: unknown values, and parts that are in other files."""
    root, unread = drawing.root.element, dict[str, list[Node]]()
    instructions = root.itersiblings(etree.ProcessingInstruction, preceding=True)
    imports = (re.search(r"@import(?![^;]{0,200}font)", sheet.text or "") for sheet in root.iter("{*}style"))
    if any(imports) or any("xml-stylesheet" in str(each) for each in instructions):
        yield Note("The drawing has a style sheet in another file, which was not read. Check its colours.")
    for head in list(dict.fromkeys(drawing.sheet.unread_rules))[:_MAX_NAMES]:
        yield Note(f"The drawing has a style rule “{head[:60]}”, which was not read. Check its colours.")
    for node in (node for node in drawing.root.walk() if not node.hidden):
        if node.tag == "use" and (link := href(node.element)) and not link.startswith("#"):
            unread.setdefault("a part that is in another file", []).append(node)
        elif node.tag == "image" and (link := href(node.element).strip()) and not link.startswith("data:"):
            unread.setdefault("a picture that is in another file", []).append(node)
        elif declaration := drawing.sheet.unread.get(node.element):
            unread.setdefault(f"“{declaration[:60]}”", []).append(node)
    if animated := _animated(drawing):
        unread = {"an animation": animated, **unread}
    for what, nodes in list(unread.items())[:_MAX_NOTES]:
        lines = nodes[0].all_lines
        at = on_grid((np.vstack(lines).mean(axis=0) * map.grid).clip(0, map.size)) if lines else None
        more = f" and in {counted(len(nodes) - 1, 'more place')}" * (len(nodes) > 1)
        yield Note(
            f"The drawing has {what} on line {nodes[0].element.sourceline}{more}, which was not read.", at=at
        )


def _animated(drawing: Drawing) -> list[Node]:
    """Return the parts that move, show, hide or change colour with no help from the reader."""
    targets = set()
    for step in drawing.root.element.iter(*(f"{{*}}{tag}" for tag in _ANIMATIONS)):
        starts = step.get("begin", "0").split(";")
        is_timed = any(re.match(r"\s*[-+]?\.?\d|.*\.(begin|end)", start) for start in starts)
        if is_timed and not step.get("attributeName", "").startswith("stroke"):
            target = drawing.target(href(step)) if href(step) else step.getparent()
            targets.add(target)
    targets.discard(None)
    found = [
        node
        for node in drawing.root.walk()
        if node.element in targets
        or any(node.style.get(name, "none") != "none" for name in ("animation", "animation-name"))
    ]
    # A gradient or a clip is not itself drawn, so the page stands for it.
    return found or [drawing.root] * bool(targets)


def province_notes(
    map: Map, drawing: Drawing, regions: Sequence[Region], waters: WaterColours, used: Collection[Node]
) -> list[Note]:
    """Warn of provinces that are part land and part sea, or divided by a line, and of centres at sea."""
    notes, ids = [], sorted(map.provinces)
    bodies = [body(map, id) for id in ids]
    for id, area in zip(ids, bodies, strict=True):
        terrain, name = map.provinces[id].terrain, map.provinces[id].name
        if terrain is not Terrain.IMPASSABLE and area.area and waters.is_at_odds(area, terrain):
            shown = "water" if terrain is Terrain.LAND else "land"
            notes.append(Note(f"The drawing shows much of {name} as {shown}. Is a province missing?", (id,)))
        if terrain is Terrain.SEA and map.provinces[id].supply_centre:
            notes.append(
                Note(f"{name} is a sea with a supply centre. Is its dot meant for the shore?", (id,))
            )
    own = {shape for region in regions for piece in region.pieces for shape in piece.shapes}
    pens = {shape.pen for shape in drawing.shapes() if shape in own or shape in used} - {None}
    # A shape that a game program uses to find clicks need not follow the lines.
    rough = {region.id for region in regions if region.pieces[0].invisible}
    tree, divided = shapely.STRtree(bodies), {}
    for shape in drawing.shapes():
        if shape in own or shape in used or shape.hidden or shape.use or shape.pen not in pens:
            continue
        for line in (shapely.LineString(line * map.grid) for line in shape.lines):
            for number in tree.query(line, "intersects").tolist():
                if number not in divided and ids[number] not in rough and (at := _cut(bodies[number], line)):
                    divided[number] = at
    return notes + [
        Note(
            f"A line like a border divides {map.provinces[ids[n]].name}. Is it two provinces?", (ids[n],), at
        )
        for n, at in sorted(divided.items())
        if ground_at(map, at).cover is Cover.OWN
    ]


def unshaped_notes(map: Map, regions: Sequence[Region], typical: float) -> Iterator[Note]:
    """Warn of each named picture or very thick line that lies among named provinces, where none is."""
    for group in dict.fromkeys(region.pieces[0].node.parent for region in regions if region.keys):
        for node in group.children if group else ():
            if node.tag == "image":
                x, y, width, height = node.own_box
                what, middle = "a picture", node.on_page([x + width / 2, y + height / 2])
                size = min(width, height) * node.scale
            elif node.lines and node.paint("stroke"):
                what, middle, size = "a thick line", node.lines[0].mean(axis=0), node.stroke_width
            else:
                continue
            name, place = naming.name_of(node), middle * map.grid
            is_sized = _MIN_EXTENT * typical < size * map.grid < typical / _MIN_EXTENT
            if name and is_sized and not node.hidden and ((place > 0) & (place < map.size)).all():
                at = on_grid(place)
                if not ground_at(map, at).province and not naming.words(name) & naming.NOT_PROVINCES:
                    yield Note(f"{name} is {what}, not a shape, so it is no province.", at=at)


def _cut(area: shapely.MultiPolygon, line: shapely.LineString) -> tuple[int, int] | None:
    """Return a point on a line that divides the main part of an area."""
    main = max(area.geoms, key=lambda part: part.area)
    width = main.area**0.5
    inside = line.intersection(main.buffer(-width / 20))
    if inside.length < width / 3:
        return None
    parts = polygons(main.difference(line.buffer(width / 50, quad_segs=1)))
    is_divided = sum(part.area > _MIN_PART * main.area for part in parts) > 1
    return on_grid(inside.point_on_surface()) if is_divided else None
