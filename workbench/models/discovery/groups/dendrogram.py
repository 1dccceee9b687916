"""The tree of merges: where it can be cut, and its picture."""

from collections.abc import Sequence

import numpy as np

from workbench.core.blocks import Chart
from workbench.core.chart import Axis, Line, Mark, Rule, Shape
from workbench.core.words import _
from workbench.models.discovery.groups.charts import group_name

MOST_NAMED, BRANCHES_DRAWN = 25, 40


class Dendrogram:
    """The rows stand in an `order` in which every branch is one stretch.

    Read from the top, each of the `heights` parts a stretch in two, at the position in `splits`.
    """

    def __init__(self, merges: np.ndarray) -> None:
        """`merges` is scipy's linkage matrix."""
        count = len(merges) + 1
        sizes, starts, splits = [1] * count + merges[:, 3].astype(int).tolist(), [0] * (2 * count - 1), []
        for at, (left, right) in reversed(list(enumerate(merges[:, :2].astype(int).tolist(), count))):
            starts[left], starts[right] = starts[at], starts[at] + sizes[left]
            splits.append(starts[right])
        self.positions, self.splits, self.heights = np.array(starts[:count]), np.array(splits), merges[::-1, 2]
        self.order = np.argsort(self.positions)

    def labels(self, groups: int) -> np.ndarray:
        return np.searchsorted(np.sort(self.splits[: groups - 1]), self.positions, "right")

    def groups_at(self, cut: float) -> int:
        return int(np.count_nonzero(self.heights > cut)) + 1

    def cut_for(self, groups: int) -> float:
        """Midway between the last merge that is made and the first that is not."""
        return float(np.r_[self.heights[0] * 1.05, self.heights, 0][groups - 1 : groups + 1].mean())

    def chart(self, labels: np.ndarray, groups: int, cut: float, names: Sequence[str]) -> Chart:
        """`labels` are those of all the table's rows, and `names` those of the tree's, if they are few."""
        branches = min(len(self.order), max(BRANCHES_DRAWN, groups))
        edges = np.sort(self.splits[: branches - 1])
        group_of = self.labels(groups)[self.order[np.r_[0, edges]]]
        right = 1.05 * float(self.heights[0]) or 1.0
        marks: list[Mark] = []
        for group in range(groups):
            ends = np.flatnonzero(group_of == group)[[0, 0, -1, -1]] + np.array([-0.45, -0.45, 0.45, 0.45])
            across = np.array([0, 1, 1, 0]) * min(cut, right)
            marks.append(
                Shape(across, ends if names else -ends, group, group_name(group), 0.15, np.flatnonzero(labels == group))
            )
        for group, (x, y) in self._forks(edges, group_of).items():
            marks.append(Line(np.array(x), np.array(y) * (1 if names else -1), "muted" if group < 0 else group))
        hint = _("Drag the upright line to cut the tree into more or fewer groups. Click a band to see its rows.")
        note = _("The top {count} branches are drawn.").format(count=branches) * (branches < len(self.order))
        rows = Axis("", categories=tuple(names[row] for row in self.order)) if names else Axis("", hidden=True)
        heights = Axis(_("Distance at which they join"), limits=(-right / 100, right))
        with_cut = (*marks, Rule(min(cut, right), "cut"))
        return Chart("dendrogram", _("The tree of groups"), heights, rows, with_cut, note, hint=hint)

    def _forks(self, edges: np.ndarray, group_of: np.ndarray) -> dict[int, tuple[list[float], list[float]]]:
        """One broken line for each group, and one called −1 for the merges above the cut."""
        tips = {branch: (0.0, float(branch), int(group)) for branch, group in enumerate(group_of)}
        lines: dict[int, tuple[list[float], list[float]]] = {}
        for merge in reversed(range(len(edges))):
            second = int(np.searchsorted(edges, self.splits[merge])) + 1
            first, height = max(branch for branch in tips if branch < second), float(self.heights[merge])
            (x1, y1, one), (x2, y2, other) = tips[first], tips.pop(second)
            tips[first] = height, (y1 + y2) / 2, one if one == other else -1
            x, y = lines.setdefault(tips[first][2], ([], []))
            x += [x1, height, height, x2, np.nan]
            y += [y1, y1, y2, y2, np.nan]
        return lines
