"""34 phones ordering at once on a window's game: how soon taps are answered, and the window's frames."""

import asyncio
import json
import os
import random
import statistics
import subprocess
import sys
import tempfile
import time
from dataclasses import replace
from itertools import pairwise
from pathlib import Path

import aiohttp

_SEATS, _SECONDS = 34, 20
_PAUSE = (0.5, 1.5)
"""Seconds between one player's taps."""


async def _phone(web: aiohttp.ClientSession, link: str, taps: list[float], chance: random.Random) -> None:
    """Makes the page's requests: the long poll, a tap after each pause, and the picture of each order."""

    async def ask(path: str, body: object = None) -> bytes:
        async with web.request("POST" if body else "GET", f"{link}/{path}", json=body) as response:
            assert response.status == 200, await response.text()
            return await response.read()

    view = json.loads(await ask("view"))

    async def listen() -> None:
        seen = dict(view)
        while True:
            seen |= json.loads(
                await ask(f"view?seat={seen['seat']['version']}&table={seen['table']['version']}")
            )

    for name in view["seat"]["sheets"][0]["picture"].values():
        await ask(f"pictures/{name}")
    listening, until = asyncio.create_task(listen()), time.monotonic() + _SECONDS
    seat, path, choices = view["seat"], [], view["seat"]["sheets"][0]["choices"]
    while time.monotonic() < until:
        await asyncio.sleep(chance.uniform(*_PAUSE))
        path.append(chance.randrange(len(choices["options"])))
        last, began = choices["options"][path[-1]]["last"], time.perf_counter()
        sent = {"phase": seat["phase"], "version": seat["version"], "path": path}
        choices = json.loads(await ask("choose" if last else "choices", sent))
        taps.append(time.perf_counter() - began)
        if last:
            seat, path, choices = choices["seat"], [], choices["seat"]["sheets"][0]["choices"]
            await ask(f"pictures/{seat['sheets'][0]['picture']['pieces']}")
    listening.cancel()


async def _phones(links: list[str]) -> None:
    taps: list[float] = []
    async with aiohttp.ClientSession(connector=aiohttp.TCPConnector(limit=0)) as web:
        await asyncio.gather(*(_phone(web, link, taps, random.Random(n)) for n, link in enumerate(links)))
    print(f"{len(taps)} taps of {len(links)} seats, answered in {_spread(taps)}")


def _spread(seconds: list[float]) -> str:
    cuts = statistics.quantiles(seconds, n=20)
    figures = {"median": cuts[9], "95%": cuts[18], "worst": max(seconds)}
    return ", ".join(f"{value * 1000:.0f} ms ({name})" for name, value in figures.items())


def main() -> None:
    os.environ["QT_QPA_PLATFORM"] = "offscreen"
    from PySide6.QtCore import QEventLoop, Qt, QTimer
    from PySide6.QtWidgets import QApplication

    from marchland.board import Power, Unit
    from marchland.bundled import map_path
    from marchland.formats import game, native
    from marchland.server import addresses
    from marchland.ui.app.documents import GameDocument
    from marchland.ui.play.mode import PlayMode

    application, map = QApplication([]), native.read(map_path("standard"))
    homes = {id: f"P{id}" for id, province in map.provinces.items() if province.supply_centre}
    setup = replace(
        map.setup,
        powers=tuple(Power(power, map.provinces[id].name) for id, power in homes.items()),
        units=tuple(Unit(power, "A", id) for id, power in homes.items()),
    )
    provinces = {id: replace(p, home=homes.get(id), owner=homes.get(id)) for id, p in map.provinces.items()}
    assert len(homes) == _SEATS
    with tempfile.TemporaryDirectory() as folder:
        session = game.new(replace(map, provinces=provinces, setup=setup, flags=()), seed=1)
        mode = PlayMode(GameDocument(session, Path(folder, "game.json")))
        mode.resize(1366, 768)
        mode.show()
        phones, addresses.PORT = mode.commands.phones, 0
        phones.start(addresses.LOOPBACK)
        for power in homes.values():
            mode.model.controller.make_link(power)
        mode.view.settle()
        players = subprocess.Popen(
            [sys.executable, "-m", __spec__.name, *(phones.server.link(p) for p in homes.values())]
        )
        frames, loop, timer = [time.perf_counter()], QEventLoop(), QTimer(timerType=Qt.TimerType.PreciseTimer)

        def frame() -> None:
            mode.view.repaint()
            frames.append(time.perf_counter())
            if players.poll() is not None:
                loop.quit()

        timer.timeout.connect(frame)
        timer.start(16)
        loop.exec()
        gaps = [b - a for a, b in pairwise(frames) if b > frames[-1] - _SECONDS]
        print(f"the window, repainted every 16 ms meanwhile, had a frame every {_spread(gaps)}")
        mode.shut()
        application.processEvents()
    sys.exit(players.returncode)


if __name__ == "__main__":
    asyncio.run(_phones(sys.argv[1:])) if sys.argv[1:] else main()
