"""What the players' sheet says of a board, in sentences and lists."""

from collections.abc import Iterator

from marchland.board import ARMY, FLEET, Board, Movement, Terrain, UnitKind, coast_of, province_of
from marchland.board.calendar import year_name
from marchland.board.variant_words import special_rules, victory_rules
from marchland.game.rules import AnyRules, Described
from marchland.mapmodel.model import Arrow, Map
from marchland.wording import capitalised, counted, listed


def rule_sections(map: Map, board: Board, rules: AnyRules | None) -> dict[str, list[str]]:
    """Paragraphs under their headings. `rules` is None where the map's rule set is not installed."""
    sections: dict[str, list[str]] = {}
    if board.kinds:
        victory, total = victory_rules(board), counted(len(board.centres), "supply centre")
        sections["Victory"] = [
            " ".join([f"The board has {total}.", *victory_rules(board, always=True)])
        ] * bool(board.centres)
        sections["Special rules"] = [rule for rule in special_rules(board) if rule not in victory]
        sections["Special rules"] += [*_kinds(board), *_convoys(board)]
        sections["Crossings"] = list(_crossings(map, board))
    if isinstance(rules, Described):
        sections |= {heading: list(words) for heading, words in rules.summary(board).items()}
    elif map.setup.rules != "standard":
        name = rules.title if rules else map.setup.rules
        sections["Victory"] = [
            f"The game is played and won by the rules of {name}, which are not given here."
        ]
    elif not sections.get("Special rules"):
        sections["Special rules"] = ["None. The standard rules of Diplomacy apply."]
    return {heading: words for heading, words in sections.items() if words}


def in_brief(board: Board) -> str:
    facts = [counted(len(board.powers), "power"), counted(len(board.provinces), "province")]
    if board.kinds:
        facts += [
            counted(len(board.centres), "supply centre"),
            f"from {year_name(board.setup, board.setup.first_year)}",
        ]
    return " · ".join(facts)


def place_name(board: Board, at: str) -> str:
    name = board.provinces[province_of(at)].name or province_of(at)
    return f"{name} ({coast_of(at)})" if coast_of(at) else name


def _places(board: Board, ids: list[str]) -> str:
    return listed(sorted({place_name(board, id) for id in ids}))


def _abilities(kind: UnitKind) -> tuple[object, ...]:
    return kind.letter, kind.moves, kind.strength, kind.support_range, kind.convoyable


def _kinds(board: Board) -> Iterator[str]:
    for kind in board.setup.kinds:
        if _abilities(kind) not in (_abilities(ARMY), _abilities(FLEET)):
            facts = [f"moves as {'an army' if kind.moves is Movement.ARMY else 'a fleet'}"]
            facts += [f"has a strength of {kind.strength}"]
            facts += [f"supports up to {kind.support_range} provinces away"] * (kind.support_range > 1)
            if kind.moves is Movement.ARMY:
                facts += ["can be convoyed" if kind.convoyable else "cannot be convoyed"]
            yield f"{capitalised(kind.name)} ({kind.letter}): {listed(facts)}."


def _convoys(board: Board) -> Iterator[str]:
    if ids := [id for id, p in board.provinces.items() if p.terrain is Terrain.COAST and p.convoys]:
        yield f"A fleet may also convoy from {_places(board, ids)}."


def _who(armies: bool, fleets: bool) -> str:
    return "Armies and fleets" if armies and fleets else "Armies" if armies else "Fleets"


def _crossings(map: Map, board: Board) -> Iterator[str]:
    def pair(first: str, second: str) -> str:
        return f"between {place_name(board, first)} and {place_name(board, second)}"

    def way(arrow: Arrow) -> str:
        if arrow.one_way:
            return f"from {place_name(board, arrow.start)} to {place_name(board, arrow.end)}, but not back"
        return pair(arrow.start, arrow.end)

    if canals := [canal.province for canal in map.canals]:
        yield f"A canal joins the coasts of {_places(board, canals)}, so fleets pass through."
    groups: dict[str, list[str]] = {}
    for strait in map.straits:
        groups.setdefault("Armies and fleets may cross the strait", []).append(
            pair(strait.first, strait.second)
        )
    for arrow in map.drawn_arrows:
        rule = f"{_who(arrow.armies, arrow.fleets)} may move{'' if arrow.retreats else ', but not retreat,'}"
        groups.setdefault(rule, []).append(way(arrow))
    for bar in map.barriers:
        groups.setdefault(f"{_who(bar.armies, bar.fleets)} may not pass", []).append(
            pair(bar.first, bar.second)
        )
    yield from (f"{rule} {'; '.join(sorted(ways))}." for rule, ways in groups.items())
    if closed := [id for id, province in board.provinces.items() if province.terrain is Terrain.IMPASSABLE]:
        yield f"No unit may enter {_places(board, closed)}."


def kind_of_province(board: Board, id: str) -> str:
    province = board.provinces[id]
    if province.home and province.home in board.powers:
        return f"home of {board.powers[province.home].name}"
    if province.supply_centre:
        return "supply centre"
    return province.terrain.value if province.terrain in (Terrain.SEA, Terrain.IMPASSABLE) else ""


def neighbours(board: Board, id: str) -> Iterator[tuple[str, list[str]]]:
    """Who can move from a province, and to where. In a game with no units, what it borders."""
    if not board.kinds:
        yield "Borders", sorted(board.borders.get(id, ()))
        return
    for movement, who in ((Movement.ARMY, "Army"), (Movement.FLEET, "Fleet")):
        for at in board.locations(id, movement):
            yield f"{who} on {coast_of(at)}" if coast_of(at) else who, sorted(board.links(movement)[at])
