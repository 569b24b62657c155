"""Dipconomy's rules in brief, for the players' sheet."""

from marchland.board import Board
from marchland_dipconomy.profiles import read_profiles


def summary(board: Board) -> dict[str, list[str]]:
    capitals = (
        f"{board.provinces[profile.capital].name} ({board.powers[power].name})"
        for power, profile in read_profiles(board).items()
    )
    return {
        "Money": [
            "Units are paid for in DIPS. There is no Winter: each year opens with a budget, which is sent "
            "with the Spring orders. A fleet or a light army costs 2 a year, and a heavy army 3.",
            "After Fall your capital pays 4, your other home centres 1, a foreign capital 3, and any other "
            "centre 2. If you lose your capital, your other home centres pay 2 for two years, or until you "
            f"retake it. The capitals are {', '.join(capitals)}.",
            "The bank adds 1 for every full 2 that you leave in it. A stake in DIPPLAN returns more or "
            "less, by your stability and the throw of a die.",
            "The board starts empty, and you start with one year's revenue. The opening units below are "
            "what a power buys if it sends no budget.",
        ],
        "Heavy armies": [
            "A heavy army counts 2 when it moves, holds or supports. A fleet counts 2 if a heavy army takes "
            "part in the contest for that province, on any side. Any attack cuts any support."
        ],
    }
