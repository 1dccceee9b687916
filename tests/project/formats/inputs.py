"""Items of every kind that a user makes by hand, from small simulated inputs."""

import sqlite3
from contextlib import closing
from pathlib import Path

import numpy as np

import workbench as wb

ROWS = 48
YES_NO = ("yes", "no")
ORDERS = """Day;Region;Amount;Size;Remark;Code
31.01.2026;north;1,5;small;first <b>order</b>;1
01.02.2026;south;20;large;名前;2
02.02.2026;north;n/a;medium;“quoted”;3
;south;-3;small;;4
05.02.2026;north;7;large;last;5
"""


def add_tables(project: wb.Document, folder: Path) -> None:
    random = np.random.default_rng(1)
    kind = np.arange(ROWS) % 3
    width, height = (random.normal(centres[kind], 1).round(2) for centres in np.array([[0, 8, 4], [0, 1, 9]]))
    sales = (3 * width - height + random.normal(size=ROWS)).round(2)
    shops = {"sales": sales, "width": width, "height": height, "kind": [("a", "b", "c")[at] for at in kind]}
    project.add("Shops", wb.Table(shops | {"thrives": np.where(sales > 2, *YES_NO).tolist()}, ["Simulated."]))
    project.add("New shops", wb.Table({"width": [1, 7, None], "height": [0, 2, 8], "kind": ["a", "b", "unseen"]}))
    project.add("Kinds", wb.Table({"kind": ["a", "b", "c"], "rent": [10, 20, 30]}))
    project.add("Gate", wb.Table({"x": [0, 0, 1, 1] * 3, "y": [0, 1, 0, 1] * 3, "out": [0, 1, 1, 1] * 3}))
    project.add("Gaps", wb.Table({"given": [None, "b", "c"] * 16, "kind": ["lost", "kept", "kept"] * 16}))
    project.add("Large", wb.Table({"n": np.r_[np.inf, -np.inf, np.nan, np.arange(700.0)]}))
    months = np.arange("2022-01", "2025-01", dtype="M8[M]")
    takings = 200 + np.arange(36) + 20 * (np.arange(36) % 12 < 6) + random.normal(0, 3, 36).round()
    project.add("Months", wb.Table({"month": months, "sales": takings}))
    project.add("Links", wb.Table({"from": list("AABCDC"), "to": list("BCCACE"), "weight": [1, 2, 1, 1, 3, 1]}))
    visits = [(f"C{at // 3}", months[at % 3], ("printer", "ink", "paper")[at % 3]) for at in range(24)]
    project.add("Visits", wb.Table(dict(zip(("customer", "date", "item"), zip(*visits, strict=True), strict=True))))
    _add_imported(project, folder)


def _add_imported(project: wb.Document, folder: Path) -> None:
    (path := folder / "orders.csv").write_text(ORDERS, "utf-8")
    project.import_table(path, "Orders", decimal=",", day_first=True, columns={"Remark": {"kind": "text"}})
    project.set_kind("Orders", "Size", "category")
    project.set_order("Orders", "Size", ["small", "medium", "large"])
    for column, role in (("Amount", "target"), ("Remark", "name"), ("Code", "ignored")):
        project.set_role("Orders", column, role)
    project.insert_column("Orders", "With tax", formula="round(Amount * 1.2, 2)")
    project.insert_column("Orders", "Spare")
    project.insert_column("Orders", "Broken", formula="Spare + 1")
    project.delete_columns("Orders", "Spare")
    project.rename_column("Orders", "Region", "Area")
    project.set_cells("Orders", {(0, "Amount"): "2"})
    project.insert_rows("Orders")
    project.delete_rows("Orders", [1])
    project.move_rows("Orders", [0], 2)
    with closing(sqlite3.connect(folder / "shop.sqlite")) as database:
        database.executescript("create table stock(item, count); insert into stock values ('ink', 3), ('pens', 9)")
    project.import_database(folder / "shop.sqlite", "Stock", query="select * from stock")


