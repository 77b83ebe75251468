"""Checks a scene's real geometry and pixels at every beat.

    python tests/audit.py [SCENE ...] [--every N] [--size WxH]

audits scenes over the presets, the cases and the generated corpus, and prints each fault.
"""

import argparse
import re
from itertools import combinations
from pathlib import Path
from types import SimpleNamespace

import numpy as np

from corpus import corpus
from markovcore.errors import InputError
from markovcore.presets import PRESETS
from markovreel.scenes.frames.painter import Painter
from markovreel.scenes.layout.box import Box
from markovreel.scenes.mobjects.axes import Axes
from markovreel.scenes.mobjects.bars import Bars
from markovreel.scenes.mobjects.ink import Label, Part
from markovreel.scenes.options.declare import declarations
from markovreel.scenes.registry import SCENES
from markovreel.scenes.style.colors import rgb

SMALLEST_TEXT = 24
TEXT_CONTRAST = 4.5
MARGIN = 40
LEAST_PLOT = 100
CHARACTERS_PER_SECOND = 17
# A few pixels of a neighbouring mark may graze the corner of a label's box.
GRAZED_SHARE = 0.03


def view_of(scene, **options):
    entry = SCENES[scene]
    return entry.view(entry.story(entry.options.parse(options)))


def takes_a_chain(scene):
    return any(declared.name == "chain" for declared in declarations(SCENES[scene].options))


def audit(view):
    """Every fault, as a sentence."""
    timeline, inks = view.story.timeline, list(view.inks())
    labels = [ink for ink in inks if isinstance(ink, Label)]
    marks = [ink for ink in inks if not isinstance(ink, Label)]
    size = round(view.frame.width), round(view.frame.height)
    backdrop = Painter(SimpleNamespace(inks=lambda: marks), size, view.theme.background, view.logo)
    faults = {}
    for index, beat in enumerate(timeline.beats):
        view.seek(timeline.key_time(index))
        backdrop.update()
        visible = [label for label in labels if label.visibility > 0.02 and label.text.strip()]
        found = [
            *_text_faults(visible, view.frame, backdrop.pixels),
            *_crushed_charts(view),
            *_stray_marks(marks, view.frame),
            *_caption_faults(beat.caption, timeline.lengths[index]),
        ]
        for fault in found:
            faults.setdefault(fault, beat.key)
    return [f"{key}: {fault}" for fault, key in faults.items()]


def _text_faults(labels, frame, pixels):
    for label in labels:
        if label.block.size < SMALLEST_TEXT:
            yield f"{label.text!r} is only {label.block.size:g} px"
        if not frame.inset(MARGIN).contains(_capitals(label)):
            yield f"{label.text!r} is outside the margins"
        elif (ratio := _contrast(label, frame, pixels)) < TEXT_CONTRAST:
            yield f"{label.text!r} has contrast {ratio:.1f}, or something is drawn across it"
        if re.search(r"\bnan\b", label.text):
            yield f"{label.text!r} is not a number"
    for (one, box), (other, other_box) in combinations([(x, _capitals(x)) for x in labels], 2):
        if box.overlaps(other_box):
            yield f"{one.text!r} overlaps {other.text!r}"


def _capitals(label):
    spare = 0.1 * label.block.size
    return label.box.inset(top=spare, bottom=spare)


def _contrast(label, frame, pixels):
    box = _capitals(label)
    rows = slice(round(frame.top - box.top), round(frame.top - box.bottom))
    columns = slice(round(box.left - frame.left), round(box.right - frame.left) + 1)
    behind = pixels[rows, columns, 2::-1][::2, ::2].reshape(-1, 3) / 255
    text = behind + label.visibility * (np.array(rgb(label.ink)) - behind)
    darker, lighter = np.sort([_luminance(behind), _luminance(text)], axis=0)
    return float(np.quantile((lighter + 0.05) / (darker + 0.05), GRAZED_SHARE))


def _luminance(colors):
    linear = np.where(colors <= 0.04045, colors / 12.92, ((colors + 0.055) / 1.055) ** 2.4)
    return linear @ [0.2126, 0.7152, 0.0722]


def _crushed_charts(part):
    if isinstance(part, Bars | Axes) and part.visibility > 0.02:
        if part.plot.width < LEAST_PLOT or part.plot.height < LEAST_PLOT / 2:
            size = f"{part.plot.width:.0f}x{part.plot.height:.0f}"
            yield f"the chart {part.title.text!r} has only {size} px"
    elif isinstance(part, Part):
        for member in part.submobjects:
            yield from _crushed_charts(member)


def _stray_marks(marks, frame):
    for mark in marks:
        if mark.visibility > 0 and len(ends := mark.outline()[:, ::3].reshape(-1, 2)):
            if not np.isfinite(ends).all():
                yield f"a {mark.ink} shape is not finite"
            elif not frame.inset(MARGIN / 2).contains(Box(*ends.min(axis=0), *ends.max(axis=0))):
                yield f"a {mark.ink} shape is outside the margins"


def _caption_faults(caption, seconds):
    if seconds < len(caption) / CHARACTERS_PER_SECOND:
        yield f"{seconds:.1f} s is too short to read {caption!r}"
    if re.search(r"\b(nan|None|inf)\b|  ", caption):
        yield f"{caption!r} is garbled"


def chains():
    """The presets, the awkward cases and the corpus, by name."""
    cases = sorted(Path(__file__).with_name("cases").glob("*.csv"))
    return {
        **{name: name for name in PRESETS},
        **{path.name: path for path in cases},
        **{chain.name: chain for chain in corpus()},
    }


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("scenes", nargs="*", help="by default, all that take a chain")
    parser.add_argument("--every", type=int, default=1, help="take every Nth chain")
    parser.add_argument("--size", default="1920x1080")
    arguments = parser.parse_args()
    clean = faulty = refused = 0
    for scene in arguments.scenes or filter(takes_a_chain, SCENES):
        for number, (name, chain) in enumerate(list(chains().items())[:: arguments.every]):
            theme = ("dark", "light")[number % 2]
            try:
                faults = audit(view_of(scene, chain=chain, theme=theme, size=arguments.size))
            except InputError as error:
                print(f"{scene} {name} refused: {error}")
                refused += 1
                continue
            except Exception as error:
                faults = [f"CRASH {error!r}"]
            for fault in faults[:4]:
                print(f"{scene} {name} ({theme}) {fault}", flush=True)
            clean, faulty = clean + (not faults), faulty + bool(faults)
    print(f"{clean} clean, {faulty} with faults, {refused} refused")
    return bool(faulty)


if __name__ == "__main__":
    raise SystemExit(main())
