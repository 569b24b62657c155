"""How the bots play Diplomacy and the games that are built on it.

`tables` are made once for a board, and an `outlook` once for a phase, from the public view. `planner` turns
them into one seat's moves, `reserves` into its retreats and builds, and `search` improves on the moves.
"""
