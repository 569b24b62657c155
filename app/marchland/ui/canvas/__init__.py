"""The map view that every mode shows, and what its tools are made of."""

from marchland.ui.canvas.highlight import highlight, pen
from marchland.ui.canvas.tool import Pointer, Tool
from marchland.ui.canvas.view import MapView

__all__ = ["MapView", "Pointer", "Tool", "highlight", "pen"]
