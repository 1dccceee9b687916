"""A project with an item of every kind, and a result of every method."""

import datetime
from contextlib import suppress
from pathlib import Path

import workbench as wb

from . import inputs

MEASURES = ["width", "height"]
SALES, KIND = {"target": "sales", "columns": [*MEASURES, "kind"]}, {"target": "kind", "columns": MEASURES}
THRIVES = {"target": "thrives", "columns": MEASURES}
SCENARIOS = {"Dear": {"Price": 30}, "Cheap": {"Price": 20}}
# By the analysis's name, which begins with its method: what it works on, and its settings. Any other method works on
# its starter, or on the usual input of its type, with its defaults.
ANALYSES = {
    "apply": ("regression", {"rows": "New shops"}),
    "art1": ("Gate", {}),
    "associations": ("Visits", {"basket": ["customer"], "item": "item"}),
    "bayes-theorem": ("Plain", {"hypothesis": ("Robbery", "yes"), "observation": ("Guard", "yes")}),
    "compare-models": ("Shops", THRIVES | {"methods": ["logistic", "tree"], "miss_cost": 5, "alarm_cost": 1}),
    "delta-rule": ("Gate", {"target": "out"}),
    "density-peaks": ("Shops", {"columns": MEASURES}),
    "discriminant": ("Shops", KIND),
    "discriminant with curves": ("Shops", KIND | {"border": "quadratic"}),
    "evolve-rules": ("Shops", KIND),
    "find-formula": ("Shops", SALES | {"generations": 3}),
    "forecast": ("Months", {"target": "sales", "methods": ["smoothing"]}),
    "genetic": ("Profit", {"constraints": "Price <= 28", "hold": {"Volume": 5000}, "generations": 5}),
    "genetic by some inputs": ("Profit", {"change": ["Price"], "generations": 3}),
    "gmdh": ("Shops", SALES),
    "hebbian-rule": ("Gate", {"target": "out"}),
    "hopfield": ("Gate", {}),
    "independence": ("Branch", {"target": "Robbery", "other": "Area"}),
    "joint": ("Branch", {"nodes": ["Robbery", "Guarded"]}),
    "kmeans": ("Shops", {"columns": MEASURES, "groups": 3, "edits": [wb.Edit(0, 0, 1.0, 1.0)]}),
    "learn-structure": ("Cases", {"target": "Robbery", "required": [("Area", "Guard")]}),
    "learn-tables": ("Plain", {"data": "Cases"}),
    "logistic": ("Shops", THRIVES),
    "mlp": ("Shops", THRIVES | {"hidden": [3], "epochs": 10}),
    "neuron": ("Gate", {"columns": ["x", "y"]}),
    "over-time": ("Seasons", {}),
    "pagerank": ("Links", {}),
    "payoff-table": ("Profit", {"alternatives": SCENARIOS, "scenarios": {"Few": {"Volume": 4000}, "Usual": {}}}),
    "perceptron": ("Gate", {"target": "out"}),
    "rbf": ("Shops", KIND),
    "reach-goal": ("Plain", {"goal": ("Robbery", "no"), "controls": ["Guard"], "costs": {"Guard": {"yes": 3}}}),
    "regression": ("Shops", SALES | {"new_rows": "New shops"}),
    "regression of prepared columns": ("Prepared", {"target": "sales"}),
    "apply to raw rows": ("regression of prepared columns", {"rows": "Shops"}),
    "reinforcement-rule": ("Gate", {"target": "out"}),
    "risk": ("Profit", {"draws": 200, "alternatives": SCENARIOS}),
    "risk-profile": ("Diagram", {}),
    "rough-sets": ("Shops", KIND),
    "rough-sets with gaps": ("Gaps", {"target": "kind"}),
    "rule-search": ("Shops", KIND),
    "score-cases": ("Plain", {"cases": "Cases"}),
    "rule-search among labels": ("Shops", {"target": "thrives", "columns": ["kind"]}),
    "sequences": ("Visits", {}),
    "simulate": ("Branch", {"count": 20}),
    "som": ("Shops", {"columns": MEASURES, "width": 3, "height": 3}),
    "svm": ("Shops", KIND),
    "taxonomy": ("Shops", {"columns": MEASURES}),
    "test-rule": ("Shops", {"condition": "width > 3", "conclusion": 'thrives = "yes"'}),
    "tornado": ("Profit", {"output": "Profit"}),
    "tornado of a network": ("Diagram", {}),
    "tornado of a tree": ("Launch", {}),
    "tree": ("Shops", KIND | {"case": {"width": 4}}),
    "two-way": ("Profit", {"across": "Price", "up": "Volume"}),
    "value-of-information": ("Diagram", {}),
}
# The steps of each table that is prepared from the shops.
PREPARED = {
    "Prepared": {
        "append": {"other": "New shops"},
        "fill-missing": {"columns": ["width"]},
        "drop-missing": {},
        "add-column": {"name": "area", "formula": "width * height"},
        "scale": {"columns": ["width"]},
        "discretize": {"columns": ["height"]},
        "merge-categories": {"column": "kind", "into": {"c": "b"}},
        "encode": {"columns": ["thrives"]},
        "split": {},
    },
    "Summed": {
        "join": {"other": "Kinds"},
        "select-rows": {"where": "width > 0"},
        "remove-duplicates": {},
        "remove-outliers": {},
        "sample": {},
        "rank-columns": {"target": "sales"},
        "sort-rows": {"by": "sales"},
        "select-columns": {"columns": ["sales", "kind"]},
        "group": {"by": ["kind"], "statistics": ["sum"]},
    },
    "Crossed": {"pivot": {"by": ["kind"], "across": "thrives", "values": "sales"}},
}
OWN = ("infer", "criteria", "calculate", "decision-tree")


