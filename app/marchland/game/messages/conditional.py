"""Finding the retreats and builds that a message sends ahead, where they run over several lines."""

import re
from collections.abc import Sequence

from marchland.board import province_of
from marchland.game.drafts import Drafts
from marchland.game.messages.dates import Phase
from marchland.game.messages.splitting import Line, Role, Takes
from marchland.game.messages.text import plain
from marchland.game.rules import Reading

_LONGEST_LIST = 8
_OPENING = re.compile(r"(?i)dislodg|retreat|forced|build|disband|remov|\b(?:if|r|ret)\b")
_VERBS = {"R": "retreat: ", "A": "build: "}
_ORDER_AND_RETREAT = re.compile(
    r"(?i)(?P<order>.+?) ?(?:[,;.] |[(\[])"
    r"(?:if dislodged[,:]? (?:(?:it )?(?:retreats?|r)\b)?|(?:retreats?|ret|r)\b)"
    r"[-:.]? ?(?P<list>[^()\[\]]+?(?:\([nsew]c\)[^()\[\]]*?)*)(?:,? if dislodged)?[)\]]?\.?"
)
_NUMBER = re.compile(r"\W*(\d+)[.)]")


def with_conditionals_joined(drafts: Drafts, seat: str, lines: Sequence[Line]) -> list[Line]:
    """Return a seat's lines with one, in canonical form, in place of those of each conditional order.

    Lines that give further choices for the same case are one list of preferences.
    """
    joined: list[Line] = []
    places: dict[str, int] = {}
    lines, index = [part for line in lines for part in _order_and_retreat(drafts, seat, line)], 0
    in_retreats = False
    """Whether a line just above began with "Retreats:", which may or may not head the lines below it."""
    while index < len(lines):
        reading, count = _longest(drafts, seat, lines[index : index + _LONGEST_LIST])
        line, index = lines[index], index + count
        follows = in_retreats and line.number == lines[index - count - 1].number + 1
        in_retreats = bool(reading) and line.text.lower().startswith("retreats ")
        if reading is None or reading.order is None:
            in_retreats = follows and bool(drafts.conditional(seat, _VERBS["R"] + plain(line.text)))
            joined.append(line._replace(role=Role.CONDITIONAL) if in_retreats else line)
        elif (place := places.get(reading.subject)) is not None and not line.correction:
            more = reading.order.removeprefix(f"{reading.subject}:")
            joined[place] = joined[place]._replace(text=f"{joined[place].text},{more}")
        else:
            places[reading.subject] = len(joined)
            whole = reading.order if count > 1 or not drafts.conditional(seat, line.text) else line.text
            joined.append(line._replace(text=whole, role=Role.ORDER, phase=Phase(), takes_back=Takes.NOTHING))
    return joined


def _order_and_retreat(drafts: Drafts, seat: str, line: Line) -> Sequence[Line]:
    """Make two lines of "A Ven H (retreat to Pie, Tus)". The second is a question if it is not understood."""
    text = plain(line.text)
    found = line.role is Role.ORDER and _OPENING.search(text) and _ORDER_AND_RETREAT.fullmatch(text)
    if not found or not drafts.present.public.phase.endswith("M") or drafts.conditional(seat, text):
        return [line]
    readings = drafts.read(seat, [found["order"]])
    if not readings or not all(r.at and r.order and ": " not in r.order for r in readings):
        return [line]
    where = f" from {province_of(readings[0].at)}" if len(readings) == 1 else ""
    retreat = f"if dislodged{where}: {found['list']}"
    return [line._replace(text=found["order"]), line._replace(text=retreat)]


def _continues(drafts: Drafts, seat: str, run: Sequence[Line], line: Line, headed: bool) -> bool:
    """Whether a line may be the next choice of a list. `headed` lists stand under a later phase's name."""
    first, last = run[0], run[-1]
    if line.role not in (Role.ORDER, Role.CONDITIONAL) or line.number != last.number + 1:
        return False
    if line.correction != first.correction:
        return False
    if line.role is Role.CONDITIONAL:
        return True
    verb = re.match(r"(?i)(build|disband|remove) \w", plain(line.text))
    if verb and re.search(rf"(?i)^(?=.*\bif\b).*\b{verb[1]}\b", first.text):
        return False  # It has a verb of its own, so the condition above is not its own.
    if headed and line.phase == first.phase:
        return True
    return not any(r.order and " - " in r.order for r in drafts.read(seat, [line.text]))


def _longest(drafts: Drafts, seat: str, lines: Sequence[Line]) -> tuple[Reading | None, int]:
    """Return the conditional order that takes up the most of these lines, and their number."""
    first, now = lines[0], drafts.present.public.phase
    later = next((kind for kind in _VERBS if kind in first.phase.kinds and "M" not in first.phase.kinds), "")
    later = later or ("A" if first.phase.seasons == "W" else "")
    # A heading may name a phase that comes later in this season or year, but no other.
    codes = (now, f"{now[:-1]}R", f"W{now[1:-1]}A")
    if not (later or _OPENING.search(first.text)) or not any(map(first.phase.fits, codes)):
        return None, 1
    run = [first] if first.role in (Role.ORDER, Role.CONDITIONAL) else []
    for line in lines[1:] if run else ():
        if not _continues(drafts, seat, run, line, bool(later)):
            break
        run.append(line)
    numbers = [int(found[1]) for line in run if (found := _NUMBER.match(line.text))]
    if numbers[:1] > [min(numbers, default=0)] and first.role is Role.CONDITIONAL:
        return None, 1
    # A line in a conditional list depends on the line that opened it, unless it states its own condition.
    if first.role is Role.CONDITIONAL and not re.search(r"(?i)\bif\b", first.text):
        return None, 1
    for count in range(len(run), 0, -1):
        text = ", ".join(plain(line.text).rstrip(",;:") for line in run[:count])
        for prefix in ("", _VERBS[later]) if later else ("",):
            if reading := drafts.conditional(seat, prefix + text):
                return reading, count
    return None, 1
