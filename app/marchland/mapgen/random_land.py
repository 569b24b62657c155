"""The geography of a random continent."""

import numpy as np
import shapely
from scipy import ndimage

from marchland.mapgen.geometry import Floats
from marchland.mapgen.inputs import Geography
from marchland.mapgen.names import NameGenerator
from marchland.mapgen.raster import CELL, noise, outline

_SIZE = (1660, 1250)
_LAKE_SHARE = 0.008
"""As a fraction of the land."""


def random_geography(seed: int, land: float = 0.45, ruggedness: float = 0.4) -> Geography:
    """Return a random continent.

    `land` is its fraction of the page. `ruggedness` runs from 0, for one solid mass, to 1, for many islands.
    """
    rng = np.random.default_rng(seed)
    shape = round(_SIZE[1] / CELL), round(_SIZE[0] / CELL)
    y, x = np.meshgrid(*(np.linspace(-1, 1, side) for side in shape), indexing="ij")
    rim = (np.abs(x) ** 3.5 + np.abs(y) ** 3.5) ** (1 / 3.5)
    hills = _warp(noise(shape, shape[0] / (3 + 3.5 * ruggedness), 0.6, rng), rng)
    # Long, narrow troughs flood into the gulfs and inner seas that give fleets something to do.
    troughs = np.exp(-((_warp(noise(shape, shape[0] / 2.2, 0.35, rng), rng) / 0.3) ** 2))
    height = hills - (0.2 + 1.6 * ruggedness) * troughs - (3 - 2.4 * ruggedness) * rim**2 - 7 * rim**14
    is_land = height > np.quantile(height, 1 - land)
    hollows = noise(shape, shape[0] / 12, 0.55, rng) * ndimage.binary_erosion(is_land, iterations=14)
    title = NameGenerator(-seed - 1, _SIZE).word(shapely.Point(0, 0))
    lakes = outline(hollows > np.quantile(hollows[is_land], 1 - _LAKE_SHARE))
    return Geography(title, _SIZE, outline(is_land), lakes=lakes, credit=f"Invented from the seed {seed}.")


def _warp(field: Floats, rng: np.random.Generator) -> Floats:
    """Distort a noise field with more noise, so that round hills become capes and ranges."""
    side = field.shape[0]
    drift = np.array([noise(field.shape, side / 4, 0.4, rng) for _ in "yx"]) * side / 32
    return ndimage.map_coordinates(field, np.indices(field.shape) + drift, order=1, mode="mirror")
