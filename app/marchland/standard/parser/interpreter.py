"""Turning phrases into orders. The position decides which units and provinces can be meant."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from marchland.board import Unit, coast_of, location, province_of
from marchland.game.rules import seat_name
from marchland.standard.orders import Judge, Order, Verb
from marchland.standard.parser.grammar import Mention, Phrase
from marchland.standard.parser.names import Fit
from marchland.standard.state import ADJUSTMENTS, MOVEMENT, RETREATS, State
from marchland.standard.variants import transform
from marchland.wording import listed

NO_VERB = "it does not say what the unit should do"
AMBIGUOUS = "it can be read in more than one way"

# Costs add up. A reading that takes every word as written beats any that corrects a kind or a nation.
_LOOSE = 10
_CORRECTED = 30


class Candidate(NamedTuple):
    order: Order
    fit: Fit
    """How well its worst-fitting name fits."""
    cost: int
    loose: bool
    """The player left words out, so it counts only if it is legal."""
    times: int = 1


class Meaning(NamedTuple):
    """The orders that some words mean; or none, with the reason and what they may have meant."""

    orders: tuple[Order, ...] = ()
    problem: str = ""
    candidates: tuple[str, ...] = ()

    @property
    def legal(self) -> bool:
        return bool(self.orders) and not any(order.flaw for order in self.orders)


class _Match(NamedTuple):
    """A unit that a mention may mean; for a place, only `at` counts."""

    unit: Unit
    fit: Fit = Fit.EXACT
    cost: int = 0


class Interpreter:
    def __init__(self, state: State, seat: str, judge: Judge) -> None:
        self._state, self._chart, self._seat, self._judge = state, state.chart, seat, judge

    def meaning(self, phrases: list[Phrase]) -> Meaning:
        """Choose the legal order that takes the words most literally, if there is only one."""
        if not phrases:
            return Meaning()
        candidates = [candidate for phrase in phrases for candidate in self._candidates(phrase)]
        legal = [candidate for candidate in candidates if not candidate.order.flaw]
        if any(c.order.flaw and not c.cost for c in candidates):
            # What is spelt out exactly, though illegal, is not mended by supplying or correcting words.
            legal = [candidate for candidate in legal if candidate.cost < _LOOSE]
        if best := _cheapest(c for c in legal if c.fit < Fit.HINT):
            if len(best) == 1:
                return Meaning((best[0].order,) * best[0].times)
            return Meaning((), AMBIGUOUS, _texts(best))
        if legal:
            return Meaning((), "a name in it is too short to be sure which province is meant", _texts(legal))
        firm = _cheapest(c for c in candidates if not c.loose and c.fit < Fit.MISSPELT)
        if len(firm) == 1:
            return Meaning((firm[0].order,))
        return Meaning((), self._why_not(phrases, bool(candidates)))

    def allows(self, order: Order) -> bool:
        return self._judge(self._state, order) is None

    def _why_not(self, phrases: list[Phrase], had_candidates: bool) -> str:
        if had_candidates:
            return "it does not match any legal order"
        for phrase in sorted(phrases, key=lambda phrase: "loose" in phrase.notes):
            if phrase.unit.places and phrase.verb != "build" and not any(self._own(phrase.unit)):
                power = seat_name(self._state.board, self._seat)
                return f"{power} has no unit in {self._best_names(phrase.unit)}"
            if phrase.verb == "bare":
                return NO_VERB
            if phrase.other.places and not any(self._others(phrase.other)):
                return f"there is no unit in {self._best_names(phrase.other)}"
        return ""

    def _best_names(self, mention: Mention) -> str:
        best = min(mention.places.values())
        return listed(sorted(self._chart.name(id) for id, fit in mention.places.items() if fit == best), "or")

    def _candidates(self, phrase: Phrase) -> Iterator[Candidate]:
        loose = bool(phrase.notes & {"loose", "bare", "remove"})
        times = phrase.count if phrase.verb == "waive" else 1
        if self._seat not in self._state.board.powers:
            return
        if not all(self._chart.convoy_seas.intersection(sea.places) for sea in phrase.seas):
            return
        for order, parts in self._orders(phrase):
            if phrase.again.places and province_of((order.other or order.unit).at) not in phrase.again.places:
                continue
            fit = max((part.fit for part in parts), default=Fit.EXACT)
            cost = sum(part.fit + part.cost for part in parts) + _LOOSE * loose
            yield Candidate(order.with_flaw(self._judge(self._state, order)), fit, cost, loose, times)

    def _orders(self, phrase: Phrase) -> Iterator[tuple[Order, tuple[_Match, ...]]]:
        verb, kind = phrase.verb, self._state.phase.kind
        adjusting = verb in ("bare", "remove") and kind not in (MOVEMENT, RETREATS)
        if verb == "waive":
            yield Order(Verb.WAIVE, Unit(self._seat, "", "")), ()
        if verb == "build" or (adjusting and verb == "bare"):
            yield from ((Order(Verb.BUILD, new.unit), (new,)) for new in self._new(phrase.unit))
        for actor in self._own(phrase.unit):
            # To name a unit is enough to disband it only in Winter, where nothing else can be meant.
            if verb in ("hold", "disband") or (adjusting and (verb == "remove" or kind == ADJUSTMENTS)):
                yield Order(Verb.HOLD if verb == "hold" else Verb.DISBAND, actor.unit), (actor,)
            elif verb in ("move", "retreat"):
                yield from self._moves(phrase, actor)
            elif verb in ("support", "convoy"):
                yield from self._supports_and_convoys(phrase, actor)
            elif verb == "transform":
                yield from self._transformations(phrase.to, actor)

    def _transformations(self, form: Mention, actor: _Match) -> Iterator[tuple[Order, tuple[_Match, ...]]]:
        """`form` is what the unit is to become. An army that names no coast means any."""
        unit, here = actor.unit, self._chart.province[actor.unit.at]
        kind = transform.new_kind(self._chart, unit.kind)
        if (form.places and here not in form.places) or (kind and form.kinds and kind not in form.kinds):
            return
        legal = transform.orders_for(self._chart, unit)
        named = [
            order for order in legal if not (order.to and form.coast) or coast_of(order.to) == form.coast
        ]
        yield from ((order, (actor,)) for order in named or [Order(Verb.TRANSFORM, unit)])

    def _moves(self, phrase: Phrase, actor: _Match) -> Iterator[tuple[Order, tuple[_Match, ...]]]:
        unit, via = actor.unit, "via" in phrase.notes
        if phrase.seas and unit.kind in self._chart.fleet_kinds:
            return
        retreating = phrase.verb == "retreat" or (self._state.phase.kind == RETREATS and not via)
        for target in self._targets(phrase.to, unit):
            at = target.unit.at
            # A fleet that names no coast means any that it can reach.
            for to in self._chart.destinations(unit, at) or [at]:
                order = Order(Verb.RETREAT, unit, to) if retreating else Order(Verb.MOVE, unit, to, via=via)
                yield order, (actor, target)

    def _supports_and_convoys(
        self, phrase: Phrase, actor: _Match
    ) -> Iterator[tuple[Order, tuple[_Match, ...]]]:
        verb = Verb.SUPPORT if phrase.verb == "support" else Verb.CONVOY
        for other in self._others(phrase.other):
            if not phrase.to.places:
                yield Order(verb, actor.unit, "", other.unit), (actor, other)
            elif not (phrase.seas and other.unit.kind in self._chart.fleet_kinds):
                for target in self._targets(phrase.to, other.unit):
                    # Some sites write a support to hold as "Kie S Mun - Mun".
                    stays = verb is Verb.SUPPORT and province_of(target.unit.at) == province_of(other.unit.at)
                    to = "" if stays else target.unit.at
                    yield Order(verb, actor.unit, to, other.unit), (actor, other, target)

    def _targets(self, mention: Mention, unit: Unit) -> Iterator[_Match]:
        """A coast counts only for a fleet, and only where the province has named ones."""
        for province, fit in mention.places.items():
            coasts = self._state.board.provinces[province].coasts
            if not (coasts and mention.coast and unit.kind in self._chart.fleet_kinds):
                yield _Match(unit._replace(at=province), fit, _LOOSE * bool(mention.coast))
            elif mention.coast in coasts:
                yield _Match(unit._replace(at=location(province, mention.coast)), fit)

    def _own(self, mention: Mention) -> Iterator[_Match]:
        """A unit is known by its province: a wrong kind or coast is put right, as the DATC prefers."""
        state, province = self._state, self._chart.province
        units = {province[unit.at]: unit for unit in state.retreats if unit.power == self._seat}
        if not mention.places:
            everyone = [*units.values(), *state.forces.get(self._seat, ())]
            yield from (_Match(unit) for unit in everyone if not _mismatch(mention, unit))
        for place, fit in mention.places.items():
            unit = units.get(place) or state.units.get(place)
            if unit and unit.power == self._seat:
                yield _Match(unit, fit, _mismatch(mention, unit))

    def _others(self, mention: Mention) -> Iterator[_Match]:
        units = self._state.units
        if not mention.places:
            yield from (_Match(unit) for unit in units.values() if not _mismatch(mention, unit))
        for place, fit in mention.places.items():
            if mention.coast not in ("", *self._state.board.provinces[place].coasts):
                continue  # In "Hol S Eng - North", that is where it goes.
            if place in units:
                yield _Match(units[place], fit, _mismatch(mention, units[place]))
            elif (fog := self._state.fog) and place not in fog.visible:
                yield from self._unseen(mention, place, fit)
            elif mention.kinds:
                yield from self._targets(
                    Mention(places={place: fit}, coast=mention.coast), Unit("", mention.kinds[0], "")
                )

    def _unseen(self, mention: Mention, place: str, fit: Fit) -> Iterator[_Match]:
        """Yield the units that the fog may hide there. Any of them stands for whichever is really there."""
        board = self._state.board
        kinds = (board.kinds[kind] for kind in mention.kinds or board.kinds)
        units = (Unit("", kind.letter, at) for kind in kinds for at in board.locations(place, kind.moves))
        yield from (
            _Match(unit, fit, number) for number, unit in enumerate(units) if mention.coast in unit.at
        )

    def _new(self, mention: Mention) -> Iterator[_Match]:
        """Yield the units that may be built. A word that fits several kinds means the first of them."""
        board = self._state.board
        for kind in mention.kinds[:1] or board.kinds:
            for site in self._targets(mention, Unit(self._seat, kind, "")):
                at = site.unit.at
                places = board.locations(at, board.kinds[kind].moves) if at in board.provinces else ()
                yield from (site._replace(unit=site.unit._replace(at=place)) for place in places or [at])


def _mismatch(mention: Mention, unit: Unit) -> int:
    fits = unit.kind in (mention.kinds or (unit.kind,)) and mention.nation in ("", unit.power)
    return 0 if fits else _CORRECTED


def _cheapest(candidates: Iterable[Candidate]) -> list[Candidate]:
    """Return the different orders that share the lowest cost."""
    ranked = sorted(candidates, key=lambda candidate: candidate.cost)
    return list({c.order: c for c in ranked if c.cost == ranked[0].cost}.values())


def _texts(candidates: Iterable[Candidate]) -> tuple[str, ...]:
    return tuple(sorted({str(candidate.order) for candidate in candidates}))
