"""Balancing the maps that are named, or a lopsided standard one.

Its clock is this process's CPU time, so load does not matter.
"""

import os
import sys
import time
from pathlib import Path
from types import SimpleNamespace
from unittest.mock import patch

from marchland import lab
from marchland.bundled import map_path
from marchland.formats import native
from marchland.lab import balancing
from marchland.lab.changes import describe
from marchland.mapmodel import edits
from marchland.mapmodel.derive import derive
from marchland.mapmodel.model import Map


def lopsided() -> Map:
    """France also starts with Belgium and Spain, Turkey with Bulgaria, and Italy lacks Naples."""
    map = native.read(map_path("standard"))
    for id, power in (("BEL", "FRANCE"), ("SPA", "FRANCE"), ("BUL", "TURKEY")):
        map = edits.set_unit(edits.set_properties(map, [id], home=power), id, power, "A")
    return edits.remove_units(edits.set_properties(map, ["NAP"], home=None, owner=None), ["NAP"])


def measure(map: Map, seconds: float) -> balancing.Balance | None:
    with patch.object(balancing, "time", SimpleNamespace(monotonic=time.process_time)):
        found = balancing.balance(lab.TrialSettings(board := derive(map)), seconds=seconds, workers=0)
    print(f"{found.games} games in {seconds:.0f} s of CPU time")
    for proposal in found.proposals:
        print(*(describe(board, change) for change in proposal.changes), f"{proposal.after.spread:.2f}")
    print(*found.verdict)
    return found


def main() -> None:
    for map in [native.read(Path(name)) for name in sys.argv[1:]] or [lopsided()]:
        measure(map, float(os.environ.get("SECONDS_OF_CPU", 2 * balancing.SECONDS)))


if __name__ == "__main__":
    main()
