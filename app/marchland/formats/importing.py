"""Opening other people's files as maps: the one way in for the command line and the window."""

import math
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from marchland.errors import MarchlandError
from marchland.files import decode_text
from marchland.formats import native, xmltree
from marchland.formats.drawing.reading import Imported, ImportOptions, Progress, Source, read_drawing
from marchland.formats.drawing.regions import Note
from marchland.formats.linework.reading import read_shapes_or_lines
from marchland.formats.recognising import drawing_in, is_picture
from marchland.formats.svgshapes import Drawing
from marchland.formats.variants import bundle, dpjudge, jdip
from marchland.formats.variants.bundle import PICTURES, File
from marchland.formats.variants.fitting import Fitting
from marchland.formats.variants.stated import Variant

__all__ = ["ImportOptions", "Imported", "Note", "Progress", "Source", "import_map"]


def import_map(
    paths: Sequence[Path], options: ImportOptions | None = None, progress: Progress | None = None
) -> Imported:
    """The map of a drawing, a picture or a variant's files. A Marchland map comes back as it is."""
    options, progress = options or ImportOptions(), progress or (lambda done, doing: None)
    if options.tolerance is not None and not 0 <= options.tolerance < math.inf:
        raise MarchlandError(f"the tolerance must be a length of 0 or more, not {options.tolerance}")
    progress(0, "Reading")
    given, beside = _gather(paths)
    rules = next((file for file in given if _states_a_board(file)), None)
    if not rules and beside and not (rules := next(filter(_states_a_board, beside), None)):
        raise MarchlandError(f"{paths[0]}: holds neither a jDip variants.xml nor a .map file")
    if rules:
        if not beside:
            beside = bundle.in_folder(Path(rules.source).parent)
        variant, picture = _read_variant(rules, given, beside, options)
        drawing = Drawing(_parsed(picture), picture.source)
        imported = read_drawing(drawing, options, progress, Fitting(variant, picture.source))
        entries = [] if rules.name.endswith(".map") else _parsed(rules).findall("VARIANT")
        return replace(imported, kind=Source.VARIANT, variants=tuple(e.get("name", "") for e in entries))
    if len(given) != 1:
        raise MarchlandError("give one drawing, or a variants.xml or .map file with its picture")
    data, source = given[0].read(), given[0].source
    if is_picture(data):
        from marchland.formats.picture.tracing import trace_picture  # scipy is slow to load.

        return trace_picture(data, source, options, progress)
    root = drawing_in(data, source)
    if native.is_native(root):
        return Imported(native.from_tree(root, source))
    if root.tag == "PROVINCES":
        raise MarchlandError(
            f"{source}: this is a jDip adjacency file; import the variants.xml that names it"
        )
    return read_shapes_or_lines(Drawing(root, source), options, progress)


def _gather(paths: Sequence[Path]) -> tuple[list[File], list[File]]:
    """The files that were named, and those in the folders and archives that were."""
    given, inside = [], []
    for path in paths:
        if path.is_dir():
            inside += bundle.in_folder(path) or [bundle.on_disk(path)]
        elif path.suffix.lower() in (".zip", ".jar"):
            inside += bundle.in_zip(path) or [bundle.on_disk(path)]
        else:
            given.append(bundle.on_disk(path))
    return given, inside


def _parsed(file: File) -> xmltree.Element:
    return xmltree.parse(file.read(), file.source)


def _states_a_board(file: File) -> bool:
    return file.name.endswith(".map") or (file.name.endswith(".xml") and _parsed(file).tag == "VARIANTS")


def _read_variant(
    rules: File, given: list[File], beside: list[File], options: ImportOptions
) -> tuple[Variant, File]:
    def companion(what: str, name: str, suffixes: tuple[str, ...]) -> File:
        choices = ([file for file in files if file.source != rules.source] for files in (given, beside))
        if not (found := bundle.find(name, suffixes, *choices)):
            raise MarchlandError(f"{rules.source}: its {what} {name} is not beside it; give that file too")
        return found

    def adjacency(name: str) -> tuple[xmltree.Element, str]:
        file = companion("adjacency file", name, (".xml",))
        return _parsed(file), file.source

    if rules.name.endswith(".map"):
        variant = dpjudge.read(decode_text(rules.read(), rules.source), rules.source)
        name = f"{rules.name.removesuffix('.map')}.svg"
    else:
        variant, name = jdip.read(_parsed(rules), rules.source, options.variant, adjacency)
    return variant, companion("picture", name, PICTURES)
