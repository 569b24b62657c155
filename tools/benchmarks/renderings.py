"""Rendering the shared maps, and comparing what is traced from a rendering with the map's truth."""

import io
import json
from itertools import product
from typing import NamedTuple

import shapely
from lxml import etree
from PIL import Image

from marchland.board import Terrain, province_of
from marchland.formats import xmltree
from marchland.formats.svg.resvg_process import render_png
from marchland.formats.svg.shapes import Drawing
from marchland.importers.svg.colours import clean_copy
from marchland.mapmodel.derive import derive
from marchland.mapmodel.shapes import body, outline
from tools.benchmarks.truth import Comparison


def rendering(path, width):
    drawing = Drawing(xmltree.parse(path.read_bytes(), path.name), path.name)
    height = round(width * drawing.size[1] / drawing.size[0])
    png = render_png(etree.tostring(clean_copy(drawing), encoding="unicode"), width, height)
    clear = Image.open(io.BytesIO(png)).convert("RGBA")
    return Image.alpha_composite(Image.new("RGBA", clear.size, "white"), clear).convert("RGB")


class TracedScore(NamedTuple):
    provinces: Comparison
    borders: Comparison
    terrain: float

    @property
    def figures(self):
        """How much of the truth was found, how much of what was found is true, and terrain."""
        both = self.provinces, self.borders
        found = [len(each.found & each.true) / len(each.true) for each in both]
        return [*found, *(len(each.found & each.true) / len(each.found) for each in both), self.terrain]


def _own_truth(map):
    return {
        "provinces": {id: {"terrain": province.terrain.value} for id, province in map.provinces.items()},
        "army_edges": [[id, other] for id, others in derive(map).borders.items() for other in others],
        "fleet_edges": [],
    }


def traced_score(traced, shapes, folder=None):
    """A province is found if one traced province and its shape each cover more than half of the other."""
    truth = json.loads((folder / "truth.json").read_text(encoding="utf-8")) if folder else _own_truth(shapes)
    facts = {id: fact for id, fact in truth["provinces"].items() if fact["terrain"] != "impassable"}
    is_province = [
        id for id, province in traced.provinces.items() if province.terrain is not Terrain.IMPASSABLE
    ]
    outlines = [outline(traced, id) for id in is_province]
    tree, ids = shapely.STRtree(outlines), {id: f"?{id}" for id in is_province}
    # A picture may or may not show the water that a province takes in.
    for id, extent in product(sorted(facts.keys() & shapes.provinces.keys()), (body, outline)):
        shape = shapely.transform(extent(shapes, id), lambda xy: xy * traced.size[0] / shapes.size[0]).buffer(
            0
        )
        for near in tree.query(shape):
            if 2 * shape.intersection(outlines[near]).area > max(shape.area, outlines[near].area):
                ids[is_province[near]] = id
    edges = (sorted(map(province_of, edge)) for edge in truth["army_edges"] + truth["fleet_edges"])
    borders = derive(traced).borders
    right = [
        (traced.provinces[id].terrain is Terrain.SEA) == (facts[true]["terrain"] == "sea")
        for id, true in ids.items()
        if true in facts
    ]
    return TracedScore(
        Comparison(set(ids.values()), set(facts)),
        Comparison(
            {tuple(sorted((ids[a], ids[b]))) for a in ids for b in borders[a] if b in ids},
            {(a, b) for a, b in edges if a in facts and b in facts},
        ),
        sum(right) / len(right),
    )
