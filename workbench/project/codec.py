"""Projects and results as JSON, with their arrays set aside as plain bytes. Nothing here can run code."""

import dataclasses
from collections.abc import Callable
from functools import cache
from typing import Any, TypeVar

import msgspec
import numpy as np

from workbench.core.model import Model
from workbench.core.table import DATE_TYPE, Column, Table
from workbench.models.registry import import_methods

T = TypeVar("T")


class StoredArray(msgspec.Struct):
    member: str
    dtype: str
    shape: tuple[int, ...]


class StoredTable(msgspec.Struct):
    columns: tuple[Column, ...]
    notes: tuple[str, ...]


class Encoder:
    """Collects in `arrays` the members that the encoded values refer to."""

    def __init__(self) -> None:
        self.arrays: dict[str, np.ndarray] = {}
        self._members: dict[int, str] = {}

    def encode(self, value: object) -> bytes:
        return msgspec.json.encode(value, enc_hook=self._stand_in)

    def bytes_of(self, member: str) -> memoryview:
        return np.ascontiguousarray(self.arrays[member]).reshape(-1).view(np.uint8).data

    def _stand_in(self, value: object) -> object:
        if isinstance(value, Table):
            return StoredTable(value.columns, value.notes)
        if isinstance(value, np.generic):
            return value.item()
        if not isinstance(value, np.ndarray):
            raise TypeError(f"a project cannot hold a {type(value).__name__}")
        member = self._members.setdefault(id(value), f"arrays/{len(self._members)}")
        self.arrays[member] = value
        return StoredArray(member, value.dtype.str, value.shape)


class Decoder:
    """What this version `has_written` itself needs no search for unknown fields."""

    def __init__(self, read_member: Callable[[str], bytes | memoryview], has_written: bool = False) -> None:
        self._read_member, self._has_written = read_member, has_written

    def decode(self, text: bytes | msgspec.Raw, wanted: type[T]) -> T:
        value = msgspec.json.decode(text, type=wanted, dec_hook=self._restore)
        if not self._has_written:
            _require_all_read(msgspec.json.decode(text), value)
        return value

    def _convert(self, plain: Any, wanted: type[T]) -> T:
        return msgspec.convert(plain, wanted, dec_hook=self._restore)

    def _restore(self, wanted: type, plain: Any) -> Any:
        if wanted is np.ndarray:
            array = self._convert(plain, StoredArray)
            # frombuffer refuses any type that could hold a Python object.
            return np.frombuffer(self._read_member(array.member), array.dtype).reshape(array.shape)
        if wanted is Table:
            table = self._convert(plain, StoredTable)
            return Table(map(_checked, table.columns), table.notes)
        if wanted is Model:
            if plain["type"] not in model_types():
                # The item's own method is imported by now, but a comparison keeps the model of another.
                import_methods()
            model = self._convert(plain, model_types()[plain["type"]])
            if not model.is_sound:
                raise ValueError("the parts of a model do not fit one another")
            return model
        raise TypeError(f"a project cannot hold a {wanted}")


def model_types(base: Any = Model) -> dict[str, type[Model]]:
    """Those imported so far, by tag."""
    found = {base.__struct_config__.tag: base} if issubclass(base, msgspec.Struct) else {}
    for model in base.__subclasses__():
        found = model_types(model) | found
    return found


def _require_all_read(plain: Any, value: Any) -> None:
    """msgspec passes over a field that it does not know, and the next save would then lose it."""
    if isinstance(plain, list) or isinstance(value, dict):
        parts, values = (each.values() if isinstance(each, dict) else each for each in (plain, value))
        if not {dict, list}.isdisjoint(map(type, parts)):
            for part, own in zip(parts, values, strict=False):
                _require_all_read(part, own)
    elif isinstance(plain, dict) and not isinstance(value, np.ndarray):
        fields = _attributes(StoredTable if isinstance(value, Table) else value.__class__)
        for name, part in plain.items():
            if name not in fields and name != "type":
                raise ValueError(f"the field “{name}” is unknown")
            if name in fields and isinstance(part, dict | list):
                _require_all_read(part, getattr(value, fields[name]))


@cache
def _attributes(type: Any) -> dict[str, str]:
    """By their names in a file."""
    if dataclasses.is_dataclass(type):
        return {field.name: field.name for field in dataclasses.fields(type)}
    return {field.encode_name: field.name for field in msgspec.structs.fields(type)}


def _checked(column: Column) -> Column:
    wanted = np.int32 if column.has_labels else DATE_TYPE if column.kind == "date" else np.float64
    fits = column.values.ndim == 1 and column.values.dtype == wanted
    if fits and column.has_labels:
        fits = column.values.min(initial=0) >= -1 and column.values.max(initial=-1) < len(column.labels)
    if not fits:
        raise ValueError(f"the cells of “{column.name}” do not fit its kind")
    return column
