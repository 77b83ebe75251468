"""The largest inputs accepted. Anything past them is refused before work starts."""

MAX_FILE_BYTES = 1_000_000_000
MAX_STATES = 5_000_000
MAX_LINKS = 50_000_000
MAX_STEPS = 1_000_000
MAX_WALKERS = 100_000
