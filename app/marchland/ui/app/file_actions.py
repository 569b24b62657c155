"""The File menu's actions: new, open, import, save, export and recover."""

from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, QTimer
from PySide6.QtWidgets import QApplication, QFileDialog

from marchland.atomic_write import digest_on_disk
from marchland.bundled import is_bundled
from marchland.errors import MarchlandError
from marchland.files import read_text
from marchland.mapmodel.model import Map
from marchland.ui.app import saving
from marchland.ui.app.documents import Document, GameDocument, MapDocument
from marchland.ui.app.file_dialogs import choose_file
from marchland.ui.app.mode_window import ModeWindow
from marchland.ui.app.opening import Foreign, Opened, foreign, load
from marchland.ui.app.pictures import RASTER_SUFFIXES, choose_picture
from marchland.ui.app.preferences import remember_file, working_folder
from marchland.ui.app.recovery import Autosave, RecoveryCopy, recovery_copies
from marchland.ui.app.workspace import Workspace
from marchland.ui.dialogs.new_map import NewMapDialog, empty_map
from marchland.ui.play.new_game import NewGameDialog
from marchland.ui.tasks import ProgressDialog
from marchland.ui.widgets.message_boxes import CANCEL, ask, tell
from marchland.wording import counted

if TYPE_CHECKING:
    from marchland.formats.native_changes import ShapeChanges
    from marchland.ui.dialogs.world_map import Source

_FILTERS = (
    "Maps, games and drawings (*.svg *.svgz *.json *.geojson)",
    "Other tools' variants (*.xml *.map *.php *.zip *.jar *.dvar *.dsvg)",
    "Other programs' games (*.json *.jsonl *.txt)",
    "Regions of the world (*.geojson *.json)",
    f"Pictures to trace ({' '.join(f'*{suffix}' for suffix in RASTER_SUFFIXES)})",
    "All files (*)",
)
_IMPORTS = (
    "Drawings, pictures and variants (*.svg *.svgz *.png *.jpg *.jpeg *.gif *.bmp *.xml *.map *.php *.zip"
    " *.jar *.dvar *.dsvg *.geojson *.json);;All files (*)"
)
_BY_HAND_ONLY = (".webp", ".tif", ".tiff")
_USE_SHAPES, _IGNORE_SHAPES = "Use the New Shapes", "Keep the Old Borders"
_TOPICS = ("import", "balance", "autosave", MapDocument.kind, GameDocument.kind)
"""The banners that are about one workspace."""


