"""Runs the command as `python -m posebake.track`."""

import sys

from posebake.track.command import main

sys.exit(main())
