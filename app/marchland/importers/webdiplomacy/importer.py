"""Importing a webDiplomacy variant from its folder, its zip or one of its PHP files."""

from collections.abc import Sequence
from pathlib import Path, PurePosixPath

from marchland.errors import MarchlandError
from marchland.importers.input_files import InputFile, InputFiles
from marchland.importers.result import Imported, ImportOptions, Note, Source
from marchland.importers.variant.definition import choose_variant
from marchland.importers.webdiplomacy.board import SiteBoard, drop_unreachable, read_board
from marchland.importers.webdiplomacy.classes import VariantClasses
from marchland.importers.webdiplomacy.dates import read_dates
from marchland.importers.webdiplomacy.fitting import fit_board
from marchland.importers.webdiplomacy.folder import Folder
from marchland.importers.webdiplomacy.install import read_install
from marchland.importers.webdiplomacy.own_export import read_own_export
from marchland.importers.webdiplomacy.pictures import load_pictures
from marchland.importers.webdiplomacy.rules import read_rules
from marchland.importers.webdiplomacy.tracing import GRID, trace
from marchland.mapgen.inputs import Progress
from marchland.mapmodel.model import Map
from marchland.mapmodel.validate import property_errors
from marchland.wording import listed


def import_webdiplomacy(
    named: Sequence[Path], files: InputFiles, options: ImportOptions, progress: Progress
) -> Imported:
    choices = _folders(named, files)
    name = choose_variant(list(choices), options.variant, str(named[0]))
    classes = VariantClasses(choices[name])
    board = read_variant(classes)
    variant = board.variant
    if not options.variant:
        variant.note_others(name, list(choices))
    used = ImportOptions(variant=name)
    if own := read_own_export(board, classes.folder):
        return Imported(own[0], tuple(own[1]), used, kind=Source.WEBDIPLOMACY, variants=tuple(choices))
    progress(0.15, "Tracing the picture")
    pictures = load_pictures(classes)
    traced = trace(board, pictures)
    variant.coast_points = traced.coast_points
    height, width = pictures.keys.shape
    map = Map((width * GRID, height * GRID), traced.arcs, variant.map_provinces(), variant.map_setup(), GRID)
    if fault := next(property_errors(map), None):
        raise MarchlandError(f"{classes.folder.path}: {fault}")
    if traced.added:
        lacking = listed([map.provinces[id].name for id in traced.added])
        message = f"The picture has no shape for {lacking}, so a small disc stands in."
        variant.notes.append(Note(message, tuple(traced.added)))
    progress(0.7, "Fitting the links")
    map, notes = fit_board(map, variant, traced.typical, traced.added)
    return Imported(map, (*variant.notes, *notes), used, kind=Source.WEBDIPLOMACY, variants=tuple(choices))


def read_variant(classes: VariantClasses) -> SiteBoard:
    """All that the PHP says, with no look at the pictures."""
    board = read_board(classes, read_install(classes))
    read_dates(board.variant, classes)
    read_rules(board, classes)
    drop_unreachable(board)
    return board


def _folders(named: Sequence[Path], files: InputFiles) -> dict[str, Folder]:
    """The variants that were given, by their folders' names."""
    if len({path.parent for path in named}) > 1 or (len(named) > 1 and files.nearby):
        raise MarchlandError(f"{', '.join(map(str, named))}: give one variant's folder, zip or install.php")
    if files.given or named[0].is_dir():
        main = next(file for file in (*files.given, *files.nearby) if file.name.endswith(".php"))
        main.read()  # If it is missing, that is the better message.
        folder = Folder(main, ())
        return {folder.path.resolve().name: folder}
    mains = {_parent(file): file for file in files.nearby if file.name in ("install.php", "variant.php")}
    # The site's own `variants` folder has both files too.
    inner = [path for path in sorted(mains) if not any(other.parent == path for other in mains)]
    complete = {_parent(file) for file in files.nearby if file.name == "install.php"}
    return {
        path.name: Folder(mains[path], files.nearby) for path in inner if path in complete or not complete
    }


def _parent(file: InputFile) -> PurePosixPath:
    return PurePosixPath(file.source.replace("\\", "/")).parent
