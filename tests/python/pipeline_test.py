"""The package gives the command line's results, in Python's manner."""

import ast
import copy
import json
import multiprocessing
import os
import pickle
import threading
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pytest

import posebake
from posebake import _native
from support import DANCE, KINECT, command, files, forward_kinematics, joints

pytestmark = pytest.mark.filterwarnings("error")
FORMATS = ("bvh", "vmd", "vmc", "vrma", "glb", "fbx", "npz", "csv")


def bvh_of(footage, *views, **options) -> bytes:
    pipeline = posebake.Pipeline()
    return pipeline.encode(pipeline.run(footage, views, **options), "bvh")


def converted(line: str) -> bytes:
    command(f"convert {line} -o expected.bvh")
    return Path("expected.bvh").read_bytes()


def two_people() -> np.ndarray:
    return np.stack([joints(), joints()[::-1] + np.float32([1500, 0, 0])])


@pytest.mark.parametrize("source", [DANCE, KINECT])
def test_every_format_has_the_command_lines_bytes(source):
    command("convert --frames 0:9 -o me.glb", KINECT)
    outputs = " ".join(f"-o a.{name}" for name in FORMATS)
    command(f"convert --mirror --set smooth.strength=1.5 --avatar me.glb --report a.json {outputs}", source)
    pipeline = posebake.Pipeline().set("mirror.enabled", True).set("smooth.strength", 1.5)
    clip = pipeline.set("output.avatar", Path("me.glb")).use_threads(2).run(source)
    for name in FORMATS:
        with pytest.warns(match="stock rig") if name == "vmd" else np.errstate():
            pipeline.write(clip, f"踊り.{name}")
            assert Path(f"踊り.{name}").read_bytes() == Path(f"a.{name}").read_bytes() == pipeline.encode(clip, name)
    assert all(json.dumps(remark.text) in Path("a.json").read_text() for remark in clip.remarks)
    assert command("--version").stdout == f"posebake {posebake.__version__}\n"


