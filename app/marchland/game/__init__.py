"""What every game shares: the record, the session and the controller. These names are for plug-ins."""

from marchland.game.chance import Chance
from marchland.game.choices import Choice, Choices
from marchland.game.deals import Deal, DealKind, DealStatus, Negotiable
from marchland.game.messages.headings import find_seat
from marchland.game.messages.splitting import split_message
from marchland.game.messages.text import fold, is_remark, plain
from marchland.game.messages.wording import is_doubtful
from marchland.game.position import ByPower, Position, list_units, units_in
from marchland.game.rules import (
    MASTER,
    PUBLIC,
    Checked,
    Decrees,
    Described,
    Foresight,
    Notice,
    Options,
    Reading,
    RuleSet,
    Staging,
    may_see,
    renamed,
)
from marchland.game.standings import Fate, Moment, Standing
from marchland.game.view import Report, Status, View

__all__ = [
    "MASTER",
    "PUBLIC",
    "ByPower",
    "Chance",
    "Checked",
    "Choice",
    "Choices",
    "Deal",
    "DealKind",
    "DealStatus",
    "Decrees",
    "Described",
    "Fate",
    "Foresight",
    "Moment",
    "Negotiable",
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
