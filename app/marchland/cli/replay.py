"""`marchland replay`: plays the cases from a file of JSON lines."""

import sys
from pathlib import Path
from typing import Any

import click
import msgspec

from marchland import limits
from marchland.board import Board
from marchland.bundled import map_path
from marchland.cli.common import print_safely
from marchland.cli.maps import read_map
from marchland.errors import MarchlandError
from marchland.files import is_file, read_input
from marchland.formats import json_limits
from marchland.game.cases import Replayer, differences
from marchland.mapmodel.derive import derive


class _Named(msgspec.Struct):
    id: Any = None


@click.command("replay")
@click.argument("file", metavar="FILE.jsonl")
@click.option("--check", is_flag=True, help="Compare each step with what it expects.")
def replay_command(file: str, check: bool) -> None:
    """Play the cases in a file, one a line, and print each result as a line of JSON."""

    def board(name: str) -> Board:
        if name.startswith(("//", "\\\\", "/\\", "\\/")):  # On Windows, even looking contacts that host.
            raise MarchlandError(f"{name}: a case's map must be on this computer")
        path = map_path(name)
        beside = Path(file).parent / name
        if not (found := next(filter(is_file, (path, beside)), None)):
            raise MarchlandError(f"{name}: no such file")
        return derive(read_map(found))

    cases, replayer, failed = _cases(file), Replayer(board), 0
    for number, (id, case) in cases.items():
        played = replayer.play(case)
        if not check:
            click.echo(msgspec.json.encode({"id": id} | played))
            continue
        lines = list(differences(case, played))
        failed += bool(lines)
        for line in lines:
            print_safely(f"{f'line {number}' if id is None else id}: {line}")
    if check:
        click.echo(f"{len(cases) - failed} passed, {failed} failed")
    sys.exit(1 if failed else 0)


def _cases(file: str) -> dict[int, tuple[Any, bytes]]:
    """Return each case's id and JSON by line number. A broken line is found before any case is played."""
    cases = {}
    data = read_input(file).encode()
    limits.check(data.count(b"\n"), limits.CASES, "lines", file)
    for number, line in enumerate(data.split(b"\n"), 1):
        if line := line.strip():
            json_limits.check_size(line, f"{file}: line {number}")
            try:
                cases[number] = msgspec.json.decode(line, type=_Named).id, line
            except msgspec.ValidationError as error:
                raise MarchlandError(f"{file}: line {number} is not a case: {error}") from None
            except msgspec.DecodeError as error:
                continued = line.endswith((b"[", b"{", b","))
                cause = "each case must be one object on a line of its own" if continued else error
                raise MarchlandError(f"{file}: line {number} is not JSON: {cause}") from None
    if not cases:
        raise MarchlandError(f"{file}: it holds no case")
    return cases
