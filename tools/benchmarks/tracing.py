"""Traces renderings of the shared maps and exports of our own, and prints how right and how fast.

python -m tools.benchmarks.tracing [MAP|THEME]...

Links that no picture shows count as missed. The tracer's thresholds were tuned on these pictures.
"""

import io
import sys
import tempfile
import time
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from pathlib import Path
from statistics import fmean
from typing import Any

from PIL import Image

from marchland.formats import native
from marchland.formats.importing import import_map
from marchland.mapmodel.model import Map
from marchland.mapmodel.palette import THEMES
from marchland.render.export.options import Options
from marchland.render.export.pictures import export
from marchland.render.qt import start_headless
from tools.benchmarks.renderings import rendering, traced_score
from tools.benchmarks.truth import SHARED_MAPS

_STANDARD = Path(__file__).parents[2] / "maps" / "standard.svg"
_SAVINGS = {"PNG": ("png", {}), "JPEG, quality 75": ("jpg", {"quality": 75}), "GIF": ("gif", {})}
_COLUMNS = "provinces", "borders", "true prov", "true bord", "terrain", "CPU s"
_WIDTH = 2000

Rows = dict[str, list[float]]
"""One picture's figures, by the title of their table."""


def main() -> None:
    folders = sorted(truth.parent for truth in SHARED_MAPS.glob("*/truth.json"))
    if not folders:
        sys.exit(f"{SHARED_MAPS}: no folder there has a truth.json")
    jobs = {folder.name: partial(_rendered, folder) for folder in folders}
    jobs |= {theme: partial(_exported, theme) for theme in THEMES}
    if unknown := set(sys.argv[1:]) - jobs.keys():
        sys.exit(f"No map or theme {', '.join(sorted(unknown))}. There are: {', '.join(jobs)}.")
    tables: dict[str, Rows] = {}
    with ProcessPoolExecutor() as pool:
        for name, work in [(name, pool.submit(jobs[name])) for name in sys.argv[1:] or jobs]:
            for title, figures in work.result().items():
                tables.setdefault(title, {})[name] = figures
    for title, rows in tables.items():
        print(f"\n{title:24}{''.join(f'{column:>11}' for column in _COLUMNS)}")
        rows["mean"] = [fmean(column) for column in zip(*rows.values(), strict=True)]
        for name, (*shares, seconds) in rows.items():
            print(f"{name:24}{''.join(f'{share:11.3f}' for share in shares)}{seconds:11.1f}")


def _rendered(folder: Path) -> Rows:
    image, shapes = rendering(folder / "map.svg", _WIDTH), import_map([folder / "map.svg"]).map
    savings = {"godip, PNG": _SAVINGS["PNG"]} if folder.name.startswith("godip") else _SAVINGS
    return {title: _traced(image, shapes, folder, *saving) for title, saving in savings.items()}


def _exported(theme: str) -> Rows:
    start_headless()
    map = native.loads(_STANDARD.read_bytes(), _STANDARD.name)
    image = Image.open(io.BytesIO(export(map, None, Options(theme=theme))))
    return {"our exports, PNG": _traced(image, map, None, *_SAVINGS["PNG"])}


def _traced(
    image: Image.Image, shapes: Map, truth: Path | None, suffix: str, settings: dict[str, Any]
) -> list[float]:
    with tempfile.TemporaryDirectory() as scratch:
        image.save(path := Path(scratch) / f"map.{suffix}", **settings)
        start = time.process_time()
        map = import_map([path]).map
        seconds = time.process_time() - start
    return [*traced_score(map, shapes, truth).figures, seconds]


if __name__ == "__main__":
    main()
