"""The game file: one JSON document with the record, its maps and the orders not yet resolved."""

import os
import re
from collections import OrderedDict
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Any
from weakref import WeakKeyDictionary

import msgspec

from marchland import limits
from marchland.atomic_write import digest_of, locked, write_atomic
from marchland.board import Board
from marchland.bots.seating import InstalledBots
from marchland.bundled import map_path
from marchland.decoding import ascii_start, decode_text
from marchland.errors import MarchlandError, OverwriteError, about
from marchland.files import peek, read_bytes
from marchland.formats import json_limits, native
from marchland.formats.game_comparison import includes, is_master_of
from marchland.game import MASTER, Options
from marchland.game.record import MAIN, Record
from marchland.game.secrecy import players_copy
from marchland.game.session import Session
from marchland.mapmodel.check import errors_of
from marchland.mapmodel.derive import derive
from marchland.mapmodel.model import Map
from marchland.mapmodel.validate import validation_error
from marchland.overwriting import write_outputs
from marchland.wording import counted

FORMAT = "marchland-game"
VERSION = 2

_UNSAVED = "the game is not saved, because it would not open again"
_MAPS_KEPT = 8
_maps: OrderedDict[str, Map] = OrderedDict()
"""The maps last used, by their text: parsing a large one takes seconds."""
_files: WeakKeyDictionary[Session, dict[str, str]] = WeakKeyDictionary()
"""The files that each session was opened from or saved to, with the checksum that each had then."""


class MapErrors(MarchlandError):
    """A game was not started, because `check` finds errors in its map."""

    def __init__(self, errors: list[str]) -> None:
        super().__init__(f"the map has {counted(len(errors), 'error')}: {' '.join(errors)}")
        self.errors = errors


def new_game(
    map: Map | str | Path = "standard",
    rules: str | None = None,
    seed: int | None = None,
    options: Options | None = None,
    *,
    ignore_errors: bool = False,
) -> Session:
    """Start a game on a map, a map's file or the name of a bundled map, unless the map has errors."""
    drawn = map if isinstance(map, Map) else native.read(map_path(map))
    session = new(drawn, rules, seed, options)
    if not ignore_errors:
        if session.record.rules != drawn.setup.rules:
            drawn = replace(drawn, setup=replace(drawn.setup, rules=session.record.rules))
        if errors := [problem.message for problem in errors_of(drawn)]:
            raise MapErrors(errors)
    return session


def new(
    map: Map | str | Path = "standard",
    rules: str | None = None,
    seed: int | None = None,
    options: Options | None = None,
) -> Session:
    """Start a game on a map that the caller has checked, or has chosen not to."""
    drawn = map if isinstance(map, Map) else native.read(map_path(map))
    return Session.start(map_text(drawn), _board, rules, seed, options, InstalledBots())


def map_text(map: Map) -> str:
    """A map as a game keeps it, and as `Session.repair` takes it."""
    for text, known in list(_maps.items()):
        if known is map:
            return text
    # A game must never hold a map that it could not open again.
    if fault := validation_error(map):
        raise MarchlandError(f"the map cannot be played: {fault}")
    text = native.dumps(map).decode()
    _remember(text, map)
    return text


def map_of(session: Session, at: int | None = None) -> Map:
    """The map where the game stands, or that of a phase of its timeline. The same object while it lasts."""
    return map_in(session.history.map_text(at))


def opens_as_game(data: bytes) -> bool:
    """Whether a file is meant as a game rather than a map, by its first bytes alone."""
    return ascii_start(data).startswith("{")


def is_game(path: Path) -> bool:
    try:
        with path.open("rb") as file:
            return opens_as_game(file.read(4096))
    except OSError:
        return False


def read(path: str | Path) -> Session:
    return from_file(read_bytes(Path(path)), Path(path))


def from_file(data: bytes, path: Path) -> Session:
    """The game in `data`, which was read from `path` and may be saved there again."""
    session = loads(data, str(path))
    _files[session] = {os.path.realpath(path): digest_of(data)}
    return session


