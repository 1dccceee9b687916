"""What the questions share: choosing nodes when the user has not, asking for a joint table, and common wording."""

from collections import Counter
from collections.abc import Collection, Sequence

import numpy as np

from workbench.core.blocks import Chart
from workbench.core.chart import Axis, Bars
from workbench.core.errors import Refusal
from workbench.core.words import _
from workbench.models.bayes.beliefs import beliefs
from workbench.models.bayes.network import Network
from workbench.models.bayes.situation import Situation

# The kinds of node that have states.
STATED = ("chance", "decision")
BUSIEST = _("The node with most arrows")
MOST_BARS = 12
# Figures that differ by less than this are rounding error apart.
ROUNDING = 1e-12


def is_known(now: Situation, node: int) -> bool:
    return node in now.seen or node in now.done


def chance_nodes(network: Network, now: Situation) -> list[int]:
    """The nodes of the situation that were not decisions or uncertain findings."""
    return [at for at, node in enumerate(now.nodes) if network.flat.by_id[node.id].kind == "chance"]


def busiest(now: Situation, count: int = 1, without: Collection[int] = ()) -> list[int]:
    """The nodes with most arrows, and of equals the last. Those whose state is known come only if others run out."""
    children = Counter(parent for node in now.nodes for parent in node.parents)

    def rank(at: int) -> tuple[bool, int, int]:
        node = now.nodes[at]
        return len(node.states) > 1 and not is_known(now, at), children[node.id] + len(node.parents), at

    if not now.nodes:
        raise Refusal(_("The network has no nodes yet. Add one first."))
    return sorted((at for at in range(now.size) if at not in without), key=rank, reverse=True)[:count]


def open_target(now: Situation, name: str | None) -> int:
    """The node asked about, which must still be in doubt."""
    target = busiest(now)[0] if name is None else now.network.find_node(name, "target")
    if is_known(now, target):
        message = _("“{node}” is already observed or set. Withdraw that, or ask about another node.")
        raise Refusal(message.format(node=now.nodes[target].label), setting="target")
    return target


def joint_of(now: Situation, nodes: Sequence[int]) -> np.ndarray:
    table = now.tree.joint(now.seen, now.done, nodes)
    if table is None:
        # This says which findings clash.
        beliefs(now.tree, now.seen, now.done, ())
        raise Refusal(_("The findings are impossible together."), setting="evidence")
    return table


def per_node(now: Situation, probabilities: np.ndarray) -> list[np.ndarray]:
    starts = now.tree.starts
    return [probabilities[starts[node] : starts[node + 1]] for node in range(now.size)]


def ranking(title: str, axis: Axis, names: Sequence[str], values: np.ndarray) -> Chart:
    """Bars for the first of `values`, which are in falling order. Only those need `names`."""
    shown = values[:MOST_BARS]
    note = _("The first {shown} of {count}.").format(shown=len(shown), count=len(values))
    labels, bars = Axis("", categories=tuple(names[:MOST_BARS])), Bars(shown, np.arange(len(shown)))
    return Chart("ranking", title, axis, labels, (bars,), note if len(values) > MOST_BARS else "")


def falling(values: np.ndarray | Sequence[float]) -> np.ndarray:
    """Places from the largest value down. Values that differ only by rounding keep their order."""
    return np.argsort(-np.asarray(values, np.float64).astype(np.float32), kind="stable")
