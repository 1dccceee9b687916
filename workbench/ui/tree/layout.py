"""Where each part of a tree stands: a column for each depth, and a row for each end."""

from collections.abc import Collection, Iterable
from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QFontMetricsF

from workbench.models.decision.trees.nodes import Field, Outline
from workbench.ui.theme import font

ROW, BOX_HEIGHT, TEXT_HEIGHT, FAN = 36, 32, 16, 18
END_WIDTH, TAIL, HANDLE = 72, 46, 18
PROBABILITY_WIDTH, PAYOFF_WIDTH = 44, 60
BOX_WIDTHS, WIDEST_LABEL = (66, 150), 220
MOST_ROWS_UNFOLDED = 48


class Spot(NamedTuple):
    """A part of the branch `at`. Its "name" is the node to which it leads."""

    at: int
    field: Field


class Layout:
    """`shown` are the positions that no fold hides. `hidden` says how many each folded node does."""

    def __init__(self, outline: Outline, folded: Collection[str]) -> None:
        self.outline, self.hidden, branches = outline, dict[int, int](), outline.branches
        self.y, shown, at, self.rows = np.zeros(len(branches)), [], 0, 0
        while at < len(branches):
            shown.append(at)
            if outline.children[at] and branches[at].id in folded:
                self.hidden[at] = outline.stops[at] - at - 1
            if at in self.hidden or not outline.children[at]:
                self.y[at], self.rows = self.rows * ROW, self.rows + 1
            at += 1 + self.hidden.get(at, 0)
        for at in reversed(shown):
            if (children := outline.children[at]) and at not in self.hidden:
                self.y[at] = (self.y[children[0]] + self.y[children[-1]]) / 2
        self.shown = np.array(shown)
        self._columns = [self.shown[outline.depths[self.shown] == d] for d in range(outline.depths[shown].max() + 1)]
        self._edges: list[tuple[float, float, float]] = []
        right = 0.0
        for column in self._columns:
            figures = PAYOFF_WIDTH + PROBABILITY_WIDTH * bool(outline.is_outcome[column].any())
            line = max(figures, min(_widest(branches[at].label for at in column) + 16, WIDEST_LABEL)) if right else 0
            left = right + FAN + line
            right = left + float(np.clip(_widest(branches[at].name for at in column) + 22, *BOX_WIDTHS))
            self._edges.append((left - line, left, right))
        self.bounds = QRectF(FAN - 8, -ROW * 0.7, right + TAIL - FAN + 16, (self.rows + 0.4) * ROW)

    def line(self, at: int) -> list[QPointF]:
        """From the node before, by a bend, to its own."""
        start, left, _right = self._edges[self.outline.depths[at]]
        y, before = self.y[at], self.y[self.outline.parents[at]]
        return [QPointF(start - FAN, before), QPointF(start, y), QPointF(left, y)]

    def rect(self, spot: Spot) -> QRectF:
        (start, left, right), y = self._edges[self.outline.depths[spot.at]], float(self.y[spot.at])
        if spot.field == "name":
            width = END_WIDTH if self.outline.is_end[spot.at] else right - left
            return QRectF(left, y - BOX_HEIGHT / 2, width, BOX_HEIGHT)
        if spot.field == "label":
            return QRectF(start, y - TEXT_HEIGHT - 1, left - start - 3, TEXT_HEIGHT)
        middle = start + PROBABILITY_WIDTH * bool(self.outline.is_outcome[spot.at])
        start, end = (start, middle) if spot.field == "probability" else (middle, left - 3)
        return QRectF(start, y + 1, end - start, TEXT_HEIGHT)

    def family(self, at: int) -> QRectF:
        """Around a node, the branch that leads to it, and those that leave it."""
        area = QRectF()
        for member in (at, *self.outline.children[at] * (at not in self.hidden)):
            for spot in self.spots(member):
                area |= self.rect(spot)
        return area.adjusted(-8, -8, 8, 8)

    def tail(self, at: int) -> QRectF:
        """The room after an end or a folded node."""
        box = self.rect(Spot(at, "name"))
        return QRectF(box.right() + 3, box.top(), TAIL, box.height())

    def handles(self, at: int) -> dict[str, QRectF]:
        """The buttons that a node offers, by what they do."""
        if at in self.hidden:
            return {"unfold": self.tail(at).adjusted(0, 7, 0, -7)}
        box = self.rect(Spot(at, "name"))
        button = QRectF(box.right() + 4, box.center().y() - HANDLE / 2, HANDLE, HANDLE)
        if self.outline.is_end[at]:
            return {"decision": button, "chance": button.translated(HANDLE + 4, 0)}
        return {"branch": button.translated(-8, 0)}

    def spots(self, at: int) -> list[Spot]:
        fields: list[Field] = ["label", "probability", "payoff"] if self.outline.is_outcome[at] else ["label", "payoff"]
        return [*(Spot(at, field) for field in fields if at), Spot(at, "name")]

    def within(self, top: float, bottom: float) -> list[int]:
        """The branches of which any part lies between these heights."""
        own, before = self.y[self.shown], self.y[self.outline.parents[self.shown]]
        is_seen = (np.maximum(own, before) + ROW >= top) & (np.minimum(own, before) - ROW <= bottom)
        return [int(at) for at in self.shown[is_seen]]

    def near(self, y: float) -> list[int]:
        return [int(at) for at in self.shown[np.abs(self.y[self.shown] - y) <= ROW / 2]]

    def spot_at(self, place: QPointF) -> Spot | None:
        spots = (spot for at in self.near(place.y()) for spot in self.spots(at))
        return next((spot for spot in spots if is_near(self.rect(spot), place)), None)

    def beside(self, spot: Spot, across: int, down: int) -> Spot:
        """Where an arrow key leads."""
        if down:
            column = self._columns[self.outline.depths[spot.at]].tolist()
            at = column[min(max(column.index(spot.at) + down, 0), len(column) - 1)]
            return Spot(at, spot.field) if Spot(at, spot.field) in self.spots(at) else Spot(at, "payoff")
        line = [Spot(int(self.outline.parents[spot.at]), "name")] * bool(spot.at) + self.spots(spot.at)
        line += [Spot(at, "label") for at in self.outline.children[spot.at][:1] if spot.at not in self.hidden]
        return line[min(max(line.index(spot) + across, 0), len(line) - 1)]

    def after(self, spot: Spot, way: int) -> Spot | None:
        """Where Tab leads: from a node's name through all that is typed on its branches."""
        node = spot.at if spot.field == "name" else int(self.outline.parents[spot.at])
        children = self.outline.children[node] * (node not in self.hidden)
        order = [Spot(node, "name"), *(own for at in children for own in self.spots(at)[:-1])]
        return order[at] if 0 <= (at := order.index(spot) + way) < len(order) else None


def first_folds(outline: Outline) -> set[str]:
    """A large tree opens only as deep as can be read. What is unfolded then opens one level at a time."""
    rows = np.bincount(outline.depths) + np.r_[0, np.bincount(outline.depths, outline.is_end).cumsum()[:-1]]
    if rows.max() <= MOST_ROWS_UNFOLDED:
        return set()
    depth = max(1, int((rows > MOST_ROWS_UNFOLDED / 2).argmax()) - 1)
    return {branch.id for branch in outline.branches if branch.depth >= depth and branch.kind != "end"}


def is_near(box: QRectF, place: QPointF) -> bool:
    """So that no click is lost in the gap between two neighbours."""
    return box.adjusted(-2, -1, 2, 1).contains(place)


def _widest(texts: Iterable[str]) -> float:
    metrics = QFontMetricsF(font(12, True))
    return max(map(metrics.horizontalAdvance, sorted(set(texts), key=len)[-12:]))
