"""A map's problems, each with a place to look at and, where there is one, a fix."""

from marchland.mapmodel.check.crossings import crossing_problems
from marchland.mapmodel.check.game import game_problems
from marchland.mapmodel.check.geometry import geometry_problems
from marchland.mapmodel.check.import_guesses import open_guesses
from marchland.mapmodel.check.problem import Fix, Problem, Severity
from marchland.mapmodel.derive import derive
from marchland.mapmodel.model import Map

__all__ = ["Fix", "Problem", "Severity", "check", "errors_of"]


def check(map: Map) -> tuple[Problem, ...]:
    """List a map's problems, errors first. An error would spoil a game; a warning could mislead a player."""
    board = derive(map)
    return _in_order(
        *geometry_problems(map, board),
        *crossing_problems(map, board),
        *game_problems(map, board),
        *(problem for _, problem in open_guesses(map)),
    )


def errors_of(map: Map) -> tuple[Problem, ...]:
    """List only the errors. This is far quicker than `check`, as it does not measure the geometry."""
    board = derive(map)
    problems = (*crossing_problems(map, board), *game_problems(map, board))
    return _in_order(*(problem for problem in problems if problem.severity is Severity.ERROR))


def _in_order(*problems: Problem) -> tuple[Problem, ...]:
    return tuple(sorted(problems, key=lambda p: (p.severity, p.code, p.provinces, p.message, p.at or (0, 0))))
