"""Asking the user for a file or a folder."""

from pathlib import Path

from PySide6.QtWidgets import QFileDialog, QWidget

from marchland.errors import MarchlandError
from marchland.formats.file_types import saved_kind
from marchland.ui.app.preferences import settings, working_folder

_EXPORT_FOLDER = "export-folder"


def choose_file(parent: QWidget, title: str, kinds: str) -> Path | None:
    """Ask for a file to read. `kinds` is a filter such as "Rules (*.json)"."""
    name, _ = QFileDialog.getOpenFileName(parent, title, str(working_folder()), kinds)
    return Path(name) if name else None


def choose_folder(parent: QWidget, title: str, start: Path) -> Path | None:
    name = QFileDialog.getExistingDirectory(parent, title, str(start))
    return Path(name) if name else None


def choose_save_path(parent: QWidget, title: str, suggested: Path, kind: str, suffix: str) -> Path | None:
    """Ask where to write a file. A name with no suffix gets `suffix`. Replacing is confirmed."""
    dialog = QFileDialog(parent, title, str(suggested))
    dialog.setAcceptMode(QFileDialog.AcceptMode.AcceptSave)
    dialog.setNameFilter(f"{kind} (*{suffix})")
    dialog.setDefaultSuffix(suffix)
    chosen = dialog.selectedFiles() if dialog.exec() else []
    dialog.deleteLater()
    return Path(chosen[0]) if chosen else None


def ask_path(parent: QWidget, stem: str, kind: str, suffix: str) -> Path | None:
    """Ask where an export goes, starting beside the last one."""
    return choose_save_path(parent, "Export", _export_folder() / f"{stem}{suffix}", kind, suffix)


def ask_folder(parent: QWidget, name: str) -> Path | None:
    """Ask where the folder `name` goes. Choosing an earlier export of that name means that folder itself."""
    chosen = choose_folder(parent, f"Choose Where to Put the Folder {name}", _export_folder())
    return chosen and (chosen if chosen.name == name else chosen / name)


def remember_folder(export: Path) -> None:
    settings().setValue(_EXPORT_FOLDER, str(export.parent))


def _export_folder() -> Path:
    folder = Path(str(settings().value(_EXPORT_FOLDER, "")))
    return folder if folder.is_absolute() and folder.is_dir() else working_folder()


def check_not_saved_work(path: Path) -> None:
    """An export never replaces a map or a game, even if the file dialog was told to replace it."""
    if kind := saved_kind(path):
        raise MarchlandError(f"{path}: that is a {kind}, which would be lost: use another name")
