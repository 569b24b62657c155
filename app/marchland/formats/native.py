"""Marchland's own map file: an SVG picture that carries the map's data. See docs/formats.md."""

import base64
import binascii
import contextlib
import copy
import gzip
from dataclasses import replace
from pathlib import Path

from lxml import etree

from marchland import limits
from marchland.atlas.model import Artwork, Map
from marchland.atlas.validate import first_fault
from marchland.decoding import opening
from marchland.errors import MarchlandError
from marchland.files import read_bytes
from marchland.formats import inert, xmltree
from marchland.formats.native_data import NAMESPACE, data_lines, read_data
from marchland.formats.native_picture import OWN_ID, picture_lines, text
from marchland.formats.xmltree import SVG, XLINK
from marchland.storing import write_atomic

_DRAWN = {"g", "a", "use", "switch", "svg", "text", "image"}
_DRAWN |= {"path", "rect", "circle", "ellipse", "line", "polyline", "polygon"}


def read(path: Path) -> Map:
    return loads(read_bytes(path), str(path))


def write(map: Map, path: Path) -> None:
    if fault := first_fault(map):
        raise MarchlandError(f"{path}: not written, because it would not open again: {fault}")
    data = dumps(map)
    write_atomic(path, gzip.compress(data, 6, mtime=0) if path.suffix.lower() == ".svgz" else data)


def dumps(map: Map) -> bytes:
    width, height = map.size
    lines = [
        '<?xml version="1.0" encoding="UTF-8"?>',
        f'<svg xmlns="{SVG}" xmlns:xlink="{XLINK}" xmlns:m="{NAMESPACE}" '
        f'width="{width / map.grid:.10g}" height="{height / map.grid:.10g}" viewBox="0 0 {width} {height}">',
        f"<title>{text(map.setup.title)}</title>",
        "<metadata>",
        *data_lines(map),
        "</metadata>",
        *picture_lines(map),
        "</svg>\n",
    ]
    data = "\n".join(lines).encode()
    limits.check_bytes(len(data), "the map is not saved, because it would not open again")
    return data


def loads(data: bytes, source: str) -> Map:
    if opening(data).startswith("{"):
        raise MarchlandError(f"{source}: not a map: it is JSON, as a saved game is")
    return from_tree(xmltree.parse(data, source), source)


def is_native(root: etree._Element) -> bool:
    return root.find(f".//{{{NAMESPACE}}}map") is not None


def from_tree(root: etree._Element, source: str) -> Map:
    data = root.find(f".//{{{NAMESPACE}}}map")
    if data is None:
        hint = "; `marchland import` makes a map of a drawing" if root.tag == f"{{{SVG}}}svg" else ""
        raise MarchlandError(f"{source}: not a Marchland map{hint}")
    map = read_data(data, source, _images(root, source))
    if fault := first_fault(map):
        cause = fault if "the limit is" in fault else f"the map is damaged: {fault}"
        raise MarchlandError(f"{source}: {cause}")
    layers = (*map.artwork, *_added_artwork(root, map))
    return replace(map, artwork=tuple(_disarmed(layer) for layer in layers))


def _disarmed(layer: Artwork) -> Artwork:
    """One that cannot be read is kept, so that nothing is lost; drawing it says what is wrong."""
    if layer.media_type == "image/svg+xml":
        with contextlib.suppress(MarchlandError):
            return replace(layer, data=inert.disarmed(layer.data, layer.name))
    return layer


def _images(root: etree._Element, source: str) -> dict[str, bytes]:
    images = {}
    for image in root.iter(f"{{{SVG}}}image"):
        head, _, body = xmltree.href(image).partition(",")
        if image.get("id", "").startswith(OWN_ID) and head.startswith("data:"):
            try:
                images[image.attrib["id"]] = base64.b64decode(body)
            except (binascii.Error, ValueError):
                raise MarchlandError(f"{source}, line {image.sourceline}: the artwork is damaged") from None
    return images


def _added_artwork(root: etree._Element, map: Map) -> list[Artwork]:
    """What another program drew beside our own layers, so that saving does not lose it."""
    children = [(child, etree.QName(child).localname) for child in root if isinstance(child.tag, str)]
    foreign = [
        (child, tag)
        for child, tag in children
        if tag in {*_DRAWN, "defs", "style"}
        and not any(part.get("id", "").startswith(OWN_ID) for part in child.iter("{*}g", "{*}image"))
    ]
    if not any(tag in _DRAWN and (tag != "g" or len(child)) for child, tag in foreign):
        return []
    page = {key: value for key in ("width", "height", "viewBox") if (value := root.get(key))}
    drawing = etree.Element(root.tag, page, nsmap=root.nsmap)
    drawing.extend(copy.deepcopy(child) for child, _ in foreign)
    return [Artwork("Added in another program", etree.tostring(drawing), "image/svg+xml", (0, 0, *map.size))]
