"""SVG's and CSS's transforms, as 3 by 3 matrices."""

import math
import re

import numpy as np
import svgelements
from numpy.typing import ArrayLike, NDArray

from marchland.formats.svg.styles import Style
from marchland.formats.svg.values import FONT_SIZE, MAX_NUMBER, NUMBER, length

Matrix = NDArray[np.float64]
Box = tuple[float, float, float, float]
"""x, y, width and height."""

_FUNCTION = re.compile(r"\b(\w++)\s*+\(([^()]*+)\)")
_ARGUMENT = re.compile(rf"{NUMBER}[a-z%]*")
_DEGREES = {"rad": 180 / math.pi, "grad": 0.9, "turn": 360}
_SIDES = {"left": "0%", "top": "0%", "center": "50%", "right": "100%", "bottom": "100%"}


def shift(x: float, y: float) -> Matrix:
    return np.array([[1, 0, x], [0, 1, y], [0, 0, 1]], dtype=np.float64)


def transformed(points: ArrayLike, matrix: NDArray[np.floating]) -> NDArray[np.float64]:
    with np.errstate(all="ignore"):
        return np.asarray(np.asarray(points) @ matrix[:2, :2].T + matrix[:2, 2], dtype=np.float64)


def corners(box: Box) -> NDArray[np.float64]:
    return transformed([(0, 0), (1, 0), (1, 1), (0, 1), (0, 0)], onto(box))


def onto(box: Box) -> Matrix:
    """Return the transform from the unit square to a box."""
    x, y, width, height = box
    return np.array([[width, 0, x], [0, height, y], [0, 0, 1]], dtype=np.float64)


def attribute_transform(text: str | None) -> Matrix:
    if not text:
        return np.eye(3)
    try:
        m = svgelements.Matrix(text)
        matrix = np.array([[m.a, m.c, m.e], [m.b, m.d, m.f], [0, 0, 1]], dtype=np.float64)
    except (ArithmeticError, IndexError, TypeError, ValueError):
        return np.eye(3)  # As in a browser.
    return matrix if (np.abs(matrix) < MAX_NUMBER).all() else np.eye(3)


def css_transform(style: Style, attribute: str | None, box: Box) -> Matrix:
    """Return the transform that CSS properties give, about their origin in the reference box."""
    single = (f"{name}({style[name]})" for name in ("translate", "rotate", "scale") if name in style)
    functions = _FUNCTION.findall(" ".join([*single, style.get("transform", "")]).lower())
    em = length(style.get("font-size"), default=FONT_SIZE)
    listed = " ".join(_in_svg(name, _ARGUMENT.findall(values), box, em) for name, values in functions)
    matrix = attribute_transform(listed) @ attribute_transform(None if "transform" in style else attribute)
    x, y = position(style.get("transform-origin", "0 0"), box)
    return shift(x, y) @ matrix @ shift(-x, -y)


def position(text: str, box: Box) -> tuple[float, float]:
    """Return the point of a box that a value such as `center`, `top left` or `10px 50%` names."""
    first, second, *_ = *text.lower().split(), "center", "center"
    if first in ("top", "bottom") or second in ("left", "right"):
        first, second = second, first
    x, y = (length(_SIDES.get(word, word), side) for word, side in ((first, box[2]), (second, box[3])))
    return box[0] + x, box[1] + y


def _in_svg(name: str, values: list[str], box: Box, em: float) -> str:
    """Write a CSS transform function as the attribute would have it. The third dimension is dropped."""
    kind, axis = re.findall(r"(translate|scale|rotate|skew|matrix|)(.*)", name)[0]
    if not values or not kind:
        return ""
    if kind == "matrix":
        flat = [value for n, value in enumerate(values) if not axis or n in (0, 1, 4, 5, 12, 13)]
        return f"matrix({' '.join(flat)})"
    if kind == "rotate":
        angle = _degrees(values[-1] if axis else values[0])
        turned = math.cos(math.radians(angle))
        around = {"x": f"scale(1 {turned})", "y": f"scale({turned} 1)"}
        return around.get(axis, f"rotate({angle} {'' if axis else ' '.join(values[1:])})")
    still = "1" if kind == "scale" else "0"
    both = [*values, values[0] if kind == "scale" else still][:2]
    x, y = {"x": [values[0], still], "y": [still, values[0]], "z": [still, still]}.get(axis, both)
    if kind == "skew":
        return f"matrix(1 {math.tan(math.radians(_degrees(y)))} {math.tan(math.radians(_degrees(x)))} 1 0 0)"
    width, height = (1, 1) if kind == "scale" else box[2:]
    return f"{kind}({length(x, width, em=em)} {length(y, height, em=em)})"


def _degrees(angle: str) -> float:
    number = angle.rstrip("adegnrtu")
    return length(number) * _DEGREES.get(angle[len(number) :], 1)


def fitted(content: Box, viewport: Box, fit: str) -> Matrix:
    """Return the transform that puts a `viewBox` in a viewport, given `preserveAspectRatio`."""
    aspect = " ".join(fit.replace("defer", "").split()) or None
    return attribute_transform(svgelements.Viewbox.viewbox_transform(*viewport, *content, aspect))
