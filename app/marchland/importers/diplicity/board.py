"""Reading the provinces, links, powers and opening position of a Diplicity variant."""

import re
from collections import defaultdict

from marchland import limits
from marchland.board import (
    ARMY,
    FLEET,
    NEUTRAL,
    Movement,
    Power,
    Province,
    Setup,
    Terrain,
    location,
    province_of,
)
from marchland.errors import MarchlandError
from marchland.importers.diplicity import schema
from marchland.importers.variant.definition import Variant
from marchland.mapmodel.naming import is_id, propose_id, propose_power_id

_TERRAINS = {"land": Terrain.LAND, "coastal": Terrain.COAST, "sea": Terrain.SEA}


class BoardReader:
    """`places` and `nations` give our ids for Diplicity's."""

    def __init__(self, document: schema.Document, source: str) -> None:
        self._document, self._source = document, source
        # An export's description is the start of its rules.
        tagline = document.description.strip()
        repeated = " ".join(document.rules.split()).startswith(tagline.removesuffix("…"))
        notes = "\n".join(filter(None, ["" if repeated else tagline, document.rules]))
        self.variant = Variant(Setup(document.name.strip() or Setup().title, document.author, notes))
        self.places: dict[str, str] = {}
        self.nations: dict[str, str] = {}
        self._read_nations()
        self._read_provinces()
        self._read_links()
        self._read_position()
        self.variant.drop_impossible_links()

    def place(self, id: str, user: str) -> str:
        if id not in self.places:
            raise MarchlandError(f"{self._source}: {user}: there is no province {id!r}")
        return self.places[id]

    def _power(self, id: str, user: str) -> str | None:
        """None for a nation that nobody plays."""
        if id not in self.nations:
            raise MarchlandError(f"{self._source}: {user}: there is no nation {id!r}")
        return self.nations[id] or None

    def _read_nations(self) -> None:
        limits.check(len(self._document.nations), limits.POWERS, "powers", self._source)
        powers: list[Power] = []
        taken = {NEUTRAL} if any(nation.non_playable for nation in self._document.nations) else set()
        for nation in self._document.nations:
            if nation.id in self.nations:
                raise MarchlandError(f"{self._source}: nations: {nation.id!r} is given twice")
            id = self.nations[nation.id] = "" if nation.non_playable else propose_power_id(nation.id, taken)
            if id:
                powers.append(Power(id, nation.name or id, colour=nation.color.lower()))
                taken.add(id)
        self.variant.set_up(powers=tuple(powers))

    def _read_provinces(self) -> None:
        coasts = defaultdict(list)
        for coast in self._document.named_coasts:
            coasts[coast.parent_province].append(coast.id)
        taken = {_plain(entry.id) for entry in self._document.provinces}
        for entry in self._document.provinces:
            if entry.id in self.places:
                raise MarchlandError(f"{self._source}: provinces: {entry.id!r} is given twice")
            if not is_id(id := _plain(entry.id)) or id in self.variant.provinces:
                taken.add(id := propose_id(entry.name, taken))
            names = {coast: _plain(coast.rpartition("/")[2]) for coast in coasts[entry.id]}
            terrain = _TERRAINS[entry.type]
            # The type only says where fleets may stand on the site's own maps; its adjudicator follows links.
            if terrain is Terrain.LAND and (names or any(link.units != "army" for link in entry.adjacencies)):
                terrain = Terrain.COAST
            several = len(names) > 1 and terrain is Terrain.COAST
            self.places |= {entry.id: id} | {c: location(id, name * several) for c, name in names.items()}
            home = self._power(entry.home_nation, f"the home of {entry.id}") if entry.home_nation else None
            province = Province(
                id,
                entry.name or id,
                terrain,
                entry.supply_center,
                home if entry.supply_center else None,
                coasts=tuple(sorted(set(names.values()))) if several else (),
            )
            self.variant.add_province(province, self._source)
        for coast in self._document.named_coasts:
            self.place(coast.parent_province, f"the coast {coast.id}")

    def _read_links(self) -> None:
        provinces, links = self.variant.provinces, self.variant.links
        entries: list[schema.Province | schema.NamedCoast] = [
            *self._document.provinces,
            *self._document.named_coasts,
        ]
        for entry in entries:
            for link in entry.adjacencies:
                start, end = self.places[entry.id], self.place(link.to, f"the adjacencies of {entry.id}")
                if link.units != "fleet":
                    links[Movement.ARMY].add((province_of(start), province_of(end)))
                # A province with named coasts may repeat their links, for supports and convoys.
                has_coasts = any(p in provinces and provinces[p].coasts for p in (start, end))
                if link.units != "army" and not has_coasts:
                    links[Movement.FLEET].add((start, end))

    def _read_position(self) -> None:
        state, variant = self._document.initial_state, self.variant
        for centre in state.supply_centers:
            place = self.place(centre.province, "supplyCenters")
            variant.add_centre(place, None, self._power(centre.nation, f"the centre {centre.province}"))
        occupied = set()
        for unit in state.units:
            place = self.place(unit.location, "units")
            power = self._power(unit.nation, f"the unit in {unit.location}")
            if province_of(place) in occupied:
                raise MarchlandError(f"{self._source}: units: {unit.location!r} has two")
            occupied.add(province_of(place))
            variant.add_unit(power or NEUTRAL, (FLEET if unit.type == "Fleet" else ARMY).letter, place)
        self._read_dominance()

    def _read_dominance(self) -> None:
        """These rules tint land by who owns the centres around it. Those that hold at the start are kept."""
        provinces = self.variant.provinces
        owners = {centre.province: centre.nation for centre in self._document.initial_state.supply_centers}
        for rule in self._document.dominance_rules:
            province = provinces[province_of(self.place(rule.province, "dominanceRules"))]
            if province.supply_centre:
                self.variant.unsupported_rule(f"other centres decide who owns {province.name}", [province.id])
            elif province.terrain is not Terrain.SEA and all(
                owners.get(need.province) == (need.nation if need.nation in self.nations else None)
                for need in rule.dependencies
            ):
                self.variant.change(province.id, owner=self.nations.get(rule.nation) or None)


def _plain(id: str) -> str:
    return re.sub(r"\W", "_", id.upper())
