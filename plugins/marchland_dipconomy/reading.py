"""The words that budgets add to the standard ones: investments and conversions."""

import re
from collections.abc import Callable, Iterator
from itertools import groupby

from marchland.board import Unit
from marchland.game import fold, is_remark, plain
from marchland.standard import Order, State, Unread, Verb
from marchland_dipconomy.orders import Deed, investment, judge

_BREAK = re.compile(r"(?<![0-9]),|,(?![0-9])|[;&|]|\band\b")
_ASIDE = re.compile(r"\([^()]{5,}\)|[.!\s]+$")

_FUND = r"(?:the )?(?P<fund>bank|dip[- ]?plan)"
_SUM = r"(?P<sum>[0-9]{1,15}) ?(?:dips?)?"
_PAY = r"(?:(?:invest|put|stake|deposit|save) )?"
_INVESTMENTS = (
    re.compile(rf"{_PAY}(?:(?:in|into|to) )?{_FUND}(?: ?[:=] ?| - | ?-> ?| )?{_SUM}"),
    re.compile(rf"{_PAY}{_SUM} ?(?:(?:in|into|to|on|-|->) )?{_FUND}"),
)
_ABOUT_MONEY = re.compile(r"^bank\b|\bthe bank$|\bdip[- ]?plan\b")
_CONVERSIONS = (
    re.compile(
        r"(?:(?:convert|change|make|turn|upgrade|downgrade) )?(?P<unit>.+?)"
        r"(?: (?:converts?|changes?|turns?|upgrades?|downgrades?|becomes?|goes))?"
        r"(?: (?:to|into) | ?(?:-+>?|=>?|→) ?| )(?:an? )?(?P<weight>heavy|light|ha|la)(?: army)?"
    ),
    re.compile(r"(?P<weight>upgrade|downgrade|lighten) (?P<unit>.+)"),
)
_HEAVIER = ("heavy", "ha", "upgrade")

Parts = list[Order | Unread]


def read_budget_line(state: State, seat: str, line: str, standard: Callable[[str], Parts]) -> Parts:
    """The orders between a line's commas. `standard` reads all that is no investment and no conversion."""
    if is_remark(line) or seat not in state.board.powers:
        return standard(line)
    pieces = [_ASIDE.sub("", piece).strip() for piece in _BREAK.split(fold(plain(line)))]
    own = [(piece, _read_piece(state, seat, piece, standard)) for piece in pieces if piece]
    if not any(part for _, part in own):
        return standard(line)
    parts: Parts = []
    for foreign, run in groupby(own, lambda pair: pair[1] is None):
        if foreign:
            parts += standard(", ".join(piece for piece, _ in run))
        else:
            parts += (part for _, part in run if part)
    return parts


def _read_piece(
    state: State, seat: str, piece: str, standard: Callable[[str], Parts]
) -> Order | Unread | None:
    for order in (*_investments(seat, piece), *_conversions(state.forces[seat], piece, standard)):
        return order.with_flaw(judge(state, order))
    if _ABOUT_MONEY.search(piece):
        return Unread(piece, "an investment takes a whole number of DIPS, as in DIPPLAN 3 or BANK 2")
    return None


def _investments(seat: str, piece: str) -> Iterator[Order]:
    for match in filter(None, (pattern.fullmatch(piece) for pattern in _INVESTMENTS)):
        yield investment(seat, Deed.BANK if match["fund"] == "bank" else Deed.DIPPLAN, int(match["sum"]))


def _conversions(own: list[Unit], piece: str, standard: Callable[[str], Parts]) -> Iterator[Order]:
    """The standard reader knows every way to name a unit, so it is asked whom a disband would mean."""
    for match in filter(None, (pattern.fullmatch(piece) for pattern in _CONVERSIONS)):
        exact = [Order(Verb.DISBAND, unit) for unit in own if str(unit) == match["unit"].upper()]
        match exact or standard(f"disband {match['unit']}"):
            case [Order(Verb.DISBAND, unit)]:
                yield Order(Deed.HEAVY if match["weight"] in _HEAVIER else Deed.LIGHT, unit)
