"""The moves that a ruler may click."""

from collections.abc import Callable, Iterator

from marchland.game import Choice, Choices
from marchland_dodecodonia.orders import Kind, Move
from marchland_dodecodonia.state import State


def choices(state: State, seat: str, draft: Move | None) -> Choices:
    """A move starts from the menu, or from the ruler's own land, whence a click on another nation is war."""
    if seat not in state.standing:
        return Choices("There is no move to make")
    others = [id for id in state.standing if id != seat]
    offered = draft.in_effect(state, seat).targets if draft and draft.kind is Kind.PACT else ()

    def aimed(move: Callable[[str], Move]) -> Iterator[Choice]:
        for id in others:
            for at in state.countries[id].provinces:
                yield Choice(state.name(id), at, order=str(move(id)))

    def step(prompt: str, move: Callable[[str], Move]) -> Callable[[], Choices]:
        return lambda: Choices(prompt, tuple(aimed(move)))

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
        return Choices("Click a nation to declare war on it, or pick another move", (*aimed(war), *menu))

    home = (Choice(state.name(seat), at, then=from_home) for at in state.countries[seat].provinces)
    return Choices("Choose a move", (*menu, *home))
