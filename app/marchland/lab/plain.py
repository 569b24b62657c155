"""The lab's figures as plain data, for scripts. A figure's interval is [low, high]."""

from dataclasses import asdict
from typing import Any

from marchland.lab.figures import Comparison, Findings, Fortunes, Survey
from marchland.lab.observing import rules_of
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


def trial_json(findings: Findings) -> dict[str, Any]:
    plan, powers, length = findings.plan, findings.powers, findings.length
    return {
        "games": len(findings.games),
        "powers": {power: _fortunes(own, findings.has_centres) for power, own in powers.items()},
        "complete": findings.complete,
        "seed": plan.seed,
        "years": plan.years,
        "rules": rules_of(plan),
        "bot": plan.bot,
        "verdict": findings.verdict,
        "steps": findings.steps,
        "length": {"mean": length.value, "interval": length[1:], "games": findings.lengths},
        "fighting": findings.fighting,
        "use": findings.use,
        "unused": findings.unused,
        "attacks": {
            one: {other: findings.attacks[one, other] for other in powers if other != one} for one in powers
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


def _fortunes(own: Fortunes, has_centres: bool) -> dict[str, Any]:
    intervals = {name: own.shares[fate][1:] for name, fate in zip(_COUNTS, FATES, strict=True)}
    return {
        **dict(zip(_COUNTS, (own.wins, own.draws, own.survivals, own.eliminations), strict=True)),
        "mean_centres": own.centres.value * has_centres,
        "intervals": intervals | {"mean_centres": own.centres[1:] if has_centres else (0.0, 0.0)},
        "centres_by_year": [centres.value * has_centres for centres in own.centres_by_year],
        "out_by_year": [share.value for share in own.out_by_year],
        "edge": own.edge,
    }
