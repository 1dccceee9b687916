"""Puts the cells of one column under those of another."""

from dataclasses import replace

import numpy as np

from workbench.core.cells import retyped
from workbench.core.column_values import Words, shared_labels
from workbench.core.shares import outgrows
from workbench.core.table import Column


def kinds_clash(top: Column, bottom: Column) -> bool:
    is_alike = top.kind == bottom.kind or (top.has_labels and bottom.has_labels)
    return not (is_alike or top.missing.all() or bottom.missing.all())


def units_clash(top: Column, bottom: Column) -> bool:
    if top.kind != "number" or bottom.kind != "number":
        return False
    if top.unit and bottom.unit:
        return top.unit != bottom.unit
    return outgrows(top, bottom.values) or outgrows(bottom, top.values)


def stacked(top: Column, bottom: Column) -> Column:
    """It has the name and role of `top`. Columns of different kinds become labels, unless one is empty."""
    if top.kind != bottom.kind and not (top.has_labels and bottom.has_labels):
        if bottom.missing.all():
            bottom = Column.blank("", len(bottom), top.kind)
        elif top.missing.all():
            top = replace(top, kind=bottom.kind, values=Column.blank("", len(top), bottom.kind).values, labels=())
        else:
            top, bottom = (one if one.has_labels else retyped(one, "text") for one in (top, bottom))
    top = replace(top, made_from=tuple(dict.fromkeys(top.made_from + bottom.made_from)))
    if not top.has_labels:
        unit = "" if units_clash(top, bottom) else top.unit or bottom.unit
        return replace(top, values=np.concatenate([top.values, bottom.values]), unit=unit)
    *codes, labels = shared_labels(Words(top.values, top.labels), Words(bottom.values, bottom.labels))
    is_in_order = top.ordered and len(labels) == len(top.labels)
    return replace(top, values=np.concatenate(codes), labels=labels, ordered=is_in_order)
