"""The parts of a mail or a chat that are not the sender's orders: headers, quotations and courtesies."""

import re
from bisect import bisect_right
from collections.abc import Sequence
from enum import Enum, auto
from functools import cache
from itertools import accumulate

from mailparser_reply import EmailMessage
from mailparser_reply.constants import MAIL_LANGUAGES

_DAY = r"\d{1,4}[/.-]\d\d?[/.-]\d{1,4},?"
_TIME = r"\d\d?:\d\d(?::\d\d)?(?:\s?[ap]m)?"
CHAT_POST = re.compile(
    rf"\[?{_DAY}\s{_TIME}(?:\]|\s-)\s(?P<inline>[^:]{{1,60}}):(?P<text>.*)|"
    rf"(?P<name>.{{1,60}}?)\s(?:[-—]\s)?(?:today at|yesterday at|{_DAY})\s{_TIME}",
    re.IGNORECASE,
)
"""The line with which WhatsApp or Discord starts someone's post."""
COURTESY = re.compile(
    r"(?:hi|hello|hey|dear|good (?:morning|evening))"
    r"(?:(?: (?:all|everyone|there|gm))?[,!.]?|(?: [^\W\d]+){1,2}[,!])|"
    r"(?:good luck|have fun|gl ?hf)(?:,? (?:to )?(?:all|every(?:one|body)))?\W*|"
    r"sorry (?:for|about) the (?:delay|wait)\W*|thank(?:s| you) for running (?:this|the game)\W*",
    re.IGNORECASE,
)
FAREWELL = re.compile(
    r"(?:cheers|(?:many )?thanks|thank you|(?:best |kind )?regards|(?:all the )?best(?: wishes)?|yours|"
    r"sincerely)[,!.]*(?: (?P<name>.+))?|sent from my \w+(?: \w+){0,2}|get outlook for \w+.*",
    re.IGNORECASE,
)

_FIELD = re.compile(
    r"(?:(?:from|to|b?cc|reply-to):.*@|(?:date|sent|subject|importance|received|references|return-path|"
    r"in-reply-to|message-id|mime-version|(?:content|x)-[\w-]+):)",
    re.IGNORECASE,
)
_FORWARDED = re.compile(r"-+ ?forwarded message ?-+|begin forwarded message:", re.IGNORECASE)
# mail-parser-reply 1.36 misses Gmail's Spanish, Dutch and Polish forms, and any that does not start "On".
_ATTRIBUTION = re.compile(
    r"(?:.*\b(?:wrote|writes|schrieb|a écrit|escribió|escreveu|ha scritto|schreef|skrev|kirjoitti)|"
    r".*\S@\S+\.\w.*|.*\d{4}.*\b\d\d?:\d\d\b.*|quoting .*) ?[:：]|"
    r"-{2,} ?(?:\w+ )?(?:message|nachricht|mensaje|mensagem|messaggio|bericht|meddelande)[\w ']*-{2,}|"
    r"_{20,}|originally posted by .*",
    re.IGNORECASE,
)
_QUOTE_TAG = re.compile(r"[\[<](/?)(?:block)?quote\b[^\]>]*[\]>]", re.IGNORECASE)
_LONGEST_HEADER = 250
"""The library's patterns take quadratic time on a line, so they are not shown longer ones."""


class Header(Enum):
    FIELD = auto()
    """One line of a block such as From, To and Subject."""
    ATTRIBUTION = auto()
    """A line that introduces a quotation: "On Monday, Bob wrote:"."""


@cache
def _library_pattern() -> re.Pattern[str]:
    """The library's own `read` rewrites the text and takes "- Par" for a signature, so only this is used."""
    pattern: re.Pattern[str] = EmailMessage("", list(MAIL_LANGUAGES)).HEADER_REGEX
    return pattern


def find_headers(lines: Sequence[str]) -> dict[int, Header]:
    """Return the kind of each line that belongs to a mail header, by its index."""
    lines = [line.strip() if len(line) <= _LONGEST_HEADER else "…" for line in lines]
    shown = [
        line if not line or re.search("[:：]|--", line + following) else "…"
        for line, following in zip(lines, [*lines[1:], ""], strict=False)
    ]
    # "A: Par - Bur" is an army, though it is also Italian for "To:".
    shown = ["…" if line[:2].upper() == "A:" and "@" not in line else line for line in shown]
    starts = list(accumulate((len(line) + 1 for line in shown), initial=0))
    headers: dict[int, Header] = {}
    for match in _library_pattern().finditer("\n".join(shown)) if set(shown) - {"", "…"} else ():
        first, last = (
            bisect_right(starts, at) - 1 for at in (match.end() - len(match[0].lstrip()), match.end())
        )
        if re.match(r"[>* ]*\w+(?: \w+)? ?:", lines[first]):
            # The match takes in one line more than the block.
            last -= not _library_pattern().match(f"{lines[first]}\n{lines[last]}") or not lines[last]
            headers |= dict.fromkeys(range(first, last + 1) if last > first else (), Header.FIELD)
        else:
            headers |= dict.fromkeys(range(first, last + 1), Header.ATTRIBUTION)
    for n, line in enumerate(lines):
        if _FIELD.match(line.replace("*", "")) or _FORWARDED.fullmatch(line):
            headers[n] = Header.FIELD
        elif _ATTRIBUTION.fullmatch(line) and (line[0] != "_" or _is_before_field(n, lines, headers)):
            headers.setdefault(n, Header.ATTRIBUTION)
    return headers


def _is_before_field(n: int, lines: Sequence[str], headers: dict[int, Header]) -> bool:
    return any(headers.get(k) is Header.FIELD or _FIELD.match(lines[k]) for k in range(n + 1, len(lines))[:2])


def quote_depths(lines: Sequence[str]) -> list[int]:
    """Return how deeply each line is quoted, by ">" marks and by the quote tags of forums and HTML."""
    depths, tags = [], 0
    for line in lines:
        slashes = _QUOTE_TAG.findall(line[:_LONGEST_HEADER] + line[_LONGEST_HEADER:][-_LONGEST_HEADER:])
        tags += slashes.count("")
        line = line.replace("&gt;", ">")
        depths.append(tags + line[: len(line) - len(line.lstrip("> \t\xa0"))].count(">"))
        tags = max(0, tags - slashes.count("/"))
    return depths
