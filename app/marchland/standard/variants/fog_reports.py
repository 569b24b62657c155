"""Fog of war: what a power learns of a resolved phase."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

from marchland.board import province_of
from marchland.game import Report, Status
from marchland.game.view import Mark, MarkKind, Result, TextPanel
from marchland.standard.orders import Verb
from marchland.standard.state import MOVEMENT, State

_PLAIN_REASONS = {
    Status.DONE: "The order was carried out.",
    Status.BEATEN: "The order failed.",
    Status.CUT: "The order was stopped by an attack.",
    Status.VOID: "The order had no effect: no other order matched it.",
    Status.ILLEGAL: "The order was illegal.",
}


def seen_report(before: State, after: State, reports: Sequence[Report]) -> Report:
    """Return what a viewer learns of a phase's reports, given the states as it saw them before and after.

    Texts and tables may tell of anything, so they are left out.
    """
    sight = _Sight(before, {at for report in reports for at in report.dislodged})
    results = {id(r): sight.told(r) for report in reports for r in report.results if sight.reports(r)}
    statuses = {result.at: result.status for result in results.values()}
    marks = (mark for report in reports for mark in report.marks if sight.shows(mark))
    return Report(
        results=tuple(results.values()),
        marks=tuple(sight.drawn(mark, statuses) for mark in marks),
        ghosts=tuple(ghost for report in reports for ghost in report.ghosts if sight.sees([ghost.at])),
        dislodged=tuple(at for report in reports for at in report.dislodged if sight.sees([at])),
        texts=_centre_changes(before, after, sight.viewer),
    )


class _Sight:
    def __init__(self, state: State, dislodged: set[str]) -> None:
        assert state.fog
        self._state, self._dislodged = state, dislodged
        self.viewer, self._visible = state.fog.viewer, state.fog.visible

    def sees(self, locations: Iterable[str]) -> bool:
        return self._visible.issuperset(map(province_of, locations))

    def reports(self, result: Result) -> bool:
        """Whether an order is the viewer's own, or its unit's province or its target is in sight."""
        places = self._places(result)
        return result.seat == self.viewer or any(self.sees([at]) for at in (*places[:1], *places[-1:]))

    def told(self, result: Result) -> Result:
        """Return a result with a reason that tells of nothing unseen."""
        status, moving = result.status, self._state.phase.kind == MOVEMENT
        if moving and status is Status.ILLEGAL and not self._plainly_illegal(result):
            status = Status.VOID
        own, lost = result.seat == self.viewer, result.at in self._dislodged
        # A void order's reason tells whether an unseen unit is there, and a foreigner's where it can retreat.
        discreet = not (moving and status is Status.VOID) and (own or (moving and not lost))
        if discreet and self.sees([*self._places(result), *result.culprits]):
            return result
        why = _PLAIN_REASONS[status] + " The unit was dislodged." * (lost and self.sees([result.at]))
        culprits = tuple(at for at in result.culprits if status is not Status.VOID and self.sees([at]))
        return replace(result, status=status, why=why, culprits=culprits, routine=status is Status.DONE)

    def shows(self, mark: Mark) -> bool:
        if mark.power == self.viewer:
            return True
        return mark.kind is not MarkKind.OPEN_RETREAT and (
            self.sees(mark.path[:1]) or self.sees(mark.path[-1:])
        )

    def drawn(self, mark: Mark, statuses: dict[str, Status]) -> Mark:
        """Return a mark with its result's status, and without the unseen fleets of a convoy."""
        if mark.status is Status.ILLEGAL:
            mark = replace(mark, status=statuses.get(mark.path[0], mark.status))
        if mark.kind is not MarkKind.MOVE:
            return mark
        start, *seas, end = mark.path
        seas = [sea for sea in seas if mark.status is not Status.VOID and self.sees([sea])]
        return replace(mark, path=(start, *seas, end))

    def _places(self, result: Result) -> list[str]:
        """Return the locations in a canonical order: its unit's first, and its target last."""
        words, known = result.order.removesuffix(" VIA").split(), self._state.chart.province
        if len(words) > 4 and words[2] in (Verb.SUPPORT, Verb.CONVOY):
            del words[3]  # The other unit's kind.
        return [word for word in (*words[1:2], *words[3:]) if word in known] if result.at else []

    def _plainly_illegal(self, result: Result) -> bool:
        """Whether an order is illegal whatever the fog hides, as far as that is easy to tell."""
        places, chart = self._places(result), self._state.chart
        by_sea = len(places) > 1 and all(chart.fleet_neighbours[province_of(at)] for at in places[-2:])
        return self.sees(places) and not by_sea


def _centre_changes(before: State, after: State, viewer: str) -> tuple[TextPanel, ...]:
    """Tell of the centres that the viewer took or lost, and of those that it saw change hands."""
    assert before.fog
    powers, lines = before.board.powers, []
    for centre in sorted(before.fog.visible & before.chart.centres):
        old, new, name = before.owners.get(centre), after.owners.get(centre), before.chart.name(centre)
        if new and new != old and new in powers:
            lines.append(
                f"{powers[new].name} takes {name}"
                + (f" from {powers[old].name}." if old and old in powers else ".")
            )
        elif new != old == viewer:
            lines.append(f"{powers[viewer].name} loses {name}.")
    return (TextPanel("Supply centres", "\n".join(lines)),) if lines else ()
