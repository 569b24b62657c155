"""Looking at a game's record: its phases, branches and scores, and moving about in it."""

import dataclasses
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from itertools import pairwise
from typing import Any, NamedTuple

from msgspec.structs import replace

from marchland.board import Board
from marchland.errors import MarchlandError
from marchland.game.disclosure import heard_by, known_orders, staged
from marchland.game.position import ByPower, Position
from marchland.game.record import Node, Record, Turn
from marchland.game.registry import find_rules
from marchland.game.rules import MASTER, PUBLIC, may_see, renamed, settle_options
from marchland.game.standings import Standing, standings
from marchland.game.view import SeriesPanel, Stage, TablePanel, View


@dataclass(frozen=True, slots=True)
class Moment:
    """One phase of the timeline."""

    id: int
    """What `at=` and `go_to` take."""
    phase: str
    title: str
    resolved: bool
    scores: dict[str, int]
    """As the phase began."""


class _Loaded(NamedTuple):
    position: Position
    """Held so that its id, which is the key of this entry, stays its own."""
    map_text: str
    state: Any
    public: View


class History:
    """The part of `Session` that changes no position.

    `record` is immutable, and all that there is to a game: keep it and assign it again to undo anything.
    """

    def __init__(self, record: Record, boards: Callable[[str], Board]) -> None:
        """`boards` turns the text of one of the record's maps into its board."""
        record.validate()
        self.record = record
        self.rules = find_rules(record.rules)
        self._derive = boards
        self._sequels: tuple[Record | None, dict[int, int]] = None, {}
        """A record, and what follows each node of its current branch."""
        self._boards: dict[str, Board] = {}
        self._renamed: dict[tuple[str, tuple[tuple[str, str], ...]], Board] = {}
        self._loaded: dict[int, _Loaded] = {}

    def verify(self) -> None:
        """Refuse a record from outside that holds a position, an option or a name that makes no sense."""
        settle_options(self.rules.options, self.record.options)
        for index, node in enumerate(self.record.nodes):
            try:
                self._load(node)
                node.check_names(self.board_at(index))
            except MarchlandError as error:
                raise MarchlandError(f"phase {index}, {node.position.phase}: {error}") from None

    @property
    def board(self) -> Board:
        return self.board_at()

    @property
    def phase(self) -> str:
        return self.record.node.position.phase

    @property
    def seats(self) -> tuple[str, ...]:
        """Who has something to order."""
        return self._public(self.record.node).seats

    @property
    def over(self) -> bool:
        return self._public(self.record.node).over

    def board_at(self, at: int | None = None) -> Board:
        """With the powers under the names that they had then."""
        text, names = self.map_text(at), self._node(at).position.names
        if not names:
            return self._board(text)
        if (key := (text, tuple(names.items()))) not in self._renamed:
            self._renamed[key] = renamed(self._board(text), names)
        return self._renamed[key]

    @property
    def players(self) -> Mapping[str, str]:
        """Who plays each power, where the rules keep that."""
        return self.record.node.position.players

    @property
    def bots(self) -> Mapping[str, str]:
        """The name of the bot for each power that has one. A power that the map has lost is left out."""
        return {power: bot for power, bot in self.record.table.bots.items() if power in self.board.powers}

    def map_text(self, at: int | None = None) -> str:
        """The map that a phase is played on, as it was handed in."""
        return self.record.maps[self._node(at).map]

    def position(self, viewer: str = MASTER, at: int | None = None) -> Position:
        """A position as plain data, cut to what the viewer may see."""
        node = self._node(at)
        position = self.rules.position(self._state(node), viewer)
        return replace(position, winners=node.agreement.powers, over=True) if node.agreement else position

    @property
    def has_secrets(self) -> bool:
        """Whether the position itself, orders apart, holds anything that the public may not see."""
        return self.position(MASTER) != self.position(PUBLIC)

    def timeline(self) -> tuple[Moment, ...]:
        """The current branch from its start to its end, wherever in it the game stands."""
        line, nodes = self.record.line(), self.record.nodes
        played = [index for index, child in pairwise(line) if nodes[child].turn]
        views = {index: self._public(nodes[index]) for index in (*played, line[-1])}
        return tuple(
            Moment(index, view.phase, view.title, index != line[-1], dict(view.scores))
            for index, view in views.items()
        )

    def find_phase(self, phase: str) -> int:
        """The id of the current branch's phase of that name."""
        timeline = self.timeline()
        for moment in reversed(timeline):
            if moment.phase == phase.upper():
                return moment.id
        raise MarchlandError(
            f"the game has no phase {phase}: it runs from {timeline[0].phase} to {timeline[-1].phase}"
        )

    @property
    def previous(self) -> int | None:
        """The id of the resolved phase that led to where the game stands."""
        node = self.record.node
        while node.parent is not None and node.turn is None:
            node = self.record.nodes[node.parent]
        return node.parent

    def past(self, at: int, viewer: str = MASTER, stage: Stage = Stage.RESULTS) -> View:
        """A phase of the timeline as it was played, from the stored results. If unresolved, its position."""
        node, child = self._node(at), self._sequel(at)
        if child is None or child.turn is None:
            return self._view(node, viewer)
        view = self._view(child if stage is Stage.AFTER else node, viewer)
        return staged(view, child.turn.reports, viewer, stage)

    def past_orders(self, at: int, viewer: str = MASTER) -> ByPower:
        """The orders given in a resolved phase: the viewer's own, and those that its results made known."""
        child = self._sequel(at)
        return known_orders(child.turn, viewer) if child and child.turn else {}

    def go_to(self, at: int) -> None:
        """Stand on an earlier or later phase. Its orders are the drafts again; other ones start a branch."""
        self.record = self.record.at(at)

    @property
    def branches(self) -> tuple[str, ...]:
        return tuple(self.record.branches)

    def switch_branch(self, name: str) -> None:
        """Go to the end of a branch."""
        self.record = replace(self.record, branch=name, current=self._tip(name))

    def rename_branch(self, name: str, new_name: str) -> None:
        self._tip(name)
        if new_name != name:
            record, new_name = self.record, self.record.free_name(new_name)
            branches = {new_name if old == name else old: tip for old, tip in record.branches.items()}
            self.record = replace(
                record, branches=branches, branch=new_name if record.branch == name else record.branch
            )

    def delete_branch(self, name: str) -> None:
        """Drop a branch and the phases that only it holds. Other phases may get new ids."""
        self._tip(name)
        others = {other: tip for other, tip in self.record.branches.items() if other != name}
        if not others:
            raise MarchlandError("the only branch cannot be deleted")
        if name == self.record.branch:
            self.switch_branch(next(iter(others)))
        self.record = self.record.keeping(others)

    def scores_by_phase(self) -> SeriesPanel:
        """Each power's score at each moment of the timeline."""
        timeline = self.timeline()
        series = {
            power: tuple(moment.scores.get(power, 0) for moment in timeline) for power in self.board.powers
        }
        return SeriesPanel("Scores", tuple(moment.phase for moment in timeline), series)

    def scores_by_year(self) -> TablePanel:
        """A row for the start, and one for the end of each year: the number in a phase's name."""
        timeline = self.timeline()
        rows = {"Start": timeline[0].scores}
        for played, following in pairwise(timeline):
            rows["".join(filter(str.isdigit, played.phase)) or played.phase] = following.scores
        powers = self.board.powers
        cells = tuple(
            (year, *(str(scores.get(power, "")) for power in powers)) for year, scores in rows.items()
        )
        return TablePanel("Scores by year", ("Year", *(power.name for power in powers.values())), cells)

    def standings(self) -> tuple[Standing, ...]:
        """Every power's fate and points where the game stands, the best first."""
        view = self._public(self.record.node)
        eliminations = {
            power: played.phase
            for played, following in pairwise(self.timeline())
            for power in played.scores
            if played.id < self.record.current and power not in following.scores and power not in view.scores
        }
        return standings(tuple(self.board.powers), view, eliminations)

    def copy_for(self, viewer: str) -> Record:
        """The current branch as a viewer may know it: no seed or draws, and no other seat's secrets."""
        record = self.record.keeping({self.record.branch: self._tip(self.record.branch)})
        nodes: list[Node] = []
        current = 0
        for index, node in enumerate(record.nodes):
            known = self._as_known(node, record.maps[node.map], viewer)
            is_edit = nodes and not (node.turn or node.agreement)
            # An edit that the viewer cannot see, such as a secret overrule, must leave no node behind.
            if is_edit and (known.position, known.map) == (nodes[-1].position, nodes[-1].map):
                known = replace(known, turn=nodes.pop().turn)
            nodes.append(replace(known, parent=len(nodes) - 1 if nodes else None))
            if index == record.current:
                current = len(nodes) - 1
        record = replace(record, current=current, branches={record.branch: len(nodes) - 1})
        options = record.options | {field.key: field.value for field in self.rules.options if field.secret}
        return replace(record, nodes=tuple(nodes), options=options, seed=None, draws={}, copy_for=viewer)

    def _as_known(self, node: Node, map_text: str, viewer: str) -> Node:
        state, turn = self.rules.load(self._board(map_text), self.record.options, node.position), node.turn
        return replace(
            node,
            position=self.rules.position(state, viewer),
            turn=turn and Turn(known_orders(turn, viewer), {}, heard_by(turn.reports, viewer)),
            drafts={seat: lines for seat, lines in node.drafts.items() if may_see(viewer, seat)},
            ahead={seat: lines for seat, lines in node.ahead.items() if may_see(viewer, seat)},
        )

    def _tip(self, branch: str) -> int:
        if branch not in self.record.branches:
            raise MarchlandError(f"the game has no branch '{branch}'; it has: {', '.join(self.branches)}")
        return self.record.branches[branch]

    def _node(self, at: int | None) -> Node:
        if at is None:
            return self.record.node
        if not 0 <= at < len(self.record.nodes):
            raise MarchlandError(f"the game has no phase numbered {at}")
        return self.record.nodes[at]

    def _sequel(self, at: int) -> Node | None:
        """The node that follows one: in the current branch, if that passes there."""
        record, (known, sequels) = self.record, self._sequels
        if known is not record:
            sequels = dict(pairwise(record.line()))
            self._sequels = record, sequels
        if at not in sequels:
            sequels = dict(pairwise(record.at(at).line()))
        return record.nodes[sequels[at]] if at in sequels else None

    def _board(self, text: str) -> Board:
        if text not in self._boards:
            self._boards[text] = self.rules.prepare(self._derive(text))
        return self._boards[text]

    def _load(self, node: Node) -> _Loaded:
        text = self.record.maps[node.map]
        loaded = self._loaded.get(id(node.position))
        if loaded is None or loaded.map_text is not text:
            state = self.rules.load(self._board(text), self.record.options, node.position)
            loaded = _Loaded(node.position, text, state, self.rules.view(state, PUBLIC, {}))
            self._loaded[id(node.position)] = loaded
        return loaded

    def _state(self, node: Node) -> Any:
        return self._load(node).state

    def _public(self, node: Node) -> View:
        return _agreed(self._load(node).public, node)

    def _view(self, node: Node, viewer: str, drafts: dict[str, Any] | None = None) -> View:
        return _agreed(self.rules.view(self._state(node), viewer, drafts or {}), node)


def _agreed(view: View, node: Node) -> View:
    if node.agreement is None:
        return view
    return dataclasses.replace(view, seats=(), winners=node.agreement.powers, over=True)
