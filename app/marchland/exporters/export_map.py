"""The formats that a map can be exported in, and saving them. The command and the window share it."""

from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from marchland.atomic_write import make_folder
from marchland.errors import MarchlandError
from marchland.exporters import csv_table, dpjudge, graph_json
from marchland.exporters.jdip import names, svg, variant
from marchland.exporters.left_out import left_out_rules
from marchland.exporters.reduced_map import reduce_map
from marchland.exporters.result import Exported, Folder
from marchland.exporters.webdiplomacy.text import folder_name
from marchland.files import is_file
from marchland.mapmodel.derive import derive
from marchland.mapmodel.model import Map
from marchland.overwriting import check_not_input, check_overwrite, is_replaceable, write_exports


@dataclass(frozen=True)
class BoardFormat:
    title: str
    suffix: str
    """Empty for a folder."""
    about: str
    make: Callable[[Map], Exported]
    """Raises MarchlandError for a map that the format cannot take at all."""
    propose_name: Callable[[str], str] = str
    """A name for the file or folder, without the suffix, from that of the map's file."""


def _for_package(map: Map) -> Exported:
    reduced = reduce_map(map, dpjudge.RESTRICTIONS)
    text, notes = dpjudge.write(reduced.board)
    return Exported(text.encode(), (*reduced.notes, *notes), svg.for_package(reduced))


def _for_jdip(map: Map) -> Exported:
    data, notes = variant.write(reduced := reduce_map(map, names.restrictions(map)))
    return Exported(data, (*reduced.notes, *notes), endings=names.FILE_ENDINGS)


def _as_json(map: Map) -> Exported:
    return Exported(f"{graph_json.dumps(map)}\n".encode())


def _as_csv(map: Map) -> Exported:
    data, notes = csv_table.write(map)
    return Exported(data, tuple(notes))


def _as_geojson(map: Map) -> Exported:
    from marchland.importers import geojson  # pyproj is slow to load.

    note = "GeoJSON leaves out army and fleet links, coasts, canals and the rules. JSON has them."
    return Exported(geojson.dumps(map), (note, *left_out_rules(derive(map))))


def _for_webdiplomacy(map: Map) -> Exported:
    from marchland.exporters.webdiplomacy import folder  # scipy is slow to load.

    return folder.export(map)


def _for_diplicity(map: Map) -> Exported:
    from marchland.exporters.diplicity import dsvg, dvar  # scipy is slow to load.

    data, notes = dvar.write((reduced := reduce_map(map, dvar.restrictions(map))).board)
    stem = dvar.slug(reduced.board.setup.title)
    folder = Folder({f"{stem}.dvar": data, f"{stem}.dsvg": dsvg.write(reduced)})
    return Exported(notes=(*reduced.notes, *notes), folder=lambda _: folder)


FORMATS: Mapping[str, BoardFormat] = {
    "jdip": BoardFormat(
        "jDip variant",
        ".zip",
        "A zip for jDip's folder of variants. Its name should end in Variant.zip.",
        _for_jdip,
        "{}Variant".format,
    ),
    "diplomacy": BoardFormat(
        "Map for the diplomacy package",
        ".map",
        "A .map file for Python, and its SVG beside it.",
        _for_package,
    ),
    "json": BoardFormat("JSON", ".json", "The whole board, for a program to read.", _as_json),
    "csv": BoardFormat("CSV", ".csv", "A row for each province, for a spreadsheet.", _as_csv),
    "geojson": BoardFormat("GeoJSON", ".geojson", "The provinces of a map made from the world.", _as_geojson),
    "webdiplomacy": BoardFormat(
        "webDiplomacy variant",
        "",
        "A folder for the variants of a webDiplomacy or vDiplomacy site.",
        _for_webdiplomacy,
        folder_name,
    ),
    "diplicity": BoardFormat(
        "Diplicity variant",
        "",
        "A folder with the two files to upload to Diplicity.",
        _for_diplicity,
        folder_name,
    ),
}


def save(exported: Exported, path: Path, force: bool = False) -> tuple[list[Path], list[str]]:
    """Write an export. Returns the files that were written, and notes on them."""
    check_not_input(path)
    if exported.folder:
        return _save_folder(exported.folder(path.resolve().name), path, force)
    files, notes = _files(exported, path)
    write_exports(files, force)
    return list(files), notes


def _save_folder(folder: Folder, path: Path, force: bool) -> tuple[list[Path], list[str]]:
    files = {path / name: data for name, data in folder.files.items()}
    if is_file(path):
        raise MarchlandError(f"{path}: that is a file, and this format is a folder of files")
    # Before any folder is made, so that a refusal leaves nothing behind.
    check_overwrite([file for file, data in files.items() if not is_replaceable(file, data)], force)
    for parent in sorted({file.parent for file in files}):
        make_folder(parent)
    write_exports(files, force)
    for old in (path / name for name in folder.unused):
        if is_file(old) and is_replaceable(old):
            with suppress(OSError):
                old.unlink()
    return list(files), list(folder.notes)


def _files(exported: Exported, path: Path) -> tuple[dict[Path, bytes], list[str]]:
    if path.suffix.lower() == ".svg":
        raise MarchlandError(f"{path}: this format is not a picture, so the name cannot end in .svg")
    files, notes = {path: exported.data}, []
    if exported.endings and not path.name.endswith(exported.endings):
        files[path.with_name(path.stem + exported.endings[0])] = exported.data
    if exported.picture:
        if path.suffix != ".map":
            raise MarchlandError(f"{path}: the diplomacy package loads only a name that ends in .map")
        # The package looks for a.map.svg when it is given a path, and for a.svg among its own maps.
        files[path.with_name(f"{path.name}.svg")] = exported.picture
        if is_replaceable(short := path.with_suffix(".svg")):
            files[short] = exported.picture
        else:
            notes.append(f"{short.name} is another file, and is left alone: the picture is {path.name}.svg.")
    return files, notes
