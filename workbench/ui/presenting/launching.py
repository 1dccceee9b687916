"""A talk runs in a process of its own, as Qt can enlarge everything only before it starts."""

import os
import subprocess
import sys
import tempfile
from pathlib import Path

from PySide6.QtGui import QScreen

from workbench.project.file import Snapshot, write_project

SCALE = "QT_SCALE_FACTOR"
# The screen is filled by about this much of the usual window.
STAGE_WIDTH, STAGE_HEIGHT = 820, 570


def scale_for(screen: QScreen) -> float:
    size = screen.size()
    return max(1, min(size.width() / STAGE_WIDTH, size.height() / STAGE_HEIGHT)) * float(os.environ.get(SCALE, 1))


def run_enlarged(arguments: list[str], scale: float) -> int:
    program = [sys.executable] if getattr(sys, "frozen", False) else [sys.executable, "-m", "workbench"]
    return subprocess.run([*program, "present", *arguments], env=os.environ | {SCALE: f"{scale:.2f}"}).returncode


def present_copy(snapshot: Snapshot, scene: int, screen: str, scale: float) -> int:
    """Gives the exit status when the talk ends. Work that is not saved yet is presented too."""
    with tempfile.TemporaryDirectory() as folder:
        write_project(path := Path(folder) / "talk.dwb", snapshot)
        return run_enlarged([str(path), "--scene", str(scene + 1), "--screen", screen], scale)
