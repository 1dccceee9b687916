"""The `workbench` command."""

import os
import sys
from collections.abc import Sequence
from pathlib import Path

COMMANDS = ("methods", "show", "run", "convert", "reload", "decide", "match", "update", "report", "present", "compile")


def main(arguments: Sequence[str] | None = None) -> int:
    arguments = list(sys.argv[1:] if arguments is None else arguments)
    # Matrices here are small, and large work has threads of its own. On a busy machine, BLAS's would only wait.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    # Each branch imports only what it needs: the window must paint before numpy loads.
    if arguments and _is_command(arguments[0]):
        from workbench.cli.commands import run_command

        return run_command(arguments)
    from workbench.ui.app import open_window

    return open_window(arguments)


def _is_command(word: str) -> bool:
    """A bare word that names no file is a mistyped command, which the parser explains."""
    return word in COMMANDS or word.startswith("-") or (word.isalpha() and not Path(word).exists())
