"""From what trackers return in Python to the plain data that the library takes."""

import dataclasses
import os
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from types import SimpleNamespace
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

from posebake import _native

# The library's limit for JSON. It also ends a list that holds itself.
_MOST_LEVELS = 64
_INT64 = range(-(2**63), 2**63)


@dataclass(frozen=True, eq=False)
class TrackedPoints:
    """One person's joints, with what else is known of them. Their order, unit and axes are detected."""

    xyz: ArrayLike
    """The shape is (frames, joints, 3). A joint is missing if it has a NaN or lies exactly at the origin."""
    fps: float = 30
    """This counts only without `times_s`."""
    times_s: ArrayLike | None = None
    """The time of each frame."""
    confidence: ArrayLike | None = None
    """From 0 to 1, with the shape (frames, joints)."""
    joint_names: Sequence[str] | None = None


FilePath: TypeAlias = str | os.PathLike[str]
Footage: TypeAlias = FilePath | TrackedPoints | ArrayLike | Mapping[Any, object] | Sequence[object]
"""What one camera saw: a file, an array of joints, or dictionaries and lists as a tracker returns them."""


def utf8(text: str) -> bytes:
    return text.encode("utf-8", "surrogateescape")


def _array(value: Any) -> NDArray[Any]:
    if hasattr(value, "detach"):
        # PyTorch hands over no tensor that is on a GPU, has a gradient or is of its own 16-bit type.
        value = value.detach().cpu()
        value = value.float() if value.is_floating_point() and value.element_size() < 4 else value
    if isinstance(value, np.ma.MaskedArray):
        return np.where(value.mask, np.float32("nan"), np.asarray(value))
    return np.asarray(value)


def _members(value: Any) -> Mapping[Any, object] | None:
    if isinstance(value, Mapping):
        return value
    if hasattr(value, "_fields"):
        # This is a named tuple, or the class of one, which MediaPipe's `solutions` return with the results in it.
        return {name: getattr(value, name) for name in value._fields}
    if dataclasses.is_dataclass(value):
        return {field.name: getattr(value, field.name) for field in dataclasses.fields(value)}
    if hasattr(value, "ListFields"):
        return {field.name: item for field, item in value.ListFields()}
    return vars(value) if isinstance(value, SimpleNamespace) else None


def _plain_array(array: NDArray[Any], levels: int) -> object:
    if array.dtype.names:
        return {utf8(name): _plain(array[name], levels) for name in array.dtype.names}
    if array.ndim == 0 or array.dtype.kind not in "fiub" or array.dtype == np.uint64:
        return _plain(array.tolist(), levels)
    if array.dtype.kind != "f":
        return np.ascontiguousarray(array, np.int64)
    return np.ascontiguousarray(array, np.float32 if array.itemsize <= 4 else np.float64)


def _plain(value: Any, levels: int = 0) -> object:
    """Returns None, a bool, a number, bytes for a text, an array, or a list or a dictionary of these."""
    if value is None or type(value) in (float, bool):
        return value
    if levels == _MOST_LEVELS:
        raise _native.Error(f"the tracked data: is nested more deeply than the limit of {_MOST_LEVELS} levels")
    if isinstance(value, int):
        return int(value) if int(value) in _INT64 else utf8(str(value))
    if isinstance(value, str | bytes):
        return utf8(value) if isinstance(value, str) else bytes(value)
    if (members := _members(value)) is not None:
        if members.keys() == {"landmark"}:
            return _plain(members["landmark"], levels + 1)  # MediaPipe wraps each of its lists so.
        return {utf8(str(name)): _plain(item, levels + 1) for name, item in members.items()}
    if isinstance(value, float | np.floating):
        return float(value)
    if hasattr(value, "__array__"):
        return _plain_array(_array(value), levels + 1)
    if isinstance(value, Sequence):
        return [_plain(item, levels + 1) for item in value]
    return None


def _points(points: TrackedPoints) -> _native.Footage:
    def numbers(name: str, shape: tuple[int, ...]) -> NDArray[Any]:
        given = getattr(points, name)
        array = np.empty(0) if given is None else _array(given)
        if given is not None and array.shape != shape:
            raise _native.Error(f"the tracked points: {name} has the shape {array.shape}, and needs {shape}")
        return array

    xyz = np.ascontiguousarray(_array(points.xyz), np.float32)
    if xyz.shape[2:] != (3,):
        raise _native.Error(f"the tracked points: xyz has the shape {xyz.shape}, and needs (frames, joints, 3)")
    return _native.Footage.of_points(
        xyz.shape[1],
        xyz,
        [] if points.joint_names is None else [utf8(name) for name in points.joint_names],
        np.ascontiguousarray(numbers("confidence", xyz.shape[:2]), np.float32),
        np.ascontiguousarray(numbers("times_s", xyz.shape[:1]), np.float64),
        float(points.fps),
    )


def native_footage(footage: Footage) -> _native.Footage:
    if isinstance(footage, str | os.PathLike):
        return _native.Footage.of_file(footage)
    if isinstance(footage, TrackedPoints):
        return _points(footage)
    if isinstance(footage, bytes | bytearray | memoryview):
        raise TypeError("for the contents of a file, use run_bytes")
    plain = _plain(footage)
    if not isinstance(plain, np.ndarray | list | dict):
        raise TypeError(f"expected a path, an array, a dictionary or a list, not {type(footage).__name__}")
    return _native.Footage.of_data(plain)
