"""Test my rule: whether a rule that the user types is complete, consistent and significant."""

from typing import Annotated, NamedTuple

import numpy as np

from workbench.core.blocks import EXACT, PERCENT, Block, Listing, RowSets, Style, Value
from workbench.core.column_formulas import computed, parse_formula
from workbench.core.errors import Refusal
from workbench.core.method import method
from workbench.core.numbers import format_number, format_percent
from workbench.core.result import Result
from workbench.core.settings import Setting
from workbench.core.table import Column, Table
from workbench.core.words import _, count_of, listed, ngettext
from workbench.models.columns import holds_0_or_1, naming_column, row_names
from workbench.models.parts import marked_as_test
from workbench.models.prediction.rules.chance import SIGNIFICANT, chance_of
from workbench.models.showing import side_by_side

MOST_LISTED = 1000


class Cases(NamedTuple):
    """The `rows` for which both halves of the rule can be told, and what each half says of them."""

    table: Table
    rows: np.ndarray
    is_covered: np.ndarray
    is_positive: np.ndarray

    @classmethod
    def of(cls, table: Table, condition: str, conclusion: str) -> "Cases":
        halves = np.array([_truth(table, condition, "condition"), _truth(table, conclusion, "conclusion")])
        rows = np.flatnonzero(~np.isnan(halves).any(axis=0))
        return cls(table, rows, *(halves[:, rows] != 0))

    def where(self, covered: bool, positive: bool) -> np.ndarray:
        return np.asarray(self.rows[(self.is_covered == covered) & (self.is_positive == positive)])


@method("test-rule", _("Test my rule"), _("Does my rule hold?"), purpose="analysis")
def test_rule(
    table: Annotated[Table, Setting(_("Data"), _("The rows to try the rule on."))],
    *,
    condition: Annotated[str, Setting(_("If"), _('Such as Colour = "red" and Price > 100.'), formula=True)],
    conclusion: Annotated[str, Setting(_("Then"), _('Such as Speed = "fast".'), formula=True)],
    new_rows: Annotated[
        Table | None,
        Setting(_("Unseen rows"), _("Rows that you had not seen when you thought of the rule."), unset=_("None")),
    ] = None,
) -> Result:
    """Tells whether a rule of your own is complete, consistent and significant, and lists its counter-examples.

    When: you or a colleague believe a rule, and you want to know whether the table bears it out.

    Reading: a consistent rule is never wrong, a complete one covers every case, and a significant one beats chance. A
    useful rule can be only the last. The counter-examples show where it fails.

    Source: Michalski, “A Theory and Methodology of Inductive Learning”, 1983.
    """
    cases = Cases.of(table, condition, conclusion)
    right, wrong, missed = cases.where(True, True), cases.where(True, False), cases.where(False, True)
    unseen = _unseen(cases, new_rows, condition, conclusion)
    judged = unseen or cases
    chance, covered, positive = (
        chance_of(judged.is_covered, judged.is_positive),
        len(right) + len(wrong),
        len(right) + len(missed),
    )
    used = _columns_used(table, condition, conclusion)
    blocks: list[Block] = [
        _yes_or_no("consistent", _("Consistent: never wrong"), not len(wrong) if covered else None),
        _yes_or_no("complete", _("Complete: covers every case"), not len(missed) if positive else None),
        _yes_or_no("significant", _("Significant: beyond chance"), chance < SIGNIFICANT),
        Value("confidence", _("Right where it applies"), len(right) / covered if covered else None, PERCENT),
        Value("coverage", _("Cases covered"), len(right) / positive if positive else None, PERCENT),
        Value("p_value", _("Chance by luck (p)"), chance, Style(digits=2), "working"),
        _counts(cases),
        *_rows("counter_examples", _("Counter-examples"), table, wrong, used),
        *_rows("missed", _("Cases that the rule misses"), table, missed, used),
    ]
    if unseen and new_rows is not None:
        against = _rows(
            "unseen_counter_examples",
            _("Counter-examples in the unseen rows"),
            new_rows,
            unseen.where(True, False),
            used,
            False,
        )
        blocks[6:6] = against
    warning = _("A missing cell leaves the rule open for {rows}, which were left out.")
    lost = sum(len(each.table) - len(each.rows) for each in ([cases] if new_rows is None else [cases, judged]))
    warnings = [warning.format(rows=count_of("row", lost))] * bool(lost)
    if not covered:
        verdict = _("No row meets the condition, so the rule cannot be tested. Check its values and their spelling.")
    elif not positive:
        verdict = _("The conclusion is true of no row, so the rule always fails. Check its values and their spelling.")
    else:
        verdict = " ".join(
            [_consistency(cases), _completeness(len(missed), positive), _significance(unseen, cases, chance)]
        )
    return Result(verdict, tuple(blocks), tuple(warnings), len(cases.rows))


