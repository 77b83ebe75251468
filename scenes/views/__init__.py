"""The Manim scenes: each places mobjects and sets them for one moment of its story."""
