"""Seeded edits of every kind."""

import math
import random

from marchland.board import Terrain
from marchland.mapmodel import edits, shapes
from marchland.mapmodel.index import sorted_arcs
from marchland.mapmodel.model import LAKE, SCENERY, Ground


class Author:
    """Makes any edit at all, anywhere."""

    def __init__(self, seed):
        self.random = random.Random(seed)

    def place(self, map):
        return tuple(self.random.uniform(-0.05, 1.05) * side for side in map.size)

    def blob(self, map):
        (x, y), radius = self.place(map), self.random.uniform(0.03, 0.25) * map.size[1]
        radii = [radius * self.random.uniform(0.5, 1.2) for _ in range(9)]
        return edits.area_within(
            [(x + r * math.cos(i * 0.7), y + r * math.sin(i * 0.7)) for i, r in enumerate(radii)]
        )

    def stroke(self, map):
        return [self.place(map) for _ in range(self.random.randint(2, 4))]

    def edit(self, map):
        pick = self.random.choice
        ids, arcs = sorted(map.provinces), sorted_arcs(map.arcs)
        if not ids:
            return edits.draw_province(map, self.blob(map))
        id, arc, over = pick(ids), pick(arcs), pick(list(edits.Over))
        point, pair = tuple(pick(arc.points.tolist())), (arc.left.province, arc.right.province)
        nudged = tuple(value + self.random.uniform(-300, 300) for value in point)
        things = [*map.canals, *map.straits, *map.arrows, *map.barriers]
        return pick(
            [
                lambda: edits.draw_province(map, self.blob(map)),
                lambda: edits.draw_province(map, self.blob(map), pick([Terrain.LAND, Terrain.SEA]), over),
                lambda: edits.paint(map, self.blob(map), pick([Ground(id), SCENERY, LAKE]), over),
                lambda: edits.push(map, Ground(id), self.stroke(map)[:2], 150, over),
                lambda: edits.extend_outline(map, id, self.blob(map)),
                lambda: edits.knife(map, self.stroke(map)[:2], over),
                lambda: edits.merge(map, [id, pick(ids)]),
                lambda: edits.delete(map, [id]),
                lambda: edits.erase_part(map, self.place(map)),
                lambda: edits.move_point(map, point, nudged, pick([0, 500])),
                lambda: edits.move_point(map, arc.ends[0], self.place(map)),
                lambda: edits.add_point(map, arc, shapes.on_grid(nudged)),
                lambda: edits.remove_point(map, point),
                lambda: edits.remove_point(map, arc.ends[1]),
                lambda: pick([edits.smooth, edits.simplify, edits.roughen])(map, [arc, pick(arcs)]),
                lambda: edits.set_terrain(map, [id], pick(list(Terrain))),
                lambda: edits.set_name(map, id, pick(["Serbia", "Siberia", '<b>&"x"</b>', "Москва"])),
                lambda: edits.set_properties(map, [id], home="RED"),
                lambda: edits.set_unit(map, id, "RED", pick("AF")),
                lambda: edits.add_canal(map, self.stroke(map)),
                lambda: edits.add_strait(map, *pair),
                lambda: edits.add_barrier(map, *pair, armies=pick([True, False])),
                lambda: edits.add_arrow(map, self.stroke(map), one_way=pick([True, False])),
                lambda: edits.remove_crossing(map, pick(things)) if things else map,
                lambda: pick(
                    [
                        lambda: edits.set_wraps(map, not map.wraps),
                        lambda: edits.resize_page(map, (pick([7000, 8500]), 6000), (pick([-200, 300]), 0)),
                    ]
                )(),
            ]
        )()
