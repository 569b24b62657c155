"""The layers that colour the map by the lab's results."""

import math
from bisect import bisect_right
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from marchland import lab
from marchland.board import Board, Movement, Terrain, province_of
from marchland.game.rules import seat_name
from marchland.game.view import Mark, MarkKind, Scene
from marchland.lab.balancing import Proposal
from marchland.lab.changes import is_open
from marchland.lab.lines import line_summary
from marchland.mapmodel.model import Map
from marchland.render.drawing import opening_scene
from marchland.render.primitives import blend
from marchland.render.style import style_of
from marchland.render.terrain import Shading
from marchland.stalemates import Line
from marchland.ui.line_picture import HELD, HELD_SEA, line_scene, line_shading, without_styling
from marchland.wording import counted, listed

# Each ramp darkens at every step, so it reads under any colour blindness and in grey.
HOT = ("#fdf6dc", "#fbe29f", "#f8bd68", "#ef9045", "#dc5f34", "#b7302c")
COLD = ("#faf7ee", "#dcd3ec", "#ab98d4", "#7151ad")
_OWN, _FREE, _CONTESTED, _FURTHER = "#a9adb3", "#2f7fbf", "#f0a03a", "#e0d0ef"
_CUT_OFF = "#ffffff"
_LOCKED = (_OWN, _CUT_OFF)
_TAKEN = (_FURTHER, "#b094d1")
_USE_LIMITS = (lab.UNUSED, 0.1, 0.25)
_MOST_STRIPES = 4
_ROUND = (1, 1.2, 1.5, 2, 2.5, 3, 4, 5, 6, 8)


class Key(NamedTuple):
    """An entry of a legend."""

    colours: tuple[str, ...]
    text: str


@dataclass(frozen=True)
class MapVersion:
    """A map, with what is known of it."""

    map: Map
    board: Board
    survey: lab.Survey | None = None
    results: lab.TrialResults | None = None
    line: Line | None = None
    proposals: Sequence[Proposal] | None = None
    """None unless the map is being balanced."""


@dataclass(frozen=True)
class Colouring:
    title: str
    scene: Scene = field(default_factory=Scene)
    shading: Shading = field(default_factory=dict)
    keys: Sequence[Key] = ()
    tags: Mapping[str, str] = field(default_factory=dict)
    """A few characters, shown where a province's unit would stand."""
    facts: Mapping[str, str] = field(default_factory=dict)
    """What to say of the province under the pointer."""
    hint: str = "Point at a province for its figure. Click a power's land to select it; Escape clears that."


@dataclass(frozen=True)
class Layer:
    title: str
    hint: str
    colour: Callable[[MapVersion, MapVersion | None, str], Colouring | None]
    """Given a version, any that is shown beside it and any picked power. None if there is nothing to show."""
    needs_games: bool = False


def names_of(board: Board, powers: Iterable[str]) -> str:
    return listed([seat_name(board, power) for power in powers]) or "nobody"


def _opening(version: MapVersion) -> Scene:
    """The map's own opening units are left out where the rules start without them."""
    scene, survey = opening_scene(version.map), version.survey
    return replace(scene, pieces=()) if survey and not any(p.units for p in survey.powers.values()) else scene


def plain(version: MapVersion) -> Colouring:
    return Colouring("The opening position", _opening(version))


