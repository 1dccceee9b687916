"""Times a peer, which starts from its own form of the input. Making that form is not timed."""

import gc
import inspect
import warnings
from functools import cache, cached_property, partial

import pandas as pd
import pyagrum

import workbench as wb
from everything.by_api import repeated
from everything.peers import PEERS
from everything.simulated_tables import NUMBERS


def warm(_folder):
    warnings.simplefilter("ignore")
    gc.freeze()


def measure(case, folder, scale):
    peer, forms = PEERS[case.id], Forms(case, folder, scale)
    given = [getattr(forms, name) for name in inspect.signature(peer.work).parameters]
    return repeated(lambda: partial(peer.work, *given)) | {"peer": peer.name}


class Forms:
    """A peer asks for these by the names of its parameters."""

    def __init__(self, case, folder, scale):
        self._case, self._folder, self._scale = case, folder, scale
        self.path, self.target = case.input.file(folder, scale), case.target(folder)

    @cached_property
    def frame(self):
        return _frame(self._case.input, self._folder, self._scale)

    @property
    def other(self):
        return _frame(self._case.inputs[1], self._folder, self._scale)

    @property
    def numbers(self):
        return self.frame.select_dtypes("number")

    @property
    def cells(self):
        return self.numbers.to_numpy()

    @property
    def points(self):
        """The columns of numbers, filled and scaled."""
        return _scaled(self.numbers).to_numpy().copy()

    @property
    def x(self):
        """The inputs of a prediction, encoded."""
        numbers = [*NUMBERS, *["spend"] * (self._case.settings.get("target") != "spend")]
        flags = pd.get_dummies(self.frame[["region", "shop"]], drop_first=True, dtype=float)
        return pd.concat([_scaled(self.frame[numbers]), flags], axis=1).to_numpy().copy()

    @property
    def y(self):
        answers = self.frame[self._case.settings["target"]]
        return (answers.cat.codes if answers.dtype == "category" else answers).to_numpy()

    @property
    def baskets(self):
        return self.frame.astype(str).groupby("order")["product"].agg(list).tolist()

    @property
    def net(self):
        wb.write_network(self._case.input.content(self._folder, self._scale), path := self.target.with_name("peer.bif"))
        return pyagrum.loadBN(str(path))


@cache
def _frame(input, folder, scale):
    return input.content(folder, scale).to_pandas()


def _scaled(numbers):
    return ((numbers - numbers.mean()) / numbers.std()).fillna(0)
