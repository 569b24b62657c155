"""Searching a map for stalemate lines on every core, within a time limit."""

import re
import time
from collections import Counter
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

from marchland.board import Board, Unit
from marchland.errors import MarchlandError
from marchland.game import MASTER, Chance, Options
from marchland.game.controller import Controller
from marchland.game.record import Mode
from marchland.game.registry import find_rules
from marchland.game.rules import settle_options
from marchland.game.session import Session
from marchland.lab.tables import Table
from marchland.lab.workers import Workers, cores
from marchland.stalemates import Line
from marchland.stalemates.search import NO_LINES, LineSearch, Question, holding
from marchland.standard import Phase, Standard
from marchland.standard.chart import chart_of
from marchland.standard.state import MOVEMENT
from marchland.wording import counted, listed

SECONDS = 100
_SHARE = 0.2
"""Of the time limit, the most that one question may take."""
_NAMED = 4
_NEAR_VICTORY = 0.6
"""A share of the centres that win."""
_GRACE = 3
"""Seconds after the limit in which an answer may still come in."""


@dataclass(frozen=True)
class Stalemates:
    board: Board
    """As the rules use it."""
    without: tuple[str, ...]
    """The letters of the unit kinds that neither side may use."""
    lines: tuple[Line, ...]
    """The largest first."""
    searches: int
    planned: int
    seconds: float

    @property
    def verdict(self) -> tuple[str, ...]:
        board, kinds = self.board, kinds_named(self.board, self.without)
        found = f"{counted(len(self.lines), 'line') if self.lines else 'No line'} found"
        first = f"{found}{f' without {kinds}' if kinds else ''}, in {counted(round(self.seconds), 'second')}."
        if self.searches < self.planned:
            first += f" There was time for {self.searches} of the {self.planned} searches."
        caveat = "That does not show that there is none: the search cannot try every region."
        if not (blocking := [line for line in self.lines if line.blocks_victory]):
            return first, f"{'None of them blocks a victory. ' if self.lines else ''}{caveat}"
        least = min(blocking, key=lambda line: (len(line.centres), len(line.units)))
        size = f"{counted(len(least.centres), 'centre')} with {counted(len(least.units), 'unit')}"
        left = len(board.centres) - len(least.centres)
        if left + 1 < _NEAR_VICTORY * min(map(board.centres_to_win, board.powers)):
            return first, (
                f"The smallest that blocks a victory keeps {size}, and so stops only an enemy that has no "
                f"more than {left}. None was found that stops a power near victory. {caveat}"
            )
        last_year = board.setup.variant.last_year is not None
        ending = "run on to the last year" if last_year else "end in a forced draw"
        count = f"{len(blocking)} {'blocks' if len(blocking) == 1 else 'block'}"
        return first, f"{count} a victory, so games can {ending}. The smallest keeps {size}."


@dataclass(frozen=True)
class _Searcher:
    """What a worker process is sent. It makes its own tables."""

    board: Board
    rules: str | None
    options: Options
    without: frozenset[str]

    @cached_property
    def search(self) -> LineSearch:
        rules = find_rules(self.rules or self.board.setup.rules)
        board = rules.prepare(self.board)
        if not isinstance(rules, Standard):
            raise MarchlandError(NO_LINES)
        if unknown := sorted(self.without - board.kinds.keys()):
            raise MarchlandError(f"there is no unit kind {unknown[0]}; there are {', '.join(board.kinds)}")
        if not (kinds := tuple(kind for kind in board.setup.kinds if kind.letter not in self.without)):
            raise MarchlandError("a line needs at least one kind of unit")
        state = rules.start(board, settle_options(rules.options, self.options), Chance(0))
        chart = chart_of(replace(board, setup=replace(board.setup, kinds=kinds, units=())))
        return LineSearch(rules, state.changed(chart=chart, units={}))

    def answer(self, job: tuple[int, Question, float]) -> tuple[int, Line | None]:
        return job[0], self.search.answer(*job[1:])


def find_stalemates(
    board: Board,
    rules: str | None = None,
    options: Options | None = None,
    *,
    without: Collection[str] = (),
    seconds: float = SECONDS,
    workers: int | None = None,
    progress: Callable[[Stalemates], object] | None = None,
    cancelled: Callable[[], bool] | None = None,
) -> Stalemates:
    """`progress` is often given the lines so far, and they are returned as soon as `cancelled` says so."""
    began, searcher = time.monotonic(), _Searcher(board, rules, options or {}, frozenset(without))
    questions, board = searcher.search.questions(), find_rules(rules or board.setup.rules).prepare(board)
    results = Stalemates(board, tuple(sorted(set(without))), (), 0, len(questions), 0)
    answers: dict[int, Line | None] = {}

    def jobs() -> Iterator[tuple[int, Question, float]]:
        for number, question in enumerate(questions):
            if question.last_resort and _is_blocked(questions, answers):
                answers[number] = None
            elif (left := began + seconds - time.monotonic()) > 0:
                yield number, question, min(left, max(_SHARE * seconds, 10))

    count = cores() if workers is None else workers
    with Workers(replace(searcher).answer, min(count, len(questions))) as pool:
        for answer in pool.results(jobs()):
            if answer:
                answers[answer[0]] = answer[1]
                results = replace(results, lines=_varied(questions, answers), searches=len(answers))
            results = replace(results, seconds=time.monotonic() - began)
            if progress:
                progress(results)
            if (cancelled and cancelled()) or results.seconds > seconds + _GRACE:
                break
    return replace(results, searches=len(answers))


