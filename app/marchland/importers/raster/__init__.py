"""Tracing pictures made of pixels into maps."""
