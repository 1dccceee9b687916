"""The clock that every benchmark shares."""

import time

import numpy as np


def timed(work, *arguments, clock=time.perf_counter, **settings):
    """The seconds that the work took, and what it returned."""
    start = clock()
    made = work(*arguments, **settings)
    return clock() - start, made


def seconds(work, *arguments, **settings):
    return timed(work, *arguments, **settings)[0]


def best_times(*works, rounds=3):
    """The works take turns, so that a busy machine slows them alike."""
    return np.min([[seconds(work) for work in works] for _round in range(rounds)], axis=0).tolist()


def race(*works):
    """Each work's best time, and what it returned in a first run that is not timed."""
    made = [work() for work in works]
    return best_times(*works), made
