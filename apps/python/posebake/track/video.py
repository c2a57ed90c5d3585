"""A video's frames as a player shows them: upright, with square pixels, each at its own time."""

import struct
from collections.abc import Iterator
from dataclasses import dataclass
from fractions import Fraction
from typing import BinaryIO

import av
import numpy as np
from numpy.typing import NDArray

from posebake.track import TrackError

# A playlist or a reference in a container must not make FFmpeg open any other file or address.
_NO_OTHER_SOURCES = {"protocol_whitelist": "none"}
# The rate of a raw stream that has neither timestamps nor a rate.
_USUAL_FPS = 30
# The sound of a whole file may outlast its picture by this much.
_END_MARGIN_S = 1.0


@dataclass(frozen=True)
class Frame:
    """One picture, as rows of RGB pixels, and its time in seconds after the first."""

    time_s: float
    pixels: NDArray[np.uint8]


def _upright(frame: av.VideoFrame, pixel_shape: Fraction) -> NDArray[np.uint8]:
    """Applies the display matrix, in which a phone stores how it was held."""
    picture = frame.reformat(width=round(frame.width * pixel_shape), format="rgb24")
    pixels = np.asarray(picture.to_ndarray(), np.uint8)
    matrix = frame.side_data.get("DISPLAYMATRIX")
    if matrix is not None:
        x_to_x, x_to_y, _, y_to_x, y_to_y = struct.unpack_from("=5i", bytes(matrix))
        across, down = x_to_x, y_to_y
        if abs(x_to_y) > abs(x_to_x):
            pixels, across, down = pixels.swapaxes(0, 1), y_to_x, x_to_y
        pixels = pixels[:: -1 if down < 0 else 1, :: -1 if across < 0 else 1]
    return np.ascontiguousarray(pixels)


class Video:
    """An open video. Once its frames have been read, `faults` says what was wrong with them."""

    def __init__(self, file: BinaryIO) -> None:
        try:
            self._container = av.open(file, "r", options=_NO_OTHER_SOURCES, metadata_errors="ignore")
        except av.FFmpegError as error:
            raise TrackError(f"is no video, or is damaged: {error.strerror}") from error
        stream = self._container.streams.best("video")
        if not isinstance(stream, av.VideoStream) or stream.codec_context is None:
            self.close()
            raise TrackError("has no picture that can be decoded")
        self._stream = stream
        self.faults: list[str] = []

    def close(self) -> None:
        """Frees the decoder."""
        self._container.close()

    @property
    def seconds(self) -> float:
        """The length that the file states, or 0."""
        if self._stream.duration and self._stream.time_base:
            return float(self._stream.duration * self._stream.time_base)
        return (self._container.duration or 0) / av.time_base

    def frames(self) -> Iterator[Frame]:
        """Yields the frames in the order in which they are shown."""
        step_s = float(1 / (self._stream.guessed_rate or _USUAL_FPS))
        pixel_shape = self._stream.sample_aspect_ratio or Fraction(1)
        start_s = None
        time_s = -step_s
        for frame in self._decoded():
            if frame.pts is not None and start_s is None:
                start_s = frame.time - (time_s + step_s)
            time_s = time_s + step_s if frame.pts is None or start_s is None else frame.time - start_s
            yield Frame(time_s, _upright(frame, pixel_shape))
        if time_s + step_s + _END_MARGIN_S < self.seconds:
            self.faults.append(f"its picture ends after {time_s + step_s:.1f} of {self.seconds:.1f} s")

    def _decoded(self) -> Iterator[av.VideoFrame]:
        damaged = 0
        for packet in self._container.demux(self._stream):
            try:
                yield from self._stream.decode(packet)
            except av.InvalidDataError:  # noqa: PERF203 - One bad packet must not stop the others.
                damaged += 1
        if damaged:
            self.faults.append(f"{damaged} of its frames could not be decoded")
