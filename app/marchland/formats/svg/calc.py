"""Working out CSS `calc()`, `min()`, `max()` and `clamp()`, where their terms are numbers or share a unit."""

from contextlib import suppress
from itertools import groupby
from typing import Any

import tinycss2

_LONGEST = 500
_PLACE_IN_ORDER = {"calc": 0, "min": 0, "max": -1, "clamp": 1}

_Quantity = tuple[float, str]


def without_calc(value: str) -> str | None:
    """Return a value with each `calc()` replaced by its result, or None if one cannot be worked out."""
    if len(value) <= _LONGEST:
        with suppress(ArithmeticError, IndexError, RecursionError, TypeError, ValueError):
            return _replaced(tinycss2.parse_component_value_list(value, skip_comments=True))
    return None


def _replaced(tokens: Any) -> str:
    def written(token: Any) -> str:
        if token.type != "function":
            return str(token.serialize())
        if token.lower_name in _PLACE_IN_ORDER:
            return "{:g}{}".format(*_quantity(token))
        return f"{token.name}({_replaced(token.arguments)})"

    return "".join(map(written, tokens))


def _sum(tokens: Any) -> _Quantity:
    first, *rest = (token for token in tokens if token.type != "whitespace")
    terms = [_quantity(first)]
    for operator, token in zip(rest[::2], rest[1::2], strict=True):
        (number, unit), (last, last_unit) = _quantity(token), terms[-1]
        if operator in ("+", "-"):
            terms.append((number if operator == "+" else -number, unit))
        elif operator == "*" and not (unit and last_unit):
            terms[-1] = last * number, unit or last_unit
        elif operator == "/" and not unit:
            terms[-1] = last / number, last_unit
        else:
            raise ValueError(operator)
    (unit,) = {unit for _, unit in terms}
    return sum(number for number, _ in terms), unit


def _quantity(token: Any) -> _Quantity:
    if token.type == "() block":
        return _sum(token.content)
    if token.type == "function" and token.lower_name in _PLACE_IN_ORDER:
        parts = groupby(token.arguments, lambda each: each == ",")
        values = sorted(_sum(part) for is_comma, part in parts if not is_comma)
        (unit,) = {unit for _, unit in values}
        return values[_PLACE_IN_ORDER[token.lower_name]][0], unit
    if token.type not in ("number", "percentage", "dimension"):
        raise ValueError(token)
    return token.value, "%" if token.type == "percentage" else getattr(token, "lower_unit", "")
