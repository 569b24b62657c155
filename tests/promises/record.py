"""Records new promises: the fixtures of a new format version, and additions to the public surface."""

import sys

from tests.promises.shapes import shapes
from tests.promises.specimens import write_missing
from tests.promises.surface import RECORD, broken, surface

if __name__ == "__main__":
    write_missing()
    for path, lines in shapes().items():
        if not path.exists():
            path.write_bytes("\n".join([*lines, ""]).encode())
    present = surface()
    if gone := broken(RECORD.read_text(encoding="utf-8").splitlines() if RECORD.exists() else [], present):
        sys.exit("\n".join(["These are promised, and have changed:", *gone]))
    RECORD.write_bytes("\n".join([*present, ""]).encode())
