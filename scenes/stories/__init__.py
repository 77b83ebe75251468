"""Each scene's options, numbers and sentences. Nothing here imports Manim."""