def test_a_clip_gives_arrays_and_plain_data():
    clip = posebake.Pipeline().run(DANCE)
    assert (clip.frame_count, clip.fps, clip.person) == (360, 30, "1")
    assert (clip.positions.shape, clip.rotations.shape) == ((360, 22, 3), (360, 22, 4))
    assert (clip.expression_names, clip.expressions.shape, clip.gaze) == ((), (360, 0), None)
    parents, offsets = [bone.parent for bone in clip.bones], np.array([bone.offset_m for bone in clip.bones])
    places = forward_kinematics(clip.positions[:, 0], clip.rotations, parents, offsets)
    assert np.abs(places - clip.positions).max() < 1e-4
    assert ((clip.rotations[1:] * clip.rotations[:-1]).sum(-1) > 0).all()
    with pytest.raises(ValueError, match="read-only"):
        clip.positions[0] = 0

    assert {contact.bone for contact in clip.contacts} >= {"LeftFoot", "RightFoot"}
    for contact in clip.contacts:
        middle = clip.positions[(contact.first_frame + contact.last_frame) // 2, clip.names.index(contact.bone)]
        assert np.linalg.norm(middle - contact.position_m) < 0.05


def test_an_array_outlives_its_clip():
    positions = posebake.Pipeline().run(joints()).positions
    assert (positions == posebake.Pipeline().run(joints()).positions).all()


class Tensor:
    """Refuses to be an array until it is detached, as PyTorch's does."""

    def __init__(self, array, is_detached=False):
        self.array, self.is_detached = array, is_detached

    def detach(self):
        return Tensor(self.array, is_detached=True)

    def cpu(self):
        return self

    def is_floating_point(self):
        return True

    def element_size(self):
        return self.array.itemsize

    def __array__(self, dtype=None, copy=None):
        assert self.is_detached
        return self.array


@pytest.mark.parametrize(
    "dress",
    [
        np.asarray,
        np.asfortranarray,
        np.ndarray.tolist,
        list,
        Tensor,
        posebake.TrackedPoints,
        lambda array: array.astype(">f8"),
        lambda array: array.reshape(len(array), -1),
        lambda array: {"keypoints_3d": array, "model": object(), "name": "踊り"},
        lambda array: [{"keypoints_3d": frame} for frame in array],
    ],
)
def test_joints_in_memory_give_what_their_file_gives(dress):
    np.save("a.npy", joints())
    assert bvh_of(dress(joints())) == converted("a.npy")


def test_masked_joints_are_missing():
    hidden = np.zeros(joints().shape, bool)
    hidden[40:43, 13] = True
    assert bvh_of(np.ma.array(joints() + 500 * hidden, mask=hidden)) == bvh_of(np.where(hidden, np.nan, joints()))


def test_a_dictionary_gives_what_its_file_gives():
    sway = np.sin(np.arange(40) / 6)[:, None] * np.random.default_rng(1).normal(0, 0.1, 72)
    smpl = {"poses": sway, "trans": np.zeros((40, 3)) + np.array([0, 1, 0]), "mocap_framerate": np.float64(60)}
    np.savez("smpl.npz", **smpl)
    assert bvh_of(smpl) == converted("smpl.npz")
    assert bvh_of(json.loads(KINECT.read_text())) == converted(f"'{KINECT}'")

    @dataclass
    class Result:
        joints_3d: np.ndarray
        fps: int

    assert bvh_of(Result(joints(), 50)) == bvh_of(joints(), fps=50)


def test_times_and_confidences_count():
    confidence = np.ones((120, 17))
    confidence[10, 13] = 0
    times_s = (np.arange(120) + 5 * (np.arange(120) >= 30)) / 50
    clip = posebake.Pipeline().run(posebake.TrackedPoints(joints(), times_s=times_s, confidence=confidence))
    assert (clip.fps, clip.frame_count) == (50, 125)
    assert "missing_points" in {remark.kind for remark in clip.remarks}


def test_views_in_memory_are_fused_as_files_are():
    front = joints(frames=360)
    noise = np.random.default_rng(2).normal(0, 10, (2, *front.shape)).astype(np.float32)
    side = (front[..., [1, 0, 2]] * np.float32([-1, 1, 1]) + noise[0])[15:]
    front = front + noise[1]
    np.save("front.npy", front)
    np.save("side.npy", side)
    assert bvh_of(front, side) == bvh_of("front.npy", "side.npy") == converted("front.npy --view side.npy")
    assert bvh_of(front, side) != bvh_of(front)
    with pytest.warns(posebake.ConversionWarning, match="no effect on a finished motion"):
        bvh_of("expected.bvh", side)


def test_errors_have_the_command_lines_text():
    Path("bad.txt").write_text(DANCE.read_text().replace(",", ", x", 40))
    for name in ("none.txt", "bad.txt"):
        with pytest.raises(posebake.Error) as caught:
            posebake.Pipeline().run(name)
        assert command("convert -o a.bvh", name, status=2).stderr == f"posebake: error: {caught.value}\n"
        assert pickle.loads(pickle.dumps(caught.value)).args == caught.value.args


def test_misuse_is_refused_and_loses_nothing():
    pipeline = posebake.Pipeline()
    pipeline.write(pipeline.run(joints()), "a.bvh")
    clip = pipeline.read("a.bvh")
    endless = []
    endless.append(endless)
    for words, misuse in {
        "smooth.strength": lambda: pipeline.set("smooth.strength", -1),
        "unknown preset": lambda: posebake.Pipeline("best"),
        "is an input": lambda: pipeline.write(pipeline.join([clip, clip]), "a.bvh"),
        "no such file": lambda: pipeline.run(os.fsdecode(b"\xff.txt")),
        "upload: is empty": lambda: pipeline.run_bytes(b"", "upload"),
        "the tracked data: ": lambda: pipeline.run({"boxes": np.zeros((5, 4))}),
        "nested more deeply": lambda: pipeline.run(endless),
        r"needs \(frames, joints, 3\)": lambda: pipeline.run(posebake.TrackedPoints(np.zeros((4, 51)))),
        r"needs \(120, 17\)": lambda: pipeline.run(posebake.TrackedPoints(joints(), confidence=np.ones((17, 120)))),
    }.items():
        with pytest.raises(posebake.Error, match=words):
            misuse()
    for misuse in (
        lambda: pipeline.run(None),
        lambda: pipeline.run(b"bytes"),
        lambda: pipeline.run(DANCE, "side.json"),
        lambda: pipeline.set("output.avatar", None),
    ):
        with pytest.raises(TypeError):
            misuse()
    assert pipeline.json() == posebake.Pipeline().json()
    assert files() == ["a.bvh"]


def test_warnings_are_pythons_and_point_at_the_caller():
    with pytest.warns(posebake.ConversionWarning) as caught:
        posebake.Pipeline().set("input.frames", "300:900").run(DANCE)
    (warning,) = caught
    assert (warning.filename, warning.message.remark.kind) == (__file__, "short_range")
    assert command("convert -q --frames 300:900 -o a.bvh", DANCE).stderr == f"posebake: warning: {warning.message}\n"


def test_join_edit_and_compare():
    pipeline = posebake.Pipeline()
    clip = pipeline.run(joints())
    assert pipeline.join([clip, clip]).frame_count > 200
    mirror = copy.copy(pipeline).set("mirror.enabled", True)
    assert posebake.compare(mirror.edit(clip), mirror.run(joints()))
    different = posebake.compare(clip, mirror.edit(pipeline.edit(clip)))
    assert not different
    assert different.angle_deg.value > 10


def test_other_threads_run_during_a_step():
    """Reading a pipe ends only if another thread can fill it meanwhile."""
    os.mkfifo("pipe")
    clips = []
    reader = threading.Thread(target=lambda: clips.append(posebake.Pipeline().run("pipe")))
    reader.start()
    with open("pipe", "wb") as pipe:
        pipe.write(DANCE.read_bytes())
    reader.join()
    assert clips[0].frame_count == 360


def test_pipelines_and_clips_pass_between_processes():
    pipeline = posebake.Pipeline("raw").set("feet.enabled", True).set("turn.angle_deg", 12.3).use_threads(2)
    assert pickle.loads(pickle.dumps(pipeline)).json() == pipeline.json()
    with multiprocessing.get_context("spawn").Pool(1) as pool:
        clips = pool.map(pipeline.run, [DANCE, KINECT])
    for source, clip in zip([DANCE, KINECT], clips, strict=True):
        own = pipeline.run(source)
        assert (clip.remarks, clip.contacts) == (own.remarks, own.contacts)
        assert pipeline.encode(clip, "vmd") == pipeline.encode(own, "vmd")


def test_a_scene_is_the_command_lines_even_after_pickling():
    np.save("two.npy", two_people())
    command("convert two.npy --person all --one-file -o a.glb")
    pipeline = posebake.Pipeline()
    clips = pickle.loads(pickle.dumps(pipeline.run_everyone(two_people())))
    pipeline.write_scene(clips, "b.glb")
    assert Path("b.glb").read_bytes() == Path("a.glb").read_bytes()
    with pytest.raises(posebake.Error, match="one run_everyone"):
        pipeline.write_scene([clips[0], pipeline.run(joints())], "c.glb")


def test_the_stub_names_what_the_extension_has():
    def declared(body):
        return {node.name: node for node in body if isinstance(node, ast.ClassDef | ast.FunctionDef)}

    def public(owner):
        return {name for name in vars(owner) if not name.startswith("_")}

    stub = declared(ast.parse(Path(_native.__file__).with_name("_native.pyi").read_text()).body)
    assert stub.keys() == public(_native)
    for name in ("Clip", "Footage", "Pipeline"):
        assert declared(stub[name].body).keys() == public(getattr(_native, name))
