"""Videos of the project's own mannequin. Usage: footage.py VIDEO"""

import sys
import tempfile
from collections.abc import Sequence
from fractions import Fraction
from functools import cache
from pathlib import Path

import av
import numpy as np
from PIL import Image, ImageSequence

from support import CLEAN_DANCE, command

FRAMES = 30


@cache
def pictures() -> list[np.ndarray]:
    """The first second of the clean sample, as `posebake preview` draws it."""
    with tempfile.TemporaryDirectory() as folder:
        gif = Path(folder, "dance.gif")
        command(f"preview --frames 0:{FRAMES - 1} --overlay none -o", gif, CLEAN_DANCE)
        with Image.open(gif) as image:
            frames = [np.array(frame.convert("RGB")) for frame in ImageSequence.Iterator(image)]
    assert len(frames) == FRAMES
    return [frame[: len(frame) // 2 * 2, : frame.shape[1] // 2 * 2] for frame in frames]


def save(
    path: Path | str,
    frames: Sequence[np.ndarray],
    times_ms: Sequence[int] | None = None,
    *,
    codec: str = "mpeg4",
    pixel_shape: Fraction = Fraction(1),
    **display: object,
) -> None:
    """`display` has the arguments of PyAV's set_display_rotation."""
    Path(path).parent.mkdir(parents=True, exist_ok=True)
    with av.open(str(path), "w") as container:
        stream = container.add_stream(codec, rate=30)
        stream.height, stream.width, _ = frames[0].shape
        stream.bit_rate = 8_000_000
        stream.codec_context.sample_aspect_ratio = pixel_shape
        if times_ms:
            stream.time_base = stream.codec_context.time_base = Fraction(1, 1000)
        if display:
            stream.set_display_rotation(**display)
        for index, pixels in enumerate(frames):
            frame = av.VideoFrame.from_ndarray(np.ascontiguousarray(pixels), format="rgb24")
            frame.pts = times_ms[index] if times_ms else index
            container.mux(stream.encode(frame))
        container.mux(stream.encode())


if __name__ == "__main__":
    save(sys.argv[1], pictures())
