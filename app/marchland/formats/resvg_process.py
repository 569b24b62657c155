"""resvg in a process of its own.

It holds Python's lock for seconds, which would freeze the window; and patterns, masks and filters that
refer to each other can make a small drawing take any amount of time, memory or stack.
"""

import contextlib
import re
import subprocess
import sys
from collections.abc import Sequence

from marchland import limits
from marchland.bundled import resource

_FONT = "Charis SIL"
_BEYOND_THE_FONT = re.compile("[\u0370-\u03ff\u0530-\u1cff\u2e80-\ud7ff]")


def rasterised(svg: str, width: int, height: int, style_sheet: str = "") -> bytes:
    """A PNG file of a drawing that `inert` has disarmed. Raises ValueError with the cause."""
    try:
        done = subprocess.run(
            [sys.executable, "-P", "-m", __name__, str(width), str(height), style_sheet],
            input=svg.encode(),
            capture_output=True,
            timeout=limits.ARTWORK_SECONDS,
            check=False,
            creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
        )
    except subprocess.TimeoutExpired:
        raise ValueError(f"it takes more than the limit of {limits.ARTWORK_SECONDS} seconds") from None
    except OSError as error:
        raise ValueError(f"the renderer cannot be started: {error.strerror}") from None
    if done.returncode:
        raise ValueError(_cause(done.stderr.decode(errors="replace")))
    return done.stdout


def _cause(complaint: str) -> str:
    if re.search("memory allocation|MemoryError|capacity overflow", complaint):
        return f"it needs more than the limit of {limits.ARTWORK_BYTES // limits.MB:,} MB of memory"
    last = (complaint.strip().splitlines() or [""])[-1]
    return last.removeprefix("ValueError: ") if last.startswith("ValueError: ") else "the renderer stopped"


def _serve(arguments: Sequence[str]) -> None:
    """The child's side: SVG from standard input, and PNG to standard output."""
    import resvg_py

    _cap_memory()
    width, height, style_sheet = arguments
    svg = sys.stdin.buffer.read().decode()
    png = resvg_py.svg_to_bytes(
        svg,
        width=int(width),
        height=int(height),
        dpi=96,
        style_sheet=style_sheet or None,
        skip_system_fonts=not _BEYOND_THE_FONT.search(svg),
        font_dirs=[str(resource("fonts"))],
        font_family=_FONT,
        serif_family=_FONT,
        sans_serif_family=_FONT,
        monospace_family=_FONT,
    )
    sys.stdout.buffer.write(png)


def _cap_memory() -> None:
    if sys.platform != "win32":
        import resource as system

        # There may be a lower cap already, or the system may have none.
        with contextlib.suppress(ValueError, OSError):
            system.setrlimit(system.RLIMIT_DATA, (limits.ARTWORK_BYTES, limits.ARTWORK_BYTES))


if __name__ == "__main__":
    _serve(sys.argv[1:])
