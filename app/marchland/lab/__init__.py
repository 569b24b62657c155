"""Whether a map is fair: what the board alone tells, and what games between bots do."""

from marchland.lab.figures import (
    CAVEAT,
    Chokepoint,
    Comparison,
    Difference,
    Estimate,
    Findings,
    Fortunes,
    Game,
    Measure,
    Plan,
    Prize,
    Prospects,
    Road,
    Survey,
)

__all__ = [
    "CAVEAT",
    "Chokepoint",
    "Comparison",
    "Difference",
    "Estimate",
    "Findings",
    "Fortunes",
    "Game",
    "Measure",
    "Plan",
    "Prize",
    "Prospects",
    "Road",
    "Survey",
]
