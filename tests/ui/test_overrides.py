"""An exception in a method that Qt calls must not crash the process."""

import importlib
import inspect
import pkgutil
import subprocess
import sys

from PySide6.QtWidgets import QWidget
from shiboken6 import Shiboken

import marchland
from marchland.ui.overrides import qt_override

FAILING_OVERRIDES = """
import sys
from PySide6.QtCore import QAbstractListModel, QTimer
from PySide6.QtWidgets import QApplication, QListView, QWidget
from marchland.ui.overrides import qt_override

class Model(QAbstractListModel):
    def rowCount(self, parent=None): return 1
    @qt_override
    def data(self, index, role): return [][1]

class Widget(QWidget):
    @qt_override
    def sizeHint(self): return {}[1]
    @qt_override
    def showEvent(self, event): [][1]
    @qt_override
    def paintEvent(self, event): sys.exit(5)

seen = set()
sys.excepthook = lambda kind, error, trace: seen.add(kind.__name__)
application, view, model, widget = QApplication([]), QListView(), Model(), Widget()
view.setModel(model)
view.show()
widget.show()
QTimer.singleShot(50, application.quit)
application.exec()
print(*sorted(seen))
"""


def undecorated_overrides(cls):
    """The methods of a class, or of its Python bases, that have the name of a Qt method and no decorator."""
    qt_names = {name for base in cls.__mro__ if base.__module__.startswith("PySide6") for name in vars(base)}
    return {
        f"{base.__module__}.{base.__qualname__}.{name}"
        for base in cls.__mro__
        if not base.__module__.startswith(("PySide6", "pyqtgraph"))
        for name, method in vars(base).items()
        if name in qt_names and not name.startswith("_") and inspect.isfunction(method)
        if method.__code__ is not qt_override(print).__code__
    }


def subclasses(cls):
    return {each for child in type.__subclasses__(cls) for each in (child, *subclasses(child))}


def test_every_override_of_a_qt_method_has_the_decorator():
    for package in ("ui", "render"):
        for module in pkgutil.walk_packages([f"{marchland.__path__[0]}/{package}"], f"marchland.{package}."):
            importlib.import_module(module.name)
    ours = [cls for cls in subclasses(Shiboken.Object) if cls.__module__.startswith("marchland")]
    assert len(ours) > 50
    assert {name for cls in ours for name in undecorated_overrides(cls)} == set(), "add @qt_override"


def test_a_missing_decorator_is_noticed_in_a_class_and_in_its_mixin():
    class Mixin:
        def sizeHint(self): ...

    class Widget(Mixin, QWidget):
        def showEvent(self, event): ...

        @qt_override
        def paintEvent(self, event): ...

        def refresh(self): ...

    assert {name.rpartition(".")[2] for name in undecorated_overrides(Widget)} == {"sizeHint", "showEvent"}


def test_errors_in_overrides_are_reported_and_the_process_goes_on():
    ran = subprocess.run(
        [sys.executable, "-c", FAILING_OVERRIDES], capture_output=True, text=True, timeout=100
    )
    assert (ran.returncode, ran.stdout) == (0, "IndexError KeyError SystemExit\n")
