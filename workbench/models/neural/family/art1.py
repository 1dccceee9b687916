"""ART-1: adaptive resonance on patterns of 0s and 1s."""

from workbench.core.method import method
from workbench.core.result import Result
from workbench.core.words import _
from workbench.models.columns import require_rows
from workbench.models.neural.family.outputs import Inputs, Rows
from workbench.models.neural.family.passes import MostPasses
from workbench.models.neural.family.patterns import Width, picture_shape, read_patterns
from workbench.models.neural.family.resonance_steps import (
    Choice,
    ShownResonance,
    Templates,
    Vigilance,
    resonance_result,
)
from workbench.models.showing import NewRows


@method("art1", _("ART-1"), _("Which categories do these patterns open?"), purpose="lesson", fits="groups")
def art1(
    table: Rows,
    *,
    vigilance: Vigilance = 0.7,
    columns: Inputs = None,
    new_rows: NewRows = None,
    width: Width = None,
    choice: Choice = 1.0,
    passes: MostPasses = 20,
) -> Result:
    """Adaptive resonance on binary patterns: one that no category matches well enough opens a category of its own.

    When: to teach how a network can learn new patterns without forgetting old ones.

    Reading: each category keeps the cells that all its patterns share. Higher vigilance makes more categories.

    Source: Carpenter and Grossberg, A Massively Parallel Architecture for a Self-Organizing Neural Pattern Recognition
    Machine (1987).
    """
    require_rows(len(table), 2)
    coding, warnings = read_patterns(table, columns)
    network = ShownResonance(table, coding, vigilance, choice, 1.0, passes)
    network.drawing = Templates(network, table, picture_shape(len(coding.lows), width))
    return resonance_result(network, table, warnings, new_rows)
