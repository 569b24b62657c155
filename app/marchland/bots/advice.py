"""What a rule set may tell the bundled bots, where the board does not say it."""

from collections.abc import Callable, Mapping
from types import MappingProxyType
from typing import NamedTuple

from marchland.board import Board
from marchland.game import View


class Advice(NamedTuple):
    """For one position. What it leaves out goes by the board."""

    values: Mapping[tuple[str, str], float] = MappingProxyType({})
    """By power and centre: what owning it is worth, where an ordinary centre has 1."""
    strengths: Mapping[str, float] = MappingProxyType({})
    """By location: what the unit that stands there is likely to count for."""


Adviser = Callable[[Board, View], Advice]
