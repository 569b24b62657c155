"""Any tool, worked anyhow, leaves a whole map and a way back."""

import random

import pytest

from marchland.mapmodel import edits
from marchland.mapmodel.validate import validation_error
from tests.maps_by_hand import sketch

TOOLS = "VPPPDDKKBFMXTOHUCSAWEEQQ"
KEYS = [
    "1",
    "2",
    "3",
    "Shift+2",
    "Shift+N",
    "]",
    "Escape",
    "Delete",
    "Ctrl+M",
    "Ctrl+Shift+W",
    "Shift+R",
    ".",
]


def gesture(author, chance):
    def place():
        return tuple(chance.uniform(-0.02, 1.02) * side for side in author.map.size)

    def on_a_border():
        arc = chance.choice(sorted(author.map.arcs, key=lambda arc: arc.packed))
        return chance.choice(arc.points.tolist())

    def dropped():
        author.hold(on_a_border(), place())
        author.picture()
        author.keys("Escape")
        author.release(place())

    author.view.fit(glide=False)
    author.keys(chance.choice(TOOLS))
    chance.choice(
        [
            lambda: author.drag(place(), place(), place(), steps=2),
            lambda: author.drag(on_a_border(), place(), steps=2),
            lambda: author.click(place(), on_a_border()),
            lambda: author.keys(chance.choice(KEYS)),
            dropped,
        ]
    )()


@pytest.mark.parametrize("seed", range(2))
def test_random_gestures_keep_the_map_whole_and_can_all_be_undone(edit, seed):
    first = edits.add_power(sketch("n n n n \n A B C w \n D D E w \n s s s s"), "Red")
    author, chance = edit(first), random.Random(seed)
    for step in range(40):
        gesture(author, chance)
        assert validation_error(author.map) is None, step
    last = author.map
    assert last != first
    while author.document.undo_label:
        author.document.undo()
    assert author.map is first
    while author.document.redo_label:
        author.document.redo()
    assert author.map is last
