"""Making a map of an SVG drawing that has one shape for each province."""
