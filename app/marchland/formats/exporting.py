"""Saving a map for another program: the one way out for the command line and the window."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from pathlib import Path

from marchland.atlas.model import Map
from marchland.errors import MarchlandError
from marchland.files import read_bytes
from marchland.formats import graph_json
from marchland.formats.exchange import dpjudge, jdip, picture, table
from marchland.formats.exchange.plain import plain
from marchland.formats.own_pictures import MAKER
from marchland.formats.recognising import is_map
from marchland.formats.targets import check_target
from marchland.storing import write_together


@dataclass(frozen=True)
class Exported:
    data: bytes
    notes: tuple[str, ...] = ()
    """What was left out or changed."""
    picture: bytes = b""
    """An SVG to go beside it."""


@dataclass(frozen=True)
class BoardFormat:
    title: str
    suffix: str
    about: str
    make: Callable[[Map], Exported]
    """Raises MarchlandError for a map that the format cannot take at all."""


def _for_package(map: Map) -> Exported:
    cut = plain(map, dpjudge.DIALECT)
    text, notes = dpjudge.write(cut.board)
    return Exported(text.encode(), (*cut.notes, *notes), picture.for_package(cut))


def _for_jdip(map: Map) -> Exported:
    data, notes = jdip.write(cut := plain(map, jdip.DIALECT))
    return Exported(data, (*cut.notes, *notes))


def _as_json(map: Map) -> Exported:
    return Exported(f"{graph_json.dumps(map)}\n".encode())


def _as_csv(map: Map) -> Exported:
    data, notes = table.write(map)
    return Exported(data, tuple(notes))


def _as_geojson(map: Map) -> Exported:
    from marchland.formats import geojson  # pyproj is slow to load.

    note = "Left out of GeoJSON, and kept in JSON: army and fleet links, coasts, canals and the rules."
    return Exported(geojson.dumps(map), (note,))


FORMATS: Mapping[str, BoardFormat] = {
    "jdip": BoardFormat("jDip variant", ".zip", "A zip for jDip's folder of variants.", _for_jdip),
    "diplomacy": BoardFormat(
        "Map for the diplomacy package",
        ".map",
        "A .map file for Python, and its SVG beside it.",
        _for_package,
    ),
    "json": BoardFormat("JSON", ".json", "The whole board, for a program to read.", _as_json),
    "csv": BoardFormat("CSV", ".csv", "A row for each province, for a spreadsheet.", _as_csv),
    "geojson": BoardFormat("GeoJSON", ".geojson", "The provinces of a map made from the world.", _as_geojson),
}


def save(exported: Exported, path: Path) -> tuple[list[Path], list[str]]:
    """The files that were written, and notes on them. No map or game is ever replaced."""
    try:
        files, notes = _files(exported, path)
        for target in files:
            check_target(target, "export")
    except OSError as error:
        raise MarchlandError(f"{path}: cannot be written: {error.strerror}") from None
    write_together(files)
    return list(files), notes


def _files(exported: Exported, path: Path) -> tuple[dict[Path, bytes], list[str]]:
    if path.suffix.lower() == ".svg":
        raise MarchlandError(f"{path}: this is no picture, so its name should not end in .svg")
    files, notes = {path: exported.data}, []
    if exported.picture:
        if path.suffix != ".map":
            raise MarchlandError(f"{path}: the diplomacy package loads only a name that ends in .map")
        # The package looks for a.map.svg when it is given a path, and for a.svg among its own maps.
        files[path.with_name(f"{path.name}.svg")] = exported.picture
        if _is_spare(short := path.with_suffix(".svg")):
            files[short] = exported.picture
        else:
            notes.append(f"{short.name} is another file, and is left alone: the picture is {path.name}.svg.")
    return files, notes


def _is_spare(path: Path) -> bool:
    """Whether a file that the user did not name may be written: it is new, or an earlier export."""
    if not path.exists():
        return True
    return path.is_file() and not is_map(path) and f">{MAKER}<".encode() in read_bytes(path)
