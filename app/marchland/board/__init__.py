"""The graph that games are played on: provinces, coasts, links, powers and unit kinds."""

from marchland.board.calendar import year_name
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
from marchland.board.variant import NEUTRAL, Calendar, Season, SpecialCrossing, Variant, Weak

__all__ = [
    "ARMY",
    "FLEET",
    "NEUTRAL",
    "Board",
    "BuildSites",
    "Calendar",
    "Movement",
    "Power",
    "Province",
    "Season",
    "Setup",
    "SpecialCrossing",
    "Terrain",
    "Unit",
    "UnitKind",
    "Variant",
    "Weak",
    "coast_of",
    "location",
    "province_of",
    "year_name",
]
