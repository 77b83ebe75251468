"""A lecturer's own video, brought to the lecture's size, frame rate and loudness."""

from collections.abc import Iterable, Iterator
from itertools import chain, takewhile
from pathlib import Path
from typing import Any

import av
import numpy as np
from PIL import Image

from markovcore.errors import InputError
from markovreel.scenes.files.reel import Audio, Frame
from markovreel.scenes.frames.paths import design_matrix
from markovreel.scenes.layout.box import Box
from markovreel.scenes.layout.curves import rounded
from markovreel.scenes.lecture.footage import VideoStory
from markovreel.scenes.lecture.pixels import Pixels, context_on, fill, pixels_of
from markovreel.scenes.narration import SAMPLE_RATE
from markovreel.scenes.narration.sound import levelled, mono, open_media, silence
from markovreel.scenes.style.typeset import typeset

# Containers round their timestamps, often to milliseconds.
_ROUNDING = 1.1e-3


def footage_frames(story: VideoStory) -> Iterator[Frame]:
    """A beat that narration has stretched holds its last frame."""
    options, timeline = story.options, story.timeline
    starts = options.from_ + np.cumsum([0, *(beat.seconds for beat in timeline.beats)])
    moments = [timeline.at(timeline.frame_time(n)) for n in range(timeline.frame_count)]
    times = (
        min(
            starts[m.index] + m.time - timeline.starts[m.index], starts[m.index + 1] - 2 * _ROUNDING
        )
        for m in moments
    )
    shown: tuple[av.VideoFrame, str] | None = None
    for now, frame in zip(moments, _frames_at(story, times), strict=True):
        caption = "" if options.no_captions else now.beat.caption
        if changed := shown != (frame, caption):
            shown, pixels = (frame, caption), _fitted(frame, story)
            if caption:
                _draw_caption(pixels, caption, story)
        yield pixels, [(0, 0, *options.pixels)] if changed else []


def footage_sound(story: VideoStory) -> Audio:
    with open_media(Path(story.options.video)) as container:
        begin = _seek(container, story.options.from_)
        end = begin + story.timeline.duration
        frames = takewhile(lambda frame: frame.time < end, _decoded(container, audio=0))
        if (first := next(frames, None)) is None:
            return Audio(silence(0), SAMPLE_RATE)
        late = first.time - begin
        samples = mono(chain([first], frames))[max(0, round(-late * SAMPLE_RATE)) :]
    return Audio(levelled(np.concatenate([silence(max(0, late)), samples])), SAMPLE_RATE)


def _seek(container: av.container.InputContainer, seconds: float) -> float:
    """Go to the keyframe before that much of the picture, and return the file's time for it."""
    stream = container.streams.video[0]
    begin = seconds + float((stream.start_time or 0) * (stream.time_base or 0))
    if seconds > 1:
        container.seek(int((begin - 1) * av.time_base))
    return begin


def _decoded(container: av.container.InputContainer, **stream: int) -> Iterator[Any]:
    try:
        frames: Iterator[Any] = container.decode(**stream)
        yield from (frame for frame in frames if frame.pts is not None)
    except av.FFmpegError as error:
        raise InputError(f"video: {container.name} is damaged: {error.strerror}.") from None


def _frames_at(story: VideoStory, times: Iterable[float]) -> Iterator[av.VideoFrame]:
    with open_media(Path(story.options.video)) as container:
        container.streams.video[0].codec_context.thread_type = "AUTO"
        origin = _seek(container, story.options.from_) - story.options.from_
        frames = _decoded(container, video=0)
        if (current := next(frames, None)) is None:
            raise InputError(f"video: {container.name} has no frames that can be read.")
        following = next(frames, None)
        for time in times:
            while following is not None and following.time <= origin + time + _ROUNDING:
                current, following = following, next(frames, None)
            yield current


def _fitted(frame: av.VideoFrame, story: VideoStory) -> Pixels:
    """Upright, undistorted and as large as fits, on the theme's background."""
    size, turns = story.options.pixels, round(frame.rotation / 90) % 4
    across, down = size[::-1] if turns % 2 else size
    true_width = frame.width * story.pixel_shape
    scale = min(across / true_width, down / frame.height)
    width, height = (max(1, round(side * scale)) for side in (true_width, frame.height))
    rgba = frame.to_ndarray(width=width, height=height, format="rgba", interpolation="BICUBIC")
    picture = Image.fromarray(rgba).rotate(90 * turns, expand=True)
    canvas = Image.new("RGB", size, story.theme.background)
    corner = (size[0] - picture.width) // 2, (size[1] - picture.height) // 2
    canvas.paste(picture, corner, picture)
    return pixels_of(canvas)


def _draw_caption(pixels: Pixels, caption: str, story: VideoStory) -> None:
    theme, size = story.theme, story.options.pixels
    frame = Box.frame(*size)
    block = typeset(caption, 38, family=theme.font, width=frame.width - 180, max_lines=8)
    at = 0, frame.bottom + 60 + block.height / 2
    context = context_on(pixels)
    context.set_matrix(design_matrix(*size))
    plate = rounded(Box.around(at, block.width, block.height).inset(-18), 14)
    fill(context, theme.background, plate)
    fill(context, theme.text, block.curves() + at)
