"""posebake-track, with the real MediaPipe."""

import json
import shutil
import signal
import subprocess
import sys
from contextlib import closing
from fractions import Fraction
from pathlib import Path

import numpy as np
import pytest

import posebake
from footage import FRAMES, pictures, save
from posebake.track import TrackError
from posebake.track.command import main
from posebake.track.video import Video
from support import CLEAN_DANCE, command, files, needs_mediapipe

pytestmark = pytest.mark.filterwarnings("ignore::posebake.ConversionWarning")


@pytest.fixture
def track(capfd):
    def run(*words: str, status: int = 0) -> str:
        result = main(words)
        out, err = capfd.readouterr()
        assert (result, out) == (status, ""), err
        assert all(line.startswith("posebake-track: ") for line in err.splitlines())
        return err

    return run


def decoded(path: str):
    with open(path, "rb") as file, closing(Video(file)) as video:
        return list(video.frames()), video.faults


def limb_angles(clip: posebake.Clip) -> np.ndarray:
    """The directions of the limbs' bones in the picture, as complex numbers of length 1."""
    ends = [f"{side}{end}" for side in ("Left", "Right") for end in ("LowerArm", "Hand", "LowerLeg", "Foot")]
    bones = [clip.names.index(name) for name in ends]
    along = clip.positions[:, bones] - clip.positions[:, [clip.bones[bone].parent for bone in bones]]
    return np.exp(1j * np.arctan2(along[..., 1], along[..., 0]))


@needs_mediapipe
def test_a_phones_video_gives_the_dance_that_it_shows(track):
    kept = [frame for frame in range(FRAMES) if frame not in (7, 15, 16)]
    times_ms = [round(frame * 1000 / 30) + frame % 3 for frame in kept]
    save("踊り.mp4", [np.rot90(pictures()[frame]) for frame in kept], times_ms, degrees=-90)
    assert f"a body in {len(kept)}" in track("踊り.mp4", "-o", "dance.json")

    saved = json.loads(Path("dance.json").read_text())
    assert (saved["height"], saved["width"], 3) == pictures()[0].shape
    assert [frame["timestamp_ms"] for frame in saved["frames"]] == times_ms
    clip = posebake.Pipeline().run("dance.json")
    assert clip.frame_count / clip.fps == pytest.approx(1, abs=0.04)
    truth = posebake.Pipeline().set("input.frames", f"0:{FRAMES - 1}").run(CLEAN_DANCE)
    at = np.minimum(np.rint(np.arange(FRAMES) * clip.fps / 30).astype(int), clip.frame_count - 1)
    errors_deg = np.abs(np.angle(limb_angles(clip)[at] / limb_angles(truth), deg=True))
    assert np.median(errors_deg) < 10


@needs_mediapipe
def test_the_face_and_the_hands_are_saved(track):
    save("dance.mkv", pictures())
    track("dance.mkv", "-q")
    shapes = {
        (part.removeprefix("left_").removeprefix("right_"), np.shape(points))
        for frame in json.loads(Path("dance.json").read_text())["frames"]
        for part, points in frame.items()
    }
    assert shapes == {
        ("timestamp_ms", ()),
        ("pose_landmarks", (33, 4)),
        ("pose_world_landmarks", (33, 4)),
        ("hand_landmarks", (21, 3)),
        ("face_landmarks", (478, 3)),
    }


@needs_mediapipe
def test_mediapipes_own_results_can_be_run():
    holistic = pytest.importorskip("mediapipe.python.solutions.holistic")
    with holistic.Holistic() as tracker:
        results = [tracker.process(np.ascontiguousarray(picture)) for picture in pictures()[:6]]
    clip = posebake.Pipeline().run(results)
    assert clip.frame_count == 6
    assert (clip.positions[:, clip.names.index("Head"), 1] > 1).all()


@pytest.mark.parametrize("hflip", [False, True])
@pytest.mark.parametrize("quarters", range(4))
def test_frames_come_as_a_player_shows_them(quarters, hflip):
    shown = pictures()[0]
    save("a.mp4", [np.rot90(shown[:, ::-1] if hflip else shown, -quarters)], degrees=90 * quarters, hflip=hflip)
    (frame,), _ = decoded("a.mp4")
    assert np.abs(frame.pixels.astype(int) - shown).mean() < 3


def test_narrow_pixels_are_made_square():
    save("a.mp4", [pictures()[0][:, ::2]], pixel_shape=Fraction(2))
    assert decoded("a.mp4")[0][0].pixels.shape == pictures()[0].shape


