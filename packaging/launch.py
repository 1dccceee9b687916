"""Where the bundle starts. It also stands in for Python when the worker and its helpers are launched."""

import multiprocessing
import runpy
import sys


def main() -> int:
    arguments = sys.argv[1:]
    if arguments[:2] == ["-m", "loky.backend.popen_loky_posix"]:
        del sys.argv[1:3]
        runpy.run_module(arguments[1], run_name="__main__")
    elif "-c" in arguments and arguments[-1].startswith("from loky.backend.resource_tracker import main"):
        exec(arguments[-1])
    elif arguments[:1] == ["--multiprocessing-fork"] and sys.platform == "win32":
        from loky.backend.popen_loky_win32 import main as serve

        serve(*map(int, arguments[1:]))
    else:
        multiprocessing.freeze_support()
        from workbench.cli import main as run

        return run()
    return 0


sys.exit(main())
