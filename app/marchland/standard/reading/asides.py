"""What players and other tools write around an order, and the words that put an order in doubt."""

import re

from marchland.game.cleaning import ASIDE

LAST_ASIDE = re.compile(rf"(?:{ASIDE.pattern})\W*$")
EXCUSE = re.compile(
    r"\b(?:because|since|so that|as|hoping|thanks|thx|lol|to (?:stop|block|cut|keep|cover|bounce)|"
    r"(?:with support|supported) (?:from|by|of))\b.*|\bwith support\W*$|"
    r"(?:, not(?! (?:sure|certain|final|really|yet))|\binstead of|\brather than) [^\W\d]+\W*$|"
    r"-+ sorry\W*$|<3$|~$"
)
SECOND_THOUGHT = re.compile(r"^\W*(?:(?:sorry|oops|no|better(?: yet)?)\W+)?|\W+$")
"""What may stand around a place that is to replace another: "(oops, Pic)"."""
REVERSALS = frozenset(
    {"not", "no", "never", "cancel", "cancelled", "ignore", "scratch", "instead", "actually"}
)

_PICTURES = re.compile(r"(?<!\w):\w+:(?!\w)|(?<= )[:;]-?[dp]$")
_HYPHENATED_KIND = re.compile(r"\b([af])-(?=\w)")
_LEAD = re.compile(
    r"""^(?:\W*(?:
        @\w+ | gm\b | o(?=\ ) | [ivx]+[.)] | [a-z]\d{1,2}[.):] | \d(?:st|nd|rd|th)\b
        | (?:ok(?:ay)?|right|so|well|actually), | let['’]?s\ (?:go\ with|do|try|have)\b | (?:please\ )?have\b
        | (?:correction|edit|update|revised|change|final|spring|fall|autumn|winter|[sfw](?=\d))
          [\d\ ]*[mra]?(?:\ orders?)?[:,]
        | (?:and\ )?(?:also|then|next|finally|lastly|(?:the\ )?dislodged)\b
        | (?:i|we)(?:['’]d|\ would|['’]m|\ am)?\ (?:like|want|wish|going)\b
    ))+""",
    re.VERBOSE,
)
_RESULT = re.compile(
    r"(?<=[^\W_]|[)\]])[^\w)\]]+"
    r"(?:succe(?:ss|ed)\w*|fail\w*|resolved|ok|done|beaten|bounce[ds]?|stand-?off|(?:support )?cut|void|"
    r"dislodged|disrupted|invalid|illegal|(?:attack|defen[sc]e|prevent|hold) strength)\b.*"
)


def unadorned(line: str) -> str:
    """Without emoji, mentions, and an opening such as "Correction:" or "I would like"."""
    return _HYPHENATED_KIND.sub(r"\1 ", _LEAD.sub("", _PICTURES.sub(" ", line)))


def without_result(line: str) -> str:
    """Without what an adjudicator has added: "FAILS", "-> resolved", "Bounced with Mun (1 against 1)"."""
    return _RESULT.sub("", line)
