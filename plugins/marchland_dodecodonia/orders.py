"""A ruler's move, and the decrees that are carried out at once: names, rulers and overrules."""

from dataclasses import dataclass
from enum import StrEnum

from marchland_dodecodonia.state import OverruleKind, State


class Kind(StrEnum):
    WAR = "WAR"
    PACT = "PACT"
    NEUTRAL = "NEUTRAL"
    NUKE = "NUKE"


@dataclass(frozen=True, slots=True)
class Move:
    kind: Kind = Kind.NEUTRAL
    targets: tuple[str, ...] = ()

    def __str__(self) -> str:
        return f"{self.kind} {', '.join(self.targets)}".strip()

    def refusal(self, state: State, seat: str) -> str:
        """Return why the move is illegal, or "". It uses only what the ruler knows."""
        if not state.nations[seat].standing:
            return f"{state.name(seat)} has fallen"
        if self.kind is Kind.NUKE and not state.nations[seat].bomb:
            return f"{state.name(seat)} has no bomb"
        if self.kind in (Kind.WAR, Kind.NUKE) and (ignored := self.ignored(state, seat)):
            target = ignored[0]
            return "a nation cannot attack itself" if target == seat else f"{state.name(target)} has fallen"
        return ""

    def ignored(self, state: State, seat: str) -> tuple[str, ...]:
        return tuple(id for id in self.targets if id == seat or not state.nations[id].standing)

    def in_effect(self, state: State, seat: str) -> "Move":
        """Return the move as played: neutrality if it is illegal, and a pact with valid partners only."""
        targets = tuple(id for id in self.targets if id not in self.ignored(state, seat))
        return Move(self.kind, targets) if targets and not self.refusal(state, seat) else Move()

    def in_words(self, state: State) -> str:
        start = {Kind.WAR: "war on", Kind.PACT: "a pact with", Kind.NUKE: "the bomb on"}.get(self.kind)
        return f"{start} {state.listed(self.targets)}" if start else "neutrality"


class Naming(StrEnum):
    NATION = "NAME"
    RULER = "RULER"


@dataclass(frozen=True, slots=True)
class Decree:
    act: OverruleKind | Naming
    nation: str
    text: str
    """The new name, or the reason for an overrule."""

    def written(self, seat: str) -> str:
        return f"{self.act} {self.text}" if seat == self.nation else f"{self.act} {self.nation}: {self.text}"


@dataclass(frozen=True, slots=True)
class Orders:
    move: Move | None = None
    decrees: tuple[Decree, ...] = ()
    """A session carries these out as they are given. In a replayed case they come before the day."""
