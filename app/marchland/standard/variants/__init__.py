"""The special rules that a map may add, a module for each."""
