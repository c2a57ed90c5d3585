"""The manual's Python runs, and so does its way from a video to a character."""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

from footage import pictures, save
from support import DANCE, KINECT, ROOT, command, joints, needs_mediapipe


def blocks_of(page: str, language: str) -> list[str]:
    return re.findall(rf"^```{language}\n(.*?)^```", (ROOT / page).read_text(), re.DOTALL | re.MULTILINE)


@pytest.fixture(autouse=True)
def _files_of_the_manual():
    shutil.copy(DANCE, "pos.txt")
    shutil.copy(KINECT, "kinect.json")
    np.save("joints.npy", joints())
    # posebake knows an avatar by its content, so a GLB can stand in for a VRM.
    command("convert kinect.json --frames 0:1 --to glb -o me.vrm")


@pytest.mark.parametrize("block", blocks_of("docs/python.md", "python"))
def test_every_python_block_runs(block):
    Path("example.py").write_text(block)
    subprocess.run([sys.executable, "example.py"], check=True)


@needs_mediapipe
def test_every_block_that_tracks_runs():
    save("dance.mp4", pictures())
    save("videos/first.mp4", pictures()[:5])
    pages = ["README.md", "docs/python.md", "docs/walk-throughs.md"]
    blocks = [block for page in pages for block in blocks_of(page, "bash") if "\nposebake-track" in f"\n{block}"]
    assert len(blocks) >= 3
    # The package is there already; tests/release tries installing it.
    commands = [line for block in blocks for line in block.splitlines() if line.startswith("posebake")]
    script = "\n".join(['set -e; posebake-track() { "$PYTHON" -m posebake.track "$@"; }', *commands])
    subprocess.run(["bash", "-c", script], check=True, env=os.environ | {"PYTHON": sys.executable})
    assert Path("dance.vrma").exists()


def test_no_page_installs_the_package_by_its_bare_name():
    for page in [ROOT / "README.md", *ROOT.glob("docs/*.md")]:
        assert not re.search(r"pip install \"?posebake(\[video\])?\"?(\s*$|`|\s+#)", page.read_text(), re.MULTILINE)
