"""What each province is worth to each power, and who could stand in its way. All of it is public."""

from collections.abc import Mapping

import numpy as np
from numpy.typing import NDArray

from marchland.board import Board
from marchland.bots.advice import Advice
from marchland.bots.tactics.odds import FOREIGN, MOST, OWN, opposition_key
from marchland.bots.tactics.tables import FULL, Post, bits, tables_of
from marchland.bots.tactics.temper import TEMPER, Temper
from marchland.game import View

_Floats = NDArray[np.float64]
_Counts = NDArray[np.intp]

_NOTHING = 1e-130
"""Less than the pull of the farthest centre, and still has a logarithm."""
_GRAVEST = 2
"""The danger to a centre that has a foe in it, or two beside it."""


class Outlook:
    """The arrays are by power, and then by province, by centre or by a post's row."""

    def __init__(self, board: Board, view: View, advice: Advice, temper: Temper = TEMPER) -> None:
        self.tables = tables = tables_of(board)
        self.temper, self.view = temper, view
        self.fall = view.phase.startswith("F")
        self.forces = self._muster(advice.strengths if view.phase.endswith("M") else {})
        occupant, threat = self._foes()
        self.occupied = occupant > 0
        """By province: another power's unit is there."""

        owner = np.array(
            [tables.powers.get(view.scene.owners.get(id, ""), -1) for id in board.centres], np.intp
        )
        owned = np.arange(len(tables.powers))[:, None] == owner
        self.owned = bits(owned)
        """By power, a bit for each centre."""
        self.values = self._values(board, owner, owned, advice.values)
        """What a centre counts for. An ordinary one has 1."""

        inside, near = occupant[:, tables.centres] / FULL, threat[:, tables.centres] / FULL
        self.field = self._field(owned, inside, near)
        """What a post is worth for being near to the centres that are wanted."""
        self.prize = temper.push * self.occupied
        """What it is worth to be in a province when this phase ends."""
        self.prize[:, tables.centres] += self._centre_prizes(owned, inside, near)
        self.worth = self.field + self.prize[:, tables.provinces]
        """The two together."""
        self.opposition = opposition_key(occupant, threat)
        """By province, a key to `Odds`."""
        self.opposition[:, tables.centres] += np.where(owned, OWN, FOREIGN)

    def _muster(self, strengths: Mapping[str, float]) -> list[list[Post]]:
        powers, posts = self.tables.powers, self.tables.posts
        forces: list[list[Post]] = [[] for _ in powers]
        for piece in self.view.scene.pieces:
            if piece.kind and not (piece.dislodged or piece.ghost):
                post = posts[piece.kind][piece.at]
                if piece.at in strengths:
                    post = post.with_strength(strengths[piece.at])
                forces[powers[piece.power]].append(post)
        return forces

    def _foes(self) -> tuple[_Counts, _Counts]:
        """Another power's strength in each province, and the most that any one of them can bring to bear."""
        # The last row stays empty, so that even a lone power has a runner-up.
        shape = len(self.forces) + 1, len(self.tables.ids)
        standing, rows = np.zeros(shape, np.intp), [[0] * shape[1] for _ in range(shape[0])]
        for power, units in enumerate(self.forces):
            row = rows[power]
            for unit in units:
                standing[power, unit.province] = unit.strength
                for province in unit.reach:
                    row[province] += unit.strength
        pressure = np.array(rows)
        if self.tables.ranged:
            pressure *= self._within_a_move(shape)
        second, most = np.sort(pressure, axis=0)[-2:]
        threat = np.where(pressure[:-1] == most, second, most)
        return standing.sum(axis=0) - standing[:-1], np.minimum(threat, MOST - 1)

    def _within_a_move(self, shape: tuple[int, int]) -> NDArray[np.bool_]:
        """Support from afar is no threat where the power has no unit to give it to."""
        within = np.zeros(shape, bool)
        for power, units in enumerate(self.forces):
            within[power, [to.province for unit in units for to in (unit, *unit.steps)]] = True
        return within

    def _values(
        self, board: Board, owner: _Counts, owned: NDArray[np.bool_], advised: Mapping[tuple[str, str], float]
    ) -> _Floats:
        """When one power is close to winning, the others turn from each other's centres to its centres."""
        temper, values, sizes = self.temper, np.ones(owned.shape), owned.sum(axis=1)
        if advised:
            values[:] = [[advised.get((power, id), 1) for id in board.centres] for power in board.powers]
        leaders = sizes >= max(sizes.max(), temper.menace * board.victory, 1)
        if leaders.any():
            theirs = owned[leaders].any(axis=0)
            shift = np.where(theirs, temper.rally, np.where(owner < 0, 1, temper.truce))
            values *= np.where(owned | leaders[:, None], 1, shift)
        return values

    def _field(self, owned: NDArray[np.bool_], inside: _Floats, near: _Floats) -> _Floats:
        temper, tables = self.temper, self.tables
        to_keep = temper.alarm * np.minimum(near + _GRAVEST * inside, _GRAVEST)
        to_take = (1 + temper.home * tables.homes) / (1 + temper.shyness * (near + inside))
        pull = np.einsum("pc,rc->pr", self.values * np.where(owned, to_keep, to_take), tables.pull)
        field: _Floats = temper.approach * np.log(pull + _NOTHING) + temper.afloat * tables.afloat
        return field

    def _centre_prizes(self, owned: NDArray[np.bool_], inside: _Floats, near: _Floats) -> _Floats:
        temper = self.temper
        taking, guarding = (1.0, temper.guard) if self.fall else (temper.spring, temper.spring_guard)
        safe = -temper.vacate * self.fall * self.tables.homes
        own = np.where(near > 0, guarding * self.values, safe)
        return np.where(owned & (inside == 0), own, taking * self.values)
