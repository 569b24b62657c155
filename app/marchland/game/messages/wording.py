"""The English words that make a line a question, a condition, a correction or press, in any game."""

import re

from marchland.game.messages.text import BRACKETS, fold, split_comment
from marchland.limits import LINE_LENGTH


def _pattern(verbose: str) -> re.Pattern[str]:
    return re.compile(verbose, re.VERBOSE | re.IGNORECASE)


_IF = r"""(?:(?<!even\ )(?<!sorry\ )if | unless | provid(?:ed|ing) | assuming | depend(?:s|ing) | only\ when
    | (?:as|so)\ long\ as | on\ condition | in\ the\ event)\b"""
_ELSE = r"(?:or | else | otherwise | either | maybe | perhaps | alternative(?:ly|s)? | failing\ that)\b"
_CANCEL = r"(?:cancel | ignore | disregard | scratch | scrap | forget | strike | delete | retract)"
_EARLIER = r"(?:old | earlier | previous(?:ly)? | prior | original(?:ly)? | former | last | yesterday)"

QUESTION = _pattern(
    r"""(?:should|shall|will|can|could|would|do)\ (?:i|we)\b
    | (?:should|shall|will|is)\ (?:\w+\ ){1,4}(?:mov|hold|support|convoy|retreat|attack|go)(?:e|ing)?\b"""
)
_DOUBT = _pattern(
    rf"""
    # A condition.
      \b(?:{_IF} | tentative(?:ly)?\b | undecided\b) | (?:^|[(\[{{]\W{{0,9}}){_ELSE}
    # Taken back, unsure, or meant for another time.
    | \b(?:kidding | joking | never\ ?mind | {_CANCEL}\ (?:this|that|it))\b
    | [(\[{{,;]\W{{0,9}}(?:cancel+(?:ed)? | ignored? | disregard | scratch | retracted | superseded
        | withdrawn | jk | no | wrong | old | not(?:\ (?:sure|certain|final|really|yet))?
        | probably | possibly | \w+\ instead | tomorrow | later
        | (?:last|next|previous|old)\ (?:turn|year|season|phase|order))\W*(?:[)\]}}]|$)
    | ^(?:my\ )?(?:old|previous|cancel+ed|(?:last|next)\ (?:turn|year|season|phase))\b[^:]*:
    # Corrected by what follows it.
    | ^\W*\w.*\b(?:i\ meant? | make\ (?:that|it) | changed?\ (?:it\ |this\ |that\ )?to | no,?\ wait
        | should\ be(?!\ (?:safe|fine|ok|okay|good|enough|fun)\b)
        | actually | correction)\W+\w
    """
)

CONDITION = _pattern(rf"\W*(?:(?:but|and|only)\ )*(?:{_IF} | {_ELSE} | (?:in\ case|should|when)\b)")
"""The start of a line that sets a condition, or offers another choice."""
CONDITION_BREAK = _pattern(rf"[,:;()] | \b(?:then\b | {_IF} | {_ELSE})")
"""What separates a condition from the order that depends on it."""
FALLBACK = _pattern(
    rf"""\b(?:{_IF} | {_ELSE} | conditional | contingen | back-?up | fall-?back | plan\ [b-z]\b | option\b
    | (?:second|third|2nd|3rd)\ (?:choice|preference) | tentative | thinking\ (?:of|about) | considering)"""
)
"""In the heading of a list, this makes its orders uncertain."""
OLD_ORDERS = _pattern(
    rf"""\b(?:{_CANCEL}(?:l?ed|d)? | {_EARLIER} | withdr[ae]wn? | superseded | was | were | before | had
    | instead\ of | for\ reference | next\ (?:turn|year|season|phase|time) | example | results?
    | do\ not | don['’]t | said | told\ \w+ | keep | retain | maintain)\b"""
)
"""In the heading of a list, this says that the list is not the orders to play."""
NEW_ORDERS = _pattern(
    rf"""(?:^|[,.;!–—-]|\b(?:and|but)\b) (?![^,.;!]*\b(?:{_CANCEL}|not|don['’]t|was|were)\b)
    [^,.;!]*\b(?:new | revised | updated | corrected | final | instead(?!\ of) | now | use\ th
        | these\ (?:\w+\ )?(?:replace|supersede|override) | with\ (?:these|this|the\ following))[^,.;!]*$"""
)
"""The end of a heading such as "Ignore my earlier orders, and use these:"."""
OPENS_OLD_LIST = _pattern(r"\b(?:was|were|sent|ordered|had|said)$")
"""The end of a sentence that introduces a list without a colon: "Yesterday I sent"."""
CANCELS = _pattern(
    rf"\b(?:{_CANCEL}(?:l?ed)? | withdrawn | withdraw\ (?:my|th\w+) | take\ (?:that\ )?back)\b"
)
CHANGES = _pattern(
    r"\b(?:chang(?:e|ed|ing) | replace | instead | rather | actually | meant)\b | ^\W*(?:do\ not|don['’]t)\b"
)
EARLIER_MESSAGE = _pattern(
    rf"\b(?:{_EARLIER}|first)\ (?:\w+\ )?(?:orders|moves|set|message|e?-?mail|post|submission)\b"
)
EVERYTHING_ABOVE = _pattern(r"\b(?:above|all|everything|those|these)\b")
PRESS = _pattern(r"\b(?:press | broadcast | propaganda)\b")
TO_A_POWER = _pattern(
    r"""\b(?:message|msg|note|letter|e?-?mail|dm|pm|reply|word|p\.?s\.?|pass(?:\ \w+){0,2})\ (?:to|for)\b
    | \b(?:propos|suggest|request|advi[cs]e)\w*
    | ^\W*(?:to|attn|tell|ask)\b | ^\W*(?:dear|hi|hello|hey)(?:\ \w+){1,2}\W*$"""
)
"""With another power's name, this opens press."""
PLEA = _pattern(r"\b(?:please | pls | you | your | let['’]?s | how\ about)\b")

