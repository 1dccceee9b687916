"""Find and replace in a column."""

import re
from functools import partial
from typing import NamedTuple

import numpy as np

from workbench.core.blanks import PADDING
from workbench.core.cells import filled_with, parse_date, parse_number, with_labels
from workbench.core.errors import Refusal
from workbench.core.label_lookup import MANY_LABELS, as_arrow
from workbench.core.labels import tidy_label
from workbench.core.table import Column


class Search(NamedTuple):
    """Text is found inside labels. A number or a date is found only as a whole. No text finds the missing cells."""

    text: str
    whole: bool = False
    match_case: bool = False

    def matches(self, column: Column) -> np.ndarray:
        if not self.text:
            return column.missing
        if column.has_labels:
            return np.take(np.append(self._found_in(column.labels), False), column.values)
        try:
            value = parse_number(self.text) if column.kind == "number" else parse_date(self.text)
        except Refusal:
            value = None
        return np.zeros(len(column), bool) if value is None else np.asarray(column.values == value)

    def replaced(self, column: Column, rows: np.ndarray, text: str) -> Column:
        """`column` with `text` in place of what was found in `rows`, which must all match."""
        if self.whole or not self.text or not column.has_labels:
            return filled_with(column, rows, text)
        used, codes = np.unique(column.values[rows], return_inverse=True)
        # A backslash is the only sign with a meaning in a replacement.
        change = partial(self._pattern().sub, text.replace("\\", "\\\\"))
        changed = [tidy_label(change(column.labels[at]).strip(PADDING)) for at in used.tolist()]
        return with_labels(column, rows, codes, changed)

    def _found_in(self, labels: tuple[str, ...]) -> np.ndarray:
        if self.whole or len(labels) <= MANY_LABELS:
            find = self._pattern().search
            return np.array([find(label) is not None for label in labels], bool)
        import pyarrow.compute as pc

        return np.asarray(pc.match_substring(as_arrow(labels), tidy_label(self.text), ignore_case=not self.match_case))

    def _pattern(self) -> re.Pattern[str]:
        wanted = re.escape(tidy_label(self.text))
        return re.compile(rf"\A{wanted}\Z" if self.whole else wanted, 0 if self.match_case else re.IGNORECASE)
