"""Reading one freely typed line, which may hold several orders, asides and a closing remark."""

import re
from collections.abc import Iterator, Sequence
from itertools import islice, pairwise
from typing import NamedTuple

from marchland.game.cleaning import ASIDE, fold, is_remark, plain
from marchland.game.doubts import HEDGES, QUESTION, is_doubtful
from marchland.limits import LINE_LENGTH
from marchland.standard.orders import Judge, Order, Verb
from marchland.standard.reading import asides
from marchland.standard.reading.asides import REVERSALS
from marchland.standard.reading.grammar import Phrase
from marchland.standard.reading.leftovers import left_out, rivals
from marchland.standard.reading.lexicon import lexicon_of
from marchland.standard.reading.meaning import NO_VERB, Interpreter, Sense
from marchland.standard.reading.names import Fit
from marchland.standard.reading.parsing import MOST_WORDS, parsed
from marchland.standard.reading.tokens import DASH
from marchland.standard.state import MOVEMENT, RETREATS, State

_ORDER_WORDS = frozenset({"HOLD", "SUPPORT", "CONVOY", "RETREAT", "DISBAND", "BUILD", "WAIVE"})
_SHARED_VERBS = frozenset({"HOLD", "SUPPORT", "CONVOY", "DISBAND"})
_SAID_BY: dict[str, tuple[str, ...]] = {Verb.DISBAND: ("DISBAND", "RETREAT"), Verb.BUILD: ("BUILD", "KIND")}
"""Without such a word the order is only understood, and a comment may mean the opposite: "Gas (keep)"."""
_TOO_LONG = "the line is too long: put each order on a line of its own"
_DOUBTFUL = "it is a question, has a condition, or has been taken back"
_MOST_REMARKS = 3


class Unread(NamedTuple):
    text: str
    problem: str
    candidates: tuple[str, ...] = ()


def read_freely(state: State, seat: str, text: str, judge: Judge) -> list[Order | Unread]:
    """The line as it stands is tried first, and then with more and more of it taken for comment."""
    if len(text) > LINE_LENGTH:
        return [Unread(text, _TOO_LONG)]
    if is_remark(text):
        return []
    interpreter, line = Interpreter(state, seat, judge), fold(plain(text))
    if QUESTION.match(line):
        return [Unread(text, _DOUBTFUL)]
    whole = _Line(state, interpreter, line)
    if len(whole.words) > MOST_WORDS:
        return [Unread(text, _TOO_LONG)]
    parts: list[Order | Unread] = []
    for sense in whole.read() or _read_around_comments(state, interpreter, asides.unadorned(line)):
        parts += sense.orders or [Unread(text, sense.problem, sense.candidates)]
    return parts


def _read_around_comments(state: State, interpreter: Interpreter, line: str) -> list[Sense]:
    def unless_chatter(match: re.Match[str]) -> str:
        aside = _Line(state, interpreter, match[0])
        chatter = aside.unknown and aside.words[0] not in HEDGES
        return " " if chatter and not unless_a_place(match) else match[0]

    def unless_a_place(match: re.Match[str]) -> str:
        """It may be a second choice: "Par - Bur (Pic)"."""
        word = asides.SECOND_THOUGHT.sub("", match[0])
        return match[0] if lexicon_of(state.chart).names.is_exact(word) else ""

    text = ASIDE.sub(unless_chatter, line)
    quiet = _Line(state, interpreter, text)
    if HEDGES.intersection(quiet.words):
        return [Sense((), "it leaves a choice or a condition open", quiet.alternatives())]
    if is_doubtful(line):
        return [Sense((), _DOUBTFUL)]
    cuts = (
        asides.without_result(text),
        asides.EXCUSE.sub("", text),
        asides.LAST_ASIDE.sub(unless_a_place, text),
    )
    for trimmed in dict.fromkeys((text, *cuts)):
        shorter = _Line(state, interpreter, trimmed)
        for attempt in (shorter, *islice(shorter.without_remark(), _MOST_REMARKS)):
            if senses := attempt.read():
                comment = _Line(state, interpreter, line).without(attempt)
                return [attempt.despite(comment, sense) for sense in senses]
    return quiet.salvage()


