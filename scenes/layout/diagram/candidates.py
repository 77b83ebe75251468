"""The arrangements worth trying for a chain, chosen by its structure and the box's shape."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from math import comb

import numpy as np

from markovcore.chain import Ints
from markovcore.graph import members_by_label
from markovreel.scenes.layout.box import Box
from markovreel.scenes.layout.diagram import layers, patterns
from markovreel.scenes.layout.diagram.brief import MOST_COMPARED, Brief
from markovreel.scenes.layout.diagram.polish import polished
from markovreel.scenes.layout.diagram.seating import seat
from markovreel.scenes.layout.diagram.skeleton import Skeleton
from markovreel.scenes.layout.diagram.springs import evened, round_pins, spacing, springs
from markovreel.scenes.layout.plane import Spots, compass, extent, middle, stretched

_MOST_SEATED = 14
_MOST_ON_A_RING = 150
_LONGEST_CYCLE = 600
_MOST_GROUPS = 12
_MOST_POLISHED = 100


@dataclass(frozen=True, eq=False)
class Candidate:
    spots: Spots
    """Where the states go, in any units."""
    handicap: float = 0.0
    """How much less natural it is than the best imaginable, in units of one crossing."""
    give: float = 2.5
    """How many times more it may be stretched one way than the other."""
    free_form: bool = False
    """Whether states can be nudged without spoiling a pattern."""
    parents: Ints | None = None
    """The tree that it shows."""

    @cached_property
    def unit(self) -> float:
        """The least distance between two states."""
        return float(spacing(self.spots).min()) if len(self.spots) > 1 else 1.0

    def misfit(self, aspect: float) -> float:
        """How far its shape is from that of a box."""
        size = extent(self.spots) + self.unit * (1 + 1j)
        return abs(float(np.log(size.real / size.imag / aspect)))

    def transposed(self, handicap: float = 0.1) -> "Candidate":
        """With rows as columns."""
        return replace(self, spots=-1j * self.spots.conj(), handicap=self.handicap + handicap)

    def fitted(self, box: Box, margins: complex, longest: float = np.inf) -> Spots:
        """Centred in `box`, with these margins, and no side stretched beyond `longest` a unit."""
        size = extent(self.spots)
        across = max(box.width - 2 * margins.real, 1) / max(size.real, 1e-9)
        up = max(box.height - 2 * margins.imag, 1) / max(size.imag, 1e-9)
        across, up = min(across, up * self.give, longest), min(up, across * self.give, longest)
        return complex(*box.centre) + stretched(self.spots - middle(self.spots), across, up)


def candidates(brief: Brief) -> list[Candidate]:
    pins = brief.pins
    if len(pins) == len(brief.chain):
        return [Candidate(_parted(np.array([pins[state] for state in range(len(pins))])), give=1)]
    makers = {
        "auto": _by_structure,
        "line": _lines,
        "ring": _rings,
        "layers": _layered,
        "spring": _sprung,
        "grid": _grids,
    }
    found = [
        replace(candidate, spots=stretched(candidate.spots, brief.elongation, 1))
        for candidate in makers[brief.placement.layout](brief)
    ]
    return [_pinned(brief, candidate, pins) for candidate in found] if pins else found


def _by_structure(brief: Brief) -> Iterator[Candidate]:
    skeleton, count = brief.skeleton, len(brief.chain)
    if skeleton.is_path:
        yield from _lines(brief)
    elif skeleton.is_cycle and count > 3:
        yield from _rings(brief) if count <= _LONGEST_CYCLE else _lines(brief)
    elif count > 4 and len(skeleton.lanes) > (0.85 if count < 8 else 0.75) * comb(count, 2):
        yield from _rings(brief)
    elif count > 8 and skeleton.is_tree and skeleton.degrees.max() == count - 1:
        order = np.argsort(skeleton.degrees, kind="stable")
        yield Candidate(patterns.in_order(patterns.wheel(count), order), give=1.3)
    elif skeleton.parents is not None:
        yield from _layered(brief)
        if skeleton.is_tree and 6 < count <= _MOST_SEATED:
            yield from (replace(c, handicap=c.handicap + 3) for c in _grids(brief))
    elif count <= _MOST_SEATED:
        for maker in (_rings, _wheels, _grids, _layered, _grouped):
            yield from maker(brief)
        if count <= 7:
            yield from (replace(c, handicap=c.handicap + 2.4) for c in _lines(brief))
        if count > 6:
            yield from _sprung(brief)
    else:
        yield from _large(brief)


def _large(brief: Brief) -> Iterator[Candidate]:
    skeleton, count = brief.skeleton, len(brief.chain)
    classes = skeleton.classes.max() + 1
    dense = len(skeleton.lanes) > count**2 / 5
    if count <= _MOST_ON_A_RING and (dense or skeleton.is_circular):
        yield from _rings(brief)
    elif classes == count and len(skeleton.components) == 1 and _has_squat_layers(skeleton):
        yield from _layered(brief)
        if count <= MOST_COMPARED:
            yield from _sprung(brief)
    elif np.bincount(skeleton.classes).max() < 0.7 * count and (groups := list(_grouped(brief))):
        yield from groups
    else:
        yield from _sprung(brief)


def _has_squat_layers(skeleton: Skeleton) -> bool:
    rows = layers.drainage(skeleton, skeleton.classes)
    return max(len(rows), *map(len, rows)) ** 2 <= 9 * skeleton.size


def _lines(brief: Brief) -> Iterator[Candidate]:
    count, order = len(brief.chain), brief.skeleton.order
    if count <= MOST_COMPARED:
        line = Candidate(patterns.in_order(patterns.grid(count, count), order), -2.8, give=1)
        yield line
        yield line.transposed(3.0)
    if count < 3 or (brief.placement.layout == "line" and count <= 5):
        return
    if count <= 16:
        arch = patterns.arch(count, max(brief.aspect, 2 if count < 6 else 1.2))
        yield Candidate(patterns.in_order(arch, order), 0.3, give=1.25)
    if count > 3:
        shapes = (1, 0.5, 2) if count <= MOST_COMPARED else (1,)
        for columns in sorted({patterns.columns_for(count, brief.aspect * k) for k in shapes}):
            ragged = -count % columns / columns
            yield Candidate(patterns.in_order(patterns.snake(count, columns), order), 0.5 + ragged)


def _rings(brief: Brief) -> Iterator[Candidate]:
    skeleton, count = brief.skeleton, len(brief.chain)
    limit = 1.0 if count < 7 else 2.2
    seats = patterns.ring(count, float(np.clip(brief.aspect, 1 / limit, limit)))
    as_given = patterns.in_order(seats, skeleton.order)
    ring = Candidate(as_given, give=1.7 if count < 7 else 1.15)
    if not skeleton.is_cycle and brief.placement.layout == "ring":
        ring = replace(ring, spots=seats)
    elif not skeleton.is_cycle and count <= _MOST_SEATED:
        ring = replace(ring, spots=seat(skeleton, seats))
    yield ring
    if count in (3, 5, 6):
        yield replace(ring, spots=ring.spots * 1j, handicap=0.0 if count == 6 else 0.8)
    if count == 4:
        yield replace(ring, spots=ring.spots * (1 - 1j), handicap=0.1)
    if skeleton.is_cycle and 4 < count <= MOST_COMPARED:
        top = np.linspace(0, 1, (count + 1) // 2)
        track = np.append(top, np.linspace(1, 0, count // 2) - 1j / len(top))
        yield Candidate(patterns.in_order(track, skeleton.order), 1.5)


def _wheels(brief: Brief) -> Iterator[Candidate]:
    count = len(brief.chain)
    for hubs, suits in ((1, 4 <= count <= 10), (2, 7 <= count <= 10), (3, count >= 9)):
        if suits:
            yield Candidate(seat(brief.skeleton, patterns.wheel(count, hubs)), hubs / 10, give=1.8)


def _grids(brief: Brief) -> Iterator[Candidate]:
    count = len(brief.chain)
    columns = patterns.columns_for(count, brief.aspect)
    if count > _MOST_SEATED or (brief.placement.layout == "grid" and brief.skeleton.is_path):
        maker = patterns.snake if brief.skeleton.is_path else patterns.grid
        yield Candidate(patterns.in_order(maker(count, columns), brief.skeleton.order))
        return
    lines = -(-count // columns)
    shapes = [[columns] * lines]
    if brief.placement.layout != "grid":
        if count <= 4:
            return
        shapes = shapes * (count > 5) + _brickwork(count, lines)
    for shape in shapes:
        spots = seat(brief.skeleton, patterns.rows(shape))
        yield Candidate(spots, 0.2 + 0.1 * min(sum(shape) - count, 3))


def _brickwork(count: int, lines: int) -> list[list[int]]:
    """The tightest patterns of rows that are alternately long and short."""
    shapes = [
        [width + (row + odd) % 2 for row in range(height)]
        for height in range(max(lines, 2), lines + 1 + (count > 5))
        for odd in (0, 1)
        for width in range(1, count)
    ]
    roomy = sorted((shape for shape in shapes if sum(shape) >= count), key=sum)
    return roomy[: 1 if count <= 6 else 3]


def _layered(brief: Brief) -> Iterator[Candidate]:
    skeleton, room = brief.skeleton, complex(brief.box.width, brief.box.height)
    if skeleton.parents is not None:
        found = Candidate(layers.tree(skeleton.parents, room), give=6, parents=skeleton.parents)
    elif skeleton.classes.max() + 1 == skeleton.size:
        found = Candidate(layers.in_rows(layers.drainage(skeleton, skeleton.classes)), -2.0, give=4)
        if 4 < skeleton.size <= _MOST_SEATED:
            for aspect, turn in ((brief.aspect, False), (1 / brief.aspect, True)):
                spots = polished(skeleton, found.spots, aspect, in_rows=True)
                tidied = Candidate(spots, -0.7)
                yield tidied.transposed() if turn else tidied
    else:
        found = Candidate(layers.in_rows(layers.steps_from(skeleton, brief.chain.start)), 0.5)
    yield found
    if skeleton.size <= MOST_COMPARED:
        yield found.transposed(0.1 if found.parents is None else 1)


def _grouped(brief: Brief) -> Iterator[Candidate]:
    """Each class arranged by itself; or, if there are very many, each island."""
    skeleton = brief.skeleton
    groups = skeleton.classes
    if groups.max() >= _MOST_GROUPS:
        groups = np.zeros(skeleton.size, int)
        for number, part in enumerate(skeleton.components):
            groups[part] = number
    if groups.max() == 0 or (groups.max() + 1 == skeleton.size and len(skeleton.lanes)):
        return
    parts = [skeleton.among(members) for members in members_by_label(groups)]
    sprung = iter(springs([(part, 1) for part in parts if not _suits_ring(part)]))
    blocks = [_on_ring(part) if _suits_ring(part) else evened(next(sprung)) for part in parts]
    rows = layers.drainage(skeleton, groups)
    for aspect, turn in ((brief.aspect, False), (1 / brief.aspect, True)):
        shelved = rows if len(rows) > 1 else layers.shelves(blocks, aspect)
        found = Candidate(layers.pack(skeleton, groups, blocks, shelved), -1.0, give=1.8)
        yield found.transposed() if turn else found


def _suits_ring(part: Skeleton) -> bool:
    return part.size <= 7 or (part.size <= 24 and (part.is_cycle or part.is_circular))


def _on_ring(part: Skeleton) -> Spots:
    seats = patterns.ring(part.size)
    return seat(part, seats) if 3 < part.size <= 7 else patterns.in_order(seats, part.order)


def _sprung(brief: Brief) -> Iterator[Candidate]:
    skeleton = brief.skeleton
    if skeleton.size < 3:
        yield from _lines(brief)
        return
    seeds = range(1, 1 + (4 if skeleton.size <= _MOST_SEATED else 2 if skeleton.size <= 24 else 1))
    for spots in springs([(skeleton, seed) for seed in seeds]):
        upright = spots if brief.aspect >= 1 else Candidate(spots).transposed().spots
        spread = evened(upright, brief.aspect)
        if skeleton.size <= MOST_COMPARED and len(skeleton.lanes) <= _MOST_POLISHED:
            yield Candidate(polished(skeleton, spread, brief.aspect), 0.8, free_form=True)
        if skeleton.size > _MOST_SEATED:
            yield Candidate(spread, 1.0, free_form=True)


def _pinned(brief: Brief, candidate: Candidate, pins: Mapping[int, complex]) -> Candidate:
    """Turn and scale an arrangement to lie closest to the pins, then obey them."""
    states, wanted = list(pins), np.array(list(pins.values()))
    own = candidate.spots - candidate.spots[states].mean()
    spread = (np.abs(own[states]) ** 2).sum()
    turn = own[states].conj() @ (wanted - wanted.mean()) / (spread or 1)
    size = abs(extent(wanted)) / (abs(extent(own)) or 1)
    spots = wanted.mean() + own * (turn if abs(turn) > size / 4 else size or 1)
    spots[states] = wanted
    if brief.placement.layout in ("auto", "spring") and 1 < len(pins) < len(spots) < 500:
        spots = round_pins(brief.skeleton, _parted(spots), pins)
    return Candidate(_parted(spots), candidate.handicap, give=1)


def _parted(spots: Spots) -> Spots:
    """States on the very same spot are set in a small ring round it."""
    places, which, counts = np.unique(spots, return_inverse=True, return_counts=True)
    parted = spots.copy()
    for place in np.flatnonzero(counts > 1):
        reach = spacing(places)[place] / 3 if len(places) > 1 else 1
        parted[which == place] += reach * compass(counts[place])
    return parted
