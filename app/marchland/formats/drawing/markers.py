"""Where a drawing puts its supply centres and its units."""

import math
import re
from collections.abc import Sequence

import shapely

from marchland.atlas.shapes import Place, on_grid
from marchland.formats.drawing import words
from marchland.formats.drawing.dots import read_dots
from marchland.formats.drawing.finding import Finder, middle
from marchland.formats.drawing.layers import Layer
from marchland.formats.drawing.regions import Region
from marchland.formats.svgshapes import Drawing, Node
from marchland.formats.svgstyle import length
from marchland.formats.xmltree import Element

_AFFIX = re.compile(r"^sc[_ -]|[_ -]?cent(er|re)$", re.IGNORECASE)


def read_markers(
    drawing: Drawing, layers: Sequence[Layer], regions: Sequence[Region], grid: int
) -> list[Node]:
    """Give regions their centres and units' places. Returns the markers, which the map now draws itself."""
    finder, used = Finder(regions), []
    own = {node for region in regions for piece in region.pieces for node in piece.node.lineage()}
    groups = [node for node in drawing.root.walk() if node.tag == "g" and node not in own]
    for group in sorted(groups, key=lambda group: group.hidden):
        said = words.node_words(group)
        if _is_coast(group) or words.outlined_text(group):
            continue  # `Spain sc` is a south coast, and no supply centre.
        if said & words.UNITS or (said & words.CENTRES and said & words.PROVINCES):
            used.append(group)
            if not said & {"retreat", "retreats", "dislodged"}:
                for region, coast, place in _marks(group, finder, grid):
                    region.units.setdefault(coast, on_grid(place))
        elif said & words.CENTRES and not said & words.LETTERING:
            used.append(group)
            for region, _, place in _marks(group, finder, grid):
                # Beside a centre that shows, an unseen one is where a program stands its unit.
                if region.centre and group.hidden:
                    region.units.setdefault("", on_grid(place))
                region.centre = region.centre or on_grid(place)
    _read_jdip_table(drawing, finder, grid)
    if not any(region.centre for region in regions):
        used += read_dots(layers, regions, finder, grid)
    return used


def _is_coast(group: Node) -> bool:
    """Whether its name ends in a coast, and a group beside it names another coast of the same province."""
    province, coast = words.split_coast(words.name_of(group))
    beside = group.parent.children if coast and group.parent else []
    others = (words.split_coast(words.name_of(node)) for node in beside)
    return any(name == province and other not in ("", coast) for name, other in others)


def _marks(group: Node, finder: Finder, grid: int) -> list[tuple[Region, str, Place]]:
    marks = []
    width = max(group.drawing.size) / 10
    for node in group.children:
        if node.tag == "g" and shapely.length(node.area.envelope) > 4 * width:
            marks += _marks(node, finder, grid)
        elif place := middle(node, grid):
            region, coast = finder.named(_AFFIX.sub("", words.name_of(node)))
            if region := region or finder.at(place):
                marks.append((region, coast, place))
    return marks


def _read_jdip_table(drawing: Drawing, finder: Finder, grid: int) -> None:
    def place(element: Element) -> Place:
        x, y = drawing.root.on_page([length(element.get("x")), length(element.get("y"))]) * grid
        return x, y

    root, units = drawing.root.element, []
    for entry in root.iterfind("{*}PROVINCE_DATA/{*}PROVINCE"):
        region, coast = finder.named(entry.get("name", ""))
        unit, centre = entry.find("{*}UNIT"), entry.find("{*}SUPPLY_CENTER")
        if region and unit is not None and math.isfinite(sum(place(unit))):
            units.append((region, coast, place(unit)))
        if region and centre is not None and math.isfinite(sum(place(centre))):
            region.centre = region.centre or on_grid(place(centre))
    symbol = root.find(".//{*}SYMBOLSIZE[@name='Army']")
    half = 0 if symbol is None else min(length(symbol.get("width")), *drawing.size) * grid / 2

    def depth(shift: float) -> float:
        points = [(region.shape, shapely.Point(x + shift, y + shift)) for region, _, (x, y) in units]
        return sum(shape.boundary.distance(point) for shape, point in points if shape.contains(point))

    # jDip gives a unit's middle and the `diplomacy` package its corner, in the same words.
    shift = max((0, half), key=depth)
    for region, coast, (x, y) in units:
        region.units[coast] = on_grid((x + shift, y + shift))
