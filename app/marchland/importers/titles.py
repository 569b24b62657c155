"""Choosing the title of an imported map."""

import re
from dataclasses import replace
from pathlib import Path

from marchland import limits
from marchland.mapmodel.model import Map

_SAY_NOTHING = frozenset(
    re.findall(
        r"\w+",
        """map maps smallmap largemap basemap board karte carte mapa mappa kaart names small large big blank
        untitled unnamed new final copy of v version drawing zeichnung dessin image images img picture
        photo scan screenshot export exports output out layer artboard page frame group asset assets document
        documents background bg paper data features variant variants svg png jpg geojson json resources
        files pictures src source downloads desktop tmp temp home users""",
    )
)
_FOLDERS = 3


def is_meant(title: str) -> bool:
    """Whether a title says which map this is, as `map`, `Untitled-1` and `mapNames` do not."""
    words = re.findall(r"[^\W\d_]+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", title).lower())
    return not _SAY_NOTHING.issuperset(words) if words else bool(re.search(r"\d{3}", title))


def titled(map: Map, path: Path) -> Map:
    """If a map's title says nothing, take the name of the nearest folder that does."""
    path, home = path.absolute(), Path.home()
    near = (each for each in (path, *path.parents[:_FOLDERS]) if not home.is_relative_to(each))
    names = (map.setup.title, *(each.stem if each.is_file() else each.name for each in near))
    title = next(filter(is_meant, names), "Untitled")
    return replace(map, setup=replace(map.setup, title=title[: limits.NAME_LENGTH]))
