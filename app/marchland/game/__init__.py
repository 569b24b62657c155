"""What every game shares: the rule set protocol, the record, the session and the view."""

from marchland.game.chance import Chance
from marchland.game.choices import Choice, Choices
from marchland.game.history import Moment
from marchland.game.position import Position
from marchland.game.record import Mode, Record, Table
from marchland.game.registry import find_rules, rule_sets
from marchland.game.report import Markup, report_texts, standings_table, write_report
from marchland.game.rules import (
    MASTER,
    PUBLIC,
    Checked,
    Decrees,
    Foresight,
    Notice,
    Options,
    Reading,
    RuleSet,
    renamed,
    seat_name,
)
from marchland.game.session import Session
from marchland.game.standings import Fate, Standing
from marchland.game.view import Report, Stage, Status, View

__all__ = [
    "MASTER",
    "PUBLIC",
    "Chance",
    "Checked",
    "Choice",
    "Choices",
    "Decrees",
    "Fate",
    "Foresight",
    "Markup",
    "Mode",
    "Moment",
    "Notice",
    "Options",
    "Position",
    "Reading",
    "Record",
    "Report",
    "RuleSet",
    "Session",
    "Stage",
    "Standing",
    "Status",
    "Table",
    "View",
    "find_rules",
    "renamed",
    "report_texts",
    "rule_sets",
    "seat_name",
    "standings_table",
    "write_report",
]
