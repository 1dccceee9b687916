"""An input is simulated once and kept as a file, so that every way of working starts from the same thing."""

import pickle
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import workbench as wb
from everything import simulated_models, simulated_tables
from everything.writers import write
from workbench.formats.inputs import PROJECT_SUFFIX, SQLITE_SUFFIXES, read_input


@dataclass(frozen=True)
class Input:
    """One that is `fixed` keeps its usual size, because another input of its case grows."""

    name: str
    make: Callable
    kind: str = "Table"
    suffix: str = ".csv"
    fixed: bool = False

    @classmethod
    def of(cls, make, kind="Table", **more):
        suffix = {"Network": ".xdsl", "Project": PROJECT_SUFFIX}.get(kind, ".csv")
        return cls(make.__name__, make, kind, **{"suffix": suffix} | more)

    def file(self, folder, scale):
        scale = 1 if self.fixed else scale
        if not (path := Path(folder, f"{self.name}-{scale}{self.suffix}")).exists():
            write(_made(self.make, scale), path)
        return path

    def read(self, path):
        if self.kind == "Project":
            return wb.open_project(path)
        return wb.read_database(path, table="sales") if self.suffix in SQLITE_SUFFIXES else read_input(path, self.kind)

    def content(self, folder, scale):
        """A new copy, which remembers nothing of earlier work."""
        path = self.file(folder, scale)
        return self.read(path) if self.kind == "Project" else pickle.loads(_pickled(self, path))

    def size(self, scale):
        made = _made(self.make, 1 if self.fixed else scale)
        if self.kind == "Network":
            return f"{len(made.flat.nodes)} nodes"
        frame = made["Customers"].content.to_pandas() if self.kind == "Project" else made
        return "{} × {}".format(*frame.shape)


def project(scale):
    """A table, a network and five analyses, with their results."""
    made = wb.Document()
    made.add("Customers", simulated_tables.customers(scale))
    made.run(made.add("Network", simulated_models.network(scale)).id)
    predicting = {"regression": {"target": "spend"}, "tree": {"target": "churn"}}
    for method, settings in ({"histogram": {}, "scatter": {}, "kmeans": {"groups": 4}} | predicting).items():
        made.run(made.analyse(method, "Customers", **settings).id)
    made.show("Customers")
    return made


@cache
def _made(make, scale):
    return make(scale)


@cache
def _pickled(input, path):
    return pickle.dumps(input.read(path))
