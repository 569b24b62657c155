"""Resolves decisions that depend on one another, including in cycles. It knows nothing of Diplomacy.

A rule makes one decision, and looks up any others that it needs. Looking up one that is not yet made
interrupts the rule, which runs again once that one is made. A chain of any length needs no recursion.

Cycles are found with a short search of our own: importing networkx for it would take longer than
adjudicating a dozen whole games.
"""

from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping
from typing import Generic, TypeVar

D = TypeVar("D", bound=Hashable)

_Answer = bool | tuple[Hashable, "_Answer", "_Answer"]
"""A rule's result: a bool, or (an undecided decision, the result if it is true, the result if false)."""


class _Undecided(Exception):
    """Carries the decision that was looked up before it was made."""


class Decisions(dict[D, bool], Generic[D]):
    def __missing__(self, decision: D) -> bool:
        raise _Undecided(decision)

    def resolve(
        self,
        decisions: Iterable[D],
        rule: Callable[[D], bool],
        backup_rule: Callable[[list[D]], Mapping[D, bool]],
    ) -> None:
        """Make every decision. `backup_rule` decides at least part of a cycle that depends only on itself."""
        blocked = self._resolve_acyclic(decisions, rule)
        while blocked:
            needs = self._resolve_by_guessing(blocked, rule)
            for cycle in list(_closed_cycles(needs)):
                self.update(backup_rule(cycle))
            blocked = self._resolve_acyclic(needs, rule)

    def _resolve_acyclic(self, decisions: Iterable[D], rule: Callable[[D], bool]) -> list[D]:
        """Make the decisions that depend on no cycle, and return the others."""
        blocked: dict[D, None] = {}
        for decision in decisions:
            if decision in self or decision in blocked:
                continue
            waiting: dict[D, None] = {}
            while True:
                try:
                    self[decision] = rule(decision)
                except _Undecided as stop:
                    waiting[decision] = None
                    (decision,) = stop.args
                    if decision in waiting or decision in blocked:
                        blocked |= waiting
                        break
                else:
                    if not waiting:
                        break
                    decision, _ = waiting.popitem()
        return list(blocked)

    def _resolve_by_guessing(self, blocked: list[D], rule: Callable[[D], bool]) -> dict[D, list[D]]:
        """Make the decisions that are the same under every guess. Return what each of the rest needs."""
        needs: dict[D, list[D]] = {}
        needed_by: dict[D, list[D]] = {}
        queue = list(blocked)
        while queue:
            decision = queue.pop()
            if decision in self:
                continue
            answer = self._guess(decision, rule)
            if isinstance(answer, bool):
                self[decision] = answer
                needs.pop(decision, None)
                queue += needed_by.pop(decision, ())
            else:
                needs[decision] = list(_dependencies(answer))  # type: ignore[arg-type]
                for needed in needs[decision]:
                    needed_by.setdefault(needed, []).append(decision)
        return needs

    def _guess(self, decision: D, rule: Callable[[D], bool]) -> _Answer:
        """Run a rule with both values for each undecided decision that it looks up."""
        try:
            return rule(decision)
        except _Undecided as stop:
            (needed,) = stop.args
        answers = []
        for guess in (True, False):
            self[needed] = guess
            answers.append(self._guess(decision, rule))
        del self[needed]
        return answers[0] if answers[0] == answers[1] else (needed, answers[0], answers[1])


def _dependencies(answer: _Answer) -> Iterator[Hashable]:
    if not isinstance(answer, bool):
        yield answer[0]
        yield from _dependencies(answer[1])
        yield from _dependencies(answer[2])


def _closed_cycles(needs: Mapping[D, list[D]]) -> Iterator[list[D]]:
    """Yield the strongly connected components that need nothing outside themselves (Kosaraju's algorithm)."""
    needed_by: dict[D, list[D]] = {decision: [] for decision in needs}
    for decision, others in needs.items():
        for other in others:
            needed_by[other].append(decision)
    grouped: set[D] = set()
    for root in reversed(_postorder(needs, needed_by, set())):
        group = _postorder([root], needs, grouped)
        members = set(group)
        if group and all(members.issuperset(needs[decision]) for decision in group):
            yield group


def _postorder(roots: Iterable[D], edges: Mapping[D, list[D]], seen: set[D]) -> list[D]:
    """Return the unseen nodes that a depth-first search reaches, in postorder, and add them to `seen`."""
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
