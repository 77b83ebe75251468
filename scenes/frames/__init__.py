"""Mobjects to pixels, redrawing only what changed."""
