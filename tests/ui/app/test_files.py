import threading

import pytest
from PIL import Image
from PySide6.QtCore import QMimeData, QPointF, Qt, QUrl
from PySide6.QtGui import QDragEnterEvent, QDropEvent
from PySide6.QtWidgets import QApplication, QDialog, QFileDialog

from marchland.errors import MarchlandError
from marchland.formats import game, native
from marchland.mapmodel import edits
from marchland.mapmodel.model import Ground
from marchland.mapmodel.shapes import ground_at
from marchland.ui.app.opening import load
from marchland.ui.app.pictures import read_picture
from marchland.ui.app.preferences import recent_files
from marchland.ui.app.start_screen import StartScreen
from marchland.ui.dialogs.import_wizard import ImportWizard
from marchland.ui.dialogs.new_map import NewMapDialog
from marchland.ui.tasks import ProgressDialog
from tests.maps_by_hand import cells
from tests.ui.app.steps import order, press, retitle, words
from tests.ui.duel import duel
from tools.driving import LEFT, PLAIN, choose, named, push, type_into

FOREIGN = """<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 300 100">
<rect id="aaa" width="100" height="100" fill="tan"/>
<rect id="bbb" x="100" width="100" height="100" fill="tan"/>
<rect id="ccc" x="200" width="100" height="100" fill="lightblue"/></svg>"""


def drop(window, path):
    data = QMimeData()
    data.setUrls([QUrl.fromLocalFile(str(path))])
    for kind in (QDragEnterEvent, QDropEvent):
        QApplication.sendEvent(window, kind(QPointF(300, 300), Qt.DropAction.CopyAction, data, LEFT, PLAIN))


def test_the_start_screen_shows_a_bundled_map_and_caches_its_picture(launch, qtbot, monkeypatch):
    window = launch()
    qtbot.waitUntil(lambda: "2 powers  ·  8 provinces  ·  3 centres" in words(window))
    with monkeypatch.context() as patch:
        patch.delattr(native, "read")
        window = launch()
        assert "3 centres" in words(window)
    push(window, "Play duel")
    qtbot.waitUntil(lambda: window.mode_name == "play")
    assert window.workspace.game.session.phase == "S1901M"


def test_saving_clears_the_mark_and_the_file_becomes_recent(launch, map_file, qtbot):
    window = launch(map_file)
    retitle(window, "Changed")
    assert window.isWindowModified()
    press(window, "Ctrl+S")
    assert native.read(map_file).setup.title == "Changed" and not window.isWindowModified()
    press(window, "Ctrl+W")
    assert isinstance(window.page, StartScreen) and recent_files() == [map_file]
    qtbot.wait(1)
    push(window, "my duel.svg")
    qtbot.waitUntil(lambda: window.mode_name == "edit")


def test_saving_takes_what_is_still_being_typed(launch, map_file):
    window = launch(map_file)
    window.workspace.map.select(["MID"])
    type_into(named(window, "Region"), "Middle", then=None)
    press(window, "Ctrl+S")
    assert native.read(map_file).provinces["MID"].region == "Middle"


def test_save_as_does_not_replace_a_drawing_or_a_game_with_a_map(
    launch, map_file, user, tmp_path, monkeypatch
):
    monkeypatch.setattr(QFileDialog, "accept", QDialog.accept)  # As if Qt's "Replace?" had been confirmed.
    (drawing := tmp_path / "drawing.svg").write_text(FOREIGN)
    game.write(game.new(duel()), saved := tmp_path / "game.json")
    window = launch(map_file)
    for path in (drawing, saved):
        before = path.read_bytes()
        user.will(path, "OK")
        press(window, "Ctrl+Shift+S")
        assert "not a Marchland map" in user.asked[-1] and path.read_bytes() == before


def test_a_bundled_map_is_saved_as_a_copy(launch, bundled, user, tmp_path):
    window, before = launch(bundled, "edit"), bundled.read_bytes()
    retitle(window, "Mine")
    user.will(bundled.with_name("other.svg"), "OK", tmp_path / "mine")
    press(window, "Ctrl+S")
    press(window, "Ctrl+S")
    assert native.read(tmp_path / "mine.svg").setup.title == "Mine"
    assert [path.read_bytes() for path in bundled.parent.iterdir()] == [before]


@pytest.mark.parametrize(
    ("answer", "closes", "title"),
    [("Save", True, "New"), ("Discard", True, "Duel"), ("Cancel", False, "Duel")],
)
def test_unsaved_work_is_asked_about(launch, map_file, user, answer, closes, title):
    window = launch(map_file)
    retitle(window, "New")
    user.will(answer)
    press(window, "Ctrl+Q")
    assert (not window.isVisible(), native.read(map_file).setup.title) == (closes, title)


def test_opening_the_open_file_shows_what_was_just_saved_to_it(launch, map_file, user, qtbot):
    window = launch(map_file)
    retitle(window, "New")
    first = window.workspace
    user.will("Save")
    drop(window, map_file)
    qtbot.waitUntil(lambda: window.workspace not in (None, first))
    assert window.workspace.map.map.setup.title == "New"


def test_a_failed_save_says_why_and_keeps_the_window(launch, map_file, user):
    window = launch(map_file)
    retitle(window, "New")
    map_file.unlink()
    map_file.mkdir()
    user.will("Save", "OK")
    assert not window.close()
    assert "cannot be written" in user.asked[-1] and window.isWindowModified()


