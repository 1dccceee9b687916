"""The model contract: something that maps inputs to outputs, for whole tables at once."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

import numpy as np
from msgspec import Struct

from workbench.core.errors import Refusal
from workbench.core.making import Making
from workbench.core.table import DATE_TYPE, Column, Kind, Table, as_table
from workbench.core.words import _

MILLISECONDS_A_YEAR = 365.2425 * 24 * 3600 * 1000


class Distribution(Struct, frozen=True):
    """Such as normal(100, 15). `models/risk/distributions.py` gives it its meaning."""

    kind: str
    parameters: tuple[float, ...]


class Input(Struct, frozen=True):
    """What a model needs to be told. `base` is a typical value; `low` and `high`, or `categories`, its range.

    Dates are given here as years with a fraction, such as 2024.5. An input with a range is a choice if it is
    `controlled`, and else uncertain. A choice can be held to `whole` numbers, or to a few `options`.
    `correlations` are by the names of other inputs. The `id` outlives a renaming. An input that was learned from a
    prepared column has that column's `making`. An input `follows` the choices that can change it, by their names.
    """

    name: str
    kind: Kind
    base: float | str
    low: float | None = None
    high: float | None = None
    categories: tuple[str, ...] = ()
    unit: str = ""
    controlled: bool = False
    id: str = ""
    whole: bool = False
    options: tuple[float, ...] = ()
    distribution: Distribution | None = None
    correlations: dict[str, float] = {}
    making: Making | None = None
    follows: tuple[str, ...] = ()
    percent: bool = False


class Output(Struct, frozen=True):
    """A number that a model gives: an amount, or the probability of one class.

    It can be `about` an input, as a node's probability is, and setting that one then tells nothing. Outputs that are
    each the worth of an `option` compete with one another.
    """

    name: str
    unit: str = ""
    percent: bool = False
    id: str = ""
    about: str = ""
    option: str = ""


class Model:
    """A model is also a tagged Struct of plain values and arrays, which is all that a project file stores:

        class LinearModel(Model, Struct, frozen=True, tag="linear"): ...

    It carries its own encoding, scaling and imputation. A learned one needs only `inputs` and `answer`.
    """

    __slots__ = ()

    @property
    def inputs(self) -> tuple[Input, ...]:
        raise NotImplementedError

    @property
    def needs(self) -> tuple[str, ...]:
        """The names of the inputs that a table must have to be answered."""
        return tuple(each.name for each in self.inputs)

    @property
    def is_sound(self) -> bool:
        """Asked of a model from a file. One that calls a kernel checks its arrays here, because kernels do not."""
        return True

    @property
    def is_grouping(self) -> bool:
        """Whether its answer is the number of a group, which is no amount."""
        return False

    @property
    def outputs(self) -> tuple[Output, ...]:
        """The last is the one meant when none is named."""
        first, *rest = self.answer(self._table({})).columns
        if first.kind == "number":
            return (Output(first.name),)
        return tuple(Output(column.name, percent=True) for column in rest if column.kind == "number")

    def predict(self, table: Table) -> Table:
        if not isinstance(table := as_table(table), Table):
            raise Refusal(_("A model predicts for a Table or a DataFrame."))
        return self.answer(table)

    def answer(self, table: Table) -> Table:
        """One row for each of `table`, whose columns are matched by name.

        The first column is the answer, and any class probabilities follow. The notes say what was
        filled in or never seen in training.
        """
        raise NotImplementedError

    def reasons(self, table: Table) -> Column | None:
        """Why each row gets its answer, if the model has words of its own for that, as a rule has."""
        return None

    def evaluate(self, values: Mapping[str, Any], outputs: Sequence[str]) -> list[np.ndarray]:
        """Each of `outputs` for many cases. `values` has one value or an array for any input; the rest stay at base."""
        answers = self.answer(self._table(values))
        return [answers[name].values for name in outputs]

    def _table(self, values: Mapping[str, Any]) -> Table:
        inputs, columns = self.inputs, []
        cells = np.broadcast_arrays(*(np.atleast_1d(values.get(each.name, each.base)) for each in inputs))
        for each, own in zip(inputs, cells, strict=True):
            if each.kind == "date":
                own = ((own - 1970) * MILLISECONDS_A_YEAR).astype(np.int64).astype(DATE_TYPE)
            if own.dtype.kind in "UO":
                labels, codes = np.unique(own, return_inverse=True)
                columns.append(Column(each.name, "category", codes.astype(np.int32), tuple(labels.tolist())))
            else:
                columns.append(Column.of(each.name, own))
        return Table(columns)


def as_model(value: Any) -> Any:
    """A network as a Model, and anything else as it is."""
    return value.as_model() if hasattr(value, "as_model") else value


Learner = Callable[[Table], Model]
