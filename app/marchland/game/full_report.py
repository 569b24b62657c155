"""The report that a game master sends after a resolution: the results, and all that the players need next."""

from collections.abc import Iterator
from dataclasses import replace

from marchland.game.history import History
from marchland.game.position import Position
from marchland.game.report import standings_table
from marchland.game.rules import MASTER, Postal, seat_name
from marchland.game.states import States
from marchland.game.view import Panel, TablePanel, TextPanel, View


def full_report(history: History, states: States, viewer: str) -> list[View]:
    """A view for each phase that was last resolved. Before any is, one of the opening position."""
    record = history.record
    views = [history.view(at, viewer) for at in history.last_resolved or (record.current,)]
    views[-1] = replace(views[-1], panels=(*views[-1].panels, *_closing_panels(history, states, viewer)))
    return views


def _closing_panels(history: History, states: States, viewer: str) -> Iterator[Panel]:
    record, loaded, now = history.record, states.load(history.record), states.public(history.record)
    if missed := history.missed(viewer):
        yield TextPanel("No orders received", ", ".join(seat_name(loaded.board, seat) for seat in missed))
    after = states.position(record, viewer)
    before = states.position(record, viewer, record.node_at(history.previous))
    counted = [
        p for p in loaded.board.powers if not loaded.foggy or states.sees_as(record, viewer) in (MASTER, p)
    ]
    if rows := tuple(_chart_rows(history, counted, before, after)):
        yield TablePanel("Centre chart", ("Power", "Centres", "Gains", "Losses", "Owns"), rows)
    if now.over:
        yield standings_table(history.standings(viewer), loaded.board)
        return
    if isinstance(states.rules, Postal):
        yield from states.rules.due(loaded.state, viewer)
    following = next(filter(None, (states.foreseen(loaded, seat, ()) for seat in now.seats)), None)
    lines = [f"{now.title} ({now.phase})" + (f", with {following.public.title}" if following else "")]
    if record.node.deadline:
        lines.append(f"Deadline: {record.node.deadline}")
    yield TextPanel("Next", "\n".join(lines))


def _chart_rows(
    history: History, powers: list[str], before: Position, after: Position
) -> Iterator[tuple[str, ...]]:
    board = history.board()

    def names(centres: set[str]) -> str:
        return ", ".join(sorted(board.provinces[id].name for id in centres if id in board.provinces))

    for power in powers:
        old, new = set(before.centres.get(power, ())), set(after.centres.get(power, ()))
        if old or new:
            count = f"{len(new)} ({len(new) - len(old):+})" if len(new) != len(old) else str(len(new))
            yield seat_name(board, power), count, names(new - old), names(old - new), " ".join(sorted(new))
