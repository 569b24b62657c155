"""Reading any SVG document."""
