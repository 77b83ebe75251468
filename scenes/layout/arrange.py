"""From a chain and a box to a drawing."""

import numpy as np

from markovreel.scenes.layout.arcs import Arcs
from markovreel.scenes.layout.brief import Brief
from markovreel.scenes.layout.drawing import Drawing, Tag
from markovreel.scenes.layout.nodes import Nodes
from markovreel.scenes.layout.plane import compass


def arrange(brief: Brief) -> Drawing:
    chain, box = brief.chain, brief.box
    n, s, t = len(chain), chain.sources[:6000], chain.targets[:6000]
    ring = min(box.width, box.height) * 0.33
    radius = min(48, ring * 0.4, ring * 2 / n)
    ways = compass(n)
    nodes = Nodes(complex(*box.centre) + ring * ways, np.full(n, radius * (1 + 1j)))
    arrows = nodes.trim(Arcs.between(nodes.centres[s], nodes.centres[t] + 1e-3, -0.5), s, t)
    loop = s[s == t]
    rims = (nodes[loop].rim(ways[loop] * np.exp(turn)) for turn in (0.4j, -0.4j))
    arrows = arrows.replaced(s == t, Arcs.between(*rims, -4.6))
    names = {i: Tag(brief.name(i, 30), nodes.centres[i]) for i in range(n * (radius > 20))}
    spots = arrows.at(0.5) + 30j * arrows.heading(0.5)
    count = len(s) * (brief.probabilities and len(s) < 40)
    labels = {i: Tag(brief.probability(i, 26), spots[i]) for i in range(count)}
    ones = np.ones(len(s))
    faint = ones / 3 if len(s) > 80 else None
    return Drawing(nodes, np.arange(len(s)), arrows, 3 * ones, 18 * ones, names, labels, faint)
