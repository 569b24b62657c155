"""Working out the values that PHP states: literals, arrays, sums, and loops over arrays.

Nothing is handed to PHP or to `eval`. Whatever lies outside this small subset is `NotData`, and so is any
variable that it is assigned to, so that only PHP which matters to the import can stop it.
"""

import math
import operator
import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from itertools import count
from typing import Any

from marchland import limits
from marchland.errors import MarchlandError
from marchland.importers.webdiplomacy.php import Code, NotData, unescaped

Value = Any
"""None, a bool, a number, a string, a dict for an array or an object, or `NotData`."""
Variables = dict[str, Value]

_LONGEST_STRING = 100_000
_LARGEST_NUMBER = 2**63
_ARITHMETIC: Mapping[str, Callable[[Any, Any], Value]] = {
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "/": operator.truediv,
    "%": lambda a, b: int(math.fmod(int(a), int(b))),
    "|": lambda a, b: int(a) | int(b),
    "&": lambda a, b: int(a) & int(b),
    "<<": lambda a, b: int(a) << min(int(b), 64),
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
}
_FUNCTIONS: Mapping[str, Callable[[Any], Value]] = {
    # The site's functions for translating a text or a path.
    **dict.fromkeys(("l_t", "l_s", "l_r"), lambda text: text),
    "floor": math.floor,
    "ceil": math.ceil,
    "round": lambda number: math.floor(number + 0.5),
    "abs": abs,
    "intval": int,
    "count": len,
}
_PLACES = (
    "variable_name",
    "subscript_expression",
    "member_access_expression",
    "scoped_property_access_expression",
)


class Array(dict[str | int, Value]):
    """An array that remembers where it is written."""

    def __init__(self, code: Code) -> None:
        super().__init__()
        self.code = code


def as_text(value: Value) -> str:
    if isinstance(value, dict | NotData):
        raise TypeError("not text")
    if isinstance(value, bool) or value is None:
        return "1" if value else ""
    return str(int(value) if isinstance(value, float) and value.is_integer() else value)


def as_key(value: Value) -> str | int:
    """PHP makes no difference between the keys 7 and "7"."""
    return int(text) if re.fullmatch(r"0|-?[1-9]\d{0,17}", text := as_text(value)) else text


