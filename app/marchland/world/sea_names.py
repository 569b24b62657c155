"""Names for seas: after the waters that they cover, or their shores, or invented."""

import re
from collections.abc import Sequence

from shapely import Polygon

from marchland.world.bearings import BEARINGS, has_bearing, told_apart
from marchland.world.inventor import Inventor
from marchland.world.raster import Labels
from marchland.world.survey import Region

_WET = re.compile(r"\b(Bay|Coast|Gulf|Sea|Sound|Land)\b")


def sea_names(
    shapes: list[Polygon],
    waters: Sequence[Region],
    cover: Labels,
    shores: dict[str, Polygon],
    inventor: Inventor,
) -> list[str]:
    """A sea that shares its name with several others takes a new one from its shore, where it can."""
    names = [waters[row.argmax()].name if row.any() else "" for row in cover]
    # A gulf that lies whole in a sea names it better than the ocean of which that has a corner.
    for water, column in zip(waters, cover.T, strict=True):
        if len(column) and water.name not in names:
            i = int(column.argmax())
            if column[i] > 0.2 * cover[i].sum() and names.count(names[i]) > 1:
                names[i] = water.name
    free = {
        name: shore
        for name, shore in shores.items()
        if name.count(" ") < 2 and not has_bearing(name) and len(name) < 15 and not _WET.search(name)
    }
    for i in sorted(range(len(shapes)), key=lambda i: -_enclosure(shapes[i], shores)):
        bearers = names.count(names[i])
        takes_no_bearing = " of " in names[i] or has_bearing(names[i])
        if not names[i] or bearers > (1 if takes_no_bearing else 3):
            local = _local_name(shapes[i], free, shores, inventor, real=bool(waters))
            if not local and (not names[i] or bearers > len(BEARINGS)):
                forms = (
                    ("{} Deep", "{} Basin") if names[i] else ("{} Ocean", "{} Sea", "Sea of {}", "{} Deep")
                )
                local = inventor.choice(forms).format(inventor.word(shapes[i]))
            names[i] = local or names[i]
    return told_apart(names, shapes, taken=list(shores))


def _shore_length(sea: Polygon, shore: Polygon) -> float:
    return (sea.boundary & shore.boundary).length if sea.intersects(shore) else 0


def _enclosure(sea: Polygon, shores: dict[str, Polygon]) -> float:
    """The share of a sea's outline that is shore."""
    return sum(_shore_length(sea, shore) for shore in shores.values()) / sea.length


def _local_name(
    sea: Polygon, free: dict[str, Polygon], shores: dict[str, Polygon], inventor: Inventor, real: bool
) -> str:
    length, name = max(((_shore_length(sea, shore), name) for name, shore in free.items()), default=(0, ""))
    if not length:
        return ""
    del free[name]
    enclosed = _enclosure(sea, shores) > 0.6
    if real:  # A real place has an adjective, which "Ireland Sea" would lack.
        if (short := name.removesuffix(" Islands").removesuffix(" Island")) != name:
            return f"{short} {'Passage' if enclosed else 'Waters'}"
        return inventor.choice(("Gulf of {}", "Bay of {}") if enclosed else ("Coast of {}",)).format(name)
    forms = ("Gulf of {}", "Bay of {}", "{} Sound") if enclosed else ("{} Sea", "Sea of {}", "{} Coast")
    return inventor.choice(forms).format(name)
