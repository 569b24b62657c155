"""Writing the `.map` file of the `diplomacy` package."""

import re
from collections.abc import Iterator

from marchland.board import Board, BuildSites, Movement, Power, Province, Terrain, province_of
from marchland.exporters.reduced_map import Restrictions, note_listing, one_line

_ORDER_WORD = re.compile(
    r"(ATTACK|RETREAT|SUPPORT|CONVOY|HOLD|BUILD|DISBAND|KEEP|DESTROY)(S|ING)?|(MOV|REMOV|WAIV)(E|ES|ING)"
    r"|PROX(Y|IES|YING)|WAIVED|DESTROYED|DISLODGED|BOUNCE|CUT|VOID|ARMY|FLEET|WING|[NSEW]C"
    r"|AT|BY|FROM|IN|IS|OF|ON|OR|OVER|THE|THROUGH|TO|TSR|VIA|WILL|WITH"
)
"""Words that mean something in an order, and so cannot name anything."""
_READ_BEFORE_NAMES = re.compile(r"BEGIN|MAP|RULES?|USES?|VICTORY")
_DIRECTIVE = re.compile(
    rf"{_READ_BEFORE_NAMES.pattern}|AMEND|CENTERS|COAST|DROP|DUMM(Y|IES)|HOMES?|INHABITS|LAND|NEUTRAL|OWNS"
    r"|PORT|SHUT|UNITS|UNOWNED|UNPLAYED|WATER"
)
_TERRAINS = {Terrain.SEA: "WATER", Terrain.LAND: "LAND", Terrain.COAST: "COAST", Terrain.IMPASSABLE: "SHUT"}
_MANY_SEAS = 30

RESTRICTIONS = Restrictions(
    # Par, PAR and par are three kinds of link, so an id needs two letters in a row.
    is_province=lambda id: re.fullmatch(r"[A-Z]{2}[A-Z0-9]", id) and not _ORDER_WORD.fullmatch(id),
    is_coast=re.compile(r"[A-Z][A-Z0-9]+").fullmatch,
    is_power=lambda id: (
        re.fullmatch(r"[A-Z][A-Z0-9]|[A-Z]\w{3,}", id)
        and not _DIRECTIVE.fullmatch(id)
        and not any(map(_ORDER_WORD.fullmatch, id.split("_")))
    ),
    one_way_links=False,
)


class _Names:
    """The names that are taken. The package finds names in an order first, so each must mean one thing."""

    def __init__(self, board: Board) -> None:
        self._ids = board.provinces.keys()
        self._meanings = {self._key(id): id for id in (*board.provinces, *board.powers)}

    @staticmethod
    def _key(name: str) -> tuple[str, ...]:
        return tuple(word for word in re.findall(r"[^\W_]+", name.upper()) if not _ORDER_WORD.fullmatch(word))

    def claim(self, name: str, id: str) -> bool:
        key = self._key(name)
        like_an_order = all(len(word) == 1 or word in self._ids for word in key)
        if like_an_order and name.upper() != id:
            return False
        return self._meanings.setdefault(key, id) == id


def write(board: Board) -> tuple[str, list[str]]:
    """The file, and notes on what it could not hold."""
    setup, taken = board.setup, _Names(board)
    names = {id: _name(province, taken) for id, province in board.provinces.items()}
    powers = [line for power in setup.powers for line in _power(board, power, taken)]
    aliases = {
        id: [alias for alias in province.aliases if _is_word(alias) and taken.claim(alias, id)]
        for id, province in board.provinces.items()
    }
    about = [setup.title, *([f"By {setup.author}"] if setup.author else []), *setup.notes.splitlines()]
    lines = [
        *(f"# {one_line(line)}".rstrip() for line in about),
        "",
        f"BEGIN SPRING {setup.first_year} MOVEMENT",
        f"VICTORY {board.victory}",
        *(["RULE BUILD_ANY"] if setup.builds is BuildSites.OWNED else []),
        *powers,
        "",
        " ".join(["UNOWNED", *(id for id in board.centres if not board.provinces[id].home)]),
        "",
        *(line for id in names for line in _spellings(board.provinces[id], names[id], aliases[id])),
        "",
        *(line for province in board.provinces.values() for line in _places(board, province)),
    ]
    return "\n".join(lines) + "\n", list(_notes(board, names, aliases))


