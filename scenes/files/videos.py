"""Every video format that is wanted, from one pass over the frames."""

from collections.abc import Collection
from pathlib import Path
from typing import Any

from tqdm import tqdm

from markovreel.scenes.files.alpha import with_backdrop
from markovreel.scenes.files.encoding import Encoder, encode_all
from markovreel.scenes.files.mp4 import h264
from markovreel.scenes.files.mux import write_video
from markovreel.scenes.files.reel import Reel
from markovreel.scenes.options.common import OutputOptions


def write_videos(reel: Reel, options: OutputOptions, suffixes: Collection[str], stem: Path) -> None:
    """Write `stem` with each of `suffixes`: .mp4, .mov, .webm and .gif."""
    size, rate, clear = reel.size, reel.frame_rate, options.transparent
    silent = stem.with_name("picture").with_suffix
    encoders: list[Encoder[Any]] = []
    pictures = {suffix: [silent(suffix)] for suffix in suffixes if suffix != ".gif"}
    # MOV cannot hold VP9, and editors read H.264, so an opaque one shares the MP4's picture.
    if shared := {".mp4", ".mp4" if clear else ".mov"} & set(suffixes):
        pictures |= dict.fromkeys(shared, list(reel.segments) or [silent(".mp4")])
        if not reel.segments:
            encoders.append(h264(silent(".mp4"), size, rate, reel.cuts))
    if ".mov" in suffixes and clear:
        from markovreel.scenes.files.animation import Animation

        encoders.append(Animation(silent(".mov"), size, rate))
    if ".webm" in suffixes:
        from markovreel.scenes.files.webm import vp9

        encoders.append(vp9(silent(".webm"), size, rate, clear))
    if ".gif" in suffixes:
        from markovreel.scenes.files.gif import Gif

        encoders.append(Gif(stem.with_suffix(".gif"), reel, *options.gif_limits))
    if encoders:
        _encode(reel, encoders)
    for suffix, sources in pictures.items():
        write_video(reel, sources, stem.with_suffix(suffix))


def _encode(reel: Reel, encoders: list[Encoder[Any]]) -> None:
    kinds = {encoder.transparent for encoder in encoders}
    with tqdm(
        reel.frames(True in kinds), "Drawing", reel.frame_count, False, disable=None
    ) as frames:
        if len(kinds) > 1:
            encode_all(with_backdrop(frames, reel.size, reel.theme.background), encoders)
        else:
            encode_all(((frame, frame) for frame in frames), encoders)
