"""Giving the orders in a pasted text: settle each line's sender, read it, and ask where lines disagree."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import groupby, islice, pairwise, product

from msgspec.structs import replace

from marchland.board import province_of
from marchland.game.drafts import Drafts
from marchland.game.messages import wording
from marchland.game.messages.conditional import with_conditionals_joined
from marchland.game.messages.headings import Headings, headings_of
from marchland.game.messages.splitting import Line, Role, Takes, label_lines
from marchland.game.messages.text import plain, split_comment, words_of
from marchland.game.position import units_in
from marchland.game.rules import MASTER, Reading, seat_name
from marchland.wording import listed

_MOST_OWNERS = 8
"""A word such as "sea" that fits more provinces than this says nothing about the sender."""
_MOST_TRIED = 20
"""How many lines that name no province are tried for every power, when no other line shows the sender."""
_LONGEST_TAIL = 8
"""The most words that the end of a wrapped order may have."""
_SUPPORTED_BY = re.compile(
    r"\b(?:supported (?:by|from)|with (?:the )?support (?:from|of|by)) ([^,.;()]+)|"
    r"\bwith ([^,.;()]+) supporting",
    re.IGNORECASE,
)

_Item = tuple[Line, Reading]


def paste(drafts: Drafts, text: str, sender: str | None) -> tuple[Reading, ...]:
    """Give the orders in a text, and return how each line was read. A reading's `line` counts from 0.

    Without a sender, each power's heading starts that power's message. A power as the sender orders only
    its own units. The game master as the sender may also pass on the powers' messages.
    """
    headings = headings_of(drafts.present.board, drafts.record.node.position.players)
    lines = label_lines(headings, text)
    if not (drafts.may_overrule(MASTER) and MASTER in (sender, *(line.seat for line in lines))):
        drafts.require_play()
    reader = _Reader(drafts, headings)
    messages = defaultdict(list)
    for line, question in reader.with_senders(lines, sender):
        messages[line.seat].append((line, question))
    readings: list[Reading] = []
    for seat, message in messages.items():
        allowed = []
        if seat and not any(question for _, question in message):
            joined = with_conditionals_joined(drafts, seat, [line for line, _ in message])
            message = [(line, "") for line in joined]
        for line, question in message:
            if not (problem := question or reader.refusal(line, sender)):
                allowed.append(line)
            elif line.text and (not line.optional or reader.may_hide_order(line)):
                readings.append(_unread(line, problem))
        if seat and allowed:
            readings += _Message(reader, seat).give(allowed)
    return tuple(sorted(readings, key=lambda reading: reading.line))


def _unread(line: Line, problem: str, order: str | None = None) -> Reading:
    return Reading(line.seat or "", line.text, None, problem, (order,) if order else (), line=line.number - 1)


class _Reader:
    """Has the rules read lines, and finds the sender of those that have no heading."""

    def __init__(self, drafts: Drafts, headings: Headings) -> None:
        self.drafts, self.headings = drafts, headings
        self.known: dict[tuple[str, str], tuple[Reading, ...]] = {}
        """The readings of each seat and text, for as long as the drafts stay as they are."""

    def read(self, seat: str, text: str) -> tuple[Reading, ...]:
        if (seat, text) not in self.known:
            self.known[seat, text] = self.drafts.read(seat, [text])
        return self.known[seat, text]

    def name(self, seat: str) -> str:
        return seat_name(self.drafts.present.board, seat)

    def refusal(self, line: Line, sender: str | None) -> str:
        """Return why this sender cannot give this line now, whatever it says."""
        seat = line.seat or ""
        if seat == MASTER and sender != MASTER:
            return "only a message from the game master (--as GM) may give the game master's orders"
        if sender not in (None, MASTER, seat):
            return f"the message is from {self.name(sender or '')}, so it cannot order for {self.name(seat)}"
        if refusal := self.drafts.refusal(seat):
            return refusal
        if any(line.phase):
            now, following = self.drafts.present.public, self.drafts.following(seat)
            codes = (now.phase, following.public.phase) if following else (now.phase,)
            if not any(line.phase.fits(code, self.drafts.present.board.setup) for code in codes):
                return f"its heading names another phase, and the game is in {now.title}"
        return ""

    def may_hide_order(self, line: Line) -> bool:
        """Return whether an optional line that is refused unread must be reported all the same."""
        if line.role is Role.PRESS or (line.role is Role.QUOTED and line.seat):
            return False
        # A line that names nobody's province, such as "waive", reads much the same for any power.
        seats = [line.seat] if line.seat else self._owners(line.text) or self.drafts.seats[:1]
        return any(self._fits(seat, line.text) for seat in seats)

    def with_senders(self, lines: Sequence[Line], sender: str | None) -> Iterator[tuple[Line, str]]:
        """Yield each line with its seat, or else with the reason that it has none."""
        if sender not in (None, MASTER):
            yield from ((line._replace(seat=line.seat or sender), "") for line in lines)
            return
        if sender:
            overrules = {line for line in lines if not line.seat and self._fits(MASTER, line.text)}
            lines = [line._replace(seat=MASTER) if line in overrules else line for line in lines]
        headless, headed = defaultdict(list), defaultdict(set)
        for line in lines:
            if line.seat is None:
                headless[line.speaker].append(line)
            elif line.seat != MASTER:
                headed[line.speaker].add(line.seat)
        found = {speaker: self._sender_of(own, headed[speaker]) for speaker, own in headless.items()}
        for line in lines:
            seat, question = (line.seat, "") if line.seat else found[line.speaker]
            yield line._replace(seat=seat), question and (line.role.value or question)

    def _sender_of(self, lines: Sequence[Line], headed: set[str]) -> tuple[str | None, str]:
        """Return the only power that some lines fit, or else a question. `headed` have headings near them."""
        own = [line for line in lines if line.role is Role.ORDER and line.text]
        texts = list(dict.fromkeys(line.text for line in own))
        if not texts and len(headed) == 1:  # They are a quotation above the reply.
            return min(headed), ""
        fitting: set[str] = set()
        for text in texts:
            if still := {seat for seat in fitting if self._fits(seat, text)}:
                fitting = still
            elif others := {seat for seat in self._owners(text) - fitting if self._fits(seat, text)}:
                if fitting:
                    return None, self._question(fitting | others)
                fitting = others
        if not fitting:
            wrapped = (whole.text for pair in pairwise(own) if (whole := _joined(*pair)))
            for text in (*texts[:_MOST_TRIED], *islice(wrapped, _MOST_TRIED)):
                fits = {seat for seat in self.drafts.seats if self._fits(seat, text)}
                fitting = (fitting & fits) or (fitting | fits)
        if len(fitting) == 1 and headed <= fitting:
            return fitting.pop(), ""
        return None, self._question(fitting)

    def _question(self, seats: set[str]) -> str:
        advice = "put a power's name above it, or say who sent the message"
        if not 1 < len(seats) <= _MOST_OWNERS:
            return f"whose order is this? {advice.capitalize()}"
        return f"the lines with no heading fit {listed(sorted(map(self.name, seats)))}: {advice}"

    def _fits(self, seat: str, text: str) -> bool:
        return any((r.order and not r.problem) or r.candidates for r in self.read(seat, text))

    def _owners(self, text: str) -> set[str]:
        """Return the powers with a unit or a centre in a province that a line may name."""
        named = (
            provinces for provinces in self.headings.provinces_in(text) if len(provinces) <= _MOST_OWNERS
        )
        return {seat for provinces in named for id in provinces for seat in self._holders.get(id, ())}

    @cached_property
    def _holders(self) -> dict[str, set[str]]:
        position, seats = self.drafts.record.node.position, set(self.drafts.seats)
        units = (*units_in(position.units), *units_in(position.dislodged))
        holders: dict[str, set[str]] = defaultdict(set)
        for province, power in (*position.owners.items(), *((province_of(u.at), u.power) for u in units)):
            holders[province] |= {power} & seats
        return holders


class _Message:
    """One seat's lines, from reading them to giving their orders."""

    def __init__(self, reader: _Reader, seat: str) -> None:
        self._reader, self._drafts, self._seat = reader, reader.drafts, seat

    def give(self, lines: Sequence[Line]) -> list[Reading]:
        if self._seat == MASTER:  # Each overrule changes the position that the next is read in.
            return [reading for line in lines for reading in self._give(self._decide([line]))]
        if self._drafts.following(self._seat):
            # The moves are read on the board that the budget leads to, so the budget is tried first.
            record = self._drafts.record
            self._drafts.add(self._seat, [r for r in _orders(self._decide(lines)) if not r.ahead])
            self._reader.known.clear()
            items = self._decide(lines)
            self._drafts.record = record
            return self._give(items)
        return self._give(self._decide(lines))

    def _decide(self, lines: Sequence[Line]) -> list[_Item]:
        return self._settle(self._suspect_quotation(self._take_back(self._read(lines))))

    def _give(self, items: Sequence[_Item]) -> list[Reading]:
        orders = _orders(items)
        left_out = list(self._left_out(items, orders))
        given = self._drafts.add(self._seat, orders)
        if any(reading.at_once for reading in given):
            self._reader.known.clear()
        return [*given, *left_out]

    def _read(self, lines: Sequence[Line]) -> list[_Item]:
        """Read each line, joining it to the one above if a mail program has wrapped an order there."""
        read: list[tuple[Line, Sequence[Reading]]] = []
        for line in lines:
            readings = self._reader.read(self._seat, line.text) or (_unread(line, ""),)
            if (
                read
                and len(readings) == 1
                and not readings[0].order
                and (whole := _joined(read[-1][0], line))
            ):
                joined, first = self._reader.read(self._seat, whole.text), read[-1][1]
                mends = len(joined) == len(first) == 1 and joined[0].order not in (None, first[0].order)
                if mends and not (joined[0].problem or joined[0].at_once):
                    read[-1] = whole, joined
                    continue
            read.append((line, readings))
        return [(line, replace(r, line=line.number - 1)) for line, readings in read for r in readings]

    def _take_back(self, items: list[_Item]) -> list[_Item]:
        """Mark the orders that a later line takes back, or tries to change in words that cannot be read."""
        standing: dict[int, _Item] = {}
        """The orders so far that nothing has taken back, by their index."""
        for index, (line, reading) in enumerate(items):
            for n in self._targets(line, reading, standing):
                role = Role.CONDITIONAL if line.role is Role.CONDITIONAL else Role.CANCELLED
                items[n] = items[n][0]._replace(role=role, optional=False), standing.pop(n)[1]
            if reading.order and line.role is Role.ORDER:
                standing[index] = line, reading
        return items

    def _targets(self, line: Line, reading: Reading, standing: dict[int, _Item]) -> list[int]:
        back = line.takes_back
        if not standing:
            return []
        if reading.order:
            # "Scratch that, Par - Pic" takes back only Paris's order, if there is one.
            if back is Takes.LAST and any(_unit(r) == _unit(reading) for _, r in standing.values()):
                return []
        elif line.role is Role.ORDER and line.text and not wording.EARLIER_MESSAGE.search(line.text):
            cancels = line.correction == line.number or wording.CANCELS.search(line.text)
            if not (cancels or wording.CHANGES.search(line.text)):
                return []
            named = self._reader.headings.provinces_in(line.text)
            if found := [n for n, (_, r) in standing.items() if any(province_of(r.at) in p for p in named)]:
                return found
            # "Sorry, I meant Picardy" is about the line above, but "Bre - MAO (cancelled)" is not.
            if cancels and back is Takes.NOTHING and len(named) < 2:
                back = Takes.ALL if wording.EVERYTHING_ABOVE.search(line.text) else Takes.LAST
        if back is Takes.LAST:
            last = standing[next(reversed(standing))][0]
            return [n for n, (above, _) in standing.items() if above is last]
        return list(standing) if back is Takes.ALL else []

    def _suspect_quotation(self, items: list[_Item]) -> list[_Item]:
        """Doubt all the orders below a line of talk if some contradict those above, as old ones would."""
        above: dict[tuple[bool, str], str | None] = {}
        checked = []
        for _, group in groupby(items, self._is_talk):
            run = list(group)
            own = {_unit(r): r.order for line, r in run if _counts(line, r) and not line.correction}
            if any(above.get(unit, order) != order for unit, order in own.items()):
                new = own.keys() - above.keys()
                run = [(line._replace(role=Role.SUSPECT) if _unit(r) in new else line, r) for line, r in run]
            checked += run
            above |= own
        return checked

    def _is_talk(self, item: _Item) -> bool:
        return not item[1].order and len(self._reader.headings.provinces_in(item[0].text)) < 2

    def _settle(self, items: list[_Item]) -> list[_Item]:
        """Turn different orders for one unit into a question, unless one is marked as a correction."""
        by_unit: defaultdict[tuple[bool, str], list[_Item]] = defaultdict(list)
        hedged: defaultdict[str, set[str | None]] = defaultdict(set)
        """For each unit, the orders that it has had so far under a condition, or in words not understood."""
        settled = []
        for line, reading in items:
            if not _counts(line, reading):
                settled.append((line, reading))
                for subject, order in self._possible_orders(line, reading):
                    hedged[subject].add(order)
            elif line.correction or reading.order in hedged.get(reading.subject, {reading.order}):
                by_unit[_unit(reading)].append((line, reading))
            else:
                settled.append((line._replace(role=Role.CONDITIONAL), reading))
        for rivals in by_unit.values():
            settled += self._choose([item for item in rivals if not item[1].fallback] or rivals)
        # A correction is given last, so that it replaces what it corrects.
        return sorted(settled, key=lambda item: (item[0].correction, item[0].number))

    def _possible_orders(self, line: Line, reading: Reading) -> Iterator[tuple[str, str | None]]:
        """Yield the units, and if known their orders, in a line that may be a first choice."""
        if line.role is Role.CONDITIONAL and reading.order:
            yield reading.subject, reading.order
        elif line.role is not Role.ORDER or reading.order or not line.text:
            return
        elif wording.FALLBACK.search(line.text) or re.search(r"(?i)\b(?:choice|prefer)", line.text):
            for clause in islice(filter(str.strip, wording.CONDITION_BREAK.split(line.text)), 4):
                yield from ((r.subject, r.order) for r in self._reader.read(self._seat, clause) if r.order)
        elif self._is_about_the_game(line.text) and not wording.is_doubtful(line.text):
            named = self._reader.headings.provinces_in(" ".join(words_of(plain(line.text))[:2]))
            yield from product(named[0] if named else (), reading.candidates or [None])

    def _choose(self, rivals: list[_Item]) -> list[_Item]:
        latest = max(line.correction for line, _ in rivals)
        orders = tuple(dict.fromkeys(r.order or "" for line, r in rivals if line.correction == latest))
        if len(orders) == 1:
            return rivals
        problem = f"the message gives {len(orders)} different orders where only one can count"
        return [(line, replace(r, order=None, problem=problem, candidates=orders)) for line, r in rivals]

    def _left_out(self, items: Sequence[_Item], orders: Sequence[Reading]) -> Iterator[Reading]:
        """Yield a reading for each line that gives no order, unless nothing is lost by passing it over."""
        ordered = {_unit(r) for line, r in items if line.role is Role.ORDER and r.subject}
        given = {reading.order for reading in orders}
        for line, reading in items:
            missed = reading.order and not reading.problem and _unit(reading) not in ordered
            if line.role is Role.ORDER and reading.order:
                yield from self._implied_supports(line, reading, ordered)
            elif line.role is Role.ORDER:
                repeats = len(reading.candidates) == 1 and reading.candidates[0] in given
                chatter = line.optional and not (reading.candidates or self._is_about_the_game(line.text))
                if withdrawn := self._withdraw(line, given):
                    yield _unread(line, f"it takes back {listed(withdrawn)}, and gives no other order")
                elif line.text and reading.problem and not (repeats or chatter):
                    yield reading
            elif line.role is Role.CANCELLED and reading.order and not missed:
                continue
            elif missed or not line.optional:
                if line.role is Role.CANCELLED and reading.order:
                    self._drafts.remove(self._seat, reading.order, reading.ahead)
                yield _unread(line, line.role.value, reading.order if missed else None)

    def _is_about_the_game(self, text: str) -> bool:
        return bool(
            re.search(r"\w ?(?:-|>|\bto\b)|\b[SCH]\b", text) and self._reader.headings.provinces_in(text)
        )

    def _withdraw(self, line: Line, given: set[str | None]) -> list[str]:
        """Carry out "Cancel Par - Bur", if an earlier message gave that order."""
        text = re.sub(r"(?i)^please ", "", plain(line.text))
        if not (match := wording.CANCELS.match(text)):
            return []
        named = self._reader.read(self._seat, text[match.end() :].lstrip(": "))
        drafted = [
            r for r in named if r.order not in given and r.order in self._drafts.draft(self._seat, r.ahead)
        ]
        for reading in drafted:
            self._drafts.remove(self._seat, reading.order or "", reading.ahead)
        return [reading.order or "" for reading in drafted]

    def _implied_supports(
        self, line: Line, move: Reading, ordered: set[tuple[bool, str]]
    ) -> Iterator[Reading]:
        """Ask about "Par - Bur, supported by Mar" if Marseilles has no order of its own."""
        for match in _SUPPORTED_BY.finditer(" ".join(split_comment(line.text))):
            for unit in re.split(r"\band\b|&", match[1] or match[2]):
                for r in self._reader.read(self._seat, f"{unit} supports {move.order}"):
                    if r.order and not r.problem and _unit(r) not in ordered:
                        yield _unread(line, "it mentions a support that the message does not order", r.order)


def _counts(line: Line, reading: Reading) -> bool:
    """Return whether a reading is an order that excludes any other for its unit."""
    return line.role is Role.ORDER and bool(reading.order and reading.subject) and not reading.at_once


def _orders(items: Sequence[_Item]) -> list[Reading]:
    return [reading for line, reading in items if reading.order and line.role is Role.ORDER]


def _unit(reading: Reading) -> tuple[bool, str]:
    """Two orders with the same key cannot both count."""
    return reading.ahead, reading.subject


def _joined(first: Line, second: Line) -> Line | None:
    """Return two lines as one, if a mail program may have wrapped it there. Items of a list never are."""
    start = first.text[:1]
    apart = (
        second.number != first.number + 1 or first.role is not second.role or second.correction > first.number
    )
    is_list = start == second.text[:1] != ">" and not start.isalnum()
    text = f"{first.text} {second.text.lstrip('> ') if start == '>' else second.text}"
    too_short = len(words_of(text)) + text.count("-") < 3 and not second.text.isdecimal()
    is_tail = 0 < len(second.text.split()) <= _LONGEST_TAIL
    return None if apart or is_list or too_short or not is_tail else first._replace(text=text)
