"""Choosing the property that names a GeoJSON file's features."""

import re
import unicodedata
from collections.abc import Sequence
from typing import Any

from marchland.importers.svg.naming import tidied

Properties = dict[str, Any]
"""With keys in lower case."""

_LONGEST_NAME = 60
_NO_VALUE = frozenset({"NA", "N/A", "n.a.", "NULL", "null", "None", "-99", "?"})
_NAME = "name|nom|nombre|nome|naam|navn|namn|nimi|nazwa|nazev|title|label"
_WEIGHTS = (
    (
        r"(var|nl|abb|.*(alt|old|ref))_?name.*|.*_ref|name[_:](alt|old|len)|.*(type|code|colou?r|source|url|wiki|desc).*",
        0.2,
    ),
    (r"name[_:]en", 4.1),
    (rf"{_NAME}|name_?\d|name_latn|shapename|adm\d_([a-z]{{2}}|name)|admin|gen", 4),
    (rf".*({_NAME}).*|.*nm", 2),
    (r".*", 1),
)
"""How likely a key is to hold names. The first pattern that matches counts."""
_CODE = re.compile(r"[A-Z]{1,3}|\S*\d\S*|[A-Z]+([._-][A-Z]+)+|\S+/\S+")
_CODE_WEIGHT = 0.2


def text_of(properties: Properties, key: str) -> str:
    value = properties.get(key)
    value = value[0] if isinstance(value, list) and len(value) == 1 else value  # As Opendatasoft writes it.
    text = unicodedata.normalize("NFC", tidied(value))[:_LONGEST_NAME] if isinstance(value, str) else ""
    return "" if text in _NO_VALUE else text


def names_of(rows: Sequence[Properties]) -> list[str]:
    """Return each feature's name, from the property with the most distinct words and the likeliest key."""
    values: dict[str, set[str]] = {}
    for row in rows:
        for key in row:
            values.setdefault(key, set()).add(text_of(row, key))
    weights = {key: next(w for pattern, w in _WEIGHTS if re.fullmatch(pattern, key[:99])) for key in values}

    def score(key: str) -> float:
        code = _CODE_WEIGHT * (weights[key] > 1)
        return weights[key] * sum(code if _CODE.fullmatch(text) else 1 for text in values[key] - {""})

    # Among equals, `name` is plainer than `name_upper`, and `name_2` is a finer division than `name_1`.
    ranked = sorted(filter(score, values), key=lambda key: (score(key), -len(key), key), reverse=True)
    # A feature that lacks its English name has its own.
    keys = ranked[:1] + [key for key in ranked[1:] if re.fullmatch(rf"{_NAME}|name[_:]en", key)]
    names = [next(filter(None, (text_of(row, key) for key in keys)), "") for row in rows]
    if "gid_0" in values and not any(" " in name for name in names):  # GADM's JSON leaves out the spaces.
        return [re.sub(r"(?<=[a-zà-ÿ])(?<!Mc)(?=[A-ZÀ-Þ])", " ", name) for name in names]
    return names
