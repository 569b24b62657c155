"""Traces renderings of the shared maps and exports of our own, and prints how right and how fast.

python -m benchmarks.tracing [FOLDER]
"""

import io
import sys
import tempfile
import time
from collections.abc import Iterable, Iterator
from pathlib import Path
from statistics import fmean
from typing import Any, NamedTuple

from PIL import Image

from benchmarks.renderings import rendering, traced_score
from benchmarks.truth import SHARED_MAPS
from marchland.atlas.model import Map
from marchland.atlas.palette import THEMES
from marchland.formats import native
from marchland.formats.importing import import_map
from marchland.render.export.options import Options
from marchland.render.export.writing import export
from marchland.render.qt import start_headless

_STANDARD = Path(__file__).parents[1] / "maps" / "standard.svg"
_SAVINGS = {"PNG": ("png", {}), "JPEG, quality 75": ("jpg", {"quality": 75}), "GIF": ("gif", {})}
_COLUMNS = "provinces", "borders", "true prov", "true bord", "terrain", "CPU s"


class _Case(NamedTuple):
    name: str
    image: Image.Image
    shapes: Map
    truth: Path | None


def main() -> None:
    maps = Path(sys.argv[1]) if len(sys.argv) > 1 else SHARED_MAPS
    if not (flat := [*_rendered(maps, "diplomacy"), *_rendered(maps, "jdip")]):
        sys.exit(f"{maps}: holds no diplomacy-* or jdip-* map")
    for title, (suffix, settings) in _SAVINGS.items():
        _table(title, flat, suffix, settings)
    _table("godip, PNG", _rendered(maps, "godip"), "png", {})
    _table("our exports, PNG", _exported(), "png", {})


def _rendered(maps: Path, kind: str) -> Iterator[_Case]:
    for path in sorted(maps.glob(f"{kind}-*/map.svg")):
        yield _Case(path.parent.name, rendering(path, 2000), import_map([path]).map, path.parent)


def _exported() -> Iterator[_Case]:
    start_headless()
    map = native.loads(_STANDARD.read_bytes(), _STANDARD.name)
    for theme in THEMES:
        image = Image.open(io.BytesIO(export(map, None, Options(theme=theme))))
        yield _Case(f"standard, {theme}", image, map, None)


def _table(title: str, cases: Iterable[_Case], suffix: str, settings: dict[str, Any]) -> None:
    print(f"\n{title:24}{''.join(f'{column:>11}' for column in _COLUMNS)}")
    rows = []
    with tempfile.TemporaryDirectory() as scratch:
        for name, image, shapes, truth in cases:
            image.save(path := Path(scratch) / f"map.{suffix}", **settings)
            start = time.process_time()
            map = import_map([path]).map
            seconds = time.process_time() - start
            rows.append([*traced_score(map, shapes, truth).figures, seconds])
            _print(name, rows[-1])
    if rows:
        _print("mean", [fmean(column) for column in zip(*rows, strict=True)])


def _print(label: str, figures: list[float]) -> None:
    print(f"{label:24}{''.join(f'{figure:11.3f}' for figure in figures[:-1])}{figures[-1]:11.1f}", flush=True)


if __name__ == "__main__":
    main()
