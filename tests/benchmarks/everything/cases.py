"""What is timed. Methods come from the registry, and only those that need a special input or setting are named."""

import json
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Literal

import pandas as pd

import workbench as wb
from everything import simulated_models as models
from everything import simulated_tables as tables
from everything import writers
from everything.inputs import Input, project
from workbench.formats.inputs import EXPORT_SUFFIXES, PROJECT_SUFFIX
from workbench.models.registry import find_method

EXAMPLES = Path(__file__).parents[2] / "inputs"
REPORT_SUFFIXES = (".pdf", ".docx", ".html", ".xlsx")
WORKBOOK_SUFFIXES = (".xlsx", ".xls", ".ods")
CUSTOMERS, SHEET, BASKETS = map(Input.of, (tables.customers, tables.sheet, tables.baskets))
PATTERNS, RECORDS = Input.of(tables.patterns), Input.of(models.records)
NETWORK, DIAGRAM = Input.of(models.network, "Network"), Input.of(models.diagram, "Network")
BUSINESS, PROJECT = Input.of(models.business, "Calculation"), Input.of(project, "Project")
# By the name of the type that a method works on.
USUAL = {
    "Table": CUSTOMERS,
    "Network": NETWORK,
    "Model": BUSINESS,
    "Calculation": BUSINESS,
    "Payoffs": Input.of(models.payoffs, "Payoffs"),
    "DecisionTree": Input.of(models.decision_tree, "DecisionTree"),
}
# After a slash comes the name of a second case of the same method.
SPECIAL = {
    "ahp": Input.of(models.comparisons),
    "apply": replace(BUSINESS, fixed=True),
    "art1": PATTERNS,
    "associations": BASKETS,
    "break-even": Input.of(models.products),
    "forecast": Input.of(tables.series),
    "forecast/shops": Input.of(tables.shop_series),
    "game": Input.of(models.game),
    "game/zero-sum": Input.of(models.zero_sum_game),
    "goals": Input.of(models.options),
    "hopfield": PATTERNS,
    "infer/diagram": DIAGRAM,
    "learn-tables": replace(NETWORK, fixed=True),
    "markov": Input.of(models.transitions),
    "over-time": Input.of(models.periods, "Network"),
    "pagerank": Input.of(tables.links),
    "plan": Input.of(models.plan),
    "projection": Input.of(models.savings, "Calculation"),
    "risk-profile": DIAGRAM,
    "score-cases": replace(NETWORK, fixed=True),
    "sequences": BASKETS,
    "value-of-information": DIAGRAM,
}
_SCENARIOS = {"Slump": {"Demand0": 4000}, "Boom": {"Demand0": 8000}, "Dear": {"Cost0": 18}}
SETTINGS = {
    "add-column": {"formula": "spend / visits + 1"},
    "apply": {"rows": Input.of(tables.prices)},
    "associations": {"basket": "order", "item": "product", "min_support": 0.005},
    "bar": {"by": "region", "values": "spend"},
    "box": {"column": "spend", "by": "region"},
    "encode": {"columns": ["region", "shop"]},
    "fit-distribution": {"column": "income"},
    "forecast": {"target": "sales"},
    "forecast/shops": {"target": "sales", "group": "shop"},
    "group": {"by": ["shop"]},
    "histogram": {"column": "spend"},
    "joint": {"nodes": ["N20", "N22", "N30"]},
    "join": {"other": Input.of(tables.accounts)},
    "kmeans": {"groups": 4},
    "learn-tables": {"data": RECORDS},
    "line": {"x": "joined", "y": "spend"},
    "merge-categories": {"column": "shop", "into": dict.fromkeys(tables.SHOPS[:10], "Closed")},
    "next-finding": {"target": "N20"},
    "payoff-table": {"alternatives": {"Cheap": {"Price0": 21}, "Dear": {"Price0": 29}}, "scenarios": _SCENARIOS},
    "pivot": {"by": ["shop"], "across": "region", "values": "spend"},
    "reach-goal": {"controls": ["N12", "N13", "N14", "N15", "N16"]},
    "scenarios": {"scenarios": _SCENARIOS},
    "score-cases": {"cases": RECORDS, "target": "N20"},
    "select-columns": {"columns": tables.NUMBERS},
    "sequences": {"customer": "customer", "date": "date", "item": "product"},
    "simulate": {"count": 10_000},
    "test-rule": {"conclusion": 'churn = "yes"'},
    "what-if": {"values": {"Price0": 28}},
}


