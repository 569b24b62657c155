"""The game file: one JSON document with the record, its maps and the orders not yet resolved."""

import re
from collections import OrderedDict
from pathlib import Path
from typing import Any, cast

import msgspec

import marchland.bots as bots
from marchland import limits
from marchland.atlas.derive import derive
from marchland.atlas.model import Map
from marchland.atlas.validate import first_fault
from marchland.board import Board
from marchland.bundled import map_path
from marchland.decoding import decode_text, opening
from marchland.errors import MarchlandError, about
from marchland.files import read_bytes
from marchland.formats import jsontext, native
from marchland.game import Options, Record, Session
from marchland.game.seating import Bench
from marchland.storing import write_atomic

FORMAT = "marchland-game"
VERSION = 1

_UNSAVED = "the game is not saved, because it would not open again"
_BENCH = cast(Bench, bots)  # Of a module, mypy sees only what is in `__all__`.
_MAPS_KEPT = 8
_maps: OrderedDict[str, Map] = OrderedDict()
"""The maps last used, by their text: parsing a large one takes seconds."""


def new(
    map: Map | str | Path = "standard",
    rules: str | None = None,
    seed: int | None = None,
    options: Options | None = None,
) -> Session:
    """Start a game on a map, a map's file or the name of a bundled map."""
    drawn = map if isinstance(map, Map) else native.read(map_path(map))
    return Session.start(map_text(drawn), _board, rules, seed, options, _BENCH)


def map_text(map: Map) -> str:
    """A map as a game keeps it, and as `Session.repair` takes it."""
    for text, known in list(_maps.items()):
        if known is map:
            return text
    # A game must never hold a map that it could not open again.
    if fault := first_fault(map):
        raise MarchlandError(f"the map cannot be played: {fault}")
    text = native.dumps(map).decode()
    _remember(text, map)
    return text


def map_of(session: Session, at: int | None = None) -> Map:
    """The map where the game stands, or that of a phase of its timeline. The same object while it lasts."""
    return map_in(session.map_text(at))


def opens_as_game(data: bytes) -> bool:
    """Whether a file is meant as a game rather than a map, by its first bytes alone."""
    return opening(data).startswith("{")


def is_game(path: Path) -> bool:
    try:
        with path.open("rb") as file:
            return opens_as_game(file.read(4096))
    except OSError:
        return False


def read(path: str | Path) -> Session:
    return loads(read_bytes(Path(path)), str(path))


def write(session: Session, path: str | Path, viewer: str | None = None) -> None:
    """Save the game; or, with a viewer, the copy that holds only what that viewer may know."""
    write_atomic(Path(path), dumps(session, viewer))


def dumps(session: Session, viewer: str | None = None) -> bytes:
    """The same game always gives the same bytes, with a line for each phase and each map."""
    record = session.record if viewer is None else session.copy_for(viewer)
    document: dict[str, Any] = {"format": FORMAT, "version": VERSION, **msgspec.structs.asdict(record)}
    lines = []
    for key, value in document.items():
        if key in ("nodes", "maps"):
            items = (msgspec.json.encode(item, order="deterministic") for item in value)
            encoded = b"[\n" + b",\n".join(items) + b"\n]"
        else:
            encoded = msgspec.json.encode(value)
        lines.append(b'"%s": %s' % (key.encode(), encoded))
    data = b"{\n" + b",\n".join(lines) + b"\n}\n"
    limits.check(len(record.nodes), limits.PHASES, "phases", _UNSAVED)
    limits.check_bytes(len(data), _UNSAVED)
    jsontext.count_marks(data, _UNSAVED)
    return data


def loads(data: bytes, source: str = "the game") -> Session:
    text = _json(data, source)
    with about(source):
        try:
            record = msgspec.convert(_document(text), Record)
            limits.check(len(record.nodes), limits.PHASES, "phases")
            session = Session(record, _board, _BENCH)
            session.verify()
        except msgspec.ValidationError as error:
            raise MarchlandError(f"the game is damaged: {error}") from None
    return session


def _json(data: bytes, source: str) -> bytes:
    """The file in UTF-8, once it is known to be within the limits."""
    if not (start := opening(data)).startswith("{"):
        if not data:
            raise MarchlandError(f"{source}: not a Marchland game: the file is empty")
        is_svg = start.startswith("<") and "<svg" in start
        hint = ": it looks like a map, and `marchland new` starts a game on one" if is_svg else ""
        raise MarchlandError(f"{source}: not a Marchland game{hint}")
    data = decode_text(data, source).encode()
    jsontext.check_size(data, source)
    return data


def _document(data: bytes) -> dict[str, Any]:
    try:
        document: dict[str, Any] = msgspec.json.decode(data)
    except msgspec.DecodeError as error:
        ours = FORMAT.encode() in data[:256]
        cause = re.sub(
            r"byte (\d+)", lambda at: f"line {len(data[: int(at[1]) + 1].splitlines())}", str(error)
        )
        raise MarchlandError(
            f"the game is cut short or damaged: {cause}" if ours else "not a Marchland game"
        ) from None
    if document.get("format") != FORMAT:
        raise MarchlandError("not a Marchland game")
    version = document.get("version")
    if type(version) is not int or version < 1:
        raise MarchlandError("the game is damaged: it has no format version")
    if version > VERSION:
        raise MarchlandError(
            f"saved by a newer Marchland, in game format {version}; this one reads up to {VERSION}"
        )
    return document


def map_in(text: str) -> Map:
    """The map in a map file's text. A game that starts on it keeps this very text."""
    return _remember(text, _maps.get(text) or native.loads(text.encode(), "its map"))


def _remember(text: str, map: Map) -> Map:
    _maps[text] = map
    _maps.move_to_end(text)
    if len(_maps) > _MAPS_KEPT:
        _maps.popitem(last=False)
    return map


def _board(text: str) -> Board:
    return derive(map_in(text))
