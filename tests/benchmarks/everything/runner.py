"""Keeps a process for one way of working, and replaces it when a case hangs or crashes."""

import re
from concurrent.futures import BrokenExecutor
from importlib import import_module

from loky import ProcessPoolExecutor

import workbench as wb

# The first start after an install compiles the kernels.
WARM_WITHIN_SECONDS = 600


class Runner:
    """The `module` has `warm(folder)`, and functions that take a case, the folder and a scale, and give figures."""

    def __init__(self, module, folder):
        self._module, self._folder, self._executor = module, folder, None

    def measure(self, function, limit, case, *more):
        try:
            if self._executor is None:
                self._executor = ProcessPoolExecutor(1)
                self._executor.submit(_call, self._module, "warm", self._folder).result(WARM_WITHIN_SECONDS)
            return self._executor.submit(_outcome, self._module, function, case, self._folder, *more).result(limit)
        except TimeoutError:
            self.close()
            return {"outcome": "timed out", "note": f"stopped after {limit:g} s"}
        except BrokenExecutor as error:
            self.close()
            return {"outcome": "crashed", "note": " ".join(re.findall(r"SIG\w+\(-\d+\)|EXIT\(\d+\)", str(error)))}

    def close(self):
        executor, self._executor = self._executor, None
        if executor:
            executor.shutdown(kill_workers=True)


def _call(module, function, *arguments):
    return getattr(import_module(f"everything.{module}"), function)(*arguments)


def _outcome(*call):
    try:
        return {"outcome": "ok"} | _call(*call)
    except wb.Refusal as refusal:
        return {"outcome": "refused", "note": str(refusal)}
    except Exception as error:
        return {"outcome": "failed", "note": f"{type(error).__name__}: {error}"}
