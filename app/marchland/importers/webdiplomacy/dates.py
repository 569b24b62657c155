"""Reading the first year and the calendar from a variant's `turnAsDate`."""

import re

from marchland.board.variant import Calendar
from marchland.importers.variant.definition import Variant
from marchland.importers.webdiplomacy.board import plain
from marchland.importers.webdiplomacy.classes import VariantClasses
from marchland.importers.webdiplomacy.values import as_text

_DATE = re.compile(r"(?:(.*?)[,:] *)?(-?\d{1,4}) ?(BCE?\.?|B\.C\.|AD\.?|A\.D\.|CE)?")
_TURNS = (2, 3, 4, 5)
"""The first two turns are left out, since some variants call them such things as `Bidding`."""


def read_dates(variant: Variant, classes: VariantClasses) -> None:
    if not classes.main.methods("turnAsDate"):
        return
    texts = [classes.result(classes.main, "turnAsDate", classes.properties, turn) for turn in _TURNS]
    words = [plain(as_text(text)) for text in texts if isinstance(text, str | int | float)]
    dates = [found for text in words if (found := _DATE.fullmatch(text))]
    # Here 0 stands for 1 BC, so that a step across the two eras is as long as any other.
    years = [1 - int(date[2]) if (date[3] or "").startswith("B") else int(date[2]) for date in dates]
    if len(dates) < len(_TURNS) or (step := years[2] - years[0]) < 1:
        variant.set_up(first_year=1)
        variant.unsupported_rule("its own names for the turns; years count from 1")
        return
    first, seasons = years[0] - step, (dates[0][1], dates[1][1])
    first -= first < 1 and not dates[0][2].startswith("-")
    if not all(seasons) or seasons[0] == seasons[1] or seasons == ("Spring", "Autumn"):
        seasons = Calendar().seasons
    if years[0] != years[1]:
        variant.unsupported_rule(f"a new date for every move; Spring and Fall share one, {step} years apart")
    calendar = Calendar(first if first < 0 else None, step, seasons)
    variant.set_up(first_year=max(first, 1))
    variant.set_rules(calendar=calendar)
