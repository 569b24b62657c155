"""One game in progress, for the window, the commands and the bots alike."""

import secrets
from collections.abc import Callable, Iterable, Mapping
from typing import Any, Self

from msgspec.structs import replace

from marchland.board import Board
from marchland.board.diff import differences
from marchland.errors import MarchlandError
from marchland.game.chance import Chance
from marchland.game.disclosure import staged
from marchland.game.position import ByPower, Position
from marchland.game.record import MAIN, Agreement, Mode, Node, Record, Sittings, Table, Turn
from marchland.game.registry import find_rules
from marchland.game.repair import refit
from marchland.game.rules import MASTER, Options, Staging, as_settled, settle_options
from marchland.game.seating import Bench, Seating
from marchland.game.view import Stage, View


class Session(Seating):
    """Orders are drafted seat by seat where the game stands, then resolved together.

    A viewer is a seat, `PUBLIC` or `MASTER`; an open table is viewed as `MASTER`. Whatever is refused
    raises MarchlandError and changes nothing. `Seating` has the bots, `Drafting` the giving of orders, and
    `History` the timeline, branches and scores.
    """

    @classmethod
    def start(
        cls,
        map_text: str,
        boards: Callable[[str], Board],
        rules: str | None = None,
        seed: int | None = None,
        options: Options | None = None,
        bench: Bench | None = None,
    ) -> Self:
        """A new game, by the map's own rules and with a fresh seed unless others are given."""
        board = boards(map_text)
        name = (rules or board.setup.rules).lower()
        rule_set = find_rules(name)
        settled = settle_options(rule_set.options, options or {})
        seed = secrets.randbits(48) if seed is None else seed
        chance = Chance(seed)
        first = Node(rule_set.position(rule_set.start(rule_set.prepare(board), settled, chance), MASTER))
        record = Record(
            rules=name,
            options=settled,
            seed=seed,
            draws=chance.drawn,
            branches={MAIN: 0},
            nodes=(first,),
            maps=(map_text,),
        )
        return cls(record, boards, bench)

    @property
    def table(self) -> Table:
        """The way of playing, which is saved with the game. Assign to change it."""
        return self.record.table

    @table.setter
    def table(self, table: Table) -> None:
        sittings = self.record.sittings if table.mode is self.table.mode else None
        if sittings and table.clock != self.table.clock:
            sittings = replace(sittings, spent={})
        self.record = replace(self.record, table=table, sittings=sittings)

    @property
    def sittings(self) -> Sittings:
        """Who has had a turn at this phase in hot seat, and the time used. Assign to have it saved."""
        kept = self.record.sittings
        return kept if kept and kept.at == self.record.current else Sittings(self.record.current)

    @sittings.setter
    def sittings(self, sittings: Sittings) -> None:
        self.record = replace(self.record, sittings=sittings)

    # Resolving

    def preview(self, viewer: str = MASTER, stage: Stage = Stage.RESULTS) -> View:
        """What resolving would give, from nothing but what the viewer may see. Changes nothing."""
        self._require_play()
        known = self.rules.position(self._state_for(viewer), viewer)
        state = self.rules.load(self.board, self.record.options, known)
        seed = self.record.seed if viewer == MASTER else None
        after, events = self.rules.resolve(state, self._orders(viewer), Chance(seed or 0, self.phase))
        view = self.rules.view(after if stage is Stage.AFTER else state, viewer, {})
        return staged(view, self.rules.reports(events), viewer, stage)

    def dice(self) -> tuple[str, ...]:
        """The names of the throws that resolving would take, which may be typed in instead."""
        chance = Chance(self.record.seed or 0, self.phase)
        self._play(self._with_bots().node, chance)
        return tuple(chance.drawn)

    def _play(self, node: Node, chance: Chance) -> tuple[Any, Any]:
        state = self._state(node)
        orders = {
            seat: self.rules.read(state, seat, as_settled(own)).orders for seat, own in node.drafts.items()
        }
        return self.rules.resolve(state, orders, chance)

    def resolve(self, dice: Mapping[str, int] | None = None, branch: str | None = None) -> View:
        """Play the phase and go on to the next. Returns the played one as the game master sees it.

        Bots give their orders first. After `go_to` an earlier phase, other orders start a new branch, named
        `branch` if that is given. In hot seat, a phase whose orders were sent with this one's is played too,
        before anyone can look.
        """
        self._require_play()
        self.writing_ahead = None
        sealed = self.table.mode is Mode.HOT_SEAT and any(map(self.following, self.seats))
        record = replace(self._with_bots(), sittings=None)
        node = record.node
        chance = Chance(record.seed, self.phase, dice)
        after, events = self._play(node, chance)
        if unused := sorted(set(dice or ()) - chance.drawn.keys()):
            raise MarchlandError(f"{self.phase} takes no throw for {', '.join(unused)}")
        turn = Turn(node.drafts, chance.drawn, self.rules.reports(events))
        repeated = None if branch else self._child_with(turn)
        if repeated is None:
            self.record = record.with_child(
                Node(self.rules.position(after, MASTER), turn=turn, map=node.map), branch
            )
        else:
            self.record = record.at(repeated)
        if sealed or node.ahead:
            self._carry_on(node.ahead)
        if sealed and not self.over:
            self.resolve()
        return self.past(record.current)

    def go_to(self, at: int) -> None:
        self.writing_ahead = None
        super().go_to(at)
        self._recall_orders()

    def draw(self, powers: Iterable[str] | None = None) -> None:
        """End the game in a draw among some survivors, or all. Step back to play on instead."""
        self._require_play()
        standing = self._public(self.record.node).scores
        sharing = sorted(standing if powers is None else set(map(self.seat, powers)))
        if not sharing or not all(power in standing for power in sharing):
            raise MarchlandError("only powers that are still in the game can share its result")
        self.record = self.record.with_child(
            replace(self.record.node, turn=None, agreement=Agreement(tuple(sharing)))
        )

    def concede(self, to: str) -> None:
        """End the game with every other power conceding to one."""
        self.draw([to])

    def resume(self) -> None:
        """Take back the draw or concession that ended the game."""
        self.record = self.record.with_node(replace(self.record.node, agreement=None))

    # Editing

    def phases(self) -> tuple[str, ...]:
        """Phases to offer in the sandbox. `Position.with_phase` takes others of their form too."""
        return self.rules.phases(self._state(self.record.node))

    def edit(self, position: Position) -> None:
        """Put another position on the board: `edit(position().with_unit(...))`.

        Played phases stay as they were. Drafted orders that the edit makes illegal are dropped.
        """
        if self.record.node.agreement:
            raise MarchlandError("the game has ended by agreement: take that back first")
        self._amend(position, self.map_text())

    def brushes(self) -> Mapping[str, str]:
        """What else the sandbox can set up in this phase: a label for each key that `brushed` takes."""
        return self.rules.brushes(self._state(self.record.node)) if isinstance(self.rules, Staging) else {}

    def brushed(self, brush: str, province: str) -> Position:
        """The position after one of `brushes` is used on a province, for `edit`."""
        if not (isinstance(self.rules, Staging) and brush in self.brushes()):
            raise MarchlandError(f"{self.phase} has no brush '{brush}'")
        return self.rules.position(self.rules.brush(self._state(self.record.node), brush, province), MASTER)

    def repair_changes(self, map_text: str) -> tuple[str, ...]:
        """What `repair` would change, a line each. Changes nothing."""
        record = self.record
        try:
            return self.repair(map_text)
        finally:
            self.record = record

    def repair(self, map_text: str) -> tuple[str, ...]:
        """Go on with a changed map, and say what that changes. Played phases keep theirs."""
        old, new = self.board, self._board(map_text)
        position, changes = refit(self.record.node.position, old, new)
        dropped = self._amend(position, map_text)
        changes += (f"The order {order} is no longer possible, and is dropped." for order in dropped)
        # What the players stand to lose comes before the list of borders, which may be long.
        return (*changes, *differences(old, new))

    def _amend(self, position: Position, map_text: str) -> list[str]:
        """Change the position without playing a phase. Returns the orders that are dropped."""
        self.writing_ahead = None
        record, node, board = self.record, self.record.node, self._board(map_text)
        state = self.rules.load(board, record.options, position)
        drafts, dropped = self._surviving_drafts(state, board)
        maps = record.maps if map_text in record.maps else (*record.maps, map_text)
        ahead = {seat: lines for seat, lines in node.ahead.items() if seat in board.powers.keys() - self.bots}
        position = self.rules.position(state, MASTER)
        changed = replace(node, position=position, map=maps.index(map_text), drafts=drafts, ahead=ahead)
        record = replace(record, maps=maps)
        if node.turn is None and not record.children:
            self.record = record.with_node(changed).keeping(record.branches)
        else:
            self.record = record.with_child(replace(changed, turn=None))
        return dropped

    def _surviving_drafts(self, state: Any, board: Board) -> tuple[ByPower, list[str]]:
        """People's drafts as they read in another state, and the orders that it makes illegal."""
        drafts: ByPower = {}
        dropped: list[str] = []
        for seat, orders in self.record.node.drafts.items():
            if seat in self.bots:
                continue
            if seat not in (*board.powers, MASTER):
                dropped += orders
                continue
            before = self._reread(seat, orders).readings
            now = self.rules.read(state, seat, as_settled(orders)).readings
            kept = {r.line: r.order for r in now if r.order and (not r.problem or before[r.line].problem)}
            dropped += [order for line, order in enumerate(orders) if line not in kept]
            if kept:
                drafts[seat] = tuple(kept.values())
        return drafts, dropped

    def _recall_orders(self) -> None:
        """Make the drafts of a resolved phase those of this branch, unless others are being tried."""
        node, sequel = self.record.node, self._sequel(self.record.current)
        if sequel and sequel.turn and node.drafts != sequel.turn.orders:
            played = [child.turn.orders for child in self.record.children.values() if child.turn]
            if node.drafts in played:
                self.record = self.record.with_node(replace(node, drafts=sequel.turn.orders))

    def _child_with(self, turn: Turn) -> int | None:
        """The node that the same orders and throws have already led to from here."""

        def gist(turn: Turn) -> object:
            return {seat: sorted(orders) for seat, orders in turn.orders.items()}, turn.draws, turn.reports

        for index, child in self.record.children.items():
            if child.turn and gist(child.turn) == gist(turn):
                return index
        return None
