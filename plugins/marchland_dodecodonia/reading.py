"""Reading moves as rulers send them, and the game master's overrules."""

import re
from collections.abc import Sequence
from functools import partial

from rapidfuzz.distance import OSA

from marchland.game import MASTER, Checked, Reading, is_doubtful, is_remark, plain
from marchland_dodecodonia.decrees import apply_decree, decree_problem
from marchland_dodecodonia.orders import Decree, Kind, Move, Naming, Orders
from marchland_dodecodonia.state import OverruleKind, State
from marchland_dodecodonia.words import FILLERS, VERBS, Gazetteer, Words, words_of

_OWN_NAME = re.compile(r"(?:re)?name\b(?: (?:my|our) nation)?(?: (?:to|as)\b)?[ :]*(.*)", re.IGNORECASE)
_REASON = re.compile(r"\s*(?::|\s[-–—]\s|,?\sbecause\s)\s*", re.IGNORECASE)
_ASIDE = re.compile(r"\([^()]*\)[.! ]*$")
_EXPLANATION = re.compile(r"(?:\b(?:because|since)\b|[.!] (?=\w+\W+\w)).*", re.IGNORECASE)
_SECOND_THOUGHT = re.compile(r"(?i)\b(?:no|not|never|forget|thoughts?|wait|but|later|tomorrow)\b|n['’]t\b")
_PADDING = re.compile(
    r"\b(?:(?:would|d) like|(?:for )?this (?:turn|day|round)|for (?:today|now)|"
    r"(?:opts?|go|goes) for|^ok|^so)\b"
)
_IDLE = re.compile(
    r"(?:(?:i|we) )?(?:(?:will|ll) )?"
    r"(?:do nothing|(?:make )?no (?:move|action)|sit (?:this one )?out)(?: today)?"
)
_MISLEADING = {
    Kind.PACT: (re.compile(r"\b(?:against|vs)\b"), "list only the partners of a pact, not its enemies"),
    Kind.WAR: (
        re.compile(r"\b(?:atom|atomic|nuclear|(?:attack|invade)s? with)\b"),
        "write WAR and the enemy's name, or NUKE and the name to drop the bomb",
    ),
}
"""Words that are ignored in other moves, but may reverse the meaning of these."""
_ACTS: dict[Words, OverruleKind | Naming] = {
    ("eliminate",): OverruleKind.ELIMINATE,
    ("restore",): OverruleKind.RESTORE,
    ("give", "bomb"): OverruleKind.GIVE_BOMB,
    ("take", "bomb"): OverruleKind.TAKE_BOMB,
    ("name",): Naming.NATION,
    ("rename",): Naming.NATION,
    ("ruler",): Naming.RULER,
}
_ACT_WORDS = frozenset(word for words in _ACTS for word in words)
_SKIPPED = FILLERS | {"from", "away"}


class _UnreadError(Exception):
    def __init__(self, problem: str, candidates: Sequence[Move] = ()) -> None:
        self.problem, self.candidates = problem, tuple(map(str, candidates))


def read(state: State, seat: str, lines: Sequence[str]) -> Checked[Orders]:
    """A ruler has one move, so the last that can be read stands."""
    move, decrees, readings = None, [], []
    for number, line in enumerate(lines):
        if is_remark(line):
            continue
        reading = partial(Reading, seat, line.strip(), line=number)
        try:
            order = _order(state, seat, line)
        except _UnreadError as unread:
            readings.append(reading(None, unread.problem, unread.candidates))
            continue
        if isinstance(order, Move):
            move, refusal = order, order.refusal(state, seat)
            problem = refusal and f"{refusal}, so this counts as neutrality"
            readings.append(reading(str(order), problem, subject="move", at=state.capital(seat)))
        elif problem := decree_problem(state, order):
            readings.append(reading(None, problem))
        else:
            readings.append(reading(order.written(seat), at_once=True))
            decrees.append(order)
            state = apply_decree(state, order)
    return Checked(Orders(move, tuple(decrees)), tuple(readings))


def _order(state: State, seat: str, line: str) -> Move | Decree:
    if seat == MASTER:
        return _decree(Gazetteer(state), line)
    if named := _OWN_NAME.fullmatch(plain(line)):
        return Decree(Naming.NATION, seat, named[1])
    if is_doubtful(line):
        raise _UnreadError("it is a question, has a condition, or has been taken back")
    gazetteer = Gazetteer(state)
    return _move(gazetteer, seat, _move_words(gazetteer, plain(line)))


