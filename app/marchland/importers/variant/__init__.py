"""Other programs' variant files, which state a board and come with a picture of it."""
