"""One kind of phase: who orders in it, what is legal, what may be clicked, and how it is resolved."""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Mapping, Sequence
from enum import Enum
from typing import Protocol

from msgspec.structs import replace

from marchland.board import Unit
from marchland.game import Checked, Choices, Notice, Reading, Report
from marchland.game.view import Mark
from marchland.standard.explain import describe_flaw
from marchland.standard.marks import order_marks
from marchland.standard.orders import Flaw, Order, Orders
from marchland.standard.reading import Unread, read_blanket, read_line
from marchland.standard.state import State


class Event(Protocol):
    """Something that happened in a phase."""

    def report(self) -> Report: ...


Events = tuple[Event, ...]


class Step(ABC):
    name: str
    """As in the phase's title: "movement"."""

    @abstractmethod
    def seats(self, state: State) -> tuple[str, ...]:
        """Who has something to order. With nobody, the phase is skipped."""

    @abstractmethod
    def judge(self, state: State, order: Order) -> Enum | None:
        """What is wrong with an order, taken alone."""

    @abstractmethod
    def warnings(self, state: State, seat: str, drafts: Mapping[str, Orders]) -> Iterator[Notice]: ...

    @abstractmethod
    def choices(self, state: State, seat: str, draft: Orders) -> Choices: ...

    @abstractmethod
    def resolve(self, state: State, orders: Sequence[Order]) -> tuple[State, Events]:
        """The state after these orders, still in the same phase."""

    def reconcile(self, state: State, orders: list[Order]) -> list[Order]:
        """One power's orders, with the flaws that show only in the whole.

        As the DATC prefers, a unit that is given two different legal orders follows neither.
        """
        if len({order.unit for order in orders}) == len(orders):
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
        """What is drawn while these orders are drafts."""
        for order in orders:
            yield from order_marks(order)

    def read_line(self, state: State, seat: str, line: str) -> list[Order | Unread]:
        """The orders in a line, each with its flaw. A step with words of its own looks for them here."""
        return read_line(state, seat, line, self.judge)

    def read(self, state: State, seat: str, lines: Sequence[str]) -> Checked[Orders]:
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
        """What each line holds, and which lines are only for the units that have no other order."""
        parts: list[tuple[int, Order | Unread]] = []
        fallbacks = set()
        for n, line in enumerate(lines):
            found = self.read_line(state, seat, line)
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
