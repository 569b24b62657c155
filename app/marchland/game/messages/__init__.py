"""Reading a message of orders, in any game: who sent it, for which phase, and which lines are orders.

`text` strips a line's markup. `wording` spots conditions, corrections and press, `headings` spots powers and
phases, and `mail` spots headers and quotations. `splitting` uses them to label each line of a message, and
`pasting` has the rules read those lines and puts the orders into the drafts.
"""
