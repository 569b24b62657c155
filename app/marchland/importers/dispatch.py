"""`import_map`, which recognises what kind of files it is given and hands them to the right importer."""

import math
import unicodedata
from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

from marchland.errors import MarchlandError
from marchland.formats import native
from marchland.formats.file_types import drawing_in, is_geojson, is_picture
from marchland.formats.svg.shapes import Drawing
from marchland.importers import dpjudge, jdip
from marchland.importers.coast_names import with_players_coast_names
from marchland.importers.diplicity import importer as diplicity
from marchland.importers.input_files import SVG_SUFFIXES, InputFile, InputFiles, innermost
from marchland.importers.lineart.importer import import_drawing
from marchland.importers.result import Imported, ImportOptions, Source
from marchland.importers.titles import titled
from marchland.mapgen.inputs import Progress, no_progress
from marchland.mapmodel.model import Map


def import_map(
    paths: str | Path | Sequence[str | Path],
    options: ImportOptions | None = None,
    progress: Progress | None = None,
) -> Imported:
    """Make a map from an SVG drawing, a picture, GeoJSON, or the files of a jDip or DPjudge variant.

    `paths` is one file, folder or zip, or several files that belong together. A Marchland map comes back
    unchanged. Nothing is written until `Imported.save` is called.
    """
    options, progress = options or ImportOptions(), progress or no_progress
    if options.tolerance is not None and not 0 <= options.tolerance < math.inf:
        raise MarchlandError(f"the tolerance must be a length of 0 or more, not {options.tolerance}")
    named = [Path(paths)] if isinstance(paths, str | Path) else [Path(path) for path in paths]
    if not named:
        raise MarchlandError("no file was given to import")
    progress(0, "Reading")
    named = [innermost(path) for path in named]
    imported = _import_files(named, options, progress)
    if isinstance(imported, Map):
        return Imported(imported)
    if options.names:
        from marchland.importers.name_matching import with_listed_names  # scipy is slow to load.

        imported = with_listed_names(imported, options.names)
    map = _with_composed_accents(titled(imported.map, named[0]))
    if imported.kind in (Source.SHAPES, Source.LINES, Source.PICTURE):
        map = with_players_coast_names(map)
    return replace(imported, map=map).with_notes_on_map()


def _with_composed_accents(map: Map) -> Map:
    """Write each accented letter as one character, as keyboards do. Files from macOS may have two."""
    composed = partial(unicodedata.normalize, "NFC")
    provinces = {id: replace(each, name=composed(each.name)) for id, each in map.provinces.items()}
    powers = tuple(replace(power, name=composed(power.name)) for power in map.setup.powers)
    setup = replace(map.setup, title=composed(map.setup.title), powers=powers)
    return (
        map
        if (provinces, setup) == (map.provinces, map.setup)
        else replace(map, provinces=provinces, setup=setup)
    )


def _import_files(named: list[Path], options: ImportOptions, progress: Progress) -> Imported | Map:
    files = InputFiles(named)
    if _is_webdiplomacy(files):
        from marchland.importers.webdiplomacy.importer import import_webdiplomacy  # scipy is slow to load.

        _check_options(options, Source.WEBDIPLOMACY, str(named[0]))
        return import_webdiplomacy(named, files, options, progress)
    if found := diplicity.find_variants(files):
        _check_options(options, Source.VARIANT, found[0].source)
        return diplicity.import_diplicity(found, files, options, progress)
    if variants := [*filter(_is_variant, files.given)][:1] or [*filter(_is_variant, files.nearby)]:
        _refuse_unused(files.given)
        _check_options(options, Source.VARIANT, variants[0].source)
        files.add_folder_of(variants[0])
        if dpjudge.is_map_file(variants[0]):
            return dpjudge.import_dpjudge(variants, files, options, progress)
        return jdip.import_jdip(variants[0], files, options, progress)
    if files.nearby:
        raise MarchlandError(
            f"{named[0]}: holds no variant: no install.php, variants.xml, .dvar or .map file"
        )
    if len(files.given) == 2 and not options.names_picture and all(is_picture(f.read()) for f in files.given):
        from marchland.importers.raster.names_picture import which_has_names  # scipy is slow to load.

        names = which_has_names(files.given)
        options = replace(options, names_picture=Path(files.given.pop(names).source))
    if len(files.given) > 1:
        raise MarchlandError(
            f"{', '.join(path.name for path in named)}: these files do not belong together; "
            "give one drawing, or a variants.xml or .map file with its picture"
        )
    return _import_single_file(files.given[0], options, progress)


def _import_single_file(file: InputFile, options: ImportOptions, progress: Progress) -> Imported | Map:
    """Returns a bare map if the file is one of ours already."""
    data, source = file.read(), file.source
    if is_geojson(data):
        from marchland.importers.geojson import import_geojson  # scipy and pyproj are slow to load.

        _check_options(options, Source.GEOJSON, source)
        return import_geojson(data, source, options, progress)
    if is_picture(data):
        from marchland.importers.raster.importer import import_picture  # scipy is slow to load.

        _check_options(options, Source.PICTURE, source)
        return import_picture(data, source, options, progress)
    root = drawing_in(data, source)
    if native.is_native(root):
        return native.from_tree(root, source)
    if root.tag == "PROVINCES":
        raise MarchlandError(
            f"{source}: this is a jDip adjacency file; import the variants.xml that names it"
        )
    _check_options(options, Source.SHAPES, source)
    return import_drawing(Drawing(root, source), options, progress)


def _check_options(options: ImportOptions, kind: Source, source: str) -> None:
    """Refuse an option that this kind of file has no use for, so that none is ignored."""
    drawings = Source.SHAPES, Source.VARIANT
    for name, value, kinds in (
        ("layers", options.layers or None, drawings),
        ("tolerance", options.tolerance, (*drawings, Source.PICTURE)),
        ("variant", options.variant, (Source.VARIANT, Source.WEBDIPLOMACY)),
        ("provinces", options.generator.provinces, (Source.GEOJSON,)),
        ("powers", options.generator.powers, (Source.GEOJSON,)),
        ("projection", options.projection, (Source.GEOJSON,)),
        ("names", options.names or None, (Source.SHAPES, Source.PICTURE)),
        ("names picture", options.names_picture, (Source.PICTURE,)),
    ):
        if value is not None and kind not in kinds:
            what = "a drawing" if kind is Source.SHAPES else kind
            raise MarchlandError(f"{source}: the {name} option does not apply to {what}; leave it out")


def _is_webdiplomacy(files: InputFiles) -> bool:
    is_named = any(file.name.endswith(".php") for file in files.given)
    return is_named or any(file.name in ("install.php", "variant.php") for file in files.nearby)


def _is_variant(file: InputFile) -> bool:
    return dpjudge.is_map_file(file) or jdip.is_variants_file(file)


def _refuse_unused(given: list[InputFile]) -> None:
    """Refuse files that were named but would be ignored in favour of others in the variant's folder."""
    formats = {dpjudge.is_map_file(file): file.source for file in given if _is_variant(file)}
    if len(formats) > 1:
        raise MarchlandError(
            f"{' and '.join(formats.values())}: these are two variants; import one at a time"
        )
    others = [file for file in given if not file.name.endswith((".map", ".xml"))]
    if others and not any(file.name.endswith(SVG_SUFFIXES) for file in others):
        others[0].read()  # If it is missing, that is the better message.
        raise MarchlandError(f"{others[0].source}: a variant's picture must be an .svg file")
