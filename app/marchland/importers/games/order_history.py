"""An order history as it is copied from webDiplomacy's or Backstabbr's page. It has no positions."""

import re
from dataclasses import replace

from marchland import limits
from marchland.board import Board
from marchland.errors import MarchlandError
from marchland.game import MASTER
from marchland.game.messages.dates import SEASONS, Phase
from marchland.game.messages.headings import Headings, headings_of
from marchland.game.messages.text import plain
from marchland.importers.games.source import SourceGame, SourceOrder, SourcePhase

_SEASON = "|".join(SEASONS)
_TURN = re.compile(
    rf"\W*(?:(?:{_SEASON})\W{{0,3}}\d{{1,4}}|\d{{4}}\W{{1,3}}(?:{_SEASON})|[SFW]\d{{4}}[MRA]?)\b", re.I
)
_PART = re.compile(
    r"\W*(?:(diplomacy|move(?:ment)?s?)|(retreats?)|(unit-placement|builds|adjustments?))\W*", re.I
)
_RESULT = re.compile(r"\b(?:(SUCCEEDS?)|FAILS)\b|\((?:(succeeds)|fails?)\)", re.I)
_RETREAT = re.compile(r"\b(?:retreat|disband)|\sR\s", re.I)
_LATER_RETREAT = re.compile(r"\bretreat(?:s|ed)?:?\s*(?:to|→|->|-)\s*([^\t]+?)\W*(?:SUCCEEDS|FAILS|$)", re.I)
_COAST = re.compile(r"\((North|South|East|West) Coast\)")
_OPPOSITE = {"NC": "SC", "SC": "NC", "EC": "WC", "WC": "EC"}
_ADJUSTMENT = re.compile(r"\b(?:builds?|destroy|waive)\b", re.I)
_ORDER_START = re.compile(r"(?:[AF]|The (?:army|fleet|unit) at|Build|Destroy|Disband|Do not use)\s", re.I)
_UNIT = re.compile(r"(?:[AF] )?.+?(?= [HSC]\b| (?:hold|support|convoy|move)| ?(?:→|->|- )|-\S+$|$)", re.I)


def is_order_history(text: str) -> bool:
    return any(_TURN.match(line) for line in text.split("\n", limits.ORDER_LINES)[: limits.ORDER_LINES])


def read_history(text: str, board: Board) -> SourceGame:
    """The turns may come in any order. A line that is not like an order is the page's own."""
    reader = _Reader(headings_of(board, None), marks_only_failures=bool(re.search(r"The \w+ at ", text)))
    lines = text.split("\n")
    limits.check(len(lines), limits.HISTORY_LINES, "lines")
    for number, line in enumerate(lines, 1):
        limits.check(len(line), limits.LINE_LENGTH, f"characters in line {number}")
        reader.take(_with_our_coasts(line.strip(), board), number)
    if not reader.phases:
        raise MarchlandError("it has no orders under a heading such as “Spring 1901”")
    return SourceGame(list(reader.phases.values()))


def _with_our_coasts(line: str, board: Board) -> str:
    """webDiplomacy names the east coast of Bulgaria for how it lies to the other: “North Coast”."""

    def ours(found: re.Match[str]) -> str:
        before, coast = line[: found.start()].rstrip(), f"{found[1][0]}C"
        coasts = {c for each in board.provinces.values() if before.endswith(each.name) for c in each.coasts}
        others = coasts - {_OPPOSITE[coast]}
        return f"({others.pop()})" if len(coasts) == 2 and len(others) == 1 else found[0]

    return _COAST.sub(ours, line)


class _Reader:
    def __init__(self, headings: Headings, marks_only_failures: bool) -> None:
        self._headings, self._unmarked = headings, marks_only_failures or None
        self.phases: dict[str, SourcePhase] = {}
        self._turn: Phase | None = None
        self._power = self._kind = ""
        self._latest: list[SourceOrder] = []

    def take(self, line: str, number: int) -> None:
        head, rest = [*re.split(r"\s*[:\t]\s*", line, maxsplit=1), ""][:2]
        if _TURN.match(line) and (turn := self._headings.phase(line)).year:
            self._turn, self._power, self._kind = turn, "", ""
        elif part := _PART.fullmatch(line):
            self._kind = "MRA"[(part.lastindex or 1) - 1]
        elif (power := self._headings.seat(plain(head), alone=False)) and power != MASTER:
            self._power, self._kind = power, ""
            self._take_order(rest, number)
        else:
            self._take_order(line, number)

    def _take_order(self, line: str, number: int) -> None:
        result = _RESULT.search(line)
        text, remark = (line[: result.start()], line[result.end() :]) if result else (line, "")
        text = " ".join(plain(text.replace("(dislodged)", "")).split())
        succeeded = bool(result.lastindex) if result else self._unmarked
        if not self._turn:
            return
        if result and not text and self._latest:
            self._latest[-1] = replace(self._latest[-1], succeeded=succeeded)
        elif (retreat := _LATER_RETREAT.match(text)) and self._latest:
            self._add_retreat(f"R {retreat[1]}", number, succeeded)
        elif text.lower() == "disband" and self._latest:
            self._add_retreat("D", number, succeeded)
        elif result or self._is_like_an_order(text):
            if not self._power:
                raise MarchlandError(f"line {number}: no power's name stands above “{text}”")
            text = "WAIVE" if text.lower().startswith("do not use") else text
            self._latest = self._orders(self._kind_of(text))
            self._latest.append(SourceOrder(self._power, text, number, succeeded))
        if (retreat := _LATER_RETREAT.search(remark)) and self._latest:
            self._add_retreat(f"R {retreat[1]}", number, None)

    def _is_like_an_order(self, text: str) -> bool:
        places = len(self._headings.provinces_in(text))
        has_verb = re.search(r"[-→>]|\s[HSCRDB]\b|\b(?:holds?|supports?|convoys?|retreats? to)\b", text, re.I)
        is_sentence = len(text.split()) > 9
        return bool(_ORDER_START.match(text) or (places and has_verb and not is_sentence))

    def _add_retreat(self, order: str, number: int, succeeded: bool | None) -> None:
        """Backstabbr sets a retreat under its unit's order, and does not name the unit again."""
        if unit := _UNIT.match(self._latest[-1].text):
            self._orders("R").append(SourceOrder(self._power, f"{unit[0]} {order}", number, succeeded))

    def _kind_of(self, text: str) -> str:
        assert self._turn
        if self._turn.seasons == "W" or _ADJUSTMENT.search(text):
            return "A"
        return self._kind or ("R" if _RETREAT.search(text) else self._turn.kinds[:1] or "M")

    def _orders(self, kind: str) -> list[SourceOrder]:
        assert self._turn
        code = f"{'W' if kind == 'A' else self._turn.seasons[:1].replace('W', 'F')}{self._turn.year}{kind}"
        return self.phases.setdefault(code, SourcePhase(code)).orders
