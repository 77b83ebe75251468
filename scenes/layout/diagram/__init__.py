"""The geometry of a transition diagram. `arrange.py` is the way in."""
