"""What the tests share. The program posebake is on the PATH."""

import os
import shlex
import subprocess
from importlib.util import find_spec
from pathlib import Path

import numpy as np
import pytest

ROOT = Path(__file__).resolve().parents[2]
DANCE = ROOT / "data/samples/dance.txt"
CLEAN_DANCE = ROOT / "data/samples/dance-clean.txt"
KINECT = ROOT / "data/samples/kinect.json"

needs_mediapipe = pytest.mark.skipif(find_spec("mediapipe") is None, reason="MediaPipe needs Python 3.12 or older")


def command(line: str, *paths: object, status: int = 0) -> subprocess.CompletedProcess[str]:
    """Runs posebake with the words of `line`, and then `paths`."""
    words = ["posebake", *shlex.split(line), *map(str, paths)]
    done = subprocess.run(words, capture_output=True, text=True, check=False)
    assert done.returncode == status, done.stderr
    return done


def joints(file: Path = CLEAN_DANCE, frames: int = 120) -> np.ndarray:
    """The start of a pos.txt, with the shape (frames, 17, 3)."""
    rows = [line.replace(",", " ").split() for line in file.read_text().splitlines()[:frames]]
    return np.array(rows, np.float32).reshape(len(rows), 17, 4)[..., 1:]


def turned(xyzw: np.ndarray, vectors: np.ndarray) -> np.ndarray:
    twice = 2 * np.cross(xyzw[..., :3], vectors)
    return vectors + xyzw[..., 3:] * twice + np.cross(xyzw[..., :3], twice)


def forward_kinematics(hips: np.ndarray, rotations: np.ndarray, parents, offsets) -> np.ndarray:
    """Each joint's position, from nothing but what the manual says of the arrays."""
    places = []
    for bone, offset in enumerate(offsets):
        place, above = np.zeros_like(hips) + (offset if bone else 0), parents[bone]
        while above >= 0:
            place = turned(rotations[:, above], place) + (offsets[above] if above else np.zeros(3))
            above = parents[above]
        places.append(hips + place)
    return np.stack(places, 1)


def files() -> list[str]:
    """Every file below the current folder, hidden ones too."""
    return sorted(os.path.relpath(Path(folder, name)) for folder, _, names in os.walk(".") for name in names)
