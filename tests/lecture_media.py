"""Making and reading sound and video for the tests, with PyAV alone."""

import wave

import av
import numpy as np

RATE = 48_000


def tone(seconds, amplitude=0.1, rate=RATE):
    return amplitude * np.sin(2 * np.pi * 997 * np.arange(round(seconds * rate)) / rate)


def write_wav(path, samples, rate=RATE):
    with wave.open(str(path), "wb") as file:
        file.setparams((1, 2, rate, 0, "NONE", ""))
        file.writeframes((samples * 32767).astype("<i2").tobytes())


def write_video(path, images, rate, sound=None, rotation=0):
    with av.open(str(path), "w") as container:
        video = container.add_stream("libx264", rate, {"crf": "5"})
        video.codec_context.height, video.codec_context.width = images[0].shape[:2]
        if rotation:
            video.set_display_rotation(rotation)
        audio = sound is not None and container.add_stream("aac", 44_100, layout="mono")
        for image in images:
            container.mux(video.encode(av.VideoFrame.from_ndarray(image, "rgb24")))
        container.mux(video.encode())
        if audio:
            frame = av.AudioFrame.from_ndarray(sound[None].astype("f"), "fltp", "mono")
            frame.sample_rate, frame.pts = 44_100, 0
            container.mux(audio.encode(frame) + audio.encode())


def pictures(path):
    with av.open(str(path)) as container:
        frames = container.decode(video=0)
        return np.array([frame.to_ndarray(format="rgb24") for frame in frames]).astype(int)


def packets(path):
    with av.open(str(path)) as container:
        return [bytes(packet) for packet in container.demux(video=0) if packet.size]


def chapters(path):
    with av.open(str(path)) as container:
        found = container.chapters()
    return [(c["metadata"]["title"], float(c["start"] * c["time_base"])) for c in found]


def subtitles(path):
    with av.open(str(path)) as container:
        lines = container.demux(container.streams.subtitles[0])
        return {bytes(p)[2:].decode(): float(p.pts * p.time_base) for p in lines if p.size > 2}


def onsets(path):
    """The times at which sound begins after a quarter of a second of silence."""
    times, last = [], -1.0
    with av.open(str(path)) as container:
        for frame in container.decode(audio=0):
            loud = frame.time + np.flatnonzero(abs(frame.to_ndarray()[0]) > 0.05) / frame.rate
            if len(loud):
                times += [loud[0]] * int(loud[0] - last > 0.25)
                last = loud[-1]
    return times