def test_another_programs_change_is_noticed_before_it_is_overwritten(launch, map_file, user):
    window = launch(map_file)
    retitle(window, "Ours")
    native.write(edits.set_setup(duel(), title="Theirs"), map_file)
    user.will("Cancel", "Overwrite")
    press(window, "Ctrl+S")
    assert native.read(map_file).setup.title == "Theirs"
    press(window, "Ctrl+S")
    assert native.read(map_file).setup.title == "Ours"


def test_a_game_is_saved_after_each_phase_unless_its_file_has_changed(launch, tmp_path, user, qtbot):
    game.write(game.new(duel()), path := tmp_path / "game.json")
    window = launch(path)
    order(window, resolve=True)
    assert game.read(path).phase == "F1901M" and not window.isWindowModified()
    game.write(game.new(duel()), path, force=True)
    order(window, "A MID H", resolve=True)
    assert game.read(path).phase == "S1901M" and "has changed game.json" in words(window)
    user.will("Discard")
    push(window, "Reload")
    qtbot.waitUntil(lambda: window.workspace.game.session.phase == "S1901M")
    assert "has changed" not in words(window)


@pytest.mark.parametrize(
    ("answer", "holder"), [("Use the New Shapes", "MID"), ("Keep the Old Borders", "BLU")]
)
def test_shapes_changed_by_another_program_are_asked_about(launch, map_file, user, answer, holder):
    drawn = native.dumps(edits.paint(duel(), cells(3, 1, 4.5, 2), Ground("MID")))
    data = map_file.read_bytes()
    map_file.write_bytes(data[: data.index(b"</metadata>")] + drawn[drawn.index(b"</metadata>") :])
    user.will(answer)
    document = launch(map_file).workspace.map
    assert "DAL" in user.asked[0] and "MID" in user.asked[0]
    assert ground_at(document.map, (3500, 1500)).province == holder
    assert document.dirty == (holder == "MID")


def test_a_dropped_drawing_is_imported_and_never_saved_over(launch, tmp_path, user, qtbot):
    (path := tmp_path / "theirs.svg").write_text(FOREIGN)
    window = launch()
    drop(window, path)
    qtbot.waitUntil(lambda: "3 provinces" in words(window))
    push(window.findChild(ImportWizard), "Open in the Editor")
    window.activateWindow()
    qtbot.waitUntil(window.isActiveWindow)
    assert "Found 3 provinces in theirs.svg" in words(window)
    user.will(tmp_path / "ours.svg")
    press(window, "Ctrl+S")
    assert path.read_text() == FOREIGN and set(native.read(tmp_path / "ours.svg").provinces) == {
        "AAA",
        "BBB",
        "CCC",
    }


def test_a_bad_file_leaves_what_was_open(launch, map_file, tmp_path, user, qtbot):
    (bad := tmp_path / "bad.svg").write_bytes(map_file.read_bytes()[:500])
    window = launch(map_file)
    user.will(bad, "OK")
    press(window, "Ctrl+O")
    qtbot.waitUntil(lambda: not user.answers)
    assert "bad.svg" in user.asked[-1] and window.workspace.map.path == map_file


def test_a_slow_file_can_be_given_up(launch, map_file, qtbot, monkeypatch):
    released = threading.Event()
    monkeypatch.setattr("marchland.ui.app.file_actions.load", lambda path: released.wait(5) and load(path))
    window = launch()
    drop(window, map_file)
    qtbot.waitUntil(lambda: "Opening my duel.svg" in words(window))
    push(window.findChild(ProgressDialog), "Cancel")
    released.set()
    qtbot.wait(100)
    assert window.workspace is None


def test_a_new_map_has_the_page_that_was_chosen(launch):
    window = launch()
    press(window, "Ctrl+N")
    dialog = window.findChild(NewMapDialog)
    choose(dialog.shape, "Wide, for a world")
    push(dialog, "The east edge joins the west")
    type_into(dialog.title, "<b>&World")
    map = window.workspace.map.map
    assert (map.size, map.wraps, map.setup.title) == ((24000, 12000), True, "<b>&World")


def test_a_picture_that_cannot_be_traced_starts_a_map_over_it(launch, tmp_path, qtbot):
    Image.new("RGB", (300, 150), "green").save(path := tmp_path / "sketch.bmp")
    window = launch()
    drop(window, path)
    qtbot.waitUntil(lambda: "found no borders" in words(window), timeout=30_000)
    push(window.findChild(ImportWizard), "Trace by Hand…")
    push(window.findChild(NewMapDialog), "Create")
    (layer,) = window.workspace.map.map.artwork
    assert (layer.box, layer.media_type, layer.reference) == ((0, 0, 12000, 6000), "image/png", True)


def test_a_photograph_is_turned_upright_and_a_broken_one_is_refused(tmp_path):
    exif = Image.Exif()
    exif[0x0112] = 6
    Image.new("RGB", (300, 150)).save(path := tmp_path / "photo.jpg", exif=exif)
    assert read_picture(path).box == (0, 0, 150, 300)
    path.write_bytes(path.read_bytes()[:700])
    with pytest.raises(MarchlandError, match=r"photo\.jpg: the picture cannot be read"):
        read_picture(path)


@pytest.mark.parametrize("command", ["open", "edit", "play"])
@pytest.mark.parametrize("content", [None, b"", b"hello", b'{"format": "marchland-game", "ver', b"<svg"])
def test_a_bad_file_on_the_command_line_gets_one_line(marchland, tmp_path, command, content):
    path = tmp_path / "bad.svg"
    if content is not None:
        path.write_bytes(content)
    ran = marchland(command, path)
    assert (ran.status, ran.out, ran.err.count("\n")) == (2, "", 1) and "bad.svg" in ran.err
