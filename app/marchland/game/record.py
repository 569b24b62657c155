"""A game as it is saved: an immutable tree of positions, and the turns between them."""

from enum import StrEnum
from itertools import count
from typing import Annotated, Self

from msgspec import Meta, Struct
from msgspec.structs import replace

from marchland.board import Board, province_of
from marchland.errors import MarchlandError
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


class Sittings(Struct, frozen=True):
    """How far hot seat has got with one phase."""

    at: Index
    """The phase's node."""
    done: tuple[str, ...] = ()
    """The seats that have had their turn."""
    spent: dict[str, Annotated[int, Meta(ge=0)]] = {}
    """The seconds that each seat has used."""


class Turn(Struct, frozen=True, omit_defaults=True):
    """A phase as it was played."""

    orders: ByPower = {}
    draws: dict[str, int] = {}
    reports: tuple[Report, ...] = ()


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
    """Orders for the phase that follows, written before this one is resolved."""

    def check_names(self, board: Board) -> None:
        """Refuse a power or a place that the board lacks, and a table with rows of the wrong length."""
        reports = self.turn.reports if self.turn else ()
        marks = [mark for report in reports for mark in (*report.marks, *report.outcomes)]
        ghosts = [ghost for report in reports for ghost in report.ghosts]
        powers = {*self.drafts, *self.ahead, *(self.agreement.powers if self.agreement else ())}
        powers.update(item.power for items in (marks, ghosts) for item in items if item.power)
        places = {*(at for mark in marks for at in mark.path), *(ghost.at for ghost in ghosts)}
        places.update(province for report in reports for province in report.faded)
        if unknown := powers - {MASTER, *board.powers}:
            raise MarchlandError(f"there is no power {min(unknown)}")
        if unknown := set(map(province_of, places)) - board.provinces.keys():
            raise MarchlandError(f"the map has no {min(unknown)}")
        tables = (table for report in reports for table in report.tables)
        if any(len(row) != len(table.columns) for table in tables for row in table.rows):
            raise MarchlandError("a table of its report is damaged")


class Record(Struct, frozen=True, kw_only=True):
    rules: str
    options: dict[str, int | str] = {}
    seed: int | None = None
    draws: dict[str, int] = {}
    """What chance gave at the start."""
    copy_for: str | None = None
    """The viewer whose copy this is; None for the game itself."""
    table: Table = Table()
    sittings: Sittings | None = None
    branch: str = MAIN
    branches: dict[str, Index] = {}
    """Each line of play by name, with its last node."""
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
    def children(self) -> dict[int, Node]:
        """The nodes that follow the current one in any branch, by their numbers."""
        return {index: node for index, node in enumerate(self.nodes) if node.parent == self.current}

    def line(self, branch: str | None = None) -> list[int]:
        """A branch's nodes from the start."""
        line = [self.branches[branch or self.branch]]
        while (parent := self.nodes[line[-1]].parent) is not None:
            line.append(parent)
        return line[::-1]

    def with_node(self, node: Node) -> Self:
        """With that in place of the current node."""
        return replace(self, nodes=(*self.nodes[: self.current], node, *self.nodes[self.current + 1 :]))

    def with_child(self, child: Node, name: str | None = None) -> Self:
        """Grown from the current node. Where the branch already goes on from there, a new one starts."""
        branch = self.branch
        if self.branches[branch] != self.current or name:
            branch = self.free_name(name) if name else self._variation()
        index = len(self.nodes)
        nodes = (*self.nodes, replace(child, parent=self.current))
        return replace(
            self, nodes=nodes, current=index, branch=branch, branches=self.branches | {branch: index}
        )

    def at(self, index: int) -> Self:
        """Standing on that node, in the current branch if it passes there."""
        for branch in (self.branch, *self.branches):
            if index in self.line(branch):
                return replace(self, current=index, branch=branch)
        raise MarchlandError(f"the game has no phase numbered {index}")

    def keeping(self, branches: dict[str, int]) -> Self:
        """With only those branches, the current one among them, and the nodes and maps that they use."""
        kept = sorted({index for branch in branches for index in self.line(branch)})
        number = {old: new for new, old in enumerate(kept)}
        maps = sorted({self.nodes[index].map for index in kept})
        sittings = self.sittings
        sittings = replace(sittings, at=number[sittings.at]) if sittings and sittings.at in number else None
        nodes = tuple(
            replace(
                node, parent=None if node.parent is None else number[node.parent], map=maps.index(node.map)
            )
            for node in (self.nodes[index] for index in kept)
        )
        return replace(
            self,
            nodes=nodes,
            maps=tuple(self.maps[index] for index in maps),
            branches={branch: number[tip] for branch, tip in branches.items()},
            current=number[self.current],
            sittings=sittings,
        )

    def free_name(self, name: str) -> str:
        name = " ".join(name.split())
        if not name:
            raise MarchlandError("a branch needs a name")
        if name in self.branches:
            raise MarchlandError(f"there is already a branch named '{name}'")
        return name

    def _variation(self) -> str:
        names = (f"{self.node.position.phase} variation {number}" for number in count(1))
        return next(name for name in names if name not in self.branches)

    def validate(self) -> None:
        """Refuse a record whose numbers point nowhere."""
        for index, node in enumerate(self.nodes):
            follows = index == 0 if node.parent is None else node.parent < index
            if not follows:
                raise MarchlandError(f"phase {index} does not follow an earlier one")
            if node.map >= len(self.maps):
                raise MarchlandError(f"the map of phase {index} is missing")
        if self.branch not in self.branches or max(self.branches.values()) >= len(self.nodes):
            raise MarchlandError("a branch leads to a phase that is missing")
        if self.current not in self.line():
            raise MarchlandError("the current phase is not on the current branch")
