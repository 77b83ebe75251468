"""Files, inline text and Python objects to chains."""
