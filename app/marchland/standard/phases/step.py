"""`Step`: the rules of one kind of phase. It says who orders, what is legal, and what happens."""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Mapping, Sequence
from enum import Enum
from typing import Protocol

from msgspec.structs import replace

from marchland.board import Unit
from marchland.game import Checked, Choices, Notice, Reading, Report
from marchland.game.rules import Settled
from marchland.game.view import Mark
from marchland.standard.explain import describe_flaw
from marchland.standard.orders import Flaw, Order, Orders
from marchland.standard.parser import Unread, canonical, read_blanket, read_line
from marchland.standard.reports import order_marks
from marchland.standard.state import State


class Event(Protocol):
    """Something that happened in a phase."""

    def report(self) -> Report: ...


Events = tuple[Event, ...]


class Step(ABC):
    name: str
    """The word in the phase's title, such as "movement"."""

    @abstractmethod
    def seats(self, state: State) -> tuple[str, ...]:
        """Return the powers that have something to order. If there are none, the phase is skipped."""

    @abstractmethod
    def judge(self, state: State, order: Order) -> Enum | None:
        """Return what makes an order illegal on its own, or None if it is legal."""

    @abstractmethod
    def warnings(self, state: State, seat: str, drafts: Mapping[str, Orders]) -> Iterator[Notice]: ...

    @abstractmethod
    def choices(self, state: State, seat: str, draft: Orders) -> Choices: ...

    @abstractmethod
    def resolve(self, state: State, orders: Sequence[Order]) -> tuple[State, Events]:
        """Return the state after these orders, still in the same phase, and what happened."""

    def due(self, state: State, seat: str) -> Iterator[str]:
        """Yield the sentences that tell a seat what it has to order, for the game master's report."""
        return iter(())

    def reconcile(self, state: State, orders: list[Order]) -> list[Order]:
        """Return one power's orders, with a flaw on those that conflict with one another.

        As the DATC prefers, a unit that is given two different legal orders follows neither.
        """
        if len({order.unit.at for order in orders}) == len(orders):
            return orders
        legal: dict[Unit, list[Order]] = {}
        reconciled = []
        for order in orders:
            if not order.flaw:
                legal.setdefault(order.unit, []).append(order)
        for order in orders:
            if not order.flaw and len(set(legal[order.unit])) > 1:
                order = order.with_flaw(Flaw.CONTRADICTED)
            elif not order.flaw and order in reconciled:
                order = order.with_flaw(Flaw.REPEATED)
            reconciled.append(order)
        return reconciled

    def marks(self, state: State, orders: Sequence[Order]) -> Iterator[Mark]:
        """Yield the marks that show these orders before they are resolved."""
        for order in orders:
            yield from order_marks(order)

    def read_line(self, state: State, seat: str, line: str) -> list[Order | Unread]:
        """Return the orders in a line, each with its flaw. Override this to read new kinds of order."""
        return read_line(state, seat, line, self.judge)

    def read(self, state: State, seat: str, lines: Sequence[str]) -> Checked[Orders]:
        """Read and check all of one power's orders."""
        custom = type(self).read_line is not Step.read_line
        checked = None if custom else self._read_canonical(state, seat, lines)
        return checked or self._read_any(state, seat, lines)

    def _read_canonical(self, state: State, seat: str, lines: Sequence[str]) -> Checked[Orders] | None:
        """Return what `_read_any` would, in half the time, if every line is a legal canonical order."""
        orders, readings, province, judge = [], [], state.chart.province, self.judge
        for n, line in enumerate(lines):
            order = canonical(state, seat, line)
            if order is None or judge(state, order) is not None:
                return None
            at = order.unit.at
            orders.append(order)
            readings.append(Reading(seat, line, str(line), "", (), province.get(at, ""), at, n))
        return Checked(tuple(orders), tuple(readings)) if self.reconcile(state, orders) == orders else None

    def _read_any(self, state: State, seat: str, lines: Sequence[str]) -> Checked[Orders]:
        parts, fallbacks = self._parts(state, seat, lines)
        orders = self.reconcile(state, [part for _, part in parts if isinstance(part, Order)])
        chart, reconciled = state.chart, iter(orders)
        readings = []
        for n, part in parts:
            if isinstance(part, Unread):
                readings.append(Reading(seat, part.text, None, part.problem, part.candidates, line=n))
            else:
                order = next(reconciled)
                problem, at = describe_flaw(chart, order) if order.flaw else "", order.unit.at
                subject = chart.province.get(at, "") if order.amount is None else order.verb.value
                untimely = order.flaw is Flaw.WRONG_PHASE
                reading = Reading(seat, lines[n], str(order), problem, (), subject, at, n, untimely)
                readings.append(replace(reading, fallback=True) if n in fallbacks else reading)
        return Checked(tuple(orders), tuple(readings))

    def _parts(
        self, state: State, seat: str, lines: Sequence[str]
    ) -> tuple[list[tuple[int, Order | Unread]], set[int]]:
        """Return the parts of each line with its index, and the indexes of lines like "the rest hold"."""
        parts: list[tuple[int, Order | Unread]] = []
        fallbacks, written = set(), set(lines)
        for n, line in enumerate(lines):
            # "S A YOR - YOR" is a support to hold, unless that very move was ordered (DATC 6.A.5).
            literal = " S " in line and line.partition(" S ")[2] in written
            found = self.read_line(state, seat, Settled(line) if literal else line)
            if found and isinstance(found[0], Unread) and (blanket := read_blanket(state, seat, line)):
                found = [order.with_flaw(self.judge(state, order)) for order in blanket.orders]
                if blanket.rest:
                    fallbacks.add(n)
            parts += ((n, part) for part in found)
        if fallbacks:
            ordered = {part.unit for n, part in parts if n not in fallbacks and isinstance(part, Order)}
            parts = [
                (n, p)
                for n, p in parts
                if not (n in fallbacks and isinstance(p, Order) and p.unit in ordered)
            ]
        return parts, fallbacks
