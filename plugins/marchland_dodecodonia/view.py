"""What a ruler sees and clicks: the scene, the panels and the choices.

Each function is given a state that holds only what its viewer knows.
"""

from collections.abc import Callable, Iterator, Mapping

from marchland.game import MASTER, Choice, Choices, Status
from marchland.game.view import Field, FormPanel, Mark, MarkKind, Panel, Scene, TablePanel, TextPanel
from marchland_dodecodonia.decrees import describe_overrule
from marchland_dodecodonia.orders import Kind, Move, Naming
from marchland_dodecodonia.state import OverruleKind, State

_KINDS = {Kind.WAR: MarkKind.MOVE, Kind.PACT: MarkKind.LINK, Kind.NUKE: MarkKind.BLAST}
_KEY: dict[str, str] = {
    MarkKind.MOVE: "War",
    MarkKind.LINK: "Pact",
    MarkKind.BLAST: "Bomb dropped",
    MarkKind.HOLD: "Neutral",
    MarkKind.DISBAND: "Fell",
    Status.BEATEN: "Repelled",
    Status.VOID: "Inconclusive",
    Status.CUT: "Not returned",
    Status.ILLEGAL: "Refused",
}


def marks_of(state: State, seat: str, move: Move, status: Status = Status.PLANNED) -> Iterator[Mark]:
    start = state.capital(seat)
    if move.kind is Kind.NEUTRAL:
        yield Mark(MarkKind.HOLD, (start,), seat, status)
    for target in move.targets:
        if target != seat:
            yield Mark(_KINDS[move.kind], (start, state.capital(target)), seat, status)


def scene_of(state: State, drafts: Mapping[str, Move]) -> Scene:
    """Return the map with its rulers, its known bombs and the drafted moves."""
    armed = [id for id in state.standing if state.nations[id].bomb]
    secret = set(armed) - {state.announced}
    marks = [
        Mark(
            MarkKind.BADGE, (state.capital(id),), id, Status.VOID if id in secret else Status.PLANNED, "bomb"
        )
        for id in armed
    ]
    for seat, move in drafts.items():
        if move.refusal(state, seat):
            marks += marks_of(state, seat, move, Status.ILLEGAL)
        else:
            marks += marks_of(state, seat, move.in_effect(state, seat))
    owners = {province: id for id, country in state.countries.items() for province in country.provinces}
    return Scene(
        owners,
        marks=tuple(marks),
        names={
            state.capital(id): f"{state.name(id)}\n{state.rulers.get(id, '')}".strip() for id in state.nations
        },
        faded=frozenset(province for province, id in owners.items() if not state.nations[id].standing),
        key=_KEY | {"bomb": "Has a bomb (faint if secret)" if secret else "Known nuclear power"},
    )


def panels(state: State, viewer: str, drafts: Mapping[str, Move]) -> Iterator[Panel]:
    if viewer in state.nations:
        yield TextPanel(
            f"Private briefing for {state.name(viewer)}", "\n".join(_briefing(state, viewer, drafts))
        )
    if viewer == MASTER and state.day == 1 and not state.rulers:
        yield TextPanel("Set-up", "To enter the players, or strengths of your own, use File > New Game.")
    if state.overrules:
        yield TextPanel(
            "Overrules", "\n".join(describe_overrule(state, overrule) for overrule in state.overrules)
        )
    yield _forces_table(state) if viewer == MASTER else _nations_table(state)
    if viewer == MASTER:
        yield from _masters_forms(state)
    elif viewer in state.standing and not state.over:
        name = Field("name", "Name", state.name(viewer))
        yield FormPanel("Name your nation", viewer, (name,), f"{Naming.NATION} {{name}}", "Rename")


def _briefing(state: State, id: str, drafts: Mapping[str, Move]) -> Iterator[str]:
    nation, name = state.nations[id], state.name(id)
    ruler = f"{state.rulers[id]}, you" if id in state.rulers else "You"
    if not nation.standing:
        yield f"{ruler} ruled {name}, which has fallen."
    else:
        yield f"{ruler} rule {name}."
        if nation.army is not None:
            none = "no navy (landlocked)" if state.countries[id].landlocked else "no navy"
            navy = f"navy {nation.navy}" if nation.navy else none
            yield f"Your strength is {nation.strength}: army {nation.army}, {navy}."
            yield from _bombs(state, id)
    if id in state.news:
        yield f"Day {state.day - 1}: {state.news[id]}"
    if id in drafts:
        yield f"Your move today: {drafts[id].in_effect(state, id).in_words(state)}."


