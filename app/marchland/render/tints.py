"""Moving the owners' tints apart, until any two differ under red-green blindness too.

Any two powers may meet in a game, so every pair counts, and so do unowned land and the sea. Distances are in
CIELAB, where 2 is only just seen between two patches that touch.
"""

from collections.abc import Sequence
from functools import lru_cache
from itertools import product

import numpy as np
from numpy.typing import NDArray
from PySide6.QtGui import QColor

from marchland.mapmodel.palette import Theme
from marchland.render.primitives import brightness

_Colours = NDArray[np.float64]

_WANTED = 16.0
_SHARES = np.array([0.7, 1, 1])[:, None]
"""How much of a distance counts, for each eye. With full sight there is room for more."""
_TOO_ALIKE = 7.0
_CHANGE_COST = 0.035
"""What the square of a tint's change costs, beside the square of a pair's shortfall from `_WANTED`."""
_TURN_COST = 0.005
"""Likewise for a change of hue in degrees, which would soon turn red into brown."""
_MOST_MOVED = 40
"""With more powers than this there is no room left to move them into."""
_SWEEPS, _BEGINNINGS = 6, 8
_NAME_CONTRAST = 0.42
_GREY = 8
"""A tint with less chroma than this has no hue worth keeping."""
_COLOURFUL = 15
"""The chroma that any other tint should have, to every eye."""

# Full sight; and protanopia and deuteranopia by Machado, Oliveira and Fernandes (2009), on linear RGB.
_EYES = np.array(
    [
        np.eye(3),
        [[0.152, 1.053, -0.205], [0.115, 0.786, 0.099], [-0.004, -0.048, 1.052]],
        [[0.367, 0.861, -0.228], [0.280, 0.673, 0.047], [-0.012, 0.043, 0.969]],
    ]
)
_TO_XYZ = np.array([[0.434, 0.376, 0.190], [0.213, 0.715, 0.072], [0.018, 0.109, 0.873]])
_TO_LAB = np.array([[0, 116, 0], [500, -500, 0], [0, 200, -200]])
_GAMMA = 2.2
_CHANGES = np.array(list(product(range(-15, 16, 3), (-24, -12, 0, 12, 24), (1, 1.2, 1.45, 1.75))))
"""Of lightness, of hue in degrees, and of chroma as a factor: too little to make it another colour."""


@lru_cache(maxsize=32)
def spread(tints: tuple[str, ...], theme: Theme) -> tuple[str, ...]:
    """The tints, each changed as little as will set it apart from the others, the land and the sea."""
    if not tints or len(tints) > _MOST_MOVED:
        return tints
    choices = [_variations(tint, theme) for tint in tints]
    looks = [_seen(options) for options in choices]
    changes = [_change_costs(look) for look in looks]
    fixed = _seen(_rgb([theme.palette.land, theme.palette.sea]))
    # Moving one tint at a time can stop far from the best, so it is tried from several beginnings.
    orders = (np.roll(range(len(tints)), -first).tolist() for first in range(min(len(tints), _BEGINNINGS)))
    _, chosen = min(_settled(looks, changes, fixed, order) for order in orders)
    return tuple(QColor.fromRgbF(*options[i]).name() for options, i in zip(choices, chosen, strict=True))


def _settled(
    looks: list[_Colours], changes: list[_Colours], fixed: _Colours, order: list[int]
) -> tuple[float, list[int]]:
    """Take each tint's best variation in turn, until none changes. Returns the cost and the choices."""
    shown, chosen = np.concatenate([[look[0] for look in looks], fixed]), [0] * len(looks)
    costs = [0.0] * len(looks)
    for _ in range(_SWEEPS):
        before = list(chosen)
        for i in order:
            gaps = _gaps(looks[i] * _SHARES, np.delete(shown, i, axis=0) * _SHARES)
            # The cube makes one very close pair cost more than several that are a little close.
            likeness = (np.maximum(0, _WANTED - gaps) ** 3).sum(axis=1) / 4
            chosen[i] = best = int(np.argmin(likeness + changes[i]))
            shown[i], costs[i] = looks[i][best], likeness[best] / 2 + changes[i][best]
        if chosen == before:
            break
    return sum(costs), chosen


def alike(tints: Sequence[str], theme: Theme) -> list[bool]:
    """For each tint, whether some eye would take it for an earlier one, the land or the sea."""
    looks = _seen(_rgb([theme.palette.land, theme.palette.sea, *tints]))
    return [bool(_gaps(looks[i : i + 1], looks[:i]).min() < _TOO_ALIKE) for i in range(2, len(looks))]


def _rgb(colours: Sequence[str]) -> _Colours:
    return np.array([(c.redF(), c.greenF(), c.blueF()) for c in map(QColor, colours)])


def _seen(colours: _Colours) -> _Colours:
    """Each colour as each eye sees it, in CIELAB, but for a constant in the lightness."""
    linear = np.clip(np.einsum("eij,cj->cei", _EYES, colours**_GAMMA), 0, 1)
    lab: _Colours = np.cbrt(linear @ _TO_XYZ.T) @ _TO_LAB.T
    return lab


def _gaps(these: _Colours, those: _Colours) -> _Colours:
    """How far apart each pair is, to the eye that tells them apart worst."""
    gaps: _Colours = np.sqrt(((these[:, None] - those) ** 2).sum(axis=-1).min(axis=-1))
    return gaps


def _change_costs(looks: _Colours) -> _Colours:
    """What it costs to take each variation in place of the first. Dark and greyish ones cost more."""
    change, chroma = looks[:, 0] - looks[0, 0], np.hypot(looks[..., 1], looks[..., 2])
    costs: _Colours = _CHANGE_COST * ((change**2).sum(axis=1) + np.minimum(change[:, 0], 0) ** 2)
    if chroma[0, 0] > _GREY:
        turn = np.angle((looks[:, 0, 1] + 1j * looks[:, 0, 2]) / complex(*looks[0, 0, 1:]), deg=True)
        costs += _TURN_COST * turn**2
        costs += 0.5 * np.maximum(0, _COLOURFUL - chroma.min(axis=1)) ** 2
    return costs


def _variations(tint: str, theme: Theme) -> _Colours:
    """The tint itself, and then the colours near it on which names can still be read."""
    own = _rgb([tint])
    lightness, a, b = _seen(own)[0, 0]
    lighter, turn, factor = _CHANGES.T
    hue = complex(a, b) * (factor * np.exp(1j * np.radians(turn)) if np.hypot(a, b) > _GREY else factor**0)
    lab = np.column_stack([lightness + lighter, hue.real, hue.imag])
    linear = (lab @ np.linalg.inv(_TO_LAB).T) ** 3 @ np.linalg.inv(_TO_XYZ).T
    colours = linear[((linear >= 0) & (linear <= 1)).all(axis=1)] ** (1 / _GAMMA)
    contrast = np.abs(colours @ (0.299, 0.587, 0.114) - brightness(theme.palette.land_name))
    return np.vstack([own, colours[contrast >= _NAME_CONTRAST]])
