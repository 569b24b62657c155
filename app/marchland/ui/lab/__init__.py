"""Lab mode: whether the map being edited is fair, from its board and from games between bots."""
