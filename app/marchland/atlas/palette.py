"""The colours of each theme."""

from dataclasses import dataclass, fields, replace

from marchland.atlas.model import Look


@dataclass(frozen=True, slots=True)
class Palette:
    land: str
    sea: str
    scenery: str
    impassable: str
    shore: str
    border: str
    sea_border: str
    land_name: str
    sea_name: str
    arrow: str


THEMES = {
    "atlas": Palette(
        land="#f1e6cc",
        sea="#cfe0e3",
        scenery="#e3dccb",
        impassable="#d9d0bb",
        shore="#4f6a73",
        border="#5a4c3c",
        sea_border="#7f9ea8",
        land_name="#3a3026",
        sea_name="#3f6674",
        arrow="#b8322a",
    ),
}
COLOUR_NAMES = tuple(field.name for field in fields(Palette))


def palette_of(look: Look) -> Palette:
    changes = {name: colour for name, colour in look.colours.items() if name in COLOUR_NAMES}
    return replace(THEMES.get(look.theme, THEMES["atlas"]), **changes)
