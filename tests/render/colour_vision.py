"""How far apart colours look, to full sight and under red-green blindness."""

from itertools import combinations

import numpy as np
from PySide6.QtGui import QColor

# Machado, Oliveira and Fernandes (2009), at full severity, on linear RGB.
EYES = {
    "full sight": np.eye(3),
    "protanopia": np.array([[0.152, 1.053, -0.205], [0.115, 0.786, 0.099], [-0.004, -0.048, 1.052]]),
    "deuteranopia": np.array([[0.367, 0.861, -0.228], [0.280, 0.673, 0.047], [-0.012, 0.043, 0.969]]),
}
_TO_XYZ = np.array([[0.434, 0.376, 0.190], [0.213, 0.715, 0.072], [0.018, 0.109, 0.873]])


def seen(colour, eye):
    """In CIELAB."""
    linear = np.array(QColor(colour).getRgbF()[:3]) ** 2.2
    x, y, z = np.cbrt(_TO_XYZ @ np.clip(EYES[eye] @ linear, 0, 1))
    return np.array([116 * y - 16, 500 * (x - y), 200 * (y - z)])


def too_alike(colours, least, pairs=None):
    """The pairs of keys, of all or of those given, whose colours some eye sees less than `least` apart."""
    return {
        (a, b, eye): round(float(gap), 1)
        for a, b in pairs or combinations(colours, 2)
        for eye in EYES
        if (gap := np.linalg.norm(seen(colours[a], eye) - seen(colours[b], eye))) < least
    }
