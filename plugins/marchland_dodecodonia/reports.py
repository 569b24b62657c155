"""A day's reports: the public summary, each ruler's private result, and the game master's figures."""

from collections.abc import Iterator

from marchland.game import Report, Status
from marchland.game.view import Mark, MarkKind, Result, TextPanel
from marchland_dodecodonia.day import Day, War
from marchland_dodecodonia.decrees import describe_overrule
from marchland_dodecodonia.orders import Kind, Move
from marchland_dodecodonia.state import State
from marchland_dodecodonia.view import marks_of


def reports(day: Day, after: State) -> tuple[Report, ...]:
    private = (_private(day, seat) for seat in day.state.nations if private_news(day, seat))
    details = Report(
        texts=(TextPanel("For the game master only", "\n".join(_strength_details(day))),), audience=()
    )
    return (_public(day, after), *private, details)


def _public(day: Day, after: State) -> Report:
    state = day.state
    attacks = [(seat, Status.DONE, _bombing(day, target)) for seat, target in day.bombs.items()]
    for war in day.wars:
        outcome = Status.DONE if war.won else Status.BEATEN
        status = outcome if war is day.decided else Status.VOID
        attacks += [(seat, status, _war(day, war)) for seat in war.attackers]
    results, marks = [], list[Mark]()
    for seat, status, why in attacks:
        move = day.moves[seat]
        target = (state.capital(move.targets[0]),)
        results.append(Result(seat, str(move), status, why, state.capital(seat), target, narrated=True))
        marks += marks_of(state, seat, move, status)
    outcomes = [
        Mark(MarkKind.DISBAND, (state.capital(id),), id, Status.DONE) for id in day.fallen if not day.bombs
    ]
    if decided := day.decided:
        for partner in decided.partners:
            outcomes += marks_of(state, partner, Move(Kind.PACT, (decided.defender,)), Status.DONE)
    return Report(
        tuple(results),
        tuple(marks),
        texts=(TextPanel("Summary", "\n".join(_summary(day, after))),),
        outcomes=tuple(outcomes),
        faded=tuple(province for id in day.fallen for province in state.countries[id].provinces),
    )


def _summary(day: Day, after: State) -> Iterator[str]:
    state = day.state
    yield from (
        describe_overrule(state, each)
        for each in state.overrules
        if each.day == state.day and not each.secret
    )
    yield from (_bombing(day, target) for target in day.fallen if day.bombs)
    yield from (_war(day, war) for war in sorted(day.wars, key=lambda war: war is not day.decided))
    if not day.bombs and not day.wars:
        yield (
            f"There was no war, so {state.listed(day.fallen)} fell as the weakest nation of the weakest pact."
            if day.fallen
            else "There was no war and no pact, so nobody fell."
        )
    if not after.over:
        yield f"{len(after.standing)} nations remain."
    elif after.winners:
        yield f"{state.listed(after.winners)} is the last nation standing, and wins."
    else:
        yield "No nation is left, and nobody wins."


def _bombing(day: Day, target: str) -> str:
    bombers = [id for id, aim in day.bombs.items() if aim == target]
    return f"{day.state.listed(bombers)} dropped the bomb on {day.state.name(target)}, which fell."


def _war(day: Day, war: War) -> str:
    state = day.state
    defender = state.name(war.defender)
    declared = f"{state.listed(war.attackers)} declared war on {defender}"
    if war is not day.decided:
        cause = "a bomb was dropped" if day.bombs else "only the day's largest war is decided"
        return f"{declared}. That war was inconclusive, because {cause}."
    defence = f"which was defended by {state.listed(war.partners)}" if war.partners else "which stood alone"
    if war.won:
        return f"{declared}, {defence}. The attack won, and {defender} fell."
    weakest = " as the weakest attacker" if len(war.attackers) > 1 else ""
    return f"{declared}, {defence}. The defence held, and {state.listed(day.fallen)} fell{weakest}."


def private_news(day: Day, seat: str) -> str:
    """Return the result of a move that the summary leaves out. Rulers learn only of their own pacts."""
    state, given = day.state, day.given.get(seat)
    if given is None:
        return ""
    if refusal := given.refusal(state, seat):
        return f"The move ({given.in_words(state)}) was refused: {refusal}."
    move, partners = day.moves[seat], day.partners(seat)
    if move.kind is not Kind.PACT:
        return f"{state.name(seat)} stayed neutral." if move.kind is Kind.NEUTRAL else ""
    sentences = [f"The pact with {state.listed(partners)} held."] if partners else []
    if unreturned := set(move.targets) - set(partners):
        sentences.append(f"{state.listed(unreturned)} did not return the offer of a pact.")
    return " ".join(sentences)


def _private(day: Day, seat: str) -> Report:
    state, given, partners = day.state, day.given[seat], day.partners(seat)
    if given.refusal(state, seat):
        status = Status.ILLEGAL
    else:
        status = Status.CUT if given.kind is Kind.PACT and not partners else Status.DONE
    result = Result(seat, str(given), status, private_news(day, seat), state.capital(seat))
    return Report((result,), audience=(seat,))


def _strength_details(day: Day) -> Iterator[str]:
    state = day.state
    for war in day.wars:
        verdict = "decided" if war is day.decided else "inconclusive"
        yield (
            f"{state.listed(war.attackers)} ({war.attack}) against "
            f"{state.listed((war.defender, *war.partners))} ({war.defence}): "
            f"{war.attack + war.defence} in all, {verdict}."
        )
    yield from (f"Pact of {state.listed(pact)}: {state.strength(*pact)} in all." for pact in day.pacts)
    if not day.pacts:
        yield "No pact held."
