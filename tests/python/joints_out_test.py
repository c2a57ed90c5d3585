"""The .npz and the CSV, as NumPy and Python's csv read them, and as posebake reads them back."""

import csv
import shutil
from pathlib import Path

import numpy as np
import pytest

import posebake
from support import CLEAN_DANCE, DANCE, KINECT, command, forward_kinematics, joints

pytestmark = pytest.mark.filterwarnings("error")
AWKWARD_NAMES = ["まばたき", "=1+1", 'a,b;=2"c', "-3", " line\nbreak ", "100%", "%41"]


@pytest.fixture
def arrays() -> dict[str, np.ndarray]:
    command("convert --frames 0:29 --fps 29.97 -o a.npz -o a.csv -o a.bvh", DANCE)
    with np.load("a.npz", allow_pickle=False) as archive:
        return dict(archive)


def rows_of(name: str, **dialect) -> list[list[str]]:
    with open(name, encoding="utf-8-sig", newline="") as file:
        return list(csv.reader(file, **dialect))


def save_rows(name: str, rows, encoding="utf-8", **dialect) -> None:
    with open(name, "w", encoding=encoding, newline="") as file:
        csv.writer(file, **dialect).writerows(rows)


def test_the_arrays_are_what_the_manual_says(arrays):
    frames = len(arrays["positions"])
    assert (arrays["positions"].shape, arrays["rotations"].shape) == ((frames, 22, 3), (frames, 22, 4))
    assert arrays["fps"] == 29.97
    assert arrays["names"][[0, 5]].tolist() == ["Hips", "Head"]
    places = forward_kinematics(arrays["positions"][:, 0], arrays["rotations"], arrays["parents"], arrays["offsets"])
    assert np.abs(places - arrays["positions"]).max() < 1e-4


def test_the_table_holds_the_same(arrays):
    table = np.genfromtxt("a.csv", delimiter=",", names=True)
    assert (table["fps"] == 29.97).all()
    assert np.allclose(table["time"], table["frame"] / 29.97, atol=1e-6)
    for bone, name in enumerate(arrays["names"]):
        given = np.stack([table[f"{name}_{axis}"] for axis in ("x", "y", "z", "qx", "qy", "qz", "qw")], 1)
        assert np.abs(given - np.hstack([arrays["positions"][:, bone], arrays["rotations"][:, bone]])).max() < 1e-6


@pytest.mark.parametrize("name", ["a.npz", "a.csv"])
def test_they_are_read_back(arrays, name):
    command(f"diff a.bvh {name} --max-angle 0.05 --max-distance 0.05")
    clip = posebake.Pipeline().read(name)
    assert clip.fps == 29.97
    assert np.abs(np.array([bone.offset_m for bone in clip.bones]) - arrays["offsets"]).max() < 1e-5
    assert np.abs(np.array([bone.tip_m for bone in clip.bones]) - arrays["tips"]).max() < 1e-5


def test_an_npz_loses_no_bit(arrays):
    command("convert a.npz -o b.npz")
    assert Path("b.npz").read_bytes() == Path("a.npz").read_bytes()


def test_an_avatar_gives_its_proportions():
    command("convert --frames 0:1 -o me.glb", KINECT)
    command("convert --frames 0:29 --avatar me.glb -o a.npz -o a.csv -o a.bvh", DANCE)
    command("diff a.bvh a.npz")
    command("diff a.bvh a.csv")


