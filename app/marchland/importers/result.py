"""The options and the result of an import."""

from dataclasses import dataclass, replace
from enum import StrEnum
from pathlib import Path
from typing import NamedTuple

from marchland.formats import native
from marchland.mapgen.inputs import GeneratorOptions
from marchland.mapmodel.check.import_guesses import as_imported
from marchland.mapmodel.model import ImportGuess, Map, Point, Projection
from marchland.mapmodel.shapes import on_grid
from marchland.overwriting import write_outputs

_ONE_PROVINCE_PER_FEATURE = GeneratorOptions(provinces=None)


class Source(StrEnum):
    SHAPES = "a drawing with shapes"
    LINES = "a line drawing"
    PICTURE = "a picture"
    VARIANT = "a variant's files"
    WEBDIPLOMACY = "a webDiplomacy variant"
    GEOJSON = "GeoJSON"


class Note(NamedTuple):
    """A warning about something that the importer had to guess, or could not import."""

    message: str
    provinces: tuple[str, ...] = ()
    at: Point | None = None
    line: tuple[Point, ...] = ()
    """A line to highlight in the preview."""
    until_named: bool = False
    """Whether it is about the provinces' names, so that renaming them settles it."""


@dataclass(frozen=True)
class ImportOptions:
    layers: tuple[str, ...] = ()
    """The names or ids of the layers that hold the provinces. If empty, the importer chooses."""
    tolerance: float | None = None
    """The widest gap to close, in the drawing's own units. If None, the importer chooses."""
    variant: str | None = None
    """Which variant to import, if the files hold several. If None, the first."""
    generator: GeneratorOptions = _ONE_PROVINCE_PER_FEATURE
    """How many provinces and powers to make from GeoJSON."""
    projection: Projection | None = None
    names: tuple[str, ...] = ()
    """The provinces' names, against which a picture's or a drawing's lettering is corrected."""
    names_picture: Path | None = None
    """A picture of the names alone, which fits over the picture of the map."""


@dataclass(frozen=True)
class Imported:
    map: Map
    notes: tuple[Note, ...] = ()
    options: ImportOptions = ImportOptions()
    """The options that were used, including those that the importer chose."""
    layers: tuple[str, ...] = ()
    """Every layer that could be chosen."""
    kind: Source = Source.SHAPES
    variants: tuple[str, ...] = ()
    """Every variant that could be chosen."""

    def with_notes_on_map(self) -> "Imported":
        """Put the notes on the map, where they are saved and are listed among its problems."""
        guesses = (
            ImportGuess(
                note.message,
                tuple(as_imported(self.map, id) for id in note.provinces if id in self.map.provinces),
                note.at and on_grid(note.at),
                tuple(on_grid(point) for point in note.line),
                note.until_named,
            )
            for note in self.notes
        )
        kept = tuple(dict.fromkeys((*self.map.import_guesses, *guesses)))
        return replace(self, map=replace(self.map, import_guesses=kept))

    def save(self, path: str | Path, *, force: bool = False) -> None:
        """Write the map. Replacing a file that holds anything else needs `force`."""
        write_outputs({Path(path): native.file_bytes(self.map, Path(path))}, force)
