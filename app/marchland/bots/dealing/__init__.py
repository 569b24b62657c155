"""How the built-in bots make, keep and break deals.

`relations` says who borders and threatens whom. From that a `Diplomat` picks an enemy, and offers the other
neighbours alliances and demilitarised zones. Allies trade supports and convoys in `favours`. When orders are
due, `loyalty` decides whom to betray, and turns the other deals into limits on the plan. Against a
leader, `holding` finds a stalemate line.
"""
