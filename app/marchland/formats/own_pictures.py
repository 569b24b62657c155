"""The descriptions by which Marchland knows the SVG pictures that it wrote."""

from marchland.formats.xmltree import Element

PICTURE = "A picture of a map, drawn by Marchland"
MAKER = "Exported by Marchland"
"""That of the picture beside another program's variant files."""


def description(root: Element) -> str:
    return root.findtext("{*}desc") or ""


def is_exact(root: Element) -> bool:
    """Whether its shapes meet exactly, so that a gap between them is meant, however narrow."""
    return description(root) in (PICTURE, MAKER)
