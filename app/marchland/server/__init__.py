"""Phones as order sheets: a web server over the game's controller. It knows no Qt and no rules."""
