import io
from dataclasses import replace

import pytest
from PIL import Image

from marchland.errors import MarchlandError
from marchland.mapmodel.model import Artwork
from marchland.render.artwork import render_artwork, visible_artwork
from marchland.render.drawing import Drawing, opening_scene
from tests.render.pixels import array, at, differing, still
from tests.render.sample import SIZE, sample


def drawn(body):
    data = f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 12 8">{body}</svg>'
    return Artwork("art", data.encode(), "image/svg+xml", (0, 0, *SIZE))


def photograph(colour="magenta"):
    file = io.BytesIO()
    Image.new("RGB", (12, 8), colour).save(file, "PNG")
    return Artwork("photo", file.getvalue(), "image/png", (0, 0, *SIZE))


def test_a_drawing_is_rendered_without_the_files_that_it_points_to(tmp_path):
    (tmp_path / "other.png").write_bytes(photograph().data)
    layer = drawn(
        f'<rect width="12" height="8" fill="lime"/><image width="12" height="8" href="{tmp_path}/other.png"/>'
    )
    pixels = array(render_artwork(layer, 60))
    assert pixels.shape == (40, 60, 4)
    assert pixels[20, 30].tolist() == [0, 255, 0, 255]


@pytest.mark.parametrize(
    "layer", [drawn("<g>"), replace(photograph(), data=b"\x89PNG"), replace(drawn(""), data=b"<a/>")]
)
def test_broken_artwork_is_refused_by_name(layer):
    with pytest.raises(MarchlandError, match=f'^artwork "{layer.name}": [^\n]*$'):
        render_artwork(layer, 50)


def test_borders_and_owners_show_through_half_opaque_artwork():
    layer = replace(photograph("gray"), opacity=0.5)
    map, images = sample(artwork=(layer,)), {layer: render_artwork(layer, 50)}
    bare, owned = still(Drawing(map, None, images)), still(Drawing(map, opening_scene(map), images))
    assert differing(at(bare, (600, 600)), at(still(Drawing(map)), (600, 600)))
    assert differing(at(bare, (3600, 2400)), at(owned, (3600, 2400)))
    assert differing(at(bare, (6500, 5500)), at(bare, (6300, 5500)))


@pytest.mark.parametrize("above", [False, True])
def test_full_opacity_hides_sea_and_owned_land_and_only_a_picture_above_hides_borders(above):
    layer = replace(photograph("gray"), above=above)
    map = sample(artwork=(layer,))
    pixels = still(Drawing(map, opening_scene(map), {layer: render_artwork(layer, 50)}))
    assert at(pixels, (600, 600)).tolist() == at(pixels, (3600, 2400)).tolist() == [128, 128, 128, 255]
    assert differing(at(pixels, (6500, 5500)), at(pixels, (6300, 5500))) != above


def test_a_picture_to_trace_is_for_the_editor_alone():
    map = sample(artwork=(replace(photograph(), reference=True), replace(photograph(), visible=False)))
    assert visible_artwork(map) == ()
    assert visible_artwork(map, references=True) == map.artwork[:1]
