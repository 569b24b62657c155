"""A game between two days, as the game master or one viewer knows it."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from enum import StrEnum
from typing import Any, Self

from msgspec import Struct

from marchland.board import Board
from marchland.game import MASTER
from marchland_dodecodonia.continent import Country


@dataclass(frozen=True, slots=True)
class Nation:
    army: int | None = None
    """None where the viewer may not know its forces."""
    navy: int = 0
    bomb: bool = False
    standing: bool = True

    @property
    def strength(self) -> int:
        return (self.army or 0) + self.navy


class Act(StrEnum):
    """What the game master may do by an overrule, as it is written."""

    ELIMINATE = "ELIMINATE"
    RESTORE = "RESTORE"
    GIVE_BOMB = "GIVE BOMB"
    TAKE_BOMB = "TAKE BOMB"


class Overrule(Struct, frozen=True):
    day: int
    """The day that was still to be played."""
    act: Act
    nation: str
    reason: str
    secret: bool = False
    """It concerns a secret bomb, so only that nation's ruler is told."""


@dataclass(frozen=True)
class State:
    board: Board
    countries: Mapping[str, Country]
    nations: Mapping[str, Nation]
    """Every nation in the map's order, the fallen too, as the game master may restore them."""
    day: int = 1
    announced: str | None = None
    """The known nuclear power, for as long as it has that bomb."""
    names: Mapping[str, str] = field(default_factory=dict)
    rulers: Mapping[str, str] = field(default_factory=dict)
    overrules: tuple[Overrule, ...] = ()
    news: Mapping[str, str] = field(default_factory=dict)
    """What each ruler alone is told of the day before."""

    @property
    def phase(self) -> str:
        return f"D{self.day}"

    @property
    def standing(self) -> tuple[str, ...]:
        return tuple(id for id, nation in self.nations.items() if nation.standing)

    @property
    def over(self) -> bool:
        return len(self.standing) < 2

    @property
    def winners(self) -> tuple[str, ...]:
        return self.standing if self.over else ()

    def name(self, id: str) -> str:
        return self.names.get(id) or self.board.powers[id].name or id

    def listed(self, ids: Iterable[str]) -> str:
        """As "Ardent, Borea and Calder". Always in the map's order, which tells nothing of strength."""
        *most, last = map(self.name, sorted(ids, key=list(self.nations).index))
        return f"{', '.join(most)} and {last}" if most else last

    def capital(self, id: str) -> str:
        return self.countries[id].capital

    def strength(self, *ids: str) -> int:
        return sum(self.nations[id].strength for id in ids)

    def with_nation(self, id: str, **changes: Any) -> Self:
        nation = replace(self.nations[id], **changes)
        announced = None if id == self.announced and not nation.bomb else self.announced
        return replace(self, nations={**self.nations, id: nation}, announced=announced)

    def known_to(self, viewer: str) -> Self:
        """Without any secret that the viewer may not see. All that is shown is made from this."""
        if viewer == MASTER:
            return self
        return replace(
            self,
            nations={
                id: nation if id == viewer else Nation(bomb=id == self.announced, standing=nation.standing)
                for id, nation in self.nations.items()
            },
            overrules=tuple(each for each in self.overrules if not each.secret or each.nation == viewer),
            news={id: text for id, text in self.news.items() if id == viewer},
        )
