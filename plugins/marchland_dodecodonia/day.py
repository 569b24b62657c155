"""Decides who falls on a day: by bombs, or else in the largest war, or else from the weakest pact."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import cached_property

from marchland_dodecodonia.orders import Kind, Move
from marchland_dodecodonia.state import State


@dataclass(frozen=True, slots=True)
class War:
    attackers: tuple[str, ...]
    defender: str
    partners: tuple[str, ...]
    attack: int
    defence: int

    @property
    def won(self) -> bool:
        """Whether the attackers won. The defender wins a tie."""
        return self.attack > self.defence


@dataclass(frozen=True)
class Day:
    state: State
    """The state at the start of the day."""
    given: Mapping[str, Move]
    """The moves as they were given, including illegal ones."""

    @cached_property
    def moves(self) -> Mapping[str, Move]:
        """What each standing nation does."""
        return {id: self.given.get(id, Move()).in_effect(self.state, id) for id in self.state.standing}

    @cached_property
    def bombs(self) -> Mapping[str, str]:
        """Who bombs whom."""
        return {id: move.targets[0] for id, move in self.moves.items() if move.kind is Kind.NUKE}

    def partners(self, id: str) -> tuple[str, ...]:
        """Return the nations that returned this one's offer of a pact."""
        return tuple(other for other in self.moves if self._offers(id, other) and self._offers(other, id))

    @cached_property
    def wars(self) -> tuple[War, ...]:
        wars = []
        for defender in self.moves:
            attack = Move(Kind.WAR, (defender,))
            if attackers := tuple(id for id, move in self.moves.items() if move == attack):
                partners = self.partners(defender)
                forces = self.state.strength(*attackers), self.state.strength(defender, *partners)
                wars.append(War(attackers, defender, partners, *forces))
        return tuple(wars)

    @cached_property
    def decided(self) -> War | None:
        """The largest war, which is the only one that is fought out. A bomb stops them all."""

        def size(war: War) -> tuple[int, int, int]:
            return war.attack + war.defence, war.attack, self.state.strength(war.defender)

        return None if self.bombs else max(self.wars, key=size, default=None)

    @cached_property
    def pacts(self) -> tuple[frozenset[str], ...]:
        """The groups that mutual offers join, directly or through others."""
        groups: list[frozenset[str]] = []
        for id in self.moves:
            if partners := self.partners(id):
                joined = frozenset((id, *partners))
                met = [group for group in groups if group & joined]
                groups = [*(group for group in groups if group not in met), joined.union(*met)]
        return tuple(groups)

    @cached_property
    def fallen(self) -> tuple[str, ...]:
        strength = self.state.strength
        if self.bombs:
            return tuple(id for id in self.moves if id in self.bombs.values())
        if war := self.decided:
            return (war.defender if war.won else self._weakest(war.attackers),)
        if self.pacts:
            pact = min(self.pacts, key=lambda group: (strength(*group), strength(self._weakest(group))))
            return (self._weakest(pact),)
        return ()

    def _offers(self, id: str, other: str) -> bool:
        move = self.moves.get(id, Move())
        return move.kind is Kind.PACT and other in move.targets

    def _weakest(self, ids: Iterable[str]) -> str:
        return min(sorted(ids), key=self.state.strength)
