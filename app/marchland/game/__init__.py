"""What every game shares: the rule set protocol, the record, the session and the view."""

from marchland.game.chance import Chance
from marchland.game.choices import Choice, Choices
from marchland.game.cleaning import fold, is_remark, plain
from marchland.game.doubts import is_doubtful
from marchland.game.headings import find_seat
from marchland.game.history import Moment
from marchland.game.message import split_message
from marchland.game.position import ByPower, Position, list_units, units_in
from marchland.game.record import Mode as Mode
from marchland.game.record import Record as Record
from marchland.game.record import Table as Table
from marchland.game.registry import find_rules as find_rules
from marchland.game.registry import rule_sets as rule_sets
from marchland.game.report import Markup as Markup
from marchland.game.report import report_texts as report_texts
from marchland.game.report import standings_table as standings_table
from marchland.game.report import write_report as write_report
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
    Staging,
    may_see,
    renamed,
)
from marchland.game.rules import seat_name as seat_name
from marchland.game.session import Session as Session
from marchland.game.standings import Fate, Standing
from marchland.game.view import Report, Status, View
from marchland.game.view import Stage as Stage

__all__ = [
    "MASTER",
    "PUBLIC",
    "ByPower",
    "Chance",
    "Checked",
    "Choice",
    "Choices",
    "Decrees",
    "Fate",
    "Foresight",
    "Moment",
    "Notice",
    "Options",
    "Position",
    "Reading",
    "Report",
    "RuleSet",
    "Staging",
    "Standing",
    "Status",
    "View",
    "find_seat",
    "fold",
    "is_doubtful",
    "is_remark",
    "list_units",
    "may_see",
    "plain",
    "renamed",
    "split_message",
    "units_in",
]