def add_networks(project: wb.Document) -> None:
    area = wb.Node("Area", ("calm", "rough"), (), [0.7, 0.3], title="The area", note="Where the branch is.")
    guard = wb.Node("Guard", YES_NO, ("Area",), [[0.1, 0.9], [0.8, 0.2]])
    robbery = wb.Node("Robbery", YES_NO, ("Area", "Guard"), [[[0.01, 0.99], [0.05, 0.95]], [[0.1, 0.9], [0.3, 0.7]]])
    cash = wb.Node("Cash", ("little", "much"), (), [0.4, 0.6], cuts=(1000,))
    alarm, loss = (wb.Node(name, YES_NO, ("Robbery", "Cash"), np.full((2, 2, 2), 0.5)) for name in ("Alarm", "Loss"))
    nodes = area, guard, robbery, cash, alarm, loss
    places = {node.id: (220.0 * (at % 3), 150.0 * (at // 3)) for at, node in enumerate(nodes)}
    project.add("Branch", wb.Network(nodes, places, ("Illustrative figures.",)))
    project.set_table("Branch", "Alarm", wb.Noisy(([[0.9, 0.1], [0, 1]], [[0, 1], [0.2, 0.8]]), [0.01, 0.99]))
    project.set_table("Branch", "Loss", 'if(Robbery = "yes" and Cash = "much", "yes", "no")')
    project.rename_node("Branch", "Guard", "Guarded")
    drafted = project["Branch"].content.changed(drafts={"Guard": {0: (0.5, 0.2)}})
    project.set_content("Branch", drafted)
    project.add_remark("Branch", "Is a guard worth it?", (0, -90))
    project.observe("Branch", "Alarm", "yes")
    project.intervene("Branch", "Cash", "much")
    project.weigh("Branch", "Area", {"calm": 0.4, "rough": 0.9})
    project.save_case("Branch", "Alarmed")
    project.add("Cases", wb.simulate(wb.Network((area, guard, robbery)), count=ROWS).table)
    project.add("Plain", wb.Network((area, guard, robbery)))

    insure = wb.Node("Insure", YES_NO, ("Area",), (), kind="decision")
    premium = wb.Node("Premium", (), ("Insure",), [-8, 0], kind="utility")
    damage = wb.Node("Damage", (), ("Insure", "Robbery"), [[0, 0], [-100, 0]], kind="utility")
    total = wb.Node("Total", (), ("Premium", "Damage"), [1, 0.9], kind="total")
    project.add("Diagram", wb.Network((area, guard, robbery, insure, premium, damage, total)))
    drifting = area.changed(later=wb.Later(("Area",), [[0.9, 0.1], [0.2, 0.8]]))
    timed = drifting, guard, robbery.changed(timing="end"), cash.changed(timing="once")
    project.add("Seasons", wb.Network(timed, periods=3))


def add_decisions(project: wb.Document) -> None:
    """After the analyses, since a formula links to a learned model."""
    project.add("Plan", wb.Calculation())
    project.set_horizon("Plan", 3)
    project.set_figure("Plan", "Price", 25, low=20, high=30, role="choice", whole=True, options="20; 25; 30", unit="€")
    project.set_figure("Plan", "Cost", "normal(15; 1)")
    project.set_figure("Plan", "Growth", "5%", low=0, high=0.1, correlations="Cost: -0.5")
    project.set_figure("Plan", "Volume", '=sum(Shops!sales) + regression!prediction(width = Price / 5, kind = "b")')
    project.set_figure("Plan", "Balance", "=previous(Balance) * (1 + Growth) + (Price - Cost) * Volume", start=5)
    project.set_figure("Plan", "Worth", "=sum(history(Balance))", unit="€", better="more")
    project.add("Unfinished plan", wb.Calculation())
    project.set_figure("Unfinished plan", "Rent", "=Later!Rent")

    payoffs = wb.Payoffs(("none", "guard"), ("calm", "rough"), ((2, 20), (4, 13)), (0.7, 0.3))
    project.add("Defence", payoffs, losses=True, unit="k€")
    project.set_assumption("Defence", "Stolen", "=Plan!Worth(Price = 20) / 100")
    project.set_payoff("Defence", "guard", "rough", "=3 + Stolen * P(Loss = yes | Area = rough, do(Guarded = yes))")
    project.set_payoff("Defence", "none", "calm", "=-EU()")
    project.add("Unfinished table", wb.Payoffs(("a", "b"), ("x", "y"), ((1, None), (2, 3))))
    project.set_payoff("Unfinished table", "b", "x", "=1 / 0")

    project.add("Launch", wb.DecisionTree(), risk_tolerance=500)
    project.set_assumption("Launch", "Outlay", 100)
    project.set_tree_node("Launch", [], "decision", "Launch?")
    project.set_branch("Launch", ["Go"], payoff="=-Outlay")
    project.set_branch("Launch", ["Stop"])
    project.set_tree_node("Launch", ["Go"], "chance", "Demand")
    project.set_branch("Launch", ["Go", "good"], probability=0.6, payoff=300)
    project.set_branch("Launch", ["Go", "bad"], probability="rest", payoff=40)
    project.add("Unfinished tree", project["Launch"].content)
    project.set_branch("Unfinished tree", ["Go", "bad"], probability=0.1)
