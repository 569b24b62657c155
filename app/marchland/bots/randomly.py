"""The bot that clicks at random. It needs to know nothing of the rules."""

from random import Random

from marchland.bots.sight import Sight
from marchland.game import Choice
from marchland.game.view import FormPanel


class RandomBot:
    title = "Random"

    def orders(self, sight: Sight) -> list[str]:
        """Tries each first click and each form once, and keeps the order if the draft can take it."""
        random, firsts = sight.random, list(sight.choices().options)
        random.shuffle(firsts)
        forms = [p for p in sight.view.panels if isinstance(p, FormPanel) and p.seat == sight.seat]
        clicked = (_walk(first, random) for first in firsts)
        orders = [order for order in (*clicked, *(_fill(form, random) for form in forms)) if order]
        if sight.accepts(orders):
            return orders
        draft: list[str] = []
        for order in orders:
            if sight.accepts([*draft, order]):
                draft.append(order)
        return draft


def _walk(choice: Choice, random: Random) -> str | None:
    while choice.then:
        options = choice.then().options
        if not options:
            return None
        choice = random.choice(options)
    return choice.order


def _fill(form: FormPanel, random: Random) -> str | None:
    """A form that asks for free text is left alone."""
    values: dict[str, int | str] = {}
    for field in form.fields:
        if field.options:
            values[field.key] = random.choice(field.options)
        elif field.bounds:
            values[field.key] = random.randint(*field.bounds)
        else:
            return None
    return form.template.format_map(values)


RANDOM = RandomBot()
