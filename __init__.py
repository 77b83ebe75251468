"""One command turns a Markov chain into a captioned lecture video."""
