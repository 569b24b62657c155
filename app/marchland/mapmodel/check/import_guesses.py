"""The places where an importer had to guess, as warnings that follow later edits."""

import re
from collections.abc import Iterator
from dataclasses import replace
from functools import partial

from marchland.mapmodel.check.problem import Fix, Problem, Severity
from marchland.mapmodel.model import ImportedProvince, ImportGuess, Map
from marchland.mapmodel.shapes import ground_at, on_grid, outline, pole

_SAME_SIZE = 0.02


def as_imported(map: Map, id: str) -> ImportedProvince:
    facts = map.provinces[id]
    return ImportedProvince(facts.name, on_grid(pole(map, id)), round(outline(map, id).area), facts.terrain)


def open_guesses(map: Map) -> Iterator[tuple[ImportGuess, Problem]]:
    """Yield each guess with its warning, unless the author has since changed every province that it names."""
    for guess in map.import_guesses:
        now = {was: id for was in guess.provinces if (id := ground_at(map, was.inside).province)}
        if guess.provinces and not any(_is_unchanged(map, id, was, guess) for was, id in now.items()):
            continue
        message = _with_new_names(
            guess.message, {was.name: map.provinces[id].name for was, id in now.items()}
        )
        dismiss = Fix("It Is Right", partial(_dismiss, guess))
        ids = tuple(dict.fromkeys(now.values()))
        yield guess, Problem(Severity.WARNING, "import", message, ids, guess.at, (dismiss,))


def doubtful_names(map: Map) -> dict[str, ImportGuess]:
    """Return the provinces whose names an importer was unsure of, each with its guess."""
    return {
        problem.provinces[0]: guess
        for guess, problem in open_guesses(map)
        if guess.until_named and len(guess.provinces) == 1
    }


def confirm_name(map: Map, id: str) -> Map:
    return _dismiss(guess, map) if (guess := doubtful_names(map).get(id)) else map


def _is_unchanged(map: Map, id: str, was: ImportedProvince, guess: ImportGuess) -> bool:
    same_size = abs(outline(map, id).area - was.area) <= _SAME_SIZE * was.area
    renamed = guess.until_named and map.provinces[id].name != was.name
    return same_size and map.provinces[id].terrain is was.terrain and not renamed


def _with_new_names(message: str, names: dict[str, str]) -> str:
    if not (changed := sorted((old for old, new in names.items() if old and old != new), key=len)):
        return message
    known = "|".join(re.escape(name) for name in reversed(changed))
    return re.sub(rf"(?<!\w)({known})(?!\w)", lambda match: names[match[0]], message)


def _dismiss(guess: ImportGuess, map: Map) -> Map:
    return replace(map, import_guesses=tuple(other for other in map.import_guesses if other != guess))
