"""The largest inputs accepted. Anything past them is refused before work starts."""

MAX_FILE_BYTES = 1_000_000_000
MAX_STATES = 5_000_000
MAX_LINKS = 50_000_000
MAX_STEPS = 1_000_000
MAX_WALKERS = 100_000
MAX_WALKER_STEPS = 500_000_000
"""Walkers times steps in one simulation."""
MAX_TABLE_CELLS = 50_000_000
"""Numbers in one result, such as states times recurrent classes."""
MAX_SQUARES = 1_000
MAX_MOVES = 100
