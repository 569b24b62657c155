"""What every game shares: the rule set protocol, the record, the session and the view."""