def _truth(table: Table, text: str, setting: str) -> np.ndarray:
    try:
        answers = computed(table, parse_formula(table, text), "")
    except Refusal as refusal:
        raise Refusal(str(refusal), setting=setting) from refusal
    if answers.kind != "number" or not holds_0_or_1(answers.values):
        raise Refusal(_('Each half of a rule compares things, as in Sales > 100 or Region = "north".'), setting=setting)
    return answers.values


def _unseen(cases: Cases, new_rows: Table | None, condition: str, conclusion: str) -> Cases | None:
    if new_rows is not None:
        try:
            return Cases.of(new_rows, condition, conclusion)
        except Refusal as refusal:
            raise Refusal(_("In the unseen rows: {message}").format(message=refusal), setting="new_rows") from refusal
    if (is_test := marked_as_test(cases.table)) is None or not is_test.any():
        return None
    return Cases(
        cases.table, *(each[is_test[cases.rows]] for each in (cases.rows, cases.is_covered, cases.is_positive))
    )


def _columns_used(table: Table, *formulas: str) -> list[str]:
    references = (reference for text in formulas for reference in parse_formula(table, text).references)
    return list(dict.fromkeys(table.by_id[reference.id].name for reference in references))


def _yes_or_no(name: str, title: str, is_so: bool | None) -> Value:
    return Value(name, title, None if is_so is None else _("yes") if is_so else _("no"))


def _consistency(cases: Cases) -> str:
    wrong, rows = cases.where(True, False), count_of("row", int(cases.is_covered.sum()))
    if not len(wrong):
        return _("The rule is consistent: it is never wrong in the {rows} that it covers.").format(rows=rows)
    message = _("The rule is not consistent: it fails in {count} of the {rows} that it covers{examples}.")
    examples = f" ({_called(cases.table, wrong)})" if len(wrong) <= 3 else ""
    return message.format(count=format_number(len(wrong)), rows=rows, examples=examples)


def _called(table: Table, rows: np.ndarray) -> str:
    names = listed(row_names(naming := naming_column(table), rows, "{number}"))
    return ngettext("row {names}", "rows {names}", len(rows)).format(names=names) if naming is None else names


def _completeness(missed: int, positive: int) -> str:
    if not missed:
        return _("It is complete.")
    message = _("It is not complete: it misses {count} of the {all} cases.")
    return message.format(count=format_number(missed), all=format_number(positive))


def _significance(unseen: Cases | None, cases: Cases, chance: float) -> str:
    judged = unseen or cases
    if not judged.is_covered.any():
        return _("It covers none of the unseen rows.")
    inside, outside = judged.is_positive[judged.is_covered], judged.is_positive[~judged.is_covered]
    if unseen and not inside.any():
        return _("It fails in every unseen row that it covers.")
    if not len(outside):
        return _("It covers every row that is tested, so it cannot be told from chance.")
    ending = _("which is significant") if chance < SIGNIFICANT else _("which could be chance")
    if inside.mean() <= outside.mean():
        ending = _("so the condition is no help")
    if unseen:
        message = _(
            "In unseen rows the conclusion holds for {inside} with the condition and {outside} without, {ending}."
        )
    else:
        message = _("The conclusion holds for {inside} with the condition and {outside} without, {ending}.")
    return message.format(inside=format_percent(inside.mean()), outside=format_percent(outside.mean()), ending=ending)


def _counts(cases: Cases) -> Listing:
    kinds = {
        _("Condition and conclusion both hold"): cases.where(True, True),
        _("Only the condition holds: counter-examples"): cases.where(True, False),
        _("Only the conclusion holds: missed cases"): cases.where(False, True),
        _("Neither holds"): cases.where(False, False),
    }
    table = Table({"case": list(kinds), "rows": [len(rows) for rows in kinds.values()]})
    headings = {"case": _("Case"), "rows": _("Rows")}
    return Listing("cases", _("How the rows fall"), table, headings, members=RowSets.of(kinds.values()))


def _rows(name: str, title: str, table: Table, rows: np.ndarray, used: list[str], opens: bool = True) -> list[Listing]:
    if not len(shown := rows[:MOST_LISTED]):
        return []
    naming = naming_column(table)
    names = dict.fromkeys([*([] if naming is None else [naming.name]), *used])
    columns = [Column.of("row", shown + 1), *(table[name].take(shown).pruned() for name in names)]
    listed_rows = side_by_side(columns)
    note = _("The first {shown} of {count}.").format(shown=format_number(len(shown)), count=format_number(len(rows)))
    return [
        Listing(
            name,
            title,
            listed_rows,
            {"row": _("Row")},
            dict.fromkeys(listed_rows.names, EXACT),
            note=note if len(shown) < len(rows) else "",
            members=RowSets.of(shown[:, None]) if opens else None,
        )
    ]
