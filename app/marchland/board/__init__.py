"""The graph that games are played on: provinces, coasts, links, powers and unit kinds."""

from marchland.board.facts import (
    ARMY,
    FLEET,
    BuildSites,
    Movement,
    Power,
    Province,
    Setup,
    Terrain,
    Unit,
    UnitKind,
)
from marchland.board.graph import Board, province_of
from marchland.board.graph import coast_of as coast_of
from marchland.board.graph import location as location

__all__ = [
    "ARMY",
    "FLEET",
    "Board",
    "BuildSites",
    "Movement",
    "Power",
    "Province",
    "Setup",
    "Terrain",
    "Unit",
    "UnitKind",
    "province_of",
]
