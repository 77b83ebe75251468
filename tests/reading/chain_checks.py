from markovcore.reading import read_chain


def links_of(chain):
    pairs = zip(chain.sources, chain.targets, chain.probabilities, strict=True)
    return {(chain.states[a], chain.states[b]): round(float(p), 12) for a, b, p in pairs}


def read_links(source, **options):
    return links_of(read_chain(source, **options).chain)


def notes_of(source, **options):
    return " ".join(read_chain(source, **options).notes)


def two_states(a="a", b="b"):
    """The chain that most tests spell in one way or another."""
    return {(a, a): 0.9, (a, b): 0.1, (b, a): 0.25, (b, b): 0.75}
