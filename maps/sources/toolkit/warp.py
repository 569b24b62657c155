"""A smooth warp of the page that gives each part the scale asked for, and keeps shapes as well as it can.

Each edge of a square mesh wants to keep its direction and take its local scale. Least squares settles the
quarrel, with the page's sides held straight, and puts most of the strain where the mesh is least stiff.
"""

import numpy as np

from marchland.mapgen.geometry import Floats

CRUSHED = 0.42
"""Where the scale falls below this, the mesh is stiffened and solved again."""
ROUNDS = 5


def blurred(field: Floats, passes: int) -> Floats:
    for _ in range(passes):
        padded = np.pad(field, 1, mode="edge")
        field = (field + padded[2:, 1:-1] + padded[:-2, 1:-1] + padded[1:-1, 2:] + padded[1:-1, :-2]) / 5
    return field


def _solve_across(scale: Floats, stiffness: Floats, seam: float = 0) -> Floats:
    """Each node's new position along the rows, from 0 to 1, by conjugate gradients.

    `seam` is the stiffness that ties the last row to the first.
    """
    rows, columns = scale.shape
    along = (stiffness[:, 1:] + stiffness[:, :-1]) / 2
    across = np.vstack([(stiffness[1:] + stiffness[:-1]) / 2, np.full(columns, seam)])
    stretch = (scale[:, 1:] + scale[:, :-1]) / 2 - 1

    def forces(pull_along: Floats, pull_across: Floats, sign: int = -1) -> Floats:
        total = np.zeros((rows, columns))
        total[:, 1:] += along * pull_along
        total[:, :-1] += sign * along * pull_along
        total += np.roll(across * pull_across, 1, axis=0) + sign * across * pull_across
        return total

    free = 1 / forces(np.ones_like(along), np.ones_like(across), sign=1)
    free[:, [0, -1]] = 0
    shift = np.zeros((rows, columns))
    residual = forces(stretch, np.zeros_like(across))
    direction = free * residual
    error = float((residual * direction).sum())
    while error > 1e-7:
        response = forces(np.diff(direction, axis=1), np.roll(direction, -1, axis=0) - direction)
        step = error / float((direction * response).sum())
        shift += step * direction
        residual -= step * response
        previous, error = error, float((free * residual**2).sum())
        direction = free * residual + error / previous * direction
    positions: Floats = (np.arange(columns) + shift) / (columns - 1)
    return positions


def _room(x: Floats, y: Floats) -> Floats:
    """About the least scale in any direction at each node. It is negative in a fold."""
    rows, columns = x.shape
    (x_down, x_along), (y_down, y_along) = np.gradient(x * columns), np.gradient(y * rows)
    longest = np.maximum(np.hypot(x_along, y_along), np.hypot(x_down, y_down))
    room: Floats = (x_along * y_down - x_down * y_along) / longest
    return room


class Warp:
    """Takes the unit square to itself. `scale` and `stiffness` are given at the mesh's nodes."""

    def __init__(self, scale: Floats, stiffness: Floats, wraps: bool) -> None:
        scale = scale / np.sqrt((scale**2).mean())
        stiffness = stiffness / scale
        for _ in range(ROUNDS):
            x, y = _solve_across(scale, stiffness), _solve_across(scale.T, stiffness.T, 20 * wraps).T
            room = _room(x, y)
            if room.min() > CRUSHED * 0.8:
                break
            stiffness = stiffness * blurred(CRUSHED / np.clip(room, CRUSHED / 3, CRUSHED), 6)
        if room.min() <= 0:
            raise ValueError("the zones fold the page over")
        if wraps:
            y[:, -1] = y[:, 0]
        self._wraps = wraps
        self._nodes = np.stack([x, y], axis=-1)

    def __call__(self, points: Floats) -> Floats:
        inside = np.clip(points, 0, 1)
        if self._wraps:
            inside[:, 0] = points[:, 0] % 1
        last = np.array(self._nodes.shape[1::-1]) - 1
        cell = np.minimum((inside * last).astype(int), last - 1)
        (column, row), (right, down) = cell.T, (inside * last - cell).T[:, :, None]
        above = self._nodes[row, column] * (1 - right) + self._nodes[row, column + 1] * right
        below = self._nodes[row + 1, column] * (1 - right) + self._nodes[row + 1, column + 1] * right
        warped: Floats = above * (1 - down) + below * down + points - inside
        return warped
