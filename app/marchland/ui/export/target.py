"""Asking where an export goes."""

from pathlib import Path

from PySide6.QtWidgets import QFileDialog, QWidget

from marchland.ui.shell.preferences import settings, working_folder

_FOLDER = "export-folder"


def ask_path(parent: QWidget, stem: str, kind: str, suffix: str) -> Path | None:
    folder = Path(str(settings().value(_FOLDER, "")))
    folder = folder if folder.is_absolute() and folder.is_dir() else working_folder()
    dialog = QFileDialog(parent, "Export", str(folder / f"{stem}{suffix}"))
    dialog.setAcceptMode(QFileDialog.AcceptMode.AcceptSave)
    dialog.setNameFilter(f"{kind} (*{suffix})")
    dialog.setDefaultSuffix(suffix)
    chosen = dialog.selectedFiles() if dialog.exec() else []
    dialog.deleteLater()
    return Path(chosen[0]) if chosen else None


def remember_folder(path: Path) -> None:
    settings().setValue(_FOLDER, str(path.parent))
