import csv

import av
import numpy as np
import pytest

from markovreel import render

NAMES = ["</script>", "-->", "{{x}}", "=1+1"]
TITLE = '</script><b>&amp; {{x}} --> "$a_1$" `c`'
SMALL = {"size": "640x360", "fps": 15, "duration": 12}


@pytest.fixture(scope="session")
def awkward_chain(tmp_path_factory):
    """Every state's name means something in some format."""
    path = tmp_path_factory.mktemp("input") / "links.csv"
    links = [(0, 1), (1, 2), (2, 3), (3, 0), (3, 2)]
    with path.open("w", newline="") as file:
        csv.writer(file).writerows([("from", "to"), *((NAMES[a], NAMES[b]) for a, b in links)])
    return path


@pytest.fixture(scope="session")
def clip(awkward_chain, tmp_path_factory):
    """One clip in every format."""
    folder = tmp_path_factory.mktemp("outputs")
    endings = [".mp4", ".webm", ".mov", ".gif", ".html", ".pptx", ".pdf", ".svg", ".png"]
    outputs = [*(folder / f"clip{ending}" for ending in endings), f"{folder}/week 1/"]
    return render(
        "surfer", awkward_chain, steps=40, title=TITLE, pause=True, output=outputs, **SMALL
    )


@pytest.fixture(scope="session")
def kit(clip):
    return clip.paths[-1]


@pytest.fixture(scope="session")
def drawn(clip):
    """The clip's frames before encoding, as RGB."""
    return [pixels[..., 2::-1].copy() for pixels, _ in clip.reel.frames()]


@pytest.fixture(scope="session")
def decode():
    def frames(source, pixel_format="rgb24"):
        with av.open(source) as container:
            return [frame.to_ndarray(format=pixel_format) for frame in container.decode(video=0)]

    return frames


@pytest.fixture(scope="session")
def psnr():
    def decibels(one, other):
        error = np.subtract(one, other, dtype=np.float32)
        return 10 * np.log10(255**2 / max(float(np.mean(error**2)), 1e-9))

    return decibels
