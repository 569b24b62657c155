"""A map's problems, each with a place to look at and, where there is one, a fix."""

from marchland.atlas.check.exceptions import exception_problems
from marchland.atlas.check.game import game_problems
from marchland.atlas.check.ground import ground_problems
from marchland.atlas.check.problem import Fix, Problem, Severity
from marchland.atlas.derive import derive
from marchland.atlas.model import Map

__all__ = ["Fix", "Problem", "Severity", "check", "errors_of"]


def check(map: Map) -> tuple[Problem, ...]:
    """Errors first. An error would spoil a game; a warning is something that a player could mistake."""
    board = derive(map)
    return _in_order(
        *ground_problems(map, board), *exception_problems(map, board), *game_problems(map, board)
    )


def errors_of(map: Map) -> tuple[Problem, ...]:
    """Far quicker than `check`, whose measuring of the ground yields only warnings."""
    board = derive(map)
    problems = (*exception_problems(map, board), *game_problems(map, board))
    return _in_order(*(problem for problem in problems if problem.severity is Severity.ERROR))


def _in_order(*problems: Problem) -> tuple[Problem, ...]:
    return tuple(sorted(problems, key=lambda p: (p.severity, p.code, p.provinces, p.message, p.at or (0, 0))))
