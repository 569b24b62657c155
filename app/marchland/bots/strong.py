"""The strong bot."""

from marchland.bots.randomly import RandomBot


class StrongBot(RandomBot):
    title = "Strong"


STRONG = StrongBot()
