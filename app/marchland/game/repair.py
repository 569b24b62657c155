"""Carrying a position over to a changed board, and saying what that changes."""

from collections.abc import Iterator

from msgspec.structs import replace

from marchland.board import Board, Movement, Unit, province_of
from marchland.game.position import ByPower, Position, list_centres, list_units, units_in
from marchland.game.rules import seat_name


def refit(position: Position, old: Board, new: Board) -> tuple[Position, list[str]]:
    """The nearest position that the new board allows, and a sentence for every change."""
    changes = [*_province_changes(old, new), *_link_changes(old, new), *_setup_changes(old, new)]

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


def _province_changes(old: Board, new: Board) -> Iterator[str]:
    for id in sorted(old.provinces.keys() | new.provinces.keys()):
        before, after = old.provinces.get(id), new.provinces.get(id)
        if before is None or after is None:
            yield f"{before.name} ({id}) is gone." if before else f"{new.provinces[id].name} ({id}) is new."
            continue
        if before.name != after.name:
            yield f"{before.name} is now called {after.name}."
        if before.terrain != after.terrain:
            yield f"{after.name} is now {after.terrain}, not {before.terrain}."
        if before.supply_centre != after.supply_centre:
            yield f"{after.name} is {'now' if after.supply_centre else 'no longer'} a supply centre."
        if before.home != after.home:
            yield f"{after.name} is now the home of {seat_name(new, after.home) if after.home else 'nobody'}."
        if before.convoys != after.convoys:
            yield f"Fleets {'now' if after.convoys else 'no longer'} convoy in {after.name}."


def _link_changes(old: Board, new: Board) -> Iterator[str]:
    for moves, who in ((Movement.ARMY, "Armies"), (Movement.FLEET, "Fleets")):
        before, after = (
            {(a, b) for a, ends in board.links(moves).items() for b in ends} for board in (old, new)
        )
        for links, can in ((after - before, "can now"), (before - after, "can no longer")):
            for a, b in sorted(links):
                if (b, a) not in links:
                    yield f"{who} {can} move from {a} to {b}."
                elif a < b:
                    yield f"{who} {can} move between {a} and {b}."
    for moves, a, b in sorted(old.no_retreat ^ new.no_retreat):
        closed = (moves, a, b) in new.no_retreat
        yield f"A retreat by {moves} from {a} to {b} is {'now' if closed else 'no longer'} forbidden."


def _setup_changes(old: Board, new: Board) -> Iterator[str]:
    if old.victory != new.victory:
        yield f"Victory now takes {new.victory} centres, not {old.victory}."
    if old.setup.builds != new.setup.builds:
        yield f"The build sites are now '{new.setup.builds}', not '{old.setup.builds}'."
    for power in sorted(old.powers.keys() ^ new.powers.keys()):
        yield (
            f"{seat_name(new, power)} joins the game."
            if power in new.powers
            else f"{seat_name(old, power)} leaves."
        )
    for letter in sorted(old.kinds.keys() | new.kinds.keys()):
        if old.kinds.get(letter) != new.kinds.get(letter):
            yield f"The unit kind {letter} {'has changed' if letter in new.kinds else 'is gone'}."
