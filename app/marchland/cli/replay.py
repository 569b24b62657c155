"""`marchland replay`: playing cases from a file of JSON lines."""

import json
import math
import sys
from pathlib import Path

import click

from marchland import limits
from marchland.atlas.derive import derive
from marchland.board import Board
from marchland.bundled import map_path
from marchland.cli.maps import read_map
from marchland.cli.printing import print_safely
from marchland.errors import MarchlandError
from marchland.files import is_file, read_input
from marchland.formats import jsontext
from marchland.game.cases import Json, Replayer, differences


@click.command("replay")
@click.argument("file", metavar="FILE.jsonl")
@click.option("--check", is_flag=True, help="Compare each step with what it expects.")
def replay_command(file: str, check: bool) -> None:
    """Play the cases in a file, one a line, and print each result as a line of JSON."""

    def board(name: str) -> Board:
        if name.startswith(("//", "\\\\", "/\\", "\\/")):  # Windows would call that host to look.
            raise MarchlandError(f"{name}: a case's map must be on this computer")
        path = map_path(name)
        beside = Path(file).parent / name
        if not (found := next(filter(is_file, (path, beside)), None)):
            raise MarchlandError(f"{name}: no such file")
        return derive(read_map(found))

    cases, replayer, failed = _cases(file), Replayer(board), 0
    for number, case in cases.items():
        played = replayer.play(case)
        if not check:
            click.echo(json.dumps(played))
            continue
        lines = list(differences(case, played))
        failed += bool(lines)
        for line in lines:
            print_safely(f"{case.get('id', f'line {number}')}: {line}")
    if check:
        click.echo(f"{len(cases) - failed} passed, {failed} failed")
    sys.exit(1 if failed else 0)


def _finite(text: str) -> float:
    """An id is printed again, and JSON has no word for any other."""
    if not math.isfinite(number := float(text)):
        raise ValueError(f"{text[:20]} is no number")
    return number


def _cases(file: str) -> dict[int, Json]:
    """By line number. The whole file is read first, so that a broken one prints no result."""
    cases = {}
    text = read_input(file)
    limits.check(text.count("\n"), limits.CASES, "lines", file)
    jsontext.count_marks(text.encode(), file)
    for number, line in enumerate(text.split("\n"), 1):
        if line.strip():
            jsontext.check_size(line.encode(), f"{file}: line {number}")
            try:
                cases[number] = json.loads(line, parse_float=_finite, parse_constant=_finite)
            except ValueError as error:
                spread = line.rstrip().endswith(("[", "{", ","))
                cause = (
                    "each case must be one object on a line of its own"
                    if spread
                    else getattr(error, "msg", error)
                )
                raise MarchlandError(f"{file}: line {number} is not JSON: {cause}") from None
            if not isinstance(cases[number], dict):
                raise MarchlandError(f"{file}: line {number} is not a case: it must be a JSON object")
    if not cases:
        raise MarchlandError(f"{file}: it holds no case")
    return cases
