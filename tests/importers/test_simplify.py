import numpy as np
import shapely

from marchland.importers.coverage import simplify_lines


def test_many_lines_come_out_as_they_would_all_at_once():
    """Each bump is low enough to go, but every other one has a short line beneath it."""
    places = [(10 * (n % 40), 10 * (n // 40)) for n in range(1200)]
    bumps = [np.add([(0, 0), (4, 1), (8, 0)], place) for place in places]
    beneath = [np.add([(4, -0.5), (4, 0.5)], place) for place in places[::2]]
    lines = shapely.MultiLineString([*bumps, *beneath])
    plainer = simplify_lines(lines, 2)
    assert [len(line.coords) for line in plainer.geoms[:4].geoms] == [3, 2, 3, 2]
    assert plainer.equals_exact(shapely.simplify(lines, 2), 0)