def write(session: Session, path: str | Path, viewer: str | None = None, *, force: bool = False) -> None:
    """Save the game; or, with a viewer, the copy that holds only what that viewer may know.

    Without `force`, it refuses to replace what another program has saved since the game was opened, or any
    other file whose contents would be lost. A player's copy never replaces the game that it came from.
    """
    path, data = Path(path), dumps(session, viewer)
    with locked(path):
        own_files, name = _files.setdefault(session, {}), os.path.realpath(path)
        if viewer is not None and name in own_files:
            raise MarchlandError(f"{path}: that is the game itself, so the copy needs another name")
        is_copy = viewer not in (None, MASTER) or session.record.copy_for is not None
        if is_copy and _holds_master_of(path, session.record):
            raise MarchlandError(f"{path}: that is the game master's file, so the copy needs another name")
        if name not in own_files:
            write_outputs({path: data}, force, lambda old: _is_superseded(old, data))
        elif force or (old := peek(path)) in (b"", data) or digest_of(old) == own_files[name]:
            write_atomic(path, data)
        else:
            raise OverwriteError([path], "another program has changed it, and those changes would be lost")
        if viewer is None:
            own_files[name] = digest_of(data)


def _holds_master_of(path: Path, game: Record) -> bool:
    with suppress(MarchlandError):
        return is_master_of(loads(peek(path)).record, game)
    return False


def _is_superseded(old: bytes, new: bytes) -> bool:
    with suppress(MarchlandError):
        earlier = loads(old).record
        return includes(loads(new).record, earlier)
    return False


def dumps(session: Session, viewer: str | None = None) -> bytes:
    """The same game always gives the same bytes, with a line for each phase and each map."""
    record = session.record.at_end_of(session.record.real)
    if viewer is not None:
        record = players_copy(record, session.states, session.viewer(viewer))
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
    json_limits.count_marks(data, _UNSAVED)
    return data


def loads(data: bytes, source: str = "the game") -> Session:
    text = _json(data, source)
    with about(source):
        try:
            record = msgspec.convert(_document(text), Record)
            limits.check(len(record.nodes), limits.PHASES, "phases")
            session = Session(record, _board, InstalledBots())
            session.states.verify(record)
            session.record = record.at_end_of(record.real)
        except msgspec.ValidationError as error:
            raise MarchlandError(f"the game is damaged: {error}") from None
    return session


def _json(data: bytes, source: str) -> bytes:
    """The file in UTF-8, once it is known to be within the limits."""
    if not (start := ascii_start(data)).startswith("{"):
        if not data:
            raise MarchlandError(f"{source}: not a Marchland game: the file is empty")
        is_svg = start.startswith("<") and "<svg" in start
        hint = ": it looks like a map, and `marchland new` starts a game on one" if is_svg else ""
        raise MarchlandError(f"{source}: not a Marchland game{hint}")
    data = decode_text(data, source).encode()
    json_limits.check_size(data, source)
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
    return _from_version_1(document) if version == 1 else document


def _from_version_1(document: dict[str, Any]) -> dict[str, Any]:
    """It named no real branch, so that is the one on which it was saved."""
    sittings = document.get("sittings")
    current = isinstance(sittings, dict) and sittings.get("at") == document.get("current")
    return document | {"real": document.get("branch", MAIN), "progress": sittings if current else {}}


def map_in(text: str) -> Map:
    """The map in a map file's text. A game that starts on it keeps this very text."""
    return _remember(text, _maps.get(text) or native.loads(text.encode(), "its map", "utf-8"))


def _remember(text: str, map: Map) -> Map:
    _maps[text] = map
    _maps.move_to_end(text)
    if len(_maps) > _MAPS_KEPT:
        _maps.popitem(last=False)
    return map


def _board(text: str) -> Board:
    return derive(map_in(text))
