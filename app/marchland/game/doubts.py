"""The words that keep a line from being an order as it stands, in any game."""

import re

from marchland.game.cleaning import ASIDE, fold, plain
from marchland.limits import LINE_LENGTH

QUESTION = re.compile(
    r"(?:should|shall|will|can|could|would|do) (?:i|we)\b|"
    r"(?:should|shall|will|is) (?:\w+ ){1,4}(?:mov|hold|support|convoy|retreat|attack|go)(?:e|ing)?\b"
)
HEDGES = frozenset({"or", "if", "unless", "else", "otherwise", "either", "maybe", "perhaps", "?"})

_DOUBTS = re.compile(
    r"""
    # A condition.
      \b(?:(?<!even\ )(?<!sorry\ )if | unless | provid(?:ed|ing) | assuming | depend(?:s|ing) | only\ when
        | (?:as|so)\ long\ as | on\ condition | tentative(?:ly)? | undecided)\b
    | (?:^|[(\[{]\W*)(?:or|else|otherwise|either|maybe|perhaps|alternatively)\b
    # Taken back, unsure, or meant for another time.
    | \b(?:kidding | joking | never\ ?mind
        | (?:cancel|ignore|disregard|scratch|forget|strike|delete)\ (?:this|that|it))\b
    | [(\[{,;]\W*(?:cancel+(?:ed)? | ignored? | disregard | scratch | retracted | superseded | withdrawn
        | jk | not(?:\ (?:sure|certain|final|really|yet))? | probably | possibly | \w+\ instead
        | tomorrow | later | (?:last|next|previous|old)\ (?:turn|year|season|phase|order))\W*(?:[)\]}]|$)
    | ^(?:my\ )?(?:old|previous|cancel+ed|(?:last|next)\ (?:turn|year|season|phase))\b[^:]*:
    # Corrected by what follows it.
    | ^\W*\w.*\b(?:i\ meant? | make\ (?:that|it) | changed?\ (?:it\ |this\ |that\ )?to | no,?\ wait
        | should\ be(?!\ (?:safe|fine|ok|okay|good|enough|fun)\b)
        | actually | correction)\W+\w
    """,
    re.VERBOSE,
)


def is_doubtful(line: str) -> bool:
    """Whether a line asks a question, sets a condition, or takes back or corrects what it says."""
    text = fold(plain(line[:LINE_LENGTH]))
    return bool(QUESTION.match(text) or "?" in ASIDE.sub("", text) or _DOUBTS.search(text))