def _move_words(gazetteer: Gazetteer, text: str) -> Words:
    """Return the words of a move, without a closing remark or reason that cannot be part of it."""
    if reason := _EXPLANATION.search(text):
        verbs, nations, _ = _classify(gazetteer, words_of(reason[0]), frozenset(VERBS))
        may_change_it = reason[0][0] in ".!" and (nations or _SECOND_THOUGHT.search(reason[0]))
        if not verbs and not may_change_it:
            text = text[: reason.start()]
    if aside := _ASIDE.search(text):
        verbs, nations, unknown = _classify(gazetteer, words_of(aside[0]), frozenset(VERBS))
        if not (verbs or nations or any(map(gazetteer.like, unknown))):
            text = text[: aside.start()]
    words = tuple(_PADDING.sub("", " ".join(words_of(text))).split())
    slip = len(words) == 1 and OSA.distance(words[0], "neutral") == 1
    return ("neutral",) if slip or _IDLE.fullmatch(" ".join(words)) else words


def _move(gazetteer: Gazetteer, seat: str, words: Words) -> Move:
    verbs, nations, unknown = _classify(gazetteer, words, frozenset(VERBS))
    kinds = list(dict.fromkeys(VERBS[verb] for _, verb in verbs))
    if not kinds:
        raise _UnreadError("it names no move: write WAR, PACT, NEUTRAL or NUKE")
    if len(kinds) > 1:
        raise _UnreadError("it names two moves, and a ruler makes only one a day")
    kind, verb_at = kinds[0], verbs[0][0]
    if any(id != seat for at, id in nations if at < verb_at):
        raise _UnreadError(
            "it reads as another nation's move: put the move first, as in WAR and then the enemy"
        )
    targets = tuple(dict.fromkeys(id for at, id in nations if at > verb_at))
    if kind in _MISLEADING and _MISLEADING[kind][0].search(" ".join(words)):
        raise _UnreadError(_MISLEADING[kind][1])
    if unknown:
        alike = gazetteer.like(unknown[0]) if len(unknown) == 1 and kind is not Kind.NEUTRAL else []
        offers = [Move(kind, (*targets, id)) for id in alike if kind is Kind.PACT or not targets]
        why = "could be more than one nation" if alike else "is not a nation's name or a word used in moves"
        raise _UnreadError(f"'{unknown[0]}' {why}", offers)
    if kind is Kind.NEUTRAL and targets:
        raise _UnreadError("NEUTRAL is written alone, without a nation", [Move()])
    if kind is not Kind.NEUTRAL and not targets:
        raise _UnreadError(f"{kind} needs the name of a nation")
    if kind is not Kind.PACT and len(targets) > 1:
        raise _UnreadError(f"{kind} takes only one nation", [Move(kind, (id,)) for id in targets])
    return Move(kind, targets)


def _decree(gazetteer: Gazetteer, line: str) -> Decree:
    """The reason is kept as it was typed: what looks like markup or a comment there is part of it."""
    head, text = [*_REASON.split(line.strip(), maxsplit=1), ""][:2]
    verbs, nations, unknown = _classify(gazetteer, words_of(plain(head)), _ACT_WORDS)
    act = _ACTS.get(tuple(verb for _, verb in verbs))
    if act is None:
        raise _UnreadError(
            "the game master may ELIMINATE, RESTORE, GIVE BOMB, TAKE BOMB, NAME or set a RULER"
        )
    if unknown or len(nations) != 1:
        raise _UnreadError(
            f"write {act}, one nation, a colon and the {'name' if isinstance(act, Naming) else 'reason'}"
        )
    return Decree(act, nations[0][1], " ".join(text.split()))


def _classify(
    gazetteer: Gazetteer, words: Words, verbs: frozenset[str]
) -> tuple[list[tuple[int, str]], list[tuple[int, str]], list[str]]:
    """Return the verbs and the nations, each with its index in the line, and the unknown words."""
    found: list[tuple[int, str]] = []
    nations, unknown = [], []
    at = 0
    while at < len(words):
        word = words[at]
        id, count = gazetteer.leading(words[at:])
        # A map may have a nation called WAR, for Warsaw: the first such word is still the verb.
        if word in verbs and count <= 1 and not (id and found):
            found.append((at, word))
        elif id and (count > 1 or word not in _SKIPPED or at == len(words) - 1):
            nations.append((at, id))
        elif word not in _SKIPPED:
            alike = gazetteer.like(word) if found else []
            if len(alike) == 1:
                nations.append((at, alike[0]))
            else:
                unknown.append(word)
        at += max(count, 1)
    return found, nations, unknown