class FileActions(QObject):
    def __init__(self, window: ModeWindow) -> None:
        super().__init__(window)
        self._window = window
        self._working: ProgressDialog | None = None
        self._phases = 0
        self.autosave = Autosave(self)
        self.autosave.failed.connect(self._warn_of_no_copy)
        self._window.save_asked.connect(self.save)

    @property
    def _workspace(self) -> Workspace:
        assert self._window.workspace
        return self._window.workspace

    def begin(self, opened: Opened | Foreign | None, mode: str | None) -> None:
        """Show the first page of a new window, and offer to recover any unsaved work."""
        if isinstance(opened, Foreign):
            self._install(None)
        if opened:
            self._take(opened, mode)
        elif mode:
            self._install(Workspace(MapDocument(empty_map())), mode)
        if not self._window.workspace:
            self._install(None)
        for found in recovery_copies():
            when = f"{found.time.day} {found.time:%B at %H:%M}"
            text = f"Marchland stopped with unsaved work: {found.description}, from {when}."
            offers = {"Recover": partial(self._recover, found), "Discard": partial(self._discard_copy, found)}
            self._window.banners.post(found.folder.name, text, offers)

    # Starting and opening

    def new_map(self, picture: Path | None = None) -> None:
        dialog = NewMapDialog(self._window, picture)
        dialog.accepted.connect(lambda: self._start_map(dialog.map()))
        dialog.open()

    def new_from_world(self) -> None:
        from marchland.ui.dialogs.world_map import EarthSource

        self._make_map(EarthSource())

    def invent(self) -> None:
        from marchland.ui.dialogs.world_map import RandomSource

        self._make_map(RandomSource())

    def _make_map(self, source: "Source") -> None:
        from marchland.ui.dialogs.world_map import GeneratorDialog

        def take(map: Map, mode: str) -> None:
            if self.may_close():
                dialog.accept()
                self._install(Workspace(MapDocument(map, dirty=True)), mode)
                if len(map.setup.powers) > 1:
                    text = (
                        "A generated map is seldom fair. Bots can search for a few changes that even it out."
                    )
                    self._window.banners.post("balance", text, {"Balance It for Me": self._balance})

        dialog = GeneratorDialog(self._window, source)
        dialog.opening.connect(take)
        dialog.open()

    def _balance(self) -> None:
        from marchland.ui.lab.mode import LabMode

        self._window.show_mode("lab")
        if isinstance(lab := self._window.mode, LabMode):
            self._window.banners.withdraw("balance")
            lab.balance()

    def trace(self) -> None:
        if picture := choose_picture(self._window):
            self.open(picture)

    def choose_and_import(self) -> None:
        names, _ = QFileDialog.getOpenFileNames(self._window, "Import", str(working_folder()), _IMPORTS)
        if names[1:]:
            self.import_files([Path(name) for name in names])
        elif names:
            self._import(foreign(Path(names[0])))

    def _import(self, file: Foreign, mode: str | None = None) -> None:
        if file.holds == "game":
            self._bring_game(partial(read_text, file.path), str(file.path), file.path.name)
        elif file.holds == "geojson":
            from marchland.ui.dialogs.world_map import GeoJsonSource

            self._make_map(GeoJsonSource(file.path))
        else:
            self.import_files([file.path], mode)

    def import_files(self, paths: Sequence[Path], mode: str | None = None) -> None:
        from marchland.ui.dialogs.import_wizard import ImportWizard

        def take(document: MapDocument, naming: bool) -> None:
            if self.may_close():
                wizard.accept()
                self._take_import(document, paths[0], "edit" if naming else mode or "edit", naming)

        wizard = ImportWizard(self._window, paths)
        wizard.opening.connect(take)
        wizard.by_hand.connect(partial(self.new_map, paths[0]))
        wizard.open()

    def paste_game(self) -> None:
        self._bring_game(partial(str, QApplication.clipboard().text()), "the clipboard", "The pasted game")

    def _bring_game(self, text: Callable[[], str], source: str, name: str) -> None:
        """It becomes an unsaved game, so that Save never writes over the other program's file."""
        from marchland.importers.games.importer import ImportedGame, import_game

        def take(imported: ImportedGame) -> None:
            if self.may_close():
                self._install(Workspace(game=GameDocument(imported.session, dirty=True)), "play")
                played = counted(len(imported.session.timeline()) - 1, "phase")
                said = [f"{name} has {played}.", *imported.notes, "Saving makes a new file."]
                self._window.banners.post("import", " ".join(said), {})

        open_map = self._window.workspace.map.map if self._window.workspace else None
        ProgressDialog(self._window, "Playing the game's orders").run(
            lambda: import_game(text(), source, open_map=open_map),
            take,
            lambda error: tell(self._window, f"{name} cannot be opened", str(error)),
        )

    def new_game(self) -> None:
        self._window.commit_typing()
        dialog = NewGameDialog(self._window, self._workspace.map.map)
        dialog.accepted.connect(lambda: self._window.play(dialog.session, dirty=True))
        dialog.open()

    def repair_game(self) -> None:
        """Offer the repair again, after it was declined or undone."""
        self._window.commit_typing()
        workspace = self._workspace
        if workspace.game is None or workspace.game.map == workspace.map_to_play:
            self._window.refuse("There is nothing to repair: change the map of a running game in Edit first.")
        else:
            workspace.last_played_map = workspace.game.map
            self._window.show_mode("play")

    def choose_and_open(self) -> None:
        if path := choose_file(self._window, "Open", ";;".join(_FILTERS)):
            self.open(path)

    def open(self, path: Path, mode: str | None = None) -> None:
        """What is open now stays so until the file has been read."""
        if path.suffix.lower() in _BY_HAND_ONLY:
            self.new_map(path)
            return
        if self._working:
            self._working.stop()
        self._working = ProgressDialog(self._window, f"Opening {path.name}")
        self._working.run(
            partial(load, path),
            lambda opened: self._take(opened, mode),
            lambda error: tell(self._window, f"{path.name} cannot be opened", str(error)),
        )

    def close(self) -> bool:
        if closing := self.may_close():
            self._install(None)
        return closing

    def may_close(self) -> bool:
        window = self._window
        return not window.workspace or (window.commit_typing() and saving.may_close(window, window.workspace))

    def _start_map(self, map: Map) -> None:
        if self.may_close():
            self._install(Workspace(MapDocument(map)), "edit")

    def _take(self, opened: Opened | Foreign, mode: str | None) -> None:
        if isinstance(opened, Foreign):
            self._import(opened, mode)
            return
        answer = self._ask_about_shapes(opened.path, opened.reshaped) if opened.reshaped else None
        if answer == CANCEL or not self.may_close():
            return
        if digest_on_disk(opened.path) not in (None, opened.digest):
            # What was open has just been saved to this very file.
            self._install(None)
            self.open(opened.path, mode)
            return
        workspace = Workspace.of(opened)
        if (reshaped := opened.reshaped) and answer == _USE_SHAPES:
            workspace.map.apply("Use the shapes from another program", lambda _: reshaped.map)
        if not (bundled := is_bundled(opened.path)):
            remember_file(opened.path)
        self._install(workspace, mode or ("play" if workspace.game or bundled else "edit"))

    def _ask_about_shapes(self, path: Path, changes: "ShapeChanges") -> str:
        effect = "These links would change:" if changes.lines else "No link would change."
        shown = ", ".join(changes.provinces[:12]) + ("…" if len(changes.provinces) > 12 else "")
        text = f"The shapes of {shown or 'the scenery'} no longer agree with the map's borders. {effect}"
        heading = f"Another program has changed {path.name}"
        return ask(self._window, heading, text, [_USE_SHAPES, _IGNORE_SHAPES], changes.lines)

    def _take_import(self, document: MapDocument, source: Path, mode: str, naming: bool) -> None:
        from marchland.ui.editor.mode import EditMode

        workspace = Workspace(document)
        workspace.source = source
        remember_file(source)
        self._install(workspace, mode)
        found = f"Found {counted(len(document.map.provinces), 'province')} in {source.name}."
        self._window.banners.post(
            "import", f"{found} Saving makes a new file; the original is not changed.", {}
        )
        if isinstance(editor := self._window.mode, EditMode):
            if document.map.import_guesses:
                editor.show_dock("Problems")
            if naming:
                QTimer.singleShot(0, editor, editor.name_provinces)

    def _install(self, workspace: Workspace | None, mode: str = "edit") -> None:
        self._window.banners.withdraw(*_TOPICS)
        self.autosave.follow(workspace)
        if workspace:
            self._phases = len(workspace.game.session.record.nodes) if workspace.game else 0
            workspace.changed.connect(self._save_after_phase)
        self._window.set_workspace(workspace, mode)

    # Saving

    def save(self, *, elsewhere: bool = False) -> None:
        self._window.commit_typing()
        self._save(self._window.document, elsewhere)

    def export(self) -> None:
        from marchland.ui.dialogs.export import show_export_dialog

        self._window.commit_typing()
        document, mode = self._window.document, self._window.mode
        session = document.session if isinstance(document, GameDocument) else None
        viewers, phase = (mode.export_viewers(), mode.phase_shown()) if mode else ((), None)
        show_export_dialog(self._window, document.map, session, viewers, saving.file_stem(document), phase)

    def export_sheet(self) -> None:
        from marchland.ui.dialogs.export.sheet_dialog import SheetDialog

        self._window.commit_typing()
        document = self._window.document
        SheetDialog(self._window, document.map, saving.file_stem(document)).open()

    def export_board(self) -> None:
        from marchland.ui.dialogs.export.variant_dialog import VariantExportDialog

        self._window.commit_typing()
        document = self._window.document
        VariantExportDialog(self._window, document.map, saving.file_stem(document)).open()

    def notice_outside_changes(self) -> None:
        for document in self._window.workspace.documents if self._window.workspace else ():
            document.notice_missing_file()
            if document.path and saving.changed_on_disk(document):
                offers = {
                    "Reload": partial(self.open, document.path, self._window.mode_name),
                    "Save Mine…": partial(self._save, document, False),
                }
                self._window.banners.post(
                    document.kind, f"Another program has changed {document.name}.", offers
                )

    def _save(self, document: Document, elsewhere: bool) -> None:
        if (saving.save_as if elsewhere else saving.save)(self._window, self._workspace, document):
            self._window.banners.withdraw(document.kind, "import")
            self._window.statusBar().showMessage(f"Saved {document.path}", 4000)

    def _save_after_phase(self) -> None:
        game = self._workspace.game
        if game is None or len(game.session.record.nodes) == self._phases:
            return
        self._phases = len(game.session.record.nodes)
        if game.path and game.dirty and not saving.changed_on_disk(game):
            try:
                saving.write(game, game.path, unchanged=True)
            except MarchlandError as error:
                offers = {"Save As…": partial(self._save, game, True)}
                self._window.banners.post(game.kind, f"This phase was not saved. {error}", offers)
        self.notice_outside_changes()
        if game.dirty:
            self.autosave.write_now()

    # Recovering

    def _warn_of_no_copy(self, reason: str) -> None:
        self._window.banners.post("autosave", f"Autosave is not working, so save often. {reason}", {})

    def _recover(self, found: RecoveryCopy) -> None:
        try:
            workspace = found.workspace()
        except MarchlandError as error:
            tell(self._window, "The work cannot be recovered", str(error))
            return
        if self.may_close():
            self._install(workspace, "edit" if workspace.map.dirty else "play")
            self._window.banners.withdraw(found.folder.name)
            if self.autosave.write_now():
                found.discard()

    def _discard_copy(self, found: RecoveryCopy) -> None:
        if (
            ask(self._window, f"Discard {found.description}?", "This cannot be undone.", ["Discard"])
            != CANCEL
        ):
            self._window.banners.withdraw(found.folder.name)
            found.discard()
