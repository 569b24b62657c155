"""Loading the pictures that a variant's `drawMap` class names."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from marchland.errors import MarchlandError
from marchland.importers.input_files import InputFile
from marchland.importers.raster.image_file import MIN_SIDE, open_image
from marchland.importers.webdiplomacy.classes import Class, VariantClasses
from marchland.importers.webdiplomacy.values import Variables

_MOST_LAYERS = 8
_PAPER = 235
"""On the picture of names, a pixel with no channel darker than this is blank."""


@dataclass(frozen=True)
class Pictures:
    keys: NDArray[np.int32]
    """A number for each pixel's palette index, or for its indexes where several pictures share the map."""
    colours: NDArray[np.uint8]
    """Each key's red, green and blue on the first picture."""
    ink: NDArray[np.bool_]
    """What the picture of names covers. Many variants draw the borders of their seas there."""
    small_size: tuple[int, int] | None
    """The width and height of the small picture, if there is one."""


def load_pictures(classes: VariantClasses) -> Pictures:
    drawer = classes.replaced("drawMap")
    this = classes.properties_of(drawer) | {"smallmap": False}
    resources = classes.result(drawer, "resources", this)
    paths = {k: v for k, v in resources.items() if isinstance(v, str)} if isinstance(resources, dict) else {}
    loaded = list(dict.fromkeys(_named_pictures(classes, drawer, this)))
    own = f"variants/{classes.folder.name}/resources/"
    names = paths.get("names") or next((p for p in loaded if _is_names(p)), f"{own}mapNames.png")
    maps = [path for path in loaded if not _is_names(path)]
    first = paths.get("map") or next((p for p in maps if "/map" in p), f"{own}map.png")
    where = next((code.where for code in (*drawer.methods("resources"), *drawer.declarations)), classes.where)
    main = _image(file := classes.folder.require(first, where))
    if min(main.size) < MIN_SIDE:
        raise MarchlandError(f"{file.source}: {main.width} by {main.height} pixels are too few to hold a map")
    layers = [main]
    for path in maps:
        if path != first and len(layers) < _MOST_LAYERS and (other := classes.folder.find(path)):
            layers += [image for image in [_image(other)] if image.size == main.size]
    keys = _keys(layers)
    colours = np.zeros((keys.max() + 1, 3), np.uint8)
    colours[keys] = np.asarray(main.convert("RGB"))
    return Pictures(keys, colours, _ink(classes.folder.find(names), main.size), _small_size(classes))


def _small_size(classes: VariantClasses) -> tuple[int, int] | None:
    drawer = classes.replaced("drawMap")
    resources = classes.result(drawer, "resources", classes.properties_of(drawer) | {"smallmap": True})
    path = resources.get("map") if isinstance(resources, dict) else None
    file = classes.folder.find(path) if isinstance(path, str) else None
    return _image(file).size if file else None


def _named_pictures(classes: VariantClasses, drawer: Class, this: Variables) -> Iterator[str]:
    """The pictures that the class loads by itself. A palette holds 256 lands, so large maps have several."""
    for method in drawer.methods():
        for code in method.descendants("member_call_expression", "assignment_expression"):
            if code.kind == "assignment_expression":
                given = code.fields("right") if code.parts[0].text.endswith("mapNames") else []
            else:
                given = code.parts[-1].parts[:1] if code.field("name").text == "loadImage" else []
                given = [argument.parts[-1] for argument in given]
            paths = (classes.attempt(expression, classes.variables(this)) for expression in given)
            yield from (path for path in paths if isinstance(path, str))


def _is_names(path: str) -> bool:
    return "name" in path.rpartition("/")[2].lower()


def _image(file: InputFile) -> Image.Image:
    with open_image(file.read(), file.source) as image:
        return image.copy()


def _keys(layers: Sequence[Image.Image]) -> NDArray[np.int32]:
    keys = np.zeros(layers[0].size[::-1], np.int32)
    for layer in layers:
        if layer.mode == "P":
            both = keys * 256 + np.asarray(layer)
        else:
            packed = np.asarray(layer.convert("RGBA")).view(np.uint32)[..., 0]
            both = keys.astype(np.int64) << 32 | packed
        keys = np.searchsorted(np.unique(both), both).astype(np.int32)
    return keys


def _ink(names: InputFile | None, size: tuple[int, int]) -> NDArray[np.bool_]:
    if not names:
        return np.zeros(size[::-1], bool)
    # The site lays it over the map's top left corner, whatever its size.
    pixels = np.asarray(_image(names).convert("RGBA").crop((0, 0, *size)))
    darkest = np.minimum(np.minimum(pixels[..., 0], pixels[..., 1]), pixels[..., 2])
    ink: NDArray[np.bool_] = (darkest < _PAPER) & (pixels[..., 3] > 64)
    return ink
