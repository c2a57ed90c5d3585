"""Which videos to track, where their landmarks go, and which are done already."""

import hashlib
import json
import os
from dataclasses import dataclass
from importlib.metadata import version
from pathlib import Path
from typing import Any

from posebake.track import TrackError

VIDEO_EXTENSIONS = frozenset(
    {".3gp", ".avi", ".flv", ".m2ts", ".m4v", ".mkv", ".mov", ".mp4", ".mpeg", ".mpg", ".mts", ".ogv", ".webm", ".wmv"}
)
_PROGRAM = "posebake-track"
# This rises whenever the same video would give another file, so that older files are made anew.
_VERSION = 1
_MOST_HEADER_BYTES = 4096
_LAST_LINE = b"]}"


@dataclass(frozen=True)
class Job:
    """A video, and the file for its landmarks."""

    video: Path
    output: Path


def _videos_below(folder: Path) -> list[Path]:
    def refuse(error: OSError) -> None:
        raise TrackError(f"{error.filename}: cannot be read: {error.strerror}")

    found = []
    for parent, folders, names in os.walk(folder, onerror=refuse):
        folders[:] = [name for name in folders if not name.startswith(".")]
        found += [Path(parent, name) for name in names if not name.startswith(".")]
    videos = sorted(path for path in found if path.suffix.lower() in VIDEO_EXTENSIONS)
    if not videos:
        raise TrackError(f"{folder}: holds no video ({', '.join(sorted(VIDEO_EXTENSIONS))})")
    return videos


def plan(inputs: list[Path], output: Path | None, out_dir: Path | None) -> list[Job]:
    """Returns a job for each video that is named or lies below a named folder."""
    jobs: dict[str, Job] = {}
    for given in inputs:
        if not given.exists():
            raise TrackError(f"{given}: no such file")
        for video in _videos_below(given) if given.is_dir() else [given]:
            below = video.relative_to(given if given.is_dir() else given.parent)
            job = Job(video, output or (out_dir / below if out_dir else video).with_suffix(".json"))
            other = jobs.setdefault(os.path.normcase(job.output.resolve()), job)
            if other.video.resolve() != video.resolve():
                cure = "for several videos, use --out-dir" if output else "rename one, or track it alone with -o"
                raise TrackError(f"{other.video} and {video} would both be saved as {job.output}; {cure}")
    for job in jobs.values():
        if job.output.suffix.lower() != ".json":
            raise TrackError(f"{job.output}: the landmarks are JSON, so the name must end in .json")
        if job.output.exists() and not job.output.is_file():
            raise TrackError(f"{job.output}: is not a regular file")
        if job.output.resolve() == job.video.resolve():
            raise TrackError(f"{job.output}: is an input, and is not replaced")
    return list(jobs.values())


def header_for(video: Path) -> dict[str, Any]:
    """Returns what ties a file of landmarks to its video and its tracker. It has no name or path."""
    if not video.is_file():
        raise TrackError("is not a regular file")
    digest = hashlib.sha256()
    with video.open("rb") as file:
        while block := file.read(1 << 20):
            digest.update(block)
    return {
        "program": _PROGRAM,
        "version": _VERSION,
        "tracker": f"MediaPipe Holistic {version('mediapipe')}",
        "video_sha256": digest.hexdigest(),
    }


def stored_header(output: Path) -> dict[str, Any] | None:
    """Returns the header of a file that this program wrote, or None for any other file."""
    with output.open("rb") as file:
        first_line = file.readline(_MOST_HEADER_BYTES)
    try:
        header = json.loads(first_line + _LAST_LINE)
    except (ValueError, RecursionError):
        return None
    return header if isinstance(header, dict) and header.get("program") == _PROGRAM else None


def is_done(output: Path, header: dict[str, Any]) -> bool:
    """Says whether `output` is whole, and was made from the same video in the same way."""
    if not output.exists() or not header.items() <= (stored_header(output) or {}).items():
        return False
    with output.open("rb") as file:
        file.seek(-16, os.SEEK_END)
        return file.read().splitlines()[-1] == _LAST_LINE
