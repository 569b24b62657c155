"""Pictures of maps and games, as files. `options` loads no Qt; `writing` makes the file."""
