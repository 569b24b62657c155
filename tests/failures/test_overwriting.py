"""No command or call replaces a file whose contents would be lost, and none ever replaces its own input."""

import os
import shutil
from dataclasses import replace
from pathlib import Path

import pytest
from PIL import Image

from marchland import MarchlandError, new_game, open_game, save_game
from marchland.formats import native
from tests.failures.subprocesses import contents
from tests.files import samples


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    texts = {
        "map.svg": samples.map_text(),
        "woods.map": samples.DOT_MAP,
        "woods.svg": samples.DRAWING,
        "notes.txt": "Mine",
    }
    for name, text in texts.items():
        Path(name).write_text(text, encoding="utf-8")
    for seed, name in enumerate(("game.json", "running.json")):
        (session := new_game("map.svg", seed=seed)).paste(samples.ORDERS)
        save_game(session, name)
    return tmp_path


@pytest.mark.parametrize(
    "command",
    [
        "new map.svg -o running.json",
        "new map.svg -o notes.txt",
        "import woods.svg -o map.svg",
        "show game.json --copy running.json",
        "export map.svg --width 200 -o woods.svg",
        "export map.svg -o running.json",
    ],
)
def test_a_file_is_replaced_only_with_force(marchland, folder, command):
    before, output = contents(folder), command.split()[-1]
    refused = marchland(*command.split())
    assert (refused.status, contents(folder)) == (2, before)
    assert output in refused.err and "--force" in refused.err
    assert marchland(*command.split(), "--force").status == 0
    assert contents(folder)[output] != before[output]


@pytest.mark.skipif(os.name != "posix", reason="needs links")
@pytest.mark.parametrize("spelling", ["same", "absolute", "symbolic link", "hard link"])
@pytest.mark.parametrize(
    ("command", "read"),
    [
        ("import woods.map -o", "woods.svg"),
        ("import woods.svg -o", "woods.svg"),
        ("new map.svg -o", "map.svg"),
        ("export map.svg --format svg -o", "map.svg"),
        ("export game.json --format json -o", "game.json"),
        ("show game.json --copy", "game.json"),
    ],
)
def test_an_input_is_not_replaced_even_with_force(marchland, folder, command, read, spelling):
    output = {"same": Path(read), "absolute": folder / ".." / folder.name / read}.get(
        spelling, Path(f"a {read}")
    )
    if "link" in spelling:
        (output.symlink_to if spelling == "symbolic link" else output.hardlink_to)(read)
    before = contents(folder)
    refused = marchland(*command.split(), output, "--force")
    assert (refused.status, contents(folder)) == (2, before)
    assert "another name" in refused.err


def test_the_file_of_an_option_is_an_input(marchland):
    Path("list.txt").write_text("public")
    refused = marchland("new", "dipconomy", "--option-from", "workings=list.txt", "-o", "list.txt", "--force")
    assert refused.status == 2 and "reads that file" in refused.err


@pytest.mark.parametrize("suffix", ["png", "jpg", "webp", "gif", "svg", "pdf", "csv", "json", "zip"])
def test_an_export_is_replaced_until_someone_edits_it(marchland, suffix):
    output = Path(f"out.{suffix}")
    small = () if suffix in ("csv", "json", "zip") else ("--width", 200)
    assert marchland("export", "map.svg", "-o", output, *small).status == 0
    first = output.read_bytes()
    if suffix in ("png", "jpg", "webp", "gif"):
        with Image.open(output) as picture:
            picture.load()
    native.write(samples.named("Other"), Path("map.svg"))
    assert marchland("export", "map.svg", "-o", output, *small).status == 0
    assert output.read_bytes() != first
    output.write_bytes(edited := output.read_bytes() + b"\n")
    assert marchland("export", "map.svg", "-o", output, *small).status == 2
    assert output.read_bytes() == edited


def test_save_game_keeps_what_another_program_saved_since_the_game_was_opened():
    mine, theirs = open_game("game.json"), open_game("game.json")
    theirs.resolve()
    save_game(theirs, "game.json")
    with pytest.raises(MarchlandError, match="another program has changed it"):
        save_game(mine, Path("game.json").absolute())
    assert open_game("game.json").phase == theirs.phase != mine.phase
    save_game(mine, "game.json", force=True)
    assert open_game("game.json").phase == mine.phase


def test_save_game_saves_again_and_again_but_not_over_another_game():
    session = new_game("map.svg")
    for _ in range(2):
        session.resolve()
        save_game(session, "new.json")
    assert open_game("new.json").phase == session.phase
    with pytest.raises(MarchlandError, match="holds a game"):
        save_game(session, "running.json")


def test_a_players_copy_never_replaces_the_master(folder):
    shutil.copy("game.json", "backup.json")
    save_game(open_game("game.json"), "copy.json", "BLUE")
    before = contents(folder)
    for source, viewer in (("game.json", "BLUE"), ("backup.json", "BLUE"), ("copy.json", None)):
        with pytest.raises(MarchlandError, match="the copy needs another name"):
            save_game(open_game(source), "game.json", viewer, force=True)
    assert contents(folder) == before


def test_a_players_copy_is_brought_up_to_date_without_force(marchland):
    for _ in range(3):
        assert marchland("show", "game.json", "--as", "blue", "--copy", "copy.json").status == 0
        assert open_game("copy.json").phase == open_game("game.json").phase
        marchland("resolve", "game.json")


def test_new_refuses_a_map_with_errors_unless_told_to_ignore_them(marchland):
    map = samples.named()
    native.write(replace(map, setup=replace(map.setup, victory=99)), Path("broken.svg"))
    errors = [line for line in marchland("check", "broken.svg").out.splitlines() if line.startswith("error")]
    refused = marchland("new", "broken.svg", "-o", "new.json")
    assert refused.status == 2 and errors[0].rpartition(" [")[0] in refused.err
    assert not Path("new.json").exists()
    with pytest.raises(MarchlandError, match="the map has 1 error"):
        new_game("broken.svg")
    assert marchland("new", "broken.svg", "-o", "new.json", "--ignore-errors").status == 0
