import pytest


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch, qapp):
    """Settings, caches and recovery files go to a folder of the test's own."""
    folder = tmp_path / "marchland-home"
    monkeypatch.setenv("MARCHLAND_HOME", str(folder))
    return folder


@pytest.fixture
def show(qtbot):
    """`show(widget)` puts a widget on the screen, active so that shortcuts work, and returns it."""

    def run(widget, size=(1000, 700)):
        qtbot.addWidget(widget)
        widget.resize(*size)
        with qtbot.waitActive(widget):
            widget.show()
            widget.activateWindow()
        return widget

    return run
