"""Which parts of the still picture differ between two drawings."""

from PySide6.QtCore import QRectF

from marchland.render.drawing import Drawing


def changed_region(old: Drawing, new: Drawing) -> list[QRectF] | None:
    """Rectangles outside which `paint_still` gives the same for both; None where all of it may differ."""
    same = old.map is new.map and old.artwork == new.artwork
    a, b = old.scene, new.scene
    return [] if same and (a.owners, a.names, a.faded) == (b.owners, b.names, b.faded) else None
