"""What players and other programs write around an order, and whether that may change the order."""

import re
from collections.abc import Iterator, Sequence

from marchland.game.messages.text import BRACKETS
from marchland.standard.orders import Order, Verb
from marchland.standard.parser.lexicon import TaggedWords
from marchland.standard.parser.names import Fit
from marchland.standard.state import State

LAST_BRACKETS = re.compile(rf"(?:{BRACKETS.pattern})\W*$")
REASON = re.compile(
    r"\b(?:because|since|so that|as|hoping|thanks|thx|lol|to (?:stop|block|cut|keep|cover|bounce)|"
    r"(?:with support|supported) (?:from|by|of))\b.*|\bwith (?:support|(?:\w+ ){1,3}supporting)\W*$|"
    r"(?:, not(?! (?:sure|certain|final|really|yet))|\binstead of|\brather than) [^\W\d]+\W*$|"
    r"-+ sorry\W*$|<3$|~$|\b(?:this (?:turn|season|time)|for now)\W*$"
)
SECOND_THOUGHT = re.compile(r"^\W*(?:(?:sorry|oops|no|better(?: yet)?)\W+)?|\W+$")
"""What may stand around a province that is to replace another: "(oops, Pic)"."""
REVERSALS = frozenset(
    {"not", "no", "never", "cancel", "cancelled", "ignore", "scratch", "instead", "actually"}
    | {"er", "erm", "um", "oops", "typo", "meant"}
)
NEGATIONS = frozenset({"no", "not", "t", "without", "instead", "than"})
PAST = frozenset({"was", "were", "changed", "replaces", "replacing", "last", "said", "told"})

_EMOJI = re.compile(r"(?<!\w):\w+:(?!\w)|(?<= )[:;]-?[dp]$")
_HYPHENATED_KIND = re.compile(r"\b([af])-(?=\w)")
_LEAD_IN = re.compile(
    r"""^(?:\W*(?:
        @\w+ | gm\b | o(?=\ ) | [ivx]+[.)] | [a-z]\d{1,2}[.):] | \d(?:st|nd|rd|th)\b | p\.?s\b
        | (?:ok(?:ay)?|right|so|well|actually|sorry), | let['’]?s\ (?:go\ with|do|try|have)\b
        | (?:please\ )?have\b
        | (?:correction|edit|update|revised|change|final|spring|fall|autumn|winter|[sfw](?=\d))
          [\d\ ]*[mra]?(?:\ orders?)?[:,]
        | (?:and\ )?(?:also|then|next|first|finally|lastly|while|meanwhile|(?:the\ )?dislodged)\b
        | (?:for\ )?this\ (?:turn|season)\b | (?:my|our)\ (?:orders|moves)\ are\b
        | (?:i|we)(?:['’](?:d|m|re|ve)|\ (?:would|am|are|have))?\ (?:like|want|wish|going|decided)\b
        | (?:we(?:['’]re|\ are)|i\ am)\b
    ))+""",
    re.VERBOSE,
)
_RESULT = re.compile(
    r"(?<=[^\W_]|[)\]])[^\w)\]]+"
    r"(?:(?:support|convoy|move|order) (?=fail|succe|void|disrupted))?"
    r"(?:succe(?:ss|ed)\w*|fail(?!ing)\w*|resolved|ok|done|beaten|bounce[ds]?|stand-?off|stood off|"
    r"(?:support )?cut|void|dislodged|disrupted|invalid|illegal|no (?:such order|convoy (?:path|route))|"
    r"(?:attack|defen[sc]e|prevent|hold) strength)\b.*"
)
_CONVOY_ROUTE = re.compile(r"\W+convoy (?:path|route)(?: taken| used)? ?:[^.;,]*")


def without_lead_in(line: str) -> str:
    """Remove emoji, mentions, a reported convoy route, and an opening such as "I would like"."""
    line = _CONVOY_ROUTE.sub(" via convoy", _EMOJI.sub(" ", line))
    return _HYPHENATED_KIND.sub(r"\1 ", _LEAD_IN.sub("", line))


def without_result(line: str) -> str:
    """Remove what an adjudicator has added: "FAILS", "-> resolved", "Bounced with Mun (1 against 1)"."""
    return _RESULT.sub("", line)


def words_left_out(words: Sequence[str], kept: Sequence[str]) -> list[str]:
    rest, at = [], 0
    for word in words:
        if at < len(kept) and word == kept[at]:
            at += 1
        else:
            rest.append(word)
    return rest


def variations(state: State, order: Order, words: Sequence[str], tagged: TaggedWords) -> Iterator[Order]:
    """Yield what a remark may turn an order into: "(by convoy, I hope)", "as it moves to Bur"."""
    kinds, unit = state.board.kinds, order.unit
    negated = next((n for n, word in enumerate(words) if word in NEGATIONS), len(words))
    for at, tags in enumerate(tagged.tags[:negated]):
        for category, end, value in tags:
            following = tagged.tags[end]
            if order.verb is Verb.MOVE and not order.via:
                by_sea = category == "VIA" and any(x.category in ("CONVOY", "SEA") for x in following)
                if by_sea or words[at] in ("via", "convoyed"):
                    yield Order(Verb.MOVE, unit, order.to, via=True)
            elif order.verb is Verb.SUPPORT and not order.to and category in ("TO", "MOVE"):
                for places in (x.value for x in following if x.category == "PLACE"):
                    aims = (place for place, fit in places.items() if fit < Fit.HINT)
                    yield from (Order(Verb.SUPPORT, unit, aim, order.other) for aim in aims)
            elif order.verb is Verb.BUILD and category == "KIND" and unit.kind not in value:
                alike = (kind for kind in value if kinds[kind].moves is kinds[unit.kind].moves)
                yield from (Order(Verb.BUILD, unit._replace(kind=kind)) for kind in alike if words[at] != "a")
