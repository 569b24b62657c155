"""What stands beside the map. Each function is given a state that holds only what its viewer knows."""

from collections.abc import Iterator, Mapping

from marchland.game import MASTER
from marchland.game.view import Field, FormPanel, Panel, TablePanel, TextPanel
from marchland_dodecodonia.decrees import told
from marchland_dodecodonia.orders import Move, Naming
from marchland_dodecodonia.state import Act, State


def panels(state: State, viewer: str, drafts: Mapping[str, Move]) -> Iterator[Panel]:
    if viewer in state.nations:
        yield TextPanel(
            f"Private briefing for {state.name(viewer)}", "\n".join(_briefing(state, viewer, drafts))
        )
    if viewer == MASTER and state.day == 1 and not state.rulers:
        yield TextPanel("Set-up", "To enter the players, or strengths of your own, use File > New Game.")
    if state.overrules:
        yield TextPanel("Overrules", "\n".join(told(state, overrule) for overrule in state.overrules))
    yield _forces(state) if viewer == MASTER else _roll(state)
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
            none = "no navy, being landlocked" if state.countries[id].landlocked else "no navy"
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


def _called(state: State, id: str) -> str:
    """A move may name it by id, so a nation that has another name shows both."""
    return f"{state.name(id)} ({id})" if id in state.names else state.name(id)


def _roll(state: State) -> TablePanel:
    def standing(id: str) -> str:
        if id not in state.standing:
            return "fallen"
        return "nuclear power" if id == state.announced else "standing"

    rows = tuple((_called(state, id), state.rulers.get(id, ""), standing(id)) for id in state.nations)
    return TablePanel("Nations", ("Nation", "Ruler", "State"), rows)


def _forces(state: State) -> TablePanel:
    """The strongest first, and the fallen last."""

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
    acts = tuple(act.capitalize() for act in Act)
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