@dataclass
class Reader:
    """Follows statements. Subclasses give a meaning to the calls that they know, in `call`."""

    shared: Variables = field(default_factory=dict)
    """Constants, and static properties by their bare name."""
    steps: int = 0

    def call(self, code: Code, variables: Variables) -> Value:
        raise code.not_data()

    def skip(self, statement: Code, error: NotData) -> None:
        """Pass over a statement that is not data, or raise."""

    def follow(self, code: Code, variables: Variables) -> list[Value]:
        """Follow a statement, and give a list of the value that it returns, or else an empty one."""
        try:
            return self._follow(code, variables)
        except NotData as error:
            self.skip(code, error)
            return [error] if code.kind == "return_statement" else []

    def _follow(self, code: Code, variables: Variables) -> list[Value]:
        self._count(code)
        match code.kind:
            case "program" | "compound_statement" | "colon_block":
                return next((result for part in code.parts if (result := self.follow(part, variables))), [])
            case "expression_statement":
                self.value(code.parts[0], variables)
            case "return_statement":
                return [self.value(part, variables) for part in code.parts] or [None]
            case "const_declaration":
                for element in code.descendants("const_element"):
                    self.shared[element.parts[0].text] = self.attempt(element.parts[1], {})
            case "if_statement":
                for branch in (code, *code.fields("alternative")):
                    if all(self.value(test, variables) for test in branch.fields("condition")):
                        return self.follow(branch.field("body"), variables)
            case "foreach_statement":
                return self._loop(code, variables)
            case "php_tag" | "php_end_tag" | "text" | "text_interpolation" | "empty_statement":
                pass
            case "class_declaration" | "global_declaration":
                pass
            case "unset_statement":
                self._unset(code, variables)
            case _:
                raise code.not_data()
        return []

    def _loop(self, code: Code, variables: Variables) -> list[Value]:
        over, target = code.parts[:2]
        if not isinstance(array := self.value(over, variables), dict):
            raise over.not_data()
        for key, value in list(array.items()):
            if target.kind == "pair":
                self._assign(target.parts[0], key, variables)
            self._assign(target.parts[1] if target.kind == "pair" else target, value, variables)
            if result := self.follow(code.field("body"), variables):
                return result
        return []

    def _unset(self, code: Code, variables: Variables) -> None:
        for part in code.parts:
            try:
                holder, key = self._place(part, variables)
            except TypeError:
                raise part.not_data() from None
            holder.pop(key, None)

    def _count(self, code: Code) -> None:
        self.steps += 1
        if self.steps > limits.PHP_STEPS:
            raise MarchlandError(f"{code.where}: reading it takes more than {limits.PHP_STEPS:,} steps")

    def attempt(self, code: Code, variables: Variables) -> Value:
        """An expression's value, or the reason why it has none."""
        try:
            return self.value(code, variables)
        except NotData as error:
            return error

    def value(self, code: Code, variables: Variables) -> Value:
        self._count(code)
        try:
            value = self._value(code, variables)
        except (TypeError, ValueError, LookupError, ArithmeticError, RecursionError):
            raise code.not_data() from None
        if isinstance(value, NotData):
            raise value
        if isinstance(value, str | int | float) and (
            len(value) > _LONGEST_STRING if isinstance(value, str) else not abs(value) < _LARGEST_NUMBER
        ):
            raise code.not_data()
        return value

    def arguments(self, call: Code, variables: Variables) -> list[Value]:
        return [self.value(argument.parts[-1], variables) for argument in call.parts[-1].parts]

    def _value(self, code: Code, variables: Variables) -> Value:
        match code.kind:
            case "string":
                return unescaped(code.text[1:-1], "'")
            case "encapsed_string":
                return "".join(
                    as_text(self.value(part, variables))
                    if part.kind in _PLACES
                    else unescaped(part.text, '"')
                    for part in code.parts
                )
            case "integer":
                return int(code.text, 8 if re.fullmatch(r"0\d+", code.text) else 0)
            case "float":
                return float(code.text)
            case "boolean" | "null":
                return {"true": True, "false": False}.get(code.text.lower())
            case "name":
                return self.shared[code.text]
            case "class_constant_access_expression":
                return self.shared[code.parts[1].text]
            case "array_creation_expression":
                return self._array(code, variables)
            case "parenthesized_expression":
                return self.value(code.parts[0], variables)
            case "unary_op_expression":
                operand = self.value(code.parts[0], variables)
                return not operand if code.text[0] == "!" else {"-": -1, "+": 1}[code.text[0]] * +operand
            case "binary_expression":
                return self._binary(code, variables)
            case "conditional_expression":
                holds = self.value(code.field("condition"), variables)
                return self.value(code.field("body" if holds else "alternative"), variables)
            case "assignment_expression":
                value = self.attempt(code.field("right"), variables)
                self._assign(code.field("left"), value, variables)
                return value
            case "function_call_expression" if function := _FUNCTIONS.get(code.parts[0].text.lower()):
                return function(*self.arguments(code, variables))
            case kind if kind in _PLACES:
                holder, key = self._place(code, variables)
                return holder[key]
        return self.call(code, variables)

    def _array(self, code: Code, variables: Variables) -> Array:
        array = Array(code)
        place = 0
        for element in code.parts:
            *keys, value = (self.value(part, variables) for part in element.parts)
            key = as_key(keys[0]) if keys else place
            array[key], place = value, max(place, key + 1) if isinstance(key, int) else place
        return array

    def _binary(self, code: Code, variables: Variables) -> Value:
        sign, left = code.field("operator").text.lower(), self.value(code.field("left"), variables)
        if sign in ("&&", "and", "||", "or") and bool(left) == (sign in ("||", "or")):
            return bool(left)
        right = self.value(code.field("right"), variables)
        if sign in ("&&", "and", "||", "or"):
            return bool(right)
        if sign == ".":
            return as_text(left) + as_text(right)
        if sign in ("==", "===", "!=", "!==", "<>"):
            return (as_text(left) == as_text(right)) == (sign[0] == "=")
        return _ARITHMETIC[sign](*(float(side) if isinstance(side, str) else +side for side in (left, right)))

    def _place(self, code: Code, variables: Variables) -> tuple[dict[Any, Value], str | int]:
        """The dict and the key that a variable, a property or an array's element stands for."""
        if code.kind == "variable_name":
            return variables, code.text
        if code.kind == "scoped_property_access_expression":
            return self.shared, code.field("name").text
        if code.kind not in _PLACES or not isinstance(holder := self.value(code.parts[0], variables), dict):
            raise code.not_data()
        index = code.parts[1:]
        if code.kind == "member_access_expression":
            return holder, index[0].text
        if index:
            return holder, as_key(self.value(index[0], variables))
        return holder, next(key for key in count(len(holder)) if key not in holder)

    def _assign(self, target: Code, value: Value, variables: Variables) -> None:
        if target.kind != "list_literal":
            holder, key = self._place(target, variables)
            holder[key] = value
            return
        if not isinstance(value, dict):
            raise value if isinstance(value, NotData) else target.not_data()
        place = 0
        for node in target.node.children:
            if node.type == ",":
                place += 1
            elif node.type in _PLACES:
                self._assign(Code(node, target.source), value.get(place), variables)
