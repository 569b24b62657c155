"""A game as it is saved: an immutable tree of positions, and the turns between them."""

from enum import StrEnum
from itertools import count
from typing import Annotated, Self

from msgspec import Meta, Struct
from msgspec.structs import replace

from marchland.board import NEUTRAL, Board, province_of
from marchland.errors import MarchlandError
from marchland.game.deals import Deals
from marchland.game.position import ByPower, Position
from marchland.game.rules import MASTER
from marchland.game.view import Report

MAIN = "Main"

Index = Annotated[int, Meta(ge=0)]


class Mode(StrEnum):
    OPEN = "open"
    """One person orders every power."""
    HOT_SEAT = "hot-seat"
    """Each power in turn sees only its own orders."""
    SANDBOX = "sandbox"
    """An open table whose position can be edited."""


class Table(Struct, frozen=True):
    """How the game is played at the computer."""

    mode: Mode = Mode.OPEN
    clock: Annotated[int, Meta(gt=0)] | None = None
    """The seconds that each seat has for a phase."""
    bots: dict[str, str] = {}
    """The name of the bot that plays each of these powers."""
    pins: dict[str, Annotated[str, Meta(pattern="^[0-9a-f]{32}:[0-9a-f]{64}$")]] = {}
    """The salt and hash of each seat's PIN."""
    players: dict[str, str] = {}
    """The name that each seat's player goes by."""
    links: dict[str, Annotated[str, Meta(pattern="^[A-Za-z0-9_-]{22,64}$")]] = {}
    """The secret part of the link by which each seat's phone gives its orders."""
    deals: bool = True
    """Whether deals are made, by bots and from the menu."""


class Progress(Struct, frozen=True):
    """How far hot seat has got with the real game's present phase."""

    done: tuple[str, ...] = ()
    """The seats that are ready."""
    spent: dict[str, Annotated[int, Meta(ge=0)]] = {}
    """The seconds that each seat has used. Those of the one clock for the table stand under `PUBLIC`."""
    opened: tuple[str, ...] = ()
    """The seats whose view has been opened."""
    votes: tuple[str, ...] = ()
    """The seats that vote for a draw. Each knows only its own vote."""


class LogEntry(Struct, frozen=True):
    """Something done in hot seat that every player should know of, such as opening a view again."""

    phase: str
    text: str
    times: int = 1


class Turn(Struct, frozen=True, omit_defaults=True):
    """A phase as it was played."""

    orders: ByPower = {}
    draws: dict[str, int] = {}
    reports: tuple[Report, ...] = ()
    ruled_otherwise: bool = False
    """It was played elsewhere, and the position after it is the one that it had there."""


class Agreement(Struct, frozen=True):
    """An end that the players chose: a draw among these powers, or a concession to the only one."""

    powers: Annotated[tuple[str, ...], Meta(min_length=1)]


class Node(Struct, frozen=True, omit_defaults=True):
    position: Position
    parent: Index | None = None
    turn: Turn | None = None
    """What led here from the parent; None for the start, an edit, a repair or an agreement."""
    map: Index = 0
    drafts: ByPower = {}
    agreement: Agreement | None = None
    ahead: ByPower = {}
    """Orders for the phase that follows, where the rules send the two together."""
    later: dict[str, ByPower] = {}
    """Orders that were given for later phases before a correction. They are drafts again on getting there."""
    deadline: str = ""
    """When the orders are due, in the game master's words."""
    throws: dict[str, dict[str, int]] = {}
    """The dice of phases that were taken back or await a correction, by phase. They are used again."""
    deals: Deals = ()
    """Those that stood or were remembered as the phase began."""
    talks: Deals = ()
    """Those that were offered or answered in it. The bots' own are added as it is resolved."""

    def check_names(self, board: Board) -> None:
        """Refuse a power or a place that the board lacks, and a table with rows of the wrong length."""
        reports = self.turn.reports if self.turn else ()
        marks = [mark for report in reports for mark in (*report.marks, *report.outcomes)]
        ghosts = [ghost for report in reports for ghost in report.ghosts]
        powers = {*self.drafts, *self.ahead, *(self.agreement.powers if self.agreement else ())}
        powers.update(item.power for items in (marks, ghosts) for item in items if item.power)
        places = {*(at for mark in marks for at in mark.path), *(ghost.at for ghost in ghosts)}
        places.update(province for report in reports for province in report.faded)
        for deal in (*self.deals, *self.talks):
            if unknown := deal.powers - board.powers.keys():
                raise MarchlandError(f"a deal names the power {min(unknown)}, and there is none")
            places.update(deal.provinces)
        if unknown := powers - {MASTER, NEUTRAL, *board.powers}:
            raise MarchlandError(f"there is no power {min(unknown)}")
        if unknown := set(map(province_of, places)) - board.provinces.keys():
            raise MarchlandError(f"the map has no {min(unknown)}")
        tables = (table for report in reports for table in report.tables)
        if any(len(row) != len(table.columns) for table in tables for row in table.rows):
            raise MarchlandError("a table of its report is damaged")


