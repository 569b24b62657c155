"""Exporting a map or a game as the bytes of a picture file."""

from collections.abc import Callable, Iterator, Sequence
from typing import TypeVar

from marchland.errors import MarchlandError
from marchland.game.session import Session
from marchland.limits import ANIMATION_PIXELS, EXPORT_PIXELS, EXPORT_SIDE
from marchland.mapmodel.model import Map
from marchland.render.export import pdf, raster
from marchland.render.export.layout import PageLayout
from marchland.render.export.options import Format, Options
from marchland.render.export.scenes import select_scenes
from marchland.render.export.svg import svg
from marchland.render.text import lacking_letters
from marchland.wording import counted, first_few

Progress = Callable[[int, int], object]
"""Told how many pages are done, and of how many, or 0 of 0 within one. It may raise, to stop the export."""

_T = TypeVar("_T")
_PRINTED_ARTWORK_WIDTH = 3000


def export(map: Map, session: Session | None, options: Options, progress: Progress | None = None) -> bytes:
    """Draw what `options.viewer` may see, which by default is only what is public."""
    options.check()
    chosen = select_scenes(map, session, options)
    check_size([PageLayout(captioned, options) for captioned in chosen], options)
    layouts = [PageLayout(captioned, options, artwork_width(options)) for captioned in chosen]
    if options.format is Format.PDF:
        pages = pdf.pages(layouts, options)
        return pdf.document(pages, _with_progress(pages, progress))
    if options.format is Format.GIF:
        return raster.animation(layouts, _with_progress(layouts, progress), options.width, options.seconds)
    if options.format is Format.SVG:
        return svg(layouts[0], options.width)
    return raster.picture(layouts[0], options.width, options.format, lambda: progress and progress(0, 0))


def omissions(map: Map) -> list[str]:
    """A warning for each part of the map that its pictures cannot show."""
    warnings = [_lacking_fonts(map)]
    if map.look.hide_arrows and map.arrows:
        warnings.append(
            f"The picture leaves out {counted(len(map.arrows), 'arrow')}. "
            "To draw them all, turn off “Arrows only at the pointer” in the editor's Look panel."
        )
    return list(filter(None, warnings))


def _lacking_fonts(map: Map) -> str:
    """A warning if no font has the letters of some of the map's names, or else ""."""
    names = [province.name for province in map.provinces.values()]
    lacking = lacking_letters([map.setup.title, *(power.name for power in map.setup.powers), *names])
    if not lacking:
        return ""
    listed = first_few(lacking, 3)
    return f"No font on this computer has the letters of {listed}; install one for that script, such as Noto."


def artwork_width(options: Options) -> int:
    return (
        _PRINTED_ARTWORK_WIDTH * max(options.poster, 1) if options.paper or options.poster else options.width
    )


def check_size(layouts: Sequence[PageLayout], options: Options) -> None:
    width, height = options.width, max(layout.height(options.width) for layout in layouts)
    if options.paper or options.poster:
        return
    if height > EXPORT_SIDE or (width * height > EXPORT_PIXELS and not options.format.is_vector):
        raise MarchlandError(
            f"{width} × {height} pixels is over the limit "
            f"of {EXPORT_SIDE} a side and {EXPORT_PIXELS // 10**6} million in all"
        )
    if options.format is Format.GIF and width * height * len(layouts) > ANIMATION_PIXELS:
        raise MarchlandError(
            f"{len(layouts)} frames of {width} × {height} pixels are over the limit "
            f"of {ANIMATION_PIXELS // 10**6} million in all"
        )


def _with_progress(pages: Sequence[_T], progress: Progress | None) -> Iterator[_T]:
    for number, page in enumerate(pages):
        if progress:
            progress(number, len(pages))
        yield page
