"""The compiled loops of the searches for rules."""

import numpy as np

from workbench.core.compiling import kernel


@kernel("i8(i8)")
def bit_count(word: int) -> int:
    word -= (word >> 1) & 0x5555555555555555
    word = (word & 0x3333333333333333) + ((word >> 2) & 0x3333333333333333)
    return (((word + (word >> 4)) & 0x0F0F0F0F0F0F0F0F) * 0x0101010101010101) >> 56


@kernel("f8(i8, i8, i8, i8, f8[::1])")
def evidence_for(hits: int, size: int, positives: int, rows: int, x_log_x: np.ndarray) -> float:
    """The log likelihood ratio of a rule against none. It is 0 unless the rule makes its outcome likelier."""
    if hits * rows <= positives * size:
        return 0.0
    missed, outside = positives - hits, rows - size
    split = x_log_x[hits] + x_log_x[size - hits] + x_log_x[missed] + x_log_x[outside - missed]
    whole = x_log_x[positives] + x_log_x[rows - positives] - x_log_x[rows]
    return float(split - x_log_x[size] - x_log_x[outside] - whole)


@kernel(
    "Tuple((f8[:, ::1], i4[:, ::1]))(i4[:, ::1], b1[::1], i4[:, :, ::1], i8[::1], b1[::1], f8[::1], f8[::1])",
)
def extensions(
    levels: np.ndarray,
    is_positive: np.ndarray,
    parents: np.ndarray,
    offsets: np.ndarray,
    is_ordered: np.ndarray,
    end_costs: np.ndarray,
    x_log_x: np.ndarray,
) -> tuple[np.ndarray, np.ndarray]:
    """The evidence for each parent with one more condition, by the condition's first level, and its last level.

    Levels are numbered through all columns, from `offsets`, and a column's last is for missing cells. A parent is rows
    of (column, first, last). Of an ordered column only the best range is given, less a cost if it has two ends.
    """
    rows, positives = len(levels), int(is_positive.sum())
    evidence, lasts = np.zeros((len(parents), offsets[-1])), np.zeros((len(parents), offsets[-1]), np.int32)
    counts, fitting = np.zeros((offsets[-1] + 1, 2), np.int64), np.empty(rows, np.uint64)
    for parent in range(len(parents)):
        counts[:] = 0
        # Rows are listed before they are counted, without a branch that the processor would have to guess.
        found = 0
        for row in range(rows):
            fits = True
            for at in range(parents.shape[1]):
                level = levels[row, parents[parent, at, 0]]
                fits &= (level >= parents[parent, at, 1]) & (level <= parents[parent, at, 2])
            fitting[found] = row
            found += fits
        for row in fitting[:found]:
            side = np.uint64(is_positive[row])
            for column in range(levels.shape[1]):
                counts[np.uint64(levels[row, column] + 1), side] += 1
        for level in range(1, len(counts)):
            counts[level, 0] += counts[level - 1, 0]
            counts[level, 1] += counts[level - 1, 1]
        for column in range(levels.shape[1]):
            start, end = offsets[column], offsets[column + 1] - 1
            if not is_ordered[column]:
                for level in range(start, end):
                    hits = counts[level + 1, 1] - counts[level, 1]
                    size = hits + counts[level + 1, 0] - counts[level, 0]
                    evidence[parent, level] = evidence_for(hits, size, positives, rows, x_log_x)
                    lasts[parent, level] = level
                continue
            # The best range with one open end, and then each end in turn, which takes time in step with the levels.
            best, first, last = 0.0, start, end - 1
            for turn in range(5):
                moves_first = turn % 2 == 1
                fixed = (end - 1 if turn == 1 else last) if moves_first else (start if turn == 0 else first)
                for level in range(start if moves_first else fixed, fixed + 1 if moves_first else end):
                    low, high = (level, fixed) if moves_first else (fixed, level)
                    if counts[level + 1, 1] > counts[level, 1] or level == start or level == end - 1:
                        hits = counts[high + 1, 1] - counts[low, 1]
                        size = hits + counts[high + 1, 0] - counts[low, 0]
                        score = evidence_for(hits, size, positives, rows, x_log_x)
                        score -= end_costs[column] * (low > start and high < end - 1)
                        if score > best and (low > start or high < end - 1):
                            best, first, last = score, low, high
            evidence[parent, first], lasts[parent, first] = best, last
    return evidence, lasts
