import gc
import os
from pathlib import Path
from types import SimpleNamespace
from typing import NamedTuple

import pytest
from hypothesis import settings

os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
for name in ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS"):  # The workers already use every core.
    os.environ.setdefault(name, "1")

settings.register_profile("quick", derandomize=True, deadline=None, max_examples=50, database=None)
settings.load_profile("quick")

SHARED = Path(__file__).parents[2] / "shared"


@pytest.fixture(scope="module", autouse=True)
def quick_garbage_collection():
    """Thousands of collected tests, and the maps that they share, would make each collection slow."""
    gc.collect()
    gc.freeze()
    gc.set_threshold(20_000)


@pytest.fixture(scope="session")
def shared():
    """The folder of other people's cases and maps, which lies beside the checkout."""
    if not (SHARED / "cases").is_dir():
        (pytest.fail if os.environ.get("CI") else pytest.skip)("the test data is not in ../shared")
    return SHARED


@pytest.fixture(scope="session", autouse=True)
def user_folders(tmp_path_factory):
    """No test reads or writes the real user's settings and caches."""
    os.environ["MARCHLAND_HOME"] = str(tmp_path_factory.mktemp("marchland-home"))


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


@pytest.fixture
def counted_games(monkeypatch):
    """For the search for balance, each game takes a second, so that it plays the same games everywhere."""
    from marchland.lab import balancing

    played, play = [], balancing.play_game
    monkeypatch.setattr(balancing, "play_game", lambda *game: played.append(game) or play(*game))
    monkeypatch.setattr(balancing, "time", SimpleNamespace(monotonic=lambda: len(played)))