def _spheres(version: MapVersion, _: MapVersion | None, __: str) -> Colouring | None:
    if not (survey := version.survey):
        return None
    board, style = survey.board, style_of(without_styling(version.map))

    def tints(powers: Sequence[str], at_sea: bool = False) -> tuple[str, ...]:
        ground, strength = ("#eaf1ef", 0.17) if at_sea else ("#f7f5ee", 0.48)
        return tuple(blend(ground, style.for_power(each).colour, strength) for each in powers[:_MOST_STRIPES])

    keys = [Key(tints([power]), seat_name(board, power)) for power in survey.powers]
    if any(len(powers) > 1 for powers in survey.spheres.values()):
        keys.append(Key(("#c9c9c9", "#7d7d7d"), "a tie"))
    verb = ("gets there first", "get there together") if survey.has_units else ("holds it", "hold it")
    return Colouring(
        "Who gets there first" if survey.has_units else "Who holds it",
        replace(_opening(version), owners=_centre_owners(version)),
        {id: tints(ps, board.provinces[id].terrain is Terrain.SEA) for id, ps in survey.spheres.items()},
        keys,
        facts={id: f"{names_of(board, ps)} {verb[len(ps) > 1]}" for id, ps in survey.spheres.items()},
    )


def _centre_owners(version: MapVersion) -> dict[str, str]:
    return {id: p.owner for id, p in version.map.provinces.items() if p.owner and p.supply_centre}


def _prospects(version: MapVersion, _: MapVersion | None, power: str) -> Colouring | None:
    survey = version.survey
    if not survey:
        return None
    if not survey.has_units:
        return _neighbours(survey, power) if power in survey.powers else None
    if power not in survey.powers:
        return _first_year(version, survey)
    board, prospects, opening = survey.board, survey.powers[power], _opening(version)
    name, road = seat_name(board, power), prospects.road.centres if prospects.road else {}
    shading: dict[str, tuple[str, ...]] = {
        id: (_OWN,) for id, owner in opening.owners.items() if owner == power
    }
    facts = dict.fromkeys(shading, f"{name} holds it")
    for id, moves in road.items():
        owner = board.provinces[id].owner
        shading[id] = _TAKEN if owner else (_FURTHER,)
        facts[id] = f"Needed to win: {counted(moves, 'move')} away"
        facts[id] += f", and held by {seat_name(board, owner)}" if owner else ""
    for prize in prospects.prizes:
        shading[prize.centre] = (_CONTESTED if prize.rivals else _FREE,)
        how = counted(prize.moves, "move") + (", by convoy" if prize.by_convoy else "")
        rivals = f"contested by {names_of(board, prize.rivals)}" if prize.rivals else "uncontested"
        facts[prize.centre] = f"In the first year ({how}); {rivals}"
    keys = [
        Key((_OWN,), "its own"),
        Key((_FREE,), "first year, uncontested"),
        Key((_CONTESTED,), "contested"),
    ]
    if road:
        keys += [Key((_FURTHER,), "needed to win"), Key(_TAKEN, "needed from a rival")]
    steps = {**road, **{prize.centre: prize.moves for prize in prospects.prizes}}
    own = Scene(pieces=tuple(piece for piece in opening.pieces if piece.power == power))
    tags = {id: str(moves) for id, moves in steps.items()}
    return Colouring(f"{name}: moves to each centre", own, shading, keys, tags, facts)


def _neighbours(survey: lab.Survey, power: str) -> Colouring:
    name, near = seat_name(survey.board, power), survey.powers[power].neighbours
    own = [id for id, powers in survey.spheres.items() if power in powers]
    beside = [id for id, powers in survey.spheres.items() if near.keys() & powers]
    return Colouring(
        f"{name} and its neighbours",
        shading=dict.fromkeys(beside, (_CONTESTED,)) | dict.fromkeys(own, (_OWN,)),
        keys=[Key((_OWN,), "its own"), Key((_CONTESTED,), "a neighbour's")],
        facts=dict.fromkeys(beside, f"A neighbour of {name}") | dict.fromkeys(own, f"{name} holds it"),
    )


def _first_year(version: MapVersion, survey: lab.Survey) -> Colouring:
    contenders: dict[str, list[str]] = {}
    for power, prospects in survey.powers.items():
        for prize in prospects.prizes:
            contenders.setdefault(prize.centre, []).append(power)
    return Colouring(
        "Neutral centres in the first year",
        Scene(pieces=_opening(version).pieces),
        {id: (_CONTESTED if len(powers) > 1 else _FREE,) for id, powers in contenders.items()},
        [Key((_FREE,), "one power can reach it"), Key((_CONTESTED,), "contested, with the number of powers")],
        {id: str(len(powers)) for id, powers in contenders.items() if len(powers) > 1},
        {id: f"{names_of(survey.board, powers)} can reach it" for id, powers in contenders.items()},
    )


