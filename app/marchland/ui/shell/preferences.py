"""What the window remembers between runs, and where."""

import os
from pathlib import Path

import platformdirs
from PySide6.QtCore import QSettings

_RECENT = 8


def _folder(standard: Path) -> Path:
    home = os.environ.get("MARCHLAND_HOME")
    return Path(home) if home else standard


def settings() -> QSettings:
    folder = _folder(platformdirs.user_config_path("marchland", appauthor=False))
    return QSettings(str(folder / "settings.ini"), QSettings.Format.IniFormat)


def thumbnail_folder() -> Path:
    return _folder(platformdirs.user_cache_path("marchland", appauthor=False)) / "thumbnails"


def recovery_folder() -> Path:
    return _folder(platformdirs.user_state_path("marchland", appauthor=False)) / "recovery"


def recent_files() -> list[Path]:
    """The newest first, without those that have gone."""
    stored = settings().value("recent", [])
    names = stored if isinstance(stored, list) else [stored]
    return [Path(name) for name in names if isinstance(name, str) and os.path.isfile(name)]  # noqa: PTH113


def remember_file(path: Path) -> None:
    paths = dict.fromkeys([path.absolute(), *recent_files()])
    settings().setValue("recent", [str(each) for each in paths][:_RECENT])


def forget_files() -> None:
    settings().remove("recent")


def working_folder() -> Path:
    """Where file dialogs start."""
    if recent := recent_files():
        return recent[0].parent
    documents = platformdirs.user_documents_path()
    return documents if documents.is_dir() else Path.home()
