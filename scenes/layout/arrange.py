"""From a chain and a box to a drawing: the best figure that fits, with detail dropped as needed."""

from dataclasses import dataclass

import numpy as np

from markovreel.scenes.layout.appraisal import awkwardness, tangle
from markovreel.scenes.layout.brief import Brief
from markovreel.scenes.layout.candidates import MOST_COMPARED, Candidate, candidates
from markovreel.scenes.layout.drawing import Drawing
from markovreel.scenes.layout.figure import Attempt, cramped, spread
from markovreel.scenes.layout.overview import overview
from markovreel.scenes.layout.sizes import Sizes, ladder

_MOST_LABELLED, _MOST_ROUTED = 64, 90
_WIDE_BOW, _NARROW_BOW = 0.62, 0.12
# Work is counted in links routed and never in seconds, so that every machine draws the same.
_WORK_TO_IMPROVE, _WORK_TO_SUCCEED = 170, 900
_NO_FIT = 8.0


@dataclass(frozen=True, eq=False)
class _Prospect:
    candidate: Candidate
    rungs: list[Sizes]
    """The sizes at which its nodes have room, largest first."""
    standing: float
    """The part of its cost that routing cannot change."""
    tangle: float

    @property
    def promise(self) -> float:
        return self.standing + self.tangle + (self.rungs[0].handicap if self.rungs else _NO_FIT)


def arrange(brief: Brief) -> Drawing:
    options, links = candidates(brief), len(brief.chain.targets)
    if len(brief.chain) > MOST_COMPARED:
        return overview(brief, min(options, key=lambda option: option.misfit(brief.aspect)))
    rungs = ladder(brief)
    prospects = sorted((_prospect(option, rungs) for option in options), key=lambda p: p.promise)
    drawing = None
    if brief.probabilities and links <= _MOST_LABELLED:
        drawing = _best(brief, prospects, labelled=True)
    if drawing is None and links <= _MOST_ROUTED:
        drawing = _best(brief, prospects, labelled=False)
    return drawing or overview(brief, prospects[0].candidate)


def _prospect(candidate: Candidate, rungs: list[Sizes]) -> _Prospect:
    brief = rungs[0].brief
    while not (roomy := not cramped(nodes := spread(candidate, rungs[0]), rungs[0])) and rungs[1:]:
        rungs = rungs[1:]
    standing = candidate.handicap + awkwardness(brief.skeleton, nodes.centres, brief.box)
    knots = tangle(brief.skeleton, nodes.centres, 1.7 * rungs[0].radius)
    return _Prospect(candidate, rungs if roomy else [], standing, knots)


def _best(brief: Brief, prospects: list[_Prospect], *, labelled: bool) -> Drawing | None:
    """Try the most promising first, and stop when the rest cannot do better."""
    bows = [_WIDE_BOW, _NARROW_BOW] if (brief.skeleton.lanes == 2).any() else [_WIDE_BOW]
    queue = [
        (prospect.standing + prospect.tangle + sizes.handicap + 0.5 * narrow, prospect, sizes, bow)
        for prospect in prospects
        for sizes in prospect.rungs
        for narrow, bow in enumerate(bows)
    ]
    best, lowest, work = None, np.inf, 0
    setbacks = dict.fromkeys(prospects, 0.0)
    while queue and work < (_WORK_TO_SUCCEED if best is None else _WORK_TO_IMPROVE):
        entry = min(queue, key=lambda entry: entry[0] + setbacks[entry[1]])
        hope, prospect, sizes, bow = entry
        if hope + setbacks[prospect] >= lowest - 0.2:
            break
        queue.remove(entry)
        work += 20 + len(brief.links)
        figure = Attempt(prospect.candidate, sizes, labelled=labelled, bow=bow).figure()
        if figure is None or figure.faults:
            # Many faults will not be cured by one size less.
            limit = sizes.handicap + (0 if figure is None else 0.3 * (figure.faults - 1))
            queue = [
                other
                for other in queue
                if other[1] is not prospect
                or other[2] is prospect.rungs[-1]
                or other[2].handicap > limit
                or (figure is not None and other[2] is sizes)
            ]
            continue
        cost = hope - prospect.tangle / 2 + figure.blemish
        setbacks[prospect] = max(0.0, cost - hope) / 2
        if cost < lowest:
            best, lowest = figure.drawing, cost
    return best
