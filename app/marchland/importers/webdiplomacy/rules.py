"""Telling a variant's rules from what its classes do, and naming those that Marchland cannot play.

Variants copy their rule classes from each other, so each rule shows in a few turns of phrase. A method that
changes how the game is played, and that no rule here accounts for, is reported with its file and line.
"""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import PurePath

from marchland.board import NEUTRAL, BuildSites, Movement, Terrain, province_of
from marchland.board.variant import SpecialCrossing, Weak
from marchland.importers.webdiplomacy.board import SiteBoard, add_unit, listed_units
from marchland.importers.webdiplomacy.classes import VariantClasses
from marchland.importers.webdiplomacy.other_rules import BOOKKEEPING, TOPICS, UNPLAYABLE
from marchland.importers.webdiplomacy.php import Code
from marchland.importers.webdiplomacy.values import Value

_PROPERTY = re.compile(r"(?:\$Game->Variant->|\$this->(?:Game->)?Variant->|\[VARIANTID\]->|\w+::\$)(\w+)")
_NUMBERS = r"(\d+(?:,\d+)*)"


@dataclass
class _Method:
    kind: str
    """The site's class that it belongs to."""
    name: str
    code: Code
    text: str
    """Without comments, spaces, quotes and joins of strings, and with the variant's constants filled in."""
    explained: bool = False


def read_rules(board: SiteBoard, classes: VariantClasses) -> None:
    """Give the board its units and its rules."""
    _Rules(board, classes).read()


