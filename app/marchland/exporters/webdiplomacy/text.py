"""Users' text as webDiplomacy can take it."""

import re
import unicodedata
from collections.abc import Iterable, Mapping

from marchland.exporters.reduced_map import one_line

_SPECIAL = re.compile("[&<>\"'\\\\%\U00010000-\U0010ffff]")
_NAMED = {"&": "&amp;", "<": "&lt;", ">": "&gt;", '"': "&quot;"}


def as_html(text: str) -> str:
    """One line of HTML that is also plain text in a string of SQL, JavaScript or `vsprintf`.

    The site puts names into all four unescaped. Its tables hold no character of four bytes.
    """
    return _SPECIAL.sub(lambda found: _NAMED.get(found[0], f"&#{ord(found[0])};"), one_line(text))


def folder_name(text: str) -> str:
    """A name for the variant's folder and classes. The site finds a class's folder by the word `Variant`."""
    if not re.fullmatch(r"[A-Za-z]\w*", text, re.ASCII):
        words = re.findall(
            r"[A-Za-z0-9]+", unicodedata.normalize("NFKD", text).encode("ascii", "ignore").decode()
        )
        text = "".join(word[0].upper() + word[1:] for word in words)
    text = text.replace("Variant", "variant")
    return text if text[:1].isalpha() and text.upper() != "WD" else f"Map{text}"


def php(value: object) -> str:
    """A PHP literal, on one line."""
    if isinstance(value, str):
        return "'" + value.replace("\\", "\\\\").replace("'", "\\'") + "'"
    if isinstance(value, Mapping):
        return f"array({', '.join(f'{php(key)} => {php(item)}' for key, item in value.items())})"
    return f"array({', '.join(map(php, value))})" if isinstance(value, Iterable) else str(value)


def php_rows(rows: Mapping[str, object] | Mapping[int, object] | list[object], depth: int) -> str:
    """A PHP array with an item on each line, for a statement that is indented by `depth` tabs."""
    items = (
        [f"{php(k)} => {php(v)}" for k, v in rows.items()] if isinstance(rows, Mapping) else map(php, rows)
    )
    indent = "\n" + "\t" * depth
    return f"array({','.join(f'{indent}{chr(9)}{item}' for item in items)}{indent})"
