"""Opening other people's files as maps: the one way in for the command line and the window."""

import math
from collections.abc import Sequence
from pathlib import Path

from marchland.errors import MarchlandError
from marchland.files import read_bytes
from marchland.formats import native, xmltree
from marchland.formats.drawing.reading import Imported, ImportOptions, Progress, read_drawing
from marchland.formats.drawing.regions import Note
from marchland.formats.svgshapes import Drawing

__all__ = ["ImportOptions", "Imported", "Note", "Progress", "import_map"]


def import_map(
    paths: Sequence[Path], options: ImportOptions | None = None, progress: Progress | None = None
) -> Imported:
    """The map that a drawing shows. A Marchland map comes back as it is."""
    options, progress = options or ImportOptions(), progress or (lambda done, doing: None)
    if options.tolerance is not None and not 0 <= options.tolerance < math.inf:
        raise MarchlandError(f"the tolerance must be a length of 0 or more, not {options.tolerance}")
    if len(paths) != 1:
        raise MarchlandError("give one SVG drawing to import")
    progress(0, "Reading")
    source = str(paths[0])
    root = xmltree.parse(read_bytes(paths[0]), source)
    if native.is_native(root):
        return Imported(native.from_tree(root, source))
    return read_drawing(Drawing(root, source), options, progress)
