"""Writing Diplicity's `.dvar`, which is JSON by that project's `variant.schema.yaml`."""

import json
import re
import textwrap
import unicodedata
from collections import Counter
from collections.abc import Iterator
from typing import Any

from marchland.board import FLEET, NEUTRAL, Board, BuildSites, Movement, Terrain
from marchland.exporters.left_out import NEUTRAL_UNITS
from marchland.exporters.reduced_map import (
    Restrictions,
    convoying_coasts,
    has_neutral_units,
    note_listing,
    one_line,
    opens_with_builds,
    passable,
    require,
)
from marchland.importers.diplicity.schema import BUILD_ANYWHERE, NEUTRAL_REBUILD
from marchland.mapmodel.coasts import coasts
from marchland.mapmodel.model import Map

# The schema sets no lengths. These are the widths of the site's database columns.
_PLACE_ID, _NATION, _NAME, _AUTHOR, _SLUG = 10, 50, 100, 200, 50
_COAST = 3
_TAGLINE = 300
_NEUTRAL_COLOUR = "#9e9e9e"
_TYPES = {Terrain.LAND: "land", Terrain.COAST: "coastal", Terrain.SEA: "sea"}


def restrictions(map: Map) -> Restrictions:
    def is_province(id: str) -> bool:
        has_coasts = id in map.provinces and len(coasts(map, id)) > 1
        return 0 < len(id) <= _PLACE_ID - has_coasts * (1 + _COAST)

    return Restrictions(
        is_province=is_province,
        is_coast=lambda name: len(name) <= _COAST,
        is_power=lambda id: re.fullmatch(r"[A-Z0-9]\w*", id) and len(id) <= _NATION,
        one_way_links=False,
        rules=(NEUTRAL_UNITS, "neutral_rebuild", "last_year", "winter_start", "calendar"),
    )


def slug(title: str) -> str:
    letters = unicodedata.normalize("NFKD", title).encode("ascii", "ignore").decode().lower()
    return "-".join(re.findall(r"[a-z0-9]+", letters))[:_SLUG].rstrip("-") or "variant"


def write(whole: Board) -> tuple[bytes, list[str]]:
    """The file, and notes on what it could not hold."""
    board, setup = passable(whole), whole.setup
    require("Diplicity", {"power": board.powers, "supply centre": board.centres})
    changed: list[str] = []

    def fitted(text: str, length: int, ending: str = "") -> str:
        if (new := text[: length - len(ending)].rstrip() + ending) != text:
            changed.append(f"{text} to {new}")
        return new

    # The site finds a nation by its name.
    nations = {id: (one_line(power.name) or id, power.colour) for id, power in board.powers.items()}
    nations |= {NEUTRAL: ("Neutral", _NEUTRAL_COLOUR)} if has_neutral_units(board) else {}
    alike = Counter(name[:_NATION] for name, _ in nations.values())
    document = {
        "schemaVersion": 1,
        "id": slug(setup.title),
        "name": fitted(setup.title, _NAME),
        "description": textwrap.shorten(
            one_line(setup.notes.strip().partition("\n")[0]), _TAGLINE, placeholder="…"
        ),
        "author": fitted(one_line(setup.author), _AUTHOR),
        "rules": "\n".join(map(one_line, setup.notes.splitlines())),
        "victoryConditions": list(_victory(board)),
        "adjudicationModifiers": [BUILD_ANYWHERE] * (setup.builds is BuildSites.OWNED)
        + [NEUTRAL_REBUILD] * setup.variant.neutral_rebuild,
        "phaseProgression": _phases(board),
        "nations": [
            {
                "id": _nation(id),
                "name": fitted(name, _NATION, f" {number}" * (alike[name[:_NATION]] > 1)),
                "color": colour,
                **({} if id in board.powers else {"non_playable": True}),
            }
            for number, (id, (name, colour)) in enumerate(nations.items(), 1)
        ],
        "provinces": [
            {
                "id": id.lower(),
                "name": fitted(p.name, _NAME),
                "type": "land" if p.coasts else _TYPES[p.terrain],
                "supplyCenter": p.supply_centre,
                **({"homeNation": _nation(p.home)} if p.home and p.supply_centre else {}),
                "adjacencies": _adjacencies(board, id),
            }
            for id, p in board.provinces.items()
        ],
        "namedCoasts": [
            {
                "id": place.lower(),
                "name": f"{p.name[: _NAME - _COAST - 3]} ({coast})",
                "parentProvince": id.lower(),
                "adjacencies": _adjacencies(board, place),
            }
            for id, p in board.provinces.items()
            for coast, place in zip(p.coasts, board.locations(id, Movement.FLEET), strict=False)
        ],
        "initialState": _position(board),
    }
    notes = note_listing("Fleets convoy only at sea, and so not in", convoying_coasts(board))
    notes += note_listing("Names changed, to be short and unlike each other", changed)
    return (json.dumps(document, indent=2, ensure_ascii=False) + "\n").encode(), notes


def _nation(power: str) -> str:
    return power.lower().replace("_", "-")


def _year(board: Board, year: int) -> int:
    """What the variant's calendar calls the year of a phase code."""
    first, calendar = board.setup.first_year, board.setup.variant.calendar
    return (first if calendar.first is None else calendar.first) + (year - first) * calendar.step


def _victory(board: Board) -> Iterator[dict[str, Any]]:
    yield {"type": "supply-center-majority", "supplyCenters": board.victory}
    if last := board.setup.variant.last_year:
        yield {"type": "timed-resolution", "year": _year(board, last), "resolution": "most-supply-centers"}


def _phases(board: Board) -> dict[str, Any]:
    calendar = board.setup.variant.calendar
    year = [{"season": s, "type": kind} for s in calendar.seasons for kind in ("Movement", "Retreat")]
    year.append({"season": calendar.seasons[1], "type": "Adjustment"})
    return {
        "seasons": list(calendar.seasons),
        "transitions": [
            {"from": phase, "to": following | {"yearDelta": calendar.step if following is year[0] else 0}}
            for phase, following in zip(year, [*year[1:], year[0]], strict=True)
        ],
    }


def _adjacencies(board: Board, place: str) -> list[dict[str, str]]:
    armies, fleets = (board.links(way).get(place, frozenset()) for way in (Movement.ARMY, Movement.FLEET))
    return [
        {"to": end.lower(), "pass": "fleet" if end not in armies else "both" if end in fleets else "army"}
        for end in sorted(armies | fleets)
    ]


def _position(board: Board) -> dict[str, Any]:
    first, (spring, fall) = board.setup.first_year, board.setup.variant.calendar.seasons
    phase = {"season": spring, "year": _year(board, first), "type": "Movement"}
    if opens_with_builds(board):
        phase = {"season": fall, "year": _year(board, first - 1), "type": "Adjustment"}
    return {
        "phase": phase,
        "units": [
            {
                "nation": _nation(unit.power),
                "type": "Fleet" if unit.kind == FLEET.letter else "Army",
                "location": unit.at.lower(),
            }
            for unit in board.setup.units
        ],
        "supplyCenters": [
            {"nation": _nation(owner), "province": id.lower()} for id, owner in board.opening_owners.items()
        ],
    }