@dataclass(frozen=True)
class Case:
    """It runs a method on its input, reads it, or writes it to a file with the `suffix`."""

    id: str
    action: Literal["run", "read", "write"]
    input: Input
    settings: dict = field(default_factory=dict)
    suffix: str = ""

    @property
    def method(self):
        return find_method(self.id.partition("/")[0])

    @property
    def inputs(self):
        return [self.input, *(value for value in self.settings.values() if isinstance(value, Input))]

    def settings_with(self, stand_in):
        """The settings, with what `stand_in` makes of each that is another input."""
        return {name: stand_in(value) if isinstance(value, Input) else value for name, value in self.settings.items()}

    def target(self, folder):
        """Where it writes. Nothing is there yet."""
        (path := Path(folder, "written" + self.suffix)).unlink(missing_ok=True)
        return path


def all_cases():
    ids = sorted({method.id for method in wb.all_methods()} | SPECIAL.keys())
    return [*map(_method_case, ids), *_reading_cases(), *_writing_cases()]


def _method_case(id):
    method = find_method(id.partition("/")[0])
    input, example = SPECIAL.get(id), {}
    if input is None:
        input, example = _example(method) or (USUAL[method.subject.type.__name__], {})
    settings = {parameter.name: _suiting(parameter, input) for parameter in method.settings if parameter.required}
    if input == NETWORK and "evidence" in method.parameters:
        settings["evidence"] = models.FINDINGS
    return Case(id, "run", input, settings | example | SETTINGS.get(id, {}))


def _example(method):
    """A method on a table of a special shape that is not simulated here is timed on its own, which does not grow."""
    path, settings = EXAMPLES / f"{method.id}.csv", EXAMPLES / f"{method.id}.json"
    if method.subject.type is wb.Table and not method.learns and (method.starter or path.exists()):
        frame = method.starter().to_pandas() if method.starter else pd.read_csv(path)
        given = json.loads(settings.read_text("utf-8")) if settings.exists() else {}
        return Input(method.id, lambda _scale: frame, fixed=True), given


def _suiting(parameter, input):
    columns = {"category": "churn", "number": "spend", "date": "joined", "text": "customer"}
    column = next((columns[kind] for kind in parameter.setting.columns or ()), None)
    other = replace(RECORDS, fixed=True) if input.kind == "Network" else CUSTOMERS
    by_form = {"input": other, "formula": "age > 50", "outcome": ("N20", "low"), "node": "N20", "columns": [column]}
    return by_form.get(parameter.form, column)


def _table_for(suffix):
    return SHEET if suffix in WORKBOOK_SUFFIXES else CUSTOMERS


def _reading_cases():
    for suffix in writers.TABLES:
        yield Case(f"read-{suffix[1:]}", "read", replace(_table_for(suffix), suffix=suffix))
    for suffix in writers.NETWORKS:
        yield Case(f"read-{suffix[1:]}", "read", replace(NETWORK, suffix=suffix))
    for name, kind in {"calculation": "Calculation", "decision-tree": "DecisionTree", "payoffs": "Payoffs"}.items():
        yield Case(f"read-{name}", "read", USUAL[kind])
    yield Case("read-project", "read", PROJECT)


def _writing_cases():
    for suffix in EXPORT_SUFFIXES:
        yield Case(f"write-{suffix[1:]}", "write", replace(_table_for(suffix), suffix=".parquet"), suffix=suffix)
    for suffix in (".bif", ".xdsl", ".xmlbif"):
        yield Case(f"write-{suffix[1:]}", "write", NETWORK, suffix=suffix)
    yield Case("write-project", "write", PROJECT, suffix=PROJECT_SUFFIX)
    for suffix in REPORT_SUFFIXES:
        yield Case(f"report-{suffix[1:]}", "write", PROJECT, suffix=suffix)
