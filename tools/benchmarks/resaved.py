"""Imports the shared maps as other hands might have saved them. Arguments: [WAY|MAP]...

Ids are lost on the way, so a province is matched to the one that it overlaps most in the map as it came.
"""

import copy
import re
import sys
from collections.abc import Callable, Iterator
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from pathlib import Path
from statistics import fmean
from tempfile import TemporaryDirectory

import shapely
from lxml import etree

from marchland.formats import xmltree
from marchland.formats.importing import import_map
from marchland.formats.svg.shapes import Drawing
from marchland.formats.xmltree import SVG, Element, local_name
from marchland.mapmodel.derive import derive
from marchland.mapmodel.model import Map
from marchland.mapmodel.shapes import outline
from tools.benchmarks.truth import SHARED_MAPS, score

_LABEL = "{http://www.inkscape.org/namespaces/inkscape}label"


def _elements(root: Element) -> Iterator[Element]:
    return iter(list(root.iter("{*}*")))


def _remove(element: Element) -> None:
    if (parent := element.getparent()) is not None:
        parent.remove(element)


def _unname(root: Element, which: Callable[[Element], bool]) -> None:
    referred = set(re.findall(r"#([\w.-]+)", etree.tostring(root, encoding="unicode")))
    for element in filter(which, _elements(root)):
        element.attrib.pop(_LABEL, "")
        if element.get("id") not in referred:
            element.attrib.pop("id", "")


def _without_layer_names(root: Element) -> None:
    _unname(root, lambda element: local_name(element) == "g" and element.getparent() is root)


def _without_classes(root: Element) -> None:
    """As Illustrator saves: classes are numbered, and other programs' elements are gone."""
    numbers: dict[str, str] = {}
    for element in _elements(root):
        if etree.QName(element).namespace not in (SVG, None):
            _remove(element)
        elif names := element.get("class", "").split():
            element.set("class", " ".join(numbers.setdefault(name, f"st{len(numbers)}") for name in names))
    for sheet in root.iter("{*}style"):
        sheet.text = re.sub(r"(?<=\.)[A-Za-z][\w-]*", lambda n: numbers.get(n[0], n[0]), sheet.text or "")


def _without_names(root: Element) -> None:
    _without_classes(root)
    _unname(root, lambda element: True)


def _without_unseen(root: Element) -> None:
    """A map with no visible shape for each province is left as it is."""
    if root.find(".//*[@id='MapLayer']") is not None:
        _without_classes(root)
        for element in root.findall(".//*[@id='MouseLayer']"):
            _remove(element)


def _ungrouped(root: Element) -> None:
    """Every shape at the top level, with its place and paint as attributes."""
    drawing = Drawing(copy.deepcopy(root), "")
    for child in list(root):
        if local_name(child) not in ("defs", "style"):
            root.remove(child)
    for node in drawing.root.walk():
        if node.is_shape or node.tag == "text":
            element = copy.deepcopy(node.element)
            named = [outer for outer in node.ancestors_or_self() if outer.element.get("id")]
            if named and len(named[0].children) < 8 and named[0].parent:
                element.set("id", named[0].element.get("id", ""))
            (a, c, e), (b, d, f), _ = node.matrix.tolist()
            element.set("transform", f"translate{drawing.origin} matrix{a, b, c, d, e, f}")
            style = {**node.style, **({"display": "none"} if node.hidden else {})}
            element.set("style", ";".join(f"{name}:{value}" for name, value in style.items()))
            root.append(element)


def _rescaled(root: Element) -> None:
    """A tenth of the size, with the page's corner away from the origin."""
    drawing = Drawing(root, "")
    (x, y), (width, height) = drawing.origin, drawing.size
    layer = etree.Element(f"{{{SVG}}}g", id="layer1", transform="translate(-40 70) scale(0.1)")
    layer.extend(child for child in list(root) if local_name(child) not in ("defs", "style"))
    root.append(layer)
    root.set("viewBox", f"{x / 10 - 40} {y / 10 + 70} {width / 10} {height / 10}")
    root.attrib.update({"width": f"{width / 10}mm", "height": f"{height / 10}mm"})


WAYS: dict[str, Callable[[Element], None]] = {
    "rescaled": _rescaled,
    "no-classes": _without_classes,
    "no-layer-names": _without_layer_names,
    "visible-only": _without_unseen,
    "ungrouped": _ungrouped,
    "no-names": _without_names,
}


def matched(map: Map, original: Map) -> dict[str, str]:
    """The original's id for each province that mostly lies in one of its provinces, the largest first."""
    stretch = original.size[0] / map.size[0]
    ids, shapes = list(original.provinces), [outline(original, id) for id in original.provinces]
    tree, overlaps = shapely.STRtree(shapes), []
    for id in map.provinces:
        shape = shapely.make_valid(shapely.transform(outline(map, id), lambda xy: xy * stretch))
        overlaps += [
            (area, id, ids[i])
            for i in tree.query(shape)
            if (area := shapes[i].intersection(shape).area) > min(shape.area, shapes[i].area) / 2
        ]
    names: dict[str, str] = {}
    for _, id, other in sorted(overlaps, reverse=True):
        if id not in names and other not in names.values():
            names[id] = other
    return {id: names.get(id, f"?{id}") for id in map.provinces}


def _scores(ways: list[str], folder: Path) -> dict[str, tuple[float, float, float]]:
    """For each way that changes the file: the borders' F1, land or sea, and the provinces' F1."""
    original, scores = import_map([folder / "map.svg"]).map, {}
    for way in ways:
        before = etree.tostring(root := xmltree.parse((folder / "map.svg").read_bytes(), folder.name))
        WAYS[way](root)
        if (after := etree.tostring(root)) == before:
            continue
        with TemporaryDirectory() as scratch:
            (path := Path(scratch, "map.svg")).write_bytes(after)
            map = import_map([path]).map
        found = score(derive(map), folder, ids=matched(map, original))
        scores[way] = found.borders.f1, found.terrain, found.provinces.f1
    return scores


def main() -> None:
    ways = [way for way in WAYS if way in sys.argv[1:]] or list(WAYS)
    folders = sorted(truth.parent for truth in SHARED_MAPS.glob("*/truth.json"))
    if not folders:
        sys.exit(f"{SHARED_MAPS}: no folder there has a truth.json")
    folders = [folder for folder in folders if folder.name in sys.argv[1:]] or folders
    with ProcessPoolExecutor() as pool:
        scores = dict(zip(folders, pool.map(partial(_scores, ways), folders), strict=True))
    print(f"{'':16}{'maps':>5}{'borders':>9}{'terrain':>9}{'provinces':>11}  worst borders")
    for way in ways:
        if rows := {folder.name: found[way] for folder, found in scores.items() if way in found}:
            borders, terrain, provinces = (fmean(each) for each in zip(*rows.values(), strict=True))
            worst = min(rows, key=rows.__getitem__)
            figures = f"{borders:9.3f}{terrain:9.3f}{provinces:11.3f}  {rows[worst][0]:.3f} {worst}"
            print(f"{way:16}{len(rows):5}{figures}")


if __name__ == "__main__":
    main()
