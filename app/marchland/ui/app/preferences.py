"""What the window remembers between runs, and where."""

import logging
import os
from functools import cache
from pathlib import Path

import platformdirs
from PySide6.QtCore import QSettings

from marchland.ui.overrides import qt_override

_RECENT = 8


def _folder(standard: Path) -> Path:
    home = os.environ.get("MARCHLAND_HOME")
    return Path(home) if home else standard


class _Settings(QSettings):
    """Logs a warning when the settings cannot be written, which Qt would not report."""

    @qt_override
    def setValue(self, key: str, value: object) -> None:
        super().setValue(key, value)
        self.sync()
        if self.status() is QSettings.Status.AccessError:
            _warn_unsaved(self.fileName())


@cache
def _warn_unsaved(file: str) -> None:
    logging.getLogger(__name__).warning(
        "%s: settings cannot be saved: the disk is full, or the folder is read-only", file
    )


def settings() -> QSettings:
    folder = _folder(platformdirs.user_config_path("marchland", appauthor=False))
    return _Settings(str(folder / "settings.ini"), QSettings.Format.IniFormat)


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
