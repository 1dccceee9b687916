"""What reaches what along the arrows. `Arcs` give nodes by number."""

from collections import deque
from collections.abc import Container, Iterable, Mapping, Sequence
from typing import TypeVar, cast

T = TypeVar("T", int, str)
Arcs = Sequence[Sequence[int]]
# A node, and whether the ball came to it from one of its children.
Visit = tuple[int, bool]


def reversed_arcs(parents: Arcs) -> list[list[int]]:
    children: list[list[int]] = [[] for _node in parents]
    for node, own in enumerate(parents):
        for parent in own:
            children[parent].append(node)
    return children


def reached(arcs: Arcs | Mapping[T, Sequence[T]], starts: Iterable[T]) -> set[T]:
    """The starts with their ancestors, if `arcs` are parents, or with their descendants, if they are children."""
    found, pending, following = set(), list(starts), cast("Mapping[T, Sequence[T]]", arcs)
    while pending:
        if (node := pending.pop()) not in found:
            found.add(node)
            pending += following[node]
    return found


def ball_visits(
    parents: Arcs, children: Arcs, starts: Iterable[int], known: Container[int], bouncing: Container[int]
) -> dict[Visit, Visit | None]:
    """Shachter's Bayes ball: each visit that it can make, nearest first, with the one before it.

    It passes through nodes that are not `known`. Coming from a parent, it turns back up at those that are `bouncing`.
    """
    came_from: dict[Visit, Visit | None] = {(node, True): None for node in starts}
    queue = deque(came_from)
    while queue:
        node, from_child = visit = queue.popleft()
        steps = [] if node in known else [(child, False) for child in children[node]]
        if node not in known if from_child else node in bouncing:
            steps += [(parent, True) for parent in parents[node]]
        for step in steps:
            if step not in came_from:
                came_from[step] = visit
                queue.append(step)
    return came_from


def requisite(
    parents: Arcs, children: Arcs, targets: Iterable[int], known: Container[int]
) -> tuple[set[int], set[int]]:
    """The nodes whose tables P(targets | known) needs, and the known nodes that it depends on."""
    visits = ball_visits(parents, children, targets, known, known)
    tables = {node for node, from_child in visits if (node in known) != from_child}
    return tables, {node for node, _from_child in visits if node in known}
