"""Adding games up into results. All sums are of whole numbers, so their order cannot change them."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from itertools import accumulate

import numpy as np

from marchland.board import province_of, year_name
from marchland.game import Fate
from marchland.lab import imbalance, statistics
from marchland.lab.playout import Playout
from marchland.lab.results import UNUSED, Game, PowerResults, TrialResults, TrialSettings
from marchland.lab.surveying import Opening, passable
from marchland.wording import counted, listed

FATES = (Fate.WON, Fate.DREW, Fate.SURVIVED, Fate.ELIMINATED)
_WINS, _CENTRES = "wins", "centres"

_Edges = Mapping[tuple[str, str], int]
"""(measure, power) to 1 or -1, where the power does better or worse than chance."""


class Tally:
    def __init__(self, plan: TrialSettings, opening: Opening) -> None:
        self.plan, self._opening = plan, opening
        self.powers = tuple(opening.board.powers)
        self.games: list[Game] = []
        self._years: tuple[int, ...] = ()
        self._totals = np.zeros((plan.years + 1, len(self.powers)), np.int64)
        self._squares = self._totals.copy()
        self._best = len(opening.board.centres) if opening.has_units else 1
        self._fights, self._occupied = Counter[str](), Counter[str]()
        self._attacks = Counter[tuple[str, str]]()
        self._phases = 0

    def add(self, playout: Playout) -> None:
        self.games.append(playout.game)
        self._years = max(self._years, playout.years, key=len)
        steps = np.minimum(np.arange(len(self._totals)), len(playout.scores) - 1)
        scores = np.array(playout.scores, np.int64)[steps]
        self._totals += scores
        self._squares += scores**2
        self._best = max(self._best, int(scores.max()))
        self._fights.update(playout.fights)
        self._attacks.update(playout.attacks)
        self._occupied.update(playout.occupied)
        self._phases += playout.phases

    def results(self) -> TrialResults:
        board, has_units, games = self._opening.board, self._opening.has_units, len(self.games)
        edges = self._edges()
        powers = {power: self._power_results(power, edges) for power in self.powers}
        lengths = [game.length for game in self.games]
        occupied = Counter[str]()
        for at, count in self._occupied.items():
            occupied[province_of(at)] += count
        use = {id: occupied[id] / self._phases for id in passable(board)} if occupied else {}
        pairs = ((one, other) for one in self.powers for other in self.powers if one != other)
        return TrialResults(
            self.plan,
            board,
            tuple(self.games),
            powers,
            "year" if has_units else "turn",
            has_units and bool(board.centres),
            (
                "Start",
                *(
                    year_name(board.setup, year) if has_units else str(year)
                    for year in self._years[: self.plan.years]
                ),
            ),
            statistics.mean_interval(
                sum(lengths), sum(length**2 for length in lengths), games, self.plan.years
            ),
            dict(sorted(Counter(lengths).items())),
            {id: self._fights[id] / max(games, 1) for id in passable(board)},
            use,
            tuple(sorted((id for id in use if use[id] < UNUSED), key=use.__getitem__)),
            {pair: self._attacks[pair] / max(games, 1) for pair in pairs},
            tuple(self._verdict(powers, edges)),
        )

    def _power_results(self, power: str, edges: _Edges) -> PowerResults:
        games, column = len(self.games), self.powers.index(power)
        steps = range(min(len(self._years), self.plan.years) + 1)
        fates = Counter(game.fates[power] for game in self.games)
        eliminations_by_step = Counter(game.eliminated.get(power) for game in self.games)
        totals, squares = self._totals[:, column].tolist(), self._squares[:, column].tolist()
        centres = tuple(
            statistics.mean_interval(totals[step], squares[step], games, self._best) for step in steps
        )
        wins, draws, survivals, eliminations = (fates[fate] for fate in FATES)
        return PowerResults(
            wins,
            draws,
            survivals,
            eliminations,
            {fate: statistics.share_interval(fates[fate], games) for fate in FATES},
            centres[-1],
            centres,
            tuple(
                statistics.share_interval(count, games)
                for count in accumulate(eliminations_by_step[step] for step in steps)
            ),
            edges.get((_WINS, power)) or edges.get((_CENTRES, power), 0),
        )

    def _edges(self) -> _Edges:
        scores: dict[str, Sequence[Sequence[int]]] = {
            _WINS: [[game.fates[power] is Fate.WON for power in self.powers] for game in self.games],
            _CENTRES: [list(game.centres.values()) for game in self.games],
        }
        tests = {
            (measure, power): test
            for measure, games in scores.items()
            for power, test in zip(self.powers, statistics.fair_share_test(games), strict=False)
        }
        p_values = statistics.holm({key: p for key, (_, p) in tests.items()})
        return {
            key: 1 if gap > 0 else -1
            for key, (gap, _) in tests.items()
            if p_values[key] < statistics.SIGNIFICANCE
        }

    def _verdict(self, powers: Mapping[str, PowerResults], edges: _Edges) -> Iterator[str]:
        if not self.games:
            yield "No game was finished."
            return
        board, games = self._opening.board, len(self.games)
        period = counted(self.plan.years, "year" if self._opening.has_units else "turn")
        won = sum(own.wins for own in powers.values())
        yield f"{won:,} of {counted(games, 'game')} had a sole winner within {period}."
        if self._opening.has_units and not board.centres:
            yield "The map has no supply centres, so nobody can win or keep a unit."

        def described(power: str) -> str:
            own, name = powers[power], board.powers[power].name
            if (_WINS, power) in edges:
                return f"{name} (wins {own.wins / games:.1%})"
            if self._opening.has_units:
                return f"{name} (ends with {own.centres.value:.1f} centres)"
            return f"{name} (out in {own.eliminations / games:.1%})"

        for edge, word in ((1, "Favoured"), (-1, "Handicapped")):
            marked = [power for power, own in powers.items() if own.edge == edge]
            marked.sort(key=lambda power: (powers[power].wins, powers[power].centres), reverse=edge > 0)
            if marked:
                yield f"{word} by more than chance: {listed([described(power) for power in marked])}."
        yield from imbalance.described(imbalance.imbalance_of(self.games, self._opening.has_units))
        if not edges:
            yield "No power does better or worse than chance would explain in this many games."
