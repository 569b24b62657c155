"""A problem that a check finds, and its fixes."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from enum import StrEnum

from marchland.mapmodel.model import Map, Point
from marchland.wording import listed


class Severity(StrEnum):
    ERROR = "error"
    WARNING = "warning"


@dataclass(frozen=True, slots=True)
class Fix:
    label: str
    apply: Callable[[Map], Map] = field(compare=False)
    """An edit for the map that was checked."""


@dataclass(frozen=True, slots=True)
class Problem:
    severity: Severity
    code: str
    message: str
    provinces: tuple[str, ...] = ()
    at: Point | None = None
    """The very position, for a fault that is smaller than its provinces."""
    fixes: tuple[Fix, ...] = ()


def named(map: Map, provinces: Iterable[str]) -> str:
    """The provinces' names for a sentence: "Paris, Brest and Picardy"."""
    return listed([map.provinces[id].name for id in provinces])
