"""What follows from who owns the centres. It changes once a year, so it is kept between phases."""

from collections.abc import Mapping
from functools import cached_property, lru_cache

import numpy as np

from marchland.bots.tactics.odds import FOREIGN, OWN, PLAIN
from marchland.bots.tactics.tables import Tables, bits


class Ownership:
    """Powers and provinces are numbers here, and nobody is -1."""

    def __init__(self, tables: Tables, owners: tuple[str | None, ...]) -> None:
        """`owners` has the owner of each of the tables' `targets`."""
        board, numbers = tables.chart.board, [tables.powers.get(owner or "", -1) for owner in owners]
        self._tables, self._owners = tables, dict(zip(tables.targets, owners, strict=True))
        self.owner = np.full(len(tables.ids), -1)
        """By province."""
        self.owner[tables.centres] = numbers
        self.owned = np.arange(len(tables.powers))[:, None] == np.array(numbers, int)
        """By power and centre."""
        self.lacking = [~owned for owned in bits(self.owned)]
        """By power, a bit for each centre that is not its own."""
        self.centres: list[set[int]] = [set() for _ in tables.powers]
        """By power, the provinces."""
        for province, number in zip(tables.centre_number, numbers, strict=True):
            if number >= 0:
                self.centres[number].add(province)
        self.ground = np.full((len(tables.powers), len(tables.ids)), PLAIN)
        """By power and province."""
        self.ground[:, tables.centres] = np.where(self.owned, OWN, FOREIGN)
        self.sizes: list[int] = self.owned[:, : len(board.centres)].sum(axis=1).tolist()
        """By power, its supply centres."""
        self.progress = [self.sizes[n] / board.centres_to_win(power) for power, n in tables.powers.items()]
        """By power, its share of a winning count."""
        self.lead = max(self.progress)
        """The greatest of those."""
        first = [power for power, number in tables.powers.items() if self.progress[number] == self.lead]
        self._largest = first[0] if len(first) == 1 else ""

    def leader(self, share: float) -> str:
        """The one largest power, if it has that share of a winning count."""
        return self._largest if self.lead >= share else ""

    @cached_property
    def buffers(self) -> Mapping[frozenset[str | None], list[str]]:
        """For each two owners, the provinces that lie next to centres of both and of no one else."""
        buffers: dict[frozenset[str | None], list[str]] = {}
        for id, centres in self._tables.between_centres.items():
            buffers.setdefault(frozenset(map(self._owners.get, centres)), []).append(id)
        return buffers


ownership_of = lru_cache(maxsize=4)(Ownership)
