"""The command line of posebake-track."""

import argparse
import importlib
import os
import signal
import sys
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import TextIO

from posebake import __version__
from posebake.track import TrackError
from posebake.track.plan import Job, header_for, is_done, plan, stored_header

_DONE, _SOME_FAILED, _FAILED, _INTERRUPTED = 0, 1, 2, 130
_SECONDS_BETWEEN_UPDATES = 0.2
_SECONDS_BETWEEN_LOG_LINES = 30.0


class _Console:
    """Messages, and progress that rewrites its line on a terminal and adds a line now and then to a log."""

    def __init__(self, stream: TextIO, *, quiet: bool) -> None:
        self._stream = stream
        self._quiet = quiet
        self._shown_width = 0
        self._started = self._shown_at = time.monotonic()

    def warn(self, text: str) -> None:
        printable = "".join("?" if character < " " else character for character in text)
        erase = f"\r{'':{self._shown_width}}\r" if self._shown_width else ""
        print(f"{erase}posebake-track: {printable}", file=self._stream, flush=True)
        self._shown_width = 0

    def tell(self, text: str) -> None:
        if not self._quiet:
            self.warn(text)

    def start(self, text: str) -> None:
        self._started = self._shown_at = time.monotonic()
        self.tell(text)

    def progress(self, done_s: float, whole_s: float) -> None:
        now, is_terminal = time.monotonic(), self._stream.isatty()
        pause = _SECONDS_BETWEEN_UPDATES if is_terminal else _SECONDS_BETWEEN_LOG_LINES
        if self._quiet or now - self._shown_at < pause:
            return
        self._shown_at = now
        text = f"{done_s:.1f} s of video"
        if 0 < done_s <= whole_s:
            left_s = (now - self._started) * (whole_s - done_s) / done_s
            text = f"{done_s / whole_s:.0%} of {whole_s:.1f} s, about {left_s:.0f} s to go"
        if is_terminal:
            print(f"\r{text:{self._shown_width}}", end="", file=self._stream, flush=True)
            self._shown_width = len(text)
        else:
            self.tell(text)


@contextmanager
def _own_standard_error() -> Iterator[TextIO]:
    """Yields standard error, and meanwhile discards what others write to it. MediaPipe has no other switch."""
    with open(os.dup(2), "w", encoding=sys.stderr.encoding, errors="replace") as own, open(os.devnull, "w") as nothing:
        os.dup2(nothing.fileno(), 2)
        try:
            yield own
        finally:
            os.dup2(own.fileno(), 2)


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="posebake-track",
        description="Save the body, hands and face that MediaPipe sees in videos, for posebake convert.",
        epilog="example: posebake-track dance.mp4 -o dance.json",
    )
    parser.add_argument("videos", nargs="+", type=Path, metavar="VIDEO", help="a video, or a folder of videos")
    place = parser.add_mutually_exclusive_group()
    place.add_argument("-o", "--output", type=Path, metavar="FILE", help="the file for one video (default: NAME.json)")
    place.add_argument("--out-dir", type=Path, metavar="FOLDER", help="the folder for the files (default: the video's)")
    parser.add_argument("--force", action="store_true", help="track again what is done, and replace any other file")
    parser.add_argument("-q", "--quiet", action="store_true", help="print only warnings and errors")
    parser.add_argument("--version", action="version", version=f"%(prog)s {__version__}")
    return parser


def _load_tracker() -> None:
    try:
        importlib.import_module("posebake.track.landmarks")
    except ImportError as error:
        if "libGL" in str(error) or "libg" in str(error):
            raise TrackError(f"{error}; on Debian and Ubuntu, install libgl1 and libglib2.0-0") from error
        raise TrackError(
            f"{error}; tracking needs Python 3.10 to 3.12 and the extra `video`: in a checkout of posebake, "
            'run: pip install "./apps/python[video]"'
        ) from error


def _run(job: Job, label: str, options: argparse.Namespace, console: _Console) -> None:
    from posebake.track.landmarks import track  # noqa: PLC0415 - It exists only with the extra.

    header = header_for(job.video)
    if not options.force and is_done(job.output, header):
        console.tell(f"{label}: {job.output} is up to date")
        return
    if not options.force and not options.output and job.output.exists() and not stored_header(job.output):
        raise TrackError(f"{job.output} is another program's file; name it with -o or add --force to replace it")
    if options.out_dir:
        job.output.parent.mkdir(parents=True, exist_ok=True)
    if not job.output.parent.is_dir():
        raise TrackError(f"{job.output} cannot be written: there is no folder {job.output.parent}")
    console.start(f"{label}: tracking")
    found = track(job.video, job.output.resolve(), header, console.progress)
    console.tell(
        f"{label} ({found.width}x{found.height}, {found.frames} frames) -> {job.output}: "
        f"a body in {found.bodies}, a hand in {found.hands}, a face in {found.faces}"
    )
    for fault in found.faults:
        console.warn(f"warning: {job.video}: {fault}")


def _run_all(options: argparse.Namespace, console: _Console) -> int:
    jobs = plan(options.videos, options.output, options.out_dir)
    _load_tracker()
    failures = 0
    for number, job in enumerate(jobs, 1):
        try:
            _run(job, f"[{number}/{len(jobs)}] {job.video}" if len(jobs) > 1 else str(job.video), options, console)
        except (TrackError, OSError) as error:  # noqa: PERF203 - One bad video must not stop the others.
            console.warn(f"error: {job.video}: {error}")
            failures += 1
    return _DONE if failures == 0 else _SOME_FAILED if len(jobs) > 1 else _FAILED


def main(words: Sequence[str] | None = None) -> int:
    """Runs the command, and returns its exit status."""
    options = _parser().parse_args(words)
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    with _own_standard_error() as stream:
        console = _Console(stream, quiet=options.quiet)
        try:
            return _run_all(options, console)
        except (TrackError, OSError) as error:
            console.warn(f"error: {error}")
            return _FAILED
        except KeyboardInterrupt:
            console.warn("interrupted; the same command goes on with the videos that are not done")
            return _INTERRUPTED
