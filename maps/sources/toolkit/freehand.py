"""Lines through given points that look drawn by hand."""

import numpy as np
import shapely
from shapely import LineString

from marchland.mapgen.geometry import Floats, spline


def loop(points: Floats) -> Floats:
    """A `spline` through points that end where they began, with no corner there."""
    laps = spline(np.concatenate([points[:-1], points[:-1], points]))
    starts = np.flatnonzero((laps == points[0]).all(axis=1))
    return laps[starts[1] : starts[2] + 1]


def _noise(points: Floats, wavelength: float) -> Floats:
    """A smooth field of small steps, the same at the same place whoever asks."""
    turns = np.arange(1, 8)[:, None] * np.array([2.399963, 1.754878]) + wavelength
    pitch = 2 * np.pi / wavelength * (0.7 + 0.6 * (turns * 3.7 % 1))
    phase = points[:, 0, None, None] * np.cos(turns) + points[:, 1, None, None] * np.sin(turns)
    waves: Floats = np.sin(phase * pitch + turns * 17).mean(axis=1)
    return waves


def wandering(points: Floats, detail: float) -> Floats:
    """Ruled lines made to wander as a border does that follows hills and parishes."""
    fine = shapely.get_coordinates(shapely.segmentize(LineString(points), detail))
    for wavelength, height in ((64, 7), (29, 5.5), (13, 3)):
        fine = fine + _noise(fine, wavelength * detail) * height * detail
    return fine
