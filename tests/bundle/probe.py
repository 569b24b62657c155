"""Runs inside the bundle, to show that trimming took nothing that Marchland needs."""

import importlib
import io
import pkgutil
import sys
from pathlib import Path

import pyproj
import pyqtgraph
from PIL import Image, ImageDraw

import marchland
from marchland.cli import main
from marchland.render.qt import start_headless

start_headless()
for module in pkgutil.walk_packages(marchland.__path__, "marchland."):
    if not module.name.endswith("__main__"):
        importlib.import_module(module.name)

# Every import statement of the source, including those that run only inside a function.
importlib.import_module("all_imports")

chart = pyqtgraph.PlotWidget()
chart.plot([1, 3, 2], symbol="o")
assert not chart.grab().isNull()
assert pyproj.Proj(proj="laea", lat_0=50, lon_0=10, R=1)(10, 50) == (0, 0)

picture = Image.new("RGB", (400, 300), "lightblue")
for left, colour in ((50, "wheat"), (150, "salmon"), (250, "palegreen")):
    ImageDraw.Draw(picture).rectangle((left, 60, left + 100, 240), colour, "black", 2)
for kind in ("JPEG", "WEBP", "GIF", "TIFF"):
    picture.save(io.BytesIO(), kind)
picture.save("picture.png")
try:
    main(["import", "picture.png", "-o", "traced.svg"])
finally:
    inside = Path(sys.executable).parent
    print([path for path in sys.path if not Path(path).is_relative_to(inside)])
