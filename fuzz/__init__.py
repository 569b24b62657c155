"""Fuzzers for the readers: python -m fuzz --seconds N. See docs/limits.md."""
