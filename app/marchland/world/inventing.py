"""Surveying a continent that never was."""

import numpy as np
import shapely
from scipy import ndimage
from shapely.geometry.base import BaseGeometry

from marchland.atlas.cells import lines_between
from marchland.world.inventor import Inventor
from marchland.world.lines import Floats
from marchland.world.raster import CELL, Mask, noise
from marchland.world.survey import Survey

_SIZE = (1660, 1250)
_LAKE_SHARE = 0.008
"""Of the land."""


def survey_invention(seed: int, land: float = 0.45, ruggedness: float = 0.4) -> Survey:
    """`land` is its share of the page. `ruggedness` runs from 0, one solid mass, to 1, a scatter of isles."""
    chance = np.random.default_rng(seed)
    shape = round(_SIZE[1] / CELL), round(_SIZE[0] / CELL)
    y, x = np.meshgrid(*(np.linspace(-1, 1, side) for side in shape), indexing="ij")
    rim = (np.abs(x) ** 3.5 + np.abs(y) ** 3.5) ** (1 / 3.5)
    hills = _twisted(noise(shape, shape[0] / (3 + 3.5 * ruggedness), 0.6, chance), chance)
    # Long, narrow troughs flood into the gulfs and inner seas that give fleets something to do.
    troughs = np.exp(-((_twisted(noise(shape, shape[0] / 2.2, 0.35, chance), chance) / 0.3) ** 2))
    height = hills - (0.2 + 1.6 * ruggedness) * troughs - (3 - 2.4 * ruggedness) * rim**2 - 7 * rim**14
    ashore = height > np.quantile(height, 1 - land)
    hollows = noise(shape, shape[0] / 12, 0.55, chance) * ndimage.binary_erosion(ashore, iterations=14)
    title = Inventor(-seed - 1, _SIZE).word(shapely.Point(0, 0))
    lakes = _outlined(hollows > np.quantile(hollows[ashore], 1 - _LAKE_SHARE))
    return Survey(title, _SIZE, _outlined(ashore), lakes=lakes, credit=f"Invented from the seed {seed}.")


def _twisted(field: Floats, chance: np.random.Generator) -> Floats:
    """Dragged about, so that round hills become capes and ranges."""
    side = field.shape[0]
    drift = np.array([noise(field.shape, side / 4, 0.4, chance) for _ in "yx"]) * side / 32
    return ndimage.map_coordinates(field, np.indices(field.shape) + drift, order=1, mode="mirror")


def _outlined(mask: Mask) -> BaseGeometry:
    areas = ndimage.label(np.pad(mask, 1))[0]
    shores = [shapely.LineString((line - 1) * CELL) for line in lines_between(areas, 1)]
    return shapely.build_area(shapely.union_all(shores))
