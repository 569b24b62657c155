"""Orders that take effect at once: naming a nation or a ruler, and the game master's overrules."""

from dataclasses import replace

from marchland_dodecodonia.orders import Decree, Naming
from marchland_dodecodonia.state import Overrule, OverruleKind, State
from marchland_dodecodonia.words import name_problem

LONGEST_REASON = 300
_EFFECTS = {
    OverruleKind.ELIMINATE: ("standing", False, "has already fallen"),
    OverruleKind.RESTORE: ("standing", True, "has not fallen"),
    OverruleKind.GIVE_BOMB: ("bomb", True, "already has a bomb"),
    OverruleKind.TAKE_BOMB: ("bomb", False, "has no bomb"),
}
"""For each overrule: the attribute that it sets, the new value, and the error if it has that already."""
_DESCRIPTIONS = {
    OverruleKind.ELIMINATE: "eliminated {}",
    OverruleKind.RESTORE: "restored {}",
    OverruleKind.GIVE_BOMB: "gave {} a bomb",
    OverruleKind.TAKE_BOMB: "took the bomb from {}",
}


def decree_problem(state: State, decree: Decree) -> str:
    if isinstance(decree.act, Naming):
        return name_problem(state, decree.nation, decree.text)
    nation, name = state.nations[decree.nation], state.name(decree.nation)
    attribute, value, already = _EFFECTS[decree.act]
    if nation.army is None:
        return f"this copy of the game does not have {name}'s strength"
    if getattr(nation, attribute) == value:
        return f"{name} {already}"
    if not decree.text:
        return "an overrule needs a reason"
    return (
        f"a reason may have at most {LONGEST_REASON} characters" if len(decree.text) > LONGEST_REASON else ""
    )


def apply_decree(state: State, decree: Decree) -> State:
    act, id = decree.act, decree.nation
    if isinstance(act, Naming):
        if act is Naming.RULER:
            return replace(state, rulers={**state.rulers, id: decree.text})
        return replace(state, names={**state.names, id: decree.text})
    attribute, value, _ = _EFFECTS[act]
    overrule = Overrule(state.day, act, id, decree.text, secret=attribute == "bomb" and id != state.announced)
    return replace(state.with_nation(id, **{attribute: value}), overrules=(*state.overrules, overrule))


def describe_overrule(state: State, overrule: Overrule) -> str:
    action = _DESCRIPTIONS[overrule.act].format(state.name(overrule.nation))
    secretly = "secretly " if overrule.secret else ""
    return f"Before day {overrule.day} the game master {secretly}{action}: “{overrule.reason}”"
