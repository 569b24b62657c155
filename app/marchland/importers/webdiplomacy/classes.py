"""A variant's classes: the one in `variant.php`, and those that it puts in the place of the site's own."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from marchland import limits
from marchland.errors import MarchlandError
from marchland.importers.input_files import InputFile
from marchland.importers.webdiplomacy.folder import Folder
from marchland.importers.webdiplomacy.php import Code, NotData, parse
from marchland.importers.webdiplomacy.values import Reader, Value, Variables

INCLUDES = ("require_expression", "require_once_expression", "include_expression", "include_once_expression")
_MOST_ANCESTORS = 30


@dataclass(frozen=True)
class Class:
    """A class with its ancestors, as far as the variants define them."""

    declarations: Sequence[Code]
    """The class itself comes first."""

    def members(self, kind: str) -> Iterator[Code]:
        for declaration in self.declarations:
            yield from (part for part in declaration.field("body").parts if part.kind == kind)

    def methods(self, name: str = "") -> list[Code]:
        """The methods of that name, or all. One that overrides comes before the one that it overrides."""
        methods = self.members("method_declaration")
        return [method for method in methods if name.lower() in ("", method.field("name").text.lower())]


class VariantClasses(Reader):
    """Reads `variant.php`. `properties` are those of the variant once it is constructed."""

    def __init__(self, folder: Folder) -> None:
        super().__init__({"$Territories": {}})
        self.folder = folder
        self._declared: dict[str, Code] = {}
        self._read: set[str] = set()
        self._overridden: list[tuple[list[Code], str]] = []
        self._load(main := folder.own("variant.php"))
        names = [code.field("name").text for code in self._declared.values() if code.source == main.source]
        if not (name := next((n for n in reversed(names) if re.fullmatch(r"(?!WDV)\w+Variant", n)), "")):
            raise MarchlandError(
                f"{main.source}, line 1: it defines no variant; import one of the folders in `variants`"
            )
        folder.name = name.removesuffix("Variant")
        self.main = self._class(name, main.source)
        self.properties: Variables = {"variantClasses": {}, "name": folder.name}
        self.properties |= self.properties_of(self.main)
        self.result(self.main, "__construct", self.properties)
        self.result(self.main, "initialize", self.properties)

    def replaced(self, kind: str) -> Class:
        """The class that the variant uses for one of the site's, such as `drawMap`. It may be empty."""
        owners = self.get("variantClasses", dict) or {}
        if not isinstance(owner := owners.get(kind), str):
            return Class(())
        assignments = (a for m in self.main.methods() for a in m.descendants("assignment_expression"))
        where = next((code.where for code in assignments if kind in code.text), self.where)
        return self._class(f"{owner}Variant_{kind}", where)

    def is_neutral(self, country: Value) -> bool:
        """Whether `countryID` gives a number to a country that nobody plays."""
        return any(str(country) in method.text for method in self.main.methods("countryID"))

    @property
    def where(self) -> str:
        return self.main.declarations[0].where

    def get(self, name: str, kind: type, properties: Variables | None = None) -> Value:
        """A property of the variant, or one of `properties`, or None if it is not set."""
        value = (self.properties if properties is None else properties).get(name)
        if isinstance(value, NotData):
            raise value
        if value is not None and not isinstance(value, kind):
            raise MarchlandError(f"{self.where}: ${name} has the wrong kind of value")
        return value

    def properties_of(self, cls: Class) -> Variables:
        properties: Variables = {}
        for declaration in reversed(list(cls.members("property_declaration"))):
            static = any(part.kind == "static_modifier" for part in declaration.parts)
            for name, *values in (element.parts for element in declaration.descendants("property_element")):
                for value in values:
                    holder, key = (self.shared, name.text) if static else (properties, name.text[1:])
                    holder[key] = self.attempt(value, {})
        return properties

    def result(self, cls: Class, method: str, this: Variables, *arguments: Value) -> Value:
        """What a method returns, passing over those of its statements that are not data."""
        return self._result(cls.methods(method), method, this, arguments)

    def _result(self, methods: list[Code], name: str, this: Variables, arguments: Sequence[Value]) -> Value:
        if not methods:
            return {} if name == "resources" else None
        parameters = [part.field("name").text for part in methods[0].field("parameters").parts]
        self._overridden.append((methods[1:], name))
        variables = self.variables(this) | dict(zip(parameters, arguments, strict=False))
        returned = [value for body in methods[0].fields("body") for value in self.follow(body, variables)]
        self._overridden.pop()
        return returned[0] if returned else None

    def variables(self, this: Variables) -> Variables:
        """The variables that every method can see."""
        this.setdefault("Variant", self.properties)
        return {"$this": this, "$Variant": self.properties}

    def call(self, code: Code, variables: Variables) -> Value:
        if code.kind == "scoped_call_expression" and code.parts[0].text == "parent" and self._overridden:
            methods, name = self._overridden[-1]
            if code.field("name").text.lower() == name.lower():
                return self._result(methods, name, variables["$this"], self.arguments(code, variables))
        raise code.not_data()

    def _class(self, name: str, where: str) -> Class:
        declarations: list[Code] = []
        while declaration := self._declaration(name, where):
            declarations.append(declaration)
            limits.check(len(declarations), _MOST_ANCESTORS, "classes that extend each other", where)
            bases = [part.parts[0].text for part in declaration.parts if part.kind == "base_clause"]
            name, where = "".join(bases), declaration.where
            # Variants reuse the names of helper classes, so one in the same file comes first.
            self._declare(Code(declaration.node.parent or declaration.node, declaration.source))
        return Class(declarations)

    def _declaration(self, name: str, where: str) -> Code | None:
        """Find a class as the site's autoloader does. The site's own classes give None."""
        loaded = re.fullmatch(r"(?!WDVariant$)(\w+?)Variant(?:_(\w+))?", name, re.IGNORECASE)
        if loaded and name.lower() not in self._declared:
            path = f"variants/{loaded[1]}/" + (f"classes/{loaded[2]}.php" if loaded[2] else "variant.php")
            self._load(file := self.folder.require(path, where))
            if name.lower() not in self._declared:
                raise MarchlandError(f"{where}: it needs the class {name}, which {file.source} lacks")
        return self._declared.get(name.lower())

    def _load(self, file: InputFile) -> None:
        if file.source in self._read:
            return
        self._read.add(file.source)
        limits.check(len(self._read), limits.PHP_FILES, "PHP files", str(self.folder.path))
        root = parse(file)
        for part in root.parts:
            if part.kind == "const_declaration":
                self.follow(part, {})
            elif part.kind == "expression_statement" and part.parts[0].kind in INCLUDES:
                self._include(part.parts[0])
        self._declare(root)

    def _declare(self, root: Code) -> None:
        for part in root.parts:
            if part.kind == "class_declaration":
                self._declared[part.field("name").text.lower()] = part

    def _include(self, code: Code) -> None:
        if not isinstance(path := self.attempt(code.parts[0], {}), str):
            return
        if path.startswith("variants/") and path.count("/") > 1:
            self._load(self.folder.require(path, code.where))
        elif (here := re.search(r"([^/\\]+)[/\\]classes[/\\][^/\\]+$", code.source)) and (
            file := self.folder.find(f"variants/{here[1]}/classes/{path}")
        ):
            self._load(file)
