"""The settings of a conversion, and the steps that use them."""

import os
import warnings
from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np

from posebake import _native
from posebake._clip import Clip, Remark, remarks_of
from posebake._footage import FilePath, Footage, native_footage, utf8


class ConversionWarning(UserWarning):
    """The result may not be what you want. The text is the command line's, and `remark` has the details."""

    remark: Remark


def _warn(about: object, remarks: Iterable[Remark]) -> None:
    """Issues each warning once, at the line that called the pipeline."""
    prefix = f"{os.fspath(about)}: " if isinstance(about, str | os.PathLike) else ""
    for remark in dict.fromkeys(remarks):
        if remark.warning:
            warning = ConversionWarning(prefix + remark.text)
            warning.remark = remark
            warnings.warn(warning, stacklevel=3)


def _native_views(views: Sequence[Footage]) -> list[_native.Footage]:
    if not isinstance(views, list | tuple):
        raise TypeError(f"views must be a list with an item for each further camera, not {type(views).__name__}")
    return [native_footage(view) for view in views]


class Pipeline:
    """The settings of a conversion, and the steps that use them.

    The steps release the GIL, so threads may share a pipeline. Pipelines and clips can be pickled. A step that
    fails raises posebake.Error.
    """

    def __init__(self, preset: str = "auto") -> None:
        """Starts with the settings of the preset "auto", "raw" or "classic"."""
        self._native = _native.Pipeline.of_preset(utf8(preset))
        self._threads = 1

    def __getstate__(self) -> tuple[str, int]:
        return self.json(), self._threads

    def __setstate__(self, state: tuple[str, int]) -> None:
        self._native = _native.Pipeline.of_preset(b"auto")
        self.load_json(state[0]).use_threads(state[1])

    def set(self, key: str, value: FilePath | float | bool | np.number[Any] | np.bool_) -> "Pipeline":
        """Changes one setting, as `--set stage.key=value` does, and returns this pipeline."""
        if not isinstance(value, str | os.PathLike | int | float | np.number | np.bool_):
            raise TypeError(f"{key} takes a text, a path, a number or a bool, not {type(value).__name__}")
        text = os.fspath(value) if isinstance(value, os.PathLike) else str(value)
        self._native = self._native.with_setting(utf8(key), utf8(text))
        return self

    def load(self, file: FilePath) -> "Pipeline":
        """Applies a JSON file of settings, as `--pipeline` does, and returns this pipeline."""
        self._native = self._native.with_file(file)
        return self

    def load_json(self, text: str) -> "Pipeline":
        """Does the same for the text of such a file."""
        self._native = self._native.with_json(utf8(text))
        return self

    def use_threads(self, count: int) -> "Pipeline":
        """Sets how many threads each step uses, where 0 means one for each core. The default is 1."""
        self._native = self._native.with_threads(count)
        self._threads = count
        return self

    def json(self) -> str:
        """Returns the settings that are in force, in the form that load() reads."""
        return self._native.json()

    def _at_rate(self, fps: float | None) -> _native.Pipeline:
        return self._native if fps is None else self._native.with_setting(b"input.fps", utf8(str(fps)))

    def run(self, footage: Footage, views: Sequence[Footage] = (), *, fps: float | None = None) -> Clip:
        """Cleans up one person's motion, as `posebake convert` does.

        `footage` is a path, an array of joints, TrackedPoints, or dictionaries and lists as a tracker returns
        them. `views` lists what other cameras saw, as `--view` does, and `fps` acts as `--input-fps`.
        """
        clip = Clip(self._at_rate(fps).run(native_footage(footage), _native_views(views)))
        _warn(footage, clip.remarks)
        return clip

    def run_everyone(self, footage: Footage, views: Sequence[Footage] = (), *, fps: float | None = None) -> list[Clip]:
        """Returns a clip for each person, on one floor. The person who is seen longest comes first."""
        natives = self._at_rate(fps).run_everyone(native_footage(footage), _native_views(views))
        clips = [Clip(native) for native in natives]
        _warn(footage, [remark for clip in clips for remark in clip.remarks])
        return clips

    def run_bytes(self, contents: bytes | bytearray | memoryview, name: str = "input") -> Clip:
        """Does what run() does for the contents of a file. Messages call the file `name`."""
        clip = Clip(self._native.run_bytes(bytes(contents), utf8(name)))
        _warn(name, clip.remarks)
        return clip

    def read(self, file: FilePath) -> Clip:
        """Reads a file of any format that write() gives, without changing its motion."""
        clip = Clip(self._native.read(file))
        _warn(file, clip.remarks)
        return clip

    def write(self, clip: Clip, file: FilePath) -> tuple[Remark, ...]:
        """Writes a clip in the format of the file's extension, and returns the writer's remarks.

        The file appears whole or not at all, and never replaces one that the clip was made from.
        """
        remarks = remarks_of(self._native.write_scene([clip._native], file))
        _warn(file, remarks)
        return remarks

    def write_scene(self, clips: Iterable[Clip], file: FilePath) -> tuple[Remark, ...]:
        """Writes the clips from one call of run_everyone() into one GLB or FBX, as `--one-file` does."""
        remarks = remarks_of(self._native.write_scene([clip._native for clip in clips], file))
        _warn(file, remarks)
        return remarks

    def encode(self, clip: Clip, format: str) -> bytes:
        """Returns the bytes that write() would save. `format` is an extension without its dot, such as "bvh"."""
        encoded, rows = self._native.encode(clip._native, utf8(format))
        _warn(None, remarks_of(rows))
        return encoded

    def join(self, clips: Iterable[Clip]) -> Clip:
        """Puts two or more clips one after another, as `posebake join` does."""
        pieces = list(clips)
        joined = Clip(self._native.join([piece._native for piece in pieces]))
        known = {remark.kind for piece in pieces for remark in piece.remarks if remark.warning}
        _warn(None, [remark for remark in joined.remarks if remark.kind not in known])
        return joined

    def edit(self, clip: Clip) -> Clip:
        """Applies the settings `mirror`, `turn`, `loop` and `in_place`, which run() applies by itself."""
        edited = Clip(self._native.edit(clip._native))
        _warn(None, [remark for remark in edited.remarks if remark not in clip.remarks])
        return edited
