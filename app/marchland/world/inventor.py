"""Names for places that have none."""

import random
from collections.abc import Sequence
from itertools import count

import shapely

_STARTS = "b br c d dr f g gl h k kr l m n p r s sk st t th tr v w y z".split()  # noqa: SIM905
_VOWELS = "a a a e e i o o u ae ia ei".split()  # noqa: SIM905
_MIDDLES = "l ld lm lv m n nd r rd rn rv s sk st th v".split()  # noqa: SIM905
_ENDINGS = "a ia or en is and ar eth un ora ica heim mark wick mere gard ine os ay ath esse on".split()  # noqa: SIM905
_LONGEST_WORD = 8
"""In letters."""
_TONGUES = 5


class Inventor:
    """Neighbours get names from the same tongue, so that each part of a map has a sound of its own."""

    def __init__(self, seed: int, size: tuple[int, int]) -> None:
        self._chance = chance = random.Random(seed)
        self._hearths = [shapely.Point([side * chance.random() for side in size]) for _ in range(_TONGUES)]
        self._tongues = [
            [chance.sample(sounds, len(sounds) * 2 // 5) for sounds in (_STARTS, _VOWELS, _MIDDLES, _ENDINGS)]
            for _ in self._hearths
        ]
        self._used: set[str] = set()

    def word(self, where: shapely.Geometry) -> str:
        tongue = self._tongues[int(shapely.distance(self._hearths, where).argmin())]
        words = ("".join(map(self._chance.choice, tongue)).title() for _ in count())
        # Words that start differently are easy to tell apart and to abbreviate, while such words last.
        for attempt, word in enumerate(words):
            key = word[:3] if attempt < 30 else word
            if key not in self._used and (len(word) <= _LONGEST_WORD or attempt > 300):
                break
        self._used |= {word, word[:3]}
        return word

    def choice(self, forms: Sequence[str]) -> str:
        return self._chance.choice(forms)
