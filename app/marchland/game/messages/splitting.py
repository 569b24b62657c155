"""Labelling each line of a text with its sender, its phase, and whether it is meant as an order."""

import re
from collections.abc import Iterator, Mapping
from enum import Enum, auto
from typing import NamedTuple

from marchland.board import Board
from marchland.game.messages import mail, wording
from marchland.game.messages.dates import Phase
from marchland.game.messages.headings import Headings, headings_of
from marchland.game.messages.mail import Header
from marchland.game.messages.text import BRACKETS, COMMENTED_OUT, is_remark, plain, split_comment, words_of
from marchland.limits import LINE_LENGTH

_LONGEST_LABEL = 6
"""In words: what stands before a colon in the middle of a line."""
_LONGEST_HEADING = 300
_VERB = re.compile(r"\b(?:build|disband|retreat)s?\b", re.IGNORECASE)
_RUNS_ON = re.compile(r"(?:[,&]|\b(?:and|with|on))$")


class Role(Enum):
    """What a line is. Each value says why such a line is not taken as an order."""

    ORDER = ""
    CONDITIONAL = "it depends on a condition, or is one of several orders for its unit"
    OLD = "it is not listed as an order for this turn"
    CANCELLED = "the message takes it back"
    PRESS = "it is press, which is not read as orders"
    UNCLEAR = "it is unclear whose orders these are: head them with just the power's name"
    QUOTED = "it is quoted from an earlier message"
    SUSPECT = "it may be quoted from an earlier message, as the lines around it contradict those above"
    COMMENT = "it is written as a comment"


class Takes(Enum):
    """Which lines above it a line takes back."""

    NOTHING = auto()
    LAST = auto()
    ALL = auto()


class Line(NamedTuple):
    number: int
    """Counted from 1."""
    seat: str | None
    """The seat that its heading names."""
    text: str
    role: Role = Role.ORDER
    phase: Phase = Phase()
    correction: int = 0
    """The number of the line that marks it as a correction."""
    takes_back: Takes = Takes.NOTHING
    optional: bool = False
    """It is reported only if it holds an order that would be missed. A quotation's lines are, for one."""
    speaker: str = ""
    """Who posted or mailed it, where the text says."""


def split_message(board: Board, text: str, players: Mapping[str, str] | None = None) -> Iterator[Line]:
    """Yield the lines that are meant as orders, each with the seat that its heading names."""
    lines = label_lines(headings_of(board, players), text)
    return (line for line in lines if line.role is Role.ORDER and line.text)


def label_lines(headings: Headings, text: str) -> list[Line]:
    """Return every line that may hold an order. Headings, mail headers and courtesies are left out."""
    lines = text.splitlines()
    headers, depths = mail.find_headers(lines), mail.quote_depths(lines)
    splitter = _Splitter(headings, lines, headers, depths)
    if any(depths) and not splitter.has_own_words:
        # Nothing answers the quotation, so its marks are only layout, as in a chat.
        least = min(filter(None, depths))
        splitter = _Splitter(headings, lines, headers, [max(0, depth - least) for depth in depths])
    return splitter.labelled


