"""How options are declared and checked, and those that every scene shares."""
