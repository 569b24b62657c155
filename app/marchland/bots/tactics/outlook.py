"""What each province is worth to each power, and who could stand in its way. All of it is public."""

from dataclasses import dataclass

import numpy as np

from marchland.board import Board
from marchland.bots.tactics.odds import FOREIGN, MOST, OWN
from marchland.bots.tactics.tables import FULL, Post, bits, tables_of
from marchland.game import View

_NOTHING = 1e-130


@dataclass(frozen=True, eq=False)
class Temper:
    """What a bot cares for. A centre that is taken in Fall counts 1. The figures come from self-play."""

    approach: float = 0.4
    """About what one move toward the centres that it wants is worth."""
    spring: float = 0.45
    """Standing on a centre to be taken, half a year before that counts."""
    guard: float = 0.65
    """Standing on a threatened centre of its own."""
    spring_guard: float = 0.55
    alarm: float = 0.22
    """The pull of such a centre, where an unguarded foreign one has 1."""
    shyness: float = 0.8
    """How much each defender lessens a centre's pull."""
    home: float = 0.65
    """The further pull of a lost home centre."""
    vacate: float = 0.16
    """Leaving a home centre empty in Fall, to build in."""
    push: float = 0.1
    """Driving another power's unit out."""
    footing: float = 0.45
    """Not being driven out."""
    afloat: float = 0.08
    """A fleet's being at sea, where it may convoy and is not in the armies' way."""
    whim: float = 0.1
    """The most that chance adds to an order's worth."""
    crowding: float = 0.25
    """How much less a unit is worth for each of its kind that the power has."""
    fleets: float = 0.05
    """A fleet's worth over an army's, when building."""

    def outlook(self, board: Board, view: View) -> "Outlook":
        return Outlook(board, view, self)


class Outlook:
    """The arrays are by power, and then by province or by a post's row."""

    def __init__(self, board: Board, view: View, temper: Temper) -> None:
        self.tables = tables = tables_of(board)
        self.temper, self.view = temper, view
        powers, posts, centres, size = tables.powers, tables.posts, tables.centres, len(tables.ids)
        self.forces: list[list[Post]] = [[] for _ in powers]
        self.fall = view.phase.startswith("F")
        pressures, standing = [[0] * size for _ in powers], np.zeros((len(powers), size), np.intp)
        for piece in view.scene.pieces:
            if piece.kind and not (piece.dislodged or piece.ghost):
                post, power = posts[piece.kind][piece.at], powers[piece.power]
                self.forces[power].append(post)
                pressure, strength = pressures[power], post.strength
                standing[power, post.province] = strength
                for province in post.reach:
                    pressure[province] += strength
        self.pressures = pressures
        """The strength that each power can bring to bear on each province."""
        pressed = np.array([*pressures, [0] * size])
        second, most = np.sort(pressed, axis=0)[-2:]
        threat = np.minimum(np.where(pressed[:-1] == most, second, most), MOST - 1)
        occupant = standing.sum(axis=0) - standing

        owners = view.scene.owners
        owner = [powers.get(owners.get(id, ""), -1) for id in board.centres]
        owned = np.arange(len(powers))[:, None] == np.array(owner, np.intp)
        self.owned = bits(owned)
        """By power, a bit for each centre."""
        near, inside = threat[:, centres] / FULL, occupant[:, centres] / FULL
        danger = np.minimum(near + 2 * inside, 2)
        wanted = np.where(
            owned,
            temper.alarm * danger,
            (1 + temper.home * tables.homes) / (1 + temper.shyness * (near + inside)),
        )
        self.field = temper.approach * np.log(np.einsum("pc,rc->pr", wanted, tables.pull) + _NOTHING)
        """What a post is worth for being near to the centres that are wanted."""
        self.field += temper.afloat * tables.afloat

        taking, guarding = (1.0, temper.guard) if self.fall else (temper.spring, temper.spring_guard)
        idle = -temper.vacate * self.fall * tables.homes
        kept = np.where(inside > 0, taking, np.where(near > 0, guarding, idle))
        self.prize = temper.push * (occupant > 0)
        """What it is worth to be in a province when this phase ends."""
        self.prize[:, centres] += np.where(owned, kept, taking)
        self.worth = self.field + self.prize[:, tables.provinces]
        """The two together."""
        self.opposition = (occupant * MOST + threat) * 3
        """A key to `Odds`. Below 3, no other power has a say in the province."""
        self.opposition[:, centres] += np.where(owned, OWN, FOREIGN)
