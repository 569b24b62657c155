"""How the bots play Diplomacy and the games that are built on it.

`tables` are made once for a board, and an `outlook` once for a phase, from the public view, by the weights in
`temper`. `planner` turns them into one seat's moves: it fills a `draft` with `convoys`, `teams` and
`singles`. `reserves` makes the retreats and builds, and `search` improves on the moves by `rehearsal`.
"""