def build(folder: Path) -> wb.Document:
    project = wb.Document()
    inputs.add_tables(project, folder)
    inputs.add_networks(project)
    project.add("Profit", wb.risk.starter())
    for name, steps in PREPARED.items():
        project.prepare("Shops", name)
        for method, settings in steps.items():
            project.add_step(name, method, **settings)
    unlisted = [m for m in wb.all_methods() if m.purpose != "step" and m.id not in (*ANALYSES, *OWN)]
    analyses = ANALYSES | {method.id: (_usual_input(project, method), {}) for method in unlisted}
    _analyse(project, "regression", *analyses.pop("regression"))
    inputs.add_decisions(project)
    for name, (source, settings) in analyses.items():
        _analyse(project, name, source, settings)
    project.add("Kept columns", project.content("Prepared", wb.Table))
    project.analyse("histogram", "Large", "Spread")
    for item in ("Defence", "Plan", "Launch", "Diagram", "Spread", "reach-goal"):
        project.record_decision(item, "Go ahead", "It was the best that we had.", datetime.date(2026, 1, 31))
    project.add_scene("The risk", "What does the alarm tell us?", ["Branch", "Defence"], hides_answer=True)
    project.add_scene("Groups", items=["kmeans"], step=0, last_step=1)
    project.annotate("Branch", "Two lines of notes,\nwith <b>no</b> markup: “€”, 名前.")
    project.show("Branch", "Defence")
    for item in (item for item in project.project.items if item.method):
        # The unfinished ones are kept with their refusals.
        with suppress(wb.Refusal):
            project.run(item.id)
    return project


def _usual_input(project: wb.Document, method) -> str:
    if method.subject.type in (wb.Table, wb.Network):
        usual = "Shops" if method.subject.type is wb.Table else "Branch"
        return project.add(f"Input of {method.id}", method.starter()).name if method.starter else usual
    return "Plan" if method.subject.type is wb.Calculation else "Profit"


def _analyse(project: wb.Document, name: str, source: str, settings: dict) -> None:
    try:
        project.run(project.analyse(name.split()[0], source, name, **settings).id)
    except wb.Refusal as refusal:
        raise SystemExit(f"Give “{name}” an input and settings that suit it in ANALYSES. {refusal}") from refusal
