"""Marchland's own map file: an SVG picture that carries the map's data. See docs/formats.md."""

import base64
import binascii
import contextlib
import gzip
from dataclasses import replace
from functools import lru_cache
from pathlib import Path

from lxml import etree

from marchland import limits
from marchland.atomic_write import write_atomic
from marchland.bundled import is_bundled
from marchland.decoding import ascii_start
from marchland.errors import MarchlandError
from marchland.files import read_bytes
from marchland.formats import xmltree
from marchland.formats.fonts import check_font
from marchland.formats.native_additions import added_artwork
from marchland.formats.native_data import NAMESPACE, data_lines, read_data
from marchland.formats.native_picture import OWN_ID, picture_lines, text
from marchland.formats.svg import sanitise
from marchland.formats.xmltree import SVG, XLINK
from marchland.mapmodel.model import Artwork, Map
from marchland.mapmodel.validate import validation_error


def read(path: Path) -> Map:
    data = read_bytes(path)
    return bundled(data, str(path)) if is_bundled(path) else loads(data, str(path))


@lru_cache(maxsize=4)
def bundled(data: bytes, source: str) -> Map:
    """A map that comes with Marchland. Validating it is two thirds of the work, and is left to the tests."""
    return from_tree(xmltree.parse(data, source, "utf-8"), source, trusted=True)


def write(map: Map, path: Path) -> None:
    """Save the map over whatever is there. `overwriting.write_outputs` checks first."""
    write_atomic(path, file_bytes(map, path))


def file_bytes(map: Map, path: Path) -> bytes:
    """The bytes to save under that name, compressed if the name ends in .svgz."""
    if fault := validation_error(map):
        raise MarchlandError(f"{path}: not written, because it would not open again: {fault}")
    data = dumps(map)
    return gzip.compress(data, 6, mtime=0) if path.suffix.lower() == ".svgz" else data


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


def loads(data: bytes, source: str, encoding: str | None = None) -> Map:
    if ascii_start(data).startswith("{"):
        raise MarchlandError(f"{source}: not a map: it is JSON, as a saved game is")
    return from_tree(xmltree.parse(data, source, encoding), source)


def is_native(root: etree._Element) -> bool:
    return root.find(f".//{{{NAMESPACE}}}map") is not None


def from_tree(root: etree._Element, source: str, *, trusted: bool = False) -> Map:
    data = root.find(f".//{{{NAMESPACE}}}map")
    if data is None:
        hint = "; `marchland import` makes a map of a drawing" if root.tag == f"{{{SVG}}}svg" else ""
        raise MarchlandError(f"{source}: not a Marchland map{hint}")
    map = read_data(data, source, _images(root, source))
    if not trusted and (fault := validation_error(map)):
        cause = fault if "the limit is" in fault else f"the map is damaged: {fault}"
        raise MarchlandError(f"{source}: {cause}")
    if map.font:
        check_font(map.font, source)
    layers = (*map.artwork, *added_artwork(root, map))
    return replace(map, artwork=tuple(_sanitised(layer) for layer in layers))


def _sanitised(layer: Artwork) -> Artwork:
    """A layer without scripts or links. One that cannot be parsed is kept: drawing it says what is wrong."""
    if layer.media_type == "image/svg+xml":
        with contextlib.suppress(MarchlandError):
            return replace(layer, data=sanitise.sanitised(layer.data, layer.name))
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
