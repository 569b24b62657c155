"""The dialog that saves the players' sheet."""

from functools import partial

from PySide6.QtCore import QLocale
from PySide6.QtWidgets import QWidget

from marchland.errors import MarchlandError
from marchland.mapmodel.model import Map
from marchland.overwriting import write_exports
from marchland.render.export.options import Options, Paper
from marchland.render.export.pictures import omissions
from marchland.render.export.sheet import sheet
from marchland.ui.app.file_dialogs import ask_path, check_not_saved_work, remember_folder
from marchland.ui.dialogs.export.dialog import draw
from marchland.ui.dialogs.export.form import choose, combo_box, labels_box, labels_in, theme_box
from marchland.ui.overrides import qt_override
from marchland.ui.widgets.controls import label
from marchland.ui.widgets.message_boxes import FormDialog

_ABOUT = "One PDF with the map, credits, notes, rules, opening units, and an index of provinces."


class SheetDialog(FormDialog):
    def __init__(self, parent: QWidget, map: Map, name: str) -> None:
        super().__init__(parent, "Export the players’ sheet", "&Save…")
        self._map, self._name = map, name
        self.paper = combo_box((paper, paper.title()) for paper in Paper)
        self.theme, self.labels = theme_box(), labels_box()
        if QLocale().measurementSystem() is QLocale.MeasurementSystem.ImperialUSSystem:
            choose(self.paper, Paper.LETTER)
        self.form.addRow(label(" ".join([_ABOUT, *omissions(map)]), quiet=True))
        self.form.addRow("P&aper", self.paper)
        self.form.addRow("Th&eme", self.theme)
        self.form.addRow("&Names", self.labels)

    @qt_override
    def accept(self) -> None:
        if not (path := ask_path(self, f"{self._name} sheet", "PDF document", ".pdf")):
            return
        theme = self.theme.currentData() or None
        options = Options(paper=Paper(self.paper.currentData()), theme=theme, labels=labels_in(self.labels))
        try:
            check_not_saved_work(path)
            data = draw(self, self._map, options, partial(sheet, self._map, options))
            write_exports({path: data}, force=True)
        except MarchlandError as error:
            self.show_error(f"Nothing was saved. {error}")
            return
        remember_folder(path)
        super().accept()
