"""The bot that clicks at random. It needs to know nothing of the rules."""

from random import Random

from marchland.bots.sight import Sight
from marchland.game import Choice


class RandomBot:
    title = "Random"

    def orders(self, sight: Sight) -> list[str]:
        """Tries each first click once, and keeps the order that it leads to if the draft can take it."""
        random, draft = sight.random, list[str]()
        firsts = list(sight.choices().options)
        random.shuffle(firsts)
        for first in firsts:
            order = _walk(first, random)
            if order and sight.accepts([*draft, order]):
                draft.append(order)
        return draft


def _walk(choice: Choice, random: Random) -> str | None:
    while choice.then:
        options = choice.then().options
        if not options:
            return None
        choice = random.choice(options)
    return choice.order


RANDOM = RandomBot()
