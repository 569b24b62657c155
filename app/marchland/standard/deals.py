"""What each kind of deal means in Diplomacy: which can be offered, its words, and what breaks it."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import lru_cache

from marchland.board import Board, province_of
from marchland.board.calendar import year_name
from marchland.game.deals import (
    ALLIANCE,
    DMZ,
    HELP,
    Breach,
    Deal,
    DealKind,
)
from marchland.game.rules import seat_name
from marchland.standard.chart import Chart
from marchland.standard.orders import Order, Verb
from marchland.standard.state import State
from marchland.wording import listed


def possible_deals(
    state: State, playing: Sequence[str], sender: str, receiver: str, kind: DealKind
) -> list[Deal]:
    """`state` is the position as the sender knows it."""
    if kind is ALLIANCE:
        others = (power for power in playing if power not in (sender, receiver))
        return [Deal(kind, sender, receiver, against) for against in ("", *others)]
    if kind is DMZ:
        zone = _frontier(state, sender) & _frontier(state, receiver)
        return [Deal(kind, sender, receiver, provinces=(id,)) for id in sorted(zone) if id not in state.units]
    return [Deal(kind, sender, receiver, order=str(order)) for order in _help(state, sender, receiver)]


def _frontier(state: State, power: str) -> set[str]:
    """A power's units and centres, and all that lies next to them."""
    held = {province_of(unit.at) for unit in state.forces[power]}
    held.update(id for id, owner in state.owners.items() if owner == power)
    return held.union(*(state.chart.adjacent[id] for id in held))


def _help(state: State, sender: str, receiver: str) -> Iterator[Order]:
    """The supports that the receiver could give, and the convoys that one of its fleets could make alone."""
    chart = state.chart
    links = state.open_to(sender).chart.neighbours
    movable = [unit for unit in state.forces[sender] if province_of(unit.at) not in state.immobile]
    ways = defaultdict(list)
    for unit in state.forces[sender]:
        ways[province_of(unit.at)].append((unit, ""))
    for unit in movable:
        for to in links[unit.kind][unit.at]:
            ways[to].append((unit, to))
    passengers = {unit.at: unit for unit in movable if unit.kind in chart.convoyable_kinds}
    for helper in state.forces[receiver]:
        for province in sorted(state.support_reach(helper)):
            yield from (Order(Verb.SUPPORT, helper, to, unit) for unit, to in ways.get(province, ()))
        if helper.kind in chart.fleet_kinds and (sea := province_of(helper.at)) in chart.convoy_seas:
            for start in sorted(chart.shores[sea] & passengers.keys()):
                ends = sorted(chart.shores[sea] - {start})
                yield from (Order(Verb.CONVOY, helper, to, passengers[start]) for to in ends)


def terms(board: Board, deal: Deal) -> str:
    if deal.kind is HELP:
        return f"the {'convoy' if f' {Verb.CONVOY} ' in deal.order[2:] else 'support'} {deal.order}"
    year = year_name(board.setup, deal.until)
    until = f", broken in {year}" if deal.broken_by else f" until the end of {year}"
    if deal.kind is DMZ:
        return f"a demilitarised zone in {listed([board.provinces[id].name for id in deal.provinces])}{until}"
    return f"an alliance{f' against {seat_name(board, deal.against)}' if deal.against else ''}{until}"


def label(board: Board, deal: Deal) -> tuple[str, str]:
    if deal.kind is HELP:
        return "Ask for", deal.order
    if deal.kind is DMZ:
        return "Demilitarise", listed([board.provinces[id].name for id in deal.provinces])
    return ("Alliance against", seat_name(board, deal.against)) if deal.against else ("", "Alliance")


def breaches(
    before: State,
    after: State,
    orders: Mapping[str, Sequence[str]],
    deals: Sequence[Deal],
    sees: Callable[[str, str], bool],
) -> Iterator[Breach]:
    """An attack that the other side asked for, such as a support into its own centre, breaks nothing."""
    chart, aims = before.chart, {seat: _aims(lines) for seat, lines in orders.items()}
    asked, moving = {(deal.receiver, deal.order) for deal in deals if deal.order}, before.phase.kind == "M"
    for deal in deals:
        if deal.kind is HELP:
            if deal.order not in orders.get(deal.receiver, ()):
                yield deal, deal.receiver, f"did not order {deal.order}"
            continue
        for seat, other in ((deal.sender, deal.receiver), (deal.receiver, deal.sender)):
            if deal.kind is DMZ:
                for province, mover, _ in aims.get(seat, ()):
                    if province in deal.provinces and not mover and sees(other, province):
                        yield deal, seat, f"moved into {chart.name(province)}"
                continue
            for province, mover, order in aims.get(seat, ()) if moving else ():
                if _attacks(before, other, province, mover) and (seat, order) not in asked:
                    deed = "supported an attack on" if mover else "attacked"
                    yield deal, seat, f"{deed} {chart.name(province)}"
            if after.owners is not before.owners:
                yield from ((deal, seat, deed) for deed in _captures(chart, before, after, seat, other))


def _aims(lines: Sequence[str]) -> list[tuple[str, str, str]]:
    """For each move, retreat or support of a move: where to, the supported unit's province, and the order."""
    return [aim for aim in map(_aim, lines) if aim]


@lru_cache(4096)
def _aim(line: str) -> tuple[str, str, str] | None:
    match line.split(" "):
        case [_, _, Verb.MOVE | Verb.RETREAT, to, *_]:
            return province_of(to), "", line
        case [_, _, Verb.SUPPORT, _, mover, _, to]:
            return province_of(to), province_of(mover), line
    return None


def _attacks(state: State, victim: str, province: str, mover: str) -> bool:
    """Whether it is aimed at the victim's unit, or at a centre of the victim's with no unit in it."""
    unit = state.units.get(province)
    if (unit.power if unit else state.owners.get(province)) != victim:
        return False
    helped = state.units.get(mover)
    return not helped or helped.power != victim


def _captures(chart: Chart, before: State, after: State, seat: str, victim: str) -> Iterator[str]:
    for unit in after.forces.get(seat, ()):
        province = chart.province[unit.at]
        if before.owners.get(province) == victim and after.owners.get(province) == seat:
            yield f"took {chart.name(province)}"
