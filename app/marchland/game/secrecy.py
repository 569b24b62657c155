"""What a viewer may know: of a played phase, and of a whole record."""

from collections.abc import Sequence
from dataclasses import replace

from msgspec import structs

from marchland.game.deals import own_deals
from marchland.game.position import ByPower
from marchland.game.record import Node, Progress, Record, Turn
from marchland.game.rules import MASTER, may_see
from marchland.game.states import States
from marchland.game.view import Mark, MarkKind, Panel, Report, Result, Scene, Stage, Status, View

_OUTCOME_MARKS = frozenset({MarkKind.STANDOFF, MarkKind.OPEN_RETREAT})


def players_copy(record: Record, states: States, viewer: str) -> Record:
    """The real game as a viewer may know it: no seed, draws or PINs, and no other seat's secrets."""
    record = structs.replace(
        record.at_end_of(record.real), branches={record.real: record.end_of(record.real)}
    )
    record = record.pruned()
    nodes: list[Node] = []
    for node in record.nodes:
        known = _known_node(record, states, node, viewer)
        is_edit = nodes and not (node.turn or node.agreement)
        # An edit that the viewer cannot see, such as a secret overrule, must leave no node behind.
        if is_edit and (known.position, known.map) == (nodes[-1].position, nodes[-1].map):
            known = structs.replace(known, turn=nodes.pop().turn)
        if nodes:  # A past phase's drafts may be the game master's, from trying other orders.
            nodes[-1] = structs.replace(nodes[-1], drafts={}, ahead={})
        nodes.append(structs.replace(known, parent=len(nodes) - 1 if nodes else None))
    return structs.replace(
        record,
        nodes=tuple(nodes),
        current=len(nodes) - 1,
        branches={record.real: len(nodes) - 1},
        options=record.options | {field.key: field.value for field in states.rules.options if field.secret},
        table=structs.replace(record.table, pins={}, links={}),
        progress=Progress(),
        log=(),
        seed=None,
        draws={},
        copy_for=viewer,
    )


def _known_node(record: Record, states: States, node: Node, viewer: str) -> Node:
    turn = node.turn
    reports = states.reports(record, node, viewer) if turn else ()
    later = {phase: known_drafts(drafts, viewer) for phase, drafts in node.later.items()}
    return structs.replace(
        node,
        position=states.rules.position(states.load(record, node).state, states.sees_as(record, viewer, node)),
        turn=turn and Turn(known_orders(turn, reports, viewer), {}, reports),
        drafts=known_drafts(node.drafts, viewer),
        ahead=known_drafts(node.ahead, viewer),
        later={phase: drafts for phase, drafts in later.items() if drafts},
        throws={},
        deals=node.deals if viewer == MASTER else own_deals(node.deals, viewer),
        talks=node.talks if viewer == MASTER else own_deals(node.talks, viewer),
    )


def known_drafts(drafts: ByPower, viewer: str) -> ByPower:
    return {seat: orders for seat, orders in drafts.items() if may_see(viewer, seat)}


def known_orders(turn: Turn, reports: Sequence[Report], viewer: str) -> ByPower:
    """The viewer's own orders, and those in the reports that it was given."""
    told = {(result.seat, result.order) for report in reports for result in report.results}
    known = {
        seat: tuple(order for order in orders if may_see(viewer, seat) or (seat, order) in told)
        for seat, orders in turn.orders.items()
    }
    return {seat: orders for seat, orders in known.items() if orders}


def with_reports(view: View, known: Sequence[Report], stage: Stage) -> View:
    """The view of a position, with the reports that its viewer was given laid over it."""
    if stage is Stage.POSITION:
        return view
    results = tuple(result for report in known for result in report.results)
    if stage is Stage.ORDERS:
        planned = tuple(Result(r.seat, r.order, Status.PLANNED, "", r.at) for r in results)
        return replace(view, scene=_as_ordered(view.scene, known), results=planned, panels=())
    view = replace(view, setbacks=_setbacks(known))
    told = tuple(panel for report in known for panel in _panels(report))
    if stage is Stage.AFTER:
        return replace(view, results=results, panels=(*told, *(p for p in view.panels if p not in told)))
    return replace(view, scene=_as_resolved(view.scene, known), results=results, panels=told)


def _setbacks(reports: Sequence[Report]) -> dict[str, str]:
    """A failed move did not bounce if a fleet on its route was dislodged."""
    dislodged = {at for report in reports for at in report.dislodged}
    moves = (mark for report in reports for mark in report.marks if mark.kind is MarkKind.MOVE)
    stranded = (m.path[0] for m in moves if m.status is Status.BEATEN and dislodged & set(m.path[1:-1]))
    return dict.fromkeys(stranded, "convoy disrupted") | dict.fromkeys(dislodged, "dislodged")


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
