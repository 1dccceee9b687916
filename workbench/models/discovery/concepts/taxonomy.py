"""Taxonomy: which kinds of thing there are, and what defines each."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Annotated, Any, Literal

import numpy as np

from workbench.core.blocks import Style, Value
from workbench.core.method import method
from workbench.core.numbers import format_number
from workbench.core.result import Result
from workbench.core.settings import Seed, Setting
from workbench.core.stepping import Timeline
from workbench.core.table import Column, Table
from workbench.core.words import _, count_of, listed, ngettext
from workbench.models.columns import INPUT_KINDS, quoted, require_rows
from workbench.models.discovery.concepts.cobweb import Cobweb
from workbench.models.discovery.concepts.conjunctions import Conjunctions
from workbench.models.discovery.concepts.features import holds_lists, read_features
from workbench.models.discovery.concepts.growth import Grower, Growth, category_utility
from workbench.models.discovery.concepts.outline import FEW_ROWS, Found, Outline
from workbench.models.discovery.concepts.unimem import METRICS, Unimem
from workbench.models.showing import sample_rows

MOST_LEARNED, MANY_CONCEPTS, MOST_FOR_UNIMEM = 2000, 40, 10
_METHODS = {
    "unimem": _("Shared features (UNIMEM)"),
    "cobweb": _("Typical features (COBWEB)"),
    "cluster": _("Exact conditions (CLUSTER)"),
}
_HOW = Setting(
    _("Method"),
    _("UNIMEM joins rows that share features. COBWEB seeks concepts that predict features. CLUSTER gives exact rules."),
    unset=_("Automatic"),
    titles=_METHODS,
)
_METRIC = Setting(
    _("Resemblance"),
    _("The share of all their features that two things must have in common (Jaccard similarity)."),
    titles={"strong": _("Strong: 60% in common"), "weak": _("Weak: 30% in common")},
    when=("how", (None, "unimem")),
)
_LISTS = Setting(
    _("Lists of features"),
    _("Columns whose cells list features, such as “fast, seats(2)”. A column for each feature will also do."),
    unset=_("Automatic"),
    columns=("text", "category"),
    advanced=True,
)
_NAME = Setting(
    _("Row names"),
    _("The column that names the rows."),
    unset=_("Automatic"),
    columns=("text", "category", "number"),
    role="name",
    advanced=True,
)
_COLUMNS = Setting(
    _("Columns"), _("Ordinary columns, each read as column(value)."), unset=_("All that suit"), columns=INPUT_KINDS
)
_NAMES = Setting(_("Names of concepts"), _("A name stays with the concept that has these features."), labels_in="keys")


@method(
    "taxonomy", _("Taxonomy"), _("Which kinds are there, and what defines each?"), isolated=True, purpose="analysis"
)
def taxonomy(
    table: Annotated[Table, Setting(_("Data"), _("The things to sort into kinds, one to a row."))],
    *,
    how: Annotated[Literal["unimem", "cobweb", "cluster"] | None, _HOW] = None,
    metric: Annotated[Literal["strong", "weak"], _METRIC] = "strong",
    depth: Annotated[
        int,
        Setting(
            _("Levels"), _("How many levels of concepts to report."), low=1, high=20, when=("how", (None, "cobweb"))
        ),
    ] = 2,
    groups: Annotated[
        int, Setting(_("Groups"), _("How many groups to describe."), low=2, high=20, when=("how", ("cluster",)))
    ] = 3,
    names: Annotated[Mapping[str, str] | None, _NAMES] = None,
    columns: Annotated[Sequence[str] | None, _COLUMNS] = None,
    features: Annotated[Sequence[str] | None, _LISTS] = None,
    name: Annotated[str | None, _NAME] = None,
    seed: Seed = 0,
) -> Result:
    """Sorts rows into a tree of concepts, each described by the features that its rows share, and lets you name them.

    When: you want kinds that can be put into words, from lists of features or a table of categories. Numbers are cut
    into three ranges; if they matter most, use k-means.

    Reading: a concept has its own features and those of the concepts above it. In UNIMEM a member may lack a feature
    but never contradicts one, in COBWEB at least two thirds of the members have each, and in CLUSTER all do. UNIMEM
    and COBWEB take the rows one by one, so another order can give another tree.

    Source: Lebowitz, Experiments with Incremental Concept Formation: UNIMEM, 1987. Fisher, Knowledge Acquisition via
    Incremental Conceptual Clustering, 1987. Michalski and Stepp, Learning from Observation: Conceptual Clustering,
    1983.
    """
    require_rows(len(table), 2)
    naming = table[name] if name else _naming_column(table, [*(features or ()), *(columns or ())])
    known, warnings = read_features(table, features, columns, naming)
    usable = np.flatnonzero(known.sizes)
    require_rows(len(usable), 2)
    rows = usable[sample_rows(len(usable), MOST_LEARNED, seed)]
    parts = known, rows, np.setdiff1d(usable, rows)
    grower: Grower[Any] = Unimem(*parts, METRICS[metric])
    if how == "cluster":
        grower = Conjunctions(*parts, groups, seed)
    elif how == "cobweb":
        grower = Cobweb(*parts, depth, seed)
    is_long_table = len(rows) > FEW_ROWS and not features and known.attributes.min() >= 0
    timeline = _unless_splintered(grower) if not how and metric == "strong" and is_long_table else Timeline(grower)
    if timeline is None:
        how, grower = "cobweb", Cobweb(*parts, depth, seed)
        timeline = Timeline[Growth[Any]](grower)
        warnings.append(_("COBWEB was used, because UNIMEM splits these rows into very many small concepts."))
    how = how or "unimem"
    outline = Outline(grower, naming, names or {})
    grower.show = outline.frame
    found = outline.found(timeline.end)
    tops = [at for at, concept in enumerate(found.concepts) if concept.parent == 0]
    utility = category_utility(known, [found.below[at] for at in tops]) if tops else None
    loose = np.union1d(found.concepts[0].rows, np.flatnonzero(known.sizes == 0))
    unclassified = tuple(outline.row_names(loose))
    blocks = (
        outline.tree(found),
        *outline.listings(found),
        Value("how", _("Method"), _METHODS[how], prominence="working"),
        Value("concept_count", _("Concepts"), len(found.concepts) - 1, prominence="working"),
        Value("unclassified", _("In no concept"), unclassified, prominence="working"),
        Value("category_utility", _("Category utility of the broad concepts"), utility, Style(digits=3), "working"),
    )
    warnings += _warnings(grower, len(table), len(tops), outline.unused_names(found))
    return Result(_verdict(found, tops, unclassified, how), blocks, tuple(warnings), len(usable), timeline=timeline)


def _unless_splintered(unimem: Grower[Any]) -> Timeline[Growth[Any]] | None:
    """UNIMEM never gives up a concept, so a fifth of the rows may already show that it makes too many."""
    if len(unimem.advance(unimem.start(), len(unimem.rows) // 5).memory.children) > MOST_FOR_UNIMEM:
        return None
    timeline = Timeline[Growth[Any]](unimem)
    return None if len(timeline.end.memory.children) > MOST_FOR_UNIMEM else timeline


def _naming_column(table: Table, used: Sequence[str]) -> Column | None:
    texts = (c for c in table.columns if c.has_labels and c.name not in used and not holds_lists(c))
    return next((c for c in texts if c.kind == "text" or len(c.labels) == len(table) > 2), None)


def _verdict(found: Found, tops: Sequence[int], unclassified: Sequence[str], how: str) -> str:
    if not tops:
        advice = (
            _("Try the weak resemblance, fewer columns, or COBWEB.") if how == "unimem" else _("Try other columns.")
        )
        return _("No concept forms: the rows have too little in common.") + " " + advice
    count, largest = len(found.concepts) - 1, max(tops, key=lambda at: len(found.below[at]))
    verdict = ngettext("The rows form {count} concept.", "The rows form {count} concepts.", count)
    if count > len(tops):
        verdict = _("The rows form {count} concepts, {broad} of them at the top level.")
    described = _("The largest, {name}, has {rows}: {features}.").format(
        name=quoted([found.names[largest]]) if found.names[largest] else _("concept {number}").format(number=largest),
        rows=count_of("row", len(found.below[largest])),
        features=listed(found.concepts[largest].features, 5) or _("no typical features"),
    )
    left = ngettext("{rows} fits none.", "{rows} fit none.", len(unclassified))
    left = left.format(rows=quoted(unclassified) if len(unclassified) <= 3 else count_of("row", len(unclassified)))
    return " ".join(
        [verdict.format(count=format_number(count), broad=len(tops)), described, *[left] * bool(unclassified)]
    )


def _warnings(grower: Grower[Any], count: int, tops: int, unused: Sequence[str]) -> Iterator[str]:
    if len(grower.rest):
        yield _(
            "The concepts were formed from a random {count} rows, since each row is compared with many before it. "
            "The other {rest} were then sorted into them."
        ).format(count=format_number(len(grower.rows)), rest=format_number(len(grower.rest)))
    if empty := count - len(grower.rows) - len(grower.rest):
        yield _("Left out {rows} without any features.").format(rows=count_of("row", empty))
    if isinstance(grower, Conjunctions) and grower.left_out:
        yield _("The rarest {count} features take no part in the conditions.").format(
            count=format_number(grower.left_out)
        )
    if tops > MANY_CONCEPTS:
        yield _("So many concepts are hard to use. COBWEB, or fewer columns, will give broader ones.")
    if unused:
        yield _("No single concept has {features}, so the name given to that is not used.").format(
            features=quoted(unused)
        )
