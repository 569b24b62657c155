"""Making a map from other programs' files: one module or folder for each format."""
