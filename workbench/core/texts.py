"""A column of text cells, held so that a million of them are read without a Python loop.

Cells are grouped by shape: "1.234,50" and "7.815,25" are both "9.999,99". A shape is parsed once, as if it were a
cell, and the answer is applied to the digits of all its cells. Arrays cross between Arrow and numpy as bare
buffers, because Arrow's own conversions import pandas, which takes longer than reading a small file.
"""

from __future__ import annotations

from collections.abc import Container, Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.lib.stride_tricks import sliding_window_view

from workbench.core.blanks import PADDING
from workbench.core.numerals import TO_ASCII
from workbench.core.table import DATE_TYPE, GAPS

_ZERO, _NINE = b"09"
_CELLS_AT_A_TIME = 50_000


class Shapes(NamedTuple):
    """`counts` has the number of cells of each shape, and `codes` each cell's position among them."""

    counts: dict[str, int]
    codes: np.ndarray
    source: Texts

    def where(self, wanted: Container[str]) -> np.ndarray:
        return np.take(np.array([shape in wanted for shape in self.counts], bool), self.codes)

    def digits(self, wanted: Container[str]) -> Iterator[tuple[str, np.ndarray, np.ndarray]]:
        """Each wanted shape, its rows, and a matrix with the ASCII digits of those cells."""
        order = np.argsort(self.codes.astype(np.min_scalar_type(len(self.counts))), kind="stable")
        end = 0
        for shape, count in self.counts.items():
            end += count
            if shape in wanted:
                rows = order[end - count : end]
                cells = sliding_window_view(self.source.data, len(shape.encode()))[self.source.offsets[rows]]
                yield shape, rows, cells[:, digit_places(shape)]


def digit_places(shape: str) -> list[int]:
    return [at for at, byte in enumerate(shape.encode()) if byte in (_ZERO, _NINE)]