@pytest.mark.parametrize("name", ["b.npz", "b.csv"])
def test_fingers_and_faces_make_the_round_trip(arrays, name):
    command("convert a.npz -o hands.vrma")
    command("convert hands.vrma -o hands.npz")
    given = dict(np.load("hands.npz"))
    frames, random = len(given["positions"]), np.random.default_rng(3)
    gaze = np.hstack([random.normal(0, 0.1, (frames, 3)), np.ones((frames, 1))])
    given["gaze"] = gaze / np.linalg.norm(gaze, axis=1, keepdims=True)
    given["expression_names"] = np.array(AWKWARD_NAMES)
    given["expressions"] = random.random((frames, len(AWKWARD_NAMES)))
    np.savez_compressed("face.npz", **given)
    command(f"convert face.npz -o {name}")

    clip = posebake.Pipeline().read(name)
    assert (len(clip.names), list(clip.expression_names)) == (52, AWKWARD_NAMES)
    for key in ("positions", "rotations", "expressions", "gaze"):
        assert np.abs(getattr(clip, key) - given[key]).max() < 2e-5
    if name == "b.csv":
        assert Path(name).read_bytes().startswith(b"\xef\xbb\xbf")
        assert len({len(row) for row in rows_of(name)}) == 1
        for separator in ",;\t ":
            assert all(cell[0].isalpha() for cell in rows_of(name, delimiter=separator)[0])


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
@pytest.mark.parametrize(
    "dialect", [{"delimiter": ";"}, {"delimiter": "\t"}, {"quoting": csv.QUOTE_ALL}, {"lineterminator": "\r"}]
)
def test_a_table_from_a_spreadsheet_reads_the_same(arrays, encoding, dialect):
    comma = "," if "delimiter" in dialect else "."
    rows = [[cell.replace(".", comma) for cell in reversed(row)] + [""] for row in rows_of("a.csv")]
    save_rows("b.csv", [["My dance"], *rows, []], encoding, **dialect)
    command("diff a.csv b.csv --max-angle 0.001 --max-distance 0.001")


def test_a_damaged_table_is_refused_with_its_line(arrays):
    rows = rows_of("a.csv")
    for words, damaged in {
        "b.csv:4: frame 3 follows frame 1": rows[:3] + rows[4:],
        'b.csv:3: column 4: "nan" is not a usable number': [*rows[:2], [*rows[2][:3], "nan", *rows[2][4:]]],
        "b.csv:3: has 9 cells": [*rows[:2], rows[2][:9], *rows[3:]],
        "b.csv:1: lacks the column Hips_x": [row[:3] + row[4:] for row in rows],
        "b.csv: has no frames": rows[:1],
    }.items():
        save_rows("b.csv", damaged)
        assert words in command("convert b.csv -o b.bvh", status=2).stderr
    Path("b.csv").write_bytes(Path("a.csv").read_bytes()[:-200])
    with pytest.warns(posebake.ConversionWarning, match="cut short"):
        assert posebake.Pipeline().read("b.csv").frame_count == len(rows) - 2


def test_damaged_arrays_are_refused_by_name(arrays):
    for words, change in {
        "its array rotations must hold numbers in the shape": {"rotations": arrays["rotations"][1:]},
        "frame 0: the rotation of Hips": {"rotations": arrays["rotations"] * np.nan},
        "frame 0: the position of Hips": {"positions": arrays["positions"] + np.inf},
        "has no length": {"offsets": arrays["offsets"] * 0},
        "has the bone Hips twice": {"names": np.array(["Hips"] * 22)},
        "fps must be from": {"fps": 0},
        "posebake_version 2": {"posebake_version": 2},
    }.items():
        np.savez("b.npz", **arrays | change)
        assert words in command("convert b.npz -o b.bvh", status=2).stderr


def test_changed_positions_are_not_dropped_in_silence(arrays):
    arrays["positions"][3:5, 9] += 0.1
    np.savez("b.npz", **arrays)
    with pytest.warns(posebake.ConversionWarning) as caught:
        posebake.Pipeline().read("b.npz")
    assert caught[0].message.remark.spans == ((3, 4),)


def test_diff_compares_them_in_folders_and_passes_over_other_tables(arrays):
    for folder in ("accepted", "actual"):
        Path(folder).mkdir()
        shutil.copy("a.csv", folder)
    Path("accepted/notes.csv").write_text("take,remark\n1,good\n")
    np.savez("actual/scores.npz", scores=np.ones(3))
    command("diff accepted actual")
    command("convert a.csv --mirror -o actual/a.csv")
    command("diff accepted actual", status=1)


def test_diff_never_takes_a_trackers_own_arrays_for_a_result():
    for folder in ("accepted", "actual"):
        Path(folder).mkdir()
        command(f"convert -q -o {folder}/take.npz", CLEAN_DANCE)
    np.savez("accepted/tracked.npz", joints=joints())
    before = Path("accepted/tracked.npz").read_bytes()
    command("diff accepted actual --update --prune")
    command("diff accepted/tracked.npz actual/take.npz --update", status=2)
    assert Path("accepted/tracked.npz").read_bytes() == before
