"""Settles decisions that depend on one another. It knows cycles, and nothing of the game.

A rule decides one thing, looking up any others that it needs. Looking up an open decision interrupts the
rule, which is asked again once that one is made. Nothing recurses along a chain, however long.
"""

from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping
from typing import Generic, TypeVar

D = TypeVar("D", bound=Hashable)

_Answer = bool | tuple[Hashable, "_Answer", "_Answer"]
"""What a rule says: outright, or (an open decision, the answer if that holds, the answer if not)."""


class _Open(Exception):
    """Carries the decision that was looked up too early."""


class Decisions(dict[D, bool], Generic[D]):
    def __missing__(self, decision: D) -> bool:
        raise _Open(decision)

    def settle(
        self,
        decisions: Iterable[D],
        rule: Callable[[D], bool],
        break_cycle: Callable[[list[D]], Mapping[D, bool]],
    ) -> None:
        """Make every decision. `break_cycle` rules on some of a group that depends on nothing but itself."""
        tangled = self._follow(decisions, rule)
        while tangled:
            needs = self._narrow(tangled, rule)
            for cycle in list(_closed_cycles(needs)):
                self.update(break_cycle(cycle))
            tangled = self._follow(needs, rule)

    def _follow(self, decisions: Iterable[D], rule: Callable[[D], bool]) -> list[D]:
        """Make the decisions that wait on no cycle, and return the others."""
        tangled: dict[D, None] = {}
        for decision in decisions:
            if decision in self or decision in tangled:
                continue
            waiting: dict[D, None] = {}
            while True:
                try:
                    self[decision] = rule(decision)
                except _Open as stop:
                    waiting[decision] = None
                    (decision,) = stop.args
                    if decision in waiting or decision in tangled:
                        tangled |= waiting
                        break
                else:
                    if not waiting:
                        break
                    decision, _ = waiting.popitem()
        return list(tangled)

    def _narrow(self, tangled: list[D], rule: Callable[[D], bool]) -> dict[D, list[D]]:
        """Make the decisions that come out the same whatever the open ones do. Returns what the rest need."""
        needs: dict[D, list[D]] = {}
        waiters: dict[D, list[D]] = {}
        queue = list(tangled)
        while queue:
            decision = queue.pop()
            if decision in self:
                continue
            answer = self._suppose(decision, rule)
            if isinstance(answer, bool):
                self[decision] = answer
                needs.pop(decision, None)
                queue += waiters.pop(decision, ())
            else:
                needs[decision] = list(_mentioned(answer))  # type: ignore[arg-type]
                for needed in needs[decision]:
                    waiters.setdefault(needed, []).append(decision)
        return needs

    def _suppose(self, decision: D, rule: Callable[[D], bool]) -> _Answer:
        try:
            return rule(decision)
        except _Open as stop:
            (needed,) = stop.args
        answers = []
        for guess in (True, False):
            self[needed] = guess
            answers.append(self._suppose(decision, rule))
        del self[needed]
        return answers[0] if answers[0] == answers[1] else (needed, answers[0], answers[1])


def _mentioned(answer: _Answer) -> Iterator[Hashable]:
    if not isinstance(answer, bool):
        yield answer[0]
        yield from _mentioned(answer[1])
        yield from _mentioned(answer[2])


def _closed_cycles(needs: Mapping[D, list[D]]) -> Iterator[list[D]]:
    """The strongly connected groups that need nothing outside themselves, by Kosaraju's method."""
    needed_by: dict[D, list[D]] = {decision: [] for decision in needs}
    for decision, others in needs.items():
        for other in others:
            needed_by[other].append(decision)
    grouped: set[D] = set()
    for root in reversed(_finishing_order(needs, needed_by, set())):
        group = _finishing_order([root], needs, grouped)
        members = set(group)
        if group and all(members.issuperset(needs[decision]) for decision in group):
            yield group


def _finishing_order(roots: Iterable[D], edges: Mapping[D, list[D]], seen: set[D]) -> list[D]:
    """What a depth-first walk reaches that is not yet seen, each after all that it leads to."""
    finished = []
    for root in roots:
        path = [] if root in seen else [(root, iter(edges[root]))]
        seen.add(root)
        while path:
            for other in path[-1][1]:
                if other not in seen:
                    seen.add(other)
                    path.append((other, iter(edges[other])))
                    break
            else:
                finished.append(path.pop()[0])
    return finished