class _Rules:
    def __init__(self, board: SiteBoard, classes: VariantClasses) -> None:
        self._board, self._classes, self._variant = board, classes, board.variant
        self._methods = [
            _Method(kind, method.field("name").text, method, self._condensed(method))
            for kind in map(str, classes.get("variantClasses", dict) or ())
            if kind in (*TOPICS, "OrderInterface", "Chatbox", "panelGameBoard") or kind.startswith("adj")
            for method in classes.replaced(kind).methods()
        ]

    def read(self) -> None:
        self._opening()
        self._neutrals()
        self._builds()
        self._moves()
        self._weak_crossings()
        self._gates()
        self._sea_centres()
        self._victory()
        self._report()

    # Reading code

    def _condensed(self, method: Code) -> str:
        text = method.text
        for comment in method.descendants("comment"):
            text = text.replace(comment.text, "", 1)
        text = _PROPERTY.sub(self._constant, re.sub(r"\s", "", text).replace("$GLOBALS['Variants']", ""))
        text = re.sub(r"""\.(?=["'])|(?<=["'])\.""", "", text)
        return re.sub(r"implode\(,,([\d,]+)\)", r"\1", re.sub(r"""\\?["']""", "", text))

    def _constant(self, found: re.Match[str]) -> str:
        value = self._classes.properties.get(found[1], self._classes.shared.get(f"${found[1]}"))
        values = value.values() if isinstance(value, dict) else [value]
        text = ",".join(str(one) for one in values if isinstance(one, str | int)).replace('"', "")
        is_list = not isinstance(value, dict) or 0 in value
        return text if is_list and found[1] != "mapID" and re.fullmatch(_NUMBERS, text) else found[0]

    def _found(self, kind: str, name: str, pattern: str, explains: bool = True) -> list[re.Match[str]]:
        """Search the methods of the classes whose names start with `kind`."""
        found = []
        for method in self._methods:
            if method.kind.startswith(kind) and re.fullmatch(name or ".*", method.name, re.IGNORECASE):
                here = list(re.finditer(pattern, method.text))
                method.explained |= explains and bool(here)
                found += here
        return found

    def _provinces(self, numbers: str | Iterable[Value]) -> list[str]:
        texts = re.findall(r"\d{1,9}", numbers if isinstance(numbers, str) else str(list(numbers)))
        return [province_of(self._board.places[n]) for n in map(int, texts) if n in self._board.places]

    def _power(self, number: str) -> str:
        return self._board.powers.get(int(number[:9]), "")

    def _units(self, kind: str) -> list[tuple[str, str, str]]:
        properties = self._classes.properties_of(self._classes.replaced(kind))
        return list(
            listed_units(self._board, self._classes, self._classes.get("countryUnits", dict, properties))
        )

    # The rules

    def _opening(self) -> None:
        board, provinces = self._board, self._variant.provinces
        if not self._found("adjudicatorPreGame", "assignUnits", r"\(\)\{\}$"):
            for unit in self._units("adjudicatorPreGame"):
                add_unit(board, *unit)
        for found in self._found("adjudicatorPreGame", "", r"\(\$Game->id,(\d+),(\d+)\)"):
            for id in self._provinces(found[2]):
                self._variant.change(id, owner=self._power(found[1]) or None)
        for found in self._found("adjudicatorPreGame", "", rf"SETcountryID=0WHERE[^;]*terrIDIN\({_NUMBERS}"):
            for id in self._provinces(found[1]):
                self._variant.change(id, owner=None)
        if not self._found("processGame", "changePhase", r"phase==Pre-game\)\{\$this->setPhase\(Builds\)"):
            return
        # These are only the builds that the site suggests, but a side with no centre could make none here.
        landed = {province.owner for province in provinces.values() if province.supply_centre}
        suggested = self._units("processOrderBuilds")
        if is_fixed := any(power not in (*landed, NEUTRAL) for power, _, _ in suggested):
            self._variant.unsupported_rule(
                "builds without a centre; all powers open with the suggested units"
            )
        for power, kind, place in suggested:
            if is_fixed or power == NEUTRAL:
                add_unit(board, power, kind, place)
        self._found("processOrderBuilds", "create", r"\$this->countryUnits")
        neutral_build = r"countryID\([^)]*Neutral[^)]*\);\$terrID=(\d+);\$unitType=Build([AF])"
        for found in self._found("processOrderBuilds", "create", neutral_build):
            for id in self._provinces(found[1]):
                add_unit(board, NEUTRAL, found[2], id)
        self._variant.set_rules(winter_start=bool(self._variant.setup.units) and not is_fixed)

    def _neutrals(self) -> None:
        if self._found("processGame", "", r"occupyingUnitIDISNULL[^;]*countries\)\+1"):
            self._variant.set_rules(neutral_rebuild=True)
        for found in self._found("processGame", "", r"type=Support[Hh]old,toTerrID=\$this->Variant->(\w+)\["):
            pairs = map(self._provinces, (self._classes.get(found[1], dict) or {}).items())
            self._variant.set_rules(
                neutral_supports=tuple(sorted((pair[0], pair[1]) for pair in pairs if len(pair) == 2))
            )

    def _builds(self) -> None:
        board, sites = self._board, defaultdict[str, set[str]](set)

        def check(pattern: str) -> list[re.Match[str]]:
            return self._found("userOrderBuilds", "toTerrIDCheck", pattern)

        if fixed := check(r"wD_TerrStatusArchive.*?tsa\.turn=(\d+|\$\w+)"):
            turn = re.search(rf"{re.escape(fixed[0][1])}=(\d{{1,3}});", fixed[0].string)
            if number := int(turn[1] if turn else re.sub(r"\D", "", fixed[0][1])[:3] or 0):
                self._variant.set_rules(homes_fixed=self._variant.setup.first_year + (number - 1) // 2)
        elif check("buildEligibilityFlags"):
            for territory in board.tables.territories.values():
                if territory.supply and not territory.coast:
                    id = board.places[territory.number]
                    builders = {power for n, power in board.powers.items() if territory.builders >> n & 1}
                    if self._variant.provinces[id].home not in builders:
                        self._variant.change(id, home=None)
                    sites[id] |= builders - {self._variant.provinces[id].home or ""}
        elif check(r"\bt\.countryID(!=|<>|>)0|Dt\.countryID(!=|<>|>)0"):
            self._variant.set_up(builds=BuildSites.ANY_HOME)
        elif extra := check(r"t\.countryID=\$this->countryIDORt\.(id|name)IN\("):
            self._extra_sites(extra[0], sites)
        elif check(r"^(?!.*(?<![a-z])t\.countryID).*ts\.countryID=\$this->countryID"):
            self._variant.set_up(builds=BuildSites.OWNED)
        for found in check(r"toTerrID==(\d+)&&(?:\(int\))?\$this->countryID==(\d+)\)\{?returntrue"):
            for id in self._provinces(found[1]):
                sites[id] |= {self._power(found[2])}
        listed = {id: tuple(sorted(powers - {"", "*"})) for id, powers in sites.items() if powers - {""}}
        self._variant.set_rules(build_sites=tuple(sorted(listed.items())))
        # How many builds there are follows from where they may be.
        self._found("processOrderBuilds", "create|differenceForOnePower", r"supplyCenterNo-\$Member->unitNo")
        self._found("processOrderBuilds", "create", r"this->differenceForOnePower")

    def _extra_sites(self, found: re.Match[str], sites: dict[str, set[str]]) -> None:
        """Read the centres where any power may build, by number, or where some may, by name."""
        if numbers := re.search(rf"(?:ORt\.idIN\(|\$\w+=){_NUMBERS}[);]", found.string):
            sites |= {id: {"*"} for id in self._provinces(numbers[1])}
            return
        for table in self._classes.shared.values():
            for country, names in table.items() if isinstance(table, dict) else ():
                if (power := self._board.power_named(country)) and isinstance(names, dict):
                    for name in names.values():
                        sites[self._board.places[self._board.number_of(name, self._classes.where)]].add(power)

    def _moves(self) -> None:
        if self._found("userOrderDiplomacy", "", r"Transform_|toTerrID\]>1000"):
            self._found("processOrderDiplomacy", "apply", r"IF\(u\.type=Fleet,Army,Fleet\)")
            self._variant.set_rules(transform=True)
        if self._found("panelGameBoard", "", r"fogmap\.php"):
            self._variant.set_rules(fog=True)
        convoying = rf"type==Fleet(?:and|&&)in_array\([^,]*,(?:array\()?{_NUMBERS}"
        for found in self._found("userOrderDiplomacy", "", convoying):
            for id in self._provinces(found[1]):
                self._variant.change(id, convoys=self._variant.provinces[id].terrain is Terrain.COAST)
        still = rf"in_array\(\$this->Unit->terrID,array\({_NUMBERS}\)\)&&\$this->type==Move\)returnfalse"
        ids = [
            id for found in self._found("userOrderDiplomacy", "", still) for id in self._provinces(found[1])
        ]
        if self._found("OrderInterface", "", r"(?i)static|noMove|immobile", explains=False):
            marked = r"Variant-Data.*?terrID=(\d+)"
            ids += [
                id
                for found in self._found("adjudicatorPreGame", "", marked)
                for id in self._provinces(found[1])
            ]
        self._variant.set_rules(immobile=tuple(sorted(set(ids))))

    def _weak_crossings(self) -> None:
        if self._found("adj", "", r"\[min\]-=0\.5"):
            weak, movement = Weak.HALF, Movement.FLEET
        elif self._found("adj", "", r"\[min\]--;.*\[min\]=0\.5"):
            weak, movement = Weak.RIVER, Movement.ARMY
        else:
            return
        ends = rf"m\.terrID(?:=|IN\(){_NUMBERS}\)?ANDm\.toTerrID(?:=|IN\(){_NUMBERS}"
        moves = self._found("adjudicatorDiplomacy", "adjudicate", ends)
        links = {way: self._variant.province_links(way) for way in Movement}
        pairs = {
            (min(a, b), max(a, b))
            for found in moves
            for a in self._provinces(found[1])
            for b in self._provinces(found[2])
            if (a, b) in links[movement]
        }
        self._variant.set_rules(crossings=tuple(SpecialCrossing(pair, weak=weak) for pair in sorted(pairs)))
        if weak is Weak.RIVER and (shared := pairs & links[Movement.FLEET]):
            ids = sorted({id for pair in shared for id in pair})
            self._variant.unsupported_rule("rivers hinder armies alone; here they hinder fleets too", ids)
        # The rest of such a rule is spread over the classes that judge supports, convoys and retreats.
        stores = {
            name for found in moves for name in re.findall(r"Variant->(\w+?)s?(?:\[\w*\])?=", found.string)
        }
        for method in self._methods if pairs else ():
            method.explained |= method.kind.startswith("adj") and "Builds" not in method.kind
            method.explained |= method.kind.startswith("userOrder") and (
                method.name.startswith("support") or any(name in method.text for name in stores)
            )

    def _gates(self) -> None:
        """The site enforces these only in the order form's JavaScript."""
        for found in self._found("OrderInterface", "", r"(resources/\w+\.js);.*Add\w*Borders\(\)"):
            script = self._classes.folder.find(f"variants/{self._classes.folder.name}/{found[1]}")
            text = re.sub(r"""[\s"']""", "", script.text()) if script else ""
            gates = self._provinces(" ".join(re.findall(r"t\.id==(\d+)\);\}\)\.pluck\(ownerCountryID", text)))
            closed = re.findall(r"get\((\d+)\)\.Borders\.findAll\(function\(t\)\{return\(t\.id!=(\d+)", text)
            pairs = {(min(ends), max(ends)) for ends in map(self._provinces, closed) if len(ends) == 2}
            if len(gates) == 1 and pairs:
                gated = (SpecialCrossing(pair, gate=gates[0]) for pair in sorted(pairs))
                self._variant.set_rules(crossings=(*self._variant.setup.variant.crossings, *gated))
            else:
                self._variant.unsupported_rule("straits that only their owner may pass")

    def _sea_centres(self) -> None:
        """The site has no centres at sea, so a variant hands a dummy land to whoever holds the sea."""
        dummy = r"terrID==(\d+)\)&&\(\$countryID!=0\)\)\$\w+\[\]=\(\$this->id,(\d+),\$countryID\)"
        for found in self._found("processGame", "updateOwners", dummy):
            if len(ids := self._provinces(found.groups())) == 2:
                land = self._variant.provinces[ids[1]]
                self._variant.change(ids[0], supply_centre=land.supply_centre, owner=land.owner)
                self._variant.change(ids[1], supply_centre=False, home=None)

    def _victory(self) -> None:
        def check(pattern: str) -> list[re.Match[str]]:
            return self._found("processMembers", "checkForWinner", pattern)

        needs: dict[str, list[list[str]]] = {}
        if all_of := check(r"SELECTcountryIDFROMwD_TerrStatusWHEREterrID=(\d+)(?=.*==\$win->countryID)"):
            ids = self._provinces(",".join(found[1] for found in all_of))
            needs = {power: [ids] for power in self._board.powers.values()}
        for found in check(r"\$win->countryID==(\d+)AND\$status\[(\d+)\]==\1AND\(([^()]*)\)"):
            others = re.findall(r"\[(\d+)\]", found[3])
            needs[self._power(found[1])] = [self._provinces(f"{found[2]},{other}") for other in others]
        sets = {power: tuple(sorted(tuple(sorted(ids)) for ids in needs[power])) for power in needs if power}
        counts = {
            self._power(found[1]): int(found[3]) + (found[2] == ">")
            for found in check(r"ByCountryID\[(\d+)\]->supplyCenterNo(>=?)(\d{1,9})\)\{?return")
            if self._power(found[1])
        }
        self._variant.set_rules(
            victory_needs=tuple(sorted(sets.items())), victory_by_power=tuple(sorted(counts.items()))
        )

    def _report(self) -> None:
        for kind, name, pattern in BOOKKEEPING:
            self._found(kind, name, pattern)
        for rule in dict.fromkeys(self._unplayable()):
            self._variant.unsupported_rule(rule)

    def _unplayable(self) -> Iterator[str]:
        for kind, name, pattern, rule in UNPLAYABLE:
            if self._found(kind, name, pattern):
                yield rule
        if any("$this->countries" in method.text for method in self._classes.main.methods("__call")):
            self._found("", "", "Variant->countries")
            yield "each game chooses which of the powers play; here all do"
        topics: dict[str, Code] = {}
        for method in self._methods:
            topic = TOPICS.get(method.kind, "battles" if method.kind.startswith("adj") else "")
            if topic and not method.explained:
                topics.setdefault(topic, method.code)
        for topic, code in topics.items():
            yield f"its own rule for {topic}, in {PurePath(code.where).name}"
