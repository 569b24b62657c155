"""Running the real Inkscape."""

import os
import shutil
import subprocess

import pytest
from lxml import etree

from tests.files import samples


def inkscape(source, target, *options):
    if not shutil.which("inkscape"):
        (pytest.fail if os.environ.get("CI") else pytest.skip)("Inkscape is not installed")
    subprocess.run(
        ["inkscape", source, *options, f"--export-filename={target}"],
        env=os.environ | {"INKSCAPE_PROFILE_DIR": str(target.parent / "inkscape")},
        capture_output=True,
        check=True,
        timeout=120,
    )


def with_moved_border(folder):
    """The sample map, in which Inkscape has pushed Dalland west until it touches Köln."""
    (path := folder / "before.svg").write_text(samples.map_text(), encoding="utf-8")
    inkscape(path, path)  # It gives every shape an id to select it by.
    (id,) = etree.parse(path).xpath('//*[@*[local-name()="ground"]="DAL"]/@id')
    inkscape(path, moved := folder / "moved.svg", f"--actions=select-by-id:{id};transform-translate:-130,0")
    return moved
