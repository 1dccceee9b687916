"""Describes groups of rows in the table's own terms, whichever method found them."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from workbench.core.blocks import EXACT, PERCENT, Listing
from workbench.core.progress import report_progress
from workbench.core.table import Column, Table
from workbench.core.words import _, listed
from workbench.models.columns import dates_of, lineage_of, numbers_in
from workbench.models.showing import rows_by_group, side_by_side

# A trait is worth naming when the group lies this many standard deviations from the whole table.
NOTABLE_FROM = 0.4
# Or when it differs from the average of an amount by this share, in more rows than chance would explain.
NOTABLE_SHARE = 0.2
MOST_TRAITS = 3


class Profile(NamedTuple):
    """One column, group by group: its `typical` value, how far that `stands_out`, and the `words` for it."""

    typical: Column
    stands_out: np.ndarray
    words: list[str]


def profile_of(column: Column, labels: np.ndarray, groups: int) -> Profile:
    report_progress()
    return (_category_profile if column.has_labels else _number_profile)(column, labels, groups)


def traits_of(profiles: Sequence[Profile], group: int) -> str:
    strongest = sorted(profiles, key=lambda profile: -profile.stands_out[group])[:MOST_TRAITS]
    traits = [profile.words[group] for profile in strongest if profile.stands_out[group] >= NOTABLE_FROM]
    return listed(traits) or _("no clear difference from the average")


def group_listings(profiles: Sequence[Profile], labels: np.ndarray, sizes: np.ndarray) -> tuple[Listing, ...]:
    numbers = np.arange(len(sizes)) + 1
    traits = [traits_of(profiles, group) if size else _("no rows") for group, size in enumerate(sizes)]
    summary = Table({"group": numbers, "rows": sizes, "share": sizes / len(labels), "traits": traits})
    headings = {"group": _("Group"), "rows": _("Rows"), "share": _("Share"), "traits": _("What sets it apart")}
    typical = [Column.of("group", numbers), *(profile.typical for profile in profiles)]
    profile = side_by_side(typical)
    note = _("The average of each number and date, and the commonest category.")
    members = Table({"row": np.arange(len(labels)) + 1, "group": labels + 1})
    by_row = {"row": _("Row"), "group": _("Group")}
    rows = rows_by_group(labels, np.arange(len(labels)), len(sizes))
    return (
        Listing("summary", _("What the groups are"), summary, headings, {"share": PERCENT}, members=rows),
        Listing("profile", _("A typical row of each group"), profile, {"group": _("Group")}, note=note, members=rows),
        Listing("members", _("Each row's group"), members, by_row, {"row": EXACT}, prominence="working"),
    )


def group_column(labels: np.ndarray, compared: Sequence[Column], heading: str) -> Column:
    """A category such as “Group 2”, which reads back from a file as no amount."""
    names = tuple(f"{heading} {number + 1}" for number in range(labels.max() + 1))
    return Column("group", "category", labels.astype(np.int32), names, made_from=lineage_of(compared))


def _number_profile(column: Column, labels: np.ndarray, groups: int) -> Profile:
    values = numbers_in(column)
    if (missing := np.isnan(values)).any():
        values, labels = values[~missing], labels[~missing]
    counts = np.bincount(labels, minlength=groups)
    means = np.bincount(labels, values, groups) / np.where(counts, counts, np.nan)
    distances = np.nan_to_num((means - values.mean()) / values.std())
    stands_out = np.abs(distances)
    # A large group is near the average because it makes the average, so it is also set against the other rows.
    differs = stands_out > 2 * NOTABLE_FROM * (1 - counts / len(values))
    if column.kind == "number" and abs(values.mean()) > 0.9 * np.abs(values).mean():
        # A few very large amounts widen the standard deviation until it hides even a halving.
        differs |= np.abs(means / values.mean() - 1) >= NOTABLE_SHARE
    differs &= (stands_out * np.sqrt(counts) > 2) & (stands_out < NOTABLE_FROM)
    stands_out = np.where(differs, NOTABLE_FROM + stands_out / 1000, stands_out)
    if column.kind == "date":
        low, high = _("early {name}"), _("late {name}")
        typical = Column.of(column.name, dates_of(means).astype("datetime64[D]"))
    else:
        low, high, typical = _("low {name}"), _("high {name}"), Column.of(column.name, means)
    words = [(high if distance > 0 else low).format(name=column.name) for distance in distances]
    return Profile(typical, stands_out, words)


def _category_profile(column: Column, labels: np.ndarray, groups: int) -> Profile:
    known, width = ~column.missing, len(column.labels)
    counts = np.bincount(labels[known].astype(np.int64) * width + column.values[known], minlength=groups * width)
    counts = counts.reshape(groups, width)
    commonest = counts.argmax(axis=1)
    shares = counts.max(axis=1) / np.maximum(counts.sum(axis=1), 1)
    overall = counts.sum(axis=0)[commonest] / counts.sum()
    stands_out = np.where(shares > 0.5, (shares - overall) / np.sqrt(np.maximum(overall * (1 - overall), 1e-12)), 0)
    typical = replace(column, values=np.where(shares > 0, commonest, -1).astype(np.int32))
    words = [_("{name} mostly {category}").format(name=column.name, category=column.labels[at]) for at in commonest]
    return Profile(typical, stands_out, words)
