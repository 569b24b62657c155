"""Finding what a drawing program has added to a map file, so that the next save keeps it as artwork.

Marchland's own elements are taken out of a copy of the file, wherever they are. The rest stays in its groups,
and so keeps their transforms and styles.
"""

import copy
import re
from collections import Counter

from lxml import etree

from marchland.formats import xmltree
from marchland.formats.native_data import ADDED_LAYER, GROUND_ATTRIBUTE, NAMESPACE
from marchland.formats.native_picture import OWN_ID, crossing_lines, picture_lines
from marchland.formats.xmltree import SVG, Element, local_name
from marchland.mapmodel.model import Artwork, Map
from marchland.mapmodel.validate import MAX_PAGE_STEPS

_SHAPES = {"path", "rect", "circle", "ellipse", "line", "polyline", "polygon", "text", "image", "use"}
_NOTES = {"desc", "guide", "creator", "rights", "license", "description"}
"""Elements that draw nothing, but that a person has put there: Inkscape's guides and document properties."""
_OWN_IMAGE = re.compile(rf"{OWN_ID}artwork-\d+")


def added_artwork(root: Element, map: Map) -> list[Artwork]:
    """One layer with everything in the file that Marchland did not write, or none."""
    own = _own_elements(root, map)
    if not any(local_name(part) in _SHAPES | _NOTES and part not in own for part in root.iter()):
        return []
    drawing = copy.deepcopy(root)
    cloned = {xmltree.href(use) for use in root.iter("{*}use")}
    definitions = etree.Element(f"{{{SVG}}}defs")
    for original, part in list(zip(root.iter(), drawing.iter(), strict=True)):
        if original in own and (parent := part.getparent()) is not None:
            parent.remove(part)
            if f"#{part.get('id')}" in cloned:
                definitions.append(part)
    drawing.append(definitions)
    return [
        Artwork(ADDED_LAYER, etree.tostring(drawing, encoding="utf-8"), "image/svg+xml", page_box(root, map))
    ]


def _own_elements(root: Element, map: Map) -> set[Element]:
    own = {*root.iter(f"{{{NAMESPACE}}}*"), *root.iterfind(f".//*[@{GROUND_ATTRIBUTE}]")}
    own |= {image for image in root.iter("{*}image") if _OWN_IMAGE.fullmatch(image.get("id", ""))}
    names, crossings = _shapes_in(root, "names"), _shapes_in(root, "exceptions")
    centres = sum(province.supply_centre for province in map.provinces.values())
    expected = Counter(text=len(map.provinces), circle=centres, path=len(crossing_lines(map)))
    untouched = Counter(local_name(part) for part in names + crossings if "id" not in part.attrib) == expected
    if (
        untouched
        and len(names + crossings) == expected.total()
        and own.issuperset(_shapes_in(root, "ground"))
    ):
        return {*own, *names, *crossings}  # The usual case, which needs no geometry.
    return own | _matching_picture(root, map)


def _matching_picture(root: Element, map: Map) -> set[Element]:
    """One element of the file for each that Marchland would draw.

    That is the same element, in any group. Failing that, it is one in the same group with the attributes that
    Marchland writes: a name that was moved or retyped, which is drawn again from the data.
    """
    written = etree.fromstring(
        f'<svg xmlns="{SVG}" xmlns:m="{NAMESPACE}">{"".join(picture_lines(map, artwork=False))}</svg>'
    )
    by_content = {_content(part): part for part in reversed(list(root.iter())) if local_name(part) in _SHAPES}
    found = {by_content[key] for part in written.iter() if (key := _content(part)) in by_content}
    labelled = root.find(f".//*[@{GROUND_ATTRIBUTE}]") is not None
    for layer in ("exceptions", "names") if labelled else ("ground", "exceptions", "names"):
        spare = [part for part in _shapes_in(root, layer) if part not in found]
        for missing in (part for part in _shapes_in(written, layer) if _content(part) not in by_content):
            attributes = set(missing.keys()) - {GROUND_ATTRIBUTE}
            alike = [part for part in spare if part.tag == missing.tag and attributes <= set(part.keys())]
            if alike:
                spare.remove(match := next((p for p in alike if _words(p) == _words(missing)), alike[0]))
                found.add(match)
    return found


def _content(element: Element) -> tuple[object, ...]:
    return element.tag, _words(element), *(element.get(name) for name in ("d", "x", "y", "cx", "cy"))


def _words(element: Element) -> str:
    return " ".join("".join(element.itertext()).split())


def _layer(root: Element, name: str) -> Element | None:
    return root.find(f".//{{*}}g[@id='{OWN_ID}{name}']")


def _shapes_in(root: Element, layer: str) -> list[Element]:
    group = _layer(root, layer)
    return [] if group is None else [part for part in group.iter() if local_name(part) in _SHAPES]


def page_box(root: Element, map: Map) -> tuple[int, int, int, int]:
    """Where the file's page lies on the map. It differs once the page has been enlarged, as for a legend."""
    from svgelements import Matrix, Viewbox

    page, ground = Viewbox(root.get("viewBox", "")), _layer(root, "ground")
    groups = [] if ground is None else [ground, *ground.iterancestors()]
    try:
        to_map = ~Matrix(" ".join(group.get("transform", "") for group in reversed(groups)))
        left, top = to_map.point_in_matrix_space((page.x, page.y))
        right, bottom = to_map.point_in_matrix_space((page.x + page.width, page.y + page.height))
        box = round(left), round(top), round(right - left), round(bottom - top)
    except (ArithmeticError, IndexError, TypeError, ValueError):  # No viewBox, or a broken transform.
        return 0, 0, *map.size
    return box if min(box[2:]) > 0 and max(abs(n) for n in box) <= MAX_PAGE_STEPS else (0, 0, *map.size)
