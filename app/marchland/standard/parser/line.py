"""Reading one typed line, which may hold several orders and remarks."""

import re
from collections.abc import Iterator, Sequence
from itertools import islice, pairwise
from typing import NamedTuple

from marchland.game.messages.text import BRACKETS, fold, is_remark, split_comment
from marchland.game.messages.wording import QUESTION, is_doubtful
from marchland.limits import LINE_LENGTH
from marchland.standard.orders import Judge, Order, Verb
from marchland.standard.parser import remarks
from marchland.standard.parser.grammar import MOST_WORDS, Phrase, parsed
from marchland.standard.parser.interpreter import AMBIGUOUS, NO_VERB, Interpreter, Meaning
from marchland.standard.parser.lexicon import lexicon_of
from marchland.standard.parser.names import Fit
from marchland.standard.parser.remarks import REVERSALS
from marchland.standard.parser.tokens import DASH
from marchland.standard.state import MOVEMENT, RETREATS, State

_HEDGES = frozenset({"or", "if", "unless", "else", "otherwise", "either", "maybe", "perhaps", "?"})
_ORDER_WORDS = frozenset({"HOLD", "SUPPORT", "CONVOY", "RETREAT", "DISBAND", "BUILD", "WAIVE", "TRANSFORM"})
_SHARED_VERBS = frozenset({"HOLD", "SUPPORT", "CONVOY", "DISBAND", "TRANSFORM"})
_SAID_BY: dict[str, tuple[str, ...]] = {Verb.DISBAND: ("DISBAND", "RETREAT"), Verb.BUILD: ("BUILD", "KIND")}
"""Without such a word the order is only implied, and a remark may mean the opposite: "Gas (keep)"."""
_TOO_LONG = "the line is too long: put each order on a line of its own"
_DOUBTFUL = "it is a question, has a condition, or has been taken back"
_MOST_REMARKS = 3
_CLAUSE_END = re.compile(r"(?<=[,;.!/|&()\[\]{}])|(?= (?:and|while) )")


class Unread(NamedTuple):
    """A text that cannot be read without guessing, with the orders that it may have meant."""

    text: str
    problem: str
    candidates: tuple[str, ...] = ()


def read_typed(state: State, seat: str, text: str, judge: Judge) -> list[Order | Unread]:
    """Read a line as it stands if possible, and otherwise with more and more of it taken for remarks."""
    if len(text) > LINE_LENGTH:
        return [Unread(text, _TOO_LONG)]
    if is_remark(text):
        return []
    line, comment = map(fold, split_comment(text))
    if QUESTION.match(line) or (comment and is_doubtful(text)):
        return [Unread(text, _DOUBTFUL)]
    whole = _Line(state, Interpreter(state, seat, judge), line)
    if len(whole.words) > MOST_WORDS:
        return [Unread(text, _TOO_LONG)]
    meanings = whole.read() or whole.other(remarks.without_lead_in(line)).read_around_remarks()
    if comment:
        meanings = whole.other(comment).check_for_orders(meanings)
    parts: list[Order | Unread] = []
    for meaning in meanings:
        parts += meaning.orders or [Unread(text, meaning.problem, meaning.candidates)]
    return parts


