"""posebake-track, which saves what MediaPipe sees in a video as a file that posebake reads."""


class TrackError(Exception):
    """A video cannot be tracked. The text is one line that names the file and the cause."""
