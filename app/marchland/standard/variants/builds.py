"""Where a power may build: extra sites, any centre while it has a home, and homes that are fixed in play."""

from collections.abc import Mapping

from marchland.board import Board, BuildSites
from marchland.standard.state import Phase, State


def sites(state: State, power: str) -> list[str]:
    """Return the provinces that a power owns and may build in, empty or not."""
    board = state.board
    rule, homes = board.setup.builds, state.homes
    owned = {centre for centre, owner in state.owners.items() if owner == power}
    if homes is None and board.setup.variant.homes_fixed is not None:
        rule = BuildSites.OWNED
    home_of = (_map_homes(board) if homes is None else homes).get
    if rule is BuildSites.ANY_HOME:
        owned = {centre for centre in owned if home_of(centre)}
    elif rule is not BuildSites.OWNED:
        own_homes = {centre for centre in owned if home_of(centre) == power}
        owned = owned if own_homes and rule is BuildSites.OWNED_IF_HOME else own_homes
    for site, powers in board.setup.variant.build_sites:
        if state.holder(site) == power and (not powers or power in powers):
            owned.add(site)
    return sorted(owned)


def homes_in(
    board: Board, phase: Phase, owners: Mapping[str, str], known: Mapping[str, str] | None
) -> Mapping[str, str] | None:
    """Return each fixed home's power, or None while homes are not fixed.

    A position that was set up by hand may not say what they were. Until centres next change hands they are
    those owned, and after that the map's own.
    """
    year = board.setup.variant.homes_fixed
    if year is None or phase.year <= year:
        return None
    if known is not None:
        return known
    if phase.year > year + 1 or phase.season == "W":
        return _map_homes(board)
    return {centre: owner for centre, owner in owners.items() if owner != board.neutral}


def _map_homes(board: Board) -> dict[str, str]:
    return {centre: home for centre in board.centres if (home := board.provinces[centre].home)}
