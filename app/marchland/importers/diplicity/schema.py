"""The parts of Diplicity's JSON that Marchland reads.

A `.dvar` follows that project's `variant.schema.yaml`. The JSON files with which the site seeds its database
are plainer: they have no links and no rules, and list named coasts among the provinces.
"""

from typing import Annotated, Literal

import msgspec

from marchland.errors import MarchlandError

BUILD_ANYWHERE = "allow-builds-in-non-home-centers"
NEUTRAL_REBUILD = "neutral-nations-auto-build"
EXTRAS, IMPASSABLE = "marchland-extras", "marchland-impassable"
"""The ids of two elements in a picture that Marchland exported."""
_Year = Annotated[int, msgspec.Meta(ge=-9999, le=9999)]


class _Part(msgspec.Struct, rename="camel", frozen=True):
    pass


class Adjacency(_Part, frozen=True):
    to: str
    units: Literal["army", "fleet", "both"] = msgspec.field(name="pass")


class Province(_Part, frozen=True):
    id: str
    name: str
    type: Literal["land", "sea", "coastal"]
    supply_center: bool
    adjacencies: tuple[Adjacency, ...]
    home_nation: str | None = None


class NamedCoast(_Part, frozen=True):
    id: str
    parent_province: str
    adjacencies: tuple[Adjacency, ...]


class Nation(_Part, frozen=True):
    id: str
    name: str
    color: Annotated[str, msgspec.Meta(pattern=r"^#[0-9A-Fa-f]{6}\Z")]
    non_playable: bool = msgspec.field(default=False, name="non_playable")


class Phase(_Part, frozen=True):
    season: str
    type: Literal["Movement", "Retreat", "Adjustment"]
    year: _Year = 0
    year_delta: Annotated[int, msgspec.Meta(ge=0, le=9999)] = 0


class Condition(_Part, frozen=True):
    year_mod: Annotated[int, msgspec.Meta(ge=1)]
    year_mod_value: int


class Transition(_Part, frozen=True):
    start: Phase = msgspec.field(name="from")
    to: Phase
    condition: Condition | None = None


class Progression(_Part, frozen=True):
    transitions: tuple[Transition, ...]


class Unit(_Part, frozen=True):
    nation: str
    type: Literal["Army", "Fleet"]
    location: str


class Holding(_Part, frozen=True):
    nation: str
    province: str


class State(_Part, frozen=True):
    phase: Phase
    units: tuple[Unit, ...]
    supply_centers: tuple[Holding, ...]


class Majority(_Part, frozen=True, tag="supply-center-majority"):
    supply_centers: Annotated[int, msgspec.Meta(ge=1, le=1_000_000)]


class Timed(_Part, frozen=True, tag="timed-resolution"):
    year: _Year
    resolution: Literal["most-supply-centers", "shared-draw"]


class Control(_Part, frozen=True, tag="province-control"):
    provinces: tuple[str, ...]
    year: _Year | None = None


class Dominance(_Part, frozen=True):
    province: str
    nation: str
    dependencies: tuple[Holding, ...]


class Document(_Part, frozen=True):
    name: str
    nations: tuple[Nation, ...]
    provinces: tuple[Province, ...]
    initial_state: State
    id: str = ""
    description: str = ""
    rules: str = ""
    author: str = ""
    named_coasts: tuple[NamedCoast, ...] = ()
    victory_conditions: tuple[Majority | Timed | Control, ...] = ()
    adjudication_modifiers: tuple[str, ...] = ()
    phase_progression: Progression = Progression(())
    dominance_rules: tuple[Dominance, ...] = ()


class _Header(msgspec.Struct):
    version: object = msgspec.field(default=1, name="schemaVersion")
    initial_phase: object = None


class _SeedNation(msgspec.Struct):
    name: str
    color: str


class _SeedProvince(msgspec.Struct):
    id: str
    name: str
    type: str
    supply_center: bool


class _SeedUnit(msgspec.Struct):
    nation: str
    type: Literal["Army", "Fleet"]
    province: str


class _Seed(msgspec.Struct):
    name: str
    nations: list[_SeedNation]
    provinces: list[_SeedProvince]
    initial_phase: Phase
    initial_units: list[_SeedUnit]
    initial_supply_centers: list[Holding]
    id: str = ""
    description: str = ""
    author: str = ""


def decode(data: bytes) -> Document:
    """Raises msgspec.DecodeError, which says where the fault is."""
    header = msgspec.json.decode(data, type=_Header)
    if header.version != 1:
        raise MarchlandError(f"its schemaVersion is {header.version!r}, and Marchland reads only 1")
    if header.initial_phase is None:
        return msgspec.json.decode(data, type=Document)
    seed = msgspec.json.decode(data, type=_Seed)
    homes = {centre.province: centre.nation for centre in seed.initial_supply_centers}
    plain = {
        **{key: getattr(seed, key) for key in ("id", "name", "description", "author")},
        "nations": [
            {"id": n.name, "name": n.name, "color": n.color, "non_playable": n.name == "Neutral"}
            for n in seed.nations
        ],
        "provinces": [
            {"id": p.id, "name": p.name, "type": p.type, "supplyCenter": p.supply_center}
            | {"adjacencies": [], "homeNation": homes.get(p.id)}
            for p in seed.provinces
            if "/" not in p.id
        ],
        "namedCoasts": [
            {"id": p.id, "parentProvince": p.id.partition("/")[0], "adjacencies": []}
            for p in seed.provinces
            if "/" in p.id
        ],
        "initialState": {
            "phase": seed.initial_phase,
            "units": [Unit(unit.nation, unit.type, unit.province) for unit in seed.initial_units],
            "supplyCenters": seed.initial_supply_centers,
        },
    }
    return msgspec.convert(msgspec.to_builtins(plain), Document)
