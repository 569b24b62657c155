"""Who borders whom, and who is strong or exposed. It uses only public facts."""

from functools import lru_cache, reduce
from math import log
from operator import or_
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from marchland.board import Movement
from marchland.bots.dealing.weights import DealWeights
from marchland.bots.tactics.evaluation import Evaluation
from marchland.bots.tactics.tables import Placement, Tables

_TINY = 1e-9
_SAFETY, _CLAIM = 3, 1.35
"""The exponents that make a shared centre count for less than its share: one's own, and a neutral one."""
_MOST_FEAR, _MANY_POWERS = 1.4, 7
_ALIKE, _UNLIKE = 0.225, 10
"""Powers are alike while their sizes spread by this share of the mean. Then fear falls by this exponent."""


class Relations:
    """A power's influence on a centre adds up its units, each less for every move that it is away.

    The lists are indexed by power.
    """

    def __init__(self, evaluation: Evaluation) -> None:
        tables, owned = evaluation.tables, evaluation.ownership.owned
        influence = _influence(tables, evaluation.forces, owned)
        pressure = np.einsum("pc,qc->pq", owned, influence) + _TINY
        contact = np.add(pressure, pressure.T, order="C")
        if (free := influence.compress(evaluation.ownership.owner.take(tables.centres) < 0, 1)).size:
            contact += np.einsum("pc,qc->pq", free / (np.add.reduce(free) + _TINY), free)
        contact.ravel()[:: len(owned) + 1] = _TINY
        self.pressure: list[list[float]] = pressure.tolist()
        """By owner and rival: the rival's influence on the owner's centres."""
        self.front: list[list[float]] = (contact / np.add.reduce(contact, 1)[:, None]).tolist()
        """By power and neighbour: the neighbour's share of the power's whole front."""


class Start(NamedTuple):
    """What a player sees in a power's starting position."""

    shelter: float
    """The logarithm of how far it has its own centres to itself. Half the influence counts an eighth."""
    openings: float
    """Its share of the centres that nobody owns, for each centre of its own."""
    cut_off: float
    """The share of the other centres that its armies cannot walk to."""
    size: int
    """Its centres, or 1 if it has none."""


@lru_cache(maxsize=4)
def fears_of(tables: Tables, weights: DealWeights) -> list[float]:
    """By power, how much more than the average the others fear it for its start.

    Ganging up on one power would hide what the map gives it. So the figures have a limit, and are smaller
    with few powers, and soon vanish where the powers differ in size: the others then go by that.
    """
    starts = starts_of(tables)
    shelter, openings, cut_off, size = np.array(starts).T
    fears = weights.shelter * shelter + weights.openings * openings
    fears -= weights.cut_off * cut_off + weights.start_size * np.log(size)
    fears -= fears.mean()
    unlike = max(size.std() / size.mean() / _ALIKE, 1)
    scale = min((len(starts) - 2) / (_MANY_POWERS - 2), 1) / unlike**_UNLIKE
    limited: list[float] = (scale * fears * _MOST_FEAR / max(abs(fears).max(), _MOST_FEAR)).tolist()
    return limited


def starts_of(tables: Tables) -> list[Start]:
    """By power."""
    board = tables.chart.board
    owners = np.array([tables.powers.get(board.opening_owners.get(id, ""), -1) for id in tables.targets])
    owned = np.arange(len(tables.powers))[:, None] == owners
    forces = [
        [tables.placements[unit.kind][unit.at] for unit in board.setup.units if unit.power == power]
        for power in tables.powers
    ]
    sizes, influence = np.maximum(owned.sum(axis=1), 1), _influence(tables, forces, owned)
    shares, starts = influence / (influence.sum(axis=0) + _TINY), []
    armies = [
        places for kind, places in tables.placements.items() if board.kinds[kind].moves is Movement.ARMY
    ]
    for power, own in enumerate(owned):
        ids, size = [tables.ids[centre] for centre in tables.centres[own]], sizes[power]
        rows = (places[id].row for places in armies for id in ids if id in places)
        walkable = reduce(or_, (tables.reachable[row] for row in rows), 0).bit_count()
        starts.append(
            Start(
                log((shares[power, own] ** _SAFETY).sum() / size + _TINY),
                float((shares[power, owners < 0] ** _CLAIM).sum() / size),
                1 - walkable / max(len(owners), 1),
                int(size),
            )
        )
    return starts


def _influence(
    tables: Tables, forces: list[list[Placement]], owned: NDArray[np.bool_]
) -> NDArray[np.float64]:
    """By power and centre. A power with no units yet counts as having one in each of its centres."""
    rows: list[int] = []
    starts = []
    for power, units in enumerate(forces):
        starts.append(len(rows))
        rows.append(-1)  # So that no power's share of the rows is empty.
        if units:
            rows += [unit.row for unit in units]
        else:
            rows += [row for centre in tables.centres[owned[power]] for row in tables.rows[centre][:1]]
    pulls = tables.pull.take(rows, 0) if len(tables.pull) else np.zeros((len(rows), len(tables.centres)))
    pulls[starts] = 0
    influence: NDArray[np.float64] = np.add.reduceat(pulls, starts)
    return influence
