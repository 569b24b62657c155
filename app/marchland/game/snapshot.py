"""Everything that one viewer is shown of a game at one moment. It is immutable, and holds no other secret."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field, replace

from marchland.board import Board, province_of
from marchland.errors import MarchlandError
from marchland.game.choices import Choices
from marchland.game.deal_sheet import DealSheet, deal_sheet
from marchland.game.dealing import Dealing
from marchland.game.deals import own_deals
from marchland.game.drafts import Drafts
from marchland.game.history import History
from marchland.game.hot_seat import clock_of
from marchland.game.permissions import Permissions
from marchland.game.position import Position
from marchland.game.record import LogEntry, Mode, Record
from marchland.game.rules import MASTER, PUBLIC, Notice, Reading, may_see, seat_name
from marchland.game.standings import Moment, Standing
from marchland.game.states import States
from marchland.game.view import Panel, Stage, View
from marchland.wording import listed


@dataclass(frozen=True)
class Showing:
    """What a viewer has asked to look at."""

    past: int | None = None
    """A resolved phase of the timeline, in place of the present one."""
    stage: Stage = Stage.RESULTS
    """How much of that phase is shown."""
    preview: bool = False
    """How the orders so far would fare."""
    ahead: bool = False
    """The following phase, where its orders are sent together with this one's."""


@dataclass(frozen=True)
class SeatOrders:
    readings: tuple[Reading, ...]
    refusal: str
    """Why the orders as a whole are not accepted."""
    warnings: tuple[Notice, ...]
    choices: Choices


@dataclass(frozen=True)
class Snapshot:
    viewer: str
    showing: Showing
    state: object = field(compare=False, repr=False)
    """The `state_seen` that it was made from. It is only for the controller, to tell when it is stale."""

    # The phase on show
    moment: int
    """Its id in the timeline."""
    board: Board
    map_text: str
    position: Position
    view: View
    figures: tuple[Panel, ...]
    """The panels of its position, which a resolved phase's own view leaves out."""
    no_preview: str
    """Why the rules refuse the preview that was asked for."""
    orders: Mapping[str, SeatOrders]
    """Of each person whose orders the viewer may see."""
    seats: tuple[str, ...]
    """The seats that the viewer may order now."""
    deals: DealSheet | None

    # Where the game stands
    public: View
    following: str
    """The title of the phase whose orders are sent together with this one's, if there is one."""
    agreed: bool
    """Whether it ended in a draw or a concession."""
    timeline: tuple[Moment, ...]
    previous: int | None
    """The id of the last phase that was resolved."""
    standings: tuple[Standing, ...]
    branch: str
    real_branch: str
    branches: tuple[str, ...]
    retrying: bool
    """Whether a phase that has been resolved is being played again."""

    # The table
    mode: Mode
    clock: int | None
    clock_started: bool
    """Whether the one clock for the table is running in this phase."""
    bots: Mapping[str, str]
    players: Mapping[str, str]
    votes_for_draw: bool
    """The viewer's own vote."""
    copy_for: str | None
    lone: str | None
    """The power of the only person among bots."""
    taking_turns: bool
    acting: tuple[str, ...]
    """The people who have something to order."""
    waiting: tuple[str, ...]
    """Those of them who are not ready."""
    silent: tuple[str, ...]
    """Those of them who have given no order. In a game with secrets, only the game master is told."""
    centres: Mapping[str, int]
    """The count of each power that the viewer may know it of."""
    secret: bool
    """Whether the position holds anything that this viewer may not see."""
    deadline: str
    only_bots_act: bool
    log: tuple[LogEntry, ...]
    """For this phase and the last."""
    runs_game: bool
    may_resolve: bool
    undo_label: str | None
    redo_label: str | None

    @property
    def present(self) -> bool:
        """Whether a phase that is still to be played is shown."""
        return self.showing.past is None and not self.public.over

    @property
    def what_if(self) -> bool:
        """Whether the game stands anywhere but at the end of the real branch."""
        return self.retrying or self.branch != self.real_branch

    @property
    def export_viewers(self) -> tuple[str, ...]:
        """Whose views may be exported besides the public's. In hot seat, only that of whoever is seated."""
        everyone = self.viewer == MASTER and not self.taking_turns
        return (*self.board.powers, MASTER) if everyone else (self.viewer,)

    @property
    def only_bots_left(self) -> bool:
        """Whether no person will ever order again."""
        return self.only_bots_act and self.public.scores.keys() <= self.bots.keys()

    @property
    def refusal(self) -> str:
        """Why the viewer's orders cannot be sent as they are."""
        refusals = ((seat, self.orders[seat].refusal) for seat in self.seats if seat in self.orders)
        return next((f"{self.name(seat)}: {refusal}" for seat, refusal in refusals if refusal), "")

    @property
    def verdict(self) -> str:
        """How the game ended, if it has."""
        names = [self.name(power) for power in self.public.winners]
        if len(names) > 1:
            return f"A draw between {listed(names)}"
        if not names:
            return "Nobody wins" if self.public.over else ""
        return f"{names[0]} wins by concession" if self.agreed else f"{names[0]} wins"

    def name(self, seat: str) -> str:
        return seat_name(self.board, seat)

    def with_player(self, seat: str) -> str:
        """A seat's name and its player's, where the game knows who that is."""
        player = self.players.get(seat)
        return f"{self.name(seat)} ({player})" if player else self.name(seat)

    def readiness(self, seat: str) -> str:
        """A word for a person's seat. One that is done but sent nothing is never called ready."""
        if seat in self.waiting:
            return "waiting"
        return "no orders" if seat in self.silent else "done" if self.secret else "ready"

    def worded(self, order: str) -> str:
        """An order as it is listed: a power that has been renamed goes by its new name, not by its id."""
        names = self.position.names
        return re.sub(r"(?<= )[^ ,]+", lambda word: names.get(word[0], word[0]), order) if names else order

    def order_at(self, seat: str, at: str) -> str | None:
        readings = self.orders[seat].readings if seat in self.orders else ()
        return next((r.order for r in readings if r.at and province_of(r.at) == province_of(at)), None)


