"""A finished motion, and the plain data that describes it."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from posebake import _native

Vector: TypeAlias = tuple[float, float, float]


@dataclass(frozen=True)
class Bone:
    """A bone of the skeleton at rest, under its name in Unity's Humanoid set."""

    name: str
    parent: int
    """The parent's index, which is lower than the bone's own. It is -1 for Hips."""
    offset_m: Vector
    """From the parent's joint to this bone's joint."""
    tip_m: Vector
    """From the joint to the far end, for a head, a hand, a toe or the last bone of a finger."""


@dataclass(frozen=True)
class Contact:
    """A stretch of the clip's frames, both ends included, in which a bone's joint stays in one place."""

    bone: str
    first_frame: int
    last_frame: int
    position_m: Vector
    ground_m: float
    """The height of what it rests on: 0 for the floor, and more for a stair or a chair."""


@dataclass(frozen=True)
class Remark:
    """Something that posebake guessed or repaired. The command line's reports list these as `notes`."""

    stage: str
    kind: str
    """This stays the same between releases, so programs should test it rather than the text."""
    text: str
    count: int
    spans: tuple[tuple[int, int], ...]
    """The first and the last frame of each stretch. The input's first frame is 0."""
    warning: bool


def remarks_of(rows: "Sequence[_native.RemarkRow]") -> tuple[Remark, ...]:
    return tuple(
        Remark(stage, kind, text, count, tuple((first, last) for first, last in spans), warning)
        for stage, kind, text, count, spans, warning in rows
    )


def _vector(numbers: Sequence[float]) -> Vector:
    x, y, z = numbers
    return x, y, z


def _restored(saved: bytes) -> "Clip":
    return Clip(_native.Clip.from_bytes(saved))


class Clip:
    """One person's motion, as a pipeline gives it. It never changes, so its arrays are read-only."""

    def __init__(self, native: _native.Clip) -> None:
        self._native = native

    def __repr__(self) -> str:
        return f"<posebake.Clip of person {self.person}: {self.frame_count} frames at {self.fps:.5g} fps>"

    def __reduce__(self) -> tuple[Callable[[bytes], "Clip"], tuple[bytes]]:
        return _restored, (self._native.to_bytes(),)

    def _by_frame(self, numbers: NDArray[np.float32], *shape: int) -> NDArray[np.float32]:
        numbers.flags.writeable = False
        return numbers.reshape(self.frame_count, *shape)

    @property
    def frame_count(self) -> int:
        """The number of frames."""
        return self._native.frame_count()

    @property
    def fps(self) -> float:
        """The frames in each second."""
        return self._native.fps()

    @property
    def person(self) -> str:
        """The id that the input gives this person."""
        return self._native.person()

    @cached_property
    def bones(self) -> tuple[Bone, ...]:
        """The skeleton, with each bone after its parent."""
        rows = self._native.bones()
        return tuple(Bone(name, parent, _vector(offset), _vector(tip)) for name, parent, offset, tip in rows)

    @cached_property
    def names(self) -> tuple[str, ...]:
        """The bones' names, in the order of the arrays."""
        return tuple(bone.name for bone in self.bones)

    @cached_property
    def positions(self) -> NDArray[np.float32]:
        """Each bone's joint in world space, with the shape (frames, bones, 3)."""
        return self._by_frame(self._native.positions(), len(self.bones), 3)

    @cached_property
    def rotations(self) -> NDArray[np.float32]:
        """Quaternions as x, y, z, w, relative to the parent, with the shape (frames, bones, 4)."""
        return self._by_frame(self._native.rotations(), len(self.bones), 4)

    @cached_property
    def expression_names(self) -> tuple[str, ...]:
        """The input's names for the face's expressions. There are none if it had no face."""
        return tuple(self._native.expression_names())

    @cached_property
    def expressions(self) -> NDArray[np.float32]:
        """Weights, where 0 is at rest and 1 is full, with the shape (frames, expressions)."""
        return self._by_frame(self._native.expressions(), len(self.expression_names))

    @cached_property
    def gaze(self) -> NDArray[np.float32] | None:
        """The turn of the eyes against the head, with the shape (frames, 4), if the input had one."""
        numbers = self._native.gaze()
        return self._by_frame(numbers, 4) if numbers.size else None

    @cached_property
    def contacts(self) -> tuple[Contact, ...]:
        """When and where the feet and other parts rest."""
        rows = self._native.contacts()
        return tuple(Contact(bone, first, last, _vector(place), ground) for bone, first, last, place, ground in rows)

    @cached_property
    def remarks(self) -> tuple[Remark, ...]:
        """What was guessed and repaired while the clip was made."""
        return remarks_of(self._native.remarks())


@dataclass(frozen=True)
class Deviation:
    """The largest difference between two clips, with the bone and the expected clip's frame where it occurs."""

    value: float
    bone: str
    frame: int


@dataclass(frozen=True)
class Comparison:
    """The result of compare(). It is true if the clips are the same."""

    same: bool
    reasons: tuple[str, ...]
    same_skeleton: bool
    angle_deg: Deviation
    distance_mm: Deviation

    def __bool__(self) -> bool:
        return self.same


def compare(expected: Clip, actual: Clip, max_angle_deg: float = 0.5, max_distance_mm: float = 2) -> Comparison:
    """Compares each bone's rotation and position in world space, as `posebake diff` does."""
    same, reasons, same_skeleton, angle, distance = _native.compare(
        expected._native, actual._native, max_angle_deg, max_distance_mm
    )
    return Comparison(same, tuple(reasons), same_skeleton, Deviation(*angle), Deviation(*distance))
