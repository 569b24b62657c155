"""What a user can send us after a crash."""

import platform
import sys
import traceback
from pathlib import Path

from marchland import __version__

_REPORTED_FRAMES = 8


def bug_report(error: BaseException) -> list[str]:
    """The error, its innermost frames first, and the versions in use. It names none of the user's folders."""
    frames = traceback.extract_tb(error.__traceback__)[-_REPORTED_FRAMES:]
    places = [f"{'/'.join(Path(f.filename).parts[-2:])}, line {f.lineno}, in {f.name}" for f in frames]
    versions = [f"Marchland {__version__}", f"Python {platform.python_version()}", platform.system()]
    if qt := sys.modules.get("PySide6"):
        versions.insert(2, f"Qt {qt.__version__}")
    return [f"{type(error).__name__}: {error}"[:500], *reversed(places), ", ".join(versions)]
