"""The options of an export, shared by the command and the dialog."""

from dataclasses import dataclass
from enum import StrEnum

from marchland.errors import MarchlandError
from marchland.game import PUBLIC
from marchland.limits import EXPORT_SIDE, POSTER_COLUMNS
from marchland.mapmodel.decorations import Labels

ANIMATION_WIDTH = 1200
MIN_WIDTH = 64
SECONDS = (0.1, 60.0)


class Format(StrEnum):
    PNG = "png"
    JPEG = "jpeg"
    WEBP = "webp"
    SVG = "svg"
    PDF = "pdf"
    GIF = "gif"

    @property
    def suffix(self) -> str:
        return ".jpg" if self is Format.JPEG else f".{self}"

    @property
    def is_vector(self) -> bool:
        return self in (Format.SVG, Format.PDF)

    @property
    def has_pages(self) -> bool:
        return self in (Format.GIF, Format.PDF)


class Content(StrEnum):
    MAP = "map"
    """No units, and of the owners only the opening frontiers and homes."""
    POSITION = "position"
    ORDERS = "orders"
    RESULTS = "results"
    """For a phase that is not yet resolved, its orders."""


class Paper(StrEnum):
    A4 = "a4"
    A3 = "a3"
    LETTER = "letter"
    TABLOID = "tabloid"


@dataclass(frozen=True, slots=True)
class Options:
    format: Format = Format.PNG
    width: int = 2000
    """The width of the whole picture, in pixels. A PDF with no `paper` has 96 to the inch."""
    content: Content = Content.RESULTS
    phase: str | None = None
    """None for the current phase."""
    whole_game: bool = False
    viewer: str = PUBLIC
    heading: bool = False
    title: str = ""
    """For the heading, in place of the map's own."""
    legend: bool = False
    report: bool = False
    """Add a resolved phase's report under the map, or else the viewer's notes."""
    theme: str | None = None
    """A theme to use instead of the map's own."""
    labels: Labels | None = None
    """Names, abbreviations or both, instead of what the map has."""
    paper: Paper | None = None
    poster: int = 0
    """How many pages wide a poster is, or 0 for none."""
    seconds: float = 1.5
    """How long each frame of an animation lasts."""
    preview: bool = False
    """In the current phase, show the results that the viewer's orders would have."""

    def check(self) -> None:
        if not MIN_WIDTH <= self.width <= EXPORT_SIDE:
            raise MarchlandError(
                f"the width must be from {MIN_WIDTH} to {EXPORT_SIDE} pixels, not {self.width}"
            )
        if self.whole_game and not self.format.has_pages:
            raise MarchlandError("a whole game needs a GIF or a PDF")
        if self.whole_game and (self.phase or self.poster):
            raise MarchlandError(f"a whole game cannot be {'one phase' if self.phase else 'a poster'} too")
        if (self.poster or self.paper) and self.format is not Format.PDF:
            raise MarchlandError("a poster or a size of paper needs a PDF")
        if not 0 <= self.poster <= POSTER_COLUMNS:
            raise MarchlandError(f"a poster is from 1 to {POSTER_COLUMNS} pages wide, not {self.poster}")
        if not SECONDS[0] <= self.seconds <= SECONDS[1]:
            raise MarchlandError(f"a frame lasts from {SECONDS[0]:g} to {SECONDS[1]:g} seconds")


def format_named(name: str) -> Format | None:
    """The format that a name or a suffix stands for, in any case."""
    name = name.lower().removeprefix(".")
    return next((format for format in Format if name in (format, format.suffix[1:])), None)