class _Splitter:
    """Goes down a text, keeping track of the headings that are in force."""

    def __init__(
        self, headings: Headings, lines: list[str], headers: Mapping[int, Header], depths: list[int]
    ) -> None:
        self._headings, self._lines, self._headers, self._depths = headings, lines, headers, depths
        self.labelled: list[Line] = []
        self.has_own_words = False
        """Something other than a heading stands outside the quotations."""
        self._under = Line(0, None, "")
        """The labels that the next line gets."""
        self._shared_phase = Phase()
        """A phase that is named above a power's heading holds for the powers after it too."""
        self._addressee = self._heading = ""
        self._shared_role = Role.ORDER
        """A list such as "Old orders:" that starts right above a heading goes on past the next ones."""
        self._seats: dict[str, str | None] = {}
        """The last heading that each speaker wrote."""
        self._written = self._signing = self._spaced = False
        self._opened = self._titled = -1
        """How many lines had been labelled at the last list's heading, and at the last title."""
        self._split()

    def _split(self) -> None:
        for index, line in enumerate(self._lines):
            self._under = self._under._replace(number=index + 1)
            header = self._headers.get(index)
            if self._depths[index] and not self._is_lone_heading(index):
                self._add_quoted(line)
            elif header is Header.FIELD and self._is_own_header(index):
                self._read_field(line)
            elif header and not (header is Header.ATTRIBUTION and self._headings.labelled(plain(line))):
                self.has_own_words = True
                rest = range(index + 1, len(self._lines))
                body = next((n for n in rest if self._lines[n].strip() and n not in self._headers), index)
                if not self._depths[body]:
                    self._quote_from(index)
                    return
            elif len(line) > LINE_LENGTH:
                self._add(line)
            else:
                self._read(line)

    # Mail and chat

    def _is_lone_heading(self, index: int) -> bool:
        """A chat may mark just the heading as a quotation, to set it off."""
        text, alone = plain(self._lines[index]), sum(self._depths[max(0, index - 1) : index + 2]) == 1
        return alone and tuple(words_of(text)) in self._headings.seats

    def _is_own_header(self, index: int) -> bool:
        """A header opens a quotation, unless it is at the top, or starts another mail to the same reader."""
        if not self._written or re.match(r"(?i)(?:date|subject):", plain(self._lines[index])):
            return not self._written or {index - 1, index + 1}.isdisjoint(self._headers)
        block = [plain(line).lower() for line in self._lines[index : index + 6]]
        fields = {line.partition(":")[0]: line for line in reversed(block)}
        last = self._under.speaker
        new_sender = last.startswith("from:") and fields.get("from", last) != last
        return new_sender and fields.get("to", "") == self._addressee

    def _read_field(self, line: str) -> None:
        name, _, value = (part.strip() for part in plain(line).partition(":"))
        powers = self._headings.powers_in(value)
        named = min(powers) if len(powers) == 1 else None
        match name.lower():
            case "from":
                self._start_post(plain(line).lower(), named or (None if self._written else self._under.seat))
            case "to":
                self._addressee = plain(line).lower()
                if powers - {self._under.seat}:
                    self._open(Role.PRESS, line)
            case "subject" if not re.match(r"(?i)\w{2,3} ?:|.*\bresults?\b", value):
                # The subject of a reply is the other side's, and is often last turn's.
                seat = self._headings.seat(value, alone=False) or self._under.seat
                self._under = self._under._replace(seat=seat, phase=self._headings.phase(value))
                self.labelled.append(self._under._replace(text=value, role=Role.COMMENT, optional=True))

    def _start_post(self, speaker: str, seat: str | None) -> None:
        self._seats[self._under.speaker] = self._under.seat
        seat = seat or self._seats.get(speaker)
        self._under = Line(self._under.number, seat, "", phase=self._shared_phase, speaker=speaker)
        self._written = self._signing = False

    def _add_quoted(self, line: str) -> None:
        if not is_remark(line):
            self.labelled.append(self._under._replace(text=line.strip(), role=Role.QUOTED, optional=True))

    def _quote_from(self, start: int) -> None:
        """A quotation with no marks has no end. Another power's heading in it is reported, just in case."""
        for index, line in enumerate(self._lines[start:], start):
            self._under = self._under._replace(number=index + 1)
            seat = None if index in self._headers else self._seat_in(line[:LINE_LENGTH])
            if seat and seat != self._under.seat:
                self.labelled.append(Line(index + 1, seat, line.strip(), Role.QUOTED))
            elif not seat:
                self._add_quoted(line)

    # The sender's own lines

    def _read(self, line: str) -> None:
        text = plain(line)
        if post := mail.CHAT_POST.fullmatch(line.strip()) or mail.CHAT_POST.fullmatch(text):
            speaker = post["name"] or post["inline"]
            powers = self._headings.powers_in(speaker)
            self._start_post(speaker, min(powers) if len(powers) == 1 else None)
            self._read(post["text"] or "")
        elif not any(letter.isalnum() for letter in text):
            self._read_blank(line)
        elif COMMENTED_OUT.match(line) and not self._is_markdown_heading(line):
            self.labelled.append(self._under._replace(text=text, role=Role.COMMENT, optional=True))
        else:
            readers = self._read_list_heading, self._read_heading, self._read_title, self._read_courtesy
            if len(text.partition(":")[0]) > _LONGEST_HEADING or not any(read(line) for read in readers):
                self._read_order(line)

    def _read_blank(self, line: str) -> None:
        """A blank line ends a list, unless the list began with one, as in a double-spaced mail."""
        if line.strip() == "--":
            self._signing, self._under = True, self._under._replace(optional=True)
        elif self._opened == len(self.labelled):
            self._spaced = True
        elif self._under.role is not Role.PRESS and not self._spaced:
            self._under = self._under._replace(role=Role.ORDER)

    def _is_markdown_heading(self, line: str) -> bool:
        text = plain(line)
        if text.partition(":")[2] and not self._headings.labelled(text):
            return False
        short = len(words_of(text)) <= _LONGEST_LABEL
        opens_list = short and (wording.PRESS.search(text) or wording.OLD_ORDERS.match(text))
        return bool(self._seat_in(line) or self._headings.is_title(text) or (line[:2] == "##" and opens_list))

    def _read_list_heading(self, line: str) -> bool:
        """Recognise a line that opens press, a condition or a list of old orders."""
        text, headings = plain(line), self._headings
        head, colon, rest = text.partition(":")
        words, is_heading = words_of(head), text.endswith(":")
        if tuple(words) in headings.seats:
            return False
        is_label = is_heading or len(words) <= (_LONGEST_LABEL if colon else 4)
        powers = headings.powers_in(head)
        to_power = powers - {self._under.seat} and wording.TO_A_POWER.search(head)
        between_powers = len(powers) == 2 and len(words) <= 4 and colon and re.search(r"\bto\b|>", head)
        if is_label and (wording.PRESS.search(head) or to_power or between_powers):
            self._open(Role.PRESS, line)
            return True
        introduces = is_heading or wording.OPENS_OLD_LIST.search(text)
        marker, order = wording.split_correction(text)
        if marker and not order:
            return False
        if (is_heading and wording.FALLBACK.search(text)) or (not rest and self._is_condition(text)):
            self._open(Role.CONDITIONAL, line)
        elif introduces and (wording.NEW_ORDERS.search(text.rstrip(":")) or wording.presents_orders(text)):
            return False
        elif introduces and wording.OLD_ORDERS.search(text):
            self._open(Role.CANCELLED if wording.CANCELS.search(text) else Role.OLD, line)
        else:
            return False
        return True

    def _is_condition(self, text: str) -> bool:
        """Recognise "else" or "If Austria retreats to Piedmont", but not "If so, Ven - Tus"."""
        if not wording.CONDITION.match(text):
            return False
        clauses = [part for part in wording.CONDITION_BREAK.split(text) if words_of(part)]
        if re.match(r"(?i)\W*(?:or|else|otherwise|maybe|perhaps)\b(?! if)", text):
            return not clauses
        about_game = self._headings.powers_in(text) or self._headings.provinces_in(text)
        is_polite = not about_game and re.search(r"(?i)\b(?:you|me|thanks)\b|[.!?]$", text)
        return not is_polite and not re.search(r"(?i)(?:[,;]|\bthen\b) ?(?!then\b)\w", text)

    def _open(self, role: Role, line: str) -> None:
        text, number = plain(line), self._under.number
        following = plain(self._lines[number]) if number < len(self._lines) else ""
        # "Ven - Tus" / "only if Austria takes Piedmont": the condition is that of the line above.
        trails = (
            not following or wording.CONDITION.match(following) or re.match(r"(?i)\W*(but|only|unless)", text)
        )
        adjacent = self.labelled and self.labelled[-1].number == number - 1
        back = (
            role is Role.CONDITIONAL and adjacent and (text.lower() == "or" or (trails and ":" not in text))
        )
        self._under = self._under._replace(role=role, correction=0, optional=False)
        self._add(line, takes_back=Takes.LAST if back else Takes.NOTHING)
        self._opened, self._spaced = len(self.labelled), False

    def _seat_in(self, line: str) -> str | None:
        text, headings = plain(line), self._headings
        head, colon, rest = (part.strip() for part in text.partition(":"))
        marked_up = colon or (text != line.strip() and not self._signing)
        seat = headings.labelled(text) or headings.seat(head, alone=bool(colon) and not rest)
        return seat or (headings.misspelt(head) if marked_up else None)

    def _read_heading(self, line: str) -> bool:
        """Recognise a line that names a power, and read whatever follows its colon."""
        (text, comment), headings, under = split_comment(line), self._headings, self._under
        head, colon, rest = (part.strip() for part in text.partition(":"))
        after_colon = f"{rest} # {comment}" if comment else rest
        last = self.labelled[-1] if self.labelled else under
        if seat := self._seat_in(line):
            if not colon and last.number == under.number - 1 and _RUNS_ON.search(last.text):
                return False  # "Pact with Borea," / "Calder"
            # In press, a power's name may be that of the reader.
            in_press = under.role is Role.PRESS and (rest or self._opened == len(self.labelled))
            is_for = [heading.lower().startswith("for ") for heading in (self._heading, text)] == [
                False,
                True,
            ]
            pleads = is_for or wording.PLEA.search(rest)
            if line.lstrip().startswith("@") or (under.seat not in (None, seat) and (in_press or pleads)):
                self._open(Role.PRESS, line)
                return True
            self._start_message(seat, text if headings.labelled(text) else head)
            is_player = rest.startswith("(") and headings.is_name(rest)
            has_more = rest and not is_player and not headings.labelled(text)
            if has_more and not (self._read_list_heading(after_colon) or self._read_title(after_colon)):
                self._read_order(after_colon)
        elif not rest and (seat := headings.in_sentence(text)) and under.seat in (None, seat):
            if not colon and headings.provinces_in(text):
                return False
            self._start_message(seat, text)
        else:
            return False
        return True

    def _read_title(self, line: str) -> bool:
        """Recognise a line that names a phase, and read whatever follows its colon."""
        (text, comment), headings, under = split_comment(line), self._headings, self._under
        head, _, rest = (part.strip() for part in text.partition(":"))
        after_colon = f"{rest} # {comment}" if comment else rest
        noted = self._headings.phase(title := BRACKETS.sub("", text)).seasons and not headings.provinces_in(
            text
        )
        if headings.is_title(title if noted else text) and not _is_lone_number(text):
            self._start_title(text)
        elif rest and headings.is_title(f"{head}:") and any(self._headings.phase(head)):
            self._start_title(head)
            verb = _VERB.search(head)
            self._read_order(f"{verb[0]} {after_colon}" if verb else after_colon)
            if not self._under.phase.seasons or not self._headings.phase(head).seasons:
                self._under = self._under._replace(phase=under.phase)
        else:
            return False
        return True

    def _start_message(self, seat: str, heading: str) -> None:
        under = self._under
        if self._titled == len(self.labelled):
            self._shared_phase = under.phase
        phase = under.phase if under.seat in (None, seat) else self._shared_phase
        if any(named := self._headings.phase(heading)):
            phase = named.under(phase)
        if self._opened == len(self.labelled) and under.role in (Role.OLD, Role.CANCELLED, Role.CONDITIONAL):
            self._shared_role, self._spaced = under.role, True
        role, self._heading = self._shared_role, heading
        revised = under.number if _is_revision(heading) else 0
        self._under = Line(under.number, seat, "", role, phase, revised, speaker=under.speaker)
        self._written = self._signing = False
        self._titled = -1

    def _start_title(self, text: str) -> None:
        under, named = self._under, self._headings.phase(text)
        phase = named.under(under.phase)
        role = under.role if self._opened == len(self.labelled) else Role.ORDER
        revised = under.number if _is_revision(text) else under.correction
        self._under = under._replace(role=role, phase=phase, correction=revised, optional=False)
        self._shared_role = Role.ORDER
        if under.seat is None:
            self._shared_phase = phase
        self._titled = len(self.labelled) if self._written else -1

    def _read_courtesy(self, line: str) -> bool:
        text = plain(line)
        farewell, signing = mail.FAREWELL.fullmatch(text), self._signing
        self.has_own_words, self._signing = True, False
        if farewell and (not farewell["name"] or self._headings.is_name(farewell["name"])):
            self._signing = not farewell["name"]
            self._under = self._under._replace(optional=self._written)
            return True
        return bool(mail.COURTESY.fullmatch(text) or (signing and self._headings.is_name(text)))

    def _read_order(self, line: str) -> None:
        (text, comment), headings, under = split_comment(line), self._headings, self._under
        marker, order = wording.split_correction(text)
        back = Takes.NOTHING
        if wording.CANCELS.search(marker):
            back = Takes.ALL if wording.EVERYTHING_ABOVE.search(marker) else Takes.LAST
        if marker and (not order or (order.endswith(":") and not headings.provinces_in(order))):
            self._under = under._replace(role=Role.ORDER, correction=under.number, optional=False)
            self._add("", takes_back=back)
        elif marker:
            order = f"{order} # {comment}" if comment else order
            self._add(order, correction=under.number, takes_back=back)
        elif text.endswith(":"):
            self._read_unknown_heading(line)
        elif seat := None if wording.PLEA.search(text) else headings.in_first_cell(text, bool(under.seat)):
            self._add(line, seat=seat)
        else:
            if (named := self._headings.phase(text)).seasons and self._announces_phase(text, named):
                self._under = under._replace(phase=named)
            notes = (self._headings.phase(note) for note in BRACKETS.findall(text) if headings.is_title(note))
            self._add(line, phase=next((note for note in notes if note.seasons), self._under.phase))

    def _announces_phase(self, text: str, named: Phase) -> bool:
        """Tell "These are my Fall 1901 orders" and "Game 12, Fall 1901" from talk about some phase."""
        if self._headings.provinces_in(text) and not re.search(r"(?i)\borders\b", text):
            return False
        unfinished = text[-1] not in ".!?"
        if not named.year:
            return unfinished and bool(re.match(r"(?i)(?:in|for|next) ", text))
        says_orders = re.search(r"(?i)\b(?:orders|moves for)\b", text) and not wording.OLD_ORDERS.search(text)
        return bool(says_orders) or (unfinished and len(words_of(text)) <= _LONGEST_LABEL)

    def _read_unknown_heading(self, line: str) -> None:
        text, headings, under = plain(line), self._headings, self._under
        if headings.powers_in(text) - {under.seat}:  # "I would like France to play:"
            self._open(Role.UNCLEAR, line)
        elif wording.NEW_ORDERS.search(text.rstrip(":")):
            phase = self._headings.phase(text).under(under.phase)
            self._under = under._replace(role=Role.ORDER, phase=phase, correction=under.number)
            self._add(line, optional=True)
        elif (named := self._headings.phase(text)).seasons or re.search(r"(?i)\b(?:orders|moves)\b", text):
            self._under = under._replace(phase=named.under(under.phase))
            self._add(line, optional=True)
        else:
            # A name that the game does not know may be another sender's.
            self._under = under._replace(seat=None) if text.istitle() and len(words_of(text)) <= 3 else under
            self._add(line)

    def _add(self, text: str, **labels: object) -> None:
        line = self._under._replace(text=text.strip(), **labels)  # type: ignore[arg-type]
        in_press = line.role is Role.PRESS and self.labelled and self.labelled[-1].role is Role.PRESS
        self.labelled.append(line._replace(optional=True) if in_press else line)
        self._written = self.has_own_words = True


def _is_revision(heading: str) -> bool:
    return bool(
        re.search(r"(?i)\b(?:revised|correct(?:ed|ion)|updated|final|new (?:orders|moves))\b", heading)
    )


def _is_lone_number(text: str) -> bool:
    """A short number by itself may be the end of a wrapped order: "DIPPLAN" / "3"."""
    return text.isdecimal() and len(text) < 4
