"""Whether the parts of a stored result fit one another. Qt can crash on an error in the middle of painting."""

from collections.abc import Sized

import numpy as np

from workbench.core import chart
from workbench.core.blocks import Block, Chart, Hierarchy, Listing, RowSets
from workbench.core.errors import Refusal
from workbench.core.model import Input, Model
from workbench.models.calculation.sheet import Calculation
from workbench.project.jobs import Outcome

TRIAL_ROWS = 200
UNSOUND = (ArithmeticError, AttributeError, LookupError, RuntimeError, TypeError, ValueError)


def is_sound(outcome: Outcome) -> bool:
    results = [result for result in (outcome.result, outcome.draft) if result]
    return bool(outcome.result or outcome.refusal) and all(_block(b) for result in results for b in result.blocks)


def can_answer(model: Model) -> bool:
    """Tries rows from all over the inputs' ranges. Unlike `Model.is_sound`, this may take a while and load kernels."""
    if isinstance(model, Calculation):
        return True  # It reports its own faults, and a forecast's has no output to try.
    random = np.random.default_rng(0)

    def cells(each: Input) -> object:
        if each.categories:
            return random.choice(each.categories, TRIAL_ROWS)
        if each.low is None or each.high is None:
            return each.base
        return each.low + (each.high - each.low) * random.random(TRIAL_ROWS)

    try:
        with np.errstate(all="ignore"):
            rows = model._table({each.name: cells(each) for each in model.inputs})
            model.reasons(rows)
            return bool(model.answer(rows).records()) and all(output.name for output in model.outputs)
    except (Refusal, *UNSOUND):
        return False


def _block(block: Block) -> bool:
    match block:
        case Listing(table=table):
            is_inside = all(0 <= row < len(table) and 0 <= at < len(table.names) for row, at in block.marked)
            return is_inside and _row_sets(block.members)
        case Hierarchy(twigs=twigs):
            return all(-1 <= twig.parent < at for at, twig in enumerate(twigs)) and _row_sets(block.members)
        case Chart(x=x, y=y):
            has_room = all(axis.limits is None or 0 < abs(axis.limits[1] - axis.limits[0]) < 1e300 for axis in (x, y))
            return has_room and _alike(1, *block.places or ()) and all(map(_mark, block.marks))
    return True


def _mark(mark: chart.Mark) -> bool:
    if isinstance(colour := getattr(mark, "colour", 0), float) and not 0 <= colour <= 1:
        return False
    match mark:
        case chart.Points():
            return _alike(1, mark.x, mark.y, mark.rows, mark.sizes) and _shares(mark.sizes)
        case chart.Line() | chart.Bars() | chart.Shape():
            return _alike(1, mark.x, mark.y)
        case chart.Areas():
            return _alike(2, mark.x, mark.y) and len(mark.x) == 2
        case chart.Arcs():
            is_paired = _alike(2, mark.x, mark.y) and mark.x.shape == (2, mark.weights.size)
            is_finite = bool(np.isfinite(mark.weights).all())
            return (
                is_paired and is_finite and _alike(1, mark.weights, mark.end_sizes) and _each(mark.weights, mark.texts)
            )
        case chart.Nodes():
            is_named = len(mark.texts) == len(mark.titles) == len(mark.x) and _each(mark.x, mark.rows)
            return is_named and _alike(1, mark.x, mark.y, mark.lit, mark.sizes) and _shares(mark.sizes)
        case chart.Cells():
            return (
                _alike(2, mark.values, mark.colours) and _each(mark.values.ravel(), mark.texts) and _whole(mark.colours)
            )
        case chart.Regions():
            is_filled = mark.colours.size > 0 and _whole(mark.colours)
            return is_filled and _alike(2, mark.colours, mark.strengths) and _shares(mark.strengths)
        case chart.Pictures():
            return mark.values.ndim == 3 and mark.values.size > 0 and len(mark.values) == len(mark.titles)
    return True


def _alike(dimensions: int, *arrays: np.ndarray | None) -> bool:
    given = [array for array in arrays if array is not None]
    return all(a.ndim == dimensions and a.shape == given[0].shape and a.dtype.kind in "biuf" for a in given)


def _each(things: Sized, optional: Sized) -> bool:
    return len(optional) in (0, len(things))


def _shares(values: np.ndarray | None) -> bool:
    return values is None or bool((np.abs(values - 0.5) < 0.501).all())


def _whole(values: np.ndarray | None) -> bool:
    return values is None or values.dtype.kind in "iu"


def _row_sets(sets: RowSets | None) -> bool:
    return sets is None or (len(sets.starts) > 0 and all(a.ndim == 1 and _whole(a) for a in (sets.starts, sets.rows)))