def test_a_video_that_is_cut_short_says_so():
    save("a.mkv", pictures() * 4)
    assert decoded("a.mkv")[1] == []
    whole = Path("a.mkv").read_bytes()
    Path("a.mkv").write_bytes(whole[: len(whole) // 3])
    assert "of 4.0 s" in decoded("a.mkv")[1][0]


def test_a_playlist_opens_no_other_file():
    save("other.avi", pictures()[:2])
    Path("list.mp4").write_text("ffconcat version 1.0\nfile other.avi\n")
    with pytest.raises(TrackError, match="is no video"):
        decoded("list.mp4")


@needs_mediapipe
def test_a_folder_is_tracked_once_and_a_bad_video_stops_no_other(track):
    save("in/a.mp4", pictures()[:2])
    save("in/more/b.MOV", pictures()[:2])
    save("in/empty room.mp4", [np.zeros((64, 64, 3), np.uint8)] * 2)
    Path("in/broken.mp4").write_text("This is no video.")
    Path("in/._a.mp4").write_text("macOS leaves such files.")
    said = track("in", "--out-dir", "out", status=1)
    assert "error: in/broken.mp4: is no video" in said
    assert "error: in/empty room.mp4: nobody was found in its 2 frames" in said
    assert [name for name in files() if name.startswith("out")] == ["out/a.json", "out/more/b.json"]

    words = ("in/a.mp4", "--out-dir", "out")
    assert "up to date" in track(*words)
    assert "2 frames" in track(*words, "--force")
    Path("out/a.json").write_text(Path("out/a.json").read_text()[:-20])
    assert "2 frames" in track(*words)
    save("in/a.mp4", pictures()[:3])
    assert "3 frames" in track(*words)


@needs_mediapipe
def test_nothing_is_lost(track):
    save("a.mp4", pictures()[:2])
    shutil.copy("a.mp4", "a.mov")
    Path("bad.mp4").write_text("This is no video.")
    Path("a.json").write_text("{}")
    assert "another program's file" in track("a.mp4", status=2)
    assert "is no video" in track("bad.mp4", "-o", "a.json", status=2)
    assert "would both be saved as a.json" in track("a.mp4", "a.mov", status=2)
    assert "use --out-dir" in track("a.mp4", "bad.mp4", "-o", "b.json", status=2)
    assert "must end in .json" in track("a.mp4", "-o", "a.mov", status=2)
    assert "is an input" in track("a.json", "--force", status=2)
    assert "there is no folder" in track("a.mp4", "-o", "none/a.json", status=2)
    assert "none.mp4: no such file" in track("none.mp4", status=2)
    assert Path("a.json").read_text() == "{}"
    assert files() == ["a.json", "a.mov", "a.mp4", "bad.mp4"]


@needs_mediapipe
@pytest.mark.parametrize(("stop", "status"), [(signal.SIGTERM, 130), (signal.SIGKILL, -signal.SIGKILL)])
def test_a_stopped_run_leaves_nothing(stop, status):
    save("a.mp4", pictures() * 10)
    with subprocess.Popen([sys.executable, "-m", "posebake.track", "a.mp4"], stderr=subprocess.PIPE) as process:
        assert b"tracking" in process.stderr.readline()
        process.send_signal(stop)
        assert process.wait() == status
    assert files() == ["a.mp4"]


def test_without_the_extra_it_says_how_to_get_it():
    Path("a.mp4").touch()
    program = "import runpy, sys; sys.modules['av'] = None; runpy.run_module('posebake.track')"
    done = subprocess.run([sys.executable, "-c", program, "a.mp4"], capture_output=True, text=True, check=False)
    assert done.returncode == 2
    assert 'pip install "./apps/python[video]"' in done.stderr


@pytest.mark.parametrize("extension", ["mp4", "mov", "mkv", "avi", "ts", "m2ts", "wmv", "flv", "mpg"])
def test_convert_says_what_to_do_with_a_video(extension):
    codec = {"flv": "flv", "mpg": "mpeg1video"}.get(extension, "mpeg4")
    save(f"my dance.{extension}", pictures()[:2], codec=codec)
    said = command("convert -o a.bvh", f"my dance.{extension}", status=2).stderr
    assert f"my dance.{extension}: is a video" in said
    assert said.endswith(
        f'pip install "./apps/python[video]" && posebake-track "my dance.{extension}" -o "my dance.json" && '
        'posebake convert "my dance.json" --avatar me.vrm -o "my dance.vrma"\n'
    )
