"""Editors for the values that a rule set declares."""

from PySide6.QtWidgets import QComboBox, QLineEdit, QSpinBox

from marchland.game.view import Field
from marchland.ui.widgets.controls import named

FieldEditor = QSpinBox | QComboBox | QLineEdit
_ANY_NUMBER = (-(10**9), 10**9)


def bounds_of(field: Field) -> tuple[int, int]:
    return field.bounds or _ANY_NUMBER


def field_editor(field: Field) -> FieldEditor:
    editor: FieldEditor
    if isinstance(field.value, int):
        editor = QSpinBox()
        editor.setRange(*bounds_of(field))
        editor.setValue(field.value)
    elif field.options:
        editor = QComboBox()
        editor.addItems(field.options)
        editor.setCurrentText(field.value)
    else:
        editor = QLineEdit(field.value)
    return named(editor, field.label)


def field_value(editor: FieldEditor) -> int | str:
    if isinstance(editor, QSpinBox):
        return editor.value()
    return editor.currentText() if isinstance(editor, QComboBox) else editor.text()
