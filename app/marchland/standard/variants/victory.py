"""Victory: a count of centres, which may differ by power, provinces that are needed too, and a last year."""

from collections.abc import Iterable

from marchland.standard.state import State


def winners(state: State) -> tuple[str, ...]:
    """Return who has won, now that the centres have changed hands. Only the last year gives several."""
    board, counts = state.board, state.centre_counts
    variant = board.setup.variant
    if variant.victory_by_power or max(counts.values(), default=0) >= board.victory:
        leaders = _largest(state, [power for power in board.powers if _qualifies(state, power)])
        if len(leaders) == 1:
            return leaders
    last = variant.last_year
    if last is None or state.phase.year < last:
        return ()
    survivors = [power for power, units in state.forces.items() if units or counts[power]]
    return _largest(state, survivors or board.powers)


def _qualifies(state: State, power: str) -> bool:
    if state.centre_counts[power] < state.board.centres_to_win(power):
        return False
    sets = dict(state.board.setup.variant.victory_needs).get(power)
    return not sets or any(all(state.holder(province) == power for province in needed) for needed in sets)


def _largest(state: State, powers: Iterable[str]) -> tuple[str, ...]:
    counts = {power: state.centre_counts[power] for power in powers}
    most = max(counts.values(), default=0)
    return tuple(power for power, count in counts.items() if count == most)
