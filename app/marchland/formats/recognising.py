"""What a file seems to be, and for one that cannot be imported, what would work instead."""

import re
from pathlib import Path

from marchland.decoding import opening
from marchland.errors import MarchlandError
from marchland.files import is_file, read_bytes
from marchland.formats import xmltree
from marchland.formats.native_data import NAMESPACE

WHAT_WORKS = (
    "Marchland imports SVG drawings; PNG, JPEG, GIF and BMP pictures; GeoJSON; jDip variants; and .map files"
)
_PICTURE = re.compile(rb"\x89PNG|\xff\xd8\xff|GIF8[79]a|BM....\0\0\0\0", re.DOTALL)
_GEOJSON_TYPE = re.compile(rb'"type"\s*:\s*"(Feature|(Multi)?(Polygon|Point|LineString)|Geometry|Topology)')
_OUR_NAMESPACE = re.compile(f"=[\"']{NAMESPACE}[\"']".encode())
_ADVICE = (
    ("picture", "save it as PNG, and import that"),
    ("PDF|PostScript", "save it as SVG or PNG, and import that"),
    ("web page", "save the map in it as an SVG or PNG file, and import that"),
    ("zip archive", "if it is a jDip variant, give it a name that ends in .zip"),
)
_READABLE_ROOTS = ("svg", "VARIANTS", "PROVINCES")


def is_geojson(data: bytes) -> bool:
    """TopoJSON counts, so that its reader can say what to do with it."""
    return opening(data).startswith("{") and bool(_GEOJSON_TYPE.search(_narrow(data)))


def is_picture(data: bytes) -> bool:
    return bool(_PICTURE.match(data))


def is_map(path: Path) -> bool:
    """Whether there is a Marchland map at a path."""
    if not is_file(path):
        return False
    try:
        return bool(_OUR_NAMESPACE.search(_narrow(xmltree.unzipped(read_bytes(path), str(path)))))
    except MarchlandError:
        return False


def _narrow(data: bytes) -> bytes:
    """Words in ASCII can be searched for in this, whichever encoding the file has."""
    return data.replace(b"\0", b"")


def drawing_in(data: bytes, source: str) -> xmltree.Element:
    """The root of a file that is not a picture. One that is not a drawing either is refused, with advice."""
    try:
        root = xmltree.parse(data, source)
    except MarchlandError as error:
        if not (seeming := re.search(r": seems to be ([^:]*), not an SVG or XML file$", str(error))):
            raise
        advice = next((advice for kind, advice in _ADVICE if re.search(kind, seeming[1])), WHAT_WORKS)
        raise MarchlandError(f"{source}: seems to be {seeming[1]}; {advice}") from None
    if (tag := xmltree.local_name(root)) not in _READABLE_ROOTS:
        raise MarchlandError(f"{source}: not an SVG drawing: it is XML that starts <{tag}>; {WHAT_WORKS}")
    return root
