"""Traces renderings of the shared maps, and prints how right and how fast.

python -m benchmarks.tracing [FOLDER]
"""

import sys
import tempfile
import time
from pathlib import Path
from statistics import fmean

from marchland.formats.importing import import_map
from tests.formats.pictures import rendering, traced_score

_MAPS = Path(__file__).parents[2] / "shared" / "maps"
_SAVINGS = {"PNG": ("png", {}), "JPEG, quality 75": ("jpg", {"quality": 75}), "GIF": ("gif", {})}
_COLUMNS = "provinces", "borders", "true prov", "true bord", "terrain", "CPU s"


def main() -> None:
    maps = Path(sys.argv[1]) if len(sys.argv) > 1 else _MAPS
    folders = sorted(path.parent for kind in ("diplomacy", "jdip") for path in maps.glob(f"{kind}-*/map.svg"))
    if not folders:
        sys.exit(f"{maps}: holds no diplomacy-* or jdip-* map")
    sources = {
        folder: (rendering(folder / "map.svg", 2000), import_map([folder / "map.svg"]).map)
        for folder in folders
    }
    with tempfile.TemporaryDirectory() as scratch:
        for title, (suffix, settings) in _SAVINGS.items():
            print(f"\n{title:24}{''.join(f'{column:>11}' for column in _COLUMNS)}")
            rows = []
            for folder, (image, shapes) in sources.items():
                image.save(path := Path(scratch) / f"map.{suffix}", **settings)
                start = time.process_time()
                map = import_map([path]).map
                seconds = time.process_time() - start
                rows.append([*traced_score(map, shapes, folder).figures, seconds])
                _print(folder.name, rows[-1])
            _print("mean", [fmean(column) for column in zip(*rows, strict=True)])


def _print(label: str, figures: list[float]) -> None:
    print(f"{label:24}{''.join(f'{figure:11.3f}' for figure in figures[:-1])}{figures[-1]:11.1f}", flush=True)


if __name__ == "__main__":
    main()
