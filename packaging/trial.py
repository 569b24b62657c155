"""Tries an installed Marchland from outside, as a user would: `python packaging/trial.py PROGRAM`.

It plays the four games, reads orders, exports, runs the lab, serves a phone, and opens the board on Xvfb.
XVFB_DISPLAY, such as `:9`, names that screen; otherwise a free one is taken.
"""

import json
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from urllib.request import ProxyHandler, build_opener

from PIL import Image, ImageGrab

GAMES = ("standard", "dipconomy", "ww2-1931", "dodecodonia")
_TIMEOUT = 120
_DRAWING = """<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 300 100">
<style>#art rect { fill: magenta }</style><g id="art"><rect width="300" height="100"/></g>
<g id="provinces" style="display:none"><path id="aaa" d="M0 0H100V100H0Z"/>
<path id="bbb" d="M100 0H200V100H100Z"/><path id="ccc" d="M200 0H300V100H200Z"/></g></svg>"""


class Trial:
    """Works in an empty folder, and with no Python on the path."""

    def __init__(self, program: Path, folder: Path) -> None:
        self.program, self.folder = program, folder
        self.surroundings = {"PATH": str(folder), "HOME": str(folder), "LANG": "C.UTF-8"}

    def run(self, *args: str) -> str:
        ran = subprocess.run(
            [self.program, *args],
            cwd=self.folder,
            env=self.surroundings,
            capture_output=True,
            timeout=_TIMEOUT,
        )
        assert ran.returncode == 0, f"marchland {' '.join(args)}: {ran.stderr.decode()}"
        return ran.stdout.decode()

    def plays_every_game(self) -> None:
        for name in GAMES:
            self.run("new", name, "-o", "a game.json", "--seed", "1", "--bot", "all=quick", "--force")
            self.run("resolve", "a game.json")
            step = json.loads(self.run("show", "a game.json", "--json"))
            assert any(step["read"].values()) or step["state"], f"{name}: {step}"
            assert step["phase"] and step["next"] not in (None, step["phase"]), f"{name}: {step}"

    def reads_a_reply_and_writes_a_pdf(self) -> None:
        """In a Windows code page, with older orders quoted under it."""
        reply = "A Paris – Burgundy\n\nOn Monday, 3 May 2021, Łukasz wrote:\n> A Paris – Picardy\n"
        (self.folder / "reply.txt").write_bytes(reply.encode("cp1250"))
        self.run("new", "standard", "-o", "mail.json")
        self.run("orders", "mail.json", "reply.txt", "--as", "France")
        shown = json.loads(self.run("show", "mail.json", "--json", "--as", "France"))
        assert shown["drafts"] == {"FRANCE": ["A PAR - BUR"]}, shown["drafts"]
        self.run("export", "mail.json", "-o", "board.pdf", "--legend")
        assert (self.folder / "board.pdf").read_bytes().startswith(b"%PDF")

    def draws_artwork(self) -> None:
        """By way of a child process."""
        (self.folder / "drawing.svg").write_text(_DRAWING, encoding="utf-8")
        self.run("import", "drawing.svg", "-o", "map.svg")
        shown = _colours(self._exported("map.svg"), 0.1)
        assert any(min(red, blue) > green + 60 for red, green, blue in shown), f"no magenta in {shown}"

    def runs_the_lab(self) -> None:
        """By way of spawned workers."""
        assert json.loads(
            self.run("lab", "standard", "--games", "2", "--years", "1", "--workers", "2", "--json")
        )

    def serves_a_phone(self) -> None:
        self.run("new", "standard", "-o", "night.json")
        command = [self.program, "serve", "night.json", "--port", "0", "--json"]
        with _running(command, cwd=self.folder, env=self.surroundings, stdout=subprocess.PIPE) as server:
            link = json.loads(server.stdout.readline())["seats"]["FRANCE"]
            get = build_opener(ProxyHandler({})).open
            assert b"seat.js" in get(link, timeout=_TIMEOUT).read()
            assert b"A PAR - BUR" in get(f"{link}/orders", b"Par - Bur", _TIMEOUT).read()

    def opens_the_board(self) -> None:
        """The screen must come to show the main colours of the exported board."""
        wanted = _colours(self._exported("standard"), 0.015)
        assert len(wanted) >= 3, "the exported board is blank"
        command = [self.program, "play", "standard"]
        with _screen() as display, tempfile.TemporaryFile() as said:
            surroundings = self.surroundings | {"DISPLAY": display}
            with _running(command, cwd=self.folder, env=surroundings, stderr=said) as window:
                deadline, shown = time.monotonic() + _TIMEOUT, False
                while not shown and window.poll() is None and time.monotonic() < deadline:
                    time.sleep(0.4)
                    shown = wanted <= _colours(ImageGrab.grab(xdisplay=display), 0.002)
            said.seek(0)
            text = said.read().decode()
        assert shown and "Error" not in text, f"the window did not show the board: {text}"

    def _exported(self, map: str) -> Image.Image:
        self.run("export", map, "-o", "picture.png", "--width", "900")
        with Image.open(self.folder / "picture.png") as picture:
            assert picture.width == 900
            return picture.convert("RGB")


STEPS = (
    Trial.plays_every_game,
    Trial.reads_a_reply_and_writes_a_pdf,
    Trial.draws_artwork,
    Trial.runs_the_lab,
    Trial.serves_a_phone,
    Trial.opens_the_board,
)


def _colours(picture: Image.Image, share: float) -> set[tuple[int, ...]]:
    pixels = picture.width * picture.height
    return {colour for count, colour in picture.getcolors(pixels) if count >= share * pixels}


@contextmanager
def _running(command: list, **options) -> Iterator[subprocess.Popen]:
    with subprocess.Popen(command, **options) as process:
        try:
            yield process
        finally:
            process.terminate()


@contextmanager
def _screen() -> Iterator[str]:
    options = ["-displayfd", "1", "-screen", "0", "1366x768x24", "-nolisten", "tcp", "-noreset"]
    with _running(
        ["Xvfb", *os.environ.get("XVFB_DISPLAY", "").split(), *options], stdout=subprocess.PIPE
    ) as server:
        number = server.stdout.readline().decode().strip()
        assert number, "Xvfb did not start"
        yield f":{number}"


def try_out(program: Path) -> None:
    with tempfile.TemporaryDirectory() as folder:
        for step in STEPS:
            step(Trial(program.absolute(), Path(folder)))
            print(f"  it {step.__name__.replace('_', ' ')}", flush=True)


if __name__ == "__main__":
    try_out(Path(sys.argv[1]))
