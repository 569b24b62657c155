"""Exporting maps and games as pictures. `pictures.export` is the way in; `options` loads no Qt."""
