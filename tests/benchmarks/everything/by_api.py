"""Times a case through the API, and a learner's bare fit, in a process that has loaded its libraries."""

import gc
import sys
import time
from functools import partial
from importlib import import_module

import numpy as np
from timing import seconds

import workbench as wb
from everything.memory import Rise
from workbench.core.progress import watched_by
from workbench.formats.inputs import PROJECT_SUFFIX
from workbench.models.registry import load_kernels

MOST_RUNS, REPEAT_WITHIN_SECONDS = 3, 0.4
LIBRARIES = ("scipy.stats", "scipy.optimize", "sklearn.svm", "sklearn.linear_model", "statsmodels.tsa.api", "nashpy")


def warm(_folder):
    load_kernels()
    for module in (*LIBRARIES, "workbench.formats.tables", "workbench.ui.reports.writing"):
        import_module(module)
    # No case should pay for collecting over libraries that only other cases use.
    gc.freeze()


def measure(case, folder, scale):
    return repeated(partial(_work, case, folder, scale), not (case.action == "run" and case.method.isolated))


def has_fit(case):
    return case.action == "run" and "target" in case.settings and _default_learner(case) is not None


def measure_fit(case, folder, scale):
    """From a table to a model, with its encoding and any tuning, but no evaluation or charts."""
    from workbench.models.evaluation.task import learning_task

    def prepared():
        task = learning_task(case.input.content(folder, scale), case.settings["target"], None)
        return lambda: _default_learner(case)(task, 0)(task.training)

    return repeated(prepared)


def repeated(prepared, should_report=False):
    """The best of a few runs of what `prepared` gives, or the only run of slow work. Memory is that of the first."""
    times, used, silences, peak = [], [], [], None
    while len(times) < MOST_RUNS and sum(times) < REPEAT_WITHIN_SECONDS:
        work, rise = prepared(), None if times else Rise()
        reports = [time.perf_counter()]
        with watched_by(lambda _share, reports=reports: reports.append(time.perf_counter())):
            used.append(seconds(work, clock=time.process_time))
        reports.append(time.perf_counter())
        times.append(reports[-1] - reports[0])
        silences.append(np.diff(reports).max())
        peak = rise.peak() if rise else peak
    figures = {"seconds": min(times), "first_seconds": times[0], "processor_seconds": min(used), "peak_mb": peak}
    return figures | ({"silence_seconds": float(min(silences))} if should_report else {})


def _default_learner(case):
    return getattr(sys.modules[case.method.__module__], "default_learner", None)


def _work(case, folder, scale):
    if case.action == "read":
        return partial(case.input.read, case.input.file(folder, scale))
    content = case.input.content(folder, scale)
    if case.action == "run":
        return partial(case.method, content, **case.settings_with(lambda other: other.content(folder, scale)))
    writers = {"Table": wb.write_table, "Network": wb.write_network, "Project": wb.write_report}
    write = wb.Document.save if case.suffix == PROJECT_SUFFIX else writers[case.input.kind]
    return partial(write, content, case.target(folder))
