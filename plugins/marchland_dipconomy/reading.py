"""The words that budgets add to the standard ones: investments and conversions."""

import re
from collections.abc import Callable, Iterator
from itertools import groupby

from marchland.board import Unit
from marchland.game import fold, is_doubtful, is_remark, plain
from marchland.standard import Order, State, Unread, Verb
from marchland_dipconomy.orders import BudgetVerb, investment, judge

_BREAK = re.compile(r"(?:(?<![0-9]),|,(?![0-9])|[;&|]|\band\b)(?![^()]{0,200}\))")
_ASIDE = re.compile(r"\([^()]{5,}\)|[.!\s]+$")
_PRICE = re.compile(r" ?(?:[-=:@]|\b(?:for|at|costs?|costing)) ?\$?[23](?: ?dips?)?\W*$| [23] ?dips?\W*$")

_NUMBERS = ("zero", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten")
_DIPPLAN = r"dip[- ]?p?lan"
_ARROW = r"(?:-+>?|=>?|→)"
_BANK = r"(?:swiss )?bank(?: of switz(?:erland|\.)?)?|b\.?o\.?s\b\.?"
_FUND = rf"(?:the |my )?(?:(?P<bank>{_BANK})|{_DIPPLAN})(?: (?:account|deposit|investment|stake))?"
_REST = r"(?:(?:the|my) (?:other|remaining|last|spare) )?"
_SUM = rf"{_REST}\$?(?P<sum>[0-9]{{1,15}}|{'|'.join(_NUMBERS)}) ?(?:dips?)?"
_PAY = (
    r"(?:(?:please|(?:i|we)(?:['’]ll| will| want to|(?:['’]d| would) like to)?) )?"
    r"(?:(?:invest(?:ments?|ed)?|put|place|stake|deposit|save|leave):? )?"
)
_INVESTMENTS = (
    re.compile(
        rf"{_PAY}(?:(?:in|into|to) )?{_FUND}(?: ?[:=] ?| [-–—] | ?(?:->|→) ?| ?\.{{2,}} ?| ?\(| )?{_SUM}\)?"
    ),
    re.compile(
        rf"{_PAY}{_SUM} ?(?:(?:invested|deposited|go|goes) )?(?:(?:in|into|to|on|with|{_ARROW}) )?{_FUND}"
    ),
)
_BOOKKEEPING = re.compile(r"(?:(?:total|revenue|income|cash|spent|spending|costs?)\W*)+\d+(?: ?dips?)?\W*")
_ABOUT_MONEY = re.compile(rf"^bank\b|\bthe bank$|\bbank of\b|\b{_DIPPLAN}\b")
_WEIGHT = r"(?:heavy|light|ha|la)"
_CONVERSIONS = (
    re.compile(
        r"(?:(?:convert|change|make|turn|upgrade|downgrade) )?(?P<unit>.+?)"
        rf"(?: (?:converts?|changes?|turns?|upgrades?|downgrades?|becomes?|goes))?(?: from {_WEIGHT})?"
        rf"(?: (?:to|into) | ?{_ARROW} ?| )(?:an? )?(?P<weight>{_WEIGHT})(?: army)?"
    ),
    re.compile(rf"(?:convert )?[lh]a (?P<unit>.+?)(?: to | ?{_ARROW} ?)(?P<weight>[lh]a) (?P=unit)"),
    re.compile(r"(?P<weight>upgrade|downgrade|lighten) (?P<unit>.+)"),
)
_HEAVIER = ("heavy", "ha", "upgrade")
_CONTRARY = re.compile(r"\bupgrade.* (?:light|la)(?: army)?$|\bdowngrade.* (?:heavy|ha)(?: army)?$")

Parts = list[Order | Unread]


def read_budget_line(state: State, seat: str, line: str, standard: Callable[[str], Parts]) -> Parts:
    """Return the orders in a line. `standard` reads those that are not investments or conversions."""
    if _BOOKKEEPING.fullmatch(fold(plain(line))):
        return []
    if is_remark(line) or seat not in state.board.powers or is_doubtful(line):
        return standard(line)
    pieces = [piece.strip() for piece in _BREAK.split(fold(plain(line))) if piece.strip()]
    own = [(piece, _read_piece(state, seat, _ASIDE.sub("", piece).strip(), standard)) for piece in pieces]
    if not any(part or _PRICE.search(piece) for piece, part in own):
        return standard(line)
    parts: Parts = []
    for foreign, run in groupby(own, lambda pair: pair[1] is None):
        if foreign:
            parts += standard(", ".join(_unpriced(piece) for piece, _ in run))
        else:
            parts += (part for _, part in run if part)
    return parts


def _unpriced(piece: str) -> str:
    """Remove a price, unless only the price says which army is meant, as in "A Par for 3"."""
    bare = _PRICE.sub("", piece)
    return bare if re.search(rf"\b(?:{_WEIGHT}|f|fleet)\b", bare) else piece


def _read_piece(
    state: State, seat: str, piece: str, standard: Callable[[str], Parts]
) -> Order | Unread | None:
    if _CONTRARY.search(piece):
        return Unread(piece, "an upgrade makes an army heavy, and a downgrade makes it light")
    for order in (*_investments(seat, piece), *_conversions(state.forces[seat], piece, standard)):
        return order.with_flaw(judge(state, order))
    if _ABOUT_MONEY.search(piece):
        return Unread(piece, "an investment takes a whole number of DIPS, as in DIPPLAN 3 or BANK 2")
    return None


def _investments(seat: str, piece: str) -> Iterator[Order]:
    for match in filter(None, (pattern.fullmatch(piece) for pattern in _INVESTMENTS)):
        amount = _NUMBERS.index(match["sum"]) if match["sum"] in _NUMBERS else int(match["sum"])
        yield investment(seat, BudgetVerb.BANK if match["bank"] else BudgetVerb.DIPPLAN, amount)


def _conversions(own: list[Unit], piece: str, standard: Callable[[str], Parts]) -> Iterator[Order]:
    """Yield the conversions that a text may be. The unit is found by reading "disband" and its name."""
    for match in filter(None, (pattern.fullmatch(piece) for pattern in _CONVERSIONS)):
        exact = [Order(Verb.DISBAND, unit) for unit in own if str(unit) == match["unit"].upper()]
        match exact or standard(f"disband {match['unit']}"):
            case [Order(Verb.DISBAND, unit)]:
                yield Order(BudgetVerb.HEAVY if match["weight"] in _HEAVIER else BudgetVerb.LIGHT, unit)
