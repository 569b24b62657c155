"""Draws a map and a scene, for the screen and for every export alike.

This module loads no Qt, so that `marchland.render.qt` can first make sure that Qt will load.
"""
