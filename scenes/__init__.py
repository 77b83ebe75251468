"""From options to a story, a Manim scene, frames and files."""
