"""Telling file types apart by their contents, with advice for those that cannot be imported."""

import re
from pathlib import Path
from typing import Literal

from marchland.decoding import ascii_start
from marchland.errors import MarchlandError
from marchland.files import peek
from marchland.formats import xmltree
from marchland.formats.native_data import NAMESPACE

OWN_PICTURE = "A picture of a map, drawn by Marchland"
"""The `desc` of an exported SVG picture."""
OWN_VARIANT_PICTURE = "Exported by Marchland"
"""The `desc` of the SVG that goes with another program's variant files."""
WHAT_WORKS = (
    "Marchland imports SVG drawings; PNG, JPEG, GIF and BMP pictures; GeoJSON; "
    "jDip, webDiplomacy and Diplicity variants; and .map files"
)
_PICTURE = re.compile(rb"\x89PNG|\xff\xd8\xff|GIF8[79]a|BM....\0\0\0\0", re.DOTALL)
_GEOJSON_TYPE = re.compile(rb'"type"\s*:\s*"(Feature|(Multi)?(Polygon|Point|LineString)|Geometry|Topology)')
_DIPLICITY_KEYS = re.compile(
    rb'"(schemaVersion|victoryConditions|initialState|namedCoasts|initial_phase|initial_units)"\s*:'
)
_OUR_NAMESPACE = re.compile(f"=[\"']{NAMESPACE}[\"']".encode())
_ADVICE = (
    ("picture", "save it as PNG, and import that"),
    ("PDF|PostScript", "save it as SVG or PNG, and import that"),
    ("web page", "save the map in it as an SVG or PNG file, and import that"),
    ("PHP", "import a webDiplomacy variant by its folder or its install.php"),
    ("zip archive", "if it is a jDip variant, give it a name that ends in .zip"),
)
_READABLE_ROOTS = ("svg", "VARIANTS", "PROVINCES")


def is_geojson(data: bytes) -> bool:
    """TopoJSON counts, so that its reader can say what to do with it."""
    return ascii_start(data).startswith("{") and bool(_GEOJSON_TYPE.search(_without_nuls(data)))


def is_diplicity(data: bytes) -> bool:
    """Whether it is the JSON of one Diplicity variant, even if that is cut short."""
    keys = {found[1] for found in _DIPLICITY_KEYS.finditer(_without_nuls(data))}
    return ascii_start(data).startswith("{") and len(keys) > 1 and b'"marchland-game"' not in data


def is_picture(data: bytes) -> bool:
    return bool(_PICTURE.match(data))


def description(root: xmltree.Element) -> str:
    return root.findtext("{*}desc") or ""


def is_own_export(root: xmltree.Element) -> bool:
    """Whether Marchland drew this SVG. Its shapes then meet exactly, so even a narrow gap is meant."""
    return description(root) in (OWN_PICTURE, OWN_VARIANT_PICTURE)


def saved_kind(path: Path) -> Literal["map", "game"] | None:
    """Which of Marchland's own files is at a path, if either."""
    try:
        return saved_kind_of(peek(path), str(path))
    except MarchlandError:
        return None


def saved_kind_of(data: bytes, source: str) -> Literal["map", "game"] | None:
    data = xmltree.unzipped(data, source)
    if ascii_start(data).startswith("{"):
        return "game" if b'"marchland-game"' in _without_nuls(data) else None
    return "map" if _OUR_NAMESPACE.search(_without_nuls(data)) else None


def _without_nuls(data: bytes) -> bytes:
    """The data without NULs, so that a search for ASCII text also works in UTF-16."""
    return data.replace(b"\0", b"")


def drawing_in(data: bytes, source: str) -> xmltree.Element:
    """Parse an SVG drawing or a jDip file. Any other file is refused, with advice."""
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
