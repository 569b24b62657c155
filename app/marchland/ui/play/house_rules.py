"""New Game > House Rules: rules for one game, laid over those of its map."""

from PySide6.QtWidgets import QLabel, QPlainTextEdit, QWidget

from marchland.board.variant_words import special_rules
from marchland.files import read_text
from marchland.formats.house_rules import lay_file_over
from marchland.mapmodel.model import Map
from marchland.ui.app.documents import MapDocument
from marchland.ui.app.file_dialogs import choose_file
from marchland.ui.editor.panels.rules import Rules
from marchland.ui.editor.panels.variant import Variant
from marchland.ui.widgets.controls import button, label
from marchland.ui.widgets.layouts import column, row
from marchland.ui.widgets.message_boxes import FormDialog


class HouseRulesDialog(FormDialog):
    """The editor's own controls, on a copy of the map that is never saved."""

    def __init__(self, parent: QWidget, own: Map, map: Map) -> None:
        """`own` is the map with no house rules, and `map` the one with those chosen so far."""
        super().__init__(parent, "House rules", "Use These Rules")
        self._document = document = MapDocument(map)
        self._words = QPlainTextEdit(
            readOnly=True, tabChangesFocus=True, placeholderText="The standard rules"
        )
        self._words.setAccessibleName("The rules in words")
        self._words.setMinimumWidth(340)
        panels = Variant(document, only=("victory", "builds")), Rules(document, in_words=False)
        for panel in panels:
            panel.column.setContentsMargins(0, 0, 0, 0)
            panel.setMinimumWidth(22 * panel.fontMetrics().height())
        captions = [each for panel in panels for each in panel.findChildren(QLabel) if each.buddy()]
        for caption in captions:
            caption.setMinimumWidth(max(each.sizeHint().width() for each in captions))
        buttons = (
            button("From a File…", self._load, takes_enter=False),
            button("Only the Map’s Own", lambda: document.apply("Reset", lambda _: own), takes_enter=False),
        )
        note = label(
            "These hold in this game alone. A file can also place crossings and build sites.", quiet=True
        )
        self.form.addRow(note)
        self.form.addRow(row(column(*panels, None), column(self._words, row(*buttons, None)), spacing=18))
        document.changed.connect(self._describe)
        document.refused.connect(self.show_error)
        self._describe()

    @property
    def map(self) -> Map:
        return self._document.map

    def _describe(self) -> None:
        self.show_error("")
        self._words.setPlainText("\n\n".join(special_rules(self._document.board)))

    def _load(self) -> None:
        if path := choose_file(self, "House rules", "Rules (*.json)"):
            self._document.apply("Load", lambda map: lay_file_over(map, read_text(path), str(path)))
