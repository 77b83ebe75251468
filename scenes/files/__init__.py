"""Frames and stories to the files that the user asked for."""