def _bombs(state: State, id: str) -> Iterator[str]:
    if id == state.announced:
        yield "You have an atomic bomb, and everybody knows it."
        return
    if state.nations[id].bomb:
        yield "You have an atomic bomb, and no other ruler knows it."
    else:
        yield "You have no bomb."
    if state.announced and state.announced in state.standing:
        yield f"{state.name(state.announced)} is known to have a bomb."


def _name_and_id(state: State, id: str) -> str:
    """A renamed nation also shows its id, which moves may still use."""
    return f"{state.name(id)} ({id})" if id in state.names else state.name(id)


def _nations_table(state: State) -> TablePanel:
    def standing(id: str) -> str:
        if id not in state.standing:
            return "fallen"
        return "nuclear power" if id == state.announced else "standing"

    rows = tuple((_name_and_id(state, id), state.rulers.get(id, ""), standing(id)) for id in state.nations)
    return TablePanel("Nations", ("Nation", "Ruler", "Status"), rows)


def _forces_table(state: State) -> TablePanel:
    """Return the game master's table, with the strongest nation first and the fallen last."""

    def row(id: str) -> tuple[str, ...]:
        nation = state.nations[id]
        figures = ("?",) * 3 if nation.army is None else map(str, (nation.army, nation.navy, nation.strength))
        name = state.name(id) if nation.standing else f"{state.name(id)} (fallen)"
        secret = "secret" if nation.bomb else ""
        return name, *figures, "known" if id == state.announced else secret

    ids = sorted(state.nations, key=lambda id: (id not in state.standing, -state.strength(id)))
    return TablePanel("Forces", ("Nation", "Army", "Navy", "Total", "Bomb"), tuple(map(row, ids)))


def _masters_forms(state: State) -> Iterator[FormPanel]:
    names = tuple(map(state.name, state.nations))
    nation = Field("nation", "Nation", names[0], options=names)
    acts = tuple(act.capitalize() for act in OverruleKind)
    yield FormPanel(
        "Overrule",
        MASTER,
        (Field("act", "Action", acts[0], options=acts), nation, Field("reason", "Reason", "")),
        "{act} {nation}: {reason}",
        "Overrule",
        "It takes effect at once. The reason is published, unless it concerns a secret bomb.",
        folded=True,
    )
    parts = tuple(part.capitalize() for part in Naming)
    yield FormPanel(
        "Names and rulers",
        MASTER,
        (nation, Field("part", "Change its", parts[0], options=parts), Field("name", "To", "")),
        "{part} {nation}: {name}",
        "Change",
        folded=True,
    )


def choices(state: State, seat: str, draft: Move | None) -> Choices:
    """Offer the menu of moves. Clicking one's own land and then another nation's declares war."""
    if seat not in state.standing:
        return Choices("There is no move to make")
    others = [id for id in state.standing if id != seat]
    offered = draft.in_effect(state, seat).targets if draft and draft.kind is Kind.PACT else ()

    def targets_for(move: Callable[[str], Move]) -> Iterator[Choice]:
        for id in others:
            for at in state.countries[id].provinces:
                yield Choice(state.name(id), at, order=str(move(id)))

    def step(prompt: str, move: Callable[[str], Move]) -> Callable[[], Choices]:
        return lambda: Choices(prompt, tuple(targets_for(move)))

    def war(id: str) -> Move:
        return Move(Kind.WAR, (id,))

    def pact(id: str) -> Move:
        targets = tuple(other for other in others if (other in offered) != (other == id))
        return Move(Kind.PACT, targets) if targets else Move()

    asked = "Click a nation to add it to the pact, or to take it off" if offered else "Offer a pact to whom?"
    menu = [
        Choice("War", key="w", then=step("Declare war on whom?", war)),
        Choice("Add to Pact" if offered else "Pact", key="p", then=step(asked, pact)),
        Choice("Neutral", key="n", order=str(Move())),
    ]
    if state.nations[seat].bomb:
        menu.append(
            Choice("Bomb", key="b", then=step("Drop the bomb on whom?", lambda id: Move(Kind.NUKE, (id,))))
        )

    def from_home() -> Choices:
        return Choices(
            "Click a nation to declare war on it, or pick another move", (*targets_for(war), *menu)
        )

    home = (Choice(state.name(seat), at, then=from_home) for at in state.countries[seat].provinces)
    return Choices("Choose a move", (*menu, *home))
