"""One line that orders many units: "All units hold", "The rest hold", "Waive all builds"."""

import re
from typing import NamedTuple

from marchland.board import Unit
from marchland.game.messages.text import fold, plain
from marchland.standard.orders import Order, Verb
from marchland.standard.state import ADJUSTMENTS, State, surplus

_HOLD = r"(?:(?:will|to) )?(?:h|holds?|stands?|stays?)(?: put| position| in place)?"
_WHO = (
    r"(?=all|both|every|the|other|rest|remaining)"
    r"(?:all|both|every(?:thing|one|body)?)? ?(?:of )?(?:my|our|the)? ?"
    r"(?P<rest>else|others?|rest|remaining)? ?(?:(?P<armies>armies)|(?P<fleets>fleets)|units?)?"
)
_FORMS = [re.compile(form) for form in (f"{_WHO} ?{_HOLD}", f"{_HOLD} {_WHO}")]
_MANY = re.compile(r"\b(?:all|both|every\w*|others?|rest|remaining)\b")
_NO_BUILDS = re.compile(r"no builds|waives? (?:all|both)(?: of)?(?: my| our)?(?: builds)?|all builds waived")


class Blanket(NamedTuple):
    orders: list[Order]
    rest: bool
    """It is only for the units that have no other order."""


def read_blanket(state: State, seat: str, line: str) -> Blanket | None:
    text = " ".join(re.findall(r"[^\W_]+|\?", fold(plain(line))))
    if state.phase.kind == ADJUSTMENTS and _NO_BUILDS.fullmatch(text):
        builds = surplus(state, seat)
        return Blanket([Order(Verb.WAIVE, Unit(seat, "", ""))] * builds, False) if builds > 0 else None
    match = next(filter(None, (form.fullmatch(text) for form in _FORMS)), None)
    if match is None or not _MANY.search(text):
        return None
    units = sorted(state.forces.get(seat, ()))
    if match["armies"] or match["fleets"]:
        units = [unit for unit in units if (unit.kind in state.chart.fleet_kinds) == bool(match["fleets"])]
    return Blanket([Order(Verb.HOLD, unit) for unit in units], bool(match["rest"])) if units else None
