"""Small files in the manner of drawing programs, hobby maps and GIS exports, and their boards."""

import json

import pytest

from marchland.board import Terrain
from marchland.formats.importing import import_map
from marchland.mapmodel.derive import derive


def found_in(board):
    names = {id: province.name for id, province in board.provinces.items()}
    seas = [p.name for p in board.provinces.values() if p.terrain is Terrain.SEA]
    lands = [p.name for p in board.provinces.values() if p.terrain not in (Terrain.SEA, Terrain.IMPASSABLE)]
    return {
        "lands": lands,
        "seas": seas,
        "named": list(names.values()),
        "count": len(names),
        "land_count": len(lands),
        "sea_count": len(seas),
        "borders": {frozenset((names[a], names[b])) for a, ends in board.borders.items() for b in ends},
        "army": [[start, end] for start, ends in board.army_links.items() for end in ends],
        "coasts": {p.name: sorted(p.coasts) for p in board.provinces.values()},
    }


@pytest.mark.parametrize("pattern", ["[a-g]*.svg", "hobby*.svg", "[i-z]*.svg", "*.geojson"])
def test_each_file_gives_the_board_that_it_shows(shared, pattern):
    folder, wrong = shared / "cases" / "drawings", []
    cases = map(json.loads, (folder / "expected.jsonl").read_text(encoding="utf-8").splitlines())
    cases = {path: case for case in cases if (path := folder / case.pop("file")).match(pattern)}
    for path, case in cases.items():
        found = found_in(derive(import_map(path).map))
        for key, expected in case.items():
            if key == "borders":
                is_right = found[key] == set(map(frozenset, expected))
            elif key == "coasts":
                is_right = all(found[key].get(name) == coasts for name, coasts in expected.items())
            elif isinstance(expected, list):
                is_right = all(each in found[key] for each in expected)
            else:
                is_right = found[key] == expected
            wrong += [] if is_right else [(path.name, key, found[key])]
    assert cases
    assert wrong == []
