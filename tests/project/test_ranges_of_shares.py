"""A model that learned ranges of percentages knows them in rows that have decimals."""

from dataclasses import replace

import numpy as np

import workbench as wb
from workbench.models.matching import matched_inputs


def test_new_rows_need_no_percent_signs():
    shares = np.arange(40) / 200
    plain = wb.Table({"Off": shares, "Sold": 100 + shares**2})
    ranges = wb.discretize(plain.with_column(replace(plain["Off"], unit="%")), columns="Off").table
    model = wb.regression(ranges, target="Sold").model
    assert matched_inputs(model, plain, "rows").columns[0].cells() == ranges["Off (range)"].cells()
