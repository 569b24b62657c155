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
from marchland.board.graph import Board, coast_of, location, province_of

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
    "coast_of",
    "location",
    "province_of",
]
