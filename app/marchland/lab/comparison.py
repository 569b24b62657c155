"""Comparing two trials, to find what a change to the map did."""

from collections.abc import Iterator, Sequence

from marchland.game import Fate
from marchland.lab import statistics
from marchland.lab.playout import rules_of
from marchland.lab.results import Comparison, Difference, Estimate, Measure, TrialResults
from marchland.wording import listed

_FATES = {
    Measure.WINS: (Fate.WON, "wins"),
    Measure.DRAWS: (Fate.DREW, "draws"),
    Measure.SURVIVALS: (Fate.SURVIVED, "survives another's win in"),
    Measure.ELIMINATIONS: (Fate.ELIMINATED, "is eliminated in"),
}


def compare(before: TrialResults, after: TrialResults) -> Comparison:
    """If the maps play alike, 19 comparisons in 20 find no significant difference at all."""
    measures = [*_FATES, *([Measure.CENTRES] if before.has_centres and after.has_centres else [])]
    keys: list[tuple[str | None, Measure]] = [
        (power, measure) for power in before.powers if power in after.powers for measure in measures
    ]
    keys.append((None, Measure.LENGTH))
    samples = {key: (_sample(before, *key), _sample(after, *key)) for key in keys}
    # A figure that is the same in every game of both is not tested, so Holm's correction leaves it out.
    p_values = statistics.holm(
        {
            key: statistics.difference_test(old, new)
            for key, (old, new) in samples.items()
            if len({*old, *new}) > 1
        }
    )
    differences = tuple(
        Difference(*key, _estimate(before, *key), _estimate(after, *key), p, p < statistics.SIGNIFICANCE)
        for key in keys
        for p in [p_values.get(key, 1.0)]
    )
    return Comparison(before, after, differences, tuple(_verdict(before, after, differences)))


def _sample(results: TrialResults, power: str | None, measure: Measure) -> list[int]:
    if power is None:
        return [game.length for game in results.games]
    if measure is Measure.CENTRES:
        return [game.centres[power] for game in results.games]
    return [game.fates[power] is _FATES[measure][0] for game in results.games]


def _estimate(results: TrialResults, power: str | None, measure: Measure) -> Estimate:
    if power is None:
        return results.length
    own = results.powers[power]
    return own.centres if measure is Measure.CENTRES else own.shares[_FATES[measure][0]]


def _verdict(before: TrialResults, after: TrialResults, differences: Sequence[Difference]) -> Iterator[str]:
    real = [difference for difference in differences if difference.real]
    for power in dict.fromkeys(difference.power for difference in real):
        subject = "A game" if power is None else after.board.powers[power].name
        yield f"{subject} {listed([_clause(after, d) for d in real if d.power == power])}."
    if not real:
        yield "No difference is larger than chance. A small one may need more games to show."
    for which, one, other in (("first", before, after), ("second", after, before)):
        if alone := [one.board.powers[power].name for power in one.powers if power not in other.powers]:
            yield f"Only in the {which} map, and so not compared: {listed(alone)}."
    old, new = before.plan, after.plan
    settings = {
        "rules": rules_of(old) == rules_of(new),
        "options": dict(old.options) == dict(new.options),
        "bots": old.bot.lower() == new.bot.lower(),
        "deals": old.deals == new.deals,
        "time limit": old.years == new.years,
    }
    if unlike := [name for name, same in settings.items() if not same]:
        yield f"The trials differ in their {listed(unlike)} too, so the map may not be the cause."


def _clause(results: TrialResults, difference: Difference) -> str:
    old, new = difference.before.value, difference.after.value
    if difference.measure is Measure.LENGTH:
        return f"lasts {new:.1f} {results.period}s (was {old:.1f})"
    if difference.measure is Measure.CENTRES:
        return f"ends with {new:.1f} centres (was {old:.1f})"
    return f"{_FATES[difference.measure][1]} {new:.1%} (was {old:.1%})"
