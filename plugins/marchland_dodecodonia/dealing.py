"""The set-up: players, strengths and bombs, dealt from the seed or typed in.

No error message here quotes a strength, so any of them may be shown to anyone.
"""

import re
from collections.abc import Iterator, Mapping
from dataclasses import replace

from marchland.board import Board
from marchland.errors import MarchlandError
from marchland.game import Chance, Options
from marchland.game.view import Field
from marchland_dodecodonia.state import Nation, State, countries
from marchland_dodecodonia.words import Gazetteer, name_problem, words_of

BOMBS = 3
OPTIONS = (
    Field(
        "players",
        "Players",
        "",
        lines=5,
        hint="One to a line; each is dealt a nation.\n“Borea: name” fixes that one.",
    ),
    Field(
        "strengths",
        "Strengths",
        "",
        lines=5,
        hint="Dealt from the seed, unless you type a line for each nation with its army and navy:\n"
        "Ardent 40 15\nBorea 62 0 bomb\nCalder 35 8 announced bomb",
        secret=True,
    ),
)
_LEAST_ARMY = 20
_ARMIES = 60
"""How many sizes of army there are to deal from, or more if there are many nations."""
_NAVIES = range(5, 31)
_ROW = re.compile(
    r"(?:army )?(?P<army>[0-9]{1,9})(?: (?:navy )?(?P<navy>[0-9]{1,9}))?"
    r"(?P<bomb> (?:secret )?bomb| (?P<announced>announced(?: bomb)?|bomb announced))?"
)


def deal(board: Board, options: Options, chance: Chance) -> State:
    state = State(board, countries(board), dict.fromkeys(board.powers, Nation()))
    table = str(options.get("strengths", ""))
    state = _typed_forces(state, table) if table.strip() else _dealt_forces(state, chance)
    return _with_rulers(_with_bombs(state, chance), str(options.get("players", "")), chance)


def _dealt_forces(state: State, chance: Chance) -> State:
    """Each nation in turn draws an army, so that no two armies and no two totals are equal."""
    coastal = [id for id, country in state.countries.items() if not country.landlocked]
    naval = chance.shuffled("navies", coastal)[: max(1, round(0.6 * len(coastal)))]
    sizes = range(_LEAST_ARMY, _LEAST_ARMY + max(_ARMIES, 3 * len(state.nations)))
    armies, totals = set[int](), set[int]()
    for id in chance.shuffled("forces", state.nations):
        navy = _NAVIES[chance.roll(f"navy of {id}", len(_NAVIES)) - 1] if id in naval else 0
        free = [army for army in sizes if army not in armies and army + navy not in totals]
        army = free[chance.roll(f"army of {id}", len(free)) - 1]
        armies.add(army)
        totals.add(army + navy)
        state = state.with_nation(id, army=army, navy=navy)
    return state


def _typed_forces(state: State, table: str) -> State:
    gazetteer = Gazetteer(state)
    for number, line in _entries(table, ";"):
        words, place = words_of(line), f"strengths, line {number}"
        if number == 1 and "army" in words and not any(map(str.isdigit, words)):
            continue  # The heading of a table that was pasted from a spreadsheet.
        id, count = gazetteer.leading(words)
        if id is None:
            raise MarchlandError(f"{place}: it does not start with a nation of the map")
        row = _ROW.fullmatch(" ".join(words[count:]))
        if not row or re.search(r"[-−]\d|\d\.\d", line):
            raise MarchlandError(
                f"{place}: write the nation, its army and its navy as whole numbers, "
                "and then 'bomb' or 'announced bomb' if it has one"
            )
        if state.nations[id].army is not None:
            raise MarchlandError(f"{place}: {state.name(id)} is listed twice")
        if row["announced"] and state.announced:
            raise MarchlandError(f"{place}: only one bomb may be announced")
        state = state.with_nation(
            id, army=int(row["army"]), navy=int(row["navy"] or 0), bomb=bool(row["bomb"])
        )
        if row["announced"]:
            state = replace(state, announced=id)
    if fault := next(_faults(state), None):
        raise MarchlandError(f"strengths: {fault}")
    return state


def _faults(state: State) -> Iterator[str]:
    nations = state.nations
    if unarmed := [id for id, nation in nations.items() if not nation.army]:
        yield f"every nation needs an army, and there is none for {state.listed(unarmed)}"
    landlocked = [id for id in nations if state.countries[id].landlocked]
    yield from (
        f"{state.name(id)} is landlocked, and can have no navy" for id in landlocked if nations[id].navy
    )
    if len(landlocked) < len(nations) and not any(nation.navy for nation in nations.values()):
        yield "some of the coastal nations must have a navy"
    if tied := _first_tie({id: nation.army or 0 for id, nation in nations.items()}):
        yield f"{state.listed(tied)} have equal armies"
    if tied := _first_tie({id: nation.strength for id, nation in nations.items()}):
        yield f"{state.listed(tied)} have equal totals of army and navy"
    if sum(nation.bomb for nation in nations.values()) not in (0, BOMBS):
        yield "give a bomb to exactly three nations, or to none to have them dealt"


def _first_tie(values: Mapping[str, int]) -> list[str]:
    groups = ([id for id in values if values[id] == value] for value in values.values())
    return next((group for group in groups if len(group) > 1), [])


def _with_bombs(state: State, chance: Chance) -> State:
    if not any(nation.bomb for nation in state.nations.values()):
        for id in chance.shuffled("bombs", state.nations)[:BOMBS]:
            state = state.with_nation(id, bomb=True)
    armed = [id for id, nation in state.nations.items() if nation.bomb]
    return replace(state, announced=state.announced or armed[chance.roll("announced bomb", BOMBS) - 1])


def _with_rulers(state: State, players: str, chance: Chance) -> State:
    """With fewer players than nations, the rest have no ruler."""
    entries = [entry.rpartition(":") for _, entry in _entries(players, ";,")]
    if len(entries) > len(state.nations):
        raise MarchlandError(
            f"players: there are {len(entries)} players, but only {len(state.nations)} nations"
        )
    known = Gazetteer(state).known
    chosen = [known.get(words_of(nation)) for nation, _, _ in entries]
    free = iter(
        chance.shuffled("rulers", (id for id in state.nations if id not in chosen)) if entries else ()
    )
    for (nation, _, player), id in zip(entries, chosen, strict=True):
        name = " ".join(player.split())
        if nation and (id is None or id in state.rulers):
            raise MarchlandError(
                f"players: '{nation}' is {'given twice' if id else 'not a nation of this map'}"
            )
        id = id or next(free)
        if problem := name_problem(state, id, name):
            raise MarchlandError(f"players: '{name}': {problem}")
        state = replace(state, rulers={**state.rulers, id: name})
    return state


def _entries(text: str, separators: str) -> Iterator[tuple[int, str]]:
    """Yield the numbered entries. Separators count as line ends, for use on the command line."""
    parts = (part.strip() for part in re.split(f"[\n{separators}]", text))
    return ((number, part) for number, part in enumerate(parts, 1) if part)