def _notes(board: Board, names: dict[str, str], aliases: dict[str, list[str]]) -> Iterator[str]:
    provinces = board.provinces.values()
    yield from note_listing(
        "Names changed, so that orders are not misread",
        (f"{p.name} to {names[p.id]}" for p in provinces if p.name != names[p.id]),
    )
    yield from note_listing(
        "Aliases left out, as they would be misread",
        (f"{alias} ({p.id})" for p in provinces for alias in p.aliases if alias not in aliases[p.id]),
    )
    if len(board.powers) < 2:
        yield "The package will not play a map with fewer than two powers."
    if (seas := sum(map(board.convoys_in, board.provinces))) > _MANY_SEAS:
        yield f"The package lists every convoy route before a first game: with {seas} seas that is very slow."


def _is_word(alias: str) -> bool:
    return bool(re.fullmatch(r"[\w .'’-]+", alias))


def _name(province: Province, taken: _Names) -> str:
    name = one_line(re.sub(r"[=#>]", " ", province.name)) or province.id
    if not taken.claim(name, province.id):
        name = f"{name} ({province.id})"
        taken.claim(name, province.id)
    return f"The {name}" if _READ_BEFORE_NAMES.fullmatch(name.split()[0].upper()) else name


def _spellings(province: Province, name: str, aliases: list[str]) -> Iterator[str]:
    id = province.id.lower()
    yield " ".join([name, "=", id, *("+".join(alias.split()) for alias in aliases)])
    yield from (f"{name} ({coast}) = {id}/{coast.lower()}" for coast in province.coasts)


def _power(board: Board, power: Power, taken: _Names) -> Iterator[str]:
    homes = [id for id in board.centres if board.provinces[id].home == power.id]
    owned = [id for id in board.centres if board.provinces[id].owner == power.id]
    spoken = _is_word(power.adjective) and taken.claim(power.adjective, power.id)
    yield ""
    yield " ".join(
        [power.id, *([f"({'+'.join(power.adjective.upper().split())})"] if spoken else []), *homes]
    )
    if owned != homes:
        yield " ".join(["OWNS", *owned])
    yield from (str(unit) for unit in board.setup.units if unit.power == power.id)


def _places(board: Board, province: Province) -> Iterator[str]:
    id = province.id
    kind = "PORT" if province.terrain is Terrain.COAST and province.convoys else _TERRAINS[province.terrain]

    def line(place: str, neighbours: list[str]) -> str:
        return " ".join([f"{kind:5} {place:6} ABUTS", *sorted(neighbours, key=str.upper)])

    if province.terrain is Terrain.IMPASSABLE:
        yield line(id, list(board.borders[id]))
    elif province.coasts:
        coasts = board.locations(id, Movement.FLEET)
        reached = {end for coast in coasts for end in board.fleet_links[coast]}
        # Convoys start from the province itself, so it lists the seas of all its coasts.
        seas = [end for end in reached if board.provinces[province_of(end)].terrain is Terrain.SEA]
        yield from (line(coast, list(board.fleet_links[coast])) for coast in coasts)
        yield line(id.lower(), [*board.army_links[id], *seas])
    else:
        yield line(id, list(_neighbours(board, id)))


def _neighbours(board: Board, id: str) -> Iterator[str]:
    """Between two coasts, `par` is for armies alone and `Par` for fleets alone."""
    by_land, by_sea = board.army_links.get(id, frozenset()), board.fleet_links.get(id, frozenset())

    def ashore(other: str) -> bool:
        return board.provinces[id].terrain is board.provinces[other].terrain is Terrain.COAST

    for end in by_sea:
        yield end.title() if ashore(province_of(end)) and province_of(end) not in by_land else end
    for end in by_land - {province_of(end) for end in by_sea}:
        yield end.lower() if ashore(end) else end
