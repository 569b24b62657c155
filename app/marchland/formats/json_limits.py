"""Checking the size and depth of JSON before a parser spends memory or stack on it."""

import numpy as np

from marchland import limits
from marchland.errors import MarchlandError

_ALL_BUT_MARKS = bytes(set(range(256)) - set(b'[]{}",'))


def count_marks(data: bytes, source: str) -> bytes:
    """Return the brackets, commas and quotes of UTF-8 JSON, or refuse it if there are too many."""
    if b"\\" in data:
        data = data.replace(b"\\\\", b"").replace(b'\\"', b"")
    marks = data.translate(None, _ALL_BUT_MARKS)
    limits.check(len(marks), limits.JSON_MARKS, "brackets, commas and quotes", source)
    return marks


def check_size(data: bytes, source: str) -> None:
    marks = np.frombuffer(count_marks(data, source), np.uint8)
    outside = marks[~np.logical_xor.accumulate(marks == ord('"'))]
    opens, closes = ((outside == pair[0]) | (outside == pair[1]) for pair in (b"[{", b"]}"))
    depths = np.cumsum(opens.view(np.int8) - closes.view(np.int8), dtype=np.int32)
    if depths.max(initial=0) > limits.NESTING:
        raise MarchlandError(f"{source}: its JSON is nested deeper than the limit of {limits.NESTING}")
