"""Looking back: the phases of a record's current branch, as each viewer may know them."""

from functools import cached_property
from itertools import pairwise

from marchland.board import Board
from marchland.errors import MarchlandError
from marchland.game.messages.dates import phase_code
from marchland.game.position import ByPower
from marchland.game.record import Node, Record
from marchland.game.rules import MASTER, PUBLIC
from marchland.game.secrecy import known_orders, with_reports
from marchland.game.standings import Moment, Standing, standings
from marchland.game.states import States, with_agreement, without_conditionals
from marchland.game.view import Stage, View


class History:
    """Reads one record, and changes nothing. `at` is the `id` of a moment of the timeline."""

    def __init__(self, record: Record, states: States) -> None:
        self.record, self._states = record, states

    @cached_property
    def timeline(self) -> tuple[Moment, ...]:
        """The current branch from its start to its end, wherever in it the game stands."""
        return self._timeline(MASTER)

    def timeline_for(self, viewer: str) -> tuple[Moment, ...]:
        """The same, without the scores that fog hides from a viewer."""
        return self._timeline(viewer) if self._states.load(self.record).foggy else self.timeline

    def _timeline(self, viewer: str) -> tuple[Moment, ...]:
        record = self.record
        end = record.branches[record.branch]
        played = [index for index, child in self._successors.items() if record.nodes[child].turn]
        views = {index: self._states.scored(record, viewer, record.nodes[index]) for index in (*played, end)}
        marked = {
            node.parent
            for node in map(self.successor, played)
            if node and node.turn and node.turn.ruled_otherwise
        }
        return tuple(
            Moment(index, view.phase, view.title, index != end, dict(view.scores), index in marked)
            for index, view in views.items()
        )

    def find_phase(self, phase: str) -> int:
        """The id of the current branch's phase of that name."""
        code = phase_code(self.board().setup, phase, [moment.phase for moment in self.timeline])
        for moment in reversed(self.timeline):
            if moment.phase == code:
                return moment.id
        first, last = self.timeline[0].phase, self.timeline[-1].phase
        raise MarchlandError(f"the game has no phase {phase}: it runs from {first} to {last}")

    @property
    def previous(self) -> int | None:
        """The id of the resolved phase that led to where the game stands."""
        node = self.record.node
        while node.parent is not None and node.turn is None:
            node = self.record.nodes[node.parent]
        return node.parent

    @property
    def last_resolved(self) -> tuple[int, ...]:
        """The ids of the phases that the last resolution played: two where they were sent together."""
        if (last := self.previous) is None:
            return ()
        node = self.record.nodes[last]
        if node.turn and node.parent is not None and self.sent_with_next(node.parent):
            return node.parent, last
        return (last,)

    def sent_with_next(self, at: int) -> bool:
        """Whether a phase's orders are sent, and resolved, together with those of the next."""
        loaded = self._states.load(self.record, self.record.node_at(at))
        return any(self._states.foreseen(loaded, seat, ()) for seat in loaded.public.seats)

    def board(self, at: int | None = None) -> Board:
        return self._states.load(self.record, self.record.node_at(at)).board

    def map_text(self, at: int | None = None) -> str:
        """The map file that a phase is played on."""
        return self.record.maps[self.record.node_at(at).map]

    def view(self, at: int, viewer: str = MASTER, stage: Stage = Stage.RESULTS) -> View:
        """A phase as it was played, from the stored results; or its position, if it is not resolved."""
        node, child = self.record.node_at(at), self.successor(at)
        shown = child if child and child.turn and stage is Stage.AFTER else node
        state = self._states.load(self.record, shown).state
        view = with_agreement(
            self._states.rules.view(state, self._states.sees_as(self.record, viewer, shown), {}), shown
        )
        if not (child and child.turn):
            return view
        return with_reports(view, self._states.reports(self.record, child, viewer), stage)

    def orders(self, at: int, viewer: str = MASTER) -> ByPower:
        """The orders given in a resolved phase: the viewer's own, and those that its results made known."""
        child = self.successor(at)
        if not (child and child.turn):
            return {}
        known = known_orders(child.turn, self._states.reports(self.record, child, viewer), viewer)
        return without_conditionals(
            self._states, self._states.load(self.record, self.record.node_at(at)), known
        )

    def missed(self, viewer: str = PUBLIC) -> tuple[str, ...]:
        """The people who had something to order in the phase last resolved, and sent nothing.

        Only the game master learns this in a game with secrets, where it would tell who made no secret move.
        """
        if (at := self.previous) is None:
            return ()
        sent = self.orders(at)
        if viewer != MASTER and (
            self._states.hides_from(self.record) or self.orders(at, PUBLIC).keys() != sent.keys()
        ):
            return ()
        seats = self._states.load(self.record, self.record.node_at(at)).whole.seats
        return tuple(seat for seat in seats if seat not in (*sent, *self.record.table.bots, MASTER))

    def standings(self, viewer: str = MASTER) -> tuple[Standing, ...]:
        """Every power's fate and points where the game stands, the best first."""
        view = self._states.scored(self.record, viewer)
        eliminations = {
            power: played.phase
            for played, following in pairwise(self.timeline)
            for power in played.scores
            if played.id < self.record.current and power not in following.scores and power not in view.scores
        }
        return standings(tuple(self.board().powers), view, eliminations)

    def successor(self, at: int) -> Node | None:
        """The node that follows one: in the current branch, if that passes there."""
        successors = self._successors if at in self._successors else dict(pairwise(self.record.at(at).line()))
        return self.record.nodes[successors[at]] if at in successors else None

    @cached_property
    def _successors(self) -> dict[int, int]:
        return dict(pairwise(self.record.line()))
