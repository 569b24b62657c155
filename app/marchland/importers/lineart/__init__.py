"""Making maps of SVG drawings that have border lines and no shapes."""
