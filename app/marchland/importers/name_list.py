"""Reading a list of names as people paste it."""

import re

from marchland import limits

_BULLET = re.compile(r"^\s*(\d+[.)]|[-*•])\s")


def split_names(text: str) -> tuple[str, ...]:
    """Return the names in a text. Line breaks, commas, semicolons and tabs part them."""
    parts = re.split(r"[,;\t\r\n]", text)
    names = (" ".join(_BULLET.sub("", part).split()).strip('"')[: limits.NAME_LENGTH] for part in parts)
    found = tuple(dict.fromkeys(name for name in names if any(map(str.isalnum, name))))
    limits.check(len(found), limits.PROVINCES, "names")
    return found
