"""What the window remembers between runs, and where."""

import logging
from functools import cache
from pathlib import Path

import platformdirs
from PySide6.QtCore import QSettings

from marchland.files import is_file, user_folder
from marchland.ui.overrides import qt_override

_RECENT = 8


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
    return _Settings(str(user_folder("config") / "settings.ini"), QSettings.Format.IniFormat)


def thumbnail_folder() -> Path:
    return user_folder("cache") / "thumbnails"


def recovery_folder() -> Path:
    return user_folder("state") / "recovery"


def recent_files() -> list[Path]:
    """The newest first, without those that have gone."""
    stored = settings().value("recent", [])
    names = stored if isinstance(stored, list) else [stored]
    return [Path(name) for name in names if isinstance(name, str) and is_file(Path(name))]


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
