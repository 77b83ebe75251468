"""Where things go: panels and diagram geometry. Nothing here imports Manim."""
