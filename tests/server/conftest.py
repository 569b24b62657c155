from contextlib import ExitStack
from copy import copy
from itertools import count

import pytest

from marchland.formats import game
from tests.server.hosting import hosted


@pytest.fixture(scope="session")
def opening():
    return game.new("standard", seed=1)


@pytest.fixture
def host(tmp_path, qapp, opening):
    numbers = count()
    with ExitStack() as stack:
        yield lambda session=None, **options: stack.enter_context(
            hosted(session or copy(opening), tmp_path / f"game{next(numbers)}.json", **options)
        )
