"""Exceptions: rows that break a strong rule, that a model gets badly wrong, or that are odd only in combination."""

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import Annotated, Literal

from workbench.core.blocks import Block, Text, Value
from workbench.core.errors import Refusal
from workbench.core.method import method
from workbench.core.numbers import format_exact, format_number
from workbench.core.progress import part_of_progress
from workbench.core.result import Result
from workbench.core.settings import Seed, Setting
from workbench.core.table import Table
from workbench.core.words import _, count_of, listed, ngettext
from workbench.models.columns import INPUT_KINDS, MANY, choose_inputs, fault_of, gap_counts, quoted, require_rows
from workbench.models.prediction.unusual.broken_rules import broken_rules
from workbench.models.prediction.unusual.finding import KINDS, Finding
from workbench.models.prediction.unusual.lonely_rows import lonely_rows
from workbench.models.prediction.unusual.odd_numbers import odd_numbers
from workbench.models.prediction.unusual.rare_pairs import rare_pairs
from workbench.models.prediction.unusual.report import exception_listings, exceptions_chart, kept_listing
from workbench.models.prediction.unusual.survey import Survey
from workbench.models.prediction.unusual.wrong_classes import wrong_classes

LEAST_ROWS, MOST_COLUMNS = 8, 200
CAUTION = {"clear": 1.0, "glaring": 1.6, "doubtful": 0.65}


@method("exceptions", _("Exceptions"), _("What is unusual?"), isolated=True, fits="nothing")
def exceptions(
    table: Annotated[Table, Setting(_("Data"), _("The rows to check."))],
    *,
    target: Annotated[
        str | None,
        Setting(
            _("Outcome"),
            _("A column that the others should predict. Rows that a model gets badly wrong are listed too."),
            unset=_("None"),
            columns=INPUT_KINDS,
            role="target",
        ),
    ] = None,
    columns: Annotated[
        Sequence[str] | None,
        Setting(_("Columns"), _("The columns to check."), unset=_("All that suit"), columns=INPUT_KINDS),
    ] = None,
    show: Annotated[
        Literal["glaring", "clear", "doubtful"],
        Setting(
            _("Show"),
            _("Doubtful cases include some that are only chance."),
            titles={"glaring": _("Only glaring cases"), "clear": _("Clear cases"), "doubtful": _("Doubtful ones too")},
        ),
    ] = "clear",
    accept: Annotated[
        Sequence[float],
        Setting(
            _("Rows to accept"),
            _("The numbers of rows that are unusual but right, and should be kept."),
            low=1,
            rows=True,
        ),
    ] = (),
    seed: Seed = 0,
) -> Result:
    """Lists the rows that do not fit the rest, each with its reason and the value that would be expected.

    When: before you learn from a table, or when you are looking for slips, faults or fraud.

    Reading: the worst rows come first, each with the value that the rest of its row suggests. Unusual need not mean
    wrong: correct a row, accept it, or leave it out.

    Source: Rousseeuw and Leroy, “Robust Regression and Outlier Detection”, 1987.
    """
    require_rows(len(table), LEAST_ROWS)
    names, left_out = _columns_to_check(table, target, columns)
    survey = Survey.of([table[name] for name in names], target, CAUTION[show], seed)
    found = _worst_of_each_row(survey)
    accepted = {number - 1 for number in accept}
    findings = [each for each in found if each.row not in accepted]
    counts = Counter(each.kind for each in findings)
    checked = _(
        "Each value of {names} was compared with its column, with the rest of its row, and with strong rules."
    ).format(names=listed(names))
    blocks: tuple[Block, ...] = (
        Value("count", _("Exceptions"), len(findings), prominence="data"),
        *(Value(kind, title.capitalize(), counts[kind], prominence="data") for kind, title in KINDS.items()),
        kept_listing(table, findings),
        *exception_listings(table, findings),
        *exceptions_chart(survey, findings),
        Text("checked", _("What was checked"), checked, "working" if findings else "main"),
    )
    strays = sorted(accepted - {each.row for each in found})
    warnings = (*_warnings(survey, strays), *left_out)
    return Result(_verdict(findings, len(table), len(found) - len(findings)), blocks, warnings, len(table))


def _columns_to_check(table: Table, target: str | None, chosen: Sequence[str] | None) -> tuple[list[str], list[str]]:
    """A column that a formula ties to the outcome is checked like any other, since nothing is being predicted."""
    names, left_out = choose_inputs(table, chosen, None)
    if target and (fault := fault_of(table[target])):
        raise Refusal(_("“{name}” cannot be used: {cause}.").format(name=target, cause=fault), setting="target")
    if len(names) > MOST_COLUMNS:
        raise Refusal(
            _("At most {most} columns can be checked at once. Choose some.").format(most=MOST_COLUMNS),
            setting="columns",
        )
    return list(dict.fromkeys([*names, *filter(None, [target])])), left_out


def _worst_of_each_row(survey: Survey) -> list[Finding]:
    ways, found = (odd_numbers, broken_rules, wrong_classes, rare_pairs, lonely_rows), list[Finding]()
    for at, way in enumerate(ways):
        with part_of_progress(at, len(ways)):
            found += way(survey)
    found.sort(key=lambda each: each.surprise * each.blame * (2 if each.column == survey.target else 1))
    return sorted({each.row: each for each in found}.values(), key=lambda each: (-each.surprise, each.row))


def _verdict(findings: Sequence[Finding], rows: int, accepted: int) -> str:
    besides = " " + _("You accepted {rows}.").format(rows=count_of("row", accepted)) if accepted else ""
    if not findings:
        message = _("Nothing else stands out in the {rows}.") if accepted else _("Nothing stands out in the {rows}.")
        return message.format(rows=count_of("row", rows)) + besides
    message = ngettext(
        "{count} of {rows} needs a look. It is row {row}: {reason}",
        "{count} of {rows} need a look. Start with row {row}: {reason}",
        len(findings),
    )
    words = {"count": format_number(len(findings)), "rows": count_of("row", rows), "row": findings[0].row + 1}
    return message.format(reason=findings[0].reason, **words) + besides


def _warnings(survey: Survey, strays: Sequence[float]) -> Iterator[str]:
    if strays:
        message = _(
            "Among the rows to accept, these are no exceptions: {rows}. They may have been corrected or renumbered."
        )
        yield message.format(rows=listed(format_exact(row + 1) for row in strays))
    if len(survey.table) < MANY:
        yield _("With fewer than {count} rows, only glaring exceptions can be seen.").format(count=MANY)
    if gaps := [name for name, count in gap_counts(survey.table.columns).items() if count]:
        yield _("Some cells of {names} are missing or unusable, so their rows were checked only in part.").format(
            names=quoted(gaps)
        )
