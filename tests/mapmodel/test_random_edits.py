"""Long seeded sequences of edits keep every promise of the map model."""

from dataclasses import replace

import pytest
import shapely

from marchland.formats import native
from marchland.mapmodel import borders, coasts, derive, edits, index, shapes
from marchland.mapmodel.build import blank
from marchland.mapmodel.check import check
from marchland.mapmodel.validate import validation_error
from tests.mapmodel.author import Author


def derived_from_scratch(map):
    """The board of the same map with nothing remembered."""
    for module in (index, shapes, borders, coasts, derive):
        for function in vars(module).values():
            getattr(function, "cache_clear", lambda: None)()
    index.index_of(frozenset())
    return derive.derive(replace(map))


@pytest.mark.parametrize("seed", range(6))
def test_long_edit_sequences_keep_the_map_whole(seed):
    author, history = Author(seed), [edits.add_power(blank((8000, 6000)), "Red")]
    saved = [native.dumps(history[0])]
    for step in range(150):
        try:
            map = author.edit(history[-1])
        except edits.EditRefused:
            continue
        history.append(map)
        board = derive.derive(map)
        assert validation_error(map) is None, step
        if len(history) % 10 == 0:
            pieces = list(shapes.shapes(map).values())
            assert shapely.is_valid(pieces).all()
            assert shapely.union_all(pieces).equals(shapely.box(0, 0, *map.size))
            assert sum(piece.area for piece in pieces) == pytest.approx(map.size[0] * map.size[1], abs=1)
            problems = check(map)
            assert derived_from_scratch(map) == board
            assert check(map) == problems
            saved.append(native.dumps(map))
            assert native.loads(saved[-1], "saved") == map
            assert native.dumps(native.loads(saved[-1], "saved")) == saved[-1]
    assert len(history) > 70
    # Undo is going back to an earlier map, which no later edit may have touched.
    assert [native.dumps(map) for map in (history[0], *history[9::10])] == saved
