"""Plays a source's orders again, phase by phase. Where the source ruled otherwise, its result is kept."""

from collections import defaultdict
from collections.abc import Iterator

from msgspec.structs import replace

from marchland.errors import MarchlandError, about
from marchland.game import MASTER, Position
from marchland.game.drafts import canonical
from marchland.game.position import ByPower
from marchland.game.record import Mode, Table
from marchland.game.rules import seat_name
from marchland.game.session import Session
from marchland.game.view import Report, TextPanel
from marchland.importers.games import inferring
from marchland.importers.games.names import Names, rank
from marchland.importers.games.source import END, SourceGame, SourceOrder, SourcePhase
from marchland.standard.state import State
from marchland.wording import counted, listed

_MOST_LISTED = 10


class Replay:
    """`session` is a new game, which `play` takes to where the source's stands."""

    def __init__(self, session: Session, game: SourceGame) -> None:
        self._session, self._game, self._names = session, game, Names(session.board)
        self._ruled_otherwise: dict[str, None] = {}
        self._unread: list[str] = []

    def play(self) -> list[str]:
        """Return what its user should know."""
        phases, ends = self._dated_phases(), [p for p in self._game.phases[-1:] if p.code in (END, "")]
        self._start(phases, ends)
        for (code, phase), following in zip(phases, [*(each for _, each in phases[1:]), None], strict=True):
            with about(phase.code):
                if self._arrive(code, phase):
                    self._take_orders(phase, following)
        for end in ends:
            with about("its last position"):
                self._finish(end)
        return list(self._notes())

    @property
    def _position(self) -> Position:
        return self._session.record.node.position

    @property
    def _state(self) -> State:
        state: State = self._session.drafts.present.state
        return state

    def _dated_phases(self) -> list[tuple[str, SourcePhase]]:
        dated: dict[str, SourcePhase] = {}
        for phase in self._game.phases:
            if phase.code not in (END, ""):
                with about(phase.code):
                    code = self._names.phase(phase.code, self._game.phases[0].code, self._game.step)
                    if dated.setdefault(code, phase) is not phase:
                        raise MarchlandError("the record has this phase twice")
        if not dated:
            raise MarchlandError("the record has no phases")
        return sorted(dated.items(), key=lambda item: rank(item[0]))

    def _start(self, phases: list[tuple[str, SourcePhase]], ends: list[SourcePhase]) -> None:
        """From the source's first position; or from the map's, without the powers that the source lacks."""
        (code, first), opening = phases[0], self._position
        known = next(filter(None, (each.position for each in (*dict(phases).values(), *ends))), None)
        with about(first.code):
            if first.position:
                opening = self._names.position(first.position, code)
            elif known:
                playing = self._names.position(known, code).centres.keys()
                units, centres = (
                    {p: each[p] for p in each if p in playing} for each in (opening.units, opening.centres)
                )
                opening = replace(opening, units=units, centres=centres)
            self._session.edit(opening)
        self._session.record = replace(self._session.record, table=Table(Mode.OPEN))

    def _arrive(self, code: str, phase: SourcePhase) -> bool:
        """Bring the game to a source's phase. False if it is one that is skipped here."""
        while not self._session.over and rank(self._session.phase) < rank(code):
            if self._session.phase.endswith("M"):
                raise MarchlandError(
                    f"{self._session.phase}, which comes before it, is missing from the record"
                )
            self._session.resolve()
        is_due = self._session.phase == code and not self._session.over
        if phase.position:
            theirs = self._names.position(phase.position, code)
            acts = any(order.text.split()[-1:] not in (["D"], ["WAIVE"]) for order in phase.orders)
            if is_due or (acts and self._session.rules.view(self._load(theirs), MASTER, {}).seats):
                self._keep(theirs)
                return True
            if not phase.played and phase is self._game.phases[-1]:
                self._keep_units(theirs)
        elif not is_due and code.endswith("M"):
            raise MarchlandError(f"the game {'is over' if self._session.over else 'has not begun'} by then")
        elif not is_due and (
            lost := [order for order in phase.orders if not inferring.changes_nothing(order)]
        ):
            raise MarchlandError(
                f"line {lost[0].line}: “{lost[0].text}” cannot be, as nobody has anything to order"
            )
        return is_due

    def _take_orders(self, phase: SourcePhase, following: SourcePhase | None) -> None:
        session, state = self._session, self._state
        by_seat: defaultdict[str, list[SourceOrder]] = defaultdict(list)
        for order in phase.orders:
            by_seat[self._names.power(order.power)].append(order)
        drafts: ByPower = {}
        for seat, orders in by_seat.items():
            readings = session.rules.read(state, seat, [order.text for order in orders]).readings
            for reading in (reading for reading in readings if reading.order is None):
                if (line := orders[reading.line].line) and orders[reading.line].succeeded is not False:
                    raise MarchlandError(f"line {line}: “{reading.text}” cannot be read: {reading.problem}")
                self._unread.append(f"{reading.text} ({phase.code})")
            drafts[seat] = canonical(readings)
        session.record = session.record.with_drafts(drafts, {})
        if phase.played:
            session.resolve()
            if theirs := inferring.position_after(session.rules, state, self._state, by_seat, following):
                self._keep(theirs)

    def _finish(self, end: SourcePhase) -> None:
        session = self._session
        assert end.position
        if (
            end.code == END
            and session.phase.endswith("R")
            and not end.position.dislodged
            and not session.over
        ):
            session.resolve()
        self._keep_units(self._names.position(end.position, session.phase))
        if end.code == END and not session.over:
            survivors = session.drafts.present.public.scores
            named = [p for p in survivors for name in self._game.winners if self._is_called(p, name)]
            session.draw(named or None)

    def _is_called(self, power: str, start: str) -> bool:
        return any(
            name.upper().startswith(start.upper()) for name in (power, seat_name(self._session.board, power))
        )

    def _keep_units(self, theirs: Position) -> None:
        """Where the source stops, which may be in a phase that is skipped here."""
        ours = self._position
        counted_alike = theirs.phase == ours.phase and not ours.over
        dislodged = theirs.dislodged if ours.phase.endswith("R") else {}
        centres = theirs.centres if counted_alike else ours.centres
        self._keep(replace(ours, units=theirs.units, dislodged=dislodged, centres=centres))

    def _keep(self, theirs: Position) -> None:
        """Put the source's position in place of ours if they differ, and say so in the last report."""
        session, ours = self._session, self._position
        state = self._load(replace(theirs, memory=ours.memory))
        changes = list(self._differences(self._state, state))
        if not changes and (theirs.phase, theirs.over) == (ours.phase, ours.over):
            return
        node, turn = session.record.node, session.record.node.turn
        if turn and node.parent is not None:
            what = "; ".join(changes) or f"the game goes on with {theirs.phase}"
            note = TextPanel(
                "Ruled otherwise", f"The result that it had where it was played is kept: {what}."
            )
            turn = replace(turn, reports=(*turn.reports, Report(texts=(note,))), ruled_otherwise=True)
            self._ruled_otherwise[session.record.nodes[node.parent].position.phase] = None
        position = session.rules.position(state, MASTER)
        session.record = session.record.with_node(replace(node, position=position, turn=turn))

    def _load(self, position: Position) -> State:
        state: State = self._session.rules.load(self._session.board, self._session.record.options, position)
        return state

    def _differences(self, ours: State, theirs: State) -> Iterator[str]:
        """A dislodged unit with nowhere to go is no difference: some programs remove it at once."""
        board = self._session.board
        mine, kept = ({*each.units.values()} for each in (ours, theirs))
        for units, verb in ((kept - mine, "has"), (mine - kept, "has no")):
            yield from (f"{seat_name(board, unit.power)} {verb} {unit}" for unit in sorted(units))
        for one, other, verb in ((theirs, ours, "is"), (ours, theirs, "is not")):
            retreating = sorted(
                unit for unit, ways in one.retreats.items() if ways and unit not in other.retreats
            )
            yield from (f"{unit} {verb} dislodged" for unit in retreating)
        for centre in sorted({*ours.owners, *theirs.owners}):
            if (owner := theirs.owners.get(centre)) != ours.owners.get(centre):
                yield f"{seat_name(board, owner) if owner else 'nobody'} owns {board.provinces[centre].name}"

    def _notes(self) -> Iterator[str]:
        if phases := list(self._ruled_otherwise):
            yield f"The source ruled otherwise in {listed(phases)}. Its results are kept, and marked."
        if self._unread:
            more = ", …" * (len(self._unread) > _MOST_LISTED)
            unread = f"{', '.join(self._unread[:_MOST_LISTED])}{more}"
            yield f"Left out {counted(len(self._unread), 'order')} that no unit could be given: {unread}."
        if self._game.has_press:
            yield "The players' messages are not brought along."
