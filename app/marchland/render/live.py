"""Pieces and marks: the part of the picture that changes from order to order."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping
from functools import cached_property

import numpy as np
from PySide6.QtCore import QRectF

from marchland.atlas.model import Map
from marchland.atlas.shapes import Place
from marchland.board import province_of
from marchland.game.view import Mark, MarkKind, Piece, Scene, Status
from marchland.render.ink import Line, Stamp
from marchland.render.marks import Sketch, mark_figure
from marchland.render.routes import Route, Routes, curve_of
from marchland.render.style import Style
from marchland.render.symbols import unit_figure

_GHOST = 0.6
_UNDER_PIECES = (
    MarkKind.LINK,
    MarkKind.OPEN_RETREAT,
    MarkKind.HOLD,
    MarkKind.CONVOY,
    MarkKind.SUPPORT,
    MarkKind.MOVE,
    MarkKind.RETREAT,
    MarkKind.STANDOFF,
)
"""From the bottom up. Other marks lie over the pieces."""
_LINES = (MarkKind.MOVE, MarkKind.SUPPORT, MarkKind.CONVOY, MarkKind.RETREAT)


class Live:
    """`scene` must name only places that the map has."""

    def __init__(
        self,
        map: Map,
        scene: Scene,
        style: Style,
        spot: Callable[[str, bool], Place],
        centre: Callable[[str], Place | None],
        name_box: Callable[[str], QRectF | None] = lambda _: None,
    ) -> None:
        self._scene, self._style, self._spot, self._centre = scene, style, spot, centre
        self._shifts = map.shifts
        self._routes = Routes(scene, spot, style.unit, map.wrap_width, name_box)
        self._pieces: dict[str, list[Piece]] = defaultdict(list)
        for piece in scene.pieces:
            self._pieces[province_of(piece.at)].append(piece)

    def stamps(
        self,
        rect: QRectF,
        provinces: Iterable[str],
        progress: float,
        moved: Mapping[str, Place],
        names: Iterable[Stamp] = (),
    ) -> Iterator[Stamp]:
        """What meets `rect`. Of the pieces that stand still, only those in `provinces` are considered.

        `names` go over the lines, and under the pieces.
        """
        under, over = self._marks
        journeys = self._journeys if progress > 0 else {}
        roaming = {province_of(at) for at in moved} | {province for province, _ in journeys}
        pieces = [piece for id in sorted({*provinces, *roaming}) for piece in self._pieces.get(id, ())]
        stamps = []
        for piece in sorted(pieces, key=lambda piece: not piece.dislodged):
            at = moved.get(piece.at) or self._spot(piece.at, piece.dislodged)
            if route := journeys.get((province_of(piece.at), piece.dislodged)):
                curve = curve_of(route)
                at = tuple(curve.at(min(progress, 1) * curve.length).tolist())
            figure = unit_figure(piece.symbol, self._style.livery(piece.power), self._style, piece.dislodged)
            stamps += self._copies(Stamp(figure, at, _GHOST if piece.ghost else 1))
        yield from (stamp for stamp, box in under if box.intersects(rect))
        yield from (stamp for stamp in (*names, *stamps) if stamp.bounds.intersects(rect))
        yield from (stamp for stamp, box in over if box.intersects(rect))

    def crosses(self, box: QRectF) -> bool:
        """Whether the line of some order runs through a rectangle."""
        x, y = self._trails.T
        return bool(((x > box.left()) & (x < box.right()) & (y > box.top()) & (y < box.bottom())).any())

    def differences(self, other: "Live") -> list[QRectF]:
        """Where the marks of two scenes differ."""
        ours, theirs = (
            {(stamp.figure, stamp.at): box for stamps in live._marks for stamp, box in stamps}
            for live in (self, other)
        )
        both = ours | theirs
        return [both[key] for key in ours.keys() ^ theirs.keys()]

    @cached_property
    def _trails(self) -> Line:
        marks = (mark for mark in self._scene.marks if mark.kind in _LINES)
        curves = (curve_of(self._routes.of(mark)) for mark in marks)
        points = [curve.at(curve.stations(self._style.unit / 4)) for curve in curves]
        trail = np.concatenate([np.empty((0, 2)), *points])
        return np.concatenate([trail + np.array((x, 0)) for x in self._shifts])

    def _copies(self, stamp: Stamp) -> list[Stamp]:
        return [Stamp(stamp.figure, (stamp.at[0] + x, stamp.at[1]), stamp.opacity) for x in self._shifts]

    @cached_property
    def _journeys(self) -> dict[tuple[str, bool], Route]:
        return {
            (province_of(mark.path[0]), mark.kind is MarkKind.RETREAT): self._routes.of(mark)
            for mark in self._scene.marks
            if mark.status is Status.DONE and mark.kind in (MarkKind.MOVE, MarkKind.RETREAT)
        }

    @cached_property
    def _marks(self) -> tuple[list[tuple[Stamp, QRectF]], list[tuple[Stamp, QRectF]]]:
        def stamped(kinds: Iterable[MarkKind]) -> list[tuple[Stamp, QRectF]]:
            marks = (mark for kind in kinds for mark in self._scene.marks if mark.kind is kind)
            stamps = (Stamp(mark_figure(self._sketch(mark)), (0, 0), _opacity(mark)) for mark in marks)
            return [(copy, copy.bounds) for stamp in stamps for copy in self._copies(stamp)]

        return stamped(_UNDER_PIECES), stamped(kind for kind in MarkKind if kind not in _UNDER_PIECES)

    def _sketch(self, mark: Mark) -> Sketch:
        livery = self._style.livery(mark.power)
        if mark.kind is MarkKind.BADGE and self._pieces:
            # Where there are units it leaves their place free, and sits on the centre or to one side.
            at = self._centre(province_of(mark.path[0])) or self._spot(mark.path[0], True)
            return Sketch(mark.kind, mark.status, (at,), livery, self._style, mark.symbol, at_piece=True)
        routes, helps = self._routes, mark.kind in (MarkKind.SUPPORT, MarkKind.CONVOY)
        return Sketch(
            mark.kind,
            mark.status,
            routes.of(mark),
            livery,
            self._style,
            mark.symbol,
            at_piece=len(mark.path) == 2 if helps else routes.ends_at_piece(mark),
            carried=not helps and len(mark.path) > 2,
            imagined=routes.helped(mark) if helps and not routes.is_matched(mark) else (),
        )


def _opacity(mark: Mark) -> float:
    return _GHOST if mark.kind is MarkKind.BADGE and mark.status is Status.VOID else 1