def _is_blocked(questions: Sequence[Question], answers: Mapping[int, Line | None]) -> bool:
    return any(line and line.blocks_victory and not questions[n].last_resort for n, line in answers.items())


def _varied(questions: Sequence[Question], answers: Mapping[int, Line | None]) -> tuple[Line, ...]:
    """Of lines with the same centres, that with the fewest units is kept."""
    blocked, best = _is_blocked(questions, answers), dict[tuple[str, ...], Line]()
    found = (
        line for n, line in sorted(answers.items()) if line and not (blocked and questions[n].last_resort)
    )
    for line in sorted(found, key=lambda line: (-len(line.centres), len(line.units))):
        best.setdefault(line.centres, line)
    return tuple(best.values())


def kinds_named(board: Board, letters: Iterable[str]) -> str:
    """For example, "armies and planes"."""
    return listed([re.sub(r"(?<=[^aeiou])y$", "ie", board.kinds[letter].name) + "s" for letter in letters])


def line_name(board: Board, line: Line) -> str:
    """Name a line by the powers that have most of their home centres behind it, or else by its centres.

    One that holds most of the map is named by what it leaves out.
    """
    outside = [id for id in board.centres if id not in line.centres]
    by_outside = 0 < 2 * len(outside) <= len(line.centres)
    centres = outside if by_outside else line.centres
    homes, there = (Counter(board.provinces[id].home for id in ids) for ids in (board.centres, centres))
    names = [power.name for id, power in board.powers.items() if 2 * there[id] > homes[id]]
    names = names or [board.provinces[id].name or id for id in centres]
    if len(names) > _NAMED:
        names[_NAMED - 1 :] = [f"{len(names) - _NAMED + 1} more"]
    return f"{'All but ' * by_outside}{listed(names)}"


def line_summary(board: Board, line: Line) -> str:
    size = f"{counted(len(line.centres), 'centre')} with {counted(len(line.units), 'unit')}"
    return f"{line_name(board, line)}: {size}{'. It blocks a victory' if line.blocks_victory else ''}."


def lines_table(found: Stalemates) -> Table:
    rows = tuple(
        (
            line_name(found.board, line),
            len(line.centres),
            len(line.units),
            "yes" if line.blocks_victory else "no",
            ", ".join(map(str, line.orders)),
            " ".join(line.provinces),
        )
        for line in found.lines
    )
    note = "Units that only hold and support keep each region against any attack."
    columns = ("Behind the line", "Centres", "Units", "Blocks a victory", "Orders", "Provinces")
    return Table(
        "Stalemate lines", note, columns, rows, tuple(" ".join(line.centres) for line in found.lines)
    )


def lines_json(found: Stalemates) -> dict[str, Any]:
    lines = [
        {
            "provinces": line.provinces,
            "units": [*map(str, line.units)],
            "orders": [*map(str, line.orders)],
            "centres": line.centres,
            "blocks_victory": line.blocks_victory,
        }
        for line in found.lines
    ]
    return {"stalemates": lines, "complete": found.searches == found.planned, "verdict": found.verdict}


def set_up(session: Session, line: Line) -> Session:
    """Put a line and its orders in a new game's sandbox, with an enemy in each province that faces it."""
    rules, board, power = session.states.rules, session.board, line.units[0].power
    state = holding(session.states.load(session.record).state, line)
    outside = Counter(board.provinces[id].home for id in board.centres if id not in line.centres)
    enemy = max((id for id in board.powers if id != power), key=outside.__getitem__, default=None)
    units, chart = dict(state.units), state.chart
    for kind in sorted(board.kinds, key=lambda kind: -chart.strengths[kind]):
        for at, ends in sorted(chart.neighbours[kind].items()):
            if enemy and chart.province[at] not in line.provinces and not ends.isdisjoint(line.provinces):
                units.setdefault(chart.province[at], Unit(enemy, kind, at))
    lost = {id: enemy for id in board.provinces if enemy and id not in line.provinces}
    state = state.changed(
        phase=Phase("S", board.setup.first_year, MOVEMENT),
        units=units,
        owners={**state.owners, **{id: lost[id] for id in board.centres if id in lost}},
        land={**state.land, **{id: lost[id] for id in board.army_links.keys() - chart.centres if id in lost}},
    )
    session.edit(rules.position(state, MASTER))
    session.give(power, "\n".join(map(str, line.orders)))
    Controller(session).set_mode(MASTER, Mode.SANDBOX)
    return session