class Texts:
    """Cell `row` is the UTF-8 in `data` from `offsets[row]` to the next offset. An empty cell is ""."""

    def __init__(self, data: np.ndarray, offsets: np.ndarray) -> None:
        self.data = data
        self.offsets = offsets
        self._shapes: Shapes | None = None

    @classmethod
    def of(cls, cells: Sequence[str]) -> Texts:
        data = np.frombuffer((whole := "".join(cells)).encode(errors="replace"), np.uint8)
        offsets = np.zeros(len(cells) + 1, np.int32)
        np.cumsum(np.fromiter(map(len, cells), np.int32, len(cells)), out=offsets[1:])
        if len(data) > len(whole):
            # The offsets count letters so far. In UTF-8, only the later bytes of a letter start with the bits 10.
            offsets = np.append(np.flatnonzero(data >> 6 != 2), len(data))[offsets].astype(np.int32)
        return cls(data, offsets)

    @classmethod
    def of_labels(cls, codes: np.ndarray, labels: Sequence[str]) -> Texts:
        return cls.of([*labels, ""])._picked(np.where(codes < 0, len(labels), codes))

    @classmethod
    def of_numbers(cls, values: np.ndarray) -> Texts:
        """NaN is an empty cell, and whole numbers are written out in full."""
        is_whole = (values == np.floor(values)) & (np.abs(values) < 2**53)
        wholes = _arrow(np.where(is_whole, values, 0).astype(np.int64), is_whole).cast(pa.string())
        others = _arrow(values, ~is_whole & ~np.isnan(values)).cast(pa.string())
        return cls.from_arrow(pc.coalesce(others, wholes))

    @classmethod
    def blank(cls, rows: int) -> Texts:
        return cls(np.zeros(0, np.uint8), np.zeros(rows + 1, np.int32))

    @classmethod
    def from_arrow(cls, strings: Any) -> Texts:
        if len(strings) == 0:
            return cls.blank(0)
        offsets = np.frombuffer(strings.buffers()[1], np.int32)[strings.offset :][: len(strings) + 1]
        data = np.frombuffer(strings.buffers()[2] or b"", np.uint8)[offsets[0] : offsets[-1]]
        return cls(data, offsets - offsets[0] if offsets[0] else offsets)

    @classmethod
    def joined(cls, parts: Sequence[Texts]) -> Texts:
        return cls.from_arrow(pa.concat_arrays([part.arrow() for part in parts]))

    def __len__(self) -> int:
        return len(self.offsets) - 1

    def __getitem__(self, row: int | np.integer) -> str:
        return self.data[self.offsets[row] : self.offsets[row + 1]].tobytes().decode()

    @property
    def filled(self) -> np.ndarray:
        return np.asarray(self.offsets[1:] > self.offsets[:-1])

    def take(self, rows: np.ndarray) -> Texts:
        """The cells in `rows`, which must ascend."""
        if len(rows) == 0:
            return Texts.blank(0)
        if rows[-1] - rows[0] == len(rows) - 1:
            return Texts.from_arrow(self.arrow().slice(rows[0], len(rows)))
        return self._picked(rows)

    def with_cells(self, rows: np.ndarray, cells: Texts) -> Texts:
        if len(rows) in (0, len(self)):
            return cells if len(rows) else self
        positions = np.arange(len(self))
        positions[rows] = len(self) + np.arange(len(rows))
        return Texts.joined([self, cells])._picked(positions)

    def pointed(self) -> Texts:
        """With a point for each comma."""
        return Texts(self.data + (self.data == ord(",")).view(np.uint8) * (ord(".") - ord(",")), self.offsets)

    def emptied(self, rows: np.ndarray) -> Texts:
        if len(rows) and np.count_nonzero(filled := self.filled) == np.count_nonzero(filled[rows]):
            return Texts.blank(len(self))
        return self.with_cells(rows, Texts.blank(len(rows)))

    def _picked(self, rows: np.ndarray) -> Texts:
        return Texts.from_arrow(self.arrow().take(_arrow(rows.astype(np.int64))))

    def trimmed(self) -> Texts:
        # Seen as signed, the bytes of all padding are at most a space.
        if self.data.view(np.int8).min(initial=127) > ord(" "):
            return self
        return Texts.from_arrow(pc.utf8_trim(self.arrow(), PADDING))

    def matching(self, pattern: str) -> np.ndarray:
        """The rows in which the RE2 `pattern` is found, in any letter case."""
        found = pc.match_substring_regex(self.arrow(), pattern, ignore_case=True)
        return _numpy(pc.indices_nonzero(found), np.int64)

    def rows_with(self, cell: str, rows: np.ndarray) -> np.ndarray:
        """Those of `rows` that hold exactly `cell`."""
        wanted = cell.encode()
        rows = rows[np.diff(self.offsets)[rows] == len(wanted)]
        for place, byte in enumerate(wanted):
            rows = rows[self.data[self.offsets[rows] + place] == byte]
        return np.asarray(rows)

    def distinct(self) -> tuple[list[str], np.ndarray]:
        """The different cells in order of appearance, and each cell's position among them."""
        encoded = self.arrow().dictionary_encode()
        return strings_of(encoded.dictionary), _numpy(encoded.indices, np.int32)

    def floats(self, wanted: np.ndarray | None = None) -> np.ndarray:
        """The `wanted` cells, which must be plain numbers, as floats. The rest are NaN."""
        return floats_of(self.arrow(wanted).cast(pa.float64()))

    def moments(self) -> np.ndarray:
        """The cells as DATE_TYPE. Unless each is empty or an ISO date without a time zone, it raises ValueError."""
        micro = _numpy(self.arrow(self.filled).cast(pa.timestamp("us")), np.int64)
        return np.asarray(np.where(self.filled, (micro // 1000).view(DATE_TYPE), GAPS["date"]))

    @property
    def shapes(self) -> Shapes:
        # In Python 3.11, cached_property would let only one thread at a time work on any column.
        if self._shapes is None:
            self._shapes = self._grouped()
        return self._shapes

    def _grouped(self) -> Shapes:
        shapes, codes = Texts(self._masked(), self.offsets).distinct()
        if self.data.max(initial=0) > 127 and any(shape.translate(TO_ASCII) != shape for shape in shapes):
            return Texts.of([self[row].translate(TO_ASCII) for row in range(len(self))]).shapes
        counts = dict(zip(shapes, np.bincount(codes).tolist(), strict=True))
        return Shapes(counts, codes, Texts(self.data, self.offsets))

    def _masked(self) -> np.ndarray:
        """`data` with each digit as 9, but for a leading zero, which tells a code or a fraction."""
        masked = np.empty_like(self.data)
        for row in range(0, len(self), _CELLS_AT_A_TIME):
            offsets = self.offsets[row : row + _CELLS_AT_A_TIME + 1]
            data = self.data[part := slice(offsets[0], offsets[-1])]
            is_digit = data - _ZERO < 10
            follows_digit = np.concatenate([[False], is_digit])
            follows_digit[offsets - offsets[0]] = False
            is_digit &= follows_digit[:-1] | (data != _ZERO)
            np.maximum(data, is_digit.view(np.uint8) * _NINE, out=masked[part])
        return masked

    def arrow(self, valid: np.ndarray | None = None) -> Any:
        buffers = [_bitmap(valid), pa.py_buffer(self.offsets), pa.py_buffer(self.data)]
        return pa.Array.from_buffers(pa.string(), len(self), buffers)


def strings_of(array: Any) -> list[str]:
    cells: list[str] = []
    for at in range(0, len(array), _CELLS_AT_A_TIME):  # Other threads get a turn in between.
        cells += array.slice(at, _CELLS_AT_A_TIME).to_pylist()
    return cells


def floats_of(array: Any) -> np.ndarray:
    """An Arrow array of floats, with NaN for each null."""
    values = _numpy(array, np.float64)
    return np.where(_numpy(array.is_null().cast(pa.uint8()), bool), np.nan, values) if array.null_count else values


def _arrow(values: np.ndarray, valid: np.ndarray | None = None) -> Any:
    buffers = [_bitmap(valid), pa.py_buffer(np.ascontiguousarray(values))]
    return pa.Array.from_buffers(pa.from_numpy_dtype(values.dtype), len(values), buffers)


def _bitmap(valid: np.ndarray | None) -> Any:
    return None if valid is None else pa.py_buffer(np.packbits(valid, bitorder="little"))


def _numpy(array: Any, dtype: type) -> np.ndarray:
    return np.frombuffer(array.buffers()[1] or b"", dtype, array.offset + len(array))[array.offset :]
