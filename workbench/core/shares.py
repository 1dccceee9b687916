"""A column of percentages holds shares, so a bare 15 that joins it would become 1,500%."""

import numpy as np

from workbench.core.table import Column


def outgrows(column: Column, bare: np.ndarray | float) -> bool:
    """Whether numbers without a % sign are too large to be shares like the column's, none of which is above 100%."""
    return column.unit == "%" and bool((np.abs(bare) > 1).any()) and not (np.abs(column.values) > 1).any()
