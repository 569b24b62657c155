import os
from pathlib import Path
from typing import NamedTuple

import pytest
from hypothesis import settings

os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")

settings.register_profile("quick", derandomize=True, deadline=None, max_examples=50, database=None)
settings.load_profile("quick")

SHARED = Path(__file__).parents[2] / "shared"


@pytest.fixture(scope="session")
def shared():
    """The folder of other people's cases and maps, which lies beside the checkout."""
    if not (SHARED / "cases").is_dir():
        (pytest.fail if os.environ.get("CI") else pytest.skip)("the test data is not in ../shared")
    return SHARED


class Ran(NamedTuple):
    status: int
    out: str
    err: str


@pytest.fixture
def marchland(capsys):
    """Runs the command line in this process."""
    from marchland.cli import main

    def run(*args):
        with pytest.raises(SystemExit) as stopped:
            main([str(arg) for arg in args])
        return Ran(stopped.value.code or 0, *capsys.readouterr())

    return run
