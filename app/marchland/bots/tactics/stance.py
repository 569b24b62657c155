"""What a power's deals mean for its plan."""

from collections.abc import Mapping
from types import MappingProxyType
from typing import NamedTuple

from marchland.bots.tactics.plan import Move
from marchland.bots.tactics.tables import Placement


class Stance(NamedTuple):
    """Powers and provinces are numbers here. With nothing filled in, the power fights everyone."""

    allies: frozenset[int] = frozenset()
    """It leaves their units and centres alone, and expects the same of them."""
    enemies: frozenset[int] = frozenset()
    """It goes for their centres first."""
    barred: frozenset[int] = frozenset()
    """Other provinces that it does not enter."""
    promised: Mapping[Placement, Move] = MappingProxyType({})
    """Help that it gives, and the moves for which it gets help."""
    enemy_centres: float = 1.0
    """What its enemies' centres are worth."""


NO_DEALS = Stance()
