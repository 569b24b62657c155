"""Rendering SVG with resvg, in a subprocess.

resvg holds the GIL for seconds, which would freeze the window. Also, patterns, masks and filters that refer
to each other can make a small drawing take any amount of time, memory or stack.
"""

import contextlib
import re
import subprocess
import sys
from collections.abc import Sequence

from marchland import limits
from marchland.bundled import resource
from marchland.errors import MarchlandError
from marchland.formats import xmltree
from marchland.formats.svg import resvg_script
from marchland.formats.svg.nested_masks import count_nested_masks

_PNG_END = b"\0\0\0\0IEND\xaeB`\x82"
_NEEDS_SYSTEM_FONTS = re.compile("[\u0370-\u03ff\u0530-\u1cff\u2e80-\ud7ff]")


def render_png(svg: str, width: int, height: int, style_sheet: str = "") -> bytes:
    """Render a sanitised drawing as a PNG file. Raises ValueError with the cause if it cannot."""
    return render_pngs(svg, width, height, [style_sheet])[0]


def render_pngs(svg: str, width: int, height: int, style_sheets: Sequence[str]) -> list[bytes]:
    """Render a drawing once with each style sheet, until one fails. Raises ValueError if the first does."""
    if "mask" in svg or "pattern" in svg:
        _check_masks(svg)
    settings = limits.ARTWORK_BYTES, resource("fonts"), bool(_NEEDS_SYSTEM_FONTS.search(svg)), width, height
    try:
        done = subprocess.run(
            [sys.executable, "-P", resvg_script.__file__, *map(str, settings), *style_sheets],
            input=svg.encode(),
            capture_output=True,
            timeout=limits.ARTWORK_SECONDS,
            check=False,
            creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
        )
        output, cause = done.stdout, _error_message(done.stderr.decode(errors="replace"))
    except subprocess.TimeoutExpired as late:
        output = late.stdout or b""
        cause = f"it takes more than the limit of {limits.ARTWORK_SECONDS} seconds"
    except OSError as error:
        raise ValueError(f"the renderer cannot be started: {error.strerror}") from None
    if not (pngs := [png + _PNG_END for png in output.split(_PNG_END)[:-1]]):
        raise ValueError(cause)
    return pngs


def _check_masks(svg: str) -> None:
    with contextlib.suppress(MarchlandError):  # The renderer says what is wrong with broken XML.
        if count_nested_masks(xmltree.parse(svg.encode(), "", "utf-8")) > limits.NESTED_MASKS:
            raise ValueError(f"its masks or patterns multiply past the limit of {limits.NESTED_MASKS:,}")


def _error_message(stderr: str) -> str:
    if re.search("memory allocation|MemoryError|capacity overflow", stderr):
        return f"it needs more than the limit of {limits.ARTWORK_BYTES // limits.MB:,} MB of memory"
    last = (stderr.strip().splitlines() or [""])[-1]
    return last.removeprefix("ValueError: ") if last.startswith("ValueError: ") else "the renderer stopped"
