"""Opening other people's files as maps: the one way in for the command line and the window."""

import math
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from marchland.decoding import decode_text
from marchland.errors import MarchlandError, about
from marchland.formats import native, xmltree
from marchland.formats.drawing.reading import read_drawing
from marchland.formats.imported import Imported, ImportOptions, Note, Source
from marchland.formats.linework.reading import read_shapes_or_lines
from marchland.formats.recognising import drawing_in, is_geojson, is_picture
from marchland.formats.svgshapes import Drawing
from marchland.formats.variants import bundle, dpjudge, jdip
from marchland.formats.variants.bundle import PICTURES, File
from marchland.formats.variants.fitting import Fitting
from marchland.formats.variants.stated import Variant, choose
from marchland.world.survey import Progress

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
    if boards := [*filter(_states_a_board, given)][:1] or [*filter(_states_a_board, beside)]:
        _refuse_strangers(given)
        beside = beside or bundle.in_folder(Path(boards[0].source).parent)
        variant, picture, variants = _read_variant(boards, given, beside, options.variant)
        drawing = Drawing(_parsed(picture), picture.source)
        imported = read_drawing(drawing, options, progress, Fitting(variant, drawing))
        return replace(imported, kind=Source.VARIANT, variants=tuple(variants))
    if beside:
        raise MarchlandError(f"{paths[0]}: holds neither a jDip variants.xml nor a .map file")
    if len(given) != 1:
        raise MarchlandError(
            f"{', '.join(path.name for path in paths)}: these files do not belong together; "
            "give one drawing, or a variants.xml or .map file with its picture"
        )
    data, source = given[0].read(), given[0].source
    if is_geojson(data):
        return _from_geojson(data, source, options, progress)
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


def _from_geojson(data: bytes, source: str, options: ImportOptions, progress: Progress) -> Imported:
    from marchland.formats import geojson  # scipy and pyproj are slow to load.
    from marchland.world.making import make_map

    survey = geojson.read(data, source, options.projection)
    with about(source):
        map, notes = make_map(survey, options.wishes, progress)
    return Imported(map, tuple(Note(note) for note in notes), options, kind=Source.GEOJSON)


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


def _refuse_strangers(given: list[File]) -> None:
    """A file that was named must not give way, unsaid, to one that happens to lie beside the variant."""
    kinds = {file.name.endswith(".map"): file.source for file in given if _states_a_board(file)}
    if len(kinds) > 1:
        raise MarchlandError(f"{' and '.join(kinds.values())}: these are two variants; import one at a time")
    others = [file for file in given if not file.name.endswith((".map", ".xml"))]
    if others and not any(file.name.endswith(PICTURES) for file in others):
        others[0].read()  # A file that is missing is reported as that.
        raise MarchlandError(f"{others[0].source}: a variant's picture must be an .svg file")


def _read_variant(
    boards: list[File], given: list[File], beside: list[File], wanted: str | None
) -> tuple[Variant, File, list[str]]:
    """The variant, its picture, and the name of every variant that could have been chosen."""
    maps = {Path(file.source).stem: file for file in boards if file.name.endswith(".map")}
    rules = maps[choose(list(maps), wanted, boards[0].source)] if boards[0] in maps.values() else boards[0]

    def companion(what: str, names: list[str], suffixes: tuple[str, ...]) -> File:
        choices = ([file for file in files if file.source != rules.source] for files in (given, beside))
        if not (found := bundle.find(names, suffixes, *choices)):
            raise MarchlandError(
                f"{rules.source}: its {what} {names[-1]} is not beside it; give that file too"
            )
        return found

    def adjacency(name: str) -> tuple[xmltree.Element, str]:
        file = companion("adjacency file", [name], (".xml",))
        return _parsed(file), file.source

    def used(name: str) -> tuple[str, str] | None:
        file = bundle.named([name], [file for file in given + beside if file.name.endswith(".map")])
        return file and (decode_text(file.read(), file.source), file.source)

    if rules in maps.values():
        variant, pictures = dpjudge.read(decode_text(rules.read(), rules.source), rules.source, used)
        variants = list(maps)
    else:
        variant, picture = jdip.read(root := _parsed(rules), rules.source, wanted, adjacency)
        pictures, variants = [picture], [entry.get("name", "") for entry in root.iterfind("VARIANT")]
    if (others := [name for name in variants if name != variant.setup.title]) and not wanted:
        variant.notes.append(
            Note(f"This is {variant.setup.title}. The source also has: {', '.join(others)}.")
        )
    return variant, companion("picture", pictures, PICTURES), variants
