"""A map whose arrows show only at the pointer."""

from dataclasses import replace

from marchland.formats.importing import import_map
from marchland.mapmodel.model import Arrow
from marchland.render.drawing import Drawing, opening_scene
from tests.importers.webdiplomacy_folders import woods


def test_no_part_of_a_hidden_arrow_is_in_the_still_picture(qapp, tmp_path):
    def picture(map):
        return Drawing(map, opening_scene(map)).image(400)

    bare = import_map(woods(tmp_path)).map
    ends = [(x, y) for x in range(200, 1300, 200) for y in range(1600, 2400, 100)]
    shown = replace(bare, arrows=tuple(Arrow("CED", "DAL", ((3300, 900), end)) for end in ends))
    assert picture(shown) != picture(bare)
    assert picture(replace(shown, look=replace(bare.look, hide_arrows=True))) == picture(bare)
