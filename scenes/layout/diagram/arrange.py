"""From a chain and a box to a drawing: the best figure that fits, with detail dropped as needed."""

from dataclasses import dataclass
from itertools import dropwhile

import numpy as np

from markovreel.scenes.layout.diagram.appraisal import awkwardness, tangle
from markovreel.scenes.layout.diagram.brief import MOST_COMPARED, Brief
from markovreel.scenes.layout.diagram.candidates import Candidate, candidates
from markovreel.scenes.layout.diagram.drawing import Drawing
from markovreel.scenes.layout.diagram.figure import Attempt, cramped, spread
from markovreel.scenes.layout.diagram.overview import overview
from markovreel.scenes.layout.diagram.routing import RoadStyle, road_styles
from markovreel.scenes.layout.diagram.sizes import Sizes, ladder

_MOST_LABELLED, _MOST_ROUTED = 50, 76
_AREA_PER_LABEL = 8500
# Work is counted in links routed and never in seconds, so that every machine draws the same.
_WORK_TO_IMPROVE, _WORK_TO_SUCCEED = 500, 2000
_WORK_TO_START = 50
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
    room_for = brief.box.width * brief.box.height / _AREA_PER_LABEL
    if brief.probabilities and links <= min(_MOST_LABELLED, room_for):
        drawing = _best(brief, prospects, labelled=True)
    if drawing is None and links <= _MOST_ROUTED:
        drawing = _best(brief, prospects, labelled=False)
    return drawing or overview(brief, prospects[0].candidate)


def _prospect(candidate: Candidate, rungs: list[Sizes]) -> _Prospect:
    brief = rungs[0].brief
    roomy = list(dropwhile(lambda sizes: cramped(spread(candidate, sizes), sizes), rungs))
    sizes = roomy[0] if roomy else rungs[-1]
    spots = spread(candidate, sizes).centres
    standing = candidate.handicap + awkwardness(brief.skeleton, spots, brief.box)
    return _Prospect(candidate, roomy, standing, tangle(brief.skeleton, spots, 1.7 * sizes.radius))


@dataclass(frozen=True, eq=False)
class _Trial:
    prospect: _Prospect
    sizes: Sizes
    style: RoadStyle

    @property
    def standing(self) -> float:
        return self.prospect.standing + self.sizes.handicap + self.style.handicap


def _best(brief: Brief, prospects: list[_Prospect], *, labelled: bool) -> Drawing | None:
    """Try the most promising first, and stop when the rest are unlikely to do better."""
    styles = road_styles(brief.skeleton)
    hopes = {
        (trial := _Trial(prospect, sizes, style)): trial.standing + prospect.tangle
        for prospect in prospects
        for sizes in prospect.rungs
        for style in styles
    }
    best, lowest, work = None, np.inf, 0
    while hopes and work < (_WORK_TO_SUCCEED if best is None else _WORK_TO_IMPROVE):
        trial = min(hopes, key=hopes.__getitem__)
        if hopes.pop(trial) >= lowest - 0.2:
            break
        work += _WORK_TO_START + len(brief.links)
        prospect = trial.prospect
        figure = Attempt(prospect.candidate, trial.sizes, trial.style, labelled=labelled).figure()
        if figure is None:
            continue
        cost = trial.standing + prospect.tangle / 2 + figure.blemish
        if not figure.faults and cost < lowest:
            best, lowest = figure.drawing, cost
        setback = min(figure.faults, 6) * (1 + prospect.tangle / 10)
        for other in hopes:
            if other.prospect is prospect:
                # Trouble is likely to recur at a similar size, above all in the same style.
                relief = 1 + 3 * max(other.sizes.handicap - trial.sizes.handicap, 0)
                hopes[other] += setback / relief / (1 + (other.style != trial.style))
    return best
