"""What a viewer may know of a played phase, and the pictures that are made of it."""

from collections.abc import Sequence
from dataclasses import replace

from marchland.game.position import ByPower
from marchland.game.record import Turn
from marchland.game.rules import MASTER, may_see
from marchland.game.view import Mark, MarkKind, Panel, Report, Result, Scene, Stage, Status, View

_OUTCOME_MARKS = frozenset({MarkKind.STANDOFF, MarkKind.OPEN_RETREAT})


def heard_by(reports: Sequence[Report], viewer: str) -> tuple[Report, ...]:
    return tuple(r for r in reports if r.audience is None or viewer == MASTER or viewer in r.audience)


def known_orders(turn: Turn, viewer: str) -> ByPower:
    told = {
        (result.seat, result.order) for report in heard_by(turn.reports, viewer) for result in report.results
    }
    known = {
        seat: tuple(order for order in orders if may_see(viewer, seat) or (seat, order) in told)
        for seat, orders in turn.orders.items()
    }
    return {seat: orders for seat, orders in known.items() if orders}


def staged(view: View, reports: Sequence[Report], viewer: str, stage: Stage) -> View:
    """The view of a position, with what the viewer may know of a phase's reports laid over it."""
    if stage is Stage.POSITION:
        return view
    heard = heard_by(reports, viewer)
    results = tuple(result for report in heard for result in report.results)
    if stage is Stage.ORDERS:
        planned = tuple(Result(r.seat, r.order, Status.PLANNED, "", r.at) for r in results)
        return replace(view, scene=_as_ordered(view.scene, heard), results=planned, panels=())
    told = tuple(panel for report in heard for panel in _panels(report))
    if stage is Stage.AFTER:
        return replace(view, results=results, panels=(*told, *(p for p in view.panels if p not in told)))
    return replace(view, scene=_as_resolved(view.scene, heard), results=results, panels=told)


def _panels(report: Report) -> tuple[Panel, ...]:
    return (*report.texts, *report.tables)


def _as_ordered(scene: Scene, reports: Sequence[Report]) -> Scene:
    marks = (mark for report in reports for mark in report.marks if mark.kind not in _OUTCOME_MARKS)
    return _overlaid(scene, reports, [replace(mark, status=Status.PLANNED) for mark in marks])


def _as_resolved(scene: Scene, reports: Sequence[Report]) -> Scene:
    marks = [
        replace(mark, status=Status.DONE) if mark.kind is MarkKind.OPEN_RETREAT else mark
        for report in reports
        for mark in report.marks
    ]
    marks += (mark for report in reports for mark in report.outcomes)
    faded = scene.faded.union(*(report.faded for report in reports))
    scene = _overlaid(replace(scene, faded=faded), reports, marks)
    pushed = {at for report in reports for at in report.dislodged}
    pieces = (replace(piece, dislodged=True) if piece.at in pushed else piece for piece in scene.pieces)
    return replace(scene, pieces=tuple(pieces))


def _overlaid(scene: Scene, reports: Sequence[Report], marks: Sequence[Mark]) -> Scene:
    """With what was built and these marks; without the last phase's outcomes, or badges on faded ground."""
    kept = (
        mark
        for mark in scene.marks
        if mark.kind not in _OUTCOME_MARKS
        and not (mark.kind is MarkKind.BADGE and mark.path[0] in scene.faded)
    )
    ghosts = [ghost for report in reports for ghost in report.ghosts]
    return replace(scene.with_ghosts(ghosts), marks=(*kept, *marks))
