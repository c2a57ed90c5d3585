"""Runs MediaPipe Holistic on a video, and writes its landmarks as JSON with a frame on each line."""

import json
import math
import os
import shutil
import tempfile
from collections.abc import Callable
from contextlib import closing
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import av
from mediapipe.python.solutions.holistic import Holistic

from posebake.track import TrackError
from posebake.track.video import Frame, Video

_BODY_PARTS = ("pose_landmarks", "pose_world_landmarks")
_OTHER_PARTS = ("left_hand_landmarks", "right_hand_landmarks", "face_landmarks")
# The last place is a hundredth of a millimetre, or a twenty-fifth of a pixel of 4K video.
_DECIMALS = 5
# Two sizes of picture have one shape if their ratios differ by no more than rounding to even sizes explains.
_SHAPE_TOLERANCE = 0.02


@dataclass
class Tracked:
    """What a video turned out to hold."""

    width: int = 0
    height: int = 0
    frames: int = 0
    bodies: int = 0
    hands: int = 0
    faces: int = 0
    faults: list[str] = field(default_factory=list)

    def add(self, frame: Frame, record: dict[str, Any]) -> None:
        """Counts a frame, and what was found in it."""
        height, width, _ = frame.pixels.shape
        if self.frames == 0:
            self.width, self.height = width, height
        if not math.isclose(width / height, self.width / self.height, rel_tol=_SHAPE_TOLERANCE):
            raise TrackError(
                f"its picture changes from {self.width}x{self.height} to {width}x{height} "
                f"at {frame.time_s:.2f} s; cut the video there"
            )
        self.frames += 1
        self.bodies += "pose_landmarks" in record
        self.hands += "left_hand_landmarks" in record or "right_hand_landmarks" in record
        self.faces += "face_landmarks" in record


def _record(tracker: Holistic, frame: Frame) -> dict[str, Any]:
    result = tracker.process(frame.pixels)
    record: dict[str, Any] = {"timestamp_ms": round(1000 * frame.time_s, 3)}
    for part in _BODY_PARTS + _OTHER_PARTS:
        if found := getattr(result, part):
            keys = ("x", "y", "z", "visibility") if part in _BODY_PARTS else ("x", "y", "z")
            record[part] = [[round(getattr(point, key), _DECIMALS) for key in keys] for point in found.landmark]
    return record


def _track(video: Video, emit: Callable[[str], object], show: Callable[[float, float], None]) -> Tracked:
    tracked = Tracked(faults=video.faults)
    # The wheel carries the model of complexity 1, and would download the others. MediaPipe's own smoothing
    # lags, and assumes 30 frames a second.
    with Holistic(model_complexity=1, smooth_landmarks=False, refine_face_landmarks=True) as tracker:
        for frame in video.frames():
            record = _record(tracker, frame)
            emit((",\n" if tracked.frames else "") + json.dumps(record, separators=(",", ":")))
            tracked.add(frame, record)
            show(frame.time_s, video.seconds)
    if tracked.bodies == 0:
        raise TrackError(f"nobody was found in its {tracked.frames} frames")
    return tracked


def track(video: Path, output: Path, header: dict[str, Any], show: Callable[[float, float], None]) -> Tracked:
    """Writes `output` whole or not at all. `show` hears how many seconds are done, and of how many."""
    # The frames wait in a file without a name, so that a killed run leaves nothing behind.
    with tempfile.TemporaryFile("w+", encoding="ascii", newline="", dir=output.parent) as frames:
        try:
            with video.open("rb") as file, closing(Video(file)) as opened:
                tracked = _track(opened, frames.write, show)
        except av.FFmpegError as error:
            raise TrackError(f"is damaged: {error.strerror}") from error

        draft = output.with_name(f".posebake-track-{os.getpid()}.part")
        try:
            with draft.open("w", encoding="ascii", newline="") as out:
                start = json.dumps(header | {"width": tracked.width, "height": tracked.height})
                out.write(start.removesuffix("}") + ', "frames": [\n')
                frames.seek(0)
                shutil.copyfileobj(frames, out)
                out.write("\n]}\n")
                out.flush()
                os.fsync(out.fileno())
            if output.exists():
                shutil.copymode(output, draft)
            draft.replace(output)
        finally:
            draft.unlink(missing_ok=True)
    return tracked
