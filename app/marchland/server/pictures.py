"""The pictures that phones are sent. A seat can fetch only those of the scenes that it was shown."""

import asyncio
import hashlib
from collections import defaultdict
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from functools import cache, lru_cache, partial
from typing import Protocol

import msgspec

from marchland.game.view import Scene

_KEPT_FOR_A_SEAT = 64


class Painter(Protocol):
    """Draws a map, given as its text. Drawing needs Qt, so it is handed in."""

    def outlines(self, map_text: str) -> bytes:
        """JSON: the page's size, a unit's width, each province's path and each location's unit position."""

    def base_map(self, map_text: str, scene: Scene) -> bytes:
        """JPEG: all that lies under the pieces."""

    def pieces(self, map_text: str, scene: Scene) -> bytes:
        """SVG: the pieces and the orders."""

    def dislodged(self, map_text: str, scene: Scene) -> bytes:
        """JSON: where each dislodged unit is drawn, by its location."""


class Pictures:
    """Each is drawn once, on a thread of its own, when it is first asked for."""

    def __init__(self, painter: Painter) -> None:
        self._painter, self._thread = painter, ThreadPoolExecutor(1)
        self._offered: defaultdict[str, dict[str, Callable[[], bytes]]] = defaultdict(dict)

    def offer(self, seat: str, map_text: str, scene: Scene) -> dict[str, str]:
        """The names under which a seat may fetch a scene's files."""
        ground, painter = replace(scene, pieces=(), marks=()), self._painter
        names = {
            "outlines": self._offer(seat, "json", painter.outlines, map_text),
            "base": self._offer(seat, "jpg", painter.base_map, map_text, ground),
            "pieces": self._offer(seat, "svg", painter.pieces, map_text, scene),
        }
        if any(piece.dislodged for piece in scene.pieces):
            names["dislodged"] = self._offer(seat, "json", painter.dislodged, map_text, scene)
        return names

    async def fetch(self, seat: str, name: str) -> bytes | None:
        draw = self._offered[seat].get(name)
        return await asyncio.wrap_future(self._thread.submit(draw)) if draw else None

    def close(self) -> None:
        self._thread.shutdown(cancel_futures=True)

    def _offer(self, seat: str, suffix: str, draw: Callable[..., bytes], text: str, *scene: Scene) -> str:
        drawn = msgspec.json.encode((_digest(text), scene), enc_hook=dict, order="deterministic")
        digest = hashlib.sha256(drawn).hexdigest()
        name, own = f"{digest[:32]}.{suffix}", self._offered[seat]
        known = next((theirs[name] for theirs in self._offered.values() if name in theirs), None)
        own.pop(name, None)  # So that it is the last to be dropped.
        own[name] = known or cache(partial(draw, text, *scene))
        if len(own) > _KEPT_FOR_A_SEAT:
            del own[next(iter(own))]
        return name


@lru_cache(4)
def _digest(map_text: str) -> str:
    return hashlib.sha256(map_text.encode()).hexdigest()
