"""Turns tracked 3D joint positions into skeletal animation.

    pipeline = posebake.Pipeline().set("output.avatar", "me.vrm")
    clip = pipeline.run("dance.json")
    pipeline.write(clip, "dance.vrma")

Results are in metres, in right-handed axes with Y up. At rest, a figure faces +Z and stands in the T-pose.
"""

from posebake._clip import Bone, Clip, Comparison, Contact, Deviation, Remark, compare
from posebake._footage import Footage, TrackedPoints
from posebake._native import Error, library_version
from posebake._pipeline import ConversionWarning, Pipeline

__version__: str = library_version()

__all__ = [
    "Bone",
    "Clip",
    "Comparison",
    "Contact",
    "ConversionWarning",
    "Deviation",
    "Error",
    "Footage",
    "Pipeline",
    "Remark",
    "TrackedPoints",
    "__version__",
    "compare",
]
