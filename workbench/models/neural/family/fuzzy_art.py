"""Fuzzy ART: adaptive resonance on quantities."""

from typing import Annotated

from workbench.core.method import method
from workbench.core.result import Result
from workbench.core.settings import Setting
from workbench.core.words import _
from workbench.models.columns import choose_inputs, require_rows
from workbench.models.neural.family.outputs import Inputs, Rows
from workbench.models.neural.family.passes import MostPasses
from workbench.models.neural.family.patterns import Coding
from workbench.models.neural.family.resonance_steps import Boxes, Choice, ShownResonance, Vigilance, resonance_result
from workbench.models.showing import NewRows


@method("fuzzy-art", _("Fuzzy ART"), _("Which boxes do these rows open?"), purpose="lesson", fits="groups")
def fuzzy_art(
    table: Rows,
    *,
    vigilance: Vigilance = 0.6,
    columns: Inputs = None,
    new_rows: NewRows = None,
    rate: Annotated[
        float,
        Setting(_("Learning rate"), _("β: at 1, a box grows at once to hold the row."), low=0, high=1, advanced=True),
    ] = 1.0,
    choice: Choice = 0.001,
    passes: MostPasses = 20,
) -> Result:
    """Adaptive resonance on numbers: each category is a box that grows to hold its rows, as far as vigilance allows.

    When: to teach adaptive resonance on measurements.

    Reading: each box is a category. Higher vigilance keeps the boxes small, and the order of the rows matters.

    Source: Carpenter, Grossberg and Rosen, Fuzzy ART (1991).
    """
    require_rows(len(table), 2)
    names, warnings = choose_inputs(table, columns, None)
    coding = Coding.fit(table, names, is_binary=False)
    network = ShownResonance(table, coding, vigilance, choice, rate, passes)
    network.drawing = Boxes(network)
    return resonance_result(network, table, [*warnings, *coding.encoding.notes(table)], new_rows)
