"""A variant's special rules in sentences, for the board, the editor and the players' sheet."""

from collections import defaultdict
from collections.abc import Iterable, Iterator

from marchland.board.calendar import has_calendar, season_name, year_name
from marchland.board.facts import BuildSites
from marchland.board.graph import Board, province_of
from marchland.board.variant import Season, Weak
from marchland.wording import counted, listed

_BUILDS = {
    BuildSites.ANY_HOME: "A power may build in any power's home centre that it owns.",
    BuildSites.OWNED: "A power may build in any centre that it owns.",
    BuildSites.OWNED_IF_HOME: "A power may build in any centre that it owns, while it owns one of its homes.",
}
_WEAK = {
    Weak.HALF: "A move {} counts ½ plus its supports, and cuts a support only by dislodging. No support is "
    "given across, and a retreat across gives way to any other. Convoys are not affected.",
    Weak.RIVER: "A move {} counts only its supports, or ½ with none, and cuts a support only by dislodging. "
    "No support or retreat goes across. Convoys are not affected.",
}


def special_rules(board: Board) -> list[str]:
    """Return a sentence or two for each rule that differs from the standard game.

    A province or power that the board lacks goes by its id, so a map that is being edited can be described.
    """
    parts = (_neutrals, _units, _crossings, _builds, _victory, _calendar)
    return [sentence for part in parts for sentence in part(board)]


def _place(board: Board, id: str) -> str:
    return (board.provinces[id].name if id in board.provinces else "") or id


def _places(board: Board, ids: Iterable[str]) -> str:
    return listed(sorted({_place(board, id) for id in ids}))


def _power(board: Board, id: str) -> str:
    return board.powers[id].name if id in board.powers else id


def _neutrals(board: Board) -> Iterator[str]:
    variant = board.setup.variant
    if held := [province_of(unit.at) for unit in board.setup.units if unit.power == board.neutral]:
        yield (
            f"{'Neutral units start' if held[1:] else 'A neutral unit starts'} in {_places(board, held)}. "
            "A neutral unit holds, may be supported, and is disbanded if dislodged."
        )
    for start, end in variant.neutral_supports:
        yield f"A neutral unit in {_place(board, start)} supports whatever holds in {_place(board, end)}."
    if variant.neutral_rebuild:
        yield "Each year's builds bring a neutral army to every empty centre that is still neutral."


def _units(board: Board) -> Iterator[str]:
    variant = board.setup.variant
    if variant.immobile:
        who = "units that start" if variant.immobile[1:] else "unit that starts"
        fate = "are" if variant.immobile[1:] else "is"
        places = _places(board, variant.immobile)
        yield f"The {who} in {places} may never move, and {fate} disbanded if dislodged."
    if variant.transform:
        yield (
            "In a coastal supply centre, an army may transform into a fleet, or a fleet into an army. "
            "It counts as holding, and fails if an attack would have cut its support."
        )
    if variant.fog:
        yield "Fog: a power sees only its own land, and the provinces in and beside its units and centres."


def _crossings(board: Board) -> Iterator[str]:
    groups: dict[str | Weak, list[str]] = defaultdict(list)
    for crossing in board.setup.variant.crossings:
        between = "between " + " and ".join(_place(board, id) for id in crossing.between)
        if crossing.closed_in:
            season = season_name(board.setup, "S" if crossing.closed_in is Season.SPRING else "F")
            groups[f"In {season}, nothing passes"].append(between)
        if crossing.gate:
            groups[f"Only the owner of {_place(board, crossing.gate)} may pass"].append(between)
        if crossing.weak:
            groups[crossing.weak].append(between)
    for rule, links in groups.items():
        where = ", or ".join(links)
        yield _WEAK[rule].format(where) if isinstance(rule, Weak) else f"{rule} {where}."


def _builds(board: Board) -> Iterator[str]:
    setup, variant = board.setup, board.setup.variant
    if variant.winter_start:
        yield "The game opens with builds."
    if variant.homes_fixed is not None:
        yield (
            f"Up to Winter {year_name(setup, variant.homes_fixed)}, a power may build in any centre that it "
            "owns. The centres that it owns then are its homes for good."
        )
    if setup.builds in _BUILDS:
        yield _BUILDS[setup.builds]
    sites = defaultdict(list)
    for site, powers in variant.build_sites:
        sites[listed([_power(board, power) for power in powers]) or "Any power"].append(site)
    for who, ids in sites.items():
        yield f"{who} may also build in {_places(board, ids)}, once owned."


def victory_rules(board: Board, always: bool = False) -> list[str]:
    """Return how the game is won. The usual half of the centres is stated only with `always`."""
    return list(_victory(board, always))


def _victory(board: Board, always: bool = False) -> Iterator[str]:
    variant = board.setup.variant
    unusual = board.victory != len(board.centres) // 2 + 1
    if always or unusual or variant.victory_by_power or variant.victory_needs:
        yield f"It takes {counted(board.victory, 'centre')} to win."
    for power, count in variant.victory_by_power:
        yield f"{_power(board, power)} needs {counted(count, 'centre')} instead."
    for power, sets in variant.victory_needs:
        if sets and all(sets):
            options = ", or else ".join(_places(board, needed) for needed in sets)
            yield f"To win, {_power(board, power)} must also own {options}."
    if variant.last_year is not None:
        when = f"{season_name(board.setup, 'F')} {year_name(board.setup, variant.last_year)}"
        yield f"The game ends after {when} at the latest. The most centres then win, and a tie is shared."


def _calendar(board: Board) -> Iterator[str]:
    setup, calendar = board.setup, board.setup.variant.calendar
    if has_calendar(setup):
        step = f", and moves on {calendar.step} years at a time" if calendar.step > 1 else ""
        first = year_name(setup, setup.first_year)
        yield f"Play begins in {first}{step}. Its seasons are {listed(calendar.seasons)}."
