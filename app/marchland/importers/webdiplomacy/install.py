"""Reading `install.php`: the territories, their borders, and the changes that it then makes in SQL."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field

from marchland import limits
from marchland.board import Movement
from marchland.errors import MarchlandError
from marchland.importers.input_files import InputFile
from marchland.importers.webdiplomacy.classes import INCLUDES, VariantClasses
from marchland.importers.webdiplomacy.php import Code, NotData, parse
from marchland.importers.webdiplomacy.values import Array, Reader, Value, Variables, as_key, as_text

_COLUMNS = ("name", "type", "supply", "countryID", "mapX", "mapY", "smallMapX", "smallMapY", "flags")
_TOUCHES_THE_BOARD = re.compile(
    r"InstallTerritory|RawData|wD_(Territories|\w*Borders)|require|include", re.IGNORECASE
)
_JUMPS = ("continue_statement", "break_statement")
_CHANGES = ("assignment_expression", "augmented_assignment_expression", "update_expression")
_CHANGES_ARRAY = re.compile(r"array_(push|pop|shift|unshift|splice|walk)|\w*sort|shuffle", re.IGNORECASE)
_COAST = re.compile(r"(.+) \((.+) Coast\)")
_DELETE = re.compile(
    r"DELETE (?:b )?FROM wD_(?:Coastal)?Borders(?: b INNER JOIN wD_Territories t ON "
    r"\(t\.mapID ?= ?b\.mapID AND b\.(\w+) ?= ?t\.id\))? WHERE (.*?);?"
)
_UPDATE = re.compile(r"UPDATE wD_Territories SET (supply|type|countryID) ?= ?[\"']?(\w+)[\"']? WHERE (.*?);?")
_CONDITION = re.compile(r"(?:\w+\.)?(\w+) ?(<>|!=|=|>|<| LIKE ) ?(?:\"([^\"]*)\"|'([^']*)'|(\d{1,9}))")


@dataclass(frozen=True)
class Territory:
    """A row of the site's table: a province, or one of its named coasts."""

    number: int
    """The site's id, by which rule classes name it."""
    name: str
    """As the file spells it."""
    type: str
    supply: bool
    country: int
    points: tuple[tuple[int, int], tuple[int, int]]
    """Where its unit stands on the large picture and on the small one."""
    builders: int
    """A bit for each country that may build here, in variants that use `buildEligibilityFlags`."""
    parent: int
    """For a coast, its province's number. For a province, its own."""
    coast: str
    """Such as `North`."""
    where: str


@dataclass
class Tables:
    territories: dict[int, Territory] = field(default_factory=dict)
    borders: set[tuple[int, int, Movement]] = field(default_factory=set)
    """From, to, and for whom."""


def read_install(classes: VariantClasses) -> Tables:
    installer = _Installer(classes)
    installer.include(file := classes.folder.own("install.php"))
    if not installer.rows:
        raise MarchlandError(f"{file.source}, line 1: it installs no territories")
    numbers = {row["name"]: row["id"] for row in installer.rows}
    territories = (_territory(row, numbers) for row in installer.rows)
    return Tables({territory.number: territory for territory in territories}, installer.borders)


def _territory(row: Variables, numbers: Mapping[str, int]) -> Territory:
    name, where, coast = row["name"], row["where"], _COAST.fullmatch(row["name"])
    if coast and (coast[1] not in numbers or _COAST.fullmatch(coast[1])):
        raise MarchlandError(f"{where}: {name!r} is a coast, but there is no territory {coast[1]!r}")
    if row["supply"] not in ("Yes", "No"):
        raise MarchlandError(f"{where}: the supply of {name!r} must be 'Yes' or 'No', not {row['supply']!r}")
    if not isinstance(row["type"], str) or row["type"].title() not in ("Land", "Coast", "Sea", "Strait"):
        raise MarchlandError(f"{where}: the type of {name!r} must be Land, Coast or Sea, not {row['type']!r}")
    try:
        country, x, y, small_x, small_y, flags = (int(row.get(column) or 0) for column in _COLUMNS[3:])
    except (TypeError, ValueError):
        raise MarchlandError(f"{where}: the country and the position of {name!r} must be numbers") from None
    return Territory(
        row["id"],
        name,
        row["type"].title(),
        row["supply"] == "Yes",
        country,
        ((x, y), (small_x, small_y)),
        flags,
        numbers[coast[1] if coast else name],
        coast[2] if coast else "",
        where,
    )


