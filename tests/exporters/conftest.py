import importlib
import queue
import warnings
from collections import defaultdict

import pytest


class Package:
    """The `diplomacy` package, as the judge of what its files mean."""

    def __init__(self):
        self.module = importlib.import_module("diplomacy")
        self._maps = importlib.import_module("diplomacy.engine.map")
        self._routes = importlib.import_module("diplomacy.utils.convoy_paths")

    def map(self, path):
        return self.module.Map(str(path), use_cache=False)

    def game(self, path):
        """With its convoy routes of up to two fleets. Listing them all is slow, and writes a cache."""
        map, routes = self.map(path), defaultdict(list)
        for place in map.locs:
            for route in self._routes._get_convoy_paths(map, place.upper(), 2, queue.Queue()):
                routes[len(route[1])].append(route)
        self._maps.CONVOYS_PATH_CACHE[str(path)] = routes
        return self.module.Game(map_name=str(path))


@pytest.fixture(scope="session")
def package(tmp_path_factory):
    # It settles where its cache is, under the home folder, as it is imported.
    home = str(tmp_path_factory.mktemp("diplomacy-home"))
    with pytest.MonkeyPatch.context() as patch, warnings.catch_warnings(action="ignore"):
        patch.setenv("HOME", home)
        patch.setenv("USERPROFILE", home)
        return Package()
