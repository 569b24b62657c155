"""How long it takes to make a map, how many problems it has, and how fair its opening is.

python -m tools.benchmarks.world [SEEDS]
"""

import sys
import time
from collections.abc import Callable
from functools import partial

from marchland.mapgen.earth import earth_geography
from marchland.mapgen.generator import generate_map
from marchland.mapgen.inputs import GeneratorOptions, Geography
from marchland.mapgen.random_land import random_geography
from marchland.mapmodel.check import check
from marchland.mapmodel.derive import derive
from marchland.mapmodel.model import Map

FRAMES = {
    "Europe": (-11, 34, 42, 66),
    "Japan": (128, 30, 147, 46),
    "Caribbean": (-92, 7, -58, 28),
    "Africa": (-20, -36, 53, 38),
    "Bering Sea": (160, 50, -150, 72),
    "Central Asia": (60, 40, 100, 54),
    "open Pacific": (-140, -55, -110, -40),
    "whole world": (-169, -58, 191, 78),
}


def _near_neutrals(map: Map) -> list[int]:
    """For each power, the neutral centres within two borders of a home."""
    board, counts = derive(map), []
    for power in board.powers:
        near = {id for id in board.centres if board.provinces[id].home == power}
        for _ in range(2):
            near = near.union(*(board.borders[id] for id in near))
        counts.append(sum(id in near and not board.provinces[id].owner for id in board.centres))
    return counts


def _report(name: str, geography: Callable[[], Geography], seed: int) -> None:
    start = time.process_time()
    map = generate_map(geography(), GeneratorOptions(seed=seed)).map
    seconds, near = time.process_time() - start, _near_neutrals(map)
    print(
        f"{name:13} seed {seed}: {seconds:4.1f} s of CPU, {len(derive(map).army_links)} on land, "
        f"{min(near)} to {max(near)} near neutrals, problems: {[problem.code for problem in check(map)]}",
        flush=True,
    )


def main(seeds: int = 1) -> None:
    for seed in range(1, seeds + 1):
        for name, frame in FRAMES.items():
            _report(name, partial(earth_geography, frame), seed)
        _report("invented", partial(random_geography, seed), seed)


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