class _Line:
    def __init__(self, state: State, interpreter: Interpreter, text: str) -> None:
        self._state, self._interpreter = state, interpreter
        self._parsed = parsed(lexicon_of(state.chart), text, state.phase.kind in (MOVEMENT, RETREATS))
        self.words, self._lattice = self._parsed.words, self._parsed.lattice
        self.unknown, self._size = self._lattice.unknown, len(self.words)

    def read(self) -> list[Sense]:
        """The sense of each order in the line, or nothing if it is not made of orders alone."""
        if shared := self._shared():
            return shared
        pieces = [self._span(start, end) for start, end in self._pieces()]
        if len(pieces) > 1 and all(sense.legal for piece in pieces for sense in piece):
            return [sense for piece in pieces for sense in piece]
        whole = self._span(0, self._size)
        if len(pieces) == 2 and pieces[0][0].legal and whole[0].legal and whole != pieces[0]:
            # "Pic S Par and Bre" may be two supports as well as one for a move.
            both = (str(pieces[0][0].orders[0]), str(whole[0].orders[0]))
            if self._names_a_unit(*self._pieces()[1]):
                return [Sense((), "it can be read in more than one way", both)]
        for senses in (whole, [sense for piece in pieces for sense in piece]):
            if all(sense.orders or sense.candidates for sense in senses):
                return senses
        return []

    def _shared(self) -> list[Sense]:
        """Several units with one order between them: "Mar and Pic support Par - Bur", "Hold Par and Bre"."""
        pieces, words = self._pieces(), self.words
        if len(pieces) < 2:
            return []
        (first, after_first), (last, end) = pieces[0], pieces[-1]
        lines = []
        if verb := next((n for n in range(last + 1, end) if self._is_verb(n)), None):
            after_last = verb - 1 if words[verb - 1] in ("both", "all") else verb
            units = [*pieces[:-1], (last, after_last)]
            lines = [(*words[start:stop], *words[verb:]) for start, stop in units]
        elif self._is_verb(first):
            units = [(first + 1, after_first), *pieces[1:]]
            lines = [(words[first], *words[start:stop]) for start, stop in units]
        elif plural := next((n for n in range(first + 1, after_first) if self._ends_plural(n)), None):
            units = [(plural, after_first), *pieces[1:]]
            lines = [(*words[first:plural], *words[start:stop]) for start, stop in units]
        if not lines or not all(self._names_a_unit(start, stop) for start, stop in units):
            return []
        senses = [self._sense_of(line) for line in lines]
        return senses if all(sense.legal for sense in senses) else []

    def _is_verb(self, at: int) -> bool:
        return any(x.category in _SHARED_VERBS and x.end == at + 1 for x in self._lattice.lexemes[at])

    def _ends_plural(self, end: int) -> bool:
        """Whether the word before names several units: "Build armies in Moscow and Sevastopol"."""
        word, lexemes = self.words[end - 1], self._lattice.lexemes[end - 1]
        return word.endswith("s") and any(x.category == "KIND" and x.end == end for x in lexemes)

    def _names_a_unit(self, start: int, end: int) -> bool:
        return any(phrase.verb == "bare" for phrase in self._parsed.starting(start).get(end, ()))

    def without(self, part: "_Line") -> "_Line":
        return self._from(left_out(self.words, part.words))

    def despite(self, comment: "_Line", sense: Sense) -> Sense:
        """The sense of one of this line's orders, unless the comment that was left out may change it."""
        if not sense.orders:
            return sense
        order, said = sense.orders[-1], {x.category for each in self._lattice.lexemes for x in each}
        understood = order.verb in _SAID_BY and said.isdisjoint(_SAID_BY[order.verb])
        waived = order.verb is Verb.BUILD and comment.words in (("waive",), ("waived",))
        if waived or (understood and comment.unknown):
            return Sense((), NO_VERB, (str(order),))
        others = rivals(self._state, order, comment.words, comment._lattice)
        if texts := {str(other) for other in others if self._interpreter.allows(other)}:
            return Sense((), "its remark may be part of the order", (str(order), *sorted(texts)))
        return sense

    def salvage(self) -> list[Sense]:
        """The orders between the commas that can be read, and why the rest cannot."""
        pieces = self._pieces()
        if len(pieces) > 1 and not REVERSALS.intersection(self.words):
            spans, lost = [], False
            for start, end in pieces:
                # A unit that is only named shares the verb before it: "Keep Gas, Bur".
                senses = (
                    [Sense((), NO_VERB)]
                    if lost and self._names_a_unit(start, end)
                    else self._span(start, end)
                )
                lost = not senses[-1].orders
                spans.append((senses, self.words[start:end]))
            if any(sense.orders for senses, _ in spans for sense in senses):
                return [self._explained(sense, words) for senses, words in spans for sense in senses]
        return [self._explained(self._sense(0, self._size), self.words)]

    def alternatives(self) -> tuple[str, ...]:
        """What a hedged line may mean: the part before the hedge or after, or one finishing the other."""
        at = next(n for n, word in enumerate(self.words) if word in HEDGES)
        before, after = self.words[:at], self.words[at + 1 :]
        options = [before, after, *((*before[:keep], *after) for keep in range(max(at - 3, 1), at))]
        orders: set[str] = set()
        for words in options:
            sense = self._sense_of(words)
            orders.update(map(str, sense.orders) if sense.legal else sense.candidates)
        return tuple(sorted(orders))

    def without_remark(self) -> Iterator["_Line"]:
        """The line up to a pause, where what follows is talk that could be no part of an order."""
        for pause in self._parsed.pauses:
            rest = self.words[pause:]
            # After a dash that could be a move's, strange words are more likely a place that the map lacks.
            loose_dash = rest[0] == DASH and (len(rest) < 3 or DASH not in self.words[:pause])
            chatter = any(word in self.unknown for word in rest) and not loose_dash
            if chatter and not REVERSALS.intersection(rest) and not self._is_telling(pause):
                yield self._from(self.words[:pause], self._parsed.stops)

    def _is_telling(self, pause: int) -> bool:
        """Whether what follows a pause may be another order, or a better ending for the one before it."""
        after = [(n, x) for n in range(pause, self._size) for x in self._lattice.lexemes[n]]
        places = [
            (n, x.end) for n, x in after if x.category == "PLACE" and min(x.value.values()) <= Fit.ALIAS
        ]
        if any(x.category in _ORDER_WORDS for _, x in after):
            return True
        if not places:
            return False
        wordy = sum(word in self.unknown for word in self.words[pause:]) > 1
        if not wordy or any(x.category in ("TO", "MOVE") for n, x in after if n > pause):
            return True
        endings = (
            (*self.words[:keep], *self.words[start:end])
            for start, end in places[:_MOST_REMARKS]
            for keep in range(max(pause - 3, 1), pause)
        )
        senses = map(self._sense_of, endings)
        return len(places) > _MOST_REMARKS or any(sense.legal or sense.candidates for sense in senses)

    def _from(self, words: Sequence[str], stops: Sequence[int] = ()) -> "_Line":
        text = " ".join(f", {word}" if n in stops else word for n, word in enumerate(words))
        return _Line(self._state, self._interpreter, text)

    def _sense_of(self, words: Sequence[str]) -> Sense:
        """That of some other words, taken as one order."""
        return self._from(words)._sense(0, len(words))

    def _explained(self, sense: Sense, words: Sequence[str]) -> Sense:
        if sense.orders or sense.candidates:
            return sense
        if strange := [word for word in words if word in self.unknown]:
            return Sense((), f"'{strange[0]}' is no place on this map, and no word of an order")
        return Sense((), sense.problem or "it is not a complete order")

    def _pieces(self) -> list[tuple[int, int]]:
        """The spans between commas and the like, but for those that are all filler."""
        spans = pairwise((0, *self._parsed.stops, self._size))
        return [(start, end) for start, end in spans if self._lattice.skips[start] < end] or [(0, 0)]

    def _span(self, start: int, end: int) -> list[Sense]:
        """One order if the words can be one; or else several with nothing between them."""
        sense = self._sense(start, end)
        if sense.legal or sense.candidates:
            return [sense]
        runs = self._runs(start, end, legal=True)
        if not runs and not sense.orders:
            runs = self._runs(start, end, legal=False)
        return [Sense(runs[0])] if len(runs) == 1 else [sense]

    def _runs(self, start: int, end: int, legal: bool) -> list[tuple[Order, ...]]:
        """Up to two ways to cut the words into orders that are each spelt out."""
        ways: dict[int, list[tuple[Order, ...]]] = {start: [()]}
        for at in range(start, end):
            if at not in ways:
                continue
            for stop, phrases in self._parsed.starting(at).items():
                spelt_out = [phrase for phrase in phrases if self._stands_alone(phrase, stop, end)]
                sense = self._interpreter.sense(spelt_out)
                if stop <= end and (sense.legal if legal else sense.orders):
                    longer = [*ways.get(stop, ()), *(way + sense.orders for way in ways[at])]
                    ways[stop] = list(dict.fromkeys(longer))[:2]
        return ways.get(end, [])

    def _stands_alone(self, phrase: Phrase, stop: int, end: int) -> bool:
        """A place beside a waive may say which build it is: "Waive build in Moscow", "Moscow: waive"."""
        if phrase.notes & {"loose", "led"} or (phrase.verb == "waive" and stop < end):
            return False
        return phrase.verb != "bare" or all(x.category != "WAIVE" for x in self._lattice.lexemes[stop])

    def _sense(self, start: int, end: int) -> Sense:
        return self._interpreter.sense(self._parsed.starting(start).get(end, []))