def _chokepoints(version: MapVersion, _: MapVersion | None, __: str) -> Colouring | None:
    if not (version.survey and (points := {p.province: p for p in version.survey.chokepoints})):
        return None
    keys = {
        Movement.ARMY: Key((_CONTESTED,), "for armies"),
        Movement.FLEET: Key(("#6fb0e3",), "for fleets"),
    }
    only = Key(("#8a8a8a", _CUT_OFF), "no way round")
    return Colouring(
        "Share of the routes between centres",
        shading={id: keys[p.movement].colours + (_CUT_OFF,) * (p.detour is None) for id, p in points.items()},
        keys=[*keys.values(), only],
        tags={id: f"{p.traffic:.0%}" for id, p in points.items()},
        facts={
            id: f"{p.traffic:.0%} of {blocked_units(p)}' routes between centres; {detour_text(p)}"
            for id, p in points.items()
        },
    )


def blocked_units(point: lab.Chokepoint) -> str:
    return "armies" if point.movement is Movement.ARMY else "fleets"


def detour_text(point: lab.Chokepoint) -> str:
    return "no way round" if point.detour is None else f"{counted(point.detour, 'move')} more to go round"


def _fighting(version: MapVersion, beside: MapVersion | None, _: str) -> Colouring | None:
    if not (results := version.results):
        return None
    others = beside.results.fighting.values() if beside and beside.results else ()
    step = _even_step(max([0, *results.fighting.values(), *others]) / len(HOT))
    limits = [step * n for n in range(1, len(HOT))]
    texts = [
        f"under {step:g}",
        *(f"{low:g}–{low + step:g}" for low in limits[:-1]),
        f"{limits[-1]:g} or more",
    ]
    return Colouring(
        "Fights in a game",
        shading=_shade_by_class(results.board, results.fighting, limits, HOT, HOT[0]),
        keys=[Key((colour,), text) for colour, text in zip(HOT, texts, strict=True)],
        facts={id: f"{fights:.2f} fights in a game" for id, fights in results.fighting.items()},
    )


def _use(version: MapVersion, _: MapVersion | None, __: str) -> Colouring | None:
    if not ((results := version.results) and results.use):
        return None
    texts = (f"under {lab.UNUSED:.0%}", f"{lab.UNUSED * 100:g}–10%", "10–25%", "25% or more")
    return Colouring(
        "Share of the time that a unit is there",
        shading=_shade_by_class(results.board, results.use, _USE_LIMITS, COLD[::-1], COLD[0]),
        keys=[Key((colour,), text) for colour, text in zip(COLD[::-1], texts, strict=True)],
        facts={id: f"A unit is here {share:.1%} of the time" for id, share in results.use.items()},
    )


def _shade_by_class(
    board: Board, values: Mapping[str, float], limits: Sequence[float], ramp: Sequence[str], palest: str
) -> Shading:
    """A sea of the palest class keeps its own pale colour, so that the map still reads as one."""
    colours = {id: ramp[bisect_right(limits, value)] for id, value in values.items()}
    return {
        id: (c,) for id, c in colours.items() if c != palest or board.provinces[id].terrain is not Terrain.SEA
    }


def _even_step(about: float) -> float:
    """The largest round number that is no more than that, so that the darkest class is never empty."""
    power: float = 10.0 ** math.floor(math.log10(max(about, 0.01)))
    return max((step * power for step in _ROUND if step * power <= about), default=power)


