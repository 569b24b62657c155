"""Writing PNG, JPEG, WebP and animated GIF."""

import io
from collections.abc import Callable, Iterable, Sequence
from typing import Any

from PIL import Image
from PySide6.QtGui import QImage

from marchland.render.export.layout import PageLayout
from marchland.render.export.options import Format

_SETTINGS: dict[Format, dict[str, Any]] = {
    Format.JPEG: {"quality": 92, "subsampling": 0},
    Format.WEBP: {"quality": 92},
}
_LAST_FRAME_PAUSE = 3
_PALETTE_WIDTH = 900


class _CancellableBuffer(io.BytesIO):
    def __init__(self, tick: Callable[[], object]) -> None:
        super().__init__()
        self._tick = tick

    def write(self, chunk: Any) -> int:
        self._tick()
        return super().write(chunk)


def picture(
    layout: PageLayout, width: int, format: Format, tick: Callable[[], object] = lambda: None
) -> bytes:
    """Draw and compress a picture. `tick` is called now and then, and may raise to cancel."""
    file = _CancellableBuffer(tick)
    _pixels(layout.image(width, tick=tick)).save(file, format, **_SETTINGS.get(format, {}))
    return file.getvalue()


def animation(
    layouts: Sequence[PageLayout], to_draw: Iterable[PageLayout], width: int, seconds: float
) -> bytes:
    """All frames share one palette, so that what stays the same does not flicker and takes no room."""
    height = max(layout.height(width) for layout in layouts)
    palette = _palette(layouts, min(width, _PALETTE_WIDTH))
    frames = (
        _pixels(layout.image(width, height)).quantize(palette=palette, dither=Image.Dither.NONE)
        for layout in to_draw
    )
    durations = [round(1000 * seconds)] * len(layouts)
    durations[-1] *= _LAST_FRAME_PAUSE
    file = io.BytesIO()
    next(frames).save(
        file, "GIF", save_all=True, append_images=frames, duration=durations, loop=0, optimize=False
    )
    return file.getvalue()


def _palette(layouts: Sequence[PageLayout], width: int) -> Image.Image:
    samples = [_pixels(layouts[i].image(width)) for i in sorted({0, len(layouts) // 2, len(layouts) - 1})]
    strip = Image.new("RGB", (width * len(samples), max(sample.height for sample in samples)), "white")
    for number, sample in enumerate(samples):
        strip.paste(sample, (number * width, 0))
    return strip.quantize(255, Image.Quantize.FASTOCTREE)


def _pixels(image: QImage) -> Image.Image:
    image.convertTo(QImage.Format.Format_RGBX8888)
    return Image.frombytes("RGB", (image.width(), image.height()), image.constBits(), "raw", "RGBX")
