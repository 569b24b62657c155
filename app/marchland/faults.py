"""The short report on an unexpected error, for the window and the commands alike."""

import platform
import sys
import traceback
from pathlib import Path

from marchland import __version__

_FRAMES = 8


def report(error: BaseException) -> list[str]:
    """The error, the places that led to it with the nearest first, and the versions. No folder is named."""
    frames = traceback.extract_tb(error.__traceback__)[-_FRAMES:]
    places = [f"{'/'.join(Path(f.filename).parts[-2:])}, line {f.lineno}, in {f.name}" for f in frames]
    versions = [f"Marchland {__version__}", f"Python {platform.python_version()}", platform.system()]
    if qt := sys.modules.get("PySide6"):
        versions.insert(2, f"Qt {qt.__version__}")
    return [f"{type(error).__name__}: {error}"[:500], *reversed(places), ", ".join(versions)]
