"""Choosing the layers that hold a drawing's provinces."""

import math
from collections.abc import Sequence
from statistics import fmean, median

import numpy as np
import shapely

from marchland.errors import MarchlandError
from marchland.importers.svg import naming
from marchland.importers.svg.layers import Layer
from marchland.importers.svg.pieces import Piece

_SAMPLES = 48
"""The points along each side of a layer at which layers are compared."""


def named_layers(layers: Sequence[Layer], names: Sequence[str], source: str) -> list[Layer]:
    """Return the layers with these names or ids, and the layers inside them."""
    chosen: set[Layer] = set()
    for name in names:
        found = {layer for layer in layers if _is_called(layer, name)}
        if not found:
            known = ", ".join(dict.fromkeys(layer.name for layer in layers[:20])) or "none"
            raise MarchlandError(f"{source}: no layer named {name!r} has shapes; those that do: {known}")
        chosen |= found
    return [layer for layer in layers if layer in chosen]


def _is_called(layer: Layer, name: str) -> bool:
    around = [node for node in layer.node.ancestors_or_self() if node.parent and not layer.is_hidden_part]
    names = [layer.name, *(Layer(node).name for node in around), *(node.element.get("id") for node in around)]
    return naming.key(name) in map(naming.key, filter(None, names))


def province_layers(layers: Sequence[Layer]) -> list[Layer]:
    """Choose the layer that looks most like provinces, and any others that complete it."""
    ranked = sorted((layer for layer in layers if layer.ground), key=_province_score, reverse=True)
    chosen = ranked[:1]
    # A hidden layer of named shapes may complete one that ranks below it.
    for layer in (*ranked[1:], *(layer for layer in ranked[1:] if layer.is_click_layer)):
        if layer not in chosen and _completes(layer, chosen):
            chosen.append(layer)
    return [layer for layer in layers if layer in chosen]


def _province_score(layer: Layer) -> float:
    """Score a layer. Provinces are many, and together they cover the page."""
    shares = [piece.share for piece in layer.ground]
    score = sum(map(math.sqrt, shares)) * min(1, sum(shares))
    filled = fmean(not piece.shapes[0].unfilled for piece in layer.ground)
    score *= (1 + filled) * (1 + layer.named) * (1 + layer.is_click_layer)
    if not layer.named and layer.invisible:
        score /= 2
    if layer.words & (naming.NOT_PROVINCES | naming.BACKGROUND | naming.IMPASSABLE):
        return score / 4
    return score * 2 if layer.words & naming.PROVINCES else score


def _completes(layer: Layer, chosen: list[Layer]) -> bool:
    first = chosen[0]
    if layer.words & (naming.NOT_PROVINCES | naming.BACKGROUND) or any(
        layer.repeats(other) for other in chosen
    ):
        return False
    taken = [piece for other in chosen for piece in other.ground]
    own = layer.ground
    box = _sampled_box(own)
    if layer.invisible != first.invisible:
        if not (layer.node is first.node or (layer.named and any(other.named for other in chosen))):
            return False
        # A program may keep the outlines of only some provinces out of sight, such as the seas.
        for_some = (layer if layer.invisible else first).words & (naming.WATER | naming.LAND)
        if not for_some:
            covered = _covered(own, box)
            return bool(2 * (covered & ~_covered(taken, box)).sum() > covered.sum())
    if layer.words & (naming.WATER | naming.LAND | naming.IMPASSABLE):
        return True
    usual = median(piece.share for piece in (taken if layer.named else first.ground))
    if max(piece.share for piece in own) < usual / 10:
        return False
    dry = [p for p in taken if not p.is_blue and not p.layer.words & naming.WATER]
    covered = _covered(own, box)
    # Seas may lie under the land and reach beyond it; land may lie on the seas, but not on other land.
    if all(piece.is_blue for piece in own):
        return bool((covered & ~_covered(taken, box)).sum() >= covered.sum() / 5)
    return bool((covered & _covered(dry, box)).sum() <= covered.sum() / 4)


def _sampled_box(pieces: Sequence[Piece]) -> np.ndarray:
    """Return the two corners of the part of the page that some pieces lie in."""
    corners = shapely.total_bounds([piece.extent for piece in pieces]).reshape(2, 2)
    return np.asarray(corners.clip(0, pieces[0].node.drawing.size))


def _covered(pieces: Sequence[Piece], box: np.ndarray) -> np.ndarray:
    steps = box[0] + np.outer((np.arange(_SAMPLES) + 0.5) / _SAMPLES, box[1] - box[0])
    places = np.stack(np.meshgrid(*steps.T), axis=-1).reshape(-1, 2)
    samples = shapely.get_parts(shapely.multipoints(places))
    covered = np.zeros(len(samples), dtype=bool)
    if pieces:
        covered[shapely.STRtree(samples).query([piece.area for piece in pieces], "contains")[1]] = True
    return covered
