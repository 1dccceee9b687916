"""Decision Workbench's Python API. docs/python.md describes it.

Names are imported on first use, so that the window and the command line start quickly.
"""

from importlib import import_module
from typing import Any

_HOMES = {
    "Calculation": "models.calculation.sheet",
    "Case": "models.bayes.network",
    "Column": "core.table",
    "DecisionTree": "models.decision.trees.branches",
    "Document": "project.document",
    "Edit": "core.stepping",
    "Later": "models.bayes.nodes",
    "Network": "models.bayes.network",
    "Node": "models.bayes.nodes",
    "Noisy": "models.bayes.nodes",
    "Reading": "models.bayes.nodes",
    "Payoffs": "models.decision.payoffs",
    "Refusal": "core.errors",
    "Result": "core.result",
    "Table": "core.table",
    "all_methods": "models.registry",
    "calculation_of": "models.calculation.typing",
    "open_example": "project.examples",
    "open_project": "project.document",
    "read_calculation": "formats.calculations",
    "read_database": "formats.tables",
    "read_decision_tree": "formats.decision_trees",
    "read_network": "formats.networks.reading",
    "read_payoffs": "formats.payoffs",
    "read_table": "formats.tables",
    "to_json": "core.export",
    "write_network": "formats.networks.writing",
    "write_report": "ui.reports.writing",
    "write_table": "formats.writing",
}
_SUBPACKAGES = ("cli", "core", "formats", "models", "project", "resources", "ui")


def __getattr__(name: str) -> Any:
    if name in _HOMES:
        return getattr(import_module(f"workbench.{_HOMES[name]}"), name)
    if not name.startswith("_") and name not in _SUBPACKAGES:
        from workbench.models.registry import method_in

        if found := method_in(name):
            globals()[name] = found
            return found
    raise AttributeError(f"module 'workbench' has no attribute {name!r}")


def __dir__() -> list[str]:
    return sorted([*_HOMES, *(found.id.replace("-", "_") for found in __getattr__("all_methods")())])
