"""One module for each file format, as a read and a write function."""