class Record(Struct, frozen=True, kw_only=True):
    """One branch is the real game, and the others are what-ifs. A file always stands on the real one."""

    rules: str
    options: dict[str, int | str] = {}
    seed: int | None = None
    draws: dict[str, int] = {}
    """What chance gave at the start."""
    copy_for: str | None = None
    """The viewer whose copy this is; None for the game itself."""
    table: Table = Table()
    progress: Progress = Progress()
    log: tuple[LogEntry, ...] = ()
    real: str = MAIN
    """The branch that is the real game."""
    branch: str = MAIN
    """The branch where the game stands."""
    branches: dict[str, Index] = {}
    """Each branch by name, with its last node."""
    current: Index = 0
    """A node of the current branch."""
    nodes: tuple[Node, ...]
    """Parents come before their children."""
    maps: tuple[str, ...]
    """The text of each map that the game has been played on."""

    @property
    def node(self) -> Node:
        return self.nodes[self.current]

    @property
    def is_real(self) -> bool:
        """Whether the game stands at the end of the real branch."""
        return self.current == self.branches[self.real] and self.branch == self.real

    @property
    def at_end(self) -> bool:
        """Whether the game stands at the end of its branch."""
        return self.current == self.branches[self.branch]

    @property
    def children(self) -> dict[int, Node]:
        """The nodes that follow the current one in any branch, by their numbers."""
        later = enumerate(self.nodes[self.current + 1 :], self.current + 1)
        return {index: node for index, node in later if node.parent == self.current}

    def node_at(self, index: int | None) -> Node:
        """With None, the current one."""
        if index is not None and not 0 <= index < len(self.nodes):
            raise MarchlandError(f"the game has no phase numbered {index}")
        return self.nodes[self.current if index is None else index]

    def end_of(self, branch: str) -> int:
        if branch not in self.branches:
            raise MarchlandError(f"the game has no branch '{branch}'; it has: {', '.join(self.branches)}")
        return self.branches[branch]

    def line(self, branch: str | None = None) -> list[int]:
        """A branch's nodes from the start."""
        line = [self.branches[branch or self.branch]]
        while (parent := self.nodes[line[-1]].parent) is not None:
            line.append(parent)
        return line[::-1]

    def with_node(self, node: Node) -> Self:
        """With that in place of the current node."""
        return replace(self, nodes=(*self.nodes[: self.current], node, *self.nodes[self.current + 1 :]))

    def with_drafts(self, drafts: ByPower, ahead: ByPower) -> Self:
        """With these seats' drafts, and their orders for the following phase, in place of what they had."""
        node = self.node
        drafts, ahead = (
            {seat: orders for seat, orders in sorted(merged.items()) if orders}
            for merged in (node.drafts | drafts, node.ahead | ahead)
        )
        unchanged = (drafts, ahead) == (node.drafts, node.ahead)
        return self if unchanged else self.with_node(replace(node, drafts=drafts, ahead=ahead))

    def with_child(self, child: Node, name: str | None = None) -> Self:
        """With a new node after the current one. Where the branch already goes on, a new branch starts."""
        branch = self.branch
        if name:
            branch = self._checked_name(name)
        elif not self.at_end:
            branch = self.unused_name(f"{self.node.position.phase} variation", len(self.children))
        index = len(self.nodes)
        nodes = (*self.nodes, replace(child, parent=self.current))
        return replace(
            self, nodes=nodes, current=index, branch=branch, branches=self.branches | {branch: index}
        )

    def with_copy_of_node(self, name: str | None = None) -> Self:
        """Standing on a copy of the current node, so that its drafts are not those of another branch too."""
        return self.with_child(replace(self.node, turn=None), name)

    def at(self, index: int) -> Self:
        """Standing on that node: in the current branch if it passes there, or else in the real one."""
        self.node_at(index)
        for branch in (self.branch, self.real, *self.branches):
            node: int | None = self.branches[branch]
            while node is not None and node > index:
                node = self.nodes[node].parent
            if node == index:
                return replace(self, current=index, branch=branch)
        raise MarchlandError(f"the game has no phase numbered {index}")

    def at_end_of(self, branch: str) -> Self:
        return replace(self, branch=branch, current=self.end_of(branch))

    def with_branch_renamed(self, name: str, new_name: str) -> Self:
        self.end_of(name)
        names = {name: name if new_name == name else self._checked_name(new_name)}
        return replace(
            self,
            branches={names.get(old, old): end for old, end in self.branches.items()},
            branch=names.get(self.branch, self.branch),
            real=names.get(self.real, self.real),
        )

    def without_branch(self, name: str) -> Self:
        """Without the phases that only it holds. If it was the real game, the first of the others is."""
        self.end_of(name)
        others = {other: end for other, end in self.branches.items() if other != name}
        if not others:
            raise MarchlandError("the only branch cannot be deleted")
        record = replace(self, branches=others, real=self.real if self.real in others else next(iter(others)))
        return (record.at_end_of(record.real) if name == self.branch else record).pruned()

    def pruned(self) -> Self:
        """Without the nodes and maps that no branch uses. The other nodes may get new numbers."""
        used = set(self.branches.values())
        for index in reversed(range(len(self.nodes))):
            if index in used and (parent := self.nodes[index].parent) is not None:
                used.add(parent)
        numbers = {old: new for new, old in enumerate(sorted(used))}
        maps = sorted({self.nodes[index].map for index in used})
        nodes = tuple(
            replace(
                node, parent=None if node.parent is None else numbers[node.parent], map=maps.index(node.map)
            )
            for node in (self.nodes[index] for index in numbers)
        )
        return replace(
            self,
            nodes=nodes,
            maps=tuple(self.maps[index] for index in maps),
            branches={branch: numbers[end] for branch, end in self.branches.items()},
            current=numbers[self.current],
        )

    def unused_name(self, stem: str, first: int = 1) -> str:
        """A name for a new branch: the stem and a number."""
        return next(name for n in count(first) if (name := f"{stem} {n}") not in self.branches)

    def _checked_name(self, name: str) -> str:
        name = " ".join(name.split())
        if not name:
            raise MarchlandError("a branch needs a name")
        if name in self.branches:
            raise MarchlandError(f"there is already a branch named '{name}'")
        return name

    def validate(self) -> None:
        """Refuse a record whose numbers point nowhere."""
        for index, node in enumerate(self.nodes):
            follows = index == 0 if node.parent is None else node.parent < index
            if not follows:
                raise MarchlandError(f"phase {index} does not follow an earlier one")
            if node.map >= len(self.maps):
                raise MarchlandError(f"the map of phase {index} is missing")
        if {self.branch, self.real} - self.branches.keys() or max(self.branches.values()) >= len(self.nodes):
            raise MarchlandError("a branch leads to a phase that is missing")
        if self.current not in self.line():
            raise MarchlandError("the current phase is not on the current branch")
