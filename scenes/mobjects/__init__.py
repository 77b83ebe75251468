"""Manim mobjects that are set in place from arrays."""
