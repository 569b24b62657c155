"""Cutting a message into the lines that hold orders, each with the seat that its heading names."""

import re
from collections.abc import Iterator, Mapping
from typing import NamedTuple

from marchland.board import Board
from marchland.game import letters
from marchland.game.cleaning import REMARK, is_remark, plain, words_of
from marchland.game.doubts import is_doubtful
from marchland.game.headings import Headings, find_seat, is_title
from marchland.limits import LINE_LENGTH

_FEWEST_WRAPPED = 3
"""Two lines with fewer words and dashes than this between them are not taken for one that was wrapped."""
_KEEPING = re.compile(r"(?:\w+ ){0,2}(?:keep|retain|maintain)\w*:", re.IGNORECASE)


class Line(NamedTuple):
    number: int
    """Counted from 1."""
    seat: str | None
    """Named by the nearest heading above."""
    text: str
    quoted: bool = False
    """It stands for an earlier message that is quoted from here on, and left out."""


def split_message(board: Board, text: str, players: Mapping[str, str] | None = None) -> Iterator[Line]:
    """The lines that should hold orders.

    Each line of a list under "If Munich holds:" or "Keep:" comes with those words, as it is no order alone.
    """
    headings = Headings(board, players)
    seat, signing, proviso = None, False, ""
    for number, line in _own_lines(text):
        if line is None:
            yield Line(number, seat, "", quoted=True)
            continue
        if len(line) > LINE_LENGTH:
            yield Line(number, seat, line)
            continue
        after_farewell, signing = signing, False
        bare = plain(line)
        head, colon, rest = (part.strip() for part in bare.partition(":"))
        commented_out = rest and REMARK.match(line)
        farewell = letters.FAREWELL.fullmatch(bare)
        under, proviso = proviso, ""
        if _is_proviso(line, bare) and not find_seat(board, head, players):
            proviso = bare
            yield Line(number, seat, line.strip())
        elif letters.SENDER.fullmatch(bare):
            seat = headings.named_in(bare)
        elif named := headings.whole(bare):
            seat = named
        elif not commented_out and (named := headings.seat(head, alone=bool(colon) and not rest)):
            seat = named
            is_player = rest.startswith("(") and headings.is_name(rest)
            if rest and not is_player and not is_title(words_of(rest), rest):
                yield Line(number, seat, rest)
        elif (colon or (bare != line.strip() and not after_farewell)) and (named := headings.misspelt(head)):
            seat = named
            if rest and not commented_out:
                yield Line(number, seat, rest)
        elif farewell and (not farewell["name"] or headings.is_name(farewell["name"])):
            signing = not farewell["name"]
        elif is_remark(line):
            signing = after_farewell or line.strip() == "--"
        elif not (
            is_title(words_of(bare), line)
            or letters.COURTESY.fullmatch(bare)
            or (after_farewell and headings.is_name(bare))
        ):
            # What follows a heading that names nobody must not fall to the power before it.
            seat = None if colon and not rest else seat
            proviso = under
            yield Line(number, headings.in_first_cell(bare) or seat, f"{under} {line.strip()}".strip())


def _is_proviso(line: str, bare: str) -> bool:
    opens = _KEEPING.fullmatch(bare) or ((bare.endswith(":") or bare.isalpha()) and is_doubtful(bare))
    return bool(opens) and not is_remark(line)


def joined(first: Line, second: Line) -> Line | None:
    """The two as one line, if a mail program may have wrapped it there. Items of one list are never one."""
    start, other = first.text[:1], second.text[:1]
    apart = second.number != first.number + 1 or first.seat != second.seat or first.quoted or second.quoted
    listed = start == other != ">" and not start.isalnum()
    text = f"{first.text} {second.text.lstrip('> ') if start == '>' else second.text}"
    too_bare = len(re.findall(r"\w+|-", text)) < _FEWEST_WRAPPED
    return None if apart or listed or too_bare else first._replace(text=text)


def _own_lines(text: str) -> Iterator[tuple[int, str | None]]:
    """The numbered lines, with a None in place of each earlier message that is quoted.

    Its orders would otherwise replace those that the reply corrects them with.
    """
    quoting = written = False
    for number, line in enumerate(text.splitlines(), 1):
        if quoting and line.lstrip()[:1] in ("", ">"):
            continue
        quoting = written and bool(letters.QUOTING.fullmatch(line.strip()))
        written = written or not is_remark(line)
        yield number, None if quoting else line
        # After "Bob wrote:" each quoted line is marked. After "Original message" all the rest is quoted.
        if quoting and not line.rstrip().endswith(":"):
            return
