"""Writes one generated SMPL take with the real NumPy, joblib and PyTorch, as each tracker would save it.

The files are committed, so that the tests need no PyTorch. They were made with NumPy 2.5, joblib 1.6 and PyTorch 2.13.
"""

import os
import pickle
from collections import defaultdict
from pathlib import Path

import joblib
import numpy as np
import torch

FRAMES = 10
FOLDER = Path(__file__).parent / "files"
# GVHMR's world has any heading. Here the camera sees the performer from the front.
WORLD_HEADING = 1.0


class Command:
    """Python would run this while it loads the pickle."""

    def __reduce__(self):
        return os.system, ("touch called",)


def matrices(turns):
    cross = np.cross(np.eye(3), turns[..., None, :]).astype("f4")
    return torch.linalg.matrix_exp(torch.from_numpy(cross)).numpy()


share = np.arange(FRAMES, dtype="f4") / FRAMES
poses = np.zeros((FRAMES, 24, 3), "f4")
poses[:, 5, 0] = share / 2
poses[:, 16, 2] = -share
path = np.stack([share / 10, 0 * share + 1.2, 0 * share], axis=1)
flat = poses.reshape(FRAMES, 72)
betas = np.zeros((FRAMES, 10), "f4")
upside_down = np.tile(np.float32([np.pi, 0, 0]), (FRAMES, 1))
in_camera = path * np.float32([1, -1, -1]) + np.float32([0, 0, 4])


def gvhmr():
    heading = np.tile(np.float32([0, WORLD_HEADING, 0]), (FRAMES, 1))
    shared = {"body_pose": torch.from_numpy(flat[:, 3:66].copy()), "betas": torch.from_numpy(betas)}
    world = torch.from_numpy(matrices(heading[0]) @ path.T).T
    return {
        "smpl_params_incam": shared | {"global_orient": torch.tensor(upside_down), "transl": torch.tensor(in_camera)},
        "smpl_params_global": shared | {"global_orient": torch.tensor(heading), "transl": world},
        "K_fullimg": torch.eye(3, dtype=torch.bfloat16).expand(FRAMES, 3, 3),
    }


def four_d_humans():
    turns = matrices(np.concatenate([upside_down[:, None], poses[:, 1:]], axis=1))
    return {
        f"take/img/{frame + 1:06d}.jpg": {
            "tid": [1],
            "camera": [in_camera[frame]],
            "smpl": [{"global_orient": turns[frame, :1], "body_pose": turns[frame, 1:], "betas": betas[frame]}],
        }
        for frame in range(FRAMES)
    }


def wham():
    track = {"pose_world": flat, "trans_world": path, "betas": betas, "frame_ids": np.arange(FRAMES)}
    later = {key: value[2:] for key, value in track.items()} | {"trans_world": path[2:] + np.float32([2, 0, 0])}
    return defaultdict(dict, {np.int64(1): track, np.int64(4): later})


FOLDER.mkdir(exist_ok=True)
plain = {"poses": flat, "trans": path}
np.savez(FOLDER / "plain.npz", **plain)
np.save(FOLDER / "dictionary.npy", plain)
np.savez_compressed(FOLDER / "dictionary.npz", plain)
torch.save(gvhmr(), FOLDER / "gvhmr.pt")
torch.save(gvhmr(), FOLDER / "gvhmr-before-zip.pt", _use_new_zipfile_serialization=False)
(FOLDER / "tensors.pkl").write_bytes(pickle.dumps({key: torch.tensor(value) for key, value in plain.items()}))
joblib.dump(wham(), FOLDER / "wham.pkl")
joblib.dump(four_d_humans(), FOLDER / "4dhumans.pkl", compress=3)
joblib.dump(plain, FOLDER / "joblib-gzip.pkl", compress=("gzip", 3))
aist = {"smpl_poses": flat, "smpl_trans": np.asfortranarray(90 * path), "smpl_scaling": np.float32([90])}
for protocol in (0, 2, 5):
    (FOLDER / f"aist-protocol-{protocol}.pkl").write_bytes(pickle.dumps(aist, protocol))
(FOLDER / "command.pkl").write_bytes(pickle.dumps(plain | {"model": Command()}))
