"""Colours, fonts and typesetting. Nothing here imports Manim."""