def _changes(version: MapVersion, beside: MapVersion | None, _: str) -> Colouring | None:
    if not beside:
        return None
    ours, theirs = _facts_by_province(version.board), _facts_by_province(beside.board)
    facts = {}
    for id, aspects in ours.items():
        if id not in theirs:
            facts[id] = "Only this version has it"
        elif changed := [name for name, value in aspects.items() if theirs[id][name] != value]:
            facts[id] = f"Changed: {', '.join(changed)}"
    keys = [Key((_CONTESTED,), "its terrain, centre, owner, unit or links differ")] if facts else []
    title = "What was changed" if facts else "No province differs"
    scene = Scene(pieces=opening_scene(version.map).pieces)
    return Colouring(title, scene, dict.fromkeys(facts, (_CONTESTED,)), keys, facts=facts)


def _facts_by_province(board: Board) -> dict[str, dict[str, object]]:
    """What decides a province's part in the game."""
    units = {province_of(unit.at): unit for unit in board.setup.units}
    return {
        id: {
            "terrain": (p.terrain, p.convoys),
            "centre": p.supply_centre,
            "owner": (p.home, p.owner),
            "unit": units.get(id),
            "links": [board.links(way)[at] for way in Movement for at in board.locations(id, way)],
        }
        for id, p in board.provinces.items()
    }


def _line(version: MapVersion, _: MapVersion | None, __: str) -> Colouring | None:
    if not ((line := version.line) and version.survey):
        return None
    board = version.survey.board
    facts = dict.fromkeys(line.provinces, "Behind the line")
    return Colouring(
        line_summary(board, line),
        line_scene(board, line.units, line.orders),
        line_shading(board, line),
        [Key((HELD,), "land on or behind the line"), Key((HELD_SEA,), "sea")],
        facts=facts | {province_of(order.unit.at): str(order) for order in line.orders},
    )


def _proposals(version: MapVersion, _: MapVersion | None, __: str) -> Colouring | None:
    if version.proposals is None:
        return None
    board, locked = version.board, version.map.locked & version.board.provinces.keys()
    numbers = {
        edit.province: str(number)
        for number, proposal in enumerate(version.proposals, 1)
        for edit in proposal.edits
        if is_open(board, proposal.edits, locked)
    }
    opening, keys = _opening(version), [Key(_LOCKED, "locked")]
    locks = tuple(Mark(MarkKind.BADGE, (id,), symbol="lock") for id in sorted(locked))
    facts = dict.fromkeys(board.provinces, "Click to lock it")
    facts |= {id: f"Proposal {number} changes it" for id, number in numbers.items()}
    return Colouring(
        "What balancing leaves alone, and what it would change",
        replace(
            opening, pieces=tuple(p for p in opening.pieces if province_of(p.at) not in numbers), marks=locks
        ),
        dict.fromkeys(numbers, (_CONTESTED,)) | dict.fromkeys(locked, _LOCKED),
        [*keys, Key((_CONTESTED,), "proposed change")] if numbers else keys,
        numbers,
        facts | dict.fromkeys(locked, "Locked: click to unlock it"),
        "Click a province to lock or unlock it.",
    )


SPHERES = Layer("Spheres of influence", "Which power gets to each province first", _spheres)
PROSPECTS = Layer("Prospects", "A power's first-year centres, and those that it needs to win", _prospects)
CHOKEPOINTS = Layer("Chokepoints", "The provinces that most routes must pass", _chokepoints)
FIGHTING = Layer("Fighting", "Where the bots fought", _fighting, needs_games=True)
USE = Layer("Unused provinces", "Where the bots' units hardly ever stood", _use, needs_games=True)
CHANGES = Layer("Changes", "The provinces that differ between the two versions", _changes)
LINE = Layer("Stalemate line", "The selected line, with its orders", _line)
PROPOSALS = Layer("Locks and proposals", "What balancing leaves alone, and what it would change", _proposals)
LAYERS = (SPHERES, PROSPECTS, CHOKEPOINTS, FIGHTING, USE, CHANGES, LINE, PROPOSALS)
