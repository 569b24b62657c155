"""From a map or a game to the bytes of a picture."""

from collections.abc import Callable, Iterator, Sequence
from typing import TypeVar

from marchland.atlas.model import Map
from marchland.errors import MarchlandError
from marchland.game import Session
from marchland.limits import ANIMATION_PIXELS, EXPORT_PIXELS, EXPORT_SIDE
from marchland.render.export import pdf, raster
from marchland.render.export.options import Format, Options
from marchland.render.export.plates import plates
from marchland.render.export.sheet import Sheet
from marchland.render.export.svg import svg
from marchland.render.lettering import lacking_letters

Progress = Callable[[int, int], object]
"""Told how many pages are done, and of how many, or 0 of 0 within one. It may raise, to stop the export."""

_T = TypeVar("_T")
_PRINTED_ARTWORK_WIDTH = 3000


def export(map: Map, session: Session | None, options: Options, progress: Progress | None = None) -> bytes:
    options.check()
    chosen = plates(map, session, options)
    check_size([Sheet(plate, options) for plate in chosen], options)
    sheets = [Sheet(plate, options, artwork_width(options)) for plate in chosen]
    if options.format is Format.PDF:
        pages = pdf.pages(sheets, options)
        return pdf.document(pages, _in_turn(pages, progress))
    if options.format is Format.GIF:
        return raster.animation(sheets, _in_turn(sheets, progress), options.width, options.seconds)
    if options.format is Format.SVG:
        return svg(sheets[0], options.width)
    return raster.picture(sheets[0], options.width, options.format, lambda: progress and progress(0, 0))


def font_note(map: Map) -> str:
    """What to tell the user if some of a map's names will come out as empty boxes."""
    names = [province.name for province in map.provinces.values()]
    lacking = lacking_letters([map.setup.title, *(power.name for power in map.setup.powers), *names])
    if not lacking:
        return ""
    listed = ", ".join(lacking[:3]) + (f" and {len(lacking) - 3} more" if lacking[3:] else "")
    return f"No font on this computer has the letters of {listed}; install one for that script, such as Noto."


def artwork_width(options: Options) -> int:
    return (
        _PRINTED_ARTWORK_WIDTH * max(options.poster, 1) if options.paper or options.poster else options.width
    )


def check_size(sheets: Sequence[Sheet], options: Options) -> None:
    width, height = options.width, max(sheet.height(options.width) for sheet in sheets)
    if options.paper or options.poster:
        return
    if height > EXPORT_SIDE or (width * height > EXPORT_PIXELS and not options.format.is_vector):
        raise MarchlandError(
            f"{width} × {height} pixels is over the limit "
            f"of {EXPORT_SIDE} a side and {EXPORT_PIXELS // 10**6} million in all"
        )
    if options.format is Format.GIF and width * height * len(sheets) > ANIMATION_PIXELS:
        raise MarchlandError(
            f"{len(sheets)} frames of {width} × {height} pixels are over the limit "
            f"of {ANIMATION_PIXELS // 10**6} million in all"
        )


def _in_turn(pages: Sequence[_T], progress: Progress | None) -> Iterator[_T]:
    for number, page in enumerate(pages):
        if progress:
            progress(number, len(pages))
        yield page
