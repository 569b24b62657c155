from functools import lru_cache
from marchland.render.ink import Figure, Ink, circle
from marchland.render.style import Livery, Style


@lru_cache(maxsize=1024)
def unit_figure(symbol: str, livery: Livery, style: Style) -> Figure:
    return Figure((Ink(circle((0, 0), style.unit * 0.4), livery.colour, style.palette.ink, style.unit / 20),))


@lru_cache(maxsize=256)
def centre_figure(livery: Livery | None, home: Livery | None, style: Style) -> Figure:
    return Figure(
        (Ink(circle((0, 0), style.unit * 0.2), style.palette.paper, style.palette.ink, style.unit / 20),)
    )