class _Installer(Reader):
    def __init__(self, classes: VariantClasses) -> None:
        super().__init__(classes.shared)
        self._classes, self._variables = classes, classes.variables(classes.properties)
        self._included: set[str] = set()
        self.rows: list[Variables] = []
        self.borders: set[tuple[int, int, Movement]] = set()

    def include(self, file: InputFile) -> None:
        if file.source not in self._included:
            self._included.add(file.source)
            limits.check(len(self._included), limits.INCLUDED_FILES, "included files", file.source)
            self.follow(parse(file), self._variables)

    def skip(self, statement: Code, error: NotData) -> None:
        """Pass over code only if the board cannot depend on it. What it may change is no longer known."""
        loop = _loop_around(statement)
        if any(statement.descendants("return_statement")) or _TOUCHES_THE_BOARD.search(statement.text):
            raise error
        if loop and any(statement.descendants(*_JUMPS)) and _TOUCHES_THE_BOARD.search(loop.text):
            raise error
        for change in statement.descendants(*_CHANGES, "function_call_expression"):
            if change.kind in _CHANGES or _CHANGES_ARRAY.fullmatch(change.parts[0].text):
                target = change.parts[0 if change.kind in _CHANGES else -1]
                names = [variable.text for variable in target.descendants("variable_name")]
                names = names if target.kind == "list_literal" else names[:1]
                self._variables |= {name: error for name in names if name != "$this"}

    def call(self, code: Code, variables: Variables) -> Value:
        if code.kind in INCLUDES:
            if (path := as_text(self.value(code.parts[0], variables))) != "variants/install.php":
                self.include(self._classes.folder.require(path, code.where))
            return None
        if code.kind == "object_creation_expression" and code.parts[0].text.lower() == "installterritory":
            return self._add_territory(self.arguments(code, variables), code)
        if code.kind not in ("member_call_expression", "scoped_call_expression"):
            raise code.not_data()
        match code.field("name").text.lower():  # PHP ignores the case of a function's name.
            case "addborder":
                self._add_border(code, variables)
            case "countryid":
                return self._country(self.arguments(code, variables)[0], self._row(code))
            case "sql_put":
                self._change(" ".join(as_text(self.arguments(code, variables)[0]).split()), code)
            case "runsql" | "terrjson":
                pass
            case _:
                raise code.not_data()
        return None

    def _row(self, code: Code) -> str:
        """The file and line of the row that a loop has reached, or else of the code itself."""
        row = self._variables.get(loop.parts[1].text) if (loop := _loop_around(code)) else None
        return row.code.where if isinstance(row, Array) else code.where

    def _country(self, name: Value, where: str) -> int:
        countries = list((self._classes.get("countries", dict) or {}).values())
        if name in countries:
            return countries.index(name) + 1
        if self._classes.is_neutral(name):
            return len(countries) + 1
        raise MarchlandError(f"{where}: {name!r} is not one of the countries in variant.php")

    def _add_territory(self, arguments: list[Value], code: Code) -> Variables:
        where, known = self._row(code), self.shared["$Territories"]
        if len(arguments) < len(_COLUMNS) - 1 or None in arguments[: len(_COLUMNS) - 1]:
            raise MarchlandError(
                f"{where}: a territory needs a name, type, supply, country and two positions"
            )
        name = as_text(arguments[0])
        if as_key(name) in known:
            raise MarchlandError(f"{where}: the territory {name!r} is given twice")
        row = dict(zip(_COLUMNS, arguments, strict=False)) | {"id": len(self.rows) + 1, "where": where}
        row["name"], known[as_key(name)] = name, row
        self.rows.append(row)
        limits.check(len(self.rows), limits.PROVINCES, "territories", where)
        return row

    def _add_border(self, code: Code, variables: Variables) -> None:
        other, *passes = (argument.parts[-1] for argument in code.field("arguments").parts)
        start, end = (self._end(place, variables) for place in (code.field("object"), other))
        for movement, word in zip((Movement.FLEET, Movement.ARMY), passes, strict=True):
            if (answer := self.value(word, variables)) is None:
                raise MarchlandError(
                    f"{self._row(code)}: a border needs 'Yes' or 'No' for fleets and for armies"
                )
            if answer == "Yes":
                self.borders |= {(start, end, movement), (end, start, movement)}

    def _end(self, code: Code, variables: Variables) -> int:
        if code.kind == "subscript_expression":
            name = self.value(code.parts[1], variables)
            if as_key(name) not in self.shared["$Territories"]:
                raise MarchlandError(f"{self._row(code)}: a border names {name!r}, which is no territory")
        if not isinstance(number := self.value(code, variables)["id"], int) or number > len(self.rows):
            raise code.not_data()
        return number

    def _change(self, sql: str, code: Code) -> None:
        """Make the change that an SQL statement would."""
        if update := _UPDATE.fullmatch(sql):
            for row in self.rows:
                if _holds(update[3], row):
                    row[update[1]] = update[2]
        elif delete := _DELETE.fullmatch(sql):
            for border in list(self.borders):
                ends = {"fromTerrID": border[0], "toTerrID": border[1]}
                if _holds(delete[2], ends | (self.rows[ends[delete[1]] - 1] if delete[1] else {})):
                    self.borders.remove(border)
        else:
            raise code.not_data()


def _loop_around(code: Code) -> Code | None:
    parent = code.node.parent
    while parent and parent.type != "foreach_statement":
        parent = parent.parent
    return Code(parent, code.source) if parent else None


def _holds(clause: str, row: Variables) -> bool:
    """Test a WHERE clause of the form `a AND (b OR c)`. Any other raises ValueError or KeyError."""
    groups = clause.split(" AND ")
    if any(" OR " in group and group[0] + group[-1] != "()" for group in groups):
        raise ValueError(clause)
    return all(any(_is_met(one.strip(), row) for one in group.strip("()").split(" OR ")) for group in groups)


def _is_met(condition: str, row: Variables) -> bool:
    if not (found := _CONDITION.fullmatch(condition)):
        raise ValueError(condition)
    column, sign, wanted = found[1], found[2].strip(), found[3] or found[4] or found[5] or ""
    if column == "mapID":
        return True
    have = as_text(row[column])
    if sign == "LIKE":
        if "%" in wanted[:-1]:
            raise ValueError(condition)
        return have.startswith(wanted[:-1]) if wanted.endswith("%") else have == wanted
    if sign in "<>" and len(sign) == 1:
        return int(have) < int(wanted) if sign == "<" else int(have) > int(wanted)
    return (have == wanted) == (sign == "=")