class _Line:
    """A text as one seat may mean it. A start or an end is the index of a word."""

    def __init__(self, state: State, interpreter: Interpreter, text: str) -> None:
        self._state, self._interpreter, self._text = state, interpreter, text
        self._parsed = parsed(lexicon_of(state.chart), text, state.phase.kind in (MOVEMENT, RETREATS))
        self.words, self._tagged = self._parsed.words, self._parsed.tagged
        self.unknown, self._size = set(self._tagged.unknown), len(self.words)

    def other(self, text: str) -> "_Line":
        return _Line(self._state, self._interpreter, text)

    def read_around_remarks(self, by_clause: bool = True) -> list[Meaning]:
        """Return the orders in a line that has more than orders in it, or the reason that it has none."""
        quiet = self.other(text := BRACKETS.sub(self._unless_remark, self._text))
        if _HEDGES.intersection(quiet.words):
            return [Meaning((), "it leaves a choice or a condition open", quiet._alternatives())]
        if is_doubtful(self._text):
            return [Meaning((), _DOUBTFUL)]
        if by_clause and (meanings := self._read_clauses()):
            return meanings
        cuts = (
            remarks.without_result(text),
            remarks.REASON.sub("", text),
            remarks.LAST_BRACKETS.sub(self._only_if_province, text),
        )
        for shorter in map(self.other, dict.fromkeys((text, *cuts))):
            for attempt in (shorter, *islice(shorter._without_last_remark(), _MOST_REMARKS)):
                if meanings := attempt.read():
                    remark = self._from(remarks.words_left_out(self.words, attempt.words))
                    return remark.check_for_orders([attempt._check_against(remark, m) for m in meanings])
        return quiet._read_pieces()

    def _unless_remark(self, brackets: re.Match[str]) -> str:
        inside = self.other(brackets[0][1:-1])
        is_remark = inside.unknown and inside.words[0] not in _HEDGES
        return " " if is_remark and not self._only_if_province(brackets) else brackets[0]

    def _only_if_province(self, brackets: re.Match[str]) -> str:
        """A province in brackets may be a second choice: "Par - Bur (Pic)"."""
        word = remarks.SECOND_THOUGHT.sub("", brackets[0])
        return brackets[0] if lexicon_of(self._state.chart).names.is_exact(word) else ""

    def _read_clauses(self) -> list[Meaning]:
        """Read several orders that each have remarks: "Par - Pic (bounced), (Mar - Bur, fails)"."""
        parts = [""]
        for clause in _CLAUSE_END.split(self._text):
            if parts[-1].strip("([{ ") and self._starts_with_order(remarks.without_lead_in(clause)):
                parts.append("")
            parts[-1] += clause
        if len(parts) == 1:
            return []
        lines = [self.other(remarks.without_lead_in(part)) for part in parts]
        meanings = [meaning for line in lines for meaning in line.read_around_remarks(by_clause=False)]
        # The orders may follow a sentence of talk: "Sorry I am late. Par - Bur".
        talk = lines[0].unknown and parts[0].rstrip()[-1] in ".!" and REVERSALS.isdisjoint(lines[0].words)
        return meanings if all(m.orders or m.candidates for m in meanings[bool(talk) :]) else []

    def _starts_with_order(self, clause: str) -> bool:
        opening = re.findall(r"[^\W_]+", clause)[:2]
        return self.unknown.isdisjoint(opening) and any(self.other(clause)._orders_at(0))

    def _orders_at(self, start: int) -> Iterator[Order]:
        """Yield the orders that are spelt out in full from a word on, the longest first."""
        for _, phrases in sorted(self._parsed.starting(start).items(), reverse=True):
            full = [p for p in phrases if p.verb not in ("bare", "waive") and not p.notes & {"loose", "led"}]
            yield from self._interpreter.meaning(full).orders

    def check_for_orders(self, meanings: list[Meaning]) -> list[Meaning]:
        """This is the remark on a line with those meanings. Add a question if it holds another order."""
        given = [order for meaning in meanings for order in meaning.orders]
        known = {*(order.other for order in given)}
        for start, word in enumerate(self.words if given else ()):
            if word in remarks.NEGATIONS or word in remarks.PAST:
                break
            order = next(self._orders_at(start), None)
            if order is None or order.flaw or order in given or order.unit in known:
                continue
            known |= {order.unit, order.other}
            if self.words[start - 1 : start] in (("by",), ("from",)):  # "Bounced by Mar - Bur"
                continue
            if same := [str(each) for each in given if each.unit == order.unit]:
                return [Meaning((), "its remark gives the unit a different order", (*same, str(order)))]
            meanings = [*meanings, Meaning((), "its remark may be another order", (str(order),))]
        return meanings

    def read(self) -> list[Meaning]:
        """Return the meaning of each order in the line, or nothing if it has more than orders in it."""
        if self.unknown - {"all"}:
            return []
        if shared := self._shared():
            return shared
        pieces = [self._span(start, end) for start, end in self._pieces()]
        if len(pieces) > 1 and all(meaning.legal for piece in pieces for meaning in piece):
            return [meaning for piece in pieces for meaning in piece]
        whole = pieces[0] if self._pieces() == [(0, self._size)] else self._span(0, self._size)
        if len(pieces) == 2 and pieces[0][0].legal and whole[0].legal and whole != pieces[0]:
            # "Pic S Par and Bre" may be two supports as well as one for a move.
            both = (str(pieces[0][0].orders[0]), str(whole[0].orders[0]))
            if self._names_a_unit(*self._pieces()[1]):
                return [Meaning((), AMBIGUOUS, both)]
        for meanings in (whole, [meaning for piece in pieces for meaning in piece]):
            if all(meaning.orders or meaning.candidates for meaning in meanings):
                return meanings
        return []

    def _shared(self) -> list[Meaning]:
        """Read one order for several units: "Mar and Pic support Par - Bur", "Hold Par and Bre"."""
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
        meanings = [self._meaning_of(line) for line in lines]
        return meanings if all(meaning.legal for meaning in meanings) else []

    def _is_verb(self, at: int) -> bool:
        return any(x.category in _SHARED_VERBS and x.end == at + 1 for x in self._tagged.tags[at])

    def _ends_plural(self, end: int) -> bool:
        """Return whether the word before is a plural: "Build armies in Moscow and Sevastopol"."""
        word, tags = self.words[end - 1], self._tagged.tags[end - 1]
        return word.endswith("s") and any(x.category == "KIND" and x.end == end for x in tags)

    def _names_a_unit(self, start: int, end: int) -> bool:
        return any(phrase.verb == "bare" for phrase in self._parsed.starting(start).get(end, ()))

    def _check_against(self, remark: "_Line", meaning: Meaning) -> Meaning:
        """Return the meaning of one of this line's orders, or a question if the remark may change it."""
        if not meaning.orders:
            return meaning
        order, said = meaning.orders[-1], {x.category for each in self._tagged.tags for x in each}
        implied = order.verb in _SAID_BY and said.isdisjoint(_SAID_BY[order.verb])
        waived = order.verb is Verb.BUILD and remark.words in (("waive",), ("waived",))
        if waived or (implied and remark.unknown):
            return Meaning((), NO_VERB, (str(order),))
        others = remarks.variations(self._state, order, remark.words, remark._tagged)
        if texts := {str(other) for other in others if self._interpreter.allows(other)}:
            return Meaning((), "its remark may be part of the order", (str(order), *sorted(texts)))
        return meaning

    def _read_pieces(self) -> list[Meaning]:
        """Return the orders between the commas that can be read, and why the rest cannot."""
        pieces = self._pieces()
        if len(pieces) > 1 and not REVERSALS.intersection(self.words):
            spans, lost = [], False
            for start, end in pieces:
                # A unit that is only named shares the verb before it: "Keep Gas, Bur".
                meanings = (
                    [Meaning((), NO_VERB)]
                    if lost and self._names_a_unit(start, end)
                    else self._span(start, end)
                )
                lost = not meanings[-1].orders
                spans.append((meanings, self.words[start:end]))
            if any(meaning.orders for meanings, _ in spans for meaning in meanings):
                return [self._explained(meaning, words) for meanings, words in spans for meaning in meanings]
        return [self._explained(self._meaning(0, self._size), self.words)]

    def _alternatives(self) -> tuple[str, ...]:
        """Return what a line with "or" may mean: the part before it, the part after, or a mix."""
        at = next(n for n, word in enumerate(self.words) if word in _HEDGES)
        before, after = self.words[:at], self.words[at + 1 :]
        options = [before, after, *((*before[:keep], *after) for keep in range(max(at - 3, 1), at))]
        orders: set[str] = set()
        for words in (words for words in options if self.unknown.isdisjoint(words)):
            meaning = self._meaning_of(words)
            orders.update(map(str, meaning.orders) if meaning.legal else meaning.candidates)
        return tuple(sorted(orders))

    def _without_last_remark(self) -> Iterator["_Line"]:
        """Yield the line up to each punctuation mark that is followed only by talk."""
        for pause in self._parsed.pauses:
            if any(word in self.unknown and word != "all" for word in self.words[:pause]):
                return
            rest = self.words[pause:]
            # After a dash that could be a move's, strange words are more likely a place that the map lacks.
            loose_dash = rest[0] == DASH and (len(rest) < 3 or DASH not in self.words[:pause])
            is_talk = any(word in self.unknown for word in rest) and not loose_dash
            if is_talk and not REVERSALS.intersection(rest) and not self._may_matter(pause):
                yield self._from(self.words[:pause], self._parsed.stops)

    def _may_matter(self, pause: int) -> bool:
        """Return whether the words from here on may be another order, or a better end to this one."""
        after = [(n, x) for n in range(pause, self._size) for x in self._tagged.tags[n]]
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
        meanings = map(self._meaning_of, endings)
        return len(places) > _MOST_REMARKS or any(meaning.legal or meaning.candidates for meaning in meanings)

    def _from(self, words: Sequence[str], stops: Sequence[int] = ()) -> "_Line":
        text = " ".join(f", {word}" if n in stops else word for n, word in enumerate(words))
        return self.other(text)

    def _meaning_of(self, words: Sequence[str]) -> Meaning:
        """Read some other words as one order."""
        return self._from(words)._meaning(0, len(words))

    def _explained(self, meaning: Meaning, words: Sequence[str]) -> Meaning:
        if meaning.orders or meaning.candidates:
            return meaning
        if strange := [word for word in words if word in self.unknown and word.isalnum()]:
            return Meaning((), f"'{strange[0]}' is not a province on this map or a word used in orders")
        return Meaning((), meaning.problem or "it is not a complete order")

    def _pieces(self) -> list[tuple[int, int]]:
        """Return the spans between commas, semicolons and "and", except those that are all filler."""
        spans = pairwise((0, *self._parsed.stops, self._size))
        return [(start, end) for start, end in spans if self._tagged.skips[start] < end] or [(0, 0)]

    def _span(self, start: int, end: int) -> list[Meaning]:
        """Read the words as one order if possible, or else as several with nothing between them."""
        if not self.unknown.isdisjoint(self.words[start:end]):
            return [Meaning()]
        meaning = self._meaning(start, end)
        if meaning.legal or meaning.candidates:
            return [meaning]
        runs = self._runs(start, end, legal=True)
        if not runs and not meaning.orders:
            runs = self._runs(start, end, legal=False)
        return [Meaning(runs[0])] if len(runs) == 1 else [meaning]

    def _runs(self, start: int, end: int, legal: bool) -> list[tuple[Order, ...]]:
        """Return up to two ways to split the words into orders that are each spelt out."""
        ways: dict[int, list[tuple[Order, ...]]] = {start: [()]}
        for at in range(start, end):
            if at not in ways:
                continue
            for stop, phrases in self._parsed.starting(at).items():
                spelt_out = [phrase for phrase in phrases if self._stands_alone(phrase, stop, end)]
                meaning = self._interpreter.meaning(spelt_out)
                if stop <= end and (meaning.legal if legal else meaning.orders):
                    longer = [*ways.get(stop, ()), *(way + meaning.orders for way in ways[at])]
                    ways[stop] = list(dict.fromkeys(longer))[:2]
        return ways.get(end, [])

    def _stands_alone(self, phrase: Phrase, stop: int, end: int) -> bool:
        """A place beside a waive may say which build it is: "Waive build in Moscow", "Moscow: waive"."""
        if phrase.notes & {"loose", "led"} or (phrase.verb == "waive" and stop < end):
            return False
        return phrase.verb != "bare" or all(x.category != "WAIVE" for x in self._tagged.tags[stop])

    def _meaning(self, start: int, end: int) -> Meaning:
        if not self.unknown.isdisjoint(self.words[start:end]):
            return Meaning()
        return self._interpreter.meaning(self._parsed.starting(start).get(end, []))
