"""Reading the calendar, the victory conditions and the special rules of a Diplicity variant."""

from marchland.board import BuildSites, Calendar
from marchland.importers.diplicity import schema
from marchland.importers.variant.definition import Variant

_YEAR = ["Movement", "Retreat", "Movement", "Retreat", "Adjustment"]
_LAST_YEAR = 9999


def read_rules(document: schema.Document, variant: Variant) -> None:
    first, step = _read_calendar(document, variant)
    for tag in document.adjudication_modifiers:
        if tag == schema.BUILD_ANYWHERE:
            variant.set_up(builds=BuildSites.OWNED)
        elif tag == schema.NEUTRAL_REBUILD:
            variant.set_rules(neutral_rebuild=True)
        else:
            variant.unsupported_rule(tag)
    counts = []
    for condition in document.victory_conditions:
        if isinstance(condition, schema.Majority):
            counts.append(condition.supply_centers)
        elif isinstance(condition, schema.Control):
            since = "" if condition.year is None else f", from {condition.year} on"
            variant.unsupported_rule(
                f"a power wins by holding {', '.join(condition.provinces).upper()}{since}"
            )
        elif condition.resolution == "shared-draw":
            variant.unsupported_rule(f"the game is drawn after {condition.year}")
        else:
            last = variant.setup.first_year + max(0, (condition.year - first) // step)
            variant.set_rules(last_year=min(last, _LAST_YEAR))
    centres = sum(province.supply_centre for province in variant.provinces.values())
    if counts and min(counts) != centres // 2 + 1:
        variant.set_up(victory=min(counts))


def _phases(document: schema.Document, count: int) -> list[schema.Phase]:
    """The first phases of a game, with their years. There are fewer if the transitions give out."""
    phases = [document.initial_state.phase]
    while len(phases) < count:
        now = phases[-1]
        ways = [
            way
            for way in document.phase_progression.transitions
            if (way.start.season, way.start.type) == (now.season, now.type)
            and (not way.condition or now.year % way.condition.year_mod == way.condition.year_mod_value)
        ]
        if not ways:
            break
        to = min(ways, key=lambda way: way.condition is None).to
        phases.append(schema.Phase(to.season, to.type, now.year + to.year_delta))
    return phases


def _read_calendar(document: schema.Document, variant: Variant) -> tuple[int, int]:
    """Returns the year of the first moves, and the years from one Spring to the next."""
    phases = _phases(document, 16)
    if phases[0].type == "Adjustment":
        variant.set_rules(winter_start=bool(variant.setup.units))
        phases = phases[1:] or [schema.Phase("Spring", "Movement", phases[0].year + 1)]
    first, step, seasons = phases[0].year, 1, Calendar().seasons
    if [phase.type for phase in phases[:15]] == _YEAR * 3:
        step = max(1, phases[5].year - first)
        if phases[2].year != first or phases[0].season == phases[2].season:
            variant.unsupported_rule(
                "its own names for the two turns between builds; here they are Spring and Fall"
            )
        else:
            seasons = phases[0].season, phases[2].season
    elif document.phase_progression.transitions:
        order = ", ".join(f"{phase.season} {phase.type}" for phase in phases[:6])
        variant.unsupported_rule(f"its own order of phases ({order}); here a year is the standard one")
    variant.set_up(first_year=first if 1 <= first <= _LAST_YEAR else 1)
    variant.set_rules(
        calendar=Calendar(None if first == variant.setup.first_year else first or None, step, seasons)
    )
    return first, step
