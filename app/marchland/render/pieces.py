"""Drawing units and orders: the layer that changes with every order."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from functools import cached_property

import numpy as np
from PySide6.QtCore import QPointF, QRectF

from marchland.board import province_of
from marchland.game.view import Mark, MarkKind, Piece, Scene, Status
from marchland.mapmodel.model import Arrow, Map
from marchland.mapmodel.shapes import Place, outline_arcs
from marchland.render.crossings import uncovered_head
from marchland.render.curves import closed
from marchland.render.marks import MarkSpec, dislodged_figure, hold_ring, mark_figure, move_head
from marchland.render.placement.fitting import clears
from marchland.render.primitives import Instance, Line, padded
from marchland.render.routes import Route, Routes, curve_of
from marchland.render.rule_symbols import padlock_figure
from marchland.render.style import Style
from marchland.render.symbols import unit_figure
from marchland.render.terrain import enclosed_path
from marchland.render.text import Label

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
_FORWARD, _BACK = (-0.3,), (0.25, 0.5, 0.75, 1.0, 1.3)
"""How much shorter a move's arrow may be made, in units' widths. It grows only into an empty place."""
_LINES = (MarkKind.MOVE, MarkKind.SUPPORT, MarkKind.CONVOY, MarkKind.RETREAT)


class PieceLayer:
    """The pieces and marks of a scene, which must name only locations that the map has."""

    def __init__(
        self,
        map: Map,
        scene: Scene,
        style: Style,
        position: Callable[[str, bool], Place],
        centre: Callable[[str], Place | None],
        name: Callable[[str], Label | None] = lambda _: None,
    ) -> None:
        self._scene, self._style, self._position, self._centre = scene, style, position, centre
        self._map, self._shifts, self._name = map, map.shifts, name
        self._routes = Routes(map, scene, position, style.unit, name)
        self._wrap_width = map.wrap_width
        self._arrow_ends: dict[str, list[tuple[Arrow, bool]]] = defaultdict(list)
        for arrow in (arrow for arrow in map.drawn_arrows if not arrow.stubs):
            self._arrow_ends[province_of(arrow.end)].append((arrow, False))
            if not arrow.one_way:
                self._arrow_ends[province_of(arrow.start)].append((arrow, True))
        self._pieces: dict[str, list[Piece]] = defaultdict(list)
        for piece in scene.pieces:
            self._pieces[province_of(piece.at)].append(piece)

    def instances(
        self,
        rect: QRectF,
        provinces: Iterable[str],
        progress: float,
        names: Iterable[Instance] = (),
    ) -> Iterator[Instance]:
        """The pieces and marks that meet `rect`. A piece that stands still must be in `provinces`.

        `names` are drawn over the orders and under the pieces.
        """
        under, over = self._marks
        moves = self._moves if progress > 0 else {}
        moving = {province for province, _ in moves}
        pieces = [piece for id in sorted({*provinces, *moving}) for piece in self._pieces.get(id, ())]
        instances: list[Instance] = []
        heads: list[Instance] = []
        for piece in sorted(pieces, key=lambda piece: not piece.dislodged):
            at = self._position(piece.at, piece.dislodged)
            if route := moves.get((province_of(piece.at), piece.dislodged)):
                curve = curve_of(route)
                at = tuple(curve.at(min(progress, 1) * curve.length).tolist())
            figure = unit_figure(piece.symbol, self._style.for_power(piece.power), self._style)
            if piece.dislodged:
                figure = dislodged_figure(figure, self._style)
            instances += self._copies(Instance(figure, at, _GHOST if piece.ghost else 1))
            if piece.immobile:
                instances += self._copies(Instance(padlock_figure(self._style), at))
            heads += self._heads_under(self._arrivals.get(piece.at, piece.at) if route else piece.at, at)
        yield from (instance for instance, box in under if box.intersects(rect))
        yield from (instance for instance in (*names, *instances, *heads) if instance.bounds.intersects(rect))
        yield from (instance for instance, box in over if box.intersects(rect))

    def _heads_under(self, location: str, at: Place) -> Iterator[Instance]:
        """The heads of the map's red arrows that a piece hides, drawn again beside it."""
        for arrow, backwards in self._arrow_ends.get(province_of(location), ()):
            if head := uncovered_head(arrow, backwards, at, self._style, self._wrap_width):
                yield from self._copies(Instance(head, (0, 0)))

    @cached_property
    def _arrivals(self) -> dict[str, str]:
        moves = (mark for mark in self._scene.marks if mark.kind in (MarkKind.MOVE, MarkKind.RETREAT))
        return {mark.path[0]: mark.path[-1] for mark in moves}

    def crosses(self, name: Label) -> bool:
        """Whether the line of some order runs through a name, and no order's head lies in it."""
        at, reach = np.array(name.at), 0.12 * self._style.unit
        lines, heads = self._order_points
        return not clears(name, at, lines, (reach, reach)).all() and bool(
            clears(name, at, heads, (0, 0)).all()
        )

    def differences(self, other: "PieceLayer") -> list[QRectF]:
        """Where the marks of two scenes differ."""
        ours, theirs = (
            {(instance.figure, instance.at): box for instances in layer._marks for instance, box in instances}
            for layer in (self, other)
        )
        both = ours | theirs
        # Orders decide to which side a dislodged piece is pushed.
        moved = self._dislodged_places() ^ other._dislodged_places()
        boxes = (
            padded(QRectF(x + shift, y, 1, 1), self._style.unit) for x, y in moved for shift in self._shifts
        )
        return [*(both[key] for key in ours.keys() ^ theirs.keys()), *boxes]

    def _dislodged_places(self) -> set[Place]:
        return {self._position(piece.at, True) for piece in self._scene.pieces if piece.dislodged}

    @cached_property
    def _order_points(self) -> tuple[Line, Line]:
        """Points along the orders' lines and rings, and the middles of the arrows' heads."""
        unit, lines, heads = self._style.unit, [np.empty((0, 2))], [np.empty((0, 2))]
        for spec in (spec for spec in self._specs.values() if spec.kind in _LINES):
            curve = curve_of(spec.route)
            lines.append(curve.at(curve.spaced(unit / 4)))
            if spec.kind is MarkKind.MOVE:
                heads.append(move_head(spec).mean(axis=0, keepdims=True))
            elif spec.kind is MarkKind.RETREAT:
                heads.append(curve.at(curve.length - np.array([0.7, 1]) * unit))

        lines += (hold_ring(spec) for spec in self._specs.values() if spec.kind is MarkKind.HOLD)

        def with_copies(points: list[Line]) -> Line:
            return np.concatenate([np.concatenate(points) + np.array((x, 0)) for x in self._shifts])

        return with_copies(lines), with_copies(heads)

    def _copies(self, instance: Instance) -> list[Instance]:
        return [
            Instance(instance.figure, (instance.at[0] + x, instance.at[1]), instance.opacity)
            for x in self._shifts
        ]

    @cached_property
    def _moves(self) -> dict[tuple[str, bool], Route]:
        return {
            (province_of(mark.path[0]), mark.kind is MarkKind.RETREAT): self._routes.of(mark)
            for mark in self._scene.marks
            if mark.status is Status.DONE and mark.kind in (MarkKind.MOVE, MarkKind.RETREAT)
        }

    @cached_property
    def _marks(self) -> tuple[list[tuple[Instance, QRectF]], list[tuple[Instance, QRectF]]]:
        def placed(kinds: Iterable[MarkKind]) -> list[tuple[Instance, QRectF]]:
            marks = (mark for kind in kinds for mark in self._scene.marks if mark.kind is kind)
            instances = (Instance(mark_figure(self._specs[mark]), (0, 0), _opacity(mark)) for mark in marks)
            return [(copy, copy.bounds) for instance in instances for copy in self._copies(instance)]

        return placed(_UNDER_PIECES), placed(kind for kind in MarkKind if kind not in _UNDER_PIECES)

    @cached_property
    def _specs(self) -> dict[Mark, MarkSpec]:
        return {mark: self._spec(mark) for mark in self._scene.marks}

    def _spec(self, mark: Mark) -> MarkSpec:
        power_style = self._style.for_power(mark.power)
        if mark.kind is MarkKind.BADGE and self._pieces:
            # Where there are units it leaves their place free, and sits on the centre or to one side.
            at = self._centre(province_of(mark.path[0])) or self._position(mark.path[0], True)
            return MarkSpec(
                mark.kind, mark.status, (at,), power_style, self._style, mark.symbol, at_piece=True
            )
        routes, helps = self._routes, mark.kind in (MarkKind.SUPPORT, MarkKind.CONVOY)
        for_move = mark.kind is MarkKind.SUPPORT and len(mark.path) > 2
        spec = MarkSpec(
            mark.kind,
            mark.status,
            routes.of(mark),
            power_style,
            self._style,
            mark.symbol,
            at_piece=not routes.meets_move(mark) if helps else routes.ends_at_piece(mark),
            convoyed=not helps and len(mark.path) > 2,
            unordered_move=routes.helped(mark) if helps and not routes.is_matched(mark) else (),
            helped=self._style.for_power(routes.helped_power(mark) or mark.power) if for_move else None,
        )
        return self._off_names(spec, mark) if mark.kind is MarkKind.MOVE else spec

    def _off_names(self, spec: MarkSpec, mark: Mark) -> MarkSpec:
        """A move's arrow made a little longer or shorter, if that takes its head off a province's name.

        The head stays in the province that the move is to.
        """
        target = province_of(mark.path[-1])
        names = [name.frame for id in (province_of(mark.path[0]), target) if (name := self._name(id))]
        inside = enclosed_path(outline_arcs(self._map, target), target)
        is_free = not spec.at_piece and spec.status not in (Status.DONE, Status.BEATEN)
        for setback in (0, *_FORWARD * is_free, *_BACK):
            head = move_head(nudged := replace(spec, setback=setback))
            if self._wrap_width:
                head = head - (head[1, 0] // self._wrap_width * self._wrap_width, 0)
            if setback > 0 and not inside.contains(QPointF(*head.mean(axis=0))):
                break
            if not any(map(closed(head).intersects, names)):
                return nudged
        return spec


def _opacity(mark: Mark) -> float:
    return _GHOST if mark.kind is MarkKind.BADGE and mark.status is Status.VOID else 1
