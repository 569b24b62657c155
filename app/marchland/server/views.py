"""What a phone is shown, as JSON. All of it is made from that seat's snapshot, or from the public's."""

import hashlib
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any, NamedTuple

import msgspec

from marchland.errors import MarchlandError
from marchland.game import PUBLIC, Choice, Choices, Deal
from marchland.game.controller import Controller
from marchland.game.dealing import REFUSALS
from marchland.game.full_report import full_report
from marchland.game.order_rows import Kind, Row, rows, summary
from marchland.game.report import standings_table
from marchland.game.snapshot import Showing, Snapshot
from marchland.game.view import FormPanel, Panel, SeriesPanel
from marchland.server.pictures import Pictures
from marchland.wording import capitalised

Json = dict[str, Any]

_DEAL_KEYS = "heading", "text", "note", "warning", "answerable"


class OutOfDate(MarchlandError):
    """A phone has answered something that it no longer should see."""


class Part(NamedTuple):
    """A seat's own part of the page, or the part that the whole table shares."""

    version: str
    """A checksum of `json`, so that it tells nothing more."""
    json: Json
    snapshots: tuple[Snapshot, ...]
    """This phase's, and the next one's if their orders are sent together."""


class Views:
    """A part is made again only when what its viewer may see has changed."""

    def __init__(self, controller: Controller, pictures: Pictures) -> None:
        self._controller, self._pictures = controller, pictures
        self._parts: dict[str, Part] = {}

    def seat(self, seat: str) -> Part:
        return self._part(seat, self._seat_json)

    def table(self) -> Part:
        return self._part(PUBLIC, _table_json)

    def results(self, seat: str, moment: int) -> Json:
        """A resolved phase. The last one ends as the game master's report does."""
        controller = self._controller
        with controller.lock:
            session = controller.session
            if moment not in (phase["id"] for phase in self.seat(seat).json.get("played", ())):
                raise OutOfDate("that phase has not been played")
            shown = controller.snapshot(seat, Showing(moment))
            is_last = moment == shown.previous
            view = full_report(session.history, session.states, seat)[-1] if is_last else shown.view
        return {
            "title": shown.view.title,
            "picture": self._pictures.offer(seat, shown.map_text, shown.view.scene),
            "rows": [_row_json(shown, row) for row in sorted(rows(shown), key=lambda row: row.seat != seat)],
            "panels": _panels_json(view.panels, None),
        }

    def _part(self, viewer: str, make: Callable[[tuple[Snapshot, ...]], Json]) -> Part:
        controller, known = self._controller, self._parts.get(viewer)
        if known and controller.is_current(known.snapshots[0]):
            return known
        with controller.lock:
            snapshots = [controller.snapshot(viewer)]
            if snapshots[0].following and snapshots[0].seats:
                snapshots.append(controller.snapshot(viewer, Showing(ahead=True)))
        json = {"paused": True} if snapshots[0].what_if else make(tuple(snapshots))
        version = hashlib.sha256(msgspec.json.encode(json)).hexdigest()[:16]
        self._parts[viewer] = Part(version, json, tuple(snapshots))
        return self._parts[viewer]

    def _seat_json(self, snapshots: tuple[Snapshot, ...]) -> Json:
        shown, seat = snapshots[0], snapshots[0].viewer
        return {
            **_power_json(shown, seat),
            "phase": shown.public.phase,
            "verdict": shown.verdict,
            "acting": seat in shown.acting,
            "ready": seat in shown.acting and seat not in shown.waiting,
            "may_order": bool(shown.seats),
            "may_vote": seat in shown.public.scores and not shown.public.over,
            "votes": shown.votes_for_draw,
            "sheets": [self._sheet_json(each) for each in snapshots],
            "deals": _deals_json(shown),
            "played": [{"id": phase.id, "title": phase.title} for phase in shown.timeline if phase.resolved],
        }

    def _sheet_json(self, shown: Snapshot) -> Json:
        seat, panels = shown.viewer, shown.view.panels
        own = [row for row in rows(shown) if row.seat == seat and row.kind is not Kind.SEAT]
        if shown.public.over:
            panels = (standings_table(shown.standings, shown.board), *panels)
        choices, scene = choices_at(shown, ()) if shown.seats else None, shown.view.scene
        starts = {option.at for option in choices.options if option.at} if choices else set()
        return {
            "title": shown.view.title,
            "picture": self._pictures.offer(seat, shown.map_text, scene),
            "rows": [_row_json(shown, row) for row in own],
            "missing": summary(own),
            "panels": _panels_json(panels, seat if shown.seats else None),
            "choices": choices and choices_json(choices),
            "light_starts": starts != {piece.at for piece in scene.pieces if piece.power == seat}
            and not starts >= shown.board.provinces.keys(),
            "homeland": sorted(piece.at for piece in scene.pieces if piece.power == seat)
            or sorted(id for id, owner in scene.owners.items() if owner == seat),
        }


