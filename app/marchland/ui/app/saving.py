"""Saving documents, without losing the user's work or another program's changes."""

import re
from itertools import count
from pathlib import Path

from PySide6.QtWidgets import QWidget

from marchland.atomic_write import digest_on_disk, locked
from marchland.bundled import is_bundled
from marchland.errors import MarchlandError
from marchland.formats.file_types import saved_kind
from marchland.overwriting import is_replaceable
from marchland.ui.app.documents import Document, GameDocument
from marchland.ui.app.file_dialogs import choose_save_path
from marchland.ui.app.preferences import remember_file, working_folder
from marchland.ui.app.workspace import Workspace
from marchland.ui.widgets.message_boxes import CANCEL, ask, tell

LOCK_SECONDS = 3
"""How long to wait for the file's lock while a command is using the same file."""


def own_file(document: Document) -> Path | None:
    """Where Save writes without asking. A bundled map is never written: saving it makes a copy."""
    return None if document.path is None or is_bundled(document.path) else document.path


def folder_of(document: Document) -> Path:
    """Where to suggest a file that belongs with the document."""
    return document.path.parent if document.path else working_folder()


def changed_on_disk(document: Document) -> bool:
    """A file that has gone is not changed: saving puts it back and loses nothing."""
    path = own_file(document)
    with document.file_lock:
        return path is not None and digest_on_disk(path) not in (None, document.digest)


def write(document: Document, path: Path, unchanged: bool = False) -> None:
    """With `unchanged`, the file is replaced only if no other program has changed it."""
    with document.file_lock, locked(path, document.digest if unchanged else None, LOCK_SECONDS):
        document.write(path)
        document.digest = digest_on_disk(path)
    document.mark_saved(path)
    remember_file(path)


def save(parent: QWidget, workspace: Workspace, document: Document) -> bool:
    path = own_file(document)
    if path is None:
        return save_as(parent, workspace, document)
    if changed_on_disk(document):
        heading = f"Another program has changed {path.name}"
        answer = ask(parent, heading, "Saving over it would lose those changes.", ["Save As…", "Overwrite"])
        if answer != "Overwrite":
            return answer != CANCEL and save_as(parent, workspace, document)
        return _written(parent, document, path)
    return _written(parent, document, path, unchanged=True)


def save_as(parent: QWidget, workspace: Workspace, document: Document) -> bool:
    kind, suggested = document.kind, _suggestion(workspace, document)
    if not (
        path := choose_save_path(parent, f"Save {kind}", suggested, f"Marchland {kind}s", document.suffix)
    ):
        return False
    if is_bundled(path):
        tell(parent, "That folder holds Marchland's own maps", "Save your copy somewhere else.")
        return False
    if path != document.path and _is_another_kind(document, path):
        text = f"It is not a Marchland {document.kind}, and its contents would be lost. Choose another name."
        tell(parent, f"{path.name} was not replaced", text)
        return False
    return _written(parent, document, path)


def _is_another_kind(document: Document, path: Path) -> bool:
    """A map replaces only a map, and a game only a game, so the files of an import are never overwritten."""
    return not is_replaceable(path) and saved_kind(path) != document.kind


def may_close(parent: QWidget, workspace: Workspace, documents: list[Document] | None = None) -> bool:
    """Offer to save whatever would be lost, and say whether to go on."""
    for document in workspace.documents:
        document.notice_missing_file()
    for document in workspace.unsaved:
        if documents is None or document in documents:
            heading = f"Save the {document.kind} “{document.name}”?"
            answer = ask(parent, heading, "Otherwise your changes to it will be lost.", ["Save", "Discard"])
            if answer == CANCEL or (answer == "Save" and not save(parent, workspace, document)):
                return False
    return True


def file_stem(document: Document) -> str:
    if path := own_file(document):
        return path.stem
    return re.sub(r"[^\w\- ]+", "", document.map.setup.title).strip()[:80] or "Untitled"


def _suggestion(workspace: Workspace, document: Document) -> Path:
    if path := own_file(document):
        return path
    beside = workspace.source or own_file(workspace.map)
    folder = beside.parent if beside else working_folder()
    ending = " game" if isinstance(document, GameDocument) else " copy" if document.path else ""
    stem = file_stem(document) + ending
    names = (f"{stem}{f' {n}' if n > 1 else ''}{document.suffix}" for n in count(1))
    return next(path for name in names if not (path := folder / name).exists())


def _written(parent: QWidget, document: Document, path: Path, unchanged: bool = False) -> bool:
    try:
        write(document, path, unchanged)
    except MarchlandError as error:
        tell(parent, f"The {document.kind} was not saved", f"{error}\n\nYour work is still open here.")
        return False
    return True
