"""A form whose fields are filled into a line of order text."""

import re
from collections.abc import Callable, Sequence
from html import escape

from PySide6.QtCore import QSignalBlocker, Qt
from PySide6.QtWidgets import QComboBox, QFormLayout, QLabel, QSpinBox, QWidget

from marchland.board import Board
from marchland.game.view import Field, FormPanel
from marchland.ui.play.panels.section import Section
from marchland.ui.widgets.actions import literal
from marchland.ui.widgets.colours import BAD, scheme_colour
from marchland.ui.widgets.controls import button, label
from marchland.ui.widgets.fields import FieldEditor, field_editor, field_value
from marchland.ui.widgets.layouts import column, row
from marchland.wording import capitalised

Give = Callable[[FormPanel, str], str]
"""Gives a form's order text, and returns what was wrong with it, if anything."""


class FormSection(Section[FormPanel]):
    def __init__(self, panel: FormPanel, give: Give) -> None:
        super().__init__(panel, QWidget())
        self._give = give
        self._shown: dict[str, Field] = {}
        self.editors = {field.key: self._editor(field) for field in panel.fields}
        self._labels = {field.key: label() for field in panel.fields}
        self.note, self.problem = label(), label(bold=True)
        self.figures = QLabel(textFormat=Qt.TextFormat.RichText, wordWrap=True)
        self.button = button(literal(panel.button), self._submit)
        fields = QFormLayout()
        for key, editor in self.editors.items():
            self._labels[key].setBuddy(editor)
            fields.addRow(self._labels[key], editor)
        # The pane grows upwards, so fields that come last stay under the pointer when a warning appears.
        self.body.setLayout(
            column(self.figures, self.note, self.problem, fields, row(None, self.button), margin=6)
        )
        self.button.setVisible(bool(panel.button))
        self.problem.hide()
        self._unfold(not panel.folded)

    def show_panel(self, panel: FormPanel, board: Board) -> None:
        super().show_panel(panel, board)
        self.note.setText(panel.note)
        self.note.setVisible(bool(panel.note))
        self.figures.setText(_figures_html(panel.figures))
        self.figures.setVisible(bool(panel.figures))
        self._show_problem(panel.warning)
        for field in panel.fields:
            self._labels[field.key].setText(literal(field.label))
            # What has been entered but not yet sent stays, unless the rules now state something else.
            if field != self._shown.get(field.key) or not panel.button:
                _show_value(self.editors[field.key], field)
            self._shown[field.key] = field

    def _editor(self, field: Field) -> FieldEditor:
        editor = field_editor(field)
        if isinstance(editor, QComboBox):
            editor.setMinimumContentsLength(8)
            editor.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
            editor.currentIndexChanged.connect(self._edited)
        elif isinstance(editor, QSpinBox):
            editor.valueChanged.connect(self._edited)
        else:
            editor.setPlaceholderText(field.hint)
            editor.editingFinished.connect(self._edited)
            if self.panel.button:
                editor.returnPressed.connect(self._submit)
        return editor

    def _edited(self) -> None:
        stated = {field.key: str(field.value) for field in self.panel.fields}
        if not self.panel.button and self._values() != stated and self.isVisible():
            self._submit()

    def _values(self) -> dict[str, str]:
        return {key: _value(editor) for key, editor in self.editors.items()}

    def _submit(self) -> None:
        values = self._values()
        text = re.sub(r"\{([^{}]+)\}", lambda found: values.get(found[1], found[0]), self.panel.template)
        self._show_problem(self._give(self.panel, text) or self.panel.warning)

    def _show_problem(self, problem: str) -> None:
        self.problem.setText(capitalised(problem))
        self.problem.setStyleSheet(f"color: {scheme_colour(BAD).name()}")
        self.problem.setVisible(bool(problem))


def _figures_html(figures: Sequence[tuple[str, str]]) -> str:
    """Labels with their values set to the right. The last is the bottom line."""
    rows = (
        f'<tr style="font-weight: {"bold" if number == len(figures) else "normal"}">'
        f'<td>{escape(name)}</td><td align="right">{escape(value)}</td></tr>'
        for number, (name, value) in enumerate(figures, 1)
    )
    return f'<table width="100%" cellspacing="0" cellpadding="1">{"".join(rows)}</table>'


def _value(editor: FieldEditor) -> str:
    return " ".join(str(field_value(editor)).split())


def _show_value(editor: FieldEditor, field: Field) -> None:
    with QSignalBlocker(editor):
        if isinstance(editor, QComboBox):
            if tuple(map(editor.itemText, range(editor.count()))) != field.options:
                editor.clear()
                editor.addItems(field.options)
            editor.setCurrentText(str(field.value))
        elif isinstance(editor, QSpinBox):
            if field.bounds and field.bounds != (editor.minimum(), editor.maximum()):
                editor.setRange(*field.bounds)
            if editor.value() != field.value:
                editor.setValue(int(field.value))
        elif _value(editor) != field.value:
            editor.setText(str(field.value))
