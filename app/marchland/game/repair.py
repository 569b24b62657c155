"""Carrying a position over to a changed board, and saying what that changes."""

from msgspec.structs import replace

from marchland.board import Board, Unit, province_of
from marchland.game.position import ByPower, Position, list_centres, list_units, units_in
from marchland.game.rules import seat_name


def refit(position: Position, old: Board, new: Board) -> tuple[Position, list[str]]:
    """The nearest position that the new board allows, and a line for every change to it."""
    changes: list[str] = []

    def carry(listed: ByPower) -> ByPower:
        kept = []
        for unit in units_in(listed):
            at = _foothold(unit, old, new)
            whose = f"{seat_name(old, unit.power)}'s {unit}"
            if at != unit.at:
                changes.append(
                    f"{whose} now stands in {at}." if at else f"{whose} has no place, and is removed."
                )
            if at:
                kept.append(unit._replace(at=at))
        return list_units(kept)

    units, dislodged = carry(position.units), carry(position.dislodged)
    owners = {}
    for centre, power in position.owners.items():
        if (now := _successor(centre, old, new)) in new.centres and power in new.powers:
            owners[now] = power
        else:
            changes.append(f"{seat_name(old, power)} loses the centre {old.provinces[centre].name}.")
    return replace(position, units=units, dislodged=dislodged, centres=list_centres(owners)), changes


def _successor(province: str, old: Board, new: Board) -> str:
    """A province's id on the new board, where its name may be all that is left of it; or ""."""
    if province in new.provinces:
        return province
    name = old.provinces[province].name
    named = [id for id, facts in new.provinces.items() if facts.name == name and id not in old.provinces]
    return named[0] if len(named) == 1 else ""


def _foothold(unit: Unit, old: Board, new: Board) -> str | None:
    province = _successor(province_of(unit.at), old, new)
    if not province or unit.kind not in new.kinds or unit.power not in new.powers:
        return None
    moves = new.kinds[unit.kind].moves
    places = new.locations(province, moves)
    if unit.at in places:
        return unit.at
    neighbours = old.links(old.kinds[unit.kind].moves)[unit.at]
    return max(places, key=lambda place: len(new.links(moves)[place] & neighbours), default=None)
