"""The docks of Edit mode: facts and problems."""
