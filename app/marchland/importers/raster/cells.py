"""Cutting a picture into cells: areas of one colour that no line, letter or narrow place divides."""

from dataclasses import dataclass
from functools import cached_property
from typing import cast

import numpy as np
from scipy import ndimage
from scipy.spatial import KDTree
from skimage.morphology import local_maxima
from skimage.segmentation import clear_border, watershed

from marchland.importers.raster import pixels
from marchland.importers.raster.clutter import remove_hatching_and_grid
from marchland.importers.raster.pixels import SAME_COLOUR, Floats, Labels, Mask, Pixels, around, to_yuv
from marchland.mapmodel.cells import fill_gaps

# As fractions of the picture's longer side.
WIDEST_LINE = 0.009
_SMALLEST_TEXTURE = 0.03
_FRAME = 2
INK = 25
"""Out of 255: the least that a line differs from its ground."""
DARK = 36
"""Out of 255. A colour whose channels are all below this is black."""


@dataclass(frozen=True)
class Cells:
    """There are many more cells than provinces. Each pixel of ink belongs to the nearest cell."""

    rgb: Pixels
    """The picture without its grain, hatching and graticule."""
    edges: Mask
    labels: Labels
    clearance: Floats
    """Each pixel's distance from the nearest edge, or 0 if it is ink."""
    colours: Floats
    """Each cell's red, green and blue."""
    ink: Mask
    """Flags the pixels that are far from their cell's colour."""
    is_textured: Mask
    """Flags the cells that have no flat colour: hatching, or an illustration."""

    @cached_property
    def darkness(self) -> Floats:
        """How much darker than its cell each pixel is, from 0 to 1; or how much lighter, if the ink is pale.

        The brightest channel decides, so a blue river is not dark.
        """
        rgb, colours, ink = self.rgb, self.colours, self.ink & ~self.is_textured[self.labels]
        if rgb[ink].sum() > colours[self.labels[ink]].sum():
            rgb, colours = ~rgb, 255 - colours
        ground: Floats = colours.max(axis=1).clip(min=1)[self.labels]
        return (1 - pixels.largest_channel(rgb) / ground).clip(min=0)


def find_cells(rgb: Pixels, gap: float) -> Cells:
    """Cut a picture along its edges, and by a watershed across every opening narrower than `gap` pixels."""
    rgb = pixels.remove_grain(remove_hatching_and_grid(rgb))
    edges, side = pixels.find_edges(rgb), max(rgb.shape)
    clearance = cast(Floats, ndimage.distance_transform_edt(np.pad(~edges, 1)))[1:-1, 1:-1].astype(np.float32)
    basins = _basins(np.ceil(np.minimum(clearance, gap / 2 + 1)).astype(np.uint8))
    count, inner = int(basins.max()) + 1, basins.ravel()
    weights = np.minimum(clearance, gap / 2 + 1).ravel()
    sums = np.column_stack([np.bincount(inner, weights * rgb[..., n].ravel()) for n in range(3)])
    colours = (sums / np.bincount(inner, weights).clip(min=1)[:, None]).astype(np.float32)

    # A narrow basin is the inside of a line or a letter, unless a wide one has its colour.
    is_wide = np.bincount(basins[clearance > WIDEST_LINE * side / 2], minlength=count) > 0
    # Black lines are often much thicker than others.
    is_wide &= (colours.max(axis=1) > DARK) | np.isin(range(count), basins[clearance > WIDEST_LINE * side])
    is_fill = is_wide.copy()
    if is_wide.any():
        is_fill |= np.less(KDTree(to_yuv(colours[is_wide])).query(to_yuv(colours))[0], SAME_COLOUR)
    is_fill &= is_wide | (colours.max(axis=1) > DARK)
    is_fill[0] = False

    reach = round(_SMALLEST_TEXTURE * side / 2)
    texture = pixels.opened(~is_wide[basins], reach)
    # A crowd of small provinces has no wide place either, but it has only the map's own colours.
    textures, _ = ndimage.label(texture)
    roomy = texture & (clearance > WIDEST_LINE * side / 4)
    odd = np.bincount(textures[roomy], ~is_fill[basins[roomy]], textures.max() + 1)
    texture &= (3 * odd >= np.bincount(textures[roomy], minlength=len(odd)))[textures]
    textures, found = ndimage.label(texture | (not is_fill.any()))
    is_fill[basins[texture]] = False
    labels = np.where(textures > 0, textures + count - 1, np.where(is_fill[basins], basins, 0))
    is_kept = np.append(is_fill, np.ones(found, dtype=bool))
    numbers = np.where(is_kept, np.cumsum(is_kept) - 1, -1).astype(np.int32)
    colours = np.vstack([colours, np.zeros((found, 3))])[is_kept].astype(np.float32)
    is_textured = np.arange(len(is_kept))[is_kept] >= count
    labels, clearance = fill_gaps(numbers[labels], -1), clearance * is_fill[basins]
    fills = colours.astype(np.uint8)[labels]
    is_far = pixels.largest_channel(np.maximum(rgb, fills) - np.minimum(rgb, fills)) > INK
    return Cells(rgb, edges, labels, clearance, colours, is_far & (clearance == 0), is_textured)


def has_marks(cells: Cells) -> bool:
    """Whether any ink stands apart from the edge of the page and the lines that reach it, as letters do."""
    return bool(clear_border(cells.edges, buffer_size=_FRAME).any())


def _basins(height: Pixels) -> Labels:
    """Label the ground round each peak from 1. The plateaus are left out of the flood, which is slow."""
    peaks = local_maxima(height, connectivity=1) & (height > 0)
    markers, _ = ndimage.label(peaks)
    slopes = (height > 0) & ~around(peaks, 1, np.minimum)
    return cast(Labels, np.maximum(markers, watershed(~height, markers, mask=slopes)))