_CORRECTION_BEFORE = _pattern(
    rf"""(?:\W*(?:sorry|ok(?:ay)?|oh|ah|hmm+|no|wait|please|one|small|p\.?s)\b)*
    (?:\W*(?:correction\ (?:to|for|of)\ [^:]{{1,30}}(?=:) | actually,?\ no(?=,)
        | correction | amendment | revision | oops | whoops | actually | instead(?!\ of)
        | no,?\ wait | wait,?\ no | make\ (?:that|it)(?!\ (?:light|heavy))
        | (?:edit|update|change|fix|new|final)(?:e?d)?(?:\ \d)?(?=\ ?:) | corrected | amended | revised
        | (?:new|final|updated|changed?\ of)(?=\ order) | change\ of\ (?:plans?|mind|heart)
        | (?:i(?:['’]ve|\ have)?\ )?changed\ my\ mind | on\ second\ thoughts? | i\ meant?
        | {_CANCEL}\ (?:all\ (?:of\ )?)?(?:that|this|the\ above) | that\ should\ (?:be|read|say)
        | (?:change|replace)\ (?:that|this|it)(?:\ to|\ with)?
        | (?:change|replace)\ [^-]+-[^-]+?\ (?:to|with)(?=\ [^-]+-) | instead\ of\ [^,:]+(?=[,:]\ *\w)
    )\b(?:\ orders?\b)?)+ [\s,:;.!…–—-]*"""
)
_CORRECTION_AFTER = _pattern(
    r"""^[^,(]*?\w(?P<drop>\ instead\W*$) | \binstead\ of\b
    | [(\[]\W{0,9}(?:correct(?:ion|ed)|revised|amended|updated|changed(?!\ to)|replac(?:es|ing)
        | ignore\ the\ (?:first|earlier|other|above))\b"""
)


def is_doubtful(line: str) -> bool:
    """Return whether a line asks a question, sets a condition, or takes back or corrects what it says."""
    text, comment = split_comment(line[:LINE_LENGTH])
    text = fold(text)
    asks = QUESTION.match(text) or "?" in BRACKETS.sub("", text)
    return bool(asks or _DOUBT.search(f"{text} ({comment})" if comment else text))


def presents_orders(heading: str) -> bool:
    """Return whether a heading ends like "Sorry that I was late, here are my orders:"."""
    clause = re.split(r"[,.;!]", heading)[-1]
    return bool(re.search(r"(?i)\b(?:here|my)\b.*\b(?:orders|moves)\b", clause)) and not OLD_ORDERS.search(
        clause
    )


def split_correction(text: str) -> tuple[str, str]:
    """Return the words that mark a line as a correction, if any, and the order that the line gives."""
    if before := _CORRECTION_BEFORE.match(text):
        return before[0], split_correction(text[before.end() :])[1]
    if after := _CORRECTION_AFTER.search(text):
        return "instead", text[: after.start("drop")] if after["drop"] else text
    return "", text
