"""Finds methods by convention: the id `a-b` is the function `a_b` in `models/<family>/a_b.py`."""

import importlib
import pkgutil
from functools import cache
from pathlib import Path
from typing import Any

from workbench import models
from workbench.core.compiling import Kernel
from workbench.core.method import Method
from workbench.core.words import _, find_name

KERNELS = "_kernels"


def find_method(id: str) -> Method[Any]:
    """Imports that method alone, unless there is none and the message has to list the others."""
    if found := method_in(id.replace("-", "_")):
        return found
    known = all_methods()
    return known[find_name(id, [method.id for method in known], _("method"))]


def all_methods() -> list[Method[Any]]:
    return [found for name in _modules() if (found := method_in(name))]


def import_methods() -> None:
    all_methods()


def load_kernels() -> None:
    """Reads every kernel from numba's cache, and compiles those that are not there."""
    # In this order those of inference come first, which a click on a network is waiting for.
    modules = sorted(module for name, modules in _modules().items() if name.endswith(KERNELS) for module in modules)
    for module in modules:
        for value in vars(importlib.import_module(module)).values():
            if isinstance(value, Kernel) and value.signatures:
                value.compiled()


@cache
def _modules() -> dict[str, list[str]]:
    modules: dict[str, list[str]] = {}
    for found in pkgutil.walk_packages(models.__path__, models.__name__ + "."):
        modules.setdefault(found.name.rpartition(".")[2], []).append(found.name)
    return modules


def method_in(name: str) -> Method[Any] | None:
    if not name.endswith(KERNELS):
        for module in _modules().get(name, ()):
            if _declares_a_method(module) and isinstance(
                found := getattr(importlib.import_module(module), name, None), Method
            ):
                return found
    return None


@cache
def _declares_a_method(module: str) -> bool:
    """Read rather than imported, as the modules behind a method may import heavy libraries."""
    path = Path(models.__path__[0], *module.split(".")[2:]).with_suffix(".py")
    return path.is_file() and b"@method(" in path.read_bytes()
