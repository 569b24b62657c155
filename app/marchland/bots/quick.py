"""The quick bot."""

from marchland.bots.randomly import RandomBot


class QuickBot(RandomBot):
    title = "Quick"


QUICK = QuickBot()
