"""Seeded networks, and the models that people type, as the tables that they would type them in.

At a scale of 10 each has ten times the nodes, figures or cells.
"""

from itertools import combinations

import numpy as np
import pandas as pd

import workbench as wb

STATES = ("low", "high", "middle", "none")
FINDINGS = {"N5": "low", "N17": "high", "N33": "low"}


def network(scale, nodes=40):
    """Each node has two to four states, and up to three parents among the eight before it."""
    random, made = np.random.default_rng(0), []
    for at in range(nodes * scale):
        near = made[-8:]
        parents = [near[one] for one in random.permutation(len(near))[: random.choice(4, p=[0.1, 0.35, 0.4, 0.15])]]
        states = STATES[: random.integers(2, 5)]
        table = random.dirichlet(np.full(len(states), 0.7), [len(parent.states) for parent in parents])
        made.append(wb.Node(f"N{at}", states, [parent.name for parent in parents], table))
    return wb.Network(made, cases=[wb.Case(state, {"N1": state, "N3": state}) for state in STATES[:2]])


def diagram(scale):
    """Two decisions, each made on one observation and paid by another node."""
    random, plain = np.random.default_rng(0), network(scale)
    nodes = list(plain.nodes)
    for name, known, paying in ("Inspect", ["N10"], "N12"), ("Repair", ["Inspect", "N20"], "N24"):
        nodes.append(wb.Node(name, ("yes", "no"), known, (), kind="decision"))
        worths = random.integers(-100, 100, (2, len(plain.node(paying).states)))
        nodes.append(wb.Node(f"{name}Worth", (), (name, paying), worths, kind="utility"))
    return wb.Network(nodes)


def periods(scale):
    """Eight nodes, of which three depend on the period before."""
    random, nodes = np.random.default_rng(0), list(network(1, 8).nodes)
    for at, node in list(enumerate(nodes))[::3]:
        table = random.dirichlet(np.ones(len(node.states)), node.table.shape)
        nodes[at] = node.changed(later=wb.Later((node.name,), table))
    return wb.Network(nodes, periods=12 * scale)


def records(scale):
    """Cases drawn from the usual network, with 1% of the cells missing."""
    return wb.simulate(network(1), count=10_000 * scale, missing=0.01).table.to_pandas().iloc[:, 1:]


def business(scale):
    """Each product has a price to choose, an uncertain demand and cost, and a margin."""
    rows, products = [], range(5 * scale)
    for at in products:
        rows += [
            (f"Price{at}", 25, 20, 30, "choice"),
            (f"Demand{at}", ("normal(6000; 800)", "pert(4000; 6000; 9000)", "lognormal(6000; 900)")[at % 3]),
            (f"Cost{at}", 15, 13, 18),
            (f"Margin{at}", f"=(Price{at} - Cost{at}) * min(8000, Demand{at} * (25 / Price{at})^2.5)"),
        ]
    rows += [
        ("Overheads", 50_000 * len(products)),
        ("Profit", f"={'+'.join(f'Margin{at}' for at in products)}-Overheads"),
    ]
    return pd.DataFrame(rows, columns=["name", "value", "low", "high", "role"])


def savings(scale):
    rows = [
        {"name": "Growth", "value": "normal(0.004; 0.002)", "periods": 36 * scale},
        {"name": "Deposit", "value": 100, "low": 50, "high": 150},
        {"name": "Balance", "value": "=previous(Balance) * (1 + Growth) + Deposit", "start": 1000},
    ]
    return pd.DataFrame(rows)


def decision_tree(scale):
    """Decisions and chances take turns, four deep."""
    random, widths = np.random.default_rng(0), (3 * scale, 4, 3, 4)

    def rows(node, depth):
        for way in range(widths[depth]):
            following = f"{node}.{way}" if depth + 1 < len(widths) else None
            kind, chance = ("chance", 1 / widths[depth]) if depth % 2 else ("decision", None)
            yield node, kind, f"Way {way}", chance, random.integers(-50, 90), following
            yield from rows(following, depth + 1) if following else ()

    return pd.DataFrame(rows("Stage", 0), columns=["node", "kind", "branch", "probability", "payoff", "next"])


def payoffs(scale):
    cells = np.random.default_rng(0).integers(-100, 300, (10 * scale, 10))
    frame = _named(np.vstack([cells, np.full(10, 0.1)]), "Option", "Scenario")
    frame.iloc[-1, 0] = "probability"
    return frame


def plan(scale):
    random, limits, amounts = np.random.default_rng(0), _side(30, scale), _side(60, scale)
    uses = random.integers(1, 10, (limits, amounts)) * (random.random((limits, amounts)) < 8 / limits)
    uses[0] = 1
    frame = _named(np.vstack([random.uniform(10, 50, amounts).round(2), uses]), "Row", "Product")
    return frame.assign(Relation=["max"] + ["<="] * limits, Limit=[None, 9000, *random.integers(200, 900, limits - 1)])


def zero_sum_game(scale):
    return _named(np.random.default_rng(0).integers(-99, 99, (_side(10, scale),) * 2), "Ours", "Theirs")


def game(scale):
    ours, theirs = np.random.default_rng(0).integers(99, size=(2, _side(2, scale), _side(3, scale))).astype(str)
    return _named(ours + "; " + theirs, "Ours", "Theirs")


def options(scale):
    figures = np.random.default_rng(0).integers(10, 999, (100 * scale, 8))
    frame = _named(np.vstack([["more", "less"] * 4, np.arange(1, 9), figures]), "Option", "Goal")
    frame.iloc[:2, 0] = "Better", "Weight"
    return frame


def comparisons(scale):
    weights = np.random.default_rng(0).uniform(1, 8, min(_side(5, scale), 15))
    pairs = combinations(np.argsort(-weights), 2)
    rows = [(f"Goal {one}", f"Goal {other}", round(weights[one] / weights[other])) for one, other in pairs]
    return pd.DataFrame(rows, columns=["This", "Against", "Times as important"])


def products(scale):
    random, count = np.random.default_rng(0), 100 * scale
    price, volume, fixed = random.integers([20, 100, 500], [90, 900, 9000], (count, 3)).T
    figures = {"Price": price, "Unit cost": price * 6 // 10, "Volume": volume, "Fixed cost": fixed}
    return pd.DataFrame({"Product": [f"Product {at}" for at in range(count)]} | figures)


def transitions(scale):
    random, count = np.random.default_rng(0), _side(10, scale)
    shares = random.multinomial(300, random.dirichlet(np.ones(count), count)) + 700 * np.eye(count)
    frame = _named(shares / 1000, "State", "State").rename(columns={"State": "From"})
    return frame.assign(Start=random.integers(500, size=count), Value=random.integers(50, size=count))


def _side(usual, scale):
    return round(usual * scale**0.5)


def _named(cells, rows, columns):
    frame = pd.DataFrame(cells).add_prefix(f"{columns} ")
    frame.insert(0, rows, [f"{rows} {at}" for at in range(len(frame))])
    return frame