def choices_at(shown: Snapshot, path: Iterable[int]) -> Choices:
    """The step that comes after picking the options with these numbers."""
    if not shown.seats:
        raise OutOfDate("you have nothing to order now")
    choices = shown.orders[shown.viewer].choices
    for number in path:
        if not (then := option_of(choices, number).then):
            raise OutOfDate("that order is already complete")
        choices = then()
    return choices


def option_of(choices: Choices, number: int) -> Choice:
    if not 0 <= number < len(choices.options):
        raise OutOfDate("there is no such choice")
    return choices.options[number]


def offer_at(shown: Snapshot, path: Sequence[int]) -> Deal:
    """The deal in the menu, by the number of its power and its own."""
    sheet = shown.deals
    menus = sheet.menu(shown.viewer).values() if sheet and sheet.senders else ()
    offers = {(m, n): entry.deal for m, entries in enumerate(menus) for n, entry in enumerate(entries)}
    return _picked(offers, path)


def deal_at(shown: Snapshot, path: Sequence[int]) -> Deal:
    """The deal in the list, by its number."""
    return _picked({(n,): row.deal for n, row in enumerate(shown.deals.rows if shown.deals else ())}, path)


def _picked(deals: Mapping[Any, Deal], path: Sequence[int]) -> Deal:
    if tuple(path) not in deals:
        raise OutOfDate("there is no such deal")
    return deals[tuple(path)]


def choices_json(choices: Choices) -> Json:
    return {
        "prompt": capitalised(choices.prompt),
        "options": [{"label": each.label, "at": each.at, "last": not each.then} for each in choices.options],
        "reach": sorted(choices.reach),
    }


def seats_json(shown: Snapshot) -> list[Json]:
    """The powers that a player may ask for."""
    powers = (power for power in shown.board.powers if power not in shown.bots)
    return [_power_json(shown, power) for power in powers if power in shown.public.scores]


def _table_json(snapshots: tuple[Snapshot, ...]) -> Json:
    shown = snapshots[0]

    def state(seat: str) -> str:
        if seat in shown.bots:
            return "bot"
        return shown.readiness(seat) if seat in shown.acting else ""

    return {
        "title": shown.board.setup.title,
        "seats": [
            {**_power_json(shown, seat), "state": state(seat), "centres": shown.centres.get(seat)}
            for seat in shown.public.scores
        ],
        "waiting": [shown.name(seat) for seat in shown.waiting],
        "clock": [shown.clock, shown.clock_started],
        "deadline": shown.deadline,
        "log": [entry.text for entry in shown.log],
    }


def _deals_json(shown: Snapshot) -> Json | None:
    if not (sheet := shown.deals):
        return None
    menu = sheet.menu(shown.viewer) if sheet.senders else {}
    return {
        "rows": [
            {"colour": shown.board.powers[row.power].colour, **{key: getattr(row, key) for key in _DEAL_KEYS}}
            for row in sheet.rows
        ],
        "waiting": sheet.waiting,
        "hint": sheet.hint,
        "menu": [
            {"id": power, "name": shown.name(power), "entries": [entry[:2] for entry in entries]}
            for power, entries in menu.items()
        ],
        "refusals": REFUSALS,
    }


def _power_json(shown: Snapshot, seat: str) -> Json:
    power = shown.board.powers.get(seat)
    return {
        "id": seat,
        "name": shown.name(seat),
        "colour": power.colour if power else "",
        "player": shown.players.get(seat, ""),
    }


def _row_json(shown: Snapshot, row: Row) -> Json:
    return {
        "kind": row.kind.name.lower(),
        "colour": _power_json(shown, row.seat)["colour"],
        "text": row.text,
        "at": row.at,
        "tag": row.tag,
        "status": row.status,
        "note": row.warning or (capitalised(row.result.why) if row.result else ""),
        "order": row.order,
    }


def _panels_json(panels: Iterable[Panel], filler: str | None) -> list[Json]:
    """Texts, tables, and the forms that `filler` fills in."""
    return [
        msgspec.to_builtins(panel)
        for panel in panels
        if (panel.seat == filler if isinstance(panel, FormPanel) else not isinstance(panel, SeriesPanel))
    ]
