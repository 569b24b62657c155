"""Whether a map is fair: a survey of its board, and trials of games between bots."""

from marchland.lab.comparison import compare
from marchland.lab.playout import replay
from marchland.lab.results import (
    CAVEAT,
    UNUSED,
    Chokepoint,
    Comparison,
    Difference,
    Estimate,
    Game,
    Measure,
    NeutralCentre,
    PathToWin,
    PowerResults,
    Prospects,
    Survey,
    TrialResults,
    TrialSettings,
)
from marchland.lab.surveying import survey
from marchland.lab.tables import (
    TRIAL_TABLES,
    Table,
    comparison_tables,
    survey_summary,
    survey_tables,
    trial_tables,
)
from marchland.lab.trial import MOST_GAMES, MOST_YEARS, check_settings, run_trial
from marchland.lab.workers import cores

__all__ = [
    "CAVEAT",
    "MOST_GAMES",
    "MOST_YEARS",
    "TRIAL_TABLES",
    "UNUSED",
    "Chokepoint",
    "Comparison",
    "Difference",
    "Estimate",
    "Game",
    "Measure",
    "NeutralCentre",
    "PathToWin",
    "PowerResults",
    "Prospects",
    "Survey",
    "Table",
    "TrialResults",
    "TrialSettings",
    "check_settings",
    "compare",
    "comparison_tables",
    "cores",
    "replay",
    "run_trial",
    "survey",
    "survey_summary",
    "survey_tables",
    "trial_tables",
]