def state_seen(record: Record, viewer: str) -> object:
    """A cheap value that changes whenever a viewer's own view may have.

    Who else is ready counts for the public and the game master alone.
    """
    node, progress = record.node, record.progress
    common = record.current, record.is_real, node.position, node.map, node.agreement, record.table.bots
    used = progress.spent.get(clock_of(record, viewer))
    clock = record.table.clock, used is None, used == record.table.clock
    if viewer in (PUBLIC, MASTER):
        drafts = (node.drafts, node.ahead, node.talks) if viewer == MASTER else None
        done = [(seat, seat in node.drafts, seat in node.ahead) for seat in progress.done]
        return common, clock, drafts, done, record.table, record.log, node.deadline
    own = node.drafts.get(viewer), node.ahead.get(viewer), record.table.players.get(viewer)
    deals = record.table.deals, own_deals(node.talks, viewer)
    return common, clock, own, deals, viewer in progress.done, viewer in progress.votes


def take_snapshot(
    history: History,
    states: States,
    dealing: Dealing,
    viewer: str,
    showing: Showing,
    undo: tuple[str | None, str | None],
) -> Snapshot:
    record = history.record
    drafts, allowed = Drafts(record, states, open_table=viewer == MASTER), Permissions(record, states)
    following = drafts.following(viewer)
    showing = replace(showing, ahead=showing.ahead and following is not None)
    moment = record.current if showing.past is None else showing.past
    orders, no_preview = {}, ""
    if showing.past is None:
        orders = _seat_orders(drafts, viewer, showing.ahead)
        view, no_preview = _present_view(drafts, viewer, showing)
        figures = view.panels
    else:
        view = history.view(moment, viewer, showing.stage)
        stage = Stage.POSITION if showing.stage is Stage.ORDERS else Stage.AFTER
        figures = history.view(moment, viewer, stage).panels
    position = states.position(record, viewer, record.nodes[moment])
    secret = viewer != MASTER and states.hides_from(record, viewer)
    foggy = drafts.present.foggy and states.sees_as(record, viewer) != MASTER
    silent = tuple(
        seat for seat in allowed.acting if seat not in (*record.node.drafts, *record.node.ahead, MASTER)
    )
    return Snapshot(
        viewer=viewer,
        showing=showing,
        state=state_seen(record, viewer),
        moment=moment,
        board=history.board(moment),
        map_text=history.map_text(moment),
        position=position,
        view=view,
        figures=figures,
        no_preview=no_preview,
        orders=orders,
        seats=allowed.seats_of(viewer) if showing.past is None else (),
        deals=deal_sheet(dealing, record, states, viewer, showing.past),
        public=states.scored(record, PUBLIC),
        following=following.public.title if following else "",
        agreed=record.node.agreement is not None,
        timeline=history.timeline_for(viewer),
        previous=history.previous,
        standings=history.standings(viewer),
        branch=record.branch,
        real_branch=record.real,
        branches=tuple(record.branches),
        retrying=not record.at_end and not drafts.over,
        mode=allowed.mode,
        clock=record.table.clock,
        bots={power: bot for power, bot in record.table.bots.items() if power in history.board().powers},
        clock_started=PUBLIC in record.progress.spent,
        players={**position.players, **record.table.players},
        votes_for_draw=viewer in record.progress.votes,
        copy_for=record.copy_for,
        lone=allowed.lone,
        taking_turns=allowed.taking_turns,
        acting=allowed.acting,
        waiting=allowed.waiting,
        silent=() if secret else silent,
        secret=secret,
        centres={power: len(own) for power, own in position.centres.items() if not foggy or power == viewer},
        deadline=record.node.deadline,
        only_bots_act=allowed.only_bots_act,
        log=_recent_log(record, history),
        runs_game=allowed.runs_game(viewer),
        may_resolve=allowed.may_resolve(viewer),
        undo_label=undo[0],
        redo_label=undo[1],
    )


def _seat_orders(drafts: Drafts, viewer: str, ahead: bool) -> dict[str, SeatOrders]:
    warnings: dict[str, list[Notice]] = {}
    for notice in drafts.warnings(viewer, ahead):
        warnings.setdefault(notice.seat, []).append(notice)
    orders = {}
    for seat in dict.fromkeys((*drafts.seats, *drafts.visible(viewer, ahead))):
        if may_see(viewer, seat) and seat not in drafts.record.table.bots:
            checked, own = drafts.checked(seat, ahead), tuple(warnings.get(seat, ()))
            orders[seat] = SeatOrders(checked.readings, checked.refusal, own, drafts.choices(seat, ahead))
    return orders


def _present_view(drafts: Drafts, viewer: str, showing: Showing) -> tuple[View, str]:
    """Also why there is no preview: rules may refuse to resolve a draft that is not finished."""
    view = drafts.view(viewer, showing.ahead)
    if not (showing.preview and any(may_see(viewer, seat) for seat in drafts.seats)):
        return view, ""
    try:
        tried = drafts.preview(viewer, Stage.RESULTS, showing.ahead)
    except MarchlandError as error:
        return view, str(error)
    return replace(view, scene=tried.scene, results=tried.results, panels=(*tried.panels, *view.panels)), ""


def _recent_log(record: Record, history: History) -> tuple[LogEntry, ...]:
    phases = {record.nodes[index].position.phase for index in (*history.last_resolved, record.current)}
    return tuple(entry for entry in record.log if entry.phase in phases)
