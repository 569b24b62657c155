"""Saves that meet a kill, a full disk, a read-only folder or another writer."""

import os
import shutil
import stat
import subprocess
import sys
import tempfile
import threading
from pathlib import Path

import pytest

from marchland import MarchlandError, new_game, open_game, save_game
from marchland.atomic_write import locked, write_atomic, write_together
from marchland.files import read_bytes
from marchland.formats import native
from tests.failures.subprocesses import contents, full_disk, kill, no_rights, troubled
from tests.ui.duel import duel

posix = pytest.mark.skipif(os.name != "posix", reason="needs resource limits, modes and links")

SAVES = {
    "map": (["import", "drawing.svg", "-o", "map.svg", "--force"], "map.svg"),
    "game": (["resolve", "game.json"], "game.json"),
    "export": (["export", "map.svg", "-o", "board.json", "--force"], "board.json"),
}
DRAWING = """<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 300 100">
<path id="aaa" d="M0 0H100V100H0Z"/><path id="bbb" d="M100 0H200V100H100Z"/>
<path id="ccc" d="M200 0H300V100H200Z"/></svg>"""


@pytest.fixture
def folder():
    """Not in pytest's own folder, which nobody else may enter."""
    with tempfile.TemporaryDirectory() as name:
        (folder := Path(name)).chmod(0o755)
        native.write(duel(), folder / "map.svg")
        save_game(new_game(folder / "map.svg"), folder / "game.json")
        (folder / "drawing.svg").write_text(DRAWING)
        (folder / "board.json").write_text("{}")
        yield folder
        folder.chmod(0o755)


@posix
@pytest.mark.parametrize("kind", SAVES)
def test_a_full_disk_is_named_and_leaves_the_folder_as_it_was(folder, kind):
    (command, name), before = SAVES[kind], contents(folder)
    ran = troubled(full_disk, *command, folder=folder)
    assert (ran.returncode, ran.stdout) == (2, "")
    assert ran.stderr.endswith(f"marchland: {name}: cannot be written: File too large\n")
    assert contents(folder) == before


@posix
@pytest.mark.parametrize(
    ("kind", "folder_mode", "file_mode", "cause"),
    [("export", 0o555, 0o666, "Permission denied"), ("game", 0o777, 0o444, "the file is read-only")],
)
def test_what_is_read_only_stays_as_it_was(folder, kind, folder_mode, file_mode, cause):
    (command, name), before = SAVES[kind], contents(folder)
    (folder / name).chmod(file_mode)
    folder.chmod(folder_mode)
    ran = troubled(no_rights, *command, folder=folder)
    assert (ran.returncode, ran.stderr) == (2, f"marchland: {name}: cannot be written: {cause}\n")
    assert contents(folder) == before


@posix
def test_a_kill_in_mid_write_leaves_the_game_whole_and_the_next_read_says_so(folder, caplog):
    before = contents(folder)
    assert troubled(kill, "resolve", "game.json", folder=folder).returncode < 0
    assert [part.stat().st_size for part in folder.glob(".*.part")] == [200]
    assert open_game(folder / "game.json").phase == "S1901M"
    assert "game.json: the last save was cut short" in caplog.text
    assert contents(folder) == before


@posix
def test_the_next_save_clears_up_after_a_kill(folder):
    before = contents(folder)
    assert troubled(kill, *SAVES["export"][0], folder=folder).returncode < 0
    assert (folder / "board.json").read_text() == "{}"
    write_atomic(folder / "board.json", b"[]")
    assert contents(folder) == before | {"board.json": b"[]"}


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="needs a device that is always full")
def test_output_to_a_full_disk_gets_one_line(folder):
    with Path("/dev/full").open("w") as full:
        command = [sys.executable, "-m", "marchland", "graph", folder / "map.svg"]
        ran = subprocess.run(command, stdout=full, stderr=subprocess.PIPE, text=True)
    assert ran.stderr == "marchland: the output cannot be written: No space left on device\n"
    assert ran.returncode == 2


@posix
def test_links_rights_and_the_owner_survive(tmp_path):
    (real := tmp_path / "real").write_text("old")
    (link := tmp_path / "link").symlink_to("real")
    real.chmod(0o640)
    os.utime(real, (0, 0))
    if os.getuid() == 0:
        shutil.chown(real, 65534, 65534)
    before = real.stat()
    write_atomic(link, b"")
    after = real.stat()
    assert link.is_symlink() and contents(tmp_path) == {"real": b"", "link": b""}
    assert (stat.S_IMODE(after.st_mode), after.st_uid, after.st_gid) == (0o640, before.st_uid, before.st_gid)
    assert after.st_mtime > 0


@posix
def test_a_new_file_gets_the_usual_permissions(tmp_path):
    (usual := tmp_path / "usual").touch()
    write_atomic(new := tmp_path / "new", b"")
    assert new.stat().st_mode == usual.stat().st_mode


def test_the_longest_name_can_be_saved(tmp_path):
    write_atomic(tmp_path / (name := "é" * 120), b"new")
    assert contents(tmp_path) == {name: b"new"}


def test_files_that_belong_together_are_all_replaced_or_none(tmp_path):
    (tmp_path / "a").write_text("old")
    with pytest.raises(MarchlandError, match="b: cannot be written"):
        write_together({tmp_path / "a": b"new", tmp_path / "missing" / "b": b"new"})
    assert contents(tmp_path) == {"a": b"old"}


def test_another_programs_change_is_not_overwritten(tmp_path):
    (path := tmp_path / "a").write_text("old")
    with locked(path):
        write_atomic(path, b"mine")
        write_atomic(path, b"mine again")
        path.write_text("theirs")
        with pytest.raises(MarchlandError, match="another program has changed it"):
            write_atomic(path, b"mine at last")
    assert contents(tmp_path) == {"a": b"theirs"}


def test_writers_take_turns(tmp_path):
    (path := tmp_path / "count").write_text("0")

    def count():
        for _ in range(10):
            with locked(path):
                write_atomic(path, b"%d" % (int(read_bytes(path)) + 1))

    threads = [threading.Thread(target=count) for _ in range(4)]
    for thread in threads:
        thread.start()
    for thread in threads:
        thread.join()
    assert contents(tmp_path) == {"count": b"40"}


def test_commands_at_the_same_time_lose_no_orders(folder):
    game, running = folder / "game.json", []
    for power in ("red", "blue"):
        (folder / power).write_text(f"{power}:\nA {power[:3]} - MID")
    with locked(game):
        for power in ("red", "blue"):
            command = [sys.executable, "-m", "marchland", "orders", game, folder / power]
            running.append(subprocess.Popen(command, stdout=subprocess.DEVNULL))
        with pytest.raises(subprocess.TimeoutExpired):
            running[0].wait(1.5)
    assert [process.wait(100) for process in running] == [0, 0]
    session = open_game(game)
    assert [session.draft(seat) for seat in session.seats] == [("A RED - MID",), ("A BLU - MID",)]
