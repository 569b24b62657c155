"""Whether a map is fair: what the board alone tells, and what games between bots do."""

from marchland.lab.comparing import compare
from marchland.lab.figures import (
    CAVEAT,
    UNUSED,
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
from marchland.lab.observing import replay
from marchland.lab.surveying import survey
from marchland.lab.table import Table, write_tables
from marchland.lab.tables import comparison_tables, survey_summary, survey_tables, trial_tables
from marchland.lab.trial import MOST_GAMES, MOST_YEARS, check_plan, run_trial
from marchland.lab.workers import MOST_WORKERS, cores

__all__ = [
    "CAVEAT",
    "MOST_GAMES",
    "MOST_WORKERS",
    "MOST_YEARS",
    "UNUSED",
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
    "Table",
    "check_plan",
    "compare",
    "comparison_tables",
    "cores",
    "replay",
    "run_trial",
    "survey",
    "survey_summary",
    "survey_tables",
    "trial_tables",
    "write_tables",
]
