"""Times a case on the command line, from the start of a new process to its end. Its memory is the whole process's."""

import os
import shutil
import subprocess
import sys
import tempfile
import time

import workbench as wb
from everything.memory import held
from workbench.formats.inputs import PROJECT_SUFFIX

POLL_SECONDS = 0.004
REFUSED = 2
# No command only reads these, so each is given to the method that shows it.
SHOWN_BY = {"Calculation": "calculate", "DecisionTree": "decision-tree", "Payoffs": "criteria"}


def warm(_folder):
    subprocess.run([sys.executable, "-m", "workbench", "methods"], stdout=subprocess.DEVNULL, check=True)


def measure(case, folder, scale):
    command, peak = [sys.executable, "-m", "workbench", *map(str, _arguments(case, folder, scale))], 0
    with tempfile.TemporaryFile("w+") as errors:
        start, used = time.perf_counter(), _children_seconds()
        process = subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=errors)
        # The peak that the system gives at the end would count this process's too.
        while process.poll() is None:
            peak = held(process.pid) or peak
            time.sleep(POLL_SECONDS)
        taken = time.perf_counter() - start
        errors.seek(0)
        if process.returncode:
            cause = (errors.read().splitlines() or [f"exit status {process.returncode}"])[-1]
            raise wb.Refusal(cause) if process.returncode == REFUSED else RuntimeError(cause)
    return {"seconds": taken, "processor_seconds": _children_seconds() - used, "peak_mb": peak}


def _children_seconds():
    return os.times().children_user + os.times().children_system


def _arguments(case, folder, scale):
    source, kind = case.input.file(folder, scale), case.input.kind
    if case.action == "run":
        settings = case.settings_with(lambda other: other.file(folder, scale))
        flags = [f"--{name.replace('_', '-')}={text}" for name, value in settings.items() for text in _typed(value)]
        return ["run", case.method.id, source, *flags]
    if case.action == "read":
        return ["run", SHOWN_BY[kind], source] if kind in SHOWN_BY else ["show", source]
    if case.suffix == PROJECT_SUFFIX:
        # No command only saves, and this one does least besides.
        return ["decide", f"{shutil.copy(source, case.target(folder))}#Network", "--choice=Wait"]
    return ["report" if kind == "Project" else "convert", source, case.target(folder)]


def _typed(value):
    if isinstance(value, dict):
        marks = {name: ":" if isinstance(own, dict) else "=" for name, own in value.items()}
        return [f"{name}{marks[name]}{text}" for name, own in value.items() for text in _typed(own)]
    return value if isinstance(value, list) else ["=".join(value) if isinstance(value, tuple) else value]
