"""Two measurements that need a scene's unencoded frames. render.py runs them in a child process.

python benchmarks/encoder.py floor SCENE OPTIONS_JSON SCRATCH.mp4   seconds to encode alone
python benchmarks/encoder.py psnr SCENE OPTIONS_JSON CLIP.mp4       the worst frame's luma PSNR
"""

import json
import sys
import time
from pathlib import Path

import av
import numpy as np

from markovreel.scenes.files.mp4 import h264
from markovreel.scenes.frames.film import Film
from markovreel.scenes.registry import SCENES

LUMA_OF_BGR = np.array([0.0722, 0.7152, 0.2126], np.float32) * 219 / 255
EVERY = 13


def floor(film: Film, path: Path) -> float:
    encoder = h264(path, film.size, film.timeline.frame_rate, ())
    converted = [encoder.take(number, frame) for number, frame in enumerate(film.frames())]
    began = time.perf_counter()
    with av.open(str(path), "w") as file:
        encoder.stream = encoder.add_stream(file)
        for number, patches in enumerate(converted):
            file.mux(encoder.encode(number, patches))
        file.mux(encoder.stream.encode())
    return time.perf_counter() - began


def psnr(film: Film, path: Path) -> float:
    errors = []
    with av.open(str(path)) as file:
        pairs = zip(film.frames(), file.decode(video=0), strict=True)
        for number, ((pixels, _), frame) in enumerate(pairs):
            if number % EVERY == 0:
                luma = 16 + pixels[..., :3] @ LUMA_OF_BGR
                errors.append(np.mean((frame.to_ndarray()[: frame.height] - luma) ** 2))
    return float(10 * np.log10(255**2 / max(errors)))


if __name__ == "__main__":
    measure, scene, options, clip = sys.argv[1:]
    entry = SCENES[scene]
    view = entry.view(entry.story(entry.options.parse(json.loads(options))))
    print({"floor": floor, "psnr": psnr}[measure](Film(view), Path(clip)))
