"""Imports every shared map, and prints how right and how fast. Arguments: [FOLDER]

Each is compared with the graph that its source keeps. The importer's thresholds were tuned on these maps.
"""

import sys
import time
from pathlib import Path
from statistics import fmean

from marchland.formats.importing import import_map
from marchland.mapmodel.derive import derive
from tools.benchmarks.truth import SHARED_MAPS, score


def _row(label: str, source: Path, truth: Path, by_name: bool = False) -> list[float]:
    wall, cpu = time.perf_counter(), time.process_time()
    map = import_map([source]).map
    board = derive(map)
    wall, cpu = time.perf_counter() - wall, time.process_time() - cpu
    found = score(board, truth, by_name)
    figures = [found.borders.f1, found.armies.f1, found.fleets.f1, found.terrain, found.centres.f1]
    points = sum(len(arc.points) for arc in map.arcs) / len(map.provinces)
    print(f"{label:24}{''.join(f'{figure:9.3f}' for figure in figures)}{points:9.0f}{cpu:9.1f}{wall:9.1f}")
    return figures


def _heading(title: str) -> None:
    columns = "borders", "armies", "fleets", "terrain", "centres", "points", "CPU s", "wall s"
    print(f"\n{title:24}{''.join(f'{column:>9}' for column in columns)}")


def main() -> None:
    maps = Path(sys.argv[1]) if len(sys.argv) > 1 else SHARED_MAPS
    folders = sorted(truth.parent for truth in maps.glob("*/truth.json"))
    if not folders:
        sys.exit(f"{maps}: no folder there has a truth.json")
    _heading("From the SVG alone")
    rows = [_row(folder.name, folder / "map.svg", folder) for folder in folders]
    print(f"{'mean':24}{''.join(f'{fmean(column):9.3f}' for column in zip(*rows, strict=True))}")
    if (drawing := maps / "drawings" / "diplomacygm-classic.svg").exists():
        _row(drawing.stem, drawing, maps / "diplomacy-standard", by_name=True)
    _heading("With the variant's files")
    for folder in folders:
        if any(folder.glob("*.map")) or any(folder.glob("*.xml")):
            _row(folder.name, folder, folder, by_name=True)


if __name__ == "__main__":
    main()
