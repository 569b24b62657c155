"""What does not wait for the day to end: naming a nation or a ruler, and the game master's overrules."""

from dataclasses import replace

from marchland_dodecodonia.orders import Decree, Naming
from marchland_dodecodonia.state import Act, Overrule, State
from marchland_dodecodonia.words import name_problem

LONGEST_REASON = 300
_EFFECTS = {
    Act.ELIMINATE: ("standing", False, "has already fallen"),
    Act.RESTORE: ("standing", True, "has not fallen"),
    Act.GIVE_BOMB: ("bomb", True, "already has a bomb"),
    Act.TAKE_BOMB: ("bomb", False, "has no bomb"),
}
"""For each overrule: what it sets, to what, and the objection if that is already so."""
_DEEDS = {
    Act.ELIMINATE: "eliminated {}",
    Act.RESTORE: "restored {}",
    Act.GIVE_BOMB: "gave {} a bomb",
    Act.TAKE_BOMB: "took the bomb from {}",
}


def objection(state: State, decree: Decree) -> str:
    if isinstance(decree.act, Naming):
        return name_problem(state, decree.nation, decree.text)
    nation, name = state.nations[decree.nation], state.name(decree.nation)
    fact, value, needless = _EFFECTS[decree.act]
    if nation.army is None:
        return f"this game does not hold the forces of {name}"
    if getattr(nation, fact) == value:
        return f"{name} {needless}"
    if not decree.text:
        return "an overrule needs a reason"
    return f"a reason has {LONGEST_REASON} characters at most" if len(decree.text) > LONGEST_REASON else ""


def enacted(state: State, decree: Decree) -> State:
    act, id = decree.act, decree.nation
    if isinstance(act, Naming):
        if act is Naming.RULER:
            return replace(state, rulers={**state.rulers, id: decree.text})
        return replace(state, names={**state.names, id: decree.text})
    fact, value, _ = _EFFECTS[act]
    overrule = Overrule(state.day, act, id, decree.text, secret=fact == "bomb" and id != state.announced)
    return replace(state.with_nation(id, **{fact: value}), overrules=(*state.overrules, overrule))


def told(state: State, overrule: Overrule) -> str:
    deed = _DEEDS[overrule.act].format(state.name(overrule.nation))
    secretly = "secretly " if overrule.secret else ""
    return f"Before day {overrule.day} the game master {secretly}{deed}: “{overrule.reason}”"
