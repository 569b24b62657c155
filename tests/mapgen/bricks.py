import json

import shapely
from shapely.geometry import mapping

NAMES = ("Ash", "Birch", "Cedar", "Elm", "Fir", "Hazel")


def bricks(folder, x, y, side):
    """A GeoJSON file of two rows of three squares, the upper row set half a square to the east."""
    features = []
    for n, name in enumerate(NAMES):
        left, bottom = x + side * (n % 3 + n // 3 / 2), y + side * (n // 3)
        geometry = mapping(shapely.box(left, bottom, left + side, bottom + side))
        features.append(
            {"type": "Feature", "properties": {"code": f"X{n}", "NOM": name}, "geometry": geometry}
        )
    path = folder / "bricks.geojson"
    path.write_text(json.dumps({"type": "FeatureCollection", "features": features}))
    return path
