"""Writing a variant for Diplicity: a `.dvar` of its board, and a `.dsvg` of its picture."""
