"""The lab's results as JSON data, for scripts. An interval is [low, high]."""

from dataclasses import asdict
from typing import Any

from marchland.lab.imbalance import STANDARD, imbalance_of
from marchland.lab.playout import rules_of
from marchland.lab.results import Comparison, PowerResults, Survey, TrialResults
from marchland.lab.tally import FATES

_COUNTS = ("wins", "draws", "survivals", "eliminations")


def survey_json(survey: Survey) -> dict[str, Any]:
    return {
        "provinces": survey.provinces,
        "centres": survey.centres,
        "neutral_centres": survey.neutral_centres,
        "centres_per_province": survey.centres_per_province,
        "powers": {power: asdict(own) for power, own in survey.powers.items()},
        "chokepoints": [asdict(point) for point in survey.chokepoints],
        "spheres": survey.spheres,
        "notes": survey.notes,
    }


def trial_json(results: TrialResults) -> dict[str, Any]:
    plan, powers, length = results.plan, results.powers, results.length
    return {
        "games": len(results.games),
        "powers": {power: _power_results(own, results.has_centres) for power, own in powers.items()},
        "complete": results.complete,
        "seed": plan.seed,
        "years": plan.years,
        "rules": rules_of(plan),
        "bot": plan.bot,
        "deals": plan.deals,
        "verdict": results.verdict,
        "imbalance": imbalance_of(results.games, results.has_centres)._asdict()
        | {"standard": STANDARD._asdict()},
        "steps": results.steps,
        "length": {"mean": length.value, "interval": length[1:], "games": results.lengths},
        "fighting": results.fighting,
        "use": results.use,
        "unused": results.unused,
        "attacks": {
            one: {other: results.attacks[one, other] for other in powers if other != one} for one in powers
        },
    }


def comparison_json(comparison: Comparison) -> dict[str, Any]:
    differences = [
        {
            "power": difference.power,
            "measure": difference.measure,
            "before": difference.before.value,
            "after": difference.after.value,
            "p": difference.p,
            "real": difference.real,
        }
        for difference in comparison.differences
    ]
    return {
        "before": trial_json(comparison.before),
        "differences": differences,
        "verdict": comparison.verdict,
    }


def _power_results(own: PowerResults, has_centres: bool) -> dict[str, Any]:
    intervals = {name: own.shares[fate][1:] for name, fate in zip(_COUNTS, FATES, strict=True)}
    return {
        **dict(zip(_COUNTS, (own.wins, own.draws, own.survivals, own.eliminations), strict=True)),
        "mean_centres": own.centres.value * has_centres,
        "intervals": intervals | {"mean_centres": own.centres[1:] if has_centres else (0.0, 0.0)},
        "centres_by_year": [centres.value * has_centres for centres in own.centres_by_year],
        "out_by_year": [share.value for share in own.out_by_year],
        "edge": own.edge,
    }
