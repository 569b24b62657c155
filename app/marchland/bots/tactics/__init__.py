"""How the bots play Diplomacy and the games that are built on it.

`tables` are computed once for a board, and an `evaluation` once for a phase, using `weights`. `planner` turns
them into one power's moves, and `adjustments` into its retreats and builds. That is the quick bot. The strong
bot's `search` then tries `mutations` of the moves in a `simulation`.
"""
