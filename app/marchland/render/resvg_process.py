"""resvg in a process of its own, as it holds Python's lock for seconds and would freeze the window."""

import subprocess
import sys

from marchland.bundled import resource

_FONT = "Charis SIL"
_PATIENCE = 180


def rasterised(svg: str, width: int, height: int) -> bytes:
    """A PNG file. Raises ValueError with the cause."""
    if getattr(sys, "frozen", False):  # A packaged program has no interpreter to start.
        return _png(svg, width, height)
    command = [sys.executable, "-P", "-m", __name__, str(width), str(height)]
    try:
        done = subprocess.run(
            command, input=svg.encode(), capture_output=True, timeout=_PATIENCE, check=False
        )
    except subprocess.TimeoutExpired:
        raise ValueError(f"it takes more than {_PATIENCE} seconds") from None
    if done.returncode:
        lines = done.stderr.decode(errors="replace").strip().splitlines() or ["the renderer stopped"]
        raise ValueError(lines[-1].removeprefix("ValueError: "))
    return done.stdout


def _png(svg: str, width: int, height: int) -> bytes:
    import resvg_py

    return resvg_py.svg_to_bytes(
        svg,
        width=width,
        height=height,
        dpi=96,
        skip_system_fonts=True,
        font_dirs=[str(resource("fonts"))],
        font_family=_FONT,
        serif_family=_FONT,
        sans_serif_family=_FONT,
        monospace_family=_FONT,
    )


if __name__ == "__main__":
    sys.stdout.buffer.write(_png(sys.stdin.buffer.read().decode(), int(sys.argv[1]), int(sys.argv[2])))
