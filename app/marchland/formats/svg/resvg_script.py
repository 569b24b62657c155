"""The subprocess that renders SVG from standard input as PNG. It imports little, so that it starts fast."""

import contextlib
import sys


def _main(memory: str, fonts: str, system_fonts: str, width: str, height: str, *style_sheets: str) -> None:
    import resvg_py

    if sys.platform != "win32":
        import resource

        # There may be a lower cap already, or the system may have none.
        with contextlib.suppress(ValueError, OSError):
            resource.setrlimit(resource.RLIMIT_DATA, (int(memory), int(memory)))
    svg, font = sys.stdin.buffer.read().decode(), "Charis SIL"
    for style_sheet in style_sheets:
        png = resvg_py.svg_to_bytes(
            svg,
            width=int(width),
            height=int(height),
            dpi=96,
            style_sheet=style_sheet or None,
            skip_system_fonts=system_fonts == "False",
            font_dirs=[fonts],
            font_family=font,
            serif_family=font,
            sans_serif_family=font,
            monospace_family=font,
        )
        sys.stdout.buffer.write(png)
        sys.stdout.buffer.flush()


if __name__ == "__main__":
    _main(*sys.argv[1:])
