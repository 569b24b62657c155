"""The strong bot."""

from marchland.bots.quick import QuickBot


class StrongBot(QuickBot):
    title = "Strong"


STRONG = StrongBot()
