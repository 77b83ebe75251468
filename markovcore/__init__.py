"""The mathematics of finite Markov chains, and readers for them."""
