"""Stalemate lines on the standard map, and on WW2-1931 with and without planes."""

import sys

from marchland.bundled import map_path
from marchland.formats import native
from marchland.lab import lines
from marchland.mapmodel.derive import derive

_SEARCHES = {"standard": ("standard", ""), "planes": ("ww2-1931", ""), "no-planes": ("ww2-1931", "PQ")}


def main() -> None:
    for search in sys.argv[1:] or _SEARCHES:
        name, without = _SEARCHES[search]
        found = lines.find_stalemates(derive(native.read(map_path(name))), without=[*without])
        print(f"{search}: {found.searches} of {found.planned} searches.", *found.verdict)
        for line in found.lines:
            print(" ", lines.line_summary(found.board, line))


if __name__ == "__main__":
    main()
