"""Exports a jDip variant. The `diplomacy` package uses the same SVG layout, so its exporter shares `svg`."""
