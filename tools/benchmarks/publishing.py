"""Exporting for webDiplomacy and Diplicity, and importing the result. Times are CPU times."""

import tempfile
import time
from pathlib import Path

from marchland.board import Movement
from marchland.bundled import map_path
from marchland.exporters.export_map import FORMATS, save
from marchland.formats import native
from marchland.formats.importing import import_map
from marchland.mapmodel.derive import derive
from tools.benchmarks.synthetic import patchwork


def main() -> None:
    maps = {name: native.read(map_path(name)) for name in ("standard", "ww2-1931")}
    maps |= {f"{count} provinces": patchwork(count, points=40) for count in (100, 1000)}
    for name, map in maps.items():
        for format in ("webdiplomacy", "diplicity"):
            with tempfile.TemporaryDirectory() as folder:
                start = time.process_time()
                save(FORMATS[format].make(map), path := Path(folder, "Mine"))
                saved = time.process_time()
                back = derive(import_map(path).map)
                times = f"out {saved - start:.1f} s, back {time.process_time() - saved:.1f} s"
            same = all(back.links(way) == derive(map).links(way) for way in Movement)
            print(f"{name}, {format}: {times}, {'the same' if same else 'other'} links", flush=True)


if __name__ == "__main__":
    main()
